//! Which words are a slip of the fingers away from one another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::word::{Word, folded, is_letter};

/// A shorter word is too near too many others, and a longer one is not worth filing.
pub const MENDABLE: std::ops::RangeInclusive<usize> = 3..=32;

/// The words of a text, as written. A hyphen parts two words, and an apostrophe does not.
pub fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_letter(c) && !matches!(c, '\'' | '’'))
        .filter(|word| word.contains(is_letter))
}

/// Files each word under itself and under every way of dropping one letter, so that finding
/// the words near a typed one costs the same however many it knows.
#[derive(Default)]
pub struct Speller {
    spellings: Vec<String>,
    known: FxHashSet<Word>,
    /// The latest link for each shortening.
    latest: FxHashMap<Word, u32>,
    /// A spelling, and the link before it for the same shortening.
    links: Vec<(u32, Option<u32>)>,
}

impl Speller {
    pub fn learn(&mut self, text: &str) {
        for word in words_in(text) {
            if self.known.insert(Word::of(word)) {
                for shortening in shortenings(&folded(word)) {
                    let before = self.latest.insert(shortening, self.links.len() as u32);
                    self.links.push((self.spellings.len() as u32, before));
                }
                self.spellings.push(word.to_lowercase());
            }
        }
    }

    /// Words that are one edit from these letters, and some that are two.
    pub fn near<'s>(&'s self, letters: &'s str) -> impl Iterator<Item = &'s str> {
        let link = |at: u32| self.links[at as usize];
        let latest = shortenings(letters).filter_map(|shortening| self.latest.get(&shortening));
        let links = latest.flat_map(move |&at| {
            std::iter::successors(Some(link(at)), move |&(_, before)| before.map(link))
        });
        links.map(|(spelling, _)| self.spellings[spelling as usize].as_str())
    }
}

fn shortenings(letters: &str) -> impl Iterator<Item = Word> {
    let count = letters.chars().count();
    let without = move |gap| {
        Word::of_letters(letters.chars().enumerate().filter(|&(at, _)| at != gap).map(|(_, c)| c))
    };
    (0..=count).filter(move |_| MENDABLE.contains(&count)).map(without)
}

/// A quick test that passes any two words within two edits of each other.
pub fn could_slip(typed: &str, meant: &str) -> bool {
    let letters = |word: &str| word.chars().fold(0_u64, |bits, c| bits | 1 << (c as u32 % 64));
    (letters(typed) ^ letters(meant)).count_ones() <= 4
}

/// Whether a word ends in another, as "handcart" does in "cart". Shorter parts match by chance: "monkey".
pub fn is_compound_of(word: &str, last_part: &str) -> bool {
    last_part.len() >= 4 && word.len() >= last_part.len() + 3 && word.ends_with(last_part)
}

/// Where each letter's key is, by row and by half-keys from the left.
pub struct Keyboard(FxHashMap<char, (usize, usize)>);

impl Keyboard {
    pub fn new<'t>(rows: impl Iterator<Item = &'t str>) -> Keyboard {
        let keys = rows.enumerate().flat_map(|(row, keys)| {
            keys.chars().enumerate().map(move |(at, key)| (key, (row, 2 * at + row)))
        });
        Keyboard(keys.collect())
    }

    fn are_neighbours(&self, a: char, b: char) -> bool {
        self.0
            .get(&a)
            .zip(self.0.get(&b))
            .is_some_and(|(a, b)| a.0.abs_diff(b.0) <= 1 && a.1.abs_diff(b.1) <= 2)
    }

    /// How unlikely it is that someone who meant one word typed the other, unless it is out of the question.
    /// The shorter the word, the fewer the slips that count, since the more real words lie near it.
    pub fn slip(&self, typed: &str, meant: &str) -> Option<u8> {
        let (count, meant_count) = (typed.chars().count(), meant.chars().count());
        if !MENDABLE.contains(&meant_count) {
            return None;
        }
        let distance = strsim::osa_distance(typed, meant);
        let mut differences =
            typed.chars().zip(meant.chars()).enumerate().filter(|(_, (a, b))| a != b);
        let (first, second) = (differences.next(), differences.next());
        let at_start = first.is_some_and(|(at, _)| at == 0);
        // People seldom get the first letter wrong, and doing so makes another word of a short one.
        let is_plausible = !at_start || count.max(meant_count) >= 7;
        match (distance, first) {
            (1, Some((_, (a, b)))) if count == meant_count && second.is_none() => {
                match self.are_neighbours(a, b) {
                    true => is_plausible.then_some(2),
                    false => (count > 4 && !at_start).then_some(3),
                }
            }
            (1, _) if count == meant_count => Some(0),
            (1, _) => is_plausible.then_some(1),
            (2, _) if count.min(meant_count) >= 7 && !at_start => Some(4),
            _ => None,
        }
    }
}
