//! Rewrites a command that cannot be read as it stands: filler, stray marks, other words for the same
//! thing, and words out of order.

use std::ops::Range;

use super::Parse;
use super::dictionary::job;
use super::layout::Layout;
use super::leniency::Leniency;
use super::problem::{Halt, Problem, Trouble};
use super::token::{APOSTROPHES, HYPHENS, Span, unquoted};
use super::word::{Word, folded};

/// How well a rewritten command reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    None,
    /// Its trouble comes later.
    Further,
    Unfinished,
    /// It reads once a preposition is supplied, or as a bare noun.
    Loosely,
    Understood,
}

/// Other words for some tokens, and how well the command must then read for them to be kept.
type Repair = (Span, String, Progress);

impl<'a> Parse<'a> {
    pub(super) fn leniency(&self) -> &'a Leniency {
        self.leniency.get_or_init(|| Leniency::gather(&self.world.machine, self.grammar))
    }

    /// Makes one repair to the command, if any helps. What is being said is left alone.
    pub(super) fn repair(&mut self, problem: &mut Problem) -> Result<bool, Halt> {
        let whole = Span::new(0, self.tokens.len());
        if let Some(filler) = self.filler(whole, problem.speech)? {
            // In "examine back", the word was meant as a noun.
            let leaves_verb = filler == whole.from(1);
            let needed = if leaves_verb { Progress::Loosely } else { Progress::None };
            if self.apply((filler, String::new(), needed), problem)? {
                return Ok(true);
            }
        }
        for at in whole.range().filter(|at| !problem.speech.range().contains(at)) {
            for repair in self.repairs_at(at, problem)? {
                if self.apply(repair, problem)? {
                    return Ok(true);
                }
            }
        }
        let last = Span::at(whole.end - 1);
        if last.start > 0
            && !self.starts_command(0)?
            && self.starts_command(last.start)?
            && (self.tokens[0].is(job::ARTICLE) || self.is_known_noun(0)?)
            && !self.names_something_near(last.start)?
            && !self.tokens.iter().any(|token| token.is(job::COMMA))
        {
            let verb_first =
                format!("{} {}", self.spelling(last), self.spelling(whole.to(last.start)));
            if self.apply((whole, verb_first, Progress::Loosely), problem)? {
                return Ok(true);
            }
        }
        if self.mend_spelling(problem)? || self.supply_comma(problem)? {
            return Ok(true);
        }
        for at in whole.from(1).range().filter(|at| !problem.speech.range().contains(at)) {
            if let Some(repair) = self.last_resort(at)?
                && self.apply(repair, problem)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes "Ann open the door" for an order.
    fn supply_comma(&mut self, problem: &Problem) -> Result<bool, Halt> {
        if self.starts_command(0)? || self.tokens.iter().any(|token| token.is(job::COMMA)) {
            return Ok(false);
        }
        for at in 1..self.tokens.len() {
            if !self.names_something_near(at - 1)? {
                break;
            }
            if self.starts_command(at)? && !self.names_something_near(at)? {
                let name =
                    format!("{}, {}", self.spelling(Span::at(at - 1)), self.spelling(Span::at(at)));
                return self
                    .apply((Span::new(at - 1, at + 1), name, Progress::Understood), problem);
            }
        }
        Ok(false)
    }

    /// Drops a stray particle, or takes a part that the story lacks to mean the whole.
    fn last_resort(&mut self, at: usize) -> Result<Option<Repair>, Halt> {
        let (leniency, before, token) = (self.leniency(), self.tokens[at - 1], self.tokens[at]);
        let (span, text) = if leniency.stray_words.contains(&token.word) {
            (Span::at(at), "")
        } else if !leniency.part_words.contains(&token.word) || self.names_something_near(at)? {
            return Ok(None);
        } else if self.tokens.get(at + 1).is_some_and(|next| next.is(job::OF)) {
            let articles = self.tokens[1..at].iter().rev().take_while(|it| it.is(job::ARTICLE));
            (Span::new(at - articles.count(), at + 2), "")
        } else if before.owner.is_some() {
            (
                Span::new(at - 1, at + 1),
                self.spelling(Span::at(at - 1)).split(APOSTROPHES).next().unwrap_or(""),
            )
        } else if before.is(job::OWNER) {
            let referent = self.dictionary.get(before.word).map(|entry| entry.referent);
            let Some((_, pronoun)) = leniency.pronouns.iter().find(|(of, _)| Some(*of) == referent)
            else {
                return Ok(None);
            };
            (Span::new(at - 1, at + 1), pronoun.as_str())
        } else if at > 3 && before.is(job::ARTICLE) && self.tokens[at - 2].is(job::PLACE) {
            (Span::new(at - 2, at + 1), "")
        } else {
            return Ok(None);
        };
        Ok(Some((span, text.to_owned(), Progress::Loosely)))
    }

    fn apply(&mut self, (span, text, needed): Repair, problem: &Problem) -> Result<bool, Halt> {
        let helps = needed == Progress::None || self.try_rewrite(span, &text, problem)? >= needed;
        if helps {
            self.rewrite(self.bytes(span), &text)?;
        }
        Ok(helps)
    }

    /// The first words that add nothing, with any commas round them.
    pub(super) fn filler(&mut self, span: Span, speech: Span) -> Result<Option<Span>, Halt> {
        for at in span.range().filter(|at| !speech.range().contains(at)) {
            let length = self.dictionary.leading(&self.tokens[at..], job::FILLER);
            let is_stray_comma =
                self.tokens[at].is(job::COMMA) && (at == span.start || at + 1 == span.end);
            let in_name = length == 1 && at > span.start && self.names_something_near(at)?;
            if (length > 0 && !in_name || is_stray_comma) && length < span.len() {
                let end = at + length.max(1);
                let is_comma =
                    |at: usize| span.range().contains(&at) && self.tokens[at].is(job::COMMA);
                let (before, after) = (is_comma(at.wrapping_sub(1)), is_comma(end));
                // Between two commands, one comma must stay.
                let is_aside =
                    before && (end == span.end || after && !self.starts_command(end + 1)?);
                let with_comma = after && (before || at == span.start);
                return Ok(Some(Span::new(
                    at - usize::from(is_aside),
                    end + usize::from(with_comma),
                )));
            }
        }
        Ok(None)
    }

    pub(super) fn looks_like_filler(&self, at: usize) -> bool {
        let word = folded(self.spelling(Span::at(at)));
        let has_ending =
            |ending: &String| word.strip_suffix(ending.as_str()).is_some_and(|stem| stem.len() > 2);
        self.tokens[at].is(job::FILLER) || self.leniency().adverb_endings.iter().any(has_ending)
    }

    /// The changes at one token that may help.
    fn repairs_at(&mut self, at: usize, problem: &Problem) -> Result<Vec<Repair>, Halt> {
        let (token, here) = (self.tokens[at], Span::at(at));
        let is_blamed = problem.span.range().contains(&at);
        let spelling = self.spelling(here).to_owned();
        let mut repairs = Vec::new();
        if token.is(job::QUOTED) {
            if self.tokens.len() == 1 {
                repairs.push((
                    here,
                    format!("{} {spelling}", self.leniency().speech_verb),
                    Progress::Loosely,
                ));
            }
            repairs
                .extend(is_blamed.then(|| (here, unquoted(&spelling).to_owned(), Progress::None)));
            return Ok(repairs);
        }
        let phrase =
            Span::new(at, at + self.dictionary.leading(&self.tokens[at..], job::EQUIVALENT));
        let words = Word::of_phrase(self.tokens[phrase.range()].iter().map(|token| token.word));
        if let Some(other) = self.leniency().equivalents.get(&words).filter(|_| !phrase.is_empty())
        {
            repairs.push((phrase, other.clone(), Progress::Further));
        }
        if is_blamed && spelling.contains(HYPHENS) {
            repairs.push((here, spelling.replace(HYPHENS, " "), Progress::Further));
        }
        if let Some(next) =
            self.tokens.get(at + 1).copied().filter(|next| !next.is(job::QUOTED | job::COMMA))
        {
            let joined = format!("{spelling}{}", self.spelling(Span::at(at + 1)));
            let word = Word::of(&joined);
            if self.dictionary.jobs(word) & job::SYNTAX != 0
                || self.is_word_of_something_near(word)?
            {
                repairs.push((Span::new(at, at + 2), joined, Progress::Unfinished));
            }
            // If the prose called it "a rusty key", the player may too.
            let is_adjective = is_blamed
                && at > 0
                && !token.is(job::LINK)
                && self.is_described(at, Some(next.word))?;
            if is_adjective || token.word == next.word {
                repairs.push((here, String::new(), Progress::Further));
            }
        }
        // "Tally coins" starts with a verb that the story lacks, and not with an adverb.
        let is_verb = at == 0
            && !self.starts_command(1)?
            && !self.tokens.get(1).is_some_and(|next| next.is(job::FILLER | job::COMMA | job::AND));
        if self.tokens.len() > 1
            && !is_verb
            && self.looks_like_filler(at)
            && !self.is_known_noun(at)?
        {
            repairs.push((
                here,
                String::new(),
                if at == 0 { Progress::Further } else { Progress::Loosely },
            ));
        }
        Ok(repairs)
    }

    pub(super) fn rewrite(&mut self, bytes: Range<usize>, text: &str) -> Result<(), Halt> {
        self.text.replace_range(bytes, text);
        self.retokenize()
    }

    /// How well the command would read with these words changed.
    pub(super) fn try_rewrite(
        &mut self,
        span: Span,
        text: &str,
        before: &Problem,
    ) -> Result<Progress, Halt> {
        let (original, tokens) = (self.text.clone(), self.tokens.clone());
        let unread = tokens.len()
            - before.span.end.min(span.end.max(before.span.start + 1)).min(tokens.len());
        self.rewrite(self.bytes(span), text)?;
        let progress = match self.find_readings() {
            Ok(()) => match self.readings[0].layout {
                Layout { empty_slots: 1.., .. } => Progress::Unfinished,
                layout if layout.supplied.is_some() || self.is_bare_noun() => Progress::Loosely,
                _ => Progress::Understood,
            },
            Err(Halt::Problem(problem)) if problem.trouble == Trouble::TooInvolved => {
                return Err(Halt::Problem(problem));
            }
            Err(Halt::Problem(problem)) => {
                let is_later = self.tokens.len().saturating_sub(problem.span.start) <= unread;
                let is_named =
                    problem.trouble >= Trouble::NotThere || self.joined_command()?.is_some();
                if is_later || is_named { Progress::Further } else { Progress::None }
            }
            Err(halt) => return Err(halt),
        };
        (self.text, self.tokens) = (original, tokens);
        Ok(progress)
    }
}
