//! The tables of a compiled story. All are flat, and refer to each other by index.

mod file;
mod grammar;
mod instruction;
mod op;
mod rows;
mod strings;
mod uses;

use std::ops::Range;

pub use file::FORMAT_VERSION;
pub use grammar::*;
pub(crate) use instruction::Carrier;
pub use instruction::{Instruction, Place};
pub use op::*;
use serde::{Deserialize, Serialize};
pub use strings::{Packed, Strings, Symbol};
pub use uses::Use;

/// An untagged value. Its type, known from the tables, says how to read it: a number, 0 or 1, the index
/// of an enum's case, of an entity, of a string, or of a constant list, map or record.
pub type Value = i32;

/// `none`, in every optional type. No number can take this value.
pub const NONE: Value = i32::MIN;

/// The text in a property whose declared string has insertions. Code that reads it calls a method instead.
pub const DEFERRED_TEXT: Value = 0;

pub type StringId = u32;
pub type TypeId = u32;
pub type KindId = u32;
pub type EntityId = u32;
pub type FunctionId = u32;

/// The tables that serde skips can be long, and lie in the file as plain rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Image {
    #[serde(skip)]
    pub about: About,
    #[serde(skip)]
    pub strings: Strings,
    /// A type refers only to types before it, or to a record.
    pub types: Vec<Type>,
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    /// A constant refers only to constants before it.
    #[serde(skip)]
    pub constants: Vec<Constant>,
    /// The elements of every constant.
    #[serde(skip)]
    pub pool: Vec<Value>,
    /// The first is the kind of all things, and starts at entity 0. Only things have flags and holders.
    pub kinds: Vec<Kind>,
    /// Things, verbs, directions, exits, handlers and the like, ordered so that each kind is one range.
    #[serde(skip)]
    pub entities: Vec<Entity>,
    /// What holds each thing at the start, or `NONE`.
    pub holders: Column,
    pub flags: Vec<Flag>,
    pub properties: Vec<Property>,
    pub globals: Vec<Variable>,
    /// Variables outside the store, which return to these values whenever the machine is entered.
    pub contexts: Vec<Variable>,
    pub methods: Vec<Method>,
    #[serde(skip)]
    pub functions: Vec<Function>,
    /// The register types of every function.
    #[serde(skip)]
    pub registers: Vec<TypeId>,
    #[serde(skip)]
    pub code: Vec<Instruction>,
    pub files: Vec<StringId>,
    /// In order of `start`.
    #[serde(skip)]
    pub lines: Vec<Line>,
    /// The names of the VM's functions that the code calls.
    pub natives: Vec<StringId>,
    /// The stable name of each place that varies its text or draws a random value.
    pub sites: Vec<StringId>,
    #[serde(skip)]
    pub grammar: Phrasings,
    /// In order of name. One that is out of order may not be found.
    pub exports: Vec<Export>,
    /// Old and new stable names, for saves from earlier releases.
    pub renames: Vec<(StringId, StringId)>,
}

impl Image {
    #[inline]
    pub fn constant_items(&self, constant: Value) -> Option<&[Value]> {
        self.pool.get(span_of(&self.constants, constant as u32, |constant| constant.end)?)
    }

    #[inline]
    pub fn code_span(&self, function: FunctionId) -> Range<usize> {
        span_of(&self.functions, function, |function| function.code_end).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn code_of(&self, function: FunctionId) -> &[Instruction] {
        &self.code[self.code_span(function)]
    }

    #[inline]
    pub fn register_types(&self, function: FunctionId) -> &[TypeId] {
        &self.registers[span_of(&self.functions, function, |function| function.registers_end)
            .unwrap_or_default()]
    }

    pub(crate) fn things(&self) -> u32 {
        self.kinds[0].count
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct About {
    pub title: String,
    pub author: String,
    pub release: i32,
    pub ifid: Option<String>,
}

/// The extent of one row of a table whose rows each begin where the one before ends.
#[inline]
pub(crate) fn span_of<T>(rows: &[T], row: u32, end: impl Fn(&T) -> u32) -> Option<Range<usize>> {
    let stop = end(rows.get(row as usize)?);
    let start = row.checked_sub(1).map_or(0, |before| end(&rows[before as usize]));
    Some(start as usize..stop as usize)
}

/// Registers are checked against a type's shape alone: kinds and optionality are erased.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Bool,
    Int,
    Text,
    /// One of a kind, or any entity.
    Entity(Option<KindId>),
    Enum(u32),
    Record(u32),
    List(TypeId),
    Map(TypeId, TypeId),
    Optional(TypeId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Enum {
    pub name: StringId,
    pub cases: Vec<StringId>,
}

/// No record contains itself, at any depth.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub name: StringId,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub name: StringId,
    pub ty: TypeId,
    pub default: Option<Value>,
}

/// A list, a record's fields, or a map's keys and values by turns, in order of key.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Constant {
    pub ty: TypeId,
    /// Its elements run from the previous constant's end to here in the pool.
    pub end: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Kind {
    pub name: StringId,
    pub first: EntityId,
    pub count: u32,
}

/// Its stable name is `name`, after its owner's and a `/` if it has one.
#[derive(Clone, Copy, Debug)]
pub struct Entity {
    pub name: StringId,
    /// An entity that has no owner itself, or `NONE`.
    pub owner: Value,
}

/// A value for each entity of a range.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Column {
    pub first: EntityId,
    /// How many entities in a row share each value.
    #[serde(skip)]
    pub runs: Vec<(u32, Value)>,
}

impl Column {
    pub(crate) fn length(&self) -> u64 {
        self.runs.iter().map(|&(count, _)| u64::from(count)).sum()
    }

    /// Each run's entities, with their value.
    pub(crate) fn spans(&self) -> impl Iterator<Item = (Range<usize>, Value)> {
        self.runs.iter().scan(self.first as usize, |next, &(count, value)| {
            let start = std::mem::replace(next, *next + count as usize);
            Some((start..*next, value))
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flag {
    pub name: StringId,
    pub initial: Column,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Property {
    /// `Coin.worth`. The library's names start with `std.`, and a module's with its own name.
    pub name: StringId,
    pub ty: TypeId,
    pub mutable: bool,
    pub initial: Column,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub name: StringId,
    pub ty: TypeId,
    pub initial: Value,
}

/// A choice of function by the first argument. Its functions have one signature.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Method {
    pub name: StringId,
    /// A function that has that signature, even if no entity does.
    pub declared: FunctionId,
    /// At least that of each of its functions.
    pub effect: Effect,
    pub functions: Column,
}

/// Its code and registers run from the previous function's ends to its own.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub name: StringId,
    /// Arguments arrive in the first registers.
    pub parameters: u8,
    pub result: Option<TypeId>,
    /// At least that of each of its instructions and of all that it calls.
    pub effect: Effect,
    pub registers_end: u32,
    pub code_end: u32,
}

/// The most that running some code can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Effect {
    Pure,
    /// Shows text, and moves on the counters that vary it.
    Shows,
    Changes,
}

/// The code from `start` on came from this line.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Line {
    pub start: u32,
    pub file: u32,
    pub line: u32,
}

/// Something that the VM or a host finds by its plain name.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Export {
    pub name: StringId,
    pub item: Exported,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Exported {
    Function(FunctionId),
    Constant(TypeId, Value),
    Global(u32),
    Flag(u32),
    /// Named with its kind, as in `Thing.name`.
    Property(u32),
    Method(u32),
    Kind(KindId),
    Enum(u32),
    Record(u32),
}
