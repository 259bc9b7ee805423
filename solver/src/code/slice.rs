//! The instructions that can affect some chosen state. The rest, which is mostly prose, is stepped over.
//!
//! An instruction is needed if it writes that state, gives a value to one that is needed, or decides
//! whether one runs. Running only those leaves that state as the whole program would.

use std::collections::BTreeSet;

use advc_vm::image::FunctionId;

use super::access::is_return;
use super::liveness::{Analysis, Live};
use super::{Callee, Code};

/// What callers need to know of a function or a method.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// It must be called even if its result is not wanted.
    acts: bool,
    /// Some caller wants its result.
    gives: bool,
    entry: Live,
}

#[derive(Clone)]
pub struct Slice {
    pub(super) needed: Vec<bool>,
    /// For each instruction, the one to run in its place: itself if it is needed.
    pub(super) next: Vec<u32>,
    summaries: Vec<Summary>,
    pub(super) stale: BTreeSet<FunctionId>,
}

impl Slice {
    /// A slice in which every function returns at once.
    pub fn new(code: &Code) -> Slice {
        let length = code.image().code.len();
        let mut next = vec![0; length];
        for function in 0..code.image().functions.len() as FunctionId {
            let span = code.span(function);
            let exit = span.clone().find(|&at| is_return(code.op(at))).unwrap_or(span.end - 1);
            next[span].fill(exit as u32);
        }
        let summaries = vec![Summary::default(); code.callers.len()];
        Slice { needed: vec![false; length], next, summaries, stale: BTreeSet::new() }
    }

    pub fn is_needed(&self, at: usize) -> bool {
        self.needed[at]
    }

    pub fn next(&self, at: usize) -> u32 {
        self.next[at]
    }

    pub fn acts(&self, callee: Callee) -> bool {
        self.summaries[callee].acts
    }

    /// Whether a callee makes any use of an argument. If not, the code that would work it out is stepped over.
    pub fn uses_argument(&self, callee: Callee, index: usize) -> bool {
        self.entry(callee).has(index)
    }

    pub(super) fn gives(&self, function: FunctionId) -> bool {
        self.summaries[function as usize].gives
    }

    pub(super) fn entry(&self, callee: Callee) -> Live {
        self.summaries[callee].entry
    }

    /// Makes an instruction run whenever it would in the whole program.
    pub fn keep_for_effect(&mut self, code: &Code, at: usize) {
        let function = code.function_at(at);
        if !std::mem::replace(&mut self.needed[at], true) {
            self.stale.insert(function);
        }
        self.keep_calls_to(code, function);
    }

    /// Makes a function be called whenever it would be in the whole program.
    pub fn keep_calls_to(&mut self, code: &Code, function: FunctionId) {
        for callee in code.callees(function) {
            if !std::mem::replace(&mut self.summaries[callee].acts, true) {
                self.stale.extend(&code.callers[callee]);
            }
        }
    }

    pub fn want_result(&mut self, code: &Code, callee: Callee) {
        if self.summaries[callee].gives {
            return;
        }
        for function in code.functions_of(callee) {
            if !std::mem::replace(&mut self.summaries[function as usize].gives, true) {
                self.stale.insert(function);
            }
        }
        self.summaries[callee].gives = true;
    }

    /// Adds all that the instructions kept so far depend on.
    pub fn close(&mut self, code: &Code) {
        while let Some(function) = self.stale.pop_first() {
            let entry = Analysis::run(code, self, function);
            for callee in code.callees(function) {
                let known = self.summaries[callee].entry;
                if known.union(entry) != known {
                    self.summaries[callee].entry = known.union(entry);
                    let calls_it = |&&caller: &&FunctionId| {
                        code.span(caller)
                            .any(|at| self.needed[at] && code.callee(at) == Some(callee))
                    };
                    self.stale.extend(code.callers[callee].iter().filter(calls_it));
                }
            }
        }
    }
}
