//! What a pass has to tell the author.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

/// A kind of mistake. Its id never changes meaning: `E` marks an error, `W` a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    pub id: &'static str,
    pub title: &'static str,
}

impl Code {
    /// Reports this mistake at `span`, in a plain sentence.
    pub fn at(self, span: Span, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic { code: self, span, message, help: None, fix: None, related: Vec::new() }
    }
}

/// Declares a constant for each [`Code`], and `ALL` to list them.
#[macro_export]
macro_rules! codes {
    ($($name:ident $id:literal $title:literal)*) => {
        $(pub const $name: $crate::Code = $crate::Code { id: $id, title: $title };)*
        pub const ALL: &[$crate::Code] = &[$($name),*];
    };
}

/// An edit that mends a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub span: Span,
    pub message: String,
    /// What to do about it: the nearest valid name, or the corrected code.
    pub help: Option<String>,
    pub fix: Option<Fix>,
    /// Other places that explain it.
    pub related: Vec<(Span, String)>,
}

impl Diagnostic {
    pub fn severity(&self) -> Severity {
        if self.code.id.starts_with('W') { Severity::Warning } else { Severity::Error }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.fix = Some(Fix { span, replacement: replacement.into() });
        self
    }

    /// Offers `name` in place of the reported text.
    pub fn suggest(self, name: &str) -> Self {
        let span = self.span;
        self.help(format!("Did you mean `{name}`?")).fix(span, name)
    }

    pub fn related(mut self, span: Span, note: impl Into<String>) -> Self {
        self.related.push((span, note.into()));
        self
    }
}
