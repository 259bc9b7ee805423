//! What the solver found.

use advc_vm::{Fault, SourceLine};

use crate::budget::Shortage;
use crate::code::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proved,
    Refuted,
    Undecided,
}

/// Commands that have been played through the command loop, from the start of the story.
#[derive(Clone, Debug)]
pub struct Playthrough {
    pub commands: Vec<String>,
    /// The seed that it needs, if chance plays a part.
    pub seed: Option<u64>,
}

#[derive(Debug, Default)]
pub enum Win {
    Found(Playthrough),
    Impossible,
    /// A search reached a win, but no wording or seed made the real game follow it.
    Unplayable,
    #[default]
    Unknown,
}

/// Why a command lost the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Line(Option<SourceLine>),
    /// With the exit's name, file and line.
    Exit(String),
    /// Any command would have, for want of time. With the name, file and line of the timer that is due first.
    Time(Option<String>),
}

#[derive(Debug)]
pub struct DeadEnd {
    pub way: Playthrough,
    /// How many of its commands can be played and the story still be won. It is nearly always all but the last.
    pub safe: usize,
    pub cause: Cause,
    /// Every state after it has been tried. Otherwise it is only that no win was found.
    pub is_certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DoubtKind {
    /// A typed number is used for more than comparing, and nothing bounds it.
    Number,
    /// Typed text is used for more than comparing.
    Text,
    /// Chance has too many outcomes in one turn.
    Chance,
    /// Something was found that the real game could not be made to show.
    Unplayable,
}

/// A place where the story goes beyond what a proof assumes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    pub kind: DoubtKind,
    pub place: Option<(String, u32)>,
}

impl Doubt {
    pub(crate) fn at(kind: DoubtKind, code: &Code, at: usize) -> Doubt {
        Doubt { kind, place: code.source(at).map(|source| (source.file, source.line)) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// How many different things a command can do, in how many different circumstances.
    pub laws: usize,
    /// How many of them can always be taken back, if that was asked.
    pub reversible: Option<usize>,
    /// All that was asked has been proved.
    pub is_proof: bool,
}

/// How far the search of every state got.
#[derive(Debug, Default)]
pub struct Coverage {
    pub states: usize,
    pub is_complete: bool,
    pub shortage: Option<Shortage>,
    pub doubts: Vec<Doubt>,
    /// Whether turns and chance play any part.
    pub is_timed: bool,
    /// What the laws that were drawn from the story have shown, in place of trying every state.
    pub argument: Option<Argument>,
    /// By their stable names.
    pub unreached_rooms: Vec<String>,
    /// The story's awards and endings.
    pub unreached_lines: Vec<SourceLine>,
}

#[derive(Debug, Default)]
pub struct Report {
    pub win: Win,
    pub dead_ends: Vec<DeadEnd>,
    /// How many invariants the story has.
    pub invariants: usize,
    /// The name of each that fails, and a way there.
    pub broken_invariants: Vec<(String, Playthrough)>,
    /// Commands that fault change nothing, so they are no part of the verdict.
    pub faults: Vec<Fault>,
    /// It is absent if a win was all that was asked for, and one was found at once.
    pub coverage: Option<Coverage>,
    pub(crate) needs_every_state: bool,
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        let is_proof = |it: &Coverage| {
            it.is_conclusive() || it.argument.as_ref().is_some_and(|it| it.is_proof)
        };
        let is_exhaustive = self.coverage.as_ref().is_some_and(is_proof);
        match self.win {
            Win::Impossible => Verdict::Refuted,
            _ if self.dead_ends.iter().any(|it| it.is_certain)
                || !self.broken_invariants.is_empty() =>
            {
                Verdict::Refuted
            }
            Win::Found(_) if is_exhaustive || !self.needs_every_state => Verdict::Proved,
            _ => Verdict::Undecided,
        }
    }
}

impl Coverage {
    /// Whether every state that a player can reach was tried.
    pub fn is_conclusive(&self) -> bool {
        self.is_complete && self.doubts.is_empty()
    }
}
