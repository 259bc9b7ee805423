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
    if find_suspect(text.as_bytes(), may_hide).is_none() {
        return Cow::Borrowed(text);
    }
    let mut kept = String::with_capacity(text.len());
    push_plain(&mut kept, text);
    Cow::Owned(kept)
}

/// Appends what [`plain`] gives.
pub fn push_plain(out: &mut String, mut text: &str) {
    while let Some(at) = find_suspect(text.as_bytes(), may_hide) {
        let mut rest = text[at..].chars();
        out.push_str(&text[..at]);
        out.extend(rest.next().filter(|&c| !is_hidden(c)));
        text = rest.as_str();
    }
    out.push_str(text);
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

/// Where the first byte that passes a test is. A test without branches becomes vector code.
#[inline]
pub(crate) fn find_suspect(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<usize> {
    const BLOCK: usize = 16;
    let is_clear = |block: &[u8; BLOCK]| !block.iter().fold(false, |any, &byte| any | test(byte));
    let (blocks, _) = bytes.as_chunks();
    let clear = blocks.iter().take_while(|block| is_clear(block)).count();
    // The last block may overlap the one before.
    if clear == blocks.len() && bytes.last_chunk().is_some_and(is_clear) {
        return None;
    }
    bytes[clear * BLOCK..].iter().position(|&byte| test(byte)).map(|at| clear * BLOCK + at)
}

fn may_hide(byte: u8) -> bool {
    starts_control(byte) & (byte != b'\n')
}

/// Whether a control character can begin with this byte.
pub(crate) fn starts_control(byte: u8) -> bool {
    (byte < b' ') | (byte == 0x7f) | (byte == 0xc2)
}
