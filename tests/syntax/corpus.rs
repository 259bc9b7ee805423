//! Real source to test with, and ways to parse it.

use std::fs;

use advc_syntax::{Diagnostic, SourceFile, Sources};
use regex_lite::Regex;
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
    let tree = with_file(text, |file| format!("{:?}", advc_syntax::parse(file).0));
    Regex::new(r"Span \{ start: \d+, end: \d+ \}").unwrap().replace_all(&tree, "_").into_owned()
}
