//! Source text to syntax trees, and the diagnostics that every pass reports with.

pub mod ast;
mod brackets;
pub mod codes;
mod diagnostic;
mod format;
mod grammar;
mod layout;
mod lexer;
pub mod limits;
mod parse;
mod source;
pub mod stored;
mod token;

pub use diagnostic::{Code, Diagnostic, Fix, Severity};
pub use format::format;
pub use lexer::tokens;
pub use parse::parse;
pub use source::{Location, SourceFile, Sources, Span};
pub use token::{Bracket, RESERVED, Token, TokenKind};
