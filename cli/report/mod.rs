//! Diagnostics, shown to people and to programs.

mod human;
mod record;

use std::io::{self, Write};

use advc_compiler::Compilation;
use advc_syntax::{Diagnostic, Severity};
use advc_vm::image::Image;
use anstream::{AutoStream, ColorChoice};
pub use record::{Place, Record};

use crate::problem::{Problem, Result};
use crate::story::Loaded;
use crate::text::counted;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// With the source quoted, on standard error
    #[default]
    Human,
    /// One object a line, on standard output
    Json,
    /// Annotations for GitHub Actions, on standard error
    Github,
}

impl Format {
    /// Writes to the stream that this format's reports belong on.
    pub fn emit(self, text: &str) -> io::Result<()> {
        let written = match self {
            Format::Json => io::stdout().write_all(text.as_bytes()),
            _ => anstream::stderr().write_all(text.as_bytes()),
        };
        // The exit status must still tell of the errors when nobody reads about them.
        written.or_else(|e| if e.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(e) })
    }
}

pub fn render(loaded: &Loaded, diagnostics: &[Diagnostic], format: Format) -> String {
    let records = diagnostics.iter().map(|diagnostic| Record::of(loaded, diagnostic));
    match format {
        Format::Json | Format::Github => records.map(|record| record.render(format)).collect(),
        Format::Human if diagnostics.is_empty() => String::new(),
        Format::Human => {
            let colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
            let reports = diagnostics.iter().map(|one| human::render(loaded, one, colour));
            reports.chain([summary(diagnostics)]).collect()
        }
    }
}

fn summary(diagnostics: &[Diagnostic]) -> String {
    let errors = diagnostics.iter().filter(|one| one.severity() == Severity::Error).count();
    let counts = [(errors, "error"), (diagnostics.len() - errors, "warning")];
    let present = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = present.map(|&(count, noun)| counted(count, noun)).collect();
    format!("Found {}.\n", parts.join(" and "))
}

/// The errors alone, for commands other than `check` and `build`.
pub fn errors(loaded: &Loaded, mut diagnostics: Vec<Diagnostic>, format: Format) -> String {
    diagnostics.retain(|diagnostic| diagnostic.severity() == Severity::Error);
    render(loaded, &diagnostics, format)
}

pub fn image_or_errors(loaded: &Loaded, compilation: Compilation) -> Result<Image> {
    Format::Human.emit(&errors(loaded, compilation.diagnostics, Format::Human))?;
    compilation.image.ok_or(Problem::REPORTED)
}
