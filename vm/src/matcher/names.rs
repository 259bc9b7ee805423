//! The words of things, worked out when first needed and kept until a name changes.

use rustc_hash::FxHashMap;

use super::dictionary::{Dictionary, job};
use super::spelling::Speller;
use super::token::{HYPHENS, Token, tokenize};
use super::word::Word;
use super::world::World;
use crate::Fault;
use crate::image::{DEFERRED_TEXT, Value};

/// How well the last word of a phrase names a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Modifier,
    /// It is one of the thing's `words`.
    Synonym,
    /// It ends the name, or the part of the name before a word like "of".
    Head,
}

#[derive(Clone, Copy)]
pub struct NameWord {
    pub word: Word,
    pub fit: Fit,
    /// Its bit in the whole name, if it is part of that.
    pub bit: u32,
}

#[derive(Default)]
pub struct Name {
    words: Vec<NameWord>,
    /// The `Word::bit` of each, to rule most words out at a glance.
    pub sieve: u64,
    /// The bits of every word of the name.
    pub whole: u32,
    /// The same for things that have the same words.
    pub key: Option<Word>,
    /// It has a full stop inside it.
    pub dotted: bool,
    current: bool,
    queued: bool,
    /// Its key when it was last filed among the things seen.
    filed: Option<Word>,
}

impl Name {
    #[inline]
    pub fn find(&self, word: Word) -> Option<NameWord> {
        if self.sieve & word.bit() == 0 {
            return None;
        }
        self.words.iter().find(|known| known.word == word).copied()
    }

    pub fn head(&self) -> Option<Word> {
        self.words.iter().find(|known| known.fit == Fit::Head).map(|known| known.word)
    }

    fn add(&mut self, word: Word, fit: Fit, in_name: bool) {
        match self.words.iter_mut().find(|known| known.word == word) {
            Some(known) => known.fit = known.fit.max(fit),
            None => {
                let bit = if in_name { self.whole.wrapping_add(1) } else { 0 };
                self.whole |= bit;
                self.sieve |= word.bit();
                self.words.push(NameWord { word, fit, bit });
            }
        }
    }

    fn add_text(&mut self, text: &str, tokens: &[Token], in_name: bool) {
        let tokens = match tokens {
            [first, rest @ ..] if first.is(job::ARTICLE) && !rest.is_empty() => rest,
            _ => tokens,
        };
        let last = tokens.iter().rposition(|token| !token.is(job::STOP));
        for (at, token) in tokens.iter().enumerate().take(MAX_NAME_WORDS) {
            if token.is(job::STOP) {
                self.dotted = true;
                continue;
            }
            let ends = Some(at) == last
                || tokens.get(at + 1).is_some_and(|next| next.is(job::OF | job::PLACE));
            let fit = match (ends, in_name) {
                (false, _) => Fit::Modifier,
                (true, false) => Fit::Synonym,
                (true, true) => Fit::Head,
            };
            self.add(token.word, fit, in_name);
            if let Some(owner) = token.owner {
                self.add(owner, Fit::Modifier, false);
            }
            if let Some((front, back)) = text[token.bytes()].rsplit_once(HYPHENS) {
                let pieces = front.split(HYPHENS).take(MAX_NAME_WORDS);
                pieces.for_each(|piece| self.add(Word::of(piece), Fit::Modifier, false));
                self.add(Word::of(back), fit.min(Fit::Synonym), false);
            }
        }
    }
}

/// The most words that one name can have, and so the most that are tried as one.
pub const MAX_NAME_WORDS: usize = 24;

#[derive(Default)]
pub struct Names {
    /// One more than the place of each thing's name in `names`, or 0.
    places: Vec<u32>,
    names: Vec<Name>,
    /// Things that may have been seen or renamed since the index was last brought up to date.
    unfiled: Vec<Value>,
    /// The things that have each word, among those seen. It may hold others too.
    index: FxHashMap<Word, Vec<Value>>,
    /// The words of the things seen, and the things that it has yet to learn.
    speller: Speller,
    unspelled: Vec<Value>,
    changed: Vec<Value>,
    tokens: Vec<Token>,
}

impl Names {
    pub fn new(world: &World) -> Names {
        let things = world.machine.program().entities(0).len();
        Names { places: vec![0; things], unfiled: world.seen_at_start(), ..Names::default() }
    }

    /// Forgets the names that the story has changed.
    pub fn catch_up(&mut self, world: &mut World) {
        world.machine.take_watched(&mut self.changed);
        while let Some(thing) = self.changed.pop() {
            if let Some(place) = self.place(thing) {
                let name = &mut self.names[place];
                name.current = false;
                if !std::mem::replace(&mut name.queued, true) {
                    self.unfiled.push(thing);
                }
            }
        }
    }

    #[inline]
    fn place(&mut self, thing: Value) -> Option<usize> {
        let place = self.places.get_mut(thing as usize)?;
        if *place == 0 {
            self.names.push(Name::default());
            *place = self.names.len() as u32;
        }
        Some(*place as usize - 1)
    }

    /// Brings a thing's name up to date, and says where to `get` it. What is not a thing has none.
    #[inline]
    pub fn learn(
        &mut self,
        thing: Value,
        world: &mut World,
        dictionary: &Dictionary,
    ) -> Result<Option<usize>, Fault> {
        let Some(place) = self.place(thing) else { return Ok(None) };
        if !self.names[place].current {
            self.relearn(thing, place, world, dictionary)?;
        }
        Ok(Some(place))
    }

    pub fn get(&self, place: usize) -> &Name {
        &self.names[place]
    }

    /// The name of a thing that has been learnt.
    pub fn of(&self, thing: Value) -> Option<&Name> {
        self.names.get((*self.places.get(thing as usize)? as usize).checked_sub(1)?)
    }

    fn relearn(
        &mut self,
        thing: Value,
        place: usize,
        world: &mut World,
        dictionary: &Dictionary,
    ) -> Result<(), Fault> {
        let name = &mut self.names[place];
        name.words.clear();
        (name.whole, name.sieve, name.dotted) = (0, 0, false);
        // A name with insertions can change with no word from the machine.
        name.current = world.stored_name(thing) != DEFERRED_TEXT;
        for (position, text) in world.names_of(thing)?.enumerate() {
            self.tokens.clear();
            tokenize(dictionary, text, 0, false, &mut self.tokens);
            name.add_text(text, &self.tokens, position == 0);
        }
        name.key = Some(Word::of_phrase(name.words.iter().map(|known| known.word)));
        Ok(())
    }

    /// Files the things seen since last time, so that each costs once however often it is asked after.
    pub fn file_seen(&mut self, world: &mut World, dictionary: &Dictionary) -> Result<(), Fault> {
        while let Some(&thing) = self.unfiled.last() {
            let seen = world.is_seen(thing);
            let place =
                if seen { self.learn(thing, world, dictionary)? } else { self.place(thing) };
            self.unfiled.pop();
            let Some(name) = place.map(|place| &mut self.names[place]) else { continue };
            name.queued = false;
            if seen && name.filed != name.key {
                name.filed = name.key;
                name.words
                    .iter()
                    .for_each(|known| self.index.entry(known.word).or_default().push(thing));
                self.unspelled.push(thing);
            }
        }
        Ok(())
    }

    /// Things that may have been seen, and may have the word.
    pub fn filed_under(&self, word: Word) -> &[Value] {
        self.index.get(&word).map_or(&[], Vec::as_slice)
    }

    /// A speller that knows the words of every thing filed.
    pub fn speller(&mut self, world: &mut World) -> Result<&Speller, Fault> {
        while let Some(thing) = self.unspelled.pop() {
            world.names_of(thing)?.for_each(|text| self.speller.learn(text));
        }
        Ok(&self.speller)
    }
}
