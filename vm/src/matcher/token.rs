//! Cuts a typed line, a name or a description into words, marks and quotations.

use std::ops::Range;

use super::dictionary::{Dictionary, Jobs, job};
use super::word::{Word, is_letter, sigil};

/// Parts a command from an answer that has been added to it. No typed line can hold it.
pub const SEAM: char = '\n';

pub const HYPHENS: [char; 3] = ['-', '‐', '‑'];
pub const APOSTROPHES: [char; 4] = ['\'', '’', '‘', '`'];
const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];
const STOPS: [char; 8] = ['.', '!', '?', ';', '…', '。', '！', '？'];

#[derive(Clone, Copy)]
pub struct Token {
    pub word: Word,
    /// The word without its possessive ending, if it has one.
    pub owner: Option<Word>,
    pub jobs: Jobs,
    pub start: u32,
    pub end: u32,
    pub after_seam: bool,
}

impl Token {
    pub fn is(&self, jobs: Jobs) -> bool {
        self.jobs & jobs != 0
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A run of tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start, end }
    }

    pub fn at(index: usize) -> Span {
        Span::new(index, index + 1)
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn from(self, start: usize) -> Span {
        Span::new(start, self.end)
    }

    pub fn to(self, end: usize) -> Span {
        Span::new(self.start, end)
    }
}

/// What a quotation says, without its marks.
pub fn unquoted(quotation: &str) -> &str {
    let mut inside = quotation.chars();
    let marks: &[char] =
        if inside.next().is_some_and(|c| QUOTES.contains(&c)) { &QUOTES } else { &APOSTROPHES };
    inside.as_str().strip_suffix(marks).unwrap_or(inside.as_str())
}

/// Adds the tokens of `text[from..]`. In a name or a description, quotation marks mean nothing.
pub fn tokenize(
    dictionary: &Dictionary,
    text: &str,
    from: usize,
    quotations: bool,
    tokens: &mut Vec<Token>,
) {
    let first = tokens.len();
    let mut at = from;
    let mut after_seam = false;
    loop {
        at += text.as_bytes()[at..].iter().take_while(|&&byte| byte == b' ').count();
        let rest = &text[at..];
        let Some(c) = rest.chars().next() else { return };
        let mut token = Token {
            word: Word::NOTHING,
            owner: None,
            jobs: 0,
            start: at as u32,
            end: 0,
            after_seam,
        };
        let mut length = c.len_utf8();
        if c.is_whitespace() {
            after_seam |= c == SEAM;
        } else if is_letter(c)
            || sigil(rest).is_some()
            || c == '-' && rest[1..].starts_with(|c: char| c.is_ascii_digit())
        {
            length = word_length(dictionary, rest, &mut token.owner);
            token.word = Word::of(&rest[..length]);
            token.jobs = dictionary.jobs(token.word);
        } else if let Some(quoted) = quotations.then(|| quotation_length(rest, c)).flatten() {
            length = quoted;
            token.jobs = job::QUOTED;
        } else if STOPS.contains(&c) {
            let abbreviates = |last: &Token| last.end as usize == at && last.is(job::ABBREVIATION);
            if c != '.' || !tokens[first..].last().is_some_and(abbreviates) {
                token.jobs = job::STOP;
            }
        } else if matches!(c, ',' | '，' | '、') {
            token.word = Word::of(",");
            token.jobs = job::AND | job::COMMA;
        } else if let word = Word::of(&rest[..length])
            && let Some(entry) = dictionary.get(word)
        {
            (token.word, token.jobs) = (word, entry.jobs);
        }
        at += length;
        if token.jobs != 0 || token.word != Word::NOTHING {
            tokens.push(Token { end: at as u32, ..token });
            after_seam = false;
        }
    }
}

/// The length of the word that starts the text, which may hold apostrophes, hyphens and a number's marks.
fn word_length(dictionary: &Dictionary, text: &str, owner: &mut Option<Word>) -> usize {
    let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if matches!(text.as_bytes().get(plain), None | Some(b' ')) {
        return plain;
    }
    let mut end = usize::from(text.starts_with(['-', '@', '#']));
    let mut apostrophe = None;
    loop {
        end += text[end..].find(|c| !is_letter(c)).unwrap_or(text.len() - end);
        let Some(mark) = text[end..].chars().next().filter(|&mark| mark != ' ') else { break };
        let after = &text[end + mark.len_utf8()..];
        if APOSTROPHES.contains(&mark) {
            if dictionary.jobs(Word::of(&text[..end])) & job::ELIDED != 0 {
                return end + mark.len_utf8();
            }
            apostrophe = Some(end);
            end += mark.len_utf8();
            if !after.starts_with(is_letter) {
                break;
            }
            continue;
        }
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let in_number = text[..end].ends_with(|c: char| c.is_ascii_digit())
            && (matches!(mark, '.' | ':') && digits > 0 || mark == ',' && digits == 3);
        if !(in_number || HYPHENS.contains(&mark) && after.starts_with(is_letter)) {
            break;
        }
        end += mark.len_utf8();
    }
    if let Some(at) = apostrophe
        && dictionary
            .possessive_endings
            .contains(&Word::of(text[at..end].trim_start_matches(APOSTROPHES)))
    {
        *owner = Some(Word::of(&text[..at]));
    }
    end
}

/// The length of the quotation that `mark` opens. One in double quotes need not be closed.
fn quotation_length(text: &str, mark: char) -> Option<usize> {
    let mut inside = text.char_indices().skip(1).map(|(at, c)| (c, at + c.len_utf8()));
    if QUOTES.contains(&mark) {
        let closed = inside.find(|(c, _)| QUOTES.contains(c)).map(|(_, end)| end);
        closed.or(text.contains(is_letter).then_some(text.len()))
    } else if APOSTROPHES.contains(&mark) {
        inside
            .find(|&(c, end)| APOSTROPHES.contains(&c) && !text[end..].starts_with(is_letter))
            .map(|(_, end)| end)
    } else {
        None
    }
}
