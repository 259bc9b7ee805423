//! Rebuilding a story as its author saves it, while the game goes on.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use advc_vm::Program;
use advc_vm::game::Game;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Notices, OPTIONS};
use crate::files;
use crate::problem::{Problem, Result};
use crate::report::{self, Format};
use crate::session;
use crate::story::{self, Story};

/// An editor saves in several steps, so a build waits for this much quiet.
const QUIET: Duration = Duration::from_millis(15);

pub struct Watch {
    _watcher: RecommendedWatcher,
    built: Receiver<Arc<Program>>,
    seed: u64,
}

impl Watch {
    pub fn new(story: Story, seed: u64, mut notices: Notices) -> Result<Watch> {
        let (changed, changes) = mpsc::channel();
        let on_event = move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| matters(&event)) {
                let _ = changed.send(());
            }
        };
        let cannot_watch = |error| Problem::file("watch", &story.path, error);
        let mut watcher = notify::recommended_watcher(on_event).map_err(cannot_watch)?;
        // A lone file's folder is watched, since many editors save by replacing the file.
        let depth = match story.path.is_dir() {
            true => RecursiveMode::Recursive,
            false => RecursiveMode::NonRecursive,
        };
        watcher.watch(story.folder(), depth).map_err(cannot_watch)?;
        if let Some(library) = &story.library.folder {
            watcher.watch(library, RecursiveMode::Recursive).map_err(cannot_watch)?;
        }

        let (deliver, built) = mpsc::channel();
        thread::spawn(move || {
            while changes.recv().is_ok() {
                while changes.recv_timeout(QUIET).is_ok() {}
                let began = Instant::now();
                notices(match rebuild(&story).map(|program| deliver.send(program)) {
                    Ok(_) => format!("[Rebuilt in {} ms.]\n", began.elapsed().as_millis()),
                    Err(errors) => {
                        format!("{errors}[The game goes on with the last good build.]\n")
                    }
                });
            }
        });
        Ok(Watch { _watcher: watcher, built, seed })
    }

    /// Moves the game into the newest build, if there has been one.
    pub fn reload(&self, game: &mut Game) -> Result {
        let Some(program) = self.built.try_iter().last() else { return Ok(()) };
        let mut rebuilt = session::new_game(program, self.seed)?;
        rebuilt.take_over(game).map_err(|error| {
            Problem::faulty(format!("the game goes on with the old build, not the new: {error}"))
        })?;
        *game = rebuilt;
        Ok(())
    }
}

/// Whether a source file or a folder has changed.
fn matters(event: &Event) -> bool {
    let is_source = |path: &Path| {
        let wanted = files::has_extension(path, &[files::SOURCE]) || path.extension().is_none();
        wanted && !path.file_name().is_some_and(files::is_clutter)
    };
    !event.kind.is_access() && event.paths.iter().any(|path| is_source(path))
}

/// The new program, or the reasons why there is none.
fn rebuild(story: &Story) -> Result<Arc<Program>, String> {
    let (loaded, compilation) = story.compile(OPTIONS).map_err(|problem| problem.notice())?;
    match compilation.image {
        Some(image) => story::verify(image).map_err(|problem| problem.notice()),
        None => Err(report::errors(&loaded, compilation.diagnostics, Format::Human)),
    }
}
