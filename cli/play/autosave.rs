//! The game kept after every command, in the platform's data folder.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use advc_vm::game::{Ending, Game};

use crate::files::{self, Keep};
use crate::problem::{Problem, Result};

/// Keeps a file's name within what every system allows, at four bytes a character.
const NAME_LENGTH: usize = 50;

pub struct Autosave {
    path: PathBuf,
    /// Whether the file holds the game as it stands, once there has been a try at that.
    current: Option<bool>,
    /// What was last read from the file or written to it. Anything else there is another sitting's.
    known: Option<Vec<u8>>,
}

impl Autosave {
    pub fn of(game: &Game) -> Option<Autosave> {
        let about = &game.machine().program().image().about;
        let identity =
            about.ifid.clone().unwrap_or_else(|| format!("{} {}", about.title, about.author));
        let safe = identity.trim().chars().map(|c| if c.is_alphanumeric() { c } else { '-' });
        let name: String = safe.take(NAME_LENGTH).collect();
        let file = format!("autosave-{name}.{}", files::SAVE);
        Some(Autosave {
            path: dirs::data_dir()?.join("advc").join(file),
            current: None,
            known: None,
        })
    }

    pub fn read(&mut self) -> Option<Vec<u8>> {
        self.known = files::read(&self.path).ok();
        self.known.clone()
    }

    pub fn is_current(&self) -> bool {
        self.current == Some(true)
    }

    /// Keeps a game that was not resumed, or that another sitting has played.
    pub fn set_aside(&self) -> Result {
        let aside = self.path.with_extension("old").with_added_extension(files::SAVE);
        fs::rename(&self.path, &aside).map_err(|error| Problem::file("write", &aside, error))
    }

    /// Saves the game, and reports only the first of a run of failures.
    pub fn keep(&mut self, game: &mut Game) -> Result {
        let known = self.known.take();
        if self.read().is_some_and(|stored| Some(stored) != known) {
            self.set_aside()?;
        }
        let kept = match game.ending() {
            None => self.write(game),
            Some(Ending::Won) => fs::remove_file(&self.path)
                .or_else(|e| if e.kind() == ErrorKind::NotFound { Ok(()) } else { Err(e) }),
            // The moment before a sad end is the one worth coming back to.
            Some(_) => Ok(()),
        };
        let failed_before = self.current == Some(false);
        self.current =
            if kept.is_ok() { game.ending().is_none().then_some(true) } else { Some(false) };
        match kept {
            Err(error) if !failed_before => {
                Err(Problem::file("keep the game in", &self.path, error))
            }
            _ => Ok(()),
        }
    }

    fn write(&mut self, game: &mut Game) -> io::Result<()> {
        let save = game.save().map_err(io::Error::other)?;
        fs::create_dir_all(files::folder_of(&self.path))?;
        files::replace(&self.path, &save, Keep::Durable)?;
        self.known = Some(save);
        Ok(())
    }
}
