//! Saves and transcripts as files in the current folder.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use advc_vm::game::Failure;
use advc_vm::{Program, SaveError, save};

use super::recorder::Recorder;
use crate::files::{self, Keep};
use crate::session::{Host, Refusal, save_path, transcript_path};
use crate::story::Story;

/// A transcript takes a number after its name rather than overwrite a file.
const MAX_NUMBER: u32 = 10_000;

pub struct Disk {
    story: Story,
    pub recorder: Recorder,
}

impl Disk {
    pub fn new(story: Story, recorder: Recorder) -> Disk {
        Disk { story, recorder }
    }
}

fn refusal(error: io::Error) -> Refusal {
    (Failure::Io, error.to_string())
}

/// Reads an ordinary file only, since a device or a pipe could keep the game waiting.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() { files::read(path) } else { Ok(Vec::new()) }
}

/// Why a save must not take the place of an old one. Nothing is lost with one that is damaged.
fn objection(old: &[u8], new: &[u8]) -> Option<&'static str> {
    match (save::describe(old), save::describe(new)) {
        (Ok(old), Ok(new)) if !old.is_same_story(&new) => Some("belongs to another story"),
        (Err(SaveError::Version(_)), _) => Some("was saved by a later version of advc"),
        _ => None,
    }
}

impl Host for Disk {
    fn save(&mut self, name: &str, bytes: Vec<u8>) -> Result<String, Refusal> {
        let path = save_path(name, &self.story.name());
        match read_file(&path) {
            Ok(old) if !save::is_save(&old) => return Err((Failure::NotASave, String::new())),
            Ok(old) if let Some(objection) = objection(&old, &bytes) => {
                return Err((Failure::Io, format!("{} {objection}", files::shown(&path))));
            }
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(refusal(error)),
            _ => files::replace(&path, &bytes, Keep::Durable).map_err(refusal)?,
        }
        Ok(files::shown(&path))
    }

    fn restore(&mut self, name: &str) -> Result<Vec<u8>, Refusal> {
        read_file(&save_path(name, &self.story.name())).map_err(|error| match error.kind() {
            ErrorKind::NotFound => (Failure::NotFound, String::new()),
            _ => refusal(error),
        })
    }

    fn saves(&mut self, program: &Program) -> Vec<String> {
        let is_ours = |path: &Path| {
            let about = read_file(path).ok().and_then(|bytes| save::describe(&bytes).ok());
            about.is_some_and(|about| about.is_same_story(&program.image().about))
        };
        let paths = fs::read_dir(".").into_iter().flatten().flatten().map(|entry| entry.path());
        let ours =
            paths.filter(|path| path.extension() == Some(files::SAVE.as_ref()) && is_ours(path));
        let mut names: Vec<_> =
            ours.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect();
        names.sort();
        names
    }

    fn start_transcript(&mut self, name: &str) -> Result<String, Refusal> {
        if let Some(path) = self.recorder.path() {
            return Ok(files::shown(path));
        }
        let first = transcript_path(name, &self.story.name());
        let numbered = (2..=MAX_NUMBER).map(|number| {
            let mut stem = first.file_stem().unwrap_or_default().to_owned();
            stem.push(format!("-{number}"));
            first.with_file_name(stem).with_added_extension(first.extension().unwrap_or_default())
        });
        let mut candidates = [first.clone()].into_iter().chain(numbered);
        let path =
            candidates.find(|path| path.symlink_metadata().is_err()).unwrap_or(first.clone());
        self.recorder.start(&path).map_err(refusal)?;
        Ok(files::shown(&path))
    }

    fn stop_transcript(&mut self) -> Result<String, Refusal> {
        let path = self.recorder.stop().ok_or((Failure::Unsupported, String::new()))?;
        Ok(files::shown(&path))
    }
}
