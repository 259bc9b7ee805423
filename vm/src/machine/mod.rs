//! Runs a program's functions over one store.

mod collections;
mod interpreter;
mod listing;
mod natives;
mod observer;
mod output;
mod stack;
mod state;
mod text;

use std::sync::Arc;

use crate::fault::Fault;
use crate::image::{FunctionId, NONE, Value};
use crate::limits::FUEL;
use crate::program::Program;
use crate::program::layout::Cell;
use crate::steps::{Code, Style};
use crate::store::Position;
pub use observer::{Moment, Observer, Place};
use stack::Stack;
use state::State;

/// A story in play.
///
/// Reading never fails: a value that refers to nothing reads as empty, `NONE` or false. Values that the
/// host makes or is returned last until the next turn begins, and those that it reads until the next call.
pub struct Machine {
    program: Arc<Program>,
    literal: Code,
    tuned: Code,
    stack: Stack,
    pub(crate) state: State,
    fuel_per_turn: i64,
}

/// A point to which a machine can return, until the next turn begins.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    journal: Position,
    changes: u64,
    output: output::Extent,
}

impl Machine {
    pub fn new(program: Arc<Program>, seed: u64) -> Machine {
        let fuel_per_turn = FUEL as i64;
        Machine {
            state: State::new(&program, seed, fuel_per_turn),
            literal: Code::new(Style::Literal),
            tuned: Code::new(Style::Tuned),
            stack: Stack::default(),
            program,
            fuel_per_turn,
        }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Runs a function, and gives its result or `NONE`. After a fault, the caller must roll back.
    pub fn call(&mut self, function: FunctionId, arguments: &[Value]) -> Result<Value, Fault> {
        self.call_observed(function, arguments, &mut ())
    }

    /// The same as `call`, for code that runs too seldom to repay being tuned.
    pub fn call_once(&mut self, function: FunctionId) -> Result<Value, Fault> {
        self.run(Style::Literal, (function, &[]), &mut ())
    }

    fn run(
        &mut self,
        style: Style,
        call: (FunctionId, &[Value]),
        observer: &mut impl Observer,
    ) -> Result<Value, Fault> {
        let Machine { program, stack, state, literal, tuned, .. } = self;
        let code = if style == Style::Literal { literal } else { tuned };
        state.enter(program);
        match interpreter::run(program, code, stack, state, call, observer) {
            Ok(value) => Ok(self.hold(value)),
            Err(kind) => Err(Fault { kind, trace: stack.trace(program, code) }),
        }
    }

    pub fn text(&self, text: Value) -> &str {
        self.state.store.heap.text(text).unwrap_or_default()
    }

    /// A list's elements, a record's fields, or a map's keys and values by turns.
    pub fn items(&self, value: Value) -> &[Value] {
        self.state.store.heap.items(value).unwrap_or_default()
    }

    pub fn property(&self, entity: Value, property: u32) -> Value {
        self.program
            .layout
            .property(entity, property)
            .map_or(NONE, |cell| self.state.store.get(cell))
    }

    pub fn flag(&self, thing: Value, flag: u32) -> bool {
        (flag as usize) < self.program.image.flags.len()
            && self.program.layout.flag(thing, flag).is_some_and(|bit| self.state.store.flag(bit))
    }

    pub fn global(&self, global: u32) -> Value {
        self.program
            .image
            .globals
            .get(global as usize)
            .map_or(NONE, |_| self.state.store.get(Cell::global(global)))
    }

    pub fn holder(&self, thing: Value) -> Value {
        self.state.store.tree.holder(thing)
    }

    /// What a thing holds directly, in entity order.
    pub fn contents(&self, holder: Value) -> impl Iterator<Item = Value> {
        let after = move |&thing: &Value| {
            Some(self.state.store.tree.next_held(thing, holder).0).filter(|&it| it != NONE)
        };
        std::iter::successors(after(&NONE), after)
    }

    pub fn new_text(&mut self, text: &str) -> Value {
        let value = self.state.store.heap.new_text(text);
        self.hold(value)
    }

    pub fn new_list(&mut self, elements: &[Value]) -> Value {
        let value = self.state.store.heap.new_object(elements);
        self.hold(value)
    }

    /// A record with the fields given by position, and the rest at their defaults.
    pub fn new_record(&mut self, record: u32, fields: &[(usize, Value)]) -> Value {
        let value = self.state.new_record(&self.program, record);
        if let Some(items) = self.state.store.heap.fresh(value) {
            fields.iter().for_each(|&(position, field)| items[position] = field);
        }
        self.hold(value)
    }

    fn hold(&mut self, value: Value) -> Value {
        self.state.store.heap.share(value);
        self.state.held.push(value);
        value
    }

    /// Starts noticing changes to a property, whether code, undo or a save makes them.
    pub fn watch(&mut self, property: u32) {
        self.state.store.watch_property(self.program.layout.properties[property as usize]);
    }

    pub fn watch_flag(&mut self, flag: u32) {
        self.state.store.watch_flag(self.program.layout.flag_words(flag));
    }

    /// Appends each entity whose watched flags or properties may have changed since this was last called.
    pub fn take_watched(&mut self, entities: &mut Vec<Value>) {
        self.state.store.take_noticed(entities);
    }

    /// Renews the limits on a turn, and lets go of the last turn's values and marks.
    pub fn begin_turn(&mut self) -> Mark {
        self.state.begin_turn(self.fuel_per_turn);
        self.mark()
    }

    /// Sets the work that this turn and each later one may do.
    pub fn set_fuel(&mut self, per_turn: u64) {
        self.fuel_per_turn = per_turn.min(i64::MAX as u64 / 2) as i64;
        self.state.fuel = self.fuel_per_turn;
    }

    pub fn mark(&mut self) -> Mark {
        let State { store, output, .. } = &mut self.state;
        Mark { journal: store.mark(), changes: store.changes, output: output.extent() }
    }

    /// Takes back every change and paragraph since the mark.
    pub fn rollback(&mut self, mark: Mark) {
        self.state.store.rollback(mark.journal);
        self.state.store.changes = mark.changes;
        self.state.output.cut_to(mark.output);
    }

    pub fn keep_for_undo(&mut self, mark: Mark) {
        self.state.store.keep_for_undo(mark.journal);
    }

    /// Returns to the last mark that was kept, if there is one.
    pub fn undo(&mut self) -> bool {
        self.state.store.undo()
    }

    pub fn undo_depth(&self) -> usize {
        self.state.store.undo_depth()
    }

    pub fn forget_undo(&mut self) {
        self.state.store.forget_undo();
    }

    /// Returns to the story's start and the machine's own seed. Like any change, this can be taken back.
    pub fn restart(&mut self) {
        self.state.store.reset();
    }

    /// What has been said, with its style marks. A blank line follows every paragraph.
    pub fn output(&self) -> &str {
        self.state.output.text()
    }

    pub fn clear_output(&mut self) {
        self.state.output.clear();
    }

    /// Adds the host's own paragraph to the output.
    pub fn say(&mut self, text: &str) {
        self.state.output.say(text);
    }

    /// The probes that have been reached, in order.
    pub fn probes_hit(&self) -> impl Iterator<Item = u32> {
        self.state.probes.iter().copied()
    }
}
