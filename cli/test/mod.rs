//! `advc test`: finds a story's tests, runs them in parallel and reports.

mod coverage;
mod diff;
mod player;
mod regtest;
mod results;
pub mod transcript;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use advc_compiler::Options;
use advc_vm::Program;

use self::player::Player;
use self::regtest::Suite;
use self::results::{Failure, Outcome};
use self::transcript::Transcript;
use crate::files::{self, Keep};
use crate::problem::{Problem, Result};
use crate::report::{self, Format};
use crate::story::{self, Story};
use crate::text;

const TESTS: [&str; 2] = [files::REGTEST, files::TRANSCRIPT];

#[derive(clap::Args)]
pub struct Test {
    #[command(flatten)]
    story: Story,
    /// Rewrite each .transcript file with what the game says now
    #[arg(long)]
    bless: bool,
    /// List the handlers and prose that no test reached
    #[arg(long)]
    coverage: bool,
    /// Write what the tests reached as an lcov file
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Write the results as a JUnit file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Run only the tests whose name or file contains this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    filter: String,
    /// The seed of each test file that does not give its own
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How to write errors and failures
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// One run through the game.
struct Case {
    path: PathBuf,
    name: String,
    script: Script,
}

enum Script {
    Regtest(Arc<Suite>),
    Transcript(Transcript),
    Unreadable(Failure),
}

impl Test {
    pub fn run(self) -> Result {
        let probes = self.coverage || self.lcov.is_some();
        let (loaded, compilation) =
            self.story.compile(Options { debug: true, probes, leaks: true })?;
        self.format.emit(&report::errors(&loaded, compilation.diagnostics, self.format))?;
        let program = story::verify(compilation.image.ok_or(Problem::REPORTED)?)?;
        let cases = self.cases()?;
        let outcomes = in_parallel(&cases, |case| self.run_case(case, &program));
        let outcomes = outcomes.into_iter().collect::<Result<Vec<_>>>()?;

        let mut summary = String::new();
        match self.format {
            Format::Human => summary += &results::human(&outcomes),
            format => format.emit(&results::records(&outcomes, format))?,
        }
        let coverage = coverage::Coverage::new(&loaded, &compilation.probes, &outcomes);
        if self.coverage {
            summary += &coverage.human();
        }
        if let Some(path) = &self.lcov {
            files::write_output(path, coverage.lcov().as_bytes())?;
        }
        if let Some(path) = &self.junit {
            files::write_output(path, results::junit(&outcomes).as_bytes())?;
        }
        summary += &results::tally(&outcomes);
        let shown = match self.format {
            Format::Json => anstream::stderr().write_all(summary.as_bytes()),
            _ => anstream::stdout().write_all(summary.as_bytes()),
        };
        if outcomes.iter().all(Outcome::passed) { Ok(shown?) } else { Err(Problem::REPORTED) }
    }

    fn cases(&self) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for path in self.test_files()? {
            cases.extend(read_cases(&path)?);
        }
        if cases.is_empty() {
            return Err(Problem::faulty(format!(
                "{} has no test. Write one in a .regtest or .transcript file beside the source.",
                self.story.name()
            )));
        }
        cases.retain(|case| {
            case.name.contains(&self.filter) || files::shown(&case.path).contains(&self.filter)
        });
        if cases.is_empty() {
            return Err(Problem::faulty(format!(
                "no test's name or file contains `{}`",
                self.filter
            )));
        }
        Ok(cases)
    }

    /// All of a folder's tests, or those beside a lone file: its namesakes, if it has company.
    fn test_files(&self) -> Result<Vec<PathBuf>> {
        let folder = self.story.folder();
        if self.story.path.is_dir() {
            return Ok(files::find(folder, &TESTS)?.into_iter().map(|file| file.path).collect());
        }
        let alone = files::find_within(folder, &[files::SOURCE], 1)?.len() == 1;
        let prefix = format!(
            "{}.",
            story::source_files(&self.story.path)?[0].name.rsplit_once('.').unwrap_or_default().0
        );
        let tests = files::find_within(folder, &TESTS, 1)?.into_iter();
        Ok(tests
            .filter(|test| alone || test.name.starts_with(&prefix))
            .map(|test| test.path)
            .collect())
    }

    fn run_case(&self, case: &Case, program: &Arc<Program>) -> Result<Outcome> {
        let player =
            |seed: Option<u64>, name| Player::new(program.clone(), seed.unwrap_or(self.seed), name);
        let mut outcome = Outcome::new(files::shown(&case.path), case.name.clone());
        match &case.script {
            Script::Unreadable(failure) => outcome.failures.push(failure.clone()),
            Script::Regtest(suite) => {
                let mut player = player(suite.seed, None)?;
                suite.run(&case.name, &mut player);
                player.finish(&mut outcome);
            }
            Script::Transcript(transcript) => {
                let mut player = player(transcript.seed, transcript.name.as_deref())?;
                let differing = transcript.run(&mut player);
                player.finish(&mut outcome);
                match differing {
                    Some((_, text)) if self.bless && outcome.passed() => {
                        files::replace(&case.path, text.as_bytes(), Keep::Durable)
                            .map_err(|error| Problem::file("write", &case.path, error))?;
                        outcome.blessed = true;
                    }
                    Some((failures, _)) if outcome.passed() => outcome.failures = failures,
                    _ => {}
                }
            }
        }
        Ok(outcome)
    }
}

fn read_cases(path: &Path) -> Result<Vec<Case>> {
    let bytes = files::read_input(path)?;
    let case = |name: &str, script| Case { path: path.to_owned(), name: name.to_owned(), script };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = text::decode(bytes).map_err(|fault| {
        let line = fault.before.matches('\n').count() + 1;
        Failure::new(line, format!("{} {}", fault.reason, text::SAVE_AS_UTF8))
    });
    let cases = text.and_then(|text| {
        let text = player::with_plain_spaces(&text);
        if files::has_extension(path, &[files::TRANSCRIPT]) {
            return Ok(vec![case(&stem, Script::Transcript(Transcript::parse(&text)?))]);
        }
        let suite = Arc::new(Suite::parse(&text, &stem)?);
        Ok(suite.names().map(|name| case(name, Script::Regtest(suite.clone()))).collect())
    });
    Ok(cases.unwrap_or_else(|failure| vec![case(&stem, Script::Unreadable(failure))]))
}

/// Maps on every core, and keeps the order.
fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claimed.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let mut done: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a test panicked")).collect()
    });
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

fn parse_seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("A seed is a whole number, and `{text}` is not."))
}
