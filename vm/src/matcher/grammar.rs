//! The image's grammar lines, with their words hashed and filed under the word that starts each.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dictionary::{Dictionary, job};
use super::word::Word;
use super::world::World;
use crate::image::{GrammarLine, GrammarToken, KindId, Origin, Role, StringId, Value};
use crate::{LoadError, Program, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Thing { role: Role, kind: KindId, many: bool },
    Value { sort: Sort, position: u8 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Number,
    Text,
    Way,
}

#[derive(Clone)]
pub struct Words {
    choices: Range<usize>,
    pub spelling: StringId,
    pub optional: bool,
    /// Its place among the prepositions, if a player may leave it out before the slot that follows.
    pub preposition: Option<u16>,
}

#[derive(Clone)]
pub enum Part {
    Words(Words),
    Slot(Slot),
}

pub struct Line {
    pub verb: Value,
    pub origin: Origin,
    parts: Range<usize>,
    /// The bits of some words, one of which every literal match has.
    pub telltale: u64,
}

#[derive(Default)]
pub struct Grammar {
    pub lines: Vec<Line>,
    parts: Vec<Part>,
    choices: Vec<Word>,
    /// The lines that start with a slot for a thing, a number or text.
    pub open: Vec<u32>,
    /// The line for `NAME, COMMAND`.
    pub order: u32,
    /// The line for a name typed by itself.
    pub bare_noun: u32,
    /// How many slots of each sort a verb has, if it has any.
    value_slots: FxHashMap<Value, [usize; 3]>,
    pub pattern_lines: FxHashMap<Value, Vec<u32>>,
    /// The names and words of the directions, as written.
    pub directions: Vec<String>,
}

/// What the library says of its grammar.
#[derive(Clone, Copy)]
pub struct Settings {
    keeps_library: bool,
    bare_noun_verb: Value,
    order_verb: Value,
    direction: KindId,
    direction_name: u32,
    direction_words: u32,
}

impl Settings {
    pub fn find(program: &Program) -> Result<Settings, LoadError> {
        Ok(Settings {
            keeps_library: program.constant("keepsLibrarySyntax", Shape::Bool)? == 1,
            bare_noun_verb: program.constant("bareNounVerb", Shape::Entity)?,
            order_verb: program.constant("orderVerb", Shape::Entity)?,
            direction: program.kind("Direction")?,
            direction_name: program.property("Direction.name", Shape::Text)?,
            direction_words: program.property("Direction.words", Shape::List(&Shape::Text))?,
        })
    }
}

impl Grammar {
    pub fn load(world: &World, settings: Settings, dictionary: &mut Dictionary) -> Grammar {
        let program = world.machine.program();
        let mut grammar = Grammar::default();
        let count = program.image().grammar.lines().len();
        grammar.lines.reserve(count + 2);
        grammar.parts.reserve(4 * count);
        grammar.choices.reserve(8 * count);
        grammar.load_directions(world, settings, dictionary);
        let Settings { keeps_library, bare_noun_verb: bare_noun, order_verb: verb, .. } = settings;
        let is_kept = |line: &GrammarLine| {
            line.origin != Origin::Library || keeps_library && line.verb as Value != bare_noun
        };
        for line in program.image().grammar.lines().filter(is_kept) {
            let start = grammar.parts.len();
            for token in line.tokens {
                let part =
                    grammar.part(token, line.verb as Value, |choices| program.string(choices));
                grammar.parts.push(part);
            }
            let id = grammar.add_line(line.verb as Value, line.origin, start);
            grammar.file(id, dictionary);
        }
        grammar.find_prepositions(dictionary);

        let noun = Part::Slot(Slot::Thing { role: Role::Target, kind: 0, many: false });
        let start = grammar.parts.len();
        grammar.parts.push(noun.clone());
        grammar.bare_noun = grammar.add_line(bare_noun, Origin::Library, start);
        let command = grammar.part(&GrammarToken::Text(0), verb, |_| "");
        let comma =
            grammar.part(&GrammarToken::Words { choices: 0, optional: false }, verb, |_| ",");
        grammar.parts.extend([noun, comma, command]);
        grammar.order = grammar.add_line(verb, Origin::Library, start + 1);
        grammar
    }

    pub fn line(&self, id: u32) -> &Line {
        &self.lines[id as usize]
    }

    pub fn parts(&self, id: u32) -> &[Part] {
        &self.parts[self.line(id).parts.clone()]
    }

    pub fn choices(&self, words: &Words) -> &[Word] {
        &self.choices[words.choices.clone()]
    }

    pub fn value_slots(&self, verb: Value) -> Option<[usize; 3]> {
        self.value_slots.get(&verb).copied()
    }

    fn load_directions(&mut self, world: &World, settings: Settings, dictionary: &mut Dictionary) {
        let (machine, program) = (&world.machine, world.machine.program());
        let Settings { direction, direction_name: name, direction_words: words, .. } = settings;
        for way in program.entities(direction) {
            for &text in [machine.property(way, name)]
                .iter()
                .chain(machine.items(machine.property(way, words)))
            {
                let entry = dictionary.enter(machine.text(text));
                entry.jobs |= job::SYNTAX;
                entry.direction = Some(way);
                self.directions.push(machine.text(text).to_owned());
            }
        }
    }

    fn part<'p>(
        &mut self,
        token: &GrammarToken,
        verb: Value,
        string: impl Fn(StringId) -> &'p str,
    ) -> Part {
        let (sort, position) = match *token {
            GrammarToken::Words { choices: spelling, optional } => {
                let start = self.choices.len();
                self.choices.extend(string(spelling).split(['/']).map(Word::of));
                return Part::Words(Words {
                    choices: start..self.choices.len(),
                    spelling,
                    optional,
                    preposition: None,
                });
            }
            GrammarToken::Thing { role, kind, many } => {
                return Part::Slot(Slot::Thing { role, kind, many });
            }
            GrammarToken::Number(position) => (Sort::Number, position),
            GrammarToken::Text(position) => (Sort::Text, position),
            GrammarToken::Way(position) => (Sort::Way, position),
        };
        let count = &mut self.value_slots.entry(verb).or_default()[sort as usize];
        *count = (*count).max(usize::from(position) + 1);
        Part::Slot(Slot::Value { sort, position })
    }

    /// Makes a line of the parts from `start` on.
    fn add_line(&mut self, verb: Value, origin: Origin, start: usize) -> u32 {
        let last_words = self.parts[start..].iter().rev().find_map(|part| match part {
            Part::Words(words) if !words.optional => Some(words),
            _ => None,
        });
        let telltale = last_words
            .map_or(!0, |words| self.choices(words).iter().fold(0, |bits, word| bits | word.bit()));
        self.lines.push(Line { verb, origin, parts: start..self.parts.len(), telltale });
        self.lines.len() as u32 - 1
    }

    fn file(&mut self, id: u32, dictionary: &mut Dictionary) {
        let is_command = self.line(id).origin == Origin::Command;
        let mut file_under = |word: Word, starts: bool| {
            let entry = dictionary.entry(word);
            if !is_command {
                entry.jobs |= job::SYNTAX;
            }
            if starts && entry.lines.last() != Some(&id) {
                entry.lines.push(id);
            }
        };
        let mut starts = true;
        for part in &self.parts[self.line(id).parts.clone()] {
            match part {
                Part::Words(words) => {
                    self.choices(words).iter().for_each(|&word| file_under(word, starts))
                }
                Part::Slot(_) if !starts => {}
                Part::Slot(Slot::Value { sort: Sort::Way, .. }) => {
                    let firsts = self.directions.iter().filter_map(|name| name.split(' ').next());
                    firsts.for_each(|first| file_under(Word::of(first), true));
                }
                Part::Slot(_) => self.open.push(id),
            }
            starts &= matches!(part, Part::Words(words) if words.optional);
        }
        if is_command {
            self.pattern_lines.entry(self.line(id).verb).or_default().push(id);
        }
    }

    /// Marks the words that may be supplied. A particle, which can also follow the noun, changes the meaning.
    fn find_prepositions(&mut self, dictionary: &Dictionary) {
        let mut particles = FxHashSet::default();
        for line in &self.lines {
            if let [.., Part::Slot(_), Part::Words(words)] = &self.parts[line.parts.clone()] {
                particles.extend(self.choices(words).iter().map(|&word| (line.verb, word)));
            }
        }
        for line in &self.lines {
            for at in line.parts.clone().skip(1) {
                let after_slot = matches!(self.parts[at - 1], Part::Slot(_));
                if let [Part::Words(words), Part::Slot(_), ..] = &mut self.parts[at..line.parts.end]
                    && !words.optional
                    && let Some(&first) = self.choices.get(words.choices.start)
                    && (after_slot || !particles.contains(&(line.verb, first)))
                {
                    let entry =
                        dictionary.get(first).filter(|entry| entry.jobs & job::PREPOSITION != 0);
                    words.preposition = entry.map(|entry| entry.rank);
                }
            }
        }
    }
}
