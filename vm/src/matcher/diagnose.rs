//! Says why a command has no reading, from the layout that got furthest.

use super::Parse;
use super::dictionary::job;
use super::grammar::{Part, Slot, Sort, Words};
use super::layout::Layout;
use super::lookup::Among;
use super::names::Fit;
use super::problem::{Halt, Problem, Trouble};
use super::spelling::words_in;
use super::token::Span;
use super::word::Word;
use crate::image::Origin;

/// How many phrasings to offer for a verb that was misused.
const MAX_HINTS: usize = 4;

impl Parse<'_> {
    pub(super) fn diagnose(&mut self) -> Result<Problem, Halt> {
        let has_verb = self.starts_command(0)?;
        let mut explained: Vec<(Span, Problem)> = Vec::new();
        let mut best: Option<(_, Problem)> = None;
        for miss in std::mem::take(&mut self.misses) {
            let is_bare = miss.layout.line == self.grammar.bare_noun;
            let is_order = miss.layout.line == self.grammar.order;
            let (span, attempt) = (miss.problem.span, miss.problem.attempt);
            if has_verb && (is_bare || is_order)
                || !has_verb && !is_bare && miss.layout.literals == 0
            {
                continue;
            }
            let mut problem = miss.problem;
            if problem.trouble == Trouble::Absent {
                problem = match explained.iter().find(|(known, _)| *known == span) {
                    Some((_, known)) => known.clone(),
                    None => self.explain_absence(span)?,
                };
                explained.push((span, problem.clone()));
            }
            let is_misspelt = problem.trouble == Trouble::UnknownWord && problem.span.start > 0;
            if is_bare && problem.trouble != Trouble::Elsewhere && !is_misspelt {
                continue;
            }
            // A slot for a value takes any words, so only its first counts as progress.
            let is_value = matches!(problem.trouble, Trouble::NotADirection | Trouble::NotANumber);
            let guessed = miss.layout.supplied.is_some() || miss.layout.empty_slots > 0;
            let progress = match problem.trouble {
                _ if is_value => problem.span.start + 1,
                Trouble::SeveralThings if !guessed => self.tokens.len(),
                _ => problem.span.end,
            };
            let (speech, looks_far) = (self.speech_in(&miss.layout), miss.looks_far);
            let is_telling = problem.trouble > Trouble::NotADirection;
            let merit = (
                !(is_value && guessed),
                (progress, is_telling, !guessed),
                (problem.trouble, miss.layout.literals, looks_far),
            );
            if best.as_ref().is_none_or(|(best, _)| merit > *best) {
                best = Some((merit, Problem { attempt, speech, looks_far, ..problem }));
            }
        }
        let mut problem = match best {
            Some((_, problem)) => problem,
            None if has_verb => Problem::new(Trouble::Garbled, Span::new(1, self.tokens.len())),
            None => Problem::new(Trouble::UnknownVerb, Span::at(0)),
        };
        if problem.trouble == Trouble::Garbled {
            problem.hints = self.phrasings();
        }
        Ok(problem)
    }

    fn speech_in(&self, layout: &Layout) -> Span {
        let mut slots = (0..).map_while(|position| self.slot(layout, position));
        slots
            .find(|(slot, _)| matches!(slot, Slot::Value { sort: Sort::Text, .. }))
            .map_or_else(Span::default, |(_, span)| span)
    }

    /// Whether a verb, or a command that is at hand, can start with this token.
    pub(super) fn starts_command(&mut self, at: usize) -> Result<bool, Halt> {
        let Some(entry) = self.tokens.get(at).and_then(|token| self.dictionary.get(token.word))
        else {
            return Ok(false);
        };
        if entry.lines.iter().any(|&line| self.grammar.line(line).origin != Origin::Command) {
            return Ok(true);
        }
        for &line in &entry.lines {
            if self.with_commands && self.pattern_at_hand(line)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a phrase that names nothing here is the name of something seen before.
    pub(super) fn names_something_elsewhere(&mut self) -> Result<bool, Halt> {
        for index in 0..self.misses.len() {
            let Problem { trouble, span, .. } = self.misses[index].problem;
            if trouble == Trouble::Absent && !self.look_up(span, Among::Known)?.0.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tells apart the reasons why words may name nothing here, from what the player knows.
    fn explain_absence(&mut self, span: Span) -> Result<Problem, Halt> {
        for at in span.range() {
            let token = self.tokens[at];
            let is_way =
                self.dictionary.get(token.word).is_some_and(|entry| entry.direction.is_some());
            let is_small = token.is(job::LINK | job::THEN) || is_way && !self.is_known_noun(at)?;
            if at > span.start && is_small && self.look_up(span, Among::Known)?.0.is_empty() {
                return match self.noun_list(span.to(at), Among::Near)? {
                    Ok(_) => Ok(Problem::new(Trouble::ExtraWords, Span::at(at))),
                    Err(problem) if problem.trouble == Trouble::Absent => {
                        self.explain_absence(problem.span)
                    }
                    Err(problem) => Ok(problem),
                };
            }
            if at == span.start && is_small {
                return Ok(Problem::new(Trouble::Garbled, Span::at(at)));
            }
            if !self.is_known_noun(at)? {
                let is_described = self.is_described(at, None)?;
                return Ok(match is_described {
                    true => Problem::new(Trouble::OnlyDescribed, Span::at(at)),
                    false => Problem::new(Trouble::UnknownWord, Span::at(at)),
                });
            }
        }
        let (known, _) = self.look_up(span, Among::Known)?;
        let best = self.best_named(known).min_by_key(|candidate| !candidate.exact);
        Ok(match best {
            Some(best) if best.fit > Fit::Modifier || !self.is_described(span.end - 1, None)? => {
                Problem::new(Trouble::Elsewhere, span).about(best.thing)
            }
            _ if span.len() == 1 && self.is_described(span.start, None)? => {
                Problem::new(Trouble::OnlyDescribed, span)
            }
            _ => Problem::new(Trouble::Absent, span),
        })
    }

    /// Whether some form of the token is in the prose before the player, followed by `next` if that is given.
    pub(super) fn is_described(&mut self, at: usize, next: Option<Word>) -> Result<bool, Halt> {
        if !std::mem::replace(&mut self.has_prose, true) {
            let texts = self.world.peek(self.world.ask.prose, &[])?;
            let machine = &self.world.machine;
            self.work.prose.clear();
            self.work
                .prose
                .extend(machine.items(texts).iter().flat_map(|&text| [machine.text(text), " "]));
        }
        self.spend(self.prose.len())?;
        let (forms, initial) = (self.forms(at), self.spelling(Span::at(at)).as_bytes()[0]);
        // Most words can be passed over by their first letter.
        let could_be = |word: &str| {
            let first = word.as_bytes()[0];
            first.eq_ignore_ascii_case(&initial)
                || !first.is_ascii_alphanumeric()
                || !initial.is_ascii()
        };
        let mut words = words_in(&self.prose).peekable();
        while let Some(word) = words.next() {
            if could_be(word)
                && forms.contains(&Word::of(word))
                && next.is_none_or(|next| words.peek().is_some_and(|word| Word::of(word) == next))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Ways to use the verb that was typed, with an ellipsis for each slot.
    fn phrasings(&self) -> Vec<String> {
        let lines = self.dictionary.get(self.tokens[0].word).map_or(&[][..], |entry| &entry.lines);
        let mut lines: Vec<u32> = lines
            .iter()
            .copied()
            .filter(|&line| self.grammar.line(line).origin != Origin::Command)
            .collect();
        let typed = |part: &Part| match part {
            Part::Words(words) => {
                self.tokens.iter().any(|token| self.grammar.choices(words).contains(&token.word))
            }
            Part::Slot(_) => false,
        };
        lines.sort_by_cached_key(|&line| {
            let parts = self.grammar.parts(line);
            (std::cmp::Reverse(parts.iter().filter(|part| typed(part)).count()), parts.len())
        });
        let (mut verbs, mut hints) = (Vec::new(), Vec::new());
        for line in lines {
            let (verb, parts) = (self.grammar.line(line).verb, self.grammar.parts(line));
            let pieces = parts.iter().filter_map(|part| match part {
                Part::Words(words) => self.full_word(words),
                Part::Slot(_) => Some("…".to_owned()),
            });
            let hint = pieces.collect::<Vec<_>>().join(" ");
            if matches!(parts[0], Part::Words(_))
                && !verbs.contains(&verb)
                && !hints.contains(&hint)
            {
                verbs.push(verb);
                hints.push(hint);
            }
            if hints.len() == MAX_HINTS {
                break;
            }
        }
        hints
    }

    /// The choice that the player typed, unless it is an abbreviation. An optional word counts only if typed.
    pub(super) fn full_word(&self, words: &Words) -> Option<String> {
        let choices = || self.world.machine.program().string(words.spelling).split('/');
        let typed = self
            .tokens
            .iter()
            .find_map(|token| choices().find(|choice| token.word == Word::of(choice)));
        let first = choices().next().filter(|_| typed.is_some() || !words.optional);
        typed.filter(|typed| typed.chars().count() > 1).or(first).map(str::to_owned)
    }
}
