//! A diagnostic or a failed test as programs read it: JSON, or an annotation for GitHub.

use advc_syntax::{Diagnostic, Severity, Span};
use serde::Serialize;

use super::Format;
use crate::story::Loaded;
use crate::text::printable;

/// Lines and columns count characters from 1, and the end is exclusive.
#[derive(Serialize)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
    end_line: u32,
    end_column: u32,
}

impl<'a> Place<'a> {
    pub fn of(loaded: &'a Loaded, span: Span) -> Self {
        let source = loaded.sources.file_of(span);
        let (start, end) = (source.location(span.start), source.location(span.end));
        let (file, line, column) = (loaded.path_of(span), start.line, start.column);
        Place { file, line, column, end_line: end.line, end_column: end.column }
    }

    pub fn line(file: &'a str, line: u32) -> Self {
        Place { file, line, column: 1, end_line: line, end_column: 1 }
    }
}

#[derive(Serialize)]
pub struct Record<'a> {
    severity: &'static str,
    code: &'a str,
    title: &'a str,
    message: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
    help: Option<&'a str>,
    fix: Option<Fix<'a>>,
    related: Vec<Related<'a>>,
}

#[derive(Serialize)]
struct Fix<'a> {
    replacement: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
}

impl<'a> Record<'a> {
    pub fn error(code: &'a str, title: &'a str, message: &'a str, place: Place<'a>) -> Self {
        let (help, fix, related) = (None, None, Vec::new());
        Record { severity: "error", code, title, message, place, help, fix, related }
    }

    pub fn of(loaded: &'a Loaded, diagnostic: &'a Diagnostic) -> Self {
        let Diagnostic { code, span, message, help, fix, related } = diagnostic;
        let place = |span| Place::of(loaded, span);
        let related =
            related.iter().map(|(span, message)| Related { message, place: place(*span) });
        Record {
            severity: match diagnostic.severity() {
                Severity::Error => "error",
                Severity::Warning => "warning",
            },
            help: help.as_deref(),
            fix: fix
                .as_ref()
                .map(|fix| Fix { replacement: &fix.replacement, place: place(fix.span) }),
            related: related.collect(),
            ..Record::error(code.id, code.title, message, place(*span))
        }
    }

    /// As one line.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Human => format!("{}\n", printable(self.message)),
            Format::Json => serde_json::to_string(self).expect("a record is plain data") + "\n",
            Format::Github => self.github(),
        }
    }

    fn github(&self) -> String {
        let Place { file, line, column, end_line, end_column } = self.place;
        let mut message = self.message.to_owned();
        message.extend(self.help.map(|help| format!("\n{help}")));
        for Related { message: note, place } in &self.related {
            message += &format!("\n{}:{}: {note}", place.file, place.line);
        }
        // GitHub takes columns only for an annotation within one line.
        let end = match end_line == line {
            true => format!("col={column},endColumn={end_column}"),
            false => format!("endLine={end_line}"),
        };
        let title = property(&format!("{} {}", self.code, self.title));
        let (severity, file, message) = (self.severity, property(file), data(&message));
        format!("::{severity} file={file},line={line},{end},title={title}::{message}\n")
    }
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
