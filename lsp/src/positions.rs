//! The compiler reads composed text and counts bytes. An editor has the text as it was typed, and counts
//! lines and UTF-16 units.

use std::ops::Range;

use advc_syntax::SourceFile;
use serde_json::Value;
use unicode_normalization::char::{canonical_combining_class, compose};
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Where composing a file changed its length: the offset of a letter, and the units that the editor has more.
#[derive(Default)]
pub struct Shifts(Vec<(usize, isize)>);

/// The text as the compiler reads it from a file, but with its line breaks as long as they were.
pub fn composed(mut typed: String) -> (String, Shifts) {
    if typed.starts_with('\u{feff}') {
        typed.replace_range(..'\u{feff}'.len_utf8(), " ");
    }
    if typed.contains('\r') {
        typed = typed
            .split("\r\n")
            .map(|line| line.replace('\r', "\n"))
            .collect::<Vec<_>>()
            .join("\r\n");
    }
    if typed.is_ascii() || is_nfc(&typed) {
        return (typed, Shifts::default());
    }
    let (mut text, mut shifts, mut rest) = (String::new(), Vec::new(), typed.chars().peekable());
    while let Some(first) = rest.next() {
        let (mut cluster, mut base) = (String::from(first), first);
        while let Some(mark) = rest
            .next_if(|next| canonical_combining_class(*next) != 0 || compose(base, *next).is_some())
        {
            base = compose(base, mark).unwrap_or(base);
            cluster.push(mark);
        }
        let start = text.len();
        text.extend(cluster.nfc());
        let more =
            cluster.encode_utf16().count() as isize - text[start..].encode_utf16().count() as isize;
        shifts.extend((more != 0).then_some((start, more)));
    }
    (text, Shifts(shifts))
}

impl Shifts {
    /// How long a stretch of the text is in the editor.
    pub fn units(&self, text: &str, range: Range<usize>) -> usize {
        let [first, end] =
            [range.start, range.end].map(|edge| self.0.partition_point(|(at, _)| *at < edge));
        let more = self.0[first..end].iter().map(|(_, more)| more).sum();
        text[range].encode_utf16().count().saturating_add_signed(more)
    }

    /// A line and a count of units, both from 0.
    pub fn position(&self, file: &SourceFile, offset: u32) -> (u32, usize) {
        let line = file.line(offset) - 1;
        let start = file.line_starts()[line as usize] as usize;
        (line, self.units(&file.text, start..(offset - file.base) as usize))
    }

    /// The offset of a position. One past the end of its line or its file is taken to be at the end.
    pub fn offset(&self, file: &SourceFile, position: &Value) -> u32 {
        let [line, character] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap_or_default() as usize);
        let mut at = file.line_starts().get(line).map_or(file.text.len(), |start| *start as usize);
        let mut units = 0;
        for letter in file.text[at..].chars().take_while(|letter| !matches!(letter, '\r' | '\n')) {
            units += self.units(&file.text, at..at + letter.len_utf8());
            if units > character {
                break;
            }
            at += letter.len_utf8();
        }
        file.base + at as u32
    }
}
