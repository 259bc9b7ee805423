//! Source files laid end to end, so that one pair of offsets locates text in any of them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

/// A range of bytes in [`Sources`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The empty span at its end.
    pub fn after(self) -> Span {
        Span { start: self.end, end: self.end }
    }

    /// The part of this span that `range` counts out from its start.
    pub fn part(self, range: Range<usize>) -> Span {
        Span { start: self.start + range.start as u32, end: self.start + range.end as u32 }
    }

    /// Whether a cursor at `offset` touches this span.
    pub fn touches(self, offset: u32) -> bool {
        self.start <= offset && offset <= self.end
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
}

const STRIDE: usize = 256;

fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}

/// One file's name and text.
#[derive(Debug)]
pub struct SourceFile {
    /// The path from the story's folder, with `/` between its parts.
    pub name: String,
    pub text: Cow<'static, str>,
    /// The offset of its first byte.
    pub base: u32,
    line_starts: OnceLock<Vec<u32>>,
    /// The characters before each `STRIDE` bytes, so that a column on a long line is quick to find.
    character_counts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// Where `span` lies in this file's text.
    pub fn range(&self, span: Span) -> Range<usize> {
        (span.start - self.base) as usize..(span.end - self.base) as usize
    }

    /// The span of `range` in this file's text.
    pub fn span(&self, range: Range<usize>) -> Span {
        Span { start: self.base, end: self.base }.part(range)
    }

    /// Where each line starts in this file's text.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(breaks).collect()
        })
    }

    /// The line that holds `offset`, counted from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset - self.base) as u32
    }

    pub fn location(&self, offset: u32) -> Location {
        let line = self.line(offset);
        let start = self.line_starts()[line as usize - 1] as usize;
        let before = self.characters_before((offset - self.base) as usize);
        Location { line, column: before - self.characters_before(start) + 1 }
    }

    fn characters_before(&self, at: usize) -> u32 {
        let bytes = self.text.as_bytes();
        let counts = self.character_counts.get_or_init(|| {
            let totals = bytes.chunks(STRIDE).scan(0, |total, chunk| {
                *total += count_characters(chunk);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        counts[at / STRIDE] + count_characters(&bytes[at - at % STRIDE..at])
    }
}

/// Every file of one compilation: the library's first, then the story's.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    /// Appends a file. A gap of one byte keeps its end apart from the next file's start.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Cow<'static, str>>) {
        let base = self.files.last().map_or(0, |last| last.base + last.text.len() as u32 + 1);
        let (name, text) = (name.into(), text.into());
        let (line_starts, character_counts) = Default::default();
        self.files.push(SourceFile { name, text, base, line_starts, character_counts });
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The position in [`Self::files`] of the file that holds `offset`.
    pub fn index_at(&self, offset: u32) -> usize {
        self.files.partition_point(|file| file.base <= offset) - 1
    }

    pub fn file_of(&self, span: Span) -> &SourceFile {
        &self.files[self.index_at(span.start)]
    }

    pub fn text(&self, span: Span) -> &str {
        let file = self.file_of(span);
        &file.text[file.range(span)]
    }
}
