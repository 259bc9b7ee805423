//! What stands inside strings: prose with insertions, and the patterns of verbs and commands.

use std::borrow::Cow;

use super::{Expr, Name, Path};
use crate::Span;

tags! {
    pub enum Variation {
        /// `{cycle}a{or}b{end}`: each in turn, and round again.
        Cycle,
        /// `{sequence}a{or}b{end}`: each in turn, staying at the last.
        Sequence,
        /// `{random}a{or}b{end}`
        Random,
        /// `{once}a{else}b{end}`: one or two choices, the first for the first time only.
        Once,
    }

    /// `{bold}…{end}`, `{italic}…{end}`, `{fixed}…{end}`, `{heading}…{end}`
    pub enum Style { Bold, Italic, Fixed, Heading }
}

nodes! {
    pub struct Template<'s> {
        pub parts: Vec<Part<'s>>,
    }

    pub enum Part<'s> {
        /// Text with its escapes (`\"`, `\{`, `\}`, `\\`, `\n`) undone. A run of white space is one
        /// space, or two line feeds if it held a blank line.
        Prose(#[serde(borrow)] Cow<'s, str>, Span),
        /// `{rings}`
        Insert(Expr<'s>),
        /// `{the target}`: a function, and its one argument. A capital letter is passed on to the result.
        Apply(Name<'s>, Box<Expr<'s>>),
        /// `{~take}`, `{~take target}`: a word that agrees with a thing, by default the last inserted.
        /// The word runs to the next space or brace.
        Agree(Name<'s>, Option<Box<Expr<'s>>>),
        /// `{if a}…{else if b}…{else}…{end}`
        If(Vec<(Expr<'s>, Template<'s>)>, Option<Template<'s>>),
        Vary(Variation, Vec<Template<'s>>, Span),
        Styled(Style, Template<'s>),
        Error,
    }

    /// `"wind/crank [up] <target: Clock many> with <item held>"`
    pub struct Pattern<'s> {
        pub parts: Vec<PatternPart<'s>>,
        pub span: Span,
    }

    pub enum PatternPart<'s> {
        /// `wind/crank`, or `[up/on]` if optional.
        Words { choices: Vec<Name<'s>>, optional: bool },
        /// `<name: Type mark mark>`
        Slot { name: Name<'s>, ty: Option<Path<'s>>, marks: Vec<Name<'s>> },
        Error,
    }
}

impl Template<'_> {
    /// The whole text, if it has no insertions.
    pub fn as_plain(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [] => Some(""),
            [Part::Prose(text, _)] => Some(text),
            _ => None,
        }
    }
}
