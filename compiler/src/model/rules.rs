//! The rules that a story declares, as later passes ask about them.

use advc_syntax::Span;
use advc_vm::image::Value;
use rustc_hash::FxHashMap;

use super::{ClassId, MemberId, VerbId};

#[derive(Default)]
pub struct Rules<'a> {
    /// The verbs whose handler names have each stem.
    pub stems: FxHashMap<String, Vec<VerbId>>,
    pub exits: Vec<Exit>,
    pub barriers: Vec<Barrier>,
    /// The next free entity of each kind of rule.
    pub next: FxHashMap<ClassId, u32>,
    /// The timers that have a period, with the class that each was written in.
    pub periodic: Vec<(Value, ClassId)>,
    pub gatherers: Vec<MemberId>,
    pub gathered: Vec<Gathered>,
    /// The entity of each distinct command pattern, by its scope and source text.
    pub patterns: FxHashMap<(super::Scope, &'a str), Value>,
    /// The rules that verbs and patterns list in place of `everywhere`, as (verb or pattern, rank, rule).
    pub everywhere_handlers: Vec<(Value, Rank, Value)>,
    pub everywhere_commands: Vec<(Value, Rank, Value)>,
}

/// Orders the rules of one class.
pub type Rank = u64;

/// An entry of a `gathers` list.
#[derive(Clone, Copy)]
pub struct Gathered {
    pub member: MemberId,
    pub owner: ClassId,
    pub rank: Rank,
    pub entity: Value,
}

#[derive(Clone, Copy)]
pub struct Exit {
    pub entity: Value,
    pub from: ClassId,
    pub way: ClassId,
    /// `None` if it is blocked.
    pub to: Option<ClassId>,
    pub door: Option<ClassId>,
    pub conditional: bool,
    /// It is the way back of a `<->` in the other room.
    pub implied: bool,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Barrier {
    pub owner: ClassId,
    pub way: ClassId,
    pub span: Span,
}
