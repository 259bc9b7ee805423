//! Questions to the player, and their answers.

use rustc_hash::FxHashSet;

use super::choose::Draft;
use super::dictionary::job;
use super::grammar::{Part, Slot, Sort};
use super::lookup::{Among, Candidate};
use super::noun::{Found, Noun, Quantity};
use super::problem::{Halt, Problem, Question, Trouble, Wanted};
use super::token::{SEAM, Span, tokenize};
use super::world::Attempt;
use super::{Note, Parse};
use crate::image::{NONE, Role, Value};

impl Parse<'_> {
    /// Asks which thing is meant, unless the player has just said.
    pub(super) fn ask_which(
        &mut self,
        draft: Draft,
        candidates: &[Candidate],
        tied: Vec<Value>,
        offered: Vec<Value>,
    ) -> Result<Vec<Value>, Halt> {
        let Some(answer) = self.answer.take() else {
            let question = Question {
                wanted: Wanted::Choice,
                choices: offered,
                gap: self.text.len(),
                wording: <_>::default(),
            };
            return Err(Halt::Question(Box::new(question)));
        };
        (self.tied, self.offered) = (tied, offered);
        self.choices.clear();
        for candidate in candidates {
            let place = self.names.learn(candidate.thing, self.world, self.dictionary)?;
            self.choices.extend(place.map(|place| (candidate.thing, place)));
        }
        let (bytes, tokens) = (self.text.len(), self.tokens.len());
        self.text.extend([SEAM]);
        self.text.push_str(&answer);
        tokenize(self.dictionary, &self.work.text, bytes, true, &mut self.work.tokens);
        let nouns = self.answer_nouns(tokens)?;
        let (chosen, several) = self.answered(draft, &nouns)?;
        self.text.truncate(bytes);
        self.tokens.truncate(tokens);

        let asked: FxHashSet<Value> = candidates.iter().map(|candidate| candidate.thing).collect();
        let settled = &mut self.settled.things[draft.role as usize];
        settled.retain(|thing| !asked.contains(thing));
        settled.extend(chosen.iter().map(|candidate| candidate.thing));
        self.settled.several |= several;
        self.choose_one(draft, chosen)
    }

    /// Reads the tokens from `start` on as an answer, forgiving filler and typing mistakes.
    fn answer_nouns(&mut self, start: usize) -> Result<Vec<Noun>, Halt> {
        loop {
            let span = Span::new(start, self.tokens.len());
            if span.is_empty() {
                return Err(Halt::NoAnswer);
            }
            match self.noun_list(span, Among::Choices)? {
                Ok(nouns) => return Ok(self.nouns[nouns].to_vec()),
                Err(problem) if problem.trouble == Trouble::NoSuchChoice => {
                    return Err(problem.into());
                }
                Err(_) => {}
            }
            if let Some(noun) = self.choice_by_label(span)? {
                return Ok(vec![noun]);
            }
            // "On the table", "the table" and "mine" each say where it is.
            let place =
                span.from(start + usize::from(span.len() > 1 && self.tokens[start].is(job::PLACE)));
            let tied = self.noun_of(span, &self.tied.clone(), Quantity::One);
            if let Ok(noun) = self.held_by(tied, place, 0)? {
                return Ok(vec![noun]);
            }
            if self.starts_command(start)? && !self.tokens[start].is(job::FILLER | job::PHRASE)
                || !self.mend_answer(span)?
            {
                return Err(Halt::NoAnswer);
            }
        }
    }

    /// The things that an answer names, and whether it means them all.
    fn answered(&mut self, draft: Draft, nouns: &[Noun]) -> Result<(Vec<Candidate>, bool), Halt> {
        let (mut chosen, mut several) = (Vec::<Candidate>::new(), false);
        for noun in nouns {
            let named: Vec<Candidate> = self.best_named(noun.candidates.clone()).collect();
            let things: FxHashSet<Value> = named.iter().map(|candidate| candidate.thing).collect();
            several |= !noun.excluded && (!chosen.is_empty() || noun.quantity != Quantity::One);
            chosen.retain(|candidate| !things.contains(&candidate.thing));
            match noun.quantity {
                _ if noun.excluded => {}
                Quantity::Count(count) => chosen.extend(named.into_iter().take(count)),
                _ => chosen.extend(named),
            }
        }
        several &= chosen.len() > 1;
        match chosen.is_empty() {
            true => Err(Problem::new(Trouble::NoSuchChoice, nouns[0].span).into()),
            false if several && !draft.reading.many[draft.role as usize] => {
                Err(Problem::new(Trouble::SeveralThings, nouns[0].span).into())
            }
            false => Ok((chosen, several)),
        }
    }

    /// Reads an answer like "2", "the second one", "the last" or "either".
    pub(super) fn choice_by_position(&mut self, span: Span) -> Result<Option<Found>, Halt> {
        let first = self.tokens[span.start];
        let position = if span.len() == 1 && first.is(job::ANY) {
            1
        } else if let Some(number) = self.number(span) {
            number.max(0)
        } else if span.len() > 1
            && first.is(job::STAND_IN)
            && let Some(number) = self.number(span.from(span.start + 1))
        {
            number.max(0)
        } else if first.is(job::ORDINAL) && self.is_any_choice(span.from(span.start + 1))? {
            self.ordinal(span.start, self.offered.len())
        } else {
            return Ok(None);
        };
        Ok(Some(self.nth(span, &self.offered.clone(), position)))
    }

    /// The thing at a position that counts from 1.
    pub(super) fn nth(&mut self, span: Span, things: &[Value], position: i64) -> Found {
        match usize::try_from(position - 1).ok().and_then(|index| things.get(index)) {
            Some(&thing) => Ok(self.noun_of(span, &[thing], Quantity::One)),
            None => Err(Problem::new(Trouble::NoSuchChoice, span)),
        }
    }

    /// Reads an answer made of the question's own words, such as "the one leading south".
    fn choice_by_label(&mut self, span: Span) -> Result<Option<Noun>, Halt> {
        let offered = self.world.machine.new_list(&self.work.offered);
        let labels = self.world.peek(self.world.ask.choice_labels, &[offered])?;
        let typed = || {
            self.tokens[span.range()].iter().filter(|token| !token.is(job::STAND_IN | job::ARTICLE))
        };
        let (mut things, mut words) = (Vec::new(), Vec::new());
        for (&label, &thing) in self.world.machine.items(labels).iter().zip(&self.offered) {
            words.clear();
            tokenize(self.dictionary, self.world.machine.text(label), 0, false, &mut words);
            if typed().all(|token| words.iter().any(|word| word.word == token.word)) {
                things.push(thing);
            }
        }
        let is_answer = !things.is_empty() && typed().any(|token| !token.is(job::LINK));
        Ok(is_answer.then(|| self.noun_of(span, &things, Quantity::One)))
    }

    fn is_any_choice(&mut self, span: Span) -> Result<bool, Halt> {
        let stands_in = self.tokens[span.range()].iter().all(|token| token.is(job::STAND_IN));
        Ok(stands_in || !self.look_up(span, Among::Choices)?.0.is_empty())
    }

    /// Fills the one empty slot if only one thing would do, and otherwise asks for the first.
    pub(super) fn fill_gap(&mut self, draft: Draft, listed: Option<Role>) -> Result<Attempt, Halt> {
        let layout = draft.reading.layout;
        let mut slots = (0..).map_while(|position| self.slot(&layout, position));
        let Some((slot, gap)) = slots.find(|(_, span)| span.is_empty()) else {
            return Ok(draft.attempt);
        };
        let wanted = match slot {
            Slot::Thing { role, kind, .. } => {
                if layout.empty_slots == 1
                    && listed.is_none()
                    && let Some(thing) = self.sole_guess(draft.attempt, role, kind)?
                {
                    self.plan.notes.push(Note::Chose(thing));
                    return Ok(draft.attempt.with(role, thing));
                }
                let is_for_actors =
                    kind != 0 && self.world.machine.program().is_a(self.actor, kind);
                let slot = [draft.attempt.verb, self.world.role(role)];
                let is_person =
                    is_for_actors || self.world.test(self.world.ask.wants_person, &slot)?;
                if is_person { Wanted::Person } else { Wanted::Thing }
            }
            Slot::Value { sort: Sort::Number, .. } => Wanted::Number,
            Slot::Value { sort: Sort::Text, .. } => Wanted::Text,
            Slot::Value { sort: Sort::Way, .. } => Wanted::Way,
        };
        let gap = self.tokens.get(gap.start).map_or(self.text.len(), |token| token.start as usize);
        let wording = self.wording(draft, listed)?;
        Err(Halt::Question(Box::new(Question { wanted, choices: Vec::new(), gap, wording })))
    }

    fn sole_guess(
        &mut self,
        attempt: Attempt,
        role: Role,
        kind: u32,
    ) -> Result<Option<Value>, Halt> {
        self.need_scope()?;
        self.spend(20 * self.scope.len())?;
        let mut things = Vec::new();
        for &(thing, _) in &self.work.scope {
            if self.world.machine.program().is_a(thing, kind) && !attempt.things.contains(&thing) {
                let action = self.world.action(&attempt.with(role, thing), self.work.actor);
                if self.world.test(self.world.ask.guessable, &[action, self.world.role(role)])? {
                    things.push(thing);
                }
            }
        }
        Ok(if let [thing] = self.distinct(&things)?[..] { Some(thing) } else { None })
    }

    /// The command in full words, before and after its first empty slot.
    fn wording(&mut self, draft: Draft, listed: Option<Role>) -> Result<[String; 2], Halt> {
        let layout = draft.reading.layout;
        let mut halves = [Vec::new(), Vec::new()];
        let (mut half, mut position, mut kept) = (0, 0, 0);
        for part in self.grammar.parts(layout.line) {
            let piece = match part {
                Part::Words(words) => match self.full_word(words) {
                    Some(word) => word,
                    None => continue,
                },
                Part::Slot(slot) => {
                    let span =
                        self.slot(&layout, position).map_or(Span::default(), |(_, span)| span);
                    position += 1;
                    if span.is_empty() && half == 1 {
                        halves[1].truncate(kept);
                        break;
                    } else if span.is_empty() {
                        half = 1;
                        continue;
                    }
                    kept = halves[1].len() + half;
                    match *slot {
                        Slot::Thing { role, .. }
                            if listed != Some(role)
                                && draft.attempt.things[role as usize] != NONE =>
                        {
                            let name = self.world.peek(
                                self.world.ask.definite,
                                &[draft.attempt.things[role as usize]],
                            )?;
                            self.world.machine.text(name).to_owned()
                        }
                        _ => self.spelling(span).to_owned(),
                    }
                }
            };
            halves[half].push(piece);
        }
        Ok(halves.map(|pieces| pieces.join(" ")))
    }
}
