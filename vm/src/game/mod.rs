//! A story in play: it takes a line, and gives styled text and perhaps a request. Every host uses this.

mod history;
mod host;
mod library;
mod line;
mod requests;
mod telling;
mod wording;

use std::sync::Arc;

pub use host::{Answer, Ending, Failure, Phrase, Reply, Request, Status};
pub use wording::Intent;

use self::history::History;
use self::library::{Library, Wish};
use crate::image::{About, FunctionId, NONE, Value};
use crate::markup::plain;
use crate::matcher::{Matcher, World};
use crate::{Fault, LoadError, Machine, Mark, Program, SaveError};

/// The most characters that one typed line may have.
pub const MAX_LINE: usize = 1_000;

pub struct Game {
    world: World,
    matcher: Box<Matcher>,
    library: Library,
    history: History,
    /// The commands of the line that have yet to be read.
    queue: String,
    /// Who they are for, if not the player.
    addressee: Option<Value>,
    /// How many more commands the line may lead to.
    commands_left: usize,
    /// Where UNDO will return to, and where a fault will.
    line_start: Mark,
    command_start: Mark,
    understood: bool,
    /// What the host has been asked, and the name that it was given.
    awaited: Option<(Wish, String)>,
    request: Option<Request>,
    fault: Option<Fault>,
    actions: Vec<Value>,
}

impl Game {
    /// Fails if the image lacks something that the command loop needs of its library.
    pub fn new(program: Arc<Program>, seed: u64) -> Result<Game, LoadError> {
        let library = Library::find(&program)?;
        let mut world = World::new(Machine::new(program, seed))?;
        let start = world.machine.begin_turn();
        Ok(Game {
            matcher: Box::new(Matcher::new(&world)?),
            world,
            library,
            history: History::default(),
            queue: String::new(),
            addressee: None,
            commands_left: 0,
            line_start: start,
            command_start: start,
            understood: true,
            awaited: None,
            request: None,
            fault: None,
            actions: Vec::new(),
        })
    }

    /// Begins the story.
    pub fn start(&mut self) -> Reply<'_> {
        self.begin_reply();
        self.guarded(|game| game.world.machine.call_once(game.library.call.begin).map(drop));
        self.reply()
    }

    /// Carries on from a save, in place of starting. If it is refused, nothing has changed.
    pub fn resume(&mut self, save: &[u8]) -> Result<Reply<'_>, SaveError> {
        self.take_up(save)?;
        Ok(self.reply())
    }

    /// The same in the middle of a game, as a step that UNDO takes back and calls `deed`.
    pub fn restore(&mut self, save: &[u8], deed: &str) -> Result<Reply<'_>, SaveError> {
        self.take_up(save)?;
        self.history.add_deed(&plain(deed));
        Ok(self.reply())
    }

    fn take_up(&mut self, save: &[u8]) -> Result<(), SaveError> {
        self.begin_reply();
        let log = self.history.log().to_owned();
        let restored = self.load(save)?;
        if let Err(fault) = self.upgrade(&restored) {
            self.world.machine.rollback(self.line_start);
            self.history.replace_log(log.as_bytes());
            return Err(SaveError::Faulted(plain(&fault.to_string()).into()));
        }
        self.guarded(Game::show_scene);
        Ok(())
    }

    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        self.world.machine.save(self.history.log().as_bytes())
    }

    /// Carries on from a game of another build of this story, even one that had another title or IFID.
    pub fn take_over(&mut self, old: &Game) -> Result<(), SaveError> {
        let [old_about, about] = [old, self].map(|game| &game.world.machine.program().image.about);
        let renamed = About { release: old_about.release, ..about.clone() };
        let save = old.world.machine.save_as(&renamed, old.history.log().as_bytes())?;
        self.resume(&save).map(drop)
    }

    pub fn input(&mut self, line: &str) -> Reply<'_> {
        self.begin_reply();
        self.play_line(line);
        self.reply()
    }

    /// Reports how the last reply's request came out, and goes on with the line that made it.
    pub fn answer(&mut self, answer: Answer) -> Reply<'_> {
        self.begin_reply();
        if let Some((wish, name)) = self.awaited.take() {
            let going = self.guarded(|game| game.hear_answer(wish, &name, answer));
            self.play_queue(going);
        }
        self.reply()
    }

    /// Whether every command of the last line was read without an error or a question.
    pub fn understood(&self) -> bool {
        self.understood
    }

    pub fn status(&mut self) -> Status {
        let ends = self.consult(self.library.call.status, None);
        let machine = &self.world.machine;
        let end = |at: usize| {
            machine
                .items(ends)
                .get(at)
                .map_or_else(String::new, |&text| plain(machine.text(text)).into())
        };
        Status { left: end(0), right: end(1) }
    }

    /// How the story has ended, if it has. It still takes UNDO, RESTART and the like.
    pub fn ending(&mut self) -> Option<Ending> {
        match self.consult(self.library.call.verdict, None) {
            NONE => None,
            1.. => Some(Ending::Won),
            0 => Some(Ending::Other),
            _ => Some(Ending::Lost),
        }
    }

    /// The verbs, directions and words of things in view that could finish a line's last word, in order.
    pub fn completions(&mut self, line: &str) -> Vec<String> {
        let (start, player) = (self.world.machine.begin_turn(), self.player());
        let words = self.matcher.completions(&mut self.world, line, player);
        self.world.machine.rollback(start);
        words.iter().map(|word| plain(word).into()).collect()
    }

    pub fn phrase(&mut self, phrase: Phrase) -> String {
        let text = self.consult(self.library.call.phrase, Some(self.library.phrase.value(phrase)));
        plain(self.world.machine.text(text)).into()
    }

    /// Whether a line says yes or no in the story's language, if it says either.
    pub fn affirms(&mut self, line: &str) -> Option<bool> {
        self.world.machine.begin_turn();
        let line = self.world.machine.new_text(&plain(line));
        let answer = self.world.peek(self.library.call.affirms, &[line]).ok();
        answer.filter(|&answer| answer != NONE).map(|answer| answer == 1)
    }

    pub fn machine(&self) -> &Machine {
        &self.world.machine
    }

    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.world.machine
    }

    /// Asks the library something between lines, leaving no trace. A fault gives `NONE`.
    fn consult(&mut self, function: FunctionId, argument: Option<Value>) -> Value {
        self.world.machine.begin_turn();
        self.world.peek(function, argument.as_slice()).unwrap_or(NONE)
    }

    fn call(&mut self, function: FunctionId, arguments: &[Value]) -> Result<Value, Fault> {
        self.world.machine.call(function, arguments)
    }

    fn text(&mut self, text: &str) -> Value {
        self.world.machine.new_text(text)
    }

    fn player(&self) -> Value {
        self.world.machine.global(self.library.player)
    }

    fn begin_reply(&mut self) {
        self.world.machine.clear_output();
        self.line_start = self.world.machine.begin_turn();
    }

    fn reply(&mut self) -> Reply<'_> {
        self.keep_for_undo();
        let text = self.world.machine.output().trim_end_matches('\n');
        Reply { text, request: self.request.take(), fault: self.fault.take() }
    }

    /// Does one step of play. If the story faults, the step is taken back and the player is told.
    fn guarded<T>(&mut self, step: impl FnOnce(&mut Game) -> Result<T, Fault>) -> Option<T> {
        self.command_start = self.world.machine.mark();
        let deeds = self.history.deeds.len();
        let fault = match step(self) {
            Ok(result) => return Some(result),
            Err(fault) => fault,
        };
        self.world.machine.rollback(self.command_start);
        self.history.deeds.truncate(self.history.deeds.floor_char_boundary(deeds));
        (self.request, self.awaited) = (None, None);
        self.queue.clear();
        self.keep_for_undo();
        // The fault may have been that the turn's fuel ran out.
        self.line_start = self.world.machine.begin_turn();
        let place =
            fault.location().map_or_else(String::new, |at| format!("{}:{}", at.file, at.line));
        let arguments = [self.text(&place), self.text(&fault.kind.to_string())];
        if self.call(self.library.call.fault, &arguments).is_err() {
            self.world.machine.rollback(self.line_start);
            self.world.machine.say(&fault.to_string());
        }
        self.fault = Some(fault);
        None
    }
}
