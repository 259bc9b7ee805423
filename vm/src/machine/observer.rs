//! Lets a tool follow and steer the machine instruction by instruction. Ordinary play pays nothing for it.

use super::Machine;
use super::stack::{Frame, Window};
use super::state::State;
use crate::fault::Fault;
use crate::image::{FunctionId, NONE, Value};
use crate::program::layout::Cell;
use crate::steps::{Code, Style};
use crate::store::Key;

pub trait Observer {
    /// Whether `steer` is called at all. Without it, several instructions can be run as one.
    const SEES_ALL: bool = true;

    /// Called before the instruction at `at`. Gives the one to run, which must be in the same function.
    fn steer(&mut self, at: usize, moment: Moment<'_>) -> usize;
}

/// The observer of ordinary play.
impl Observer for () {
    const SEES_ALL: bool = false;

    #[inline(always)]
    fn steer(&mut self, at: usize, _: Moment<'_>) -> usize {
        at
    }
}

/// The machine between two instructions.
pub struct Moment<'a> {
    pub registers: &'a mut Window,
    pub(super) frames: &'a [Frame],
    pub(super) code: &'a Code,
    pub(super) state: &'a mut State,
}

impl Moment<'_> {
    /// The calls that are under way, innermost first.
    pub fn callers(&self) -> impl ExactSizeIterator<Item = usize> {
        self.frames.iter().rev().map(|frame| self.code.instruction(frame.resume_at as usize - 1))
    }

    pub fn holder(&self, thing: Value) -> Value {
        self.state.store.tree.holder(thing)
    }

    pub fn text(&self, text: Value) -> &str {
        self.state.store.heap.text(text).unwrap_or_default()
    }

    pub fn items(&self, value: Value) -> &[Value] {
        self.state.store.heap.items(value).unwrap_or_default()
    }

    /// Counts a change to the world, for an instruction that the observer has done itself.
    pub fn count_change(&mut self) {
        self.state.store.changes += 1;
    }
}

/// One piece of a machine's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Global(u32),
    Holder(Value),
    Flag(u32, Value),
    Property(u32, Value),
    Clock,
}

impl Machine {
    /// Runs a function as [`Machine::call`] does, under an observer.
    pub fn call_observed<O: Observer>(
        &mut self,
        function: FunctionId,
        arguments: &[Value],
        observer: &mut O,
    ) -> Result<Value, Fault> {
        let style = if O::SEES_ALL { Style::Literal } else { Style::Tuned };
        self.run(style, (function, arguments), observer)
    }

    pub fn get(&self, place: Place) -> Value {
        match place {
            Place::Global(global) => self.global(global),
            Place::Holder(thing) => self.holder(thing),
            Place::Flag(flag, thing) => self.flag(thing, flag).into(),
            Place::Property(property, entity) => self.property(entity, property),
            Place::Clock => self.state.store.get(Cell::CLOCK),
        }
    }

    /// Changes the state directly. It does nothing to a place that is not there, or to put a thing in itself.
    pub fn put(&mut self, place: Place, value: Value) {
        let (layout, store) = (&self.program.layout, &mut self.state.store);
        match place {
            Place::Global(global) => store.set(Cell::global(global), value),
            Place::Holder(thing) => _ = store.place(thing, value),
            Place::Flag(flag, thing) => {
                if let Some(bit) = layout.flag(thing, flag) {
                    store.set_flag(bit, value != 0);
                }
            }
            Place::Property(property, entity) => {
                if let Some(cell) = layout.properties[property as usize].cell(entity) {
                    store.set(cell, value);
                }
            }
            Place::Clock => store.set(Cell::CLOCK, value),
        }
    }

    /// The turn when an owner's timer is due, if it is running.
    pub fn timer(&self, timer: Value, owner: Value) -> Option<Value> {
        Some(self.state.store.due(timer, owner)).filter(|&due| due != NONE)
    }

    pub fn put_timer(&mut self, timer: Value, owner: Value, due: Option<Value>) {
        _ = self.state.store.set_counter(Key::Timer { timer, owner }, due.unwrap_or(NONE));
    }

    /// Sets how many values have been drawn from an owner's stream at a site.
    pub fn put_tally(&mut self, site: u32, owner: Value, count: Value) {
        _ = self.state.store.set_counter(Key::Site { site, owner }, count);
    }
}
