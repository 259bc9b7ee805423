//! Noun phrases: lists, exceptions and quantities.

use std::ops::Range;

use super::Parse;
use super::dictionary::job;
use super::lookup::{Among, Candidate};
use super::names::{Fit, MAX_NAME_WORDS};
use super::problem::{Halt, Problem, Trouble};
use super::token::Span;
use crate::image::{NONE, Value};

/// How many places and owners one phrase may name, each inside the last.
const MAX_DEPTH: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// One in particular.
    One,
    /// Any so many.
    Count(usize),
    /// Each that the words name.
    Every,
    /// Whatever the verb makes of a bare ALL.
    All,
}

/// One item of a list, and the things that it could mean.
#[derive(Clone)]
pub struct Noun {
    pub span: Span,
    pub candidates: Range<usize>,
    pub quantity: Quantity,
    /// It follows EXCEPT.
    pub excluded: bool,
    /// It was narrowed by an owner or a place.
    pub qualified: bool,
    /// That owner or place, if the words name only one.
    pub source: Value,
}

/// A noun, or why the words are none. `Absent` stands for every trouble that `diagnose` can tell apart.
pub type Found = Result<Noun, Problem>;

impl Parse<'_> {
    /// Adds the nouns of a list. Where a name holds a joining word, the longest name wins.
    pub(super) fn noun_list(
        &mut self,
        span: Span,
        among: Among,
    ) -> Result<Result<Range<usize>, Problem>, Halt> {
        let first = self.nouns.len();
        let (mut at, mut excluded) = (span.start, false);
        let opening = self.dictionary.leading(&self.tokens[span.range()], job::EXCEPT);
        if among == Among::Choices && (1..span.len()).contains(&opening) {
            // "Not the red one" leaves one of the others to be chosen.
            let others = self.noun_of(span, &self.tied.clone(), Quantity::One);
            self.nouns.push(others);
            (at, excluded) = (at + opening, true);
        }
        while at < span.end {
            let mut found = Err(Problem::new(Trouble::Absent, span.from(at)));
            for end in (at + 1..=span.end.min(at + 2 * MAX_NAME_WORDS)).rev() {
                if end == span.end || self.joiner_length(span.from(end)) > 0 {
                    found = self.noun(Span::new(at, end), among, 0)?;
                    if found.is_ok() {
                        break;
                    }
                }
            }
            let noun = match found {
                Ok(noun) => Noun { excluded, ..noun },
                Err(_) if excluded && let Some(noun) = self.so_many_of(first, span.from(at)) => {
                    noun
                }
                Err(problem) => return Ok(Err(problem)),
            };
            at = noun.span.end;
            self.nouns.push(noun);
            while let length @ 1.. = self.joiner_length(span.from(at)) {
                excluded |= !self.tokens[at].is(job::AND);
                at += length;
                if at == span.end && !self.tokens[at - 1].is(job::COMMA) {
                    return Ok(Err(Problem::new(Trouble::Garbled, Span::at(at - 1))));
                }
            }
        }
        self.share_last_word(first);
        Ok(Ok(first..self.nouns.len()))
    }

    /// Reads the end of "all the coins but two".
    fn so_many_of(&self, first: usize, span: Span) -> Option<Noun> {
        let quantity = Quantity::Count(usize::try_from(self.number(span)?).ok()?);
        Some(Noun { span, quantity, excluded: true, ..self.nouns[first].clone() })
    }

    fn joiner_length(&self, span: Span) -> usize {
        self.dictionary.leading(&self.tokens[span.range()], job::AND | job::EXCEPT)
    }

    /// Makes "red" mean a key in "red and blue keys".
    fn share_last_word(&mut self, first: usize) {
        let [_, .., last] = &self.nouns[first..] else { return };
        let forms = self.forms(last.span.end - 1);
        for index in first..self.nouns.len() - 1 {
            let range = self.nouns[index].candidates.clone();
            if self.candidates[range.clone()].iter().all(|candidate| candidate.fit == Fit::Modifier)
            {
                let shares = |parse: &Self, candidate: Candidate| {
                    let name = parse.names.of(candidate.thing);
                    name.is_some_and(|name| forms.iter().any(|&word| name.find(word).is_some()))
                };
                if let Some(kept) = self.narrowed(range, shares) {
                    self.nouns[index].candidates = kept;
                }
            }
        }
    }

    /// Those candidates that pass a test, unless none does.
    pub(super) fn narrowed(
        &mut self,
        range: Range<usize>,
        keep: impl Fn(&Self, Candidate) -> bool,
    ) -> Option<Range<usize>> {
        let start = self.candidates.len();
        for at in range {
            let candidate = self.candidates[at];
            if keep(self, candidate) {
                self.candidates.push(candidate);
            }
        }
        (self.candidates.len() > start).then_some(start..self.candidates.len())
    }

    pub(super) fn noun_of(&mut self, span: Span, things: &[Value], quantity: Quantity) -> Noun {
        let start = self.candidates.len();
        self.candidates.extend(things.iter().copied().map(Candidate::sure));
        plain(span, start..self.candidates.len(), quantity)
    }

    pub(super) fn noun(&mut self, whole: Span, among: Among, depth: u8) -> Result<Found, Halt> {
        let has_article = whole.len() > 1 && self.tokens[whole.start].is(job::ARTICLE);
        let span = whole.from(whole.start + usize::from(has_article));
        let (candidates, plural) = self.look_up(span, among)?;
        // "2 boxes" are not the thing called "box 2".
        let is_count = plural && self.leading_number(span).is_some();
        // In an order, "yourself" is not the player, who may have that for a name.
        let is_actor = span.len() == 1
            && self.tokens[span.start].is(job::PRONOUN)
            && self.referents(span)? == [self.actor];
        let found = if !candidates.is_empty() && !is_count && !is_actor {
            Ok(plain(span, candidates, if plural { Quantity::Every } else { Quantity::One }))
        } else if depth < MAX_DEPTH {
            self.compound(span, among, depth + 1)?
        } else {
            Err(Problem::new(Trouble::Absent, span))
        };
        let any = has_article && self.tokens[whole.start].is(job::ANY);
        Ok(found.map(|noun| match noun.quantity {
            Quantity::One if any => Noun { span: whole, quantity: Quantity::Count(1), ..noun },
            _ => Noun { span: whole, ..noun },
        }))
    }

    /// Reads words that are not simply a name.
    fn compound(&mut self, span: Span, among: Among, depth: u8) -> Result<Found, Halt> {
        let (first, last) = (self.tokens[span.start], self.tokens[span.end - 1]);
        if among == Among::Choices
            && let Some(found) = self.choice_by_position(span)?
        {
            return Ok(found);
        }
        if span.len() == 1 && first.is(job::ALL) {
            let things = self.everything(among);
            return Ok(Ok(self.noun_of(span, &things, Quantity::All)));
        }
        if span.len() == 1 && first.is(job::PRONOUN | job::REFLEXIVE) {
            return self.pronoun(span, among);
        }
        if span.len() == 2 && first.is(job::PRONOUN) && last.is(job::ALL) {
            // "Them all" are the things just named, if there are any, and "it all" is everything.
            return match self.pronoun(span.to(span.start + 1), among)? {
                Ok(noun) if noun.quantity == Quantity::Every => Ok(Ok(noun)),
                _ => self.compound(span.from(span.start + 1), among, depth),
            };
        }
        if span.len() > 1
            && first.is(job::ORDINAL)
            && let Ok(noun) = self.noun(span.from(span.start + 1), among, depth)?
        {
            let things: Vec<Value> = self.best_named(noun.candidates).map(|it| it.thing).collect();
            return Ok(self.nth(span, &things, self.ordinal(span.start, things.len())));
        }
        if let Some(noun) = self.lying_towards(span, among, depth)? {
            return Ok(Ok(noun));
        }
        let mut failure = Problem::new(Trouble::Absent, span);
        let mut readings: Vec<(Span, Span)> = Vec::new();
        // In "the key on the table" and "the pilot's badge", one part says where the other is.
        let inside = span.start + 1..span.end - 1;
        let places = inside.filter(|&at| self.tokens[at].is(job::PLACE | job::OF)).take(2);
        readings.extend(places.map(|at| (span.to(at), span.from(at + 1))));
        let is_owner =
            |&at: &usize| self.tokens[at].owner.is_some() || self.tokens[at].is(job::OWNER);
        readings.extend(
            (span.start..span.end - 1)
                .rfind(is_owner)
                .map(|at| (span.from(at + 1), span.to(at + 1))),
        );
        if let Some((quantity, rest)) = self.leading_quantity(span) {
            match self.noun(rest, among, depth)? {
                Ok(noun) if noun.quantity == Quantity::All && quantity == Quantity::Every => {
                    return Ok(Ok(noun));
                }
                Ok(noun) => return Ok(Ok(Noun { quantity, ..noun })),
                Err(problem) => failure = problem,
            }
        }
        for (thing, source) in readings {
            match self.qualified(thing, source, among, depth)? {
                Ok(noun) => return Ok(Ok(noun)),
                Err(problem) if failure.span == span => failure = problem,
                Err(_) => {}
            }
        }
        if span.len() > 1 && last.is(job::STAND_IN) && failure.span == span {
            return self.noun(span.to(span.end - 1), among, depth);
        }
        Ok(Err(failure))
    }

    fn everything(&self, among: Among) -> Vec<Value> {
        if among == Among::Choices {
            self.tied.clone()
        } else {
            self.scope.iter().map(|&(thing, _)| thing).collect()
        }
    }

    /// Splits "all of the", "any" or a count from the words that it measures.
    fn leading_quantity(&self, span: Span) -> Option<(Quantity, Span)> {
        let first = self.tokens[span.start];
        let (quantity, mut at) = match self.leading_number(span) {
            Some((count, end)) => (Quantity::Count(usize::try_from(count).ok()?), end),
            None if first.is(job::ALL) => (Quantity::Every, span.start + 1),
            None if first.is(job::ANY) => (Quantity::Count(1), span.start + 1),
            None => return None,
        };
        at += usize::from(self.tokens[at..span.end].first()?.is(job::OF));
        (at < span.end && !self.tokens[at].is(job::PLACE)).then_some((quantity, span.from(at)))
    }

    /// The candidates that the words fit best.
    pub(super) fn best_named(&self, range: Range<usize>) -> impl Iterator<Item = Candidate> {
        let candidates = &self.candidates[range];
        let best = candidates.iter().map(|candidate| candidate.fit).max();
        candidates.iter().copied().filter(move |candidate| Some(candidate.fit) == best)
    }
}

fn plain(span: Span, candidates: Range<usize>, quantity: Quantity) -> Noun {
    Noun { span, candidates, quantity, excluded: false, qualified: false, source: NONE }
}
