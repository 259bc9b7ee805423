//! Plays a test's commands, with saves kept in memory so that tests cannot disturb each other.

use std::collections::BTreeMap;
use std::sync::Arc;

use advc_vm::{Program, game};

use super::results::{Failure, Outcome};
use crate::files;
use crate::problem::Result;
use crate::session::{self, Host, Refusal, Session, push_plain, save_path, transcript_path};

/// A no-break space in a test cannot be told from a space by eye, so neither side keeps any.
pub fn with_plain_spaces(text: &str) -> String {
    text.replace(['\u{a0}', '\u{202f}'], " ")
}

pub struct Player {
    session: Session<Memory>,
    /// The last command, if there has been one.
    pub command: Option<String>,
    /// The last reply, as plain text.
    pub reply: String,
    pub failures: Vec<Failure>,
}

impl Player {
    pub fn new(program: Arc<Program>, seed: u64, name: Option<&str>) -> Result<Player> {
        let memory = Memory { name: name.unwrap_or(DEFAULT_NAME).to_owned(), ..Memory::default() };
        let session = Session::new(session::new_game(program, seed)?, memory);
        Ok(Player { session, command: None, reply: String::new(), failures: Vec::new() })
    }

    /// Starts the game, and tells whether the test can go on.
    pub fn start(&mut self, line: usize) -> bool {
        self.session.start();
        self.listen(line)
    }

    /// Types the command on that line of the test, and tells whether the test can go on.
    pub fn enter(&mut self, command: &str, line: usize) -> bool {
        self.command = Some(command.to_owned());
        if self.session.turn.quit {
            self.fail(Failure::new(line, "The game had quit before this command."));
            return false;
        }
        self.session.input(command);
        self.listen(line)
    }

    fn listen(&mut self, line: usize) -> bool {
        let mut reply = String::new();
        push_plain(&mut reply, &self.session.turn.text);
        self.reply = with_plain_spaces(&reply);
        let Some(fault) = &self.session.turn.fault else { return true };
        let trace =
            fault.trace.iter().map(|at| format!("{}:{} in {}\n", at.file, at.line, at.function));
        let detail = trace.take(8).collect();
        self.fail(Failure {
            detail,
            ..Failure::new(line, format!("The story faulted at {fault}"))
        });
        false
    }

    pub fn status(&mut self) -> String {
        let status = self.session.game.status();
        with_plain_spaces(&format!("{}  {}", status.left, status.right))
    }

    /// Notes a failure of the last command.
    pub fn fail(&mut self, failure: Failure) {
        self.failures.push(Failure { command: self.command.clone(), ..failure });
    }

    pub fn finish(self, outcome: &mut Outcome) {
        outcome.probes = self.session.game.machine().probes_hit().collect();
        outcome.failures = self.failures;
    }
}

#[derive(Default)]
struct Memory {
    name: String,
    saves: BTreeMap<String, Vec<u8>>,
    transcript: Option<String>,
}

/// Not the story's own name, so that a test does not depend on what its folder is called.
const DEFAULT_NAME: &str = "story";

impl Host for Memory {
    fn save(&mut self, name: &str, bytes: Vec<u8>) -> Result<String, Refusal> {
        let file = files::shown(&save_path(name, &self.name));
        self.saves.insert(file.clone(), bytes);
        Ok(file)
    }

    fn restore(&mut self, name: &str) -> Result<Vec<u8>, Refusal> {
        let save = self.saves.get(&files::shown(&save_path(name, &self.name)));
        save.cloned().ok_or((game::Failure::NotFound, String::new()))
    }

    fn saves(&mut self, _: &Program) -> Vec<String> {
        let ending = format!(".{}", files::SAVE);
        self.saves.keys().filter_map(|file| file.strip_suffix(&ending)).map(str::to_owned).collect()
    }

    fn start_transcript(&mut self, name: &str) -> Result<String, Refusal> {
        let file = files::shown(&transcript_path(name, &self.name));
        Ok(self.transcript.get_or_insert(file).clone())
    }

    fn stop_transcript(&mut self) -> Result<String, Refusal> {
        self.transcript.take().ok_or((game::Failure::Unsupported, String::new()))
    }
}
