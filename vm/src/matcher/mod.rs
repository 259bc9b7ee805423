//! Matches a typed command against the image's grammar and the names of things.
//!
//! A command is cut into tokens (`token`), laid against grammar lines (`layout`), and each slot is read as
//! a noun phrase or a value (`reading`, `noun`, `lookup`). The library ranks what is left (`choose`), and a
//! tie becomes a question (`ask`). A command with no reading is repaired (`forgive`) or explained (`diagnose`).
//! Nothing here outlives a line but caches: what must be remembered is the library's, in the store.

mod ask;
mod binding;
mod choose;
mod command;
mod complete;
mod diagnose;
mod dictionary;
mod forgive;
mod grammar;
mod layout;
mod leniency;
mod lookup;
mod mend;
mod names;
mod noun;
mod number;
mod problem;
mod reading;
mod reference;
mod spelling;
mod token;
mod value;
mod word;
mod world;

use std::cell::{Cell, OnceCell};
use std::ops::{Deref, DerefMut, Range};

pub(crate) use binding::{Mirror, RecordType, hooks, mirrored};
pub(crate) use command::Pending;
pub(crate) use problem::{Halt, Problem, Question, Settled, Trouble, Wanted};
use rustc_hash::FxHashMap;
pub(crate) use world::{Attempt, World};

use self::dictionary::Dictionary;
use self::grammar::{Grammar, Settings, Sort};
use self::layout::{Layout, Supplied};
use self::leniency::Leniency;
use self::lookup::{Among, Candidate, Named};
use self::names::Names;
use self::noun::Noun;
use self::reading::{Miss, Reading};
use self::token::{SEAM, Span, Token};
use self::word::Word;
use crate::LoadError;
use crate::image::{Role, Value};

/// How much searching one line may cause, in units of about one comparison of a word with a name.
const EFFORT: usize = 20_000_000;

/// Something assumed, which the player should be told.
#[derive(Clone, Copy)]
pub(crate) enum Note {
    Reworded,
    Chose(Value),
    /// Only so many could be found.
    Shortfall(usize),
}

/// What a command asks for.
#[derive(Default)]
pub(crate) struct Plan {
    pub attempts: Vec<Attempt>,
    /// The role in which the attempts differ, if they come from a list or from ALL.
    pub listed: Option<Role>,
    /// The attempts are of commands' patterns. Unless they are a list, the library is to choose one.
    pub commands: bool,
    pub notes: Vec<Note>,
    supplied: Option<Supplied>,
}

/// The command being read, and buffers that are kept to save allocating them.
#[derive(Default)]
pub(crate) struct Work {
    /// The command, as repaired so far.
    pub text: String,
    /// The commands after it on the line.
    pub rest: String,
    pub actor: Value,
    pub settled: Settled,
    pub plan: Plan,
    with_commands: bool,
    effort: Cell<usize>,
    tokens: Vec<Token>,

    has_scope: bool,
    scope: Vec<Named>,
    known: Vec<Named>,
    has_prose: bool,
    prose: String,
    has_plurals: bool,
    /// Plurals that the library has given, each with its singular.
    plurals: Vec<(Word, Word)>,
    /// Where each verb's slots look for things.
    reaches: FxHashMap<(Value, Role), Among>,

    layouts: Vec<Layout>,
    spans: Vec<Span>,
    open_spans: Vec<Span>,
    readings: Vec<Reading>,
    misses: Vec<Miss>,
    nouns: Vec<Noun>,
    /// The first noun of the reading that is being made.
    reading_start: usize,
    candidates: Vec<Candidate>,
    inflected: Vec<(usize, Word)>,
    values: Vec<(Sort, u8, Value)>,
    list: Vec<Value>,

    /// What the player has typed in reply to the next question that arises.
    answer: Option<String>,
    /// The things that an answer may name, those among them that tied, and those that the question listed.
    choices: Vec<Named>,
    tied: Vec<Value>,
    offered: Vec<Value>,
}

impl Work {
    /// The command in the words that were understood, on one line.
    pub fn command(&self) -> String {
        self.text.split([' ', SEAM]).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// The text before a problem's words, those words, and the text after them.
    pub fn around(&self, problem: &Problem) -> [&str; 3] {
        let Range { start, end } = self.bytes(problem.span);
        [&self.text[..start], &self.text[start..end], &self.text[end..]]
    }

    fn bytes(&self, span: Span) -> Range<usize> {
        match self.tokens.get(span.range()) {
            Some([first, .., last]) => first.start as usize..last.end as usize,
            Some([only]) => only.bytes(),
            _ => self.text.len()..self.text.len(),
        }
    }

    fn spelling(&self, span: Span) -> &str {
        &self.text[self.bytes(span)]
    }

    #[inline]
    fn spend(&self, effort: usize) -> Result<(), Halt> {
        self.effort.set(self.effort.get().saturating_sub(effort));
        if self.effort.get() == 0 {
            Err(Problem::new(Trouble::TooInvolved, Span::default()).into())
        } else {
            Ok(())
        }
    }

    fn clear_reading(&mut self) {
        self.readings.clear();
        self.misses.clear();
        self.spans.clear();
        self.nouns.clear();
        self.candidates.clear();
        self.plan.attempts.clear();
        self.plan.notes.clear();
        (self.plan.listed, self.plan.commands, self.plan.supplied) = (None, false, None);
    }
}

pub(crate) struct Matcher {
    settings: Settings,
    /// They are made for the first command, to keep start-up short.
    tables: Option<(Dictionary, Grammar)>,
    leniency: OnceCell<Leniency>,
    names: Names,
    pub work: Work,
}

/// The matcher at work on one command.
struct Parse<'a> {
    dictionary: &'a Dictionary,
    grammar: &'a Grammar,
    leniency: &'a OnceCell<Leniency>,
    names: &'a mut Names,
    world: &'a mut World,
    work: &'a mut Work,
}

impl Deref for Parse<'_> {
    type Target = Work;

    fn deref(&self) -> &Work {
        self.work
    }
}

impl DerefMut for Parse<'_> {
    fn deref_mut(&mut self) -> &mut Work {
        self.work
    }
}

impl Matcher {
    pub fn new(world: &World) -> Result<Matcher, LoadError> {
        Dictionary::check(&world.machine)?;
        Leniency::check(&world.machine)?;
        Ok(Matcher {
            settings: Settings::find(world.machine.program())?,
            tables: None,
            leniency: OnceCell::new(),
            names: Names::new(world),
            work: Work::default(),
        })
    }

    pub fn begin_line(&mut self) {
        self.work.effort.set(EFFORT);
    }

    /// Reads the first command of a line into `work`. It is for the `addressee`, unless it names another.
    pub fn read(
        &mut self,
        world: &mut World,
        line: &str,
        player: Value,
        addressee: Option<Value>,
    ) -> Result<(), Halt> {
        let mut parse = self.parse(world, player);
        parse.take_command(line)?;
        if let Some(addressee) = addressee
            && !parse.is_order()?
        {
            parse.change_actor(addressee);
        }
        parse.understand()
    }

    /// Reads the same command again, now that the commands whose patterns it matched have passed it on.
    pub fn read_as_verb(&mut self, world: &mut World) -> Result<(), Halt> {
        let settled = std::mem::take(&mut self.work.settled);
        let mut parse = self.parse(world, self.work.actor);
        (parse.with_commands, parse.settled) = (false, settled);
        parse.retokenize()?;
        parse.understand()
    }

    /// Empties `work`, for a line that is not to be read.
    pub fn forget_command(&mut self, actor: Value) {
        self.work.text.clear();
        self.work.tokens.clear();
        self.work.rest.clear();
        self.work.actor = actor;
    }

    /// Reads the start of a line as the answer to a question, and the command that it completes into `work`.
    pub fn read_answer(
        &mut self,
        world: &mut World,
        line: &str,
        player: Value,
        pending: Pending,
    ) -> Result<(), Halt> {
        self.parse(world, player).take_answer(pending, line)
    }

    /// The words that could finish the last word of a line.
    pub fn completions(&mut self, world: &mut World, line: &str, player: Value) -> Vec<String> {
        self.begin_line();
        self.parse(world, player).completions(line)
    }

    fn parse<'a>(&'a mut self, world: &'a mut World, actor: Value) -> Parse<'a> {
        let Matcher { settings, tables, leniency, names, work } = self;
        let (dictionary, grammar) = tables.get_or_insert_with(|| {
            let mut dictionary = Dictionary::load(&world.machine).unwrap_or_default();
            let grammar = Grammar::load(world, *settings, &mut dictionary);
            (dictionary, grammar)
        });
        (work.actor, work.with_commands, work.has_scope, work.has_prose) =
            (actor, true, false, false);
        (work.answer, work.settled.several, work.has_plurals) = (None, false, false);
        work.settled.things.iter_mut().for_each(Vec::clear);
        Parse { dictionary, grammar, leniency, names, world, work }
    }
}
