//! Transcripts of play, written in the form that `advc test` replays.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use advc_vm::markup;

use crate::problem::{Problem, Result};
use crate::session::push_plain;
use crate::story::Story;
use crate::test::transcript::{EARLIER, NAME, SEED};

/// Past this many bytes of commands, a transcript no longer tells what came before it.
const MAX_EARLIER: usize = 1 << 20;

pub struct Recorder {
    seed: u64,
    story: Story,
    /// The commands so far, a line each, which lead a replay to where a transcript starts.
    earlier: String,
    file: Option<(PathBuf, File)>,
    needs_header: bool,
}

impl Recorder {
    pub fn new(seed: u64, story: &Story) -> Recorder {
        Recorder {
            seed,
            story: story.clone(),
            earlier: String::new(),
            file: None,
            needs_header: false,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|(path, _)| path.as_path())
    }

    pub fn start(&mut self, path: &Path) -> io::Result<()> {
        self.file = Some((path.to_owned(), File::create_new(path)?));
        self.needs_header = true;
        Ok(())
    }

    pub fn stop(&mut self) -> Option<PathBuf> {
        self.file.take().map(|(path, _)| path)
    }

    /// Notes a command and its reply, or the opening text. A failure ends the transcript.
    pub fn record(&mut self, line: Option<&str>, reply: &str) -> Result {
        if let Some(line) = line
            && self.earlier.len() <= MAX_EARLIER
        {
            self.earlier.push_str(line);
            self.earlier.push('\n');
        }
        let Some((path, mut file)) = self.file.take() else { return Ok(()) };
        let entry = self.entry(line, reply);
        file.write_all(entry.as_bytes()).map_err(|error| Problem::file("write", &path, error))?;
        self.file = Some((path, file));
        Ok(())
    }

    fn entry(&mut self, line: Option<&str>, reply: &str) -> String {
        let mut entry = String::new();
        if std::mem::take(&mut self.needs_header) {
            entry = format!(
                "{SEED} {}\n{NAME} {}\n",
                self.seed,
                self.story.name().replace(char::is_control, " ")
            );
            if self.earlier.len() <= MAX_EARLIER {
                let earlier = self.earlier.lines().map(markup::plain);
                entry.extend(earlier.map(|line| format!("{EARLIER} {line}\n")));
            }
            // The command that began the transcript is among the earlier ones.
            if line.is_some() {
                return entry;
            }
        }
        entry.push('\n');
        entry.extend(line.map(|line| format!(">{}\n", markup::plain(line))));
        push_plain(&mut entry, reply);
        entry + "\n"
    }
}
