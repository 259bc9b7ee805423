//! Translates verified instructions into the steps that the interpreter runs, a function at a time as each
//! is first called.
//!
//! A turn's time goes on choosing what to run next, so play takes as few steps as it can: `inline` spreads
//! small functions into their callers, `flow` shortens the paths of jumps, and `select` joins instructions
//! that go together. An observer must see every instruction, so it gets one step for each.

mod flow;
mod inline;
mod select;
mod step;

use crate::image::{FunctionId, Op};
use crate::program::Program;
pub(crate) use step::{Call, Step, Test};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// One step for each instruction, in the same order.
    Literal,
    Tuned,
}

/// Where a function's steps are. Until it has been translated, its length is zero.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub start: u32,
    pub length: u32,
}

/// The instruction that a step came from.
#[derive(Clone, Copy)]
struct Origin {
    at: u32,
    /// The inlined call that led there, as a row of `Code::inlined`, or `NOWHERE`.
    caller: u32,
}

const NOWHERE: u32 = u32::MAX;

/// An instruction on its way to being a step.
#[derive(Clone, Copy)]
struct Draft {
    op: Op,
    /// The draft that it jumps to, or `NOWHERE`. A `Const` or a `Move` that has one always goes there.
    to: u32,
    origin: Origin,
    /// How many inlined calls it lies within.
    depth: u8,
    /// Whether it can be reached other than from the draft before.
    is_target: bool,
}

/// The functions that have been translated so far.
pub(crate) struct Code {
    style: Style,
    pub steps: Vec<Step>,
    /// For each function, `start` and `length`. Zeroes cost nothing until they are written.
    entries: Vec<[u32; 2]>,
    origins: Vec<Origin>,
    inlined: Vec<Origin>,
    drafts: Vec<Draft>,
}

impl Code {
    pub fn new(style: Style) -> Code {
        let (steps, entries, origins, inlined, drafts) = Default::default();
        Code { style, steps, entries, origins, inlined, drafts }
    }

    /// Where a function is, if it has been translated.
    #[inline]
    pub fn known(&self, function: FunctionId) -> Option<Entry> {
        let &[start, length] = self.entries.get(function as usize)?;
        (length != 0).then_some(Entry { start, length })
    }

    /// Where a function is, if the program has one of that number.
    #[inline]
    pub fn entry(&mut self, program: &Program, function: FunctionId) -> Option<Entry> {
        self.known(function).or_else(|| self.translate(program, function))
    }

    /// Points the call at `pc` straight at its function's steps.
    #[cold]
    pub fn link(&mut self, program: &Program, pc: usize, function: FunctionId) -> Option<Entry> {
        let found = self.entry(program, function)?;
        if let Step::Call { entry, .. } = &mut self.steps[pc] {
            *entry = found;
        }
        Some(found)
    }

    #[cold]
    fn translate(&mut self, program: &Program, function: FunctionId) -> Option<Entry> {
        program.image.functions.get(function as usize)?;
        if self.entries.is_empty() {
            self.entries = vec![[0; 2]; program.image.functions.len()];
        }
        let registers =
            inline::draft(program, function, self.style, &mut self.drafts, &mut self.inlined);
        if self.style == Style::Tuned {
            flow::shorten(program, &mut self.drafts);
        }
        let start = self.steps.len() as u32;
        select::select(program, registers, self);
        let length = self.steps.len() as u32 - start;
        self.entries[function as usize] = [start, length];
        Some(Entry { start, length })
    }

    /// The instruction that a step came from.
    #[inline]
    pub fn instruction(&self, pc: usize) -> usize {
        self.origins[pc].at as usize
    }

    /// The same, and then each inlined call that led there.
    pub fn instructions(&self, pc: usize) -> impl Iterator<Item = u32> {
        let outer = |origin: &&Origin| self.inlined.get(origin.caller as usize);
        std::iter::successors(self.origins.get(pc), outer).map(|origin| origin.at)
    }
}
