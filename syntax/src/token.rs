//! The words, marks and pieces of text that a file is made of.

use crate::Span;
use crate::ast::Name;

/// The words that cannot name a thing, a global or a local.
pub const RESERVED: &[&str] = &[
    "and",
    "or",
    "not",
    "is",
    "in",
    "if",
    "else",
    "while",
    "for",
    "let",
    "return",
    "say",
    "true",
    "false",
    "none",
    "do",
    "instead",
    "refuse",
    "fail",
    "unhandled",
    "takes",
    "by",
    "break",
    "continue",
];

/// What comes in pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
    /// The quotation marks of a string.
    Quote,
    /// The braces of an insertion in a string.
    Insertion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name, or a word that is special only in some places.
    Word,
    /// One of [`RESERVED`], unless it follows a dot.
    Reserved,
    Number,
    /// An operator or a punctuation mark.
    Symbol,
    Open(Bracket),
    Close(Bracket),
    /// A stretch of a string between insertions, as written.
    Prose,
    /// `~take` in an insertion.
    Agreement,
    /// A line break outside any string.
    Newline,
    Comment,
    /// A `///` comment.
    Doc,
    /// Something that could not be read, and has been reported.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'s> {
    pub kind: TokenKind,
    /// What was written or, for a reported slip such as `&&`, what was meant.
    pub text: &'s str,
    pub span: Span,
}

impl Bracket {
    /// Whether it is round or square.
    pub(crate) fn is_light(self) -> bool {
        matches!(self, Bracket::Round | Bracket::Square)
    }

    pub(crate) fn marks(self) -> (&'static str, &'static str) {
        match self {
            Bracket::Round => ("(", ")"),
            Bracket::Square => ("[", "]"),
            Bracket::Curly | Bracket::Insertion => ("{", "}"),
            Bracket::Quote => ("\"", "\""),
        }
    }
}

impl<'s> Token<'s> {
    /// Whether it is this word or symbol.
    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.text == text && (self.is_word() || self.kind == TokenKind::Symbol)
    }

    /// Whether it is a word, reserved or not.
    pub fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Reserved)
    }

    pub(crate) fn is_apart_from(&self, next: &Token) -> bool {
        self.span.end < next.span.start
    }

    pub(crate) fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub(crate) fn opens(&self, bracket: Bracket) -> bool {
        self.kind == TokenKind::Open(bracket)
    }

    pub(crate) fn closes(&self, bracket: Bracket) -> bool {
        self.kind == TokenKind::Close(bracket)
    }

    /// Whether it is a line break or a comment.
    pub(crate) fn is_trivia(&self) -> bool {
        matches!(self.kind, TokenKind::Newline | TokenKind::Comment | TokenKind::Doc)
    }

    /// Whether a statement or a declaration stops before it.
    pub(crate) fn ends_line(&self) -> bool {
        matches!(self.kind, TokenKind::Newline | TokenKind::Close(_)) || self.is(";")
    }

    pub(crate) fn name(&self) -> Name<'s> {
        Name { text: self.text, span: self.span }
    }
}

/// Whether a character only parts others. A byte order mark is one of these.
pub(crate) fn is_space(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | '\u{feff}')
        || character.is_whitespace() && !character.is_control()
}
