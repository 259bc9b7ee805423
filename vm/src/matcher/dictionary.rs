//! Every word that the image gives a job, apart from the names of things.

use rustc_hash::FxHashMap;

use super::token::Token;
use super::word::{Word, folded};
use crate::image::Value;
use crate::{LoadError, Machine, Shape};

/// The jobs that a word can have, one to a bit.
pub type Jobs = u32;

pub mod job {
    use super::Jobs;

    pub const ARTICLE: Jobs = 1;
    pub const ANY: Jobs = 1 << 1;
    pub const ALL: Jobs = 1 << 2;
    pub const AND: Jobs = 1 << 3;
    pub const EXCEPT: Jobs = 1 << 4;
    pub const THEN: Jobs = 1 << 5;
    pub const OF: Jobs = 1 << 6;
    pub const PLACE: Jobs = 1 << 7;
    pub const PRONOUN: Jobs = 1 << 8;
    pub const REFLEXIVE: Jobs = 1 << 9;
    pub const OWNER: Jobs = 1 << 10;
    pub const STAND_IN: Jobs = 1 << 11;
    pub const FILLER: Jobs = 1 << 12;
    pub const ABBREVIATION: Jobs = 1 << 13;
    pub const ELIDED: Jobs = 1 << 14;
    pub const PREPOSITION: Jobs = 1 << 15;
    pub const NUMBER: Jobs = 1 << 16;
    pub const ORDINAL: Jobs = 1 << 17;
    /// It is in a verb's syntax, or names a direction.
    pub const SYNTAX: Jobs = 1 << 18;
    /// It begins one of the dictionary's phrases.
    pub const PHRASE: Jobs = 1 << 19;
    pub const COMMA: Jobs = 1 << 20;
    /// It is a mark that ends a command.
    pub const STOP: Jobs = 1 << 21;
    pub const QUOTED: Jobs = 1 << 22;
    /// It starts a command that full stops do not end, because a file's name follows.
    pub const RAW: Jobs = 1 << 23;
    /// Other words may be tried in its place.
    pub const EQUIVALENT: Jobs = 1 << 24;

    /// Words that join nouns, and name nothing by themselves.
    pub const LINK: Jobs = AND | EXCEPT | OF | PLACE | PREPOSITION | ARTICLE;
}

const LISTS: [(&str, Jobs); 13] = [
    ("articleWords", job::ARTICLE),
    ("anyWords", job::ANY),
    ("allWords", job::ALL),
    ("andWords", job::AND),
    ("exceptWords", job::EXCEPT),
    ("thenWords", job::THEN),
    ("ofWords", job::OF),
    ("placeWords", job::PLACE),
    ("standInWords", job::STAND_IN),
    ("fillerWords", job::FILLER),
    ("abbreviatedWords", job::ABBREVIATION),
    ("elidedWords", job::ELIDED),
    ("fileCommandWords", job::RAW),
];

#[derive(Default)]
pub struct Entry {
    pub jobs: Jobs,
    /// The grammar lines that can start with it.
    pub lines: Vec<u32>,
    pub number: i32,
    /// The library's value for what it refers to, as a pronoun.
    pub referent: Value,
    /// Its place among the prepositions, the likeliest first.
    pub rank: u16,
    pub direction: Option<Value>,
}

#[derive(Default)]
pub struct Dictionary {
    entries: FxHashMap<Word, Entry>,
    longest_phrase: usize,
    /// Each plural ending, with a singular one that it can stand for.
    plural_endings: Vec<(String, String)>,
    pub possessive_endings: Vec<Word>,
}

const NUMBERS: [(&str, Jobs); 2] = [("numberWords", job::NUMBER), ("ordinalWords", job::ORDINAL)];
const PRONOUNS: [(&str, Jobs); 3] = [
    ("pronounWords", job::PRONOUN),
    ("reflexiveWords", job::REFLEXIVE),
    ("ownerWords", job::OWNER),
];

impl Dictionary {
    /// Checks that `load` will find what it needs.
    pub fn check(machine: &Machine) -> Result<(), LoadError> {
        let lists = LISTS.map(|(name, _)| name).into_iter();
        for name in lists.chain(["prepositionWords", "possessiveEndings"]) {
            _ = text_list(machine, name)?;
        }
        let numbers = NUMBERS.map(|(name, _)| (name, &Shape::Int)).into_iter();
        let mut maps = (numbers.chain(PRONOUNS.map(|(name, _)| (name, &Shape::Enum))))
            .chain(["equivalentWords", "pluralEndings"].map(|name| (name, &Shape::Text)));
        maps.try_for_each(|(name, shape)| text_map(machine, name, shape).map(drop))
    }

    pub fn load(machine: &Machine) -> Result<Dictionary, LoadError> {
        let mut dictionary = Dictionary::default();
        dictionary.entries.reserve(1500);
        for (name, job) in LISTS {
            for text in text_list(machine, name)? {
                dictionary.enter(text).jobs |= job;
            }
        }
        for (rank, text) in text_list(machine, "prepositionWords")?.enumerate() {
            let entry = dictionary.enter(text);
            entry.jobs |= job::PREPOSITION;
            entry.rank = rank as u16;
        }
        for (name, job) in NUMBERS {
            for (text, number) in text_map(machine, name, &Shape::Int)? {
                let entry = dictionary.enter(text);
                entry.jobs |= job;
                entry.number = number;
            }
        }
        for (name, job) in PRONOUNS {
            for (text, referent) in text_map(machine, name, &Shape::Enum)? {
                let entry = dictionary.enter(text);
                entry.jobs |= job;
                entry.referent = referent;
            }
        }
        for (text, _) in text_map(machine, "equivalentWords", &Shape::Text)? {
            dictionary.enter(text).jobs |= job::EQUIVALENT;
        }
        for (plural, singulars) in text_map(machine, "pluralEndings", &Shape::Text)? {
            let pairs = machine
                .text(singulars)
                .split('/')
                .map(|singular| (folded(plural).into(), folded(singular).into()));
            dictionary.plural_endings.extend(pairs);
        }
        dictionary.possessive_endings =
            text_list(machine, "possessiveEndings")?.map(Word::of).collect();
        Ok(dictionary)
    }

    /// The entry for a word, or for a phrase of several.
    pub fn enter(&mut self, text: &str) -> &mut Entry {
        if let Some((first, _)) = text.split_once([' ']) {
            self.entry(Word::of(first)).jobs |= job::PHRASE;
            self.longest_phrase = self.longest_phrase.max(text.split(' ').count()).min(8);
        }
        self.entry(Word::of_phrase(text.split([' ']).map(Word::of)))
    }

    pub fn entry(&mut self, word: Word) -> &mut Entry {
        self.entries.entry(word).or_default()
    }

    pub fn get(&self, word: Word) -> Option<&Entry> {
        self.entries.get(&word)
    }

    pub fn jobs(&self, word: Word) -> Jobs {
        self.get(word).map_or(0, |entry| entry.jobs)
    }

    pub fn phrase(&self, tokens: &[Token]) -> Option<&Entry> {
        self.get(Word::of_phrase(tokens.iter().map(|token| token.word)))
    }

    /// How many of the first tokens make the longest word or phrase that has the job.
    pub fn leading(&self, tokens: &[Token], job: Jobs) -> usize {
        let Some(first) = tokens.first() else { return 0 };
        let longest = if first.is(job::PHRASE) { self.longest_phrase.min(tokens.len()) } else { 0 };
        let has_job = |&length: &usize| {
            self.phrase(&tokens[..length]).is_some_and(|entry| entry.jobs & job != 0)
        };
        (2..=longest).rev().find(has_job).unwrap_or(first.is(job).into())
    }

    /// The words that this one could be the plural of, or else the singular of.
    pub fn inflections(&self, text: &str, to_singular: bool) -> impl Iterator<Item = Word> {
        let letters = folded(text);
        self.plural_endings.iter().filter_map(move |(plural, singular)| {
            let (from, to) = if to_singular { (plural, singular) } else { (singular, plural) };
            let stem = letters.strip_suffix(from.as_str())?;
            (stem.len() + to.len() > 1).then(|| Word::of_letters(stem.chars().chain(to.chars())))
        })
    }
}

pub fn text_list<'m>(
    machine: &'m Machine,
    name: &str,
) -> Result<impl Iterator<Item = &'m str> + use<'m>, LoadError> {
    let list = machine.program().constant(name, Shape::List(&Shape::Text))?;
    Ok(machine.items(list).iter().map(|&text| machine.text(text)))
}

/// The entries of an exported map whose keys are texts. `shape` is that of its values.
pub fn text_map<'m>(
    machine: &'m Machine,
    name: &str,
    shape: &'static Shape,
) -> Result<impl Iterator<Item = (&'m str, Value)> + use<'m>, LoadError> {
    let map = machine.program().constant(name, Shape::Map(&Shape::Text, shape))?;
    Ok(machine.items(map).as_chunks().0.iter().map(|&[key, value]| (machine.text(key), value)))
}
