//! The library's lists that only forgiving needs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dictionary::{text_list, text_map};
use super::grammar::{Grammar, Part};
use super::spelling::{Keyboard, Speller, words_in};
use super::word::{Word, folded};
use crate::image::{Origin, Value};
use crate::{LoadError, Machine, Shape};

/// It is gathered at the first mistake, to keep start-up short.
pub struct Leniency {
    pub verbs: Speller,
    pub keyboard: Keyboard,
    pub real_words: FxHashSet<Word>,
    pub stray_words: FxHashSet<Word>,
    pub part_words: FxHashSet<Word>,
    /// Each pronoun, after what it refers to.
    pub pronouns: Vec<(Value, String)>,
    pub equivalents: FxHashMap<Word, String>,
    pub adverb_endings: Vec<String>,
    /// The verb that a quotation by itself is given to.
    pub speech_verb: String,
}

impl Leniency {
    /// Checks that `gather` will find what it needs.
    pub fn check(machine: &Machine) -> Result<(), LoadError> {
        ["keyboardRows", "realWords", "adverbEndings", "speechWords", "strayWords", "partWords"]
            .iter()
            .try_for_each(|name| text_list(machine, name).map(drop))
    }

    pub fn gather(machine: &Machine, grammar: &Grammar) -> Leniency {
        let list = |name| text_list(machine, name).into_iter().flatten();
        let mut verbs = Speller::default();
        let lines =
            (0..grammar.bare_noun).filter(|&line| grammar.line(line).origin != Origin::Command);
        let mut learnt = FxHashSet::default();
        for part in lines.flat_map(|line| grammar.parts(line)) {
            if let Part::Words(words) = part
                && learnt.insert(words.spelling)
            {
                verbs.learn(machine.program().string(words.spelling));
            }
        }
        grammar.directions.iter().for_each(|name| verbs.learn(name));
        let small_words = ["articleWords", "allWords", "andWords", "exceptWords", "thenWords"];
        small_words.into_iter().flat_map(list).for_each(|word| verbs.learn(word));
        let equivalents = text_map(machine, "equivalentWords", &Shape::Text).into_iter().flatten();
        let pronouns = text_map(machine, "pronounWords", &Shape::Enum).into_iter().flatten();
        let set = |name| list(name).flat_map(words_in).map(Word::of).collect();
        Leniency {
            verbs,
            keyboard: Keyboard::new(list("keyboardRows")),
            real_words: set("realWords"),
            stray_words: set("strayWords"),
            part_words: set("partWords"),
            pronouns: pronouns.map(|(word, referent)| (referent, word.to_owned())).collect(),
            equivalents: equivalents
                .map(|(word, other)| {
                    (Word::of_phrase(word.split(' ').map(Word::of)), machine.text(other).to_owned())
                })
                .collect(),
            speech_verb: list("speechWords").next().unwrap_or_default().to_owned(),
            adverb_endings: list("adverbEndings").map(|ending| folded(ending).into()).collect(),
        }
    }
}
