//! The open documents, the story that each belongs to, and what has been said about them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::rename::Renamed;
use crate::story::{Cursor, Story};
use crate::{Disk, diagnostics, uri};

struct Document {
    /// As the editor spells it.
    uri: String,
    text: String,
}

pub struct Workspace<'d> {
    disk: &'d dyn Disk,
    root: Option<PathBuf>,
    open: BTreeMap<PathBuf, Document>,
    /// The analyses of the present texts.
    stories: Vec<Story>,
    is_reported: bool,
    /// The documents that have diagnostics in the editor.
    marked: BTreeSet<String>,
    renames: RefCell<Vec<Renamed>>,
}

impl<'d> Workspace<'d> {
    pub fn new(disk: &'d dyn Disk, root: Option<PathBuf>) -> Self {
        let (open, marked) = Default::default();
        Workspace {
            disk,
            root,
            open,
            stories: Vec::new(),
            is_reported: true,
            marked,
            renames: RefCell::default(),
        }
    }

    pub fn notice(&mut self, method: &str, params: &Value) {
        let document = &params["textDocument"];
        let named =
            document["uri"].as_str().and_then(|uri| Some((uri::to_path(uri)?, uri.to_owned())));
        let latest = params["contentChanges"]
            .as_array()
            .and_then(|changes| changes.last())
            .unwrap_or(document);
        match (method, named, latest["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some((path, uri)), Some(text)) => {
                self.open.insert(path, Document { uri, text: text.to_owned() });
            }
            ("textDocument/didClose", Some((path, _)), _) => _ = self.open.remove(&path),
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", ..) => {}
            _ => return,
        }
        self.stories.clear();
        self.is_reported = false;
    }

    /// Has each story that has a closed file read afresh when it is next needed.
    pub fn distrust_disk(&mut self) {
        let is_open = |path: &PathBuf| self.open.contains_key(path);
        self.stories.retain(|story| story.paths[story.library_files..].iter().all(is_open));
    }

    /// The place that a request is about.
    pub fn cursor(&mut self, params: &Value) -> Option<Cursor<'_>> {
        let path = uri::to_path(params["textDocument"]["uri"].as_str()?)?;
        let index = self.story_of(&path)?;
        let story = &self.stories[index];
        let file = &story.sources.files()[story.paths.iter().position(|known| *known == path)?];
        Some(Cursor {
            story,
            file,
            offset: story.shifts(file).offset(file, &params["position"]),
            disk: self.disk,
            renames: &self.renames,
        })
    }

    /// What to publish, if anything has changed.
    pub fn fresh_diagnostics(&mut self) -> Vec<Value> {
        if std::mem::replace(&mut self.is_reported, true) {
            return Vec::new();
        }
        let open = self.open.values().map(|document| document.uri.clone());
        let mut by_file: BTreeMap<String, Vec<Value>> =
            self.marked.iter().cloned().chain(open).map(|uri| (uri, Vec::new())).collect();
        for path in self.open.keys().cloned().collect::<Vec<_>>() {
            self.story_of(&path);
        }
        for story in &self.stories {
            for (uri, diagnostic) in diagnostics::all(story, &self.renames.borrow()) {
                by_file.entry(uri.to_owned()).or_default().push(diagnostic);
            }
        }
        self.marked = by_file
            .iter()
            .filter(|(_, found)| !found.is_empty())
            .map(|(uri, _)| uri.clone())
            .collect();
        by_file
            .into_iter()
            .map(|(uri, diagnostics)| json!({ "uri": uri, "diagnostics": diagnostics }))
            .collect()
    }

    fn story_of(&mut self, path: &Path) -> Option<usize> {
        let known =
            self.stories.iter().position(|story| story.paths.iter().any(|known| known == path));
        if known.is_some() || path.starts_with(self.disk.library_folder()) {
            return known;
        }
        let files = self.files_of(path).into_iter().map(|(path, text)| {
            let uri = self
                .open
                .get(&path)
                .map_or_else(|| uri::from_path(&path), |document| document.uri.clone());
            (path, uri, text)
        });
        self.stories.push(Story::new(files.collect(), self.disk.library_folder()));
        Some(self.stories.len() - 1)
    }

    /// A file's story is the nearest folder around it that has a `story`, unless that folder has several.
    fn files_of(&self, path: &Path) -> BTreeMap<PathBuf, String> {
        let mut texts: HashMap<PathBuf, Option<String>> = HashMap::new();
        let mut under = |folder: &Path, depth: usize| -> BTreeMap<PathBuf, String> {
            let unsaved = self.open.keys().filter(|open| {
                open.strip_prefix(folder).is_ok_and(|rest| rest.iter().count() <= depth)
            });
            let paths = self.disk.sources(folder, depth).into_iter().chain(unsaved.cloned());
            paths
                .filter_map(|path| {
                    Some((
                        path.clone(),
                        texts.entry(path).or_insert_with_key(|path| self.text(path)).clone()?,
                    ))
                })
                .collect()
        };
        let stories_in = |files: &BTreeMap<PathBuf, String>| {
            files.values().filter(|text| declares_story(text)).count()
        };
        let is_within_root = |folder: &&Path| {
            self.root
                .as_ref()
                .is_none_or(|root| folder.starts_with(root) || !path.starts_with(root))
        };
        let home = path
            .ancestors()
            .skip(1)
            .take(FOLDERS_UP)
            .take_while(is_within_root)
            .find(|folder| stories_in(&under(folder, 1)) > 0);
        match home.map(|folder| under(folder, usize::MAX)) {
            Some(files) if stories_in(&files) == 1 && files.contains_key(path) => files,
            _ => self.text(path).map(|text| (path.to_owned(), text)).into_iter().collect(),
        }
    }

    fn text(&self, path: &Path) -> Option<String> {
        self.open.get(path).map(|document| document.text.clone()).or_else(|| self.disk.read(path))
    }
}

/// How far above a file its story's folder is looked for.
const FOLDERS_UP: usize = 4;

/// A glance, since it is asked of every file nearby at every keystroke.
fn declares_story(text: &str) -> bool {
    text.match_indices("story").any(|(at, word)| {
        let before = text[..at]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .trim_start_matches('\u{feff}')
            .trim();
        let is_first = before.is_empty() || before.starts_with('@') && before.ends_with(')');
        is_first && text[at + word.len()..].trim_start().starts_with(['"', '{'])
    })
}
