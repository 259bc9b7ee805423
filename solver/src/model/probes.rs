//! The questions that a run puts to a state that is known only in part.

use advc_vm::Moment;
use advc_vm::image::{FunctionId, NONE, Value};
use rustc_hash::FxHashMap;

use super::variables::Var;
use crate::code::Callee;
use crate::sieves::SeekerArguments;
use crate::story::Story;

/// The partner of a function that is looking through contents, with that function's arguments.
pub type Seeking = (FunctionId, SeekerArguments);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Probe {
    Value(Var),
    /// Which of the active places could answer a verb.
    Glimpse {
        var: Var,
        verb: Value,
    },
    /// Where a thing that is being moved has come from.
    Origin {
        thing: Value,
        to: Value,
    },
    Equals {
        var: Var,
        value: Value,
    },
    /// Whether a thing is within another.
    Inside {
        thing: Value,
        outer: Value,
    },
    /// Which things a holder has, of those that are sought, or else of all.
    Scan {
        holder: Value,
        seeking: Option<Seeking>,
    },
}

#[derive(Default)]
pub struct Probes {
    /// In the order that they were made.
    pub all: Vec<Probe>,
    /// The last call to each seeker. None of them calls itself while it is looking.
    calls: FxHashMap<Callee, Seeking>,
}

/// A long loop repeats its probes, and they must not fill the memory.
const RECENT: usize = 4;

impl Probes {
    pub fn add(&mut self, probe: Probe) {
        if !self.all.iter().rev().take(RECENT).any(|&known| known == probe) {
            self.all.push(probe);
        }
    }

    /// Notes a call to a seeker.
    pub fn seek(&mut self, story: &Story, at: usize, moment: &Moment) {
        let (Some(callee), Some(call)) = (story.code.callee(at), story.code.call(at)) else {
            return;
        };
        let partner = story.sieves.seekers[&callee];
        let taken = usize::from(story.code.image().functions[partner as usize].parameters) - 1;
        let argument = |index| {
            if index < taken {
                moment.registers[usize::from(call.arguments()[index])]
            } else {
                NONE
            }
        };
        self.calls.insert(callee, (partner, std::array::from_fn(argument)));
    }

    /// Notes a loop over what a holder has. The outermost seeker that the list is made for says what is sought.
    pub fn scan(&mut self, story: &Story, holder: Value, at: usize, moment: &Moment) {
        let mut seeking = None;
        for at in std::iter::once(at).chain(moment.callers()) {
            let function = story.code.function_at(at) as Callee;
            seeking = self.calls.get(&function).copied().or(seeking);
            if !story.sieves.listers.contains(&function) {
                break;
            }
        }
        self.add(Probe::Scan { holder, seeking });
    }
}
