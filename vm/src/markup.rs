//! Styles travel inside text as control characters, which no source or typed line can hold.

use std::borrow::Cow;

/// A way to set text apart. Each is written as its own mark, and closed by [`END`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Style {
    Bold = 1,
    Italic,
    Fixed,
    Heading,
}

impl Style {
    pub const fn mark(self) -> char {
        self as u8 as char
    }
}

/// Closes the innermost style.
pub const END: char = '\u{5}';

/// The styles in force at some point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Styles(u8);

impl Styles {
    pub fn has(self, style: Style) -> bool {
        self.0 & 1 << style as u8 != 0
    }
}

/// A stretch of text with no control character but the line break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span<'a> {
    pub text: &'a str,
    pub styles: Styles,
}

/// Splits text where its style changes, and leaves out the marks and any other control character.
pub fn spans(text: &str) -> impl Iterator<Item = Span<'_>> {
    let mut open: Vec<Styles> = Vec::new();
    text.split_inclusive(is_hidden).filter_map(move |piece| {
        let styles = open.last().copied().unwrap_or_default();
        match piece.chars().next_back() {
            Some(END) => _ = open.pop(),
            Some(mark) if is_mark(mark) => open.push(Styles(styles.0 | 1 << mark as u8)),
            _ => {}
        }
        let text = piece.trim_end_matches(is_hidden);
        (!text.is_empty()).then_some(Span { text, styles })
    })
}

/// The text with no marks, and no control character but the line break.
pub fn plain(text: &str) -> Cow<'_, str> {
    let (mut kept, mut from) = (String::new(), 0);
    for (at, hidden) in hidden_characters(text) {
        kept.reserve(text.len() - from);
        kept.push_str(&text[from..at]);
        from = at + hidden.len_utf8();
    }
    if from == 0 { Cow::Borrowed(text) } else { Cow::Owned(kept + &text[from..]) }
}

/// The paragraphs of a machine's output.
pub fn paragraphs(output: &str) -> impl Iterator<Item = &str> {
    output.split("\n\n").filter(|paragraph| !is_blank(paragraph))
}

/// The start of a text that an image or a save supplied, fit for one line of a message.
pub(crate) fn excerpt(text: &str) -> String {
    const CHARACTERS: usize = 240;
    text.chars()
        .take(CHARACTERS)
        .filter(|&c| !is_hidden(c))
        .map(|c| if c == '\n' { ' ' } else { c })
        .collect()
}

pub(crate) fn is_mark(c: char) -> bool {
    (Style::Bold.mark()..=END).contains(&c)
}

pub(crate) fn is_hidden(c: char) -> bool {
    c.is_control() && c != '\n'
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || c.is_control())
}

/// Each control character but the line break, with its offset.
fn hidden_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    const BLOCK: usize = 16;
    let is_suspect = |byte: u8| starts_control(byte) & (byte != b'\n');
    // Whole blocks are ruled out by a test without branches, which becomes vector code.
    let blocks = text.as_bytes().chunks(BLOCK).enumerate();
    let blocks = blocks
        .filter(move |(_, block)| block.iter().fold(false, |any, &byte| any | is_suspect(byte)));
    let bytes = blocks.flat_map(|(index, block)| (index * BLOCK..).zip(block));
    let suspects = bytes.filter(move |&(_, &byte)| is_suspect(byte));
    suspects.filter_map(|(at, _)| Some((at, text[at..].chars().next().filter(|&c| is_hidden(c))?)))
}

/// Whether a control character can begin with this byte.
pub(crate) fn starts_control(byte: u8) -> bool {
    (byte < b' ') | (byte == 0x7f) | (byte == 0xc2)
}
