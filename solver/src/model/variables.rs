//! The pieces of state that a search follows, numbered from 0.

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use advc_vm::image::{NONE, Type, TypeId, Value};
use advc_vm::{Machine, Place};

use super::values::Values;
use crate::code::access::Class;
use crate::code::mentions::entries;
use crate::story::Story;

pub type Var = u32;

/// Each running timer, its owner and the turns that it has left. The turn count is then no part of it.
pub const TIMERS: Var = 0;
/// Each site, its owner and how often it has drawn.
pub const TALLIES: Var = 1;
pub const CLOCK: Var = 2;
const FIRST_HOLDER: Var = 3;

/// Nothing has read it or changed it yet.
const UNTOUCHED: u8 = 0;
/// It has been read, so it is part of the state.
const KEPT: u8 = 1;
/// A change to it has been forgotten, which is sound for as long as nothing reads it.
const DROPPED: u8 = 2;
/// It is a truth that has been read, and never changed.
const STEADY: u8 = 3;
/// It is a truth that is no part of the state. Whatever reads it is run with both values, and must not mind.
const LOOSE: u8 = 4;

struct Column {
    class: Class,
    start: Var,
    first: Value,
    ty: Option<TypeId>,
    is_truth: bool,
}

/// What came of reading or changing a variable.
#[derive(PartialEq, Eq)]
pub enum Access {
    Kept,
    /// It is no part of the state, and need not be.
    Ignored,
    Loose,
    /// It has been both read and changed, and is neither kept nor loose.
    Clash,
}

pub struct Variables {
    things: u32,
    columns: Vec<Column>,
    pub initial: Vec<Value>,
    standing: Vec<AtomicU8>,
    /// For each variable, whether it has many possible values: a number, a text or a collection.
    open_ended: Vec<bool>,
    /// Counters, with the values of theirs that need telling apart.
    pub counters: Vec<(Range<Var>, RangeInclusive<Value>)>,
}

impl Variables {
    pub fn new(story: &Story, classes: impl Iterator<Item = Class>, values: &Values) -> Variables {
        let (code, machine) = (&story.code, Machine::new(story.program().clone(), 0));
        let nothing = values.of_items(&[]);
        let mut initial = vec![nothing, nothing, 0];
        let mut open_ended = vec![true; initial.len()];
        initial.extend(story.things.clone().map(|thing| machine.holder(thing)));
        initial.extend(story.things.clone().map(|_| 0));
        open_ended.resize(initial.len(), false);
        let mut standing: Vec<_> = initial.iter().map(|_| AtomicU8::new(KEPT)).collect();
        let mut columns = Vec::new();
        for class in classes {
            let (entities, ty) = match class {
                Class::Global(global) => (0..1, Some(code.image().globals[global as usize].ty)),
                Class::Flag(_) => (story.things.clone(), None),
                Class::Property(property) => {
                    let property = &code.image().properties[property as usize];
                    let first = property.initial.first as Value;
                    (first..first + entries(&property.initial).count() as Value, Some(property.ty))
                }
                _ => continue,
            };
            let is_truth = ty.is_none_or(|ty| code.image().types[ty as usize] == Type::Bool);
            let column =
                Column { class, start: initial.len() as Var, first: entities.start, ty, is_truth };
            initial.extend(entities.map(|entity| {
                let value = machine.get(column.place(entity));
                ty.map_or(value, |ty| values.freeze(code, &machine, value, ty))
            }));
            let is_finite =
                |ty| matches!(code.plain_type(ty), Type::Bool | Type::Enum(_) | Type::Entity(_));
            open_ended.resize(initial.len(), !ty.is_none_or(is_finite));
            columns.push(column);
        }
        standing.resize_with(initial.len(), || AtomicU8::new(UNTOUCHED));
        Variables {
            things: story.things.end as u32,
            columns,
            initial,
            standing,
            open_ended,
            counters: Vec::new(),
        }
    }

    pub fn holder(thing: Value) -> Var {
        FIRST_HOLDER + thing as Var
    }

    /// Stands for all that a thing holds directly. It follows from the holders.
    pub fn contents(&self, holder: Value) -> Var {
        FIRST_HOLDER + self.things + holder as Var
    }

    pub fn is_contents(&self, var: Var) -> bool {
        var.wrapping_sub(self.contents(0)) < self.things
    }

    /// The thing whose holder a variable is.
    pub fn held(&self, var: Var) -> Option<Value> {
        Some(var.wrapping_sub(FIRST_HOLDER)).filter(|&it| it < self.things).map(|it| it as Value)
    }

    pub fn is_open_ended(&self, var: Var) -> bool {
        self.open_ended[var as usize]
    }

    /// What to add to an entity to get its variable of a class.
    pub fn offset(&self, class: Class) -> Option<Var> {
        let column = self.columns.iter().find(|column| column.class == class)?;
        Some(column.start.wrapping_sub(column.first as Var))
    }

    pub fn span(&self, class: Class) -> Range<Var> {
        if class == Class::Clock {
            return CLOCK..CLOCK + 1;
        }
        let Some(at) = self.columns.iter().position(|it| it.class == class) else { return 0..0 };
        let end = self.columns.get(at + 1).map_or(self.initial.len() as Var, |next| next.start);
        self.columns[at].start..end
    }

    fn column(&self, var: Var) -> Option<&Column> {
        self.columns[..self.columns.partition_point(|column| column.start <= var)].last()
    }

    /// The class and entity of a global, flag or property.
    pub fn name(&self, var: Var) -> Option<(Class, Value)> {
        self.column(var).map(|column| (column.class, column.first + (var - column.start) as Value))
    }

    /// Where a machine keeps a variable other than the timers and tallies, and its type unless it is plain.
    pub fn place(&self, var: Var) -> (Place, Option<TypeId>) {
        match self.column(var) {
            Some(it) => (it.place(it.first + (var - it.start) as Value), it.ty),
            None => (self.held(var).map_or(Place::Clock, Place::Holder), None),
        }
    }

    pub fn is_truth(&self, var: Var) -> bool {
        self.column(var).is_some_and(|column| column.is_truth)
    }

    /// The value that stands for all that a counter could not tell from this one.
    pub fn simplify(&self, var: Var, value: Value) -> Value {
        let range = self.counters.iter().find(|it| it.0.contains(&var) && value != NONE);
        range.map_or(value, |(_, range)| value.clamp(*range.start(), *range.end()))
    }

    pub fn keep(&mut self, var: Var) {
        self.standing[var as usize] = KEPT.into();
    }

    pub fn loosen(&mut self, var: Var) {
        self.settle(var, || LOOSE);
    }

    pub fn read(&self, var: Var) -> Access {
        match self.settle(var, || if self.is_truth(var) { STEADY } else { KEPT }) {
            KEPT => Access::Kept,
            STEADY => Access::Ignored,
            LOOSE => Access::Loose,
            _ => Access::Clash,
        }
    }

    pub fn change(&self, var: Var) -> Access {
        match self.settle(var, || DROPPED) {
            KEPT => Access::Kept,
            STEADY => Access::Clash,
            _ => Access::Ignored,
        }
    }

    /// Gives a variable a standing if it has none, and says what it has.
    fn settle(&self, var: Var, wish: impl Fn() -> u8) -> u8 {
        let standing = &self.standing[var as usize];
        match standing.load(Relaxed) {
            UNTOUCHED => standing
                .compare_exchange(UNTOUCHED, wish(), Relaxed, Relaxed)
                .err()
                .unwrap_or(wish()),
            settled => settled,
        }
    }
}

impl Column {
    fn place(&self, entity: Value) -> Place {
        match self.class {
            Class::Global(global) => Place::Global(global),
            Class::Flag(flag) => Place::Flag(flag, entity),
            Class::Property(property) => Place::Property(property, entity),
            _ => unreachable!("no other class has a column"),
        }
    }
}
