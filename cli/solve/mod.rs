//! `advc solve`.

mod telling;

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use advc_solver::{Options, Progress, Stage, Verdict, Win};

use crate::files;
use crate::problem::{Problem, Result};
use crate::story::{self, Story};
use crate::text::counted;

const MIB: usize = 1 << 20;
const REDRAW: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Solve {
    #[command(flatten)]
    story: Story,
    /// Also look for states from which the story can no longer be won
    #[arg(long)]
    dead_ends: bool,
    /// Write the winning commands to this file, one to a line
    #[arg(long, value_name = "FILE")]
    walkthrough: Option<PathBuf>,
    /// How long to search
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    time: u32,
    /// How much memory the search may use
    #[arg(long, value_name = "MIB", default_value_t = 1500, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// The seed under which to look for a walkthrough first
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Solve {
    pub fn run(self) -> Result {
        let (loaded, compilation) =
            self.story.compile(advc_compiler::Options { debug: true, ..Default::default() })?;
        let program = story::verify(crate::report::image_or_errors(&loaded, compilation)?)?;
        let threads = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        let options = Options {
            dead_ends: self.dead_ends,
            time: Duration::from_secs(self.time.into()),
            bytes: (self.memory as usize).saturating_mul(MIB),
            threads: threads.or(thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN),
            seed: self.seed,
            visits_states: true,
        };
        let progress = &Progress::default();
        let report = thread::scope(|scope| {
            let (_working, done) = mpsc::channel();
            if io::stderr().is_terminal() {
                scope.spawn(move || show_progress(progress, &done));
            }
            advc_solver::solve(program, &options, progress)
        });
        let report = report
            .map_err(|error| Problem::faulty(format!("the library cannot be solved: {error}")))?;
        if let (Some(path), Win::Found(win)) = (&self.walkthrough, &report.win) {
            let lines: String = win.commands.iter().flat_map(|command| [command, "\n"]).collect();
            files::write_output(path, lines.as_bytes())?;
        }
        io::stdout().write_all(telling::tell(&report, &loaded, self.dead_ends).as_bytes())?;
        match report.verdict() {
            Verdict::Proved => Ok(()),
            Verdict::Refuted => Err(Problem::REPORTED),
            Verdict::Undecided => Err(Problem { status: 3, ..Problem::REPORTED }),
        }
    }
}

/// Keeps one line of the terminal up to date, until the other end of `done` is dropped.
fn show_progress(progress: &Progress, done: &Receiver<()>) -> io::Result<()> {
    let (mut terminal, start) = (console::Term::stderr(), Instant::now());
    while done.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
        let doing = match progress.stage() {
            Stage::Winning => "Looking for a win",
            Stage::Exploring => "Trying every state",
            Stage::Reasoning => "Working out what each command can do",
            Stage::Hunting => "Looking for dead ends",
        };
        terminal.clear_line()?;
        write!(
            terminal,
            "{doing}: {}, {} s",
            counted(progress.states(), "state"),
            start.elapsed().as_secs()
        )?;
    }
    terminal.clear_line()
}
