//! One analysed story, and the editor's way of naming places in it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use advc_compiler::analysis::{Analysis, Definition, analyse};
use advc_compiler::{Input, Options};
use advc_syntax::{SourceFile, Sources, Span};
use serde_json::{Value, json};

use crate::rename::Renamed;
use crate::{Disk, uri};

pub struct Story {
    pub sources: Sources,
    pub library_files: usize,
    /// These two follow the files of `sources`.
    pub paths: Vec<PathBuf>,
    uris: Vec<String>,
    pub analysis: Analysis,
}

/// The place that a request is about.
pub struct Cursor<'w> {
    pub story: &'w Story,
    pub file: &'w SourceFile,
    pub offset: u32,
    pub disk: &'w dyn Disk,
    pub renames: &'w RefCell<Vec<Renamed>>,
}

impl Story {
    /// Each file is a path, a URI and a text.
    pub fn new(files: Vec<(PathBuf, String, String)>, library_folder: &Path) -> Story {
        let (mut sources, parsed) = advc_stdlib::load(false);
        let library_files = sources.files().len();
        let mut paths: Vec<PathBuf> = sources.files().iter().map(|file| library_folder.join(&file.name)).collect();
        let mut uris: Vec<String> = paths.iter().map(|path| uri::from_path(path)).collect();
        for (path, uri, text) in files {
            sources.add(path.to_string_lossy(), text);
            paths.push(path);
            uris.push(uri);
        }
        let analysis = analyse(Input { sources: &sources, library_files, parsed, options: Options::default() });
        Story { sources, library_files, paths, uris, analysis }
    }

    pub fn uri(&self, span: Span) -> &str {
        &self.uris[self.sources.index_at(span.start)]
    }

    pub fn in_library(&self, span: Span) -> bool {
        self.sources.index_at(span.start) < self.library_files
    }

    pub fn range(&self, span: Span) -> Value {
        let file = self.sources.file_of(span);
        let [start, end] = [span.start, span.end].map(|offset| {
            let (line, character) = position(file, offset);
            json!({ "line": line, "character": character })
        });
        json!({ "start": start, "end": end })
    }

    pub fn location(&self, span: Span) -> Value {
        json!({ "uri": self.uri(span), "range": self.range(span) })
    }

    /// A workspace edit that makes some replacements.
    pub fn edit(&self, replacements: impl IntoIterator<Item = (Span, String)>) -> Value {
        let mut changes = std::collections::BTreeMap::<&str, Vec<Value>>::new();
        for (span, text) in replacements {
            changes.entry(self.uri(span)).or_default().push(json!({ "range": self.range(span), "newText": text }));
        }
        json!({ "changes": changes })
    }
}

impl<'w> Cursor<'w> {
    /// The name that it touches, and what that stands for.
    pub fn name(&self) -> Option<(Span, usize, &'w Definition)> {
        let (span, id) = self.story.analysis.name_at(self.offset)?;
        Some((span, id, &self.story.analysis.definitions[id]))
    }

    pub fn holds(&self, span: Span) -> bool {
        (self.file.base..=self.file.base + self.file.text.len() as u32).contains(&span.start)
    }

    /// The line break that the file uses.
    pub fn newline(&self) -> &'static str {
        if self.file.text.contains("\r\n") { "\r\n" } else { "\n" }
    }
}

/// A line and a count of UTF-16 units, both from 0.
pub fn position(file: &SourceFile, offset: u32) -> (u32, u32) {
    let line = file.line(offset) - 1;
    let start = file.line_starts()[line as usize] as usize;
    (line, file.text[start..(offset - file.base) as usize].encode_utf16().count() as u32)
}

/// The offset of a position. One past the end of its line or its file is taken to be at the end.
pub fn offset(file: &SourceFile, position: &Value) -> u32 {
    let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap_or_default() as usize);
    let start = file.line_starts().get(line).map_or(file.text.len(), |start| *start as usize);
    let mut units = 0;
    let before = file.text[start..].chars().take_while(|letter| {
        units += letter.len_utf16();
        units <= character && !matches!(letter, '\r' | '\n')
    });
    file.base + (start + before.map(char::len_utf8).sum::<usize>()) as u32
}
