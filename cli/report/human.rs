//! Diagnostics drawn by ariadne, which is given only short, printable excerpts with sound spans.

use std::fmt::{Debug, Display};
use std::ops::Range;

use advc_syntax::{Diagnostic, Fix, Severity, Span};
use ariadne::{Cache, Color, Config, IndexType, Label, LabelAttach, Report, ReportKind, Source};

use super::Place;
use crate::story::Loaded;
use crate::text::{clip, printable};

/// Ends the true location in a heading. Ariadne's own follows it.
const LOCATION_END: char = '\0';
const FIRST_LINE: &str = "1 │";

pub fn render(loaded: &Loaded, diagnostic: &Diagnostic, colour: bool) -> String {
    let (kind, tint) = match diagnostic.severity() {
        Severity::Error => (ReportKind::Error, Color::Red),
        Severity::Warning => (ReportKind::Warning, Color::Yellow),
    };
    let related = diagnostic.related.iter().map(|(span, note)| (*span, note, Color::Blue));
    let labels = [(diagnostic.span, &diagnostic.message, tint)].into_iter().chain(related);
    let mut excerpts = Excerpts(Vec::new());
    let (mut drawn, mut numbers) = (Vec::new(), Vec::new());
    for (index, (span, message, tint)) in labels.enumerate() {
        numbers.push(loaded.sources.file_of(span).line(span.start).to_string());
        let label = Label::new((index, excerpts.add(loaded, span)));
        drawn.push(label.with_message(one_line(message)).with_color(tint));
    }

    // With byte offsets, ariadne panics at a second label that has a wide character before it.
    let config = Config::new().with_index_type(IndexType::Char).with_color(colour);
    let mut report = Report::build(kind, (0, 0..0))
        .with_config(config.with_label_attach(LabelAttach::Start))
        .with_code(diagnostic.code.id)
        .with_message(diagnostic.code.title)
        .with_labels(drawn);
    let corrected = diagnostic.fix.as_ref().and_then(|fix| corrected_line(loaded, fix));
    let help: Vec<_> = diagnostic.help.iter().cloned().chain(corrected).collect();
    if !help.is_empty() {
        report.set_help(printable(&help.join("\n")));
    }
    let mut bytes = Vec::new();
    report.finish().write(excerpts, &mut bytes).expect("writing to memory cannot fail");
    renumber(&String::from_utf8_lossy(&bytes), &numbers)
}

/// Ariadne counts within the excerpts, so this cuts its locations and corrects its margin.
fn renumber(drawing: &str, numbers: &[String]) -> String {
    let width = numbers.iter().map(String::len).max().unwrap_or(1);
    let mut numbers = numbers.iter();
    let mut lines = drawing.lines().map(str::trim_end);
    let mut out = format!("{}\n", lines.next().unwrap_or_default());
    let corner = lines.next_back().unwrap_or_default();
    let indent = " ".repeat(width - 1);
    let mut awaited = None;
    for line in lines {
        if let Some((kept, rest)) = line.split_once(LOCATION_END) {
            out += &format!("{indent}{kept} {}\n", rest.split_once(' ').unwrap_or_default().1);
            awaited = numbers.next();
        } else if let Some(number) = awaited.take_if(|_| line.contains(FIRST_LINE)) {
            out += &(line.replacen(FIRST_LINE, &format!("{number:>width$} │"), 1) + "\n");
        } else {
            out += &format!("{indent}{line}\n");
        }
    }
    out + &corner.replacen('─', &"─".repeat(width), 1) + "\n\n"
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

/// The line where `span` starts, in three parts: before the span, in it and after it.
fn quote(loaded: &Loaded, span: Span) -> [String; 3] {
    let file = loaded.sources.file_of(span);
    let (text, range) = (&*file.text, file.range(span));
    let start = text.floor_char_boundary(range.start);
    let end = text.ceil_char_boundary(range.end).max(start);
    let inside = &text[start..end];
    let after = if inside.contains('\n') { "" } else { &text[end..] };
    let before = clip(text[..start].chars().rev()).chars().rev().collect();
    [before, clip(inside.chars()), clip(after.chars())].map(|part| printable(&part).into_owned())
}

/// The line as it would read after a fix, if the fix stays within it.
fn corrected_line(loaded: &Loaded, fix: &Fix) -> Option<String> {
    let file = loaded.sources.file_of(fix.span);
    let [before, _, after] = quote(loaded, fix.span);
    let line = format!("{before}{}{after}", fix.replacement);
    let within = file.line(fix.span.start) == file.line(fix.span.end) && !line.contains('\n');
    (within && !line.trim().is_empty()).then(|| format!("Corrected: {}", line.trim()))
}

/// The heading and quoted line of each label.
struct Excerpts(Vec<(String, Source)>);

impl Excerpts {
    /// Quotes `span`, and tells where it lies in the quotation.
    fn add(&mut self, loaded: &Loaded, span: Span) -> Range<usize> {
        let [before, mut inside, mut after] = quote(loaded, span);
        if inside.is_empty() {
            inside.push(if after.is_empty() { ' ' } else { after.remove(0) });
        }
        let Place { file, line, column, .. } = Place::of(loaded, span);
        let heading = format!("{}:{line}:{column}{LOCATION_END}", one_line(file));
        let source = Source::from(format!("{before}{inside}{after}"));
        self.0.push((heading, source));
        let start = before.chars().count();
        start..start + inside.chars().count()
    }
}

impl Cache<usize> for Excerpts {
    type Storage = String;

    fn fetch(&mut self, index: &usize) -> Result<&Source, impl Debug> {
        self.0.get(*index).map(|(_, source)| source).ok_or(())
    }

    fn display<'a>(&self, index: &'a usize) -> Option<impl Display + 'a> {
        self.0.get(*index).map(|(heading, _)| heading.clone())
    }
}
