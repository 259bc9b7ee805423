//! Words, compared without regard to case, accents or the punctuation inside them.

use std::borrow::Cow;

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

/// The hash of a folded word, so that comparing two needs neither a dictionary nor their letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(u64);

impl Word {
    /// The start of a hash, and the word of a token that matches nothing.
    pub const NOTHING: Word = Word(0xcbf2_9ce4_8422_2325);

    pub fn of(text: &str) -> Word {
        let plain = |word: Word, byte: u8| {
            byte.is_ascii_alphanumeric().then(|| word.mixed(byte.to_ascii_lowercase().into()))
        };
        text.bytes()
            .try_fold(Word::NOTHING, plain)
            .unwrap_or_else(|| Word::of_letters(folded(text).chars()))
    }

    pub fn of_letters(letters: impl Iterator<Item = char>) -> Word {
        letters.fold(Word::NOTHING, |word, letter| word.mixed(letter as u64))
    }

    /// One value that stands for several words in order.
    pub fn of_phrase(words: impl Iterator<Item = Word>) -> Word {
        words
            .reduce(|phrase, word| Word(phrase.0.rotate_left(23)).mixed(word.0))
            .unwrap_or(Word::NOTHING)
    }

    /// One of 64 bits, for a quick test of whether a set may hold the word.
    pub fn bit(self) -> u64 {
        1 << (self.0 & 63)
    }

    fn mixed(self, more: u64) -> Word {
        Word((self.0 ^ more).wrapping_mul(0x100_0000_01b3))
    }
}

/// The letters that a word is compared by.
pub fn folded(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return text.into();
    }
    let mut letters = String::new();
    fold(text, |letter| letters.push(letter));
    letters.into()
}

/// Whether a character can be part of a word.
#[inline]
pub fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric()
    } else {
        c.is_alphanumeric() || is_combining_mark(c)
    }
}

/// The mark that starts a word like "@trace", and sets it apart from the same word without one.
pub fn sigil(text: &str) -> Option<char> {
    text.strip_prefix(['@', '#'])
        .filter(|word| word.starts_with(char::is_alphabetic))
        .and(text.chars().next())
}

/// A full-width letter or digit as its ASCII twin.
fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) {
        char::from((c as u32 - '！' as u32) as u8 + b'!')
    } else {
        c
    }
}

fn fold(text: &str, mut emit: impl FnMut(char)) {
    if !text.contains(is_letter) {
        return text.chars().for_each(emit);
    }
    if let Some(sigil) = sigil(text) {
        emit(sigil);
    }
    let mut after_digit = false;
    // Unicode's compatibility tables would add a twentieth to every web page, so the few that are typed are here.
    let mut letters = Vec::new();
    text.chars().for_each(|c| decompose_canonical(c, |part| letters.push(narrow(part))));
    for c in letters.into_iter().flat_map(char::to_lowercase) {
        match c {
            'ﬁ' => "fi".chars().for_each(&mut emit),
            'ﬂ' => "fl".chars().for_each(&mut emit),
            // Other combining marks, such as the vowels of Indic scripts, are spelling and not accents.
            '\u{300}'..='\u{36f}' => {}
            'ß' => "ss".chars().for_each(&mut emit),
            'æ' => "ae".chars().for_each(&mut emit),
            'œ' => "oe".chars().for_each(&mut emit),
            'ø' => emit('o'),
            'ł' => emit('l'),
            'đ' => emit('d'),
            'ı' => emit('i'),
            'ς' => emit('σ'),
            '.' if after_digit => emit(c),
            _ if is_letter(c) => emit(c),
            _ => {}
        }
        after_digit = c.is_ascii_digit();
    }
}
