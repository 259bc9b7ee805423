//! Running a program, timing it, and checking what it printed.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::Result;
use crate::walk::Step;

const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 300;
const SECONDS_A_RACE: f64 = 2.0;

/// A command line, with what it is given and what it must answer.
#[derive(Clone)]
pub struct Job {
    words: Vec<OsString>,
    folder: PathBuf,
    status: i32,
    printed: Vec<String>,
    steps: Vec<Step>,
}

impl Job {
    pub fn new(program: impl AsRef<OsStr>, arguments: &[&str], folder: &Path) -> Job {
        let words = [program.as_ref()].into_iter().chain(arguments.iter().map(OsStr::new));
        let (words, folder) = (words.map(OsString::from).collect(), folder.to_owned());
        Job { words, folder, status: 0, printed: Vec::new(), steps: Vec::new() }
    }

    /// Types these commands, and checks the reply to each.
    pub fn playing(mut self, steps: &[Step]) -> Job {
        self.steps.extend_from_slice(steps);
        self
    }

    /// Checks that this is somewhere in the output.
    pub fn printing(mut self, text: &str) -> Job {
        self.printed.push(text.to_owned());
        self
    }

    pub fn exiting(self, status: i32) -> Job {
        Job { status, ..self }
    }

    /// Runs it once, checks it, and gives its wall time in seconds.
    pub fn run(&self) -> Result<f64> {
        self.run_under(&[])
    }

    /// Its command line, after the words of a program that wraps it, if any.
    pub fn command(&self, wrapper: &[&str]) -> Command {
        let words: Vec<_> = wrapper.iter().map(OsString::from).chain(self.words.clone()).collect();
        let mut command = Command::new(&words[0]);
        // Cargo's library path would slow the start of every program alike, and so flatter the ratios.
        command.args(&words[1..]).current_dir(&self.folder).env_remove("LD_LIBRARY_PATH");
        command
    }

    fn run_under(&self, wrapper: &[&str]) -> Result<f64> {
        let input = self.folder.join("input.txt");
        fs::write(
            &input,
            self.steps.iter().map(|step| step.command.clone() + "\n").collect::<String>(),
        )?;
        let mut output = tempfile::tempfile()?;
        let mut command = self.command(wrapper);
        command.stdin(File::open(input)?).stdout(output.try_clone()?).stderr(output.try_clone()?);

        let began = Instant::now();
        let status = command.status();
        let seconds = began.elapsed().as_secs_f64();

        let status =
            status.map_err(|error| format!("{}: {error}", command.get_program().display()))?;
        let mut text = String::new();
        output.rewind()?;
        output.read_to_string(&mut text)?;
        let checked = match status.code() == Some(self.status) {
            true => self.check(&text),
            false => Err(format!("ended with {status}:\n{text:.2000}")),
        };
        checked.map_err(|fault| format!("{:?} {fault}", self.words))?;
        Ok(seconds)
    }

    fn check(&self, output: &str) -> std::result::Result<(), String> {
        if let Some(missing) = self.printed.iter().find(|text| !output.contains(*text)) {
            return Err(format!("did not print {missing:?}:\n{output:.2000}"));
        }
        let mut replies = output.split("\n>").skip(1);
        for (number, Step { command, expected }) in (1..).zip(&self.steps) {
            let reply = replies.next().ok_or(format!("stopped before command {number}"))?;
            let reply = reply.split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some(missing) = expected.iter().find(|text| !reply.contains(*text)) {
                return Err(format!(
                    "answered command {number}, {command:?}, without {missing:?}: {reply:.2000}"
                ));
            }
        }
        Ok(())
    }

    /// Its peak resident size, as GNU time reports it.
    pub fn megabytes(&self) -> Result<f64> {
        self.run_under(&["time", "--quiet", "--format=%M", "--output=peak.txt"])?;
        let kibibytes: f64 = fs::read_to_string(self.folder.join("peak.txt"))?.trim().parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }
}

/// The best time of each job. They take turns, so that a busy spell falls on all alike.
pub fn race<const N: usize>(jobs: [&Job; N]) -> Result<[f64; N]> {
    let best = best_times(&jobs)?;
    Ok(std::array::from_fn(|job| best[job]))
}

fn best_times(jobs: &[&Job]) -> Result<Vec<f64>> {
    let mut best = vec![f64::INFINITY; jobs.len()];
    let began = Instant::now();
    for round in 0..MOST_ROUNDS {
        if round >= FEWEST_ROUNDS && began.elapsed().as_secs_f64() > SECONDS_A_RACE {
            break;
        }
        for (job, best) in jobs.iter().zip(&mut best) {
            *best = job.run()?.min(*best);
        }
    }
    Ok(best)
}

/// For each job, the seconds that a step takes when `steps` are played after its own.
pub fn per_step<const N: usize>(cases: [(&Job, &[Step]); N]) -> Result<[f64; N]> {
    let longer = cases.map(|(job, steps)| job.clone().playing(steps));
    let best = best_times(&[cases.map(|(job, _)| job), longer.each_ref()].concat())?;
    let mut costs = [0.0; N];
    for (case, (_, steps)) in cases.iter().enumerate() {
        costs[case] = each(steps.len(), best[N + case], best[case])?;
    }
    Ok(costs)
}

/// The seconds for each of `count` things, from a time with them and a time without.
pub fn each(count: usize, with: f64, without: f64) -> Result<f64> {
    if with <= without {
        return Err("the cost was lost in the noise; try a quieter machine".into());
    }
    Ok((with - without) / count as f64)
}
