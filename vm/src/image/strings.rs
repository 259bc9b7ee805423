//! The table of strings, which a story with much text holds packed.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{StringId, span_of};

/// Every string, end to end: in `text` or in `packed`, never both.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Strings {
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub packed: Packed,
    pub ends: Vec<u32>,
}

impl Strings {
    /// Adds to a table that is not packed.
    pub fn push(&mut self, string: &str) -> StringId {
        self.text.push_str(string);
        self.ends.push(self.text.len() as u32);
        self.ends.len() as StringId - 1
    }

    pub fn get(&self, id: StringId) -> &str {
        self.try_get(id).expect("the string is in the table")
    }

    #[inline]
    pub(crate) fn try_get(&self, id: StringId) -> Option<&str> {
        self.text.get(self.span(id)?).or_else(|| self.unpacked(id))
    }

    #[inline]
    pub(crate) fn bytes(&self, id: StringId) -> Option<&[u8]> {
        self.text.as_bytes().get(self.span(id)?).or_else(|| self.unpacked(id).map(str::as_bytes))
    }

    #[inline]
    fn span(&self, id: StringId) -> Option<Range<usize>> {
        span_of(&self.ends, id, |&end| end)
    }

    #[inline(never)]
    fn unpacked(&self, id: StringId) -> Option<&str> {
        let Packed { symbols, codes, shelves } = &self.packed;
        let codes = codes.get(self.span(id)?)?;
        let shelves =
            shelves.get_or_init(|| vec![OnceLock::new(); self.ends.len().div_ceil(SHELF)]);
        let shelf = shelves.get(id as usize / SHELF)?.get_or_init(Box::default);
        Some(shelf[id as usize % SHELF].get_or_init(|| unpack(codes, symbols)))
    }
}

/// Strings coded by FSST, each by itself, so that only those which a game uses are ever unpacked.
#[derive(Clone, Debug, Default)]
pub struct Packed {
    pub symbols: Vec<Symbol>,
    /// Each is the index of a symbol. One that is not says that the next byte stands for itself.
    pub codes: Vec<u8>,
    /// The strings that have been unpacked.
    shelves: OnceLock<Vec<OnceLock<Box<Shelf>>>>,
}

/// Room for unpacked strings is made this many at a time.
const SHELF: usize = 16;
type Shelf = [OnceLock<Box<str>>; SHELF];

/// A common stretch of text.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub bytes: [u8; 8],
    pub length: u8,
}

/// Any codes give some text, so that loading need not look through them.
#[cold]
fn unpack(codes: &[u8], symbols: &[Symbol]) -> Box<str> {
    let (mut text, mut codes) = (Vec::with_capacity(codes.len() * 4), codes.iter());
    while let Some(&code) = codes.next() {
        match symbols.get(usize::from(code)) {
            Some(symbol) => text.extend(symbol.bytes.iter().take(symbol.length.into())),
            None => text.extend(codes.next()),
        }
    }
    String::from_utf8_lossy(&text).into()
}
