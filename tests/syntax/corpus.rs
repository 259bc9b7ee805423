//! Real source to test with, and ways to parse it.

use std::fs;

use advc_syntax::{Diagnostic, SourceFile, Sources, Span};
use walkdir::WalkDir;

use crate::support::repository;

/// The text of each file of the library and the samples.
pub fn corpus() -> Vec<String> {
    let walk = |folder| WalkDir::new(repository(folder)).sort_by_file_name();
    let paths = ["stdlib/library", "samples"].into_iter().flat_map(walk);
    let paths = paths.map(|entry| entry.unwrap().into_path());
    let sources = paths.filter(|path| path.extension().is_some_and(|ending| ending == "adv"));
    sources.map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// Hands over `text` as a file that does not start at offset 0.
pub fn with_file<T>(text: impl Into<String>, use_file: impl FnOnce(&SourceFile) -> T) -> T {
    let mut sources = Sources::default();
    sources.add("first.adv", "// é");
    sources.add("story.adv", text.into());
    use_file(&sources.files()[1])
}

pub fn mistakes(text: impl Into<String>) -> Vec<Diagnostic> {
    with_file(text, |file| advc_syntax::parse(file).1)
}

/// The tree of a correct text, without its spans.
#[track_caller]
pub fn meaning(text: &str) -> String {
    assert_eq!(mistakes(text), [], "in:\n{text}");
    split_spans(&with_file(text, |file| format!("{:?}", advc_syntax::parse(file).0))).0
}

/// Parts what `{:?}` printed into its spans and the rest.
pub fn split_spans(printed: &str) -> (String, Vec<Span>) {
    let mut pieces = printed.split("Span { start: ");
    let (mut rest, mut spans) = (pieces.next().unwrap().to_owned(), Vec::new());
    for piece in pieces {
        let (start, piece) = piece.split_once(", end: ").unwrap();
        let (end, piece) = piece.split_once(" }").unwrap();
        spans.push(Span { start: start.parse().unwrap(), end: end.parse().unwrap() });
        rest += piece;
    }
    (rest, spans)
}
