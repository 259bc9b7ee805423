//! Finds the things that a run of words names.

use std::ops::Range;

use super::Parse;
use super::dictionary::job;
use super::names::{Fit, MAX_NAME_WORDS};
use super::problem::Halt;
use super::token::{Span, tokenize};
use super::word::Word;
use crate::image::Value;

/// A thing, and where its name is kept.
pub type Named = (Value, usize);

/// Where to look for things.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    Near,
    /// What is near, and all that the player has seen.
    Known,
    /// What a question is about.
    Choices,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub thing: Value,
    pub fit: Fit,
    /// The phrase has every word of the name.
    pub exact: bool,
}

impl Candidate {
    pub fn sure(thing: Value) -> Candidate {
        Candidate { thing, fit: Fit::Head, exact: false }
    }
}

/// Which forms of the typed words to accept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Typed,
    /// A plural, for things with singular names.
    Singular,
    /// A singular, for a thing with a plural name.
    Plural,
}

impl Parse<'_> {
    /// Asks the library what the actor can refer to, once for each command.
    pub(super) fn need_scope(&mut self) -> Result<(), Halt> {
        if !std::mem::replace(&mut self.has_scope, true) {
            self.names.catch_up(self.world);
            let list = self.world.machine.call(self.world.ask.nameable, &[self.actor])?;
            self.work.scope.clear();
            let mut at = 0;
            while let Some(&thing) = self.world.machine.items(list).get(at) {
                if let Some(place) = self.names.learn(thing, self.world, self.dictionary)? {
                    self.work.scope.push((thing, place));
                }
                at += 1;
            }
        }
        Ok(())
    }

    pub(super) fn is_near(&self, thing: Value) -> bool {
        self.scope.iter().any(|&(near, _)| near == thing)
    }

    /// Adds the things that have all these words to the candidates, and says whether the words are a plural.
    pub(super) fn look_up(
        &mut self,
        span: Span,
        among: Among,
    ) -> Result<(Range<usize>, bool), Halt> {
        self.need_scope()?;
        let start = self.candidates.len();
        if span.len() > MAX_NAME_WORDS {
            return Ok((start..start, false));
        }
        if among == Among::Known {
            self.recall(span)?;
        }
        let mut best = (start..start, false);
        for form in [Form::Typed, Form::Singular, Form::Plural] {
            let from = self.candidates.len();
            self.look_up_form(span, among, form)?;
            let found = &self.candidates[from..];
            let names_well = found.iter().any(|candidate| candidate.fit > Fit::Modifier);
            if names_well || best.0.is_empty() {
                best = (from..self.candidates.len(), form == Form::Singular);
            }
            if names_well {
                break;
            }
        }
        Ok(best)
    }

    fn look_up_form(&mut self, span: Span, among: Among, form: Form) -> Result<(), Halt> {
        self.inflected.clear();
        self.spend(self.among(among).len() * span.len())?;
        if form != Form::Typed {
            for at in span.range() {
                let work = &mut *self.work;
                let forms = self
                    .dictionary
                    .inflections(&work.text[work.tokens[at].bytes()], form == Form::Singular);
                work.inflected.extend(forms.map(|word| (at, word)));
                if form == Form::Singular {
                    self.need_plurals()?;
                    let work = &mut *self.work;
                    let irregular =
                        work.plurals.iter().filter(|(plural, _)| *plural == work.tokens[at].word);
                    work.inflected.extend(irregular.map(|&(_, singular)| (at, singular)));
                }
            }
            let mut inflected = std::mem::take(&mut self.inflected);
            inflected.retain(|&(_, word)| {
                self.among(among)
                    .iter()
                    .any(|&(_, place)| self.names.get(place).find(word).is_some())
            });
            self.inflected = inflected;
            if self.inflected.is_empty() {
                return Ok(());
            }
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        let tokens = &self.tokens[span.range()];
        // A word like "of" or "all" names a thing only if the whole of its name is typed.
        let needs_whole = tokens[tokens.len() - 1].is(job::LINK)
            && tokens.iter().all(|token| token.is(job::LINK))
            || matches!(tokens, [only] if only.is(job::ALL | job::PRONOUN | job::REFLEXIVE));
        let is_fixed = |at: &usize| self.inflected.iter().all(|(inflected, _)| inflected != at);
        let fixed =
            span.range().filter(is_fixed).fold(0, |bits, at| bits | self.tokens[at].word.bit());
        'things: for &(thing, place) in self.among(among) {
            let name = self.names.get(place);
            if name.sieve & fixed != fixed {
                continue;
            }
            let (mut fit, mut bits, mut inflected) = (Fit::Modifier, 0, false);
            for (at, token) in span.range().zip(tokens) {
                let mut found = name.find(token.word).map(|known| (known.fit, known.bit));
                if form != Form::Typed && found.is_none() {
                    let mut forms = self.inflected.iter().filter(|(of, _)| *of == at);
                    found = forms
                        .find_map(|&(_, word)| name.find(word))
                        .map(|known| (known.fit, known.bit));
                    inflected = true;
                }
                let Some(known) = found else { continue 'things };
                (fit, bits) = (known.0, bits | known.1);
            }
            let exact = bits == name.whole && bits != 0;
            if inflected == (form != Form::Typed) && (exact || !needs_whole || fit == Fit::Synonym)
            {
                candidates.push(Candidate { thing, fit, exact });
            }
        }
        self.candidates = candidates;
        Ok(())
    }

    fn among(&self, among: Among) -> &[Named] {
        match among {
            Among::Near => &self.scope,
            Among::Known => &self.known,
            Among::Choices => &self.choices,
        }
    }

    /// Asks the library for the plural of each noun that several things near have, once for each command.
    fn need_plurals(&mut self) -> Result<(), Halt> {
        if std::mem::replace(&mut self.has_plurals, true) {
            return Ok(());
        }
        self.plurals.clear();
        let head = |&(thing, place): &Named| Some((self.names.get(place).head()?, thing, place));
        let mut heads: Vec<_> = self.scope.iter().filter_map(head).collect();
        heads.sort_unstable();
        let mut tokens = Vec::new();
        for sharing in heads.chunk_by(|a, b| a.0 == b.0) {
            if let [(head, thing, place), _, ..] = *sharing {
                let plural = self.world.peek(self.world.ask.plural, &[thing])?;
                tokens.clear();
                tokenize(self.dictionary, self.world.machine.text(plural), 0, false, &mut tokens);
                let changed =
                    tokens.iter().filter(|token| self.names.get(place).find(token.word).is_none());
                self.work.plurals.extend(changed.map(|token| (token.word, head)));
            }
        }
        Ok(())
    }

    /// A token's word, and the singulars and plurals that it could stand for.
    pub(super) fn forms(&self, at: usize) -> Vec<Word> {
        let (token, text) = (self.tokens[at], self.spelling(Span::at(at)));
        let inflected =
            [true, false].into_iter().flat_map(|way| self.dictionary.inflections(text, way));
        [token.word].into_iter().chain(token.owner).chain(inflected).collect()
    }

    /// Gathers what is near, and what the player has seen that has the rarest of these words.
    fn recall(&mut self, span: Span) -> Result<(), Halt> {
        self.names.file_seen(self.world, self.dictionary)?;
        let filed = |forms: &Vec<Word>| {
            forms.iter().map(|&word| self.names.filed_under(word).len()).sum::<usize>()
        };
        let rarest = span.range().map(|at| self.forms(at)).min_by_key(filed).unwrap_or_default();
        let mut things: Vec<Value> =
            rarest.iter().flat_map(|&word| self.names.filed_under(word)).copied().collect();
        self.spend(things.len())?;
        things.retain(|&thing| self.world.is_seen(thing));
        things.extend(self.scope.iter().map(|&(thing, _)| thing));
        things.sort_unstable();
        things.dedup();
        self.known.clear();
        for thing in things {
            if let Some(place) = self.names.learn(thing, self.world, self.dictionary)? {
                self.known.push((thing, place));
            }
        }
        Ok(())
    }

    /// Whether something near has the token among its words, just as it was typed.
    pub(super) fn names_something_near(&mut self, at: usize) -> Result<bool, Halt> {
        self.is_word_of_something_near(self.tokens[at].word)
    }

    pub(super) fn is_word_of_something_near(&mut self, word: Word) -> Result<bool, Halt> {
        self.need_scope()?;
        self.spend(self.scope.len())?;
        Ok(self.scope.iter().any(|&(_, place)| self.names.get(place).find(word).is_some()))
    }

    /// Whether some form of the token is a word of something near, or of something that the player has seen.
    pub(super) fn is_known_noun(&mut self, at: usize) -> Result<bool, Halt> {
        self.need_scope()?;
        self.names.file_seen(self.world, self.dictionary)?;
        for word in self.forms(at) {
            if self.is_word_of_something_near(word)? {
                return Ok(true);
            }
            for position in 0..self.names.filed_under(word).len() {
                let thing = self.names.filed_under(word)[position];
                if self.world.is_seen(thing)
                    && let Some(place) = self.names.learn(thing, self.world, self.dictionary)?
                    && self.names.get(place).find(word).is_some()
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
