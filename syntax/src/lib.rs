//! Source text to syntax trees, and the diagnostics that every pass reports with.

pub mod ast;
mod diagnostic;
mod source;

pub use diagnostic::{Code, Diagnostic, Fix, Severity};
pub use source::{Location, SourceFile, Sources, Span};
