//! `advc play`: the command loop, over a pipe or a terminal.

mod autosave;
mod disk;
mod layout;
mod pipe;
mod recorder;
mod terminal;
mod watch;

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use advc_compiler::Options;
use advc_vm::game::Phrase;

use self::autosave::Autosave;
use self::disk::Disk;
use self::pipe::Pipe;
use self::recorder::Recorder;
use self::terminal::Terminal;
use self::watch::Watch;
use crate::problem::{Problem, Result};
use crate::session::{self, Session, Turn};
use crate::story::Story;

/// Source is played with the author's debugging commands.
const OPTIONS: Options = Options { debug: true, probes: false, leaks: false };

// Each option that is left out has its `Default`, which `Play::of` relies on.
#[derive(Default, clap::Args)]
#[command(mut_arg("path", Story::or_image))]
pub struct Play {
    #[command(flatten)]
    story: Story,
    /// Fix the chance events, so that the same commands replay exactly
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Show each piped command after its prompt
    #[arg(long)]
    echo: bool,
    /// Rebuild whenever the source is saved, and carry on from the same state
    #[arg(long)]
    watch: bool,
    /// Use no styles, status line, wrapping, paging or line editing, as suits a screen reader
    #[arg(long)]
    plain: bool,
    /// Record the whole game in a new file
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
}

/// Writes advc's own messages, from any thread, without spoiling a line that is being typed.
type Notices = Box<dyn FnMut(String) + Send>;

/// Where the player reads and types.
trait Screen {
    /// Shows the game's marked-up text.
    fn show(&mut self, text: &str) -> Result;
    /// Prompts for a line, and tells whether there was one.
    fn ask(&mut self, line: &mut String) -> Result<bool>;
    /// Shows advc's own words, between the game's.
    fn warn(&mut self, problem: Problem) -> Result;
    /// Gives the screen back to the shell.
    fn close(&mut self) -> Result;
    fn notices(&mut self) -> Result<Notices>;
}

impl Play {
    pub fn of(path: PathBuf) -> Play {
        Play { story: Story { path, ..Story::default() }, ..Play::default() }
    }

    pub fn run(self) -> Result {
        if self.watch && !self.story.is_source() {
            return Err(Problem::unusable("--watch needs a story's source, not an image"));
        }
        let seed = self.seed.unwrap_or_else(|| (RandomState::new().hash_one(()) as u32).into());
        let game = session::new_game(self.story.program(OPTIONS)?, seed)?;
        let mut recorder = Recorder::new(seed, &self.story);
        if let Some(path) = &self.transcript {
            recorder.start(path).map_err(|error| Problem::file("create", path, error))?;
        }
        let session = Session::new(game, Disk::new(self.story.clone(), recorder));
        // It lasts as long as the process, and freeing a large world takes time.
        let session = &*Box::leak(Box::new(RefCell::new(session)));

        let interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        let capable = || std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let mut screen: Box<dyn Screen> = match interactive && !self.plain && capable() {
            true => Box::new(Terminal::new(session)?),
            false => Box::new(Pipe::new(self.echo && !interactive, interactive)),
        };
        let mut sitting = Sitting {
            session,
            autosave: interactive.then(|| Autosave::of(&session.borrow().game)).flatten(),
            watch: self
                .watch
                .then(|| Watch::new(self.story, seed, screen.notices()?))
                .transpose()?,
            screen: &mut *screen,
        };
        let played = sitting.play();
        let closed = screen.close();
        played.and(closed)
    }
}

struct Sitting<'a> {
    session: &'a RefCell<Session<Disk>>,
    screen: &'a mut dyn Screen,
    autosave: Option<Autosave>,
    watch: Option<Watch>,
}

impl Sitting<'_> {
    fn play(&mut self) -> Result {
        let mut line = String::new();
        if !self.open(&mut line)? {
            return Ok(());
        }
        self.record(None)?;
        let mut turn = Turn::default();
        loop {
            // The screen may call on the session while it shows this.
            std::mem::swap(&mut turn, &mut self.session.borrow_mut().turn);
            self.screen.show(&turn.text)?;
            if turn.quit {
                return Ok(());
            }
            if !self.screen.ask(&mut line)? {
                return self.take_leave();
            }
            self.reload()?;
            self.session.borrow_mut().input(&line);
            self.record(Some(&line))?;
            self.keep()?;
        }
    }

    /// Starts or resumes the game, unless the player leaves at the offer.
    fn open(&mut self, line: &mut String) -> Result<bool> {
        if let Some(autosave) = &mut self.autosave
            && let Some(save) = autosave.read()
        {
            let offer = self.session.borrow_mut().game.phrase(Phrase::OfferResume);
            let resumes = loop {
                self.screen.show(&offer)?;
                if !self.screen.ask(line)? {
                    return Ok(false);
                }
                let answer = self.session.borrow_mut().game.affirms(line);
                if let Some(answer) = answer.or(line.trim().is_empty().then_some(true)) {
                    break answer;
                }
            };
            let mut session = self.session.borrow_mut();
            if resumes {
                let Err(error) = session.resume(&save) else { return Ok(true) };
                self.screen.warn(Problem::faulty(format!("cannot resume: {error}")))?;
            }
            autosave.set_aside()?;
        }
        self.session.borrow_mut().start();
        Ok(true)
    }

    fn reload(&mut self) -> Result {
        let Some(watch) = &self.watch else { return Ok(()) };
        let reloaded = watch.reload(&mut self.session.borrow_mut().game);
        reloaded.or_else(|problem| self.screen.warn(problem))
    }

    fn record(&mut self, line: Option<&str>) -> Result {
        let Session { host, turn, .. } = &mut *self.session.borrow_mut();
        host.recorder.record(line, &turn.text).or_else(|problem| self.screen.warn(problem))
    }

    fn keep(&mut self) -> Result {
        let Some(autosave) = &mut self.autosave else { return Ok(()) };
        let kept = autosave.keep(&mut self.session.borrow_mut().game);
        kept.or_else(|problem| self.screen.warn(problem))
    }

    fn take_leave(&mut self) -> Result {
        if !self.autosave.as_ref().is_some_and(Autosave::is_current) {
            return Ok(());
        }
        let farewell = self.session.borrow_mut().game.phrase(Phrase::Saved);
        self.screen.show(&farewell)
    }
}
