//! One analysed story, and the editor's way of naming places in it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use advc_compiler::analysis::{Analysis, Definition, analyse};
use advc_compiler::{Input, Options};
use advc_syntax::{SourceFile, Sources, Span};
use serde_json::{Value, json};

use crate::positions::{Shifts, composed};
use crate::rename::Renamed;
use crate::{Disk, uri};

pub struct Story {
    pub sources: Sources,
    pub library_files: usize,
    /// These three follow the files of `sources`.
    pub paths: Vec<PathBuf>,
    uris: Vec<String>,
    shifts: Vec<Shifts>,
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
        let mut paths: Vec<PathBuf> =
            sources.files().iter().map(|file| library_folder.join(&file.name)).collect();
        let mut uris: Vec<String> = paths.iter().map(|path| uri::from_path(path)).collect();
        let mut shifts: Vec<Shifts> = paths.iter().map(|_| Shifts::default()).collect();
        for (path, uri, typed) in files {
            let (text, shifted) = composed(typed);
            shifts.push(shifted);
            sources.add(path.to_string_lossy(), text);
            paths.push(path);
            uris.push(uri);
        }
        let analysis = analyse(Input {
            sources: &sources,
            library_files,
            parsed,
            options: Options::default(),
        });
        Story { sources, library_files, paths, uris, shifts, analysis }
    }

    /// What the story would be with these replacements, which are in order. It is not for showing.
    pub fn edited(&self, replacements: &[(Span, String)]) -> Story {
        let files = self.sources.files().iter().zip(&self.paths).skip(self.library_files);
        let mut rest = replacements.iter().peekable();
        let files = files.map(|(file, path)| {
            let (mut text, mut reached) = (String::new(), 0);
            while let Some((span, new)) =
                rest.next_if(|(span, _)| self.sources.file_of(*span).base == file.base)
            {
                text += &file.text[reached..file.range(*span).start];
                text += new;
                reached = file.range(*span).end;
            }
            (path.clone(), String::new(), text + &file.text[reached..])
        });
        Story::new(files.collect(), Path::new(""))
    }

    pub fn shifts(&self, file: &SourceFile) -> &Shifts {
        &self.shifts[self.sources.index_at(file.base)]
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
            let (line, character) = self.shifts(file).position(file, offset);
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
            changes
                .entry(self.uri(span))
                .or_default()
                .push(json!({ "range": self.range(span), "newText": text }));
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
