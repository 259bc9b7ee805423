//! Styles travel inside text as control characters, which no source or typed line can hold.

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
