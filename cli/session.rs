//! A game and the host that carries out its requests, taken a whole command at a time.

use std::path::PathBuf;
use std::sync::Arc;

use advc_vm::game::{Answer, Failure, Game, Reply, Request};
use advc_vm::{Fault, Program, SaveError, markup};

use crate::files;
use crate::problem::{Problem, Result};

/// Chained commands may make several requests, but an image may not make them for ever.
const MAX_REQUESTS: usize = 32;

/// Why a host did not do as asked, with the system's own words.
pub type Refusal = (Failure, String);

/// Where saves and transcripts go. Each `Ok` name is the one to show the player.
pub trait Host {
    fn save(&mut self, name: &str, bytes: Vec<u8>) -> Result<String, Refusal>;
    fn restore(&mut self, name: &str) -> Result<Vec<u8>, Refusal>;
    fn saves(&mut self, program: &Program) -> Vec<String>;
    fn start_transcript(&mut self, name: &str) -> Result<String, Refusal>;
    fn stop_transcript(&mut self) -> Result<String, Refusal>;
}

pub fn save_path(name: &str, default: &str) -> PathBuf {
    path(name, default, &[files::SAVE])
}

pub fn transcript_path(name: &str, default: &str) -> PathBuf {
    path(name, default, &[files::TEXT, files::TRANSCRIPT])
}

/// A name with a folder or one of `extensions` is used as given. Any other gets the first of them.
fn path(name: &str, default: &str, extensions: &[&str]) -> PathBuf {
    if name.contains(std::path::is_separator) || files::has_extension(name.as_ref(), extensions) {
        return name.into();
    }
    format!("{}.{}", if name.is_empty() { default } else { name }, extensions[0]).into()
}

/// All that the game answered to one line.
#[derive(Default)]
pub struct Turn {
    /// With the VM's marks for styles.
    pub text: String,
    pub fault: Option<Fault>,
    pub quit: bool,
}

impl Turn {
    fn clear(&mut self) {
        self.text.clear();
        (self.fault, self.quit) = (None, false);
    }

    fn add(&mut self, reply: Reply) -> Option<Request> {
        if !self.text.is_empty() && !reply.text.is_empty() {
            self.text.push_str("\n\n");
        }
        self.text.push_str(reply.text);
        self.fault = self.fault.take().or(reply.fault);
        reply.request
    }
}

/// Appends `marked` as pipes and transcripts have it: unstyled, with no line that looks like a prompt.
pub fn push_plain(out: &mut String, marked: &str) {
    let start = out.len();
    markup::push_plain(out, marked);
    if out[start..].contains('>') {
        let plain = out.split_off(start);
        out.push_str(if plain.starts_with('>') { " " } else { "" });
        out.push_str(&plain.replace("\n>", "\n >"));
    }
}

pub struct Session<H> {
    pub game: Game,
    pub host: H,
    pub turn: Turn,
    /// Whether the game has started or resumed.
    pub begun: bool,
    /// The last file name that the player typed, which AGAIN may use too.
    trusted_name: String,
}

pub fn new_game(program: Arc<Program>, seed: u64) -> Result<Game> {
    Game::new(program, seed).map_err(|error| Problem::faulty(format!("cannot play: {error}")))
}

impl<H: Host> Session<H> {
    pub fn new(game: Game, host: H) -> Self {
        Session { game, host, turn: Turn::default(), begun: false, trusted_name: String::new() }
    }

    pub fn start(&mut self) {
        self.turn.clear();
        let request = self.turn.add(self.game.start());
        self.begun = true;
        self.serve(request, "");
    }

    pub fn resume(&mut self, save: &[u8]) -> Result<(), SaveError> {
        self.turn.clear();
        let request = self.turn.add(self.game.resume(save)?);
        self.begun = true;
        self.serve(request, "");
        Ok(())
    }

    pub fn input(&mut self, line: &str) {
        self.turn.clear();
        let request = self.turn.add(self.game.input(line));
        self.serve(request, line);
    }

    fn serve(&mut self, mut request: Option<Request>, typed: &str) {
        for _ in 0..MAX_REQUESTS {
            let Some(asked) = request.take() else { return };
            let (host, game) = (&mut self.host, &mut self.game);
            let reply = match asked {
                Request::Quit => return self.turn.quit = true,
                Request::Save { name, .. }
                | Request::Restore { name }
                | Request::StartTranscript { name }
                    if !trust(&mut self.trusted_name, &name, typed) =>
                {
                    game.answer(Answer::Failed(Failure::Unsupported, ""))
                }
                Request::Save { name, bytes } => done(game, host.save(&name, bytes)),
                Request::Restore { name } => match host.restore(&name) {
                    Ok(bytes) => game.answer(Answer::Loaded(&bytes)),
                    Err(refusal) => done(game, Err(refusal)),
                },
                Request::ListSaves => {
                    let names = host.saves(game.machine().program());
                    game.answer(Answer::Saves(&names))
                }
                Request::StartTranscript { name } => done(game, host.start_transcript(&name)),
                Request::StopTranscript => done(game, host.stop_transcript()),
            };
            request = self.turn.add(reply);
        }
    }
}

/// An image comes from a stranger, so it may name only a file that the player has named.
fn trust(trusted: &mut String, name: &str, typed: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    if !name.is_empty() && squeezed(typed).contains(&squeezed(name)) {
        name.clone_into(trusted);
    }
    name.is_empty() || name == trusted
}

fn done(game: &mut Game, outcome: Result<String, Refusal>) -> Reply<'_> {
    match outcome {
        Ok(name) => game.answer(Answer::Done(&name)),
        Err((failure, detail)) => game.answer(Answer::Failed(failure, &detail)),
    }
}
