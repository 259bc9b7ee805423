//! The rules that a story declares, as later passes ask about them.

use advc_syntax::{Span, ast};
use advc_vm::image::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ClassId, Filter, MemberId, Model, Trigger, VerbId};

#[derive(Default)]
pub struct Rules<'a> {
    /// The verbs whose handler names have each stem.
    pub stems: FxHashMap<String, Vec<VerbId>>,
    pub exits: Vec<Exit>,
    pub barriers: Vec<Barrier>,
    /// These two are in the order of their owners in `Model::class_order`.
    pub handlers: Vec<Handler<'a>>,
    pub subscriptions: Vec<Subscription>,
    /// The `serves` lines, which `subscriptions` leaves out.
    pub serving: Vec<Subscription>,
    pub commands: Vec<Command<'a>>,
    /// The classes that the story's code hands on or goes through, and so could move anywhere.
    pub loose: FxHashSet<ClassId>,
    /// The objects that are the value of a property, through which the library may work on them.
    pub named_in_settings: FxHashSet<ClassId>,
    /// The members that the story's code assigns or calls, each with the class that it does so on.
    pub touched: FxHashSet<(MemberId, ClassId)>,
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

#[derive(Clone)]
pub struct Barrier {
    pub deny: Vec<Filter>,
    pub allow: Vec<Filter>,
    pub owner: ClassId,
    pub way: ClassId,
    pub span: Span,
}

pub struct Subscription {
    pub owner: ClassId,
    pub verb: VerbId,
    pub with: Vec<Filter>,
}

pub struct Command<'a> {
    pub owner: ClassId,
    pub priority: Value,
    pub written: &'a ast::Command<'a>,
}

/// One name of a handler, resolved.
#[derive(Clone, Copy)]
pub struct Handler<'a> {
    pub owner: ClassId,
    pub name: ast::Name<'a>,
    pub body: Span,
    pub phase: &'static str,
    pub trigger: Trigger,
    pub about: Option<Filter>,
    pub filter: Option<Filter>,
    /// The case of the library's `Role`: the part that the owner must have.
    pub role: &'static str,
    /// It has no `by`.
    pub for_player: bool,
    /// Its body is a string.
    pub only_speaks: bool,
    /// Its body is a block that says things, and perhaps gives points, and does no more.
    pub claims_success: bool,
}

impl Handler<'_> {
    pub fn verb(&self) -> Option<VerbId> {
        if let Trigger::Verb(verb, _) = self.trigger { Some(verb) } else { None }
    }

    /// Whether it can make an action succeed.
    pub fn may_work(&self) -> bool {
        self.phase == "on"
            && !self.only_speaks
            && matches!(self.trigger, Trigger::Verb(..) | Trigger::Item)
    }

    pub fn is_unconditional(&self) -> bool {
        self.for_player && self.about.is_none() && self.filter.is_none()
    }
}

impl<'a> Model<'a> {
    /// The handlers that are written in a class itself.
    pub fn handlers_of(&self, class: ClassId) -> &[Handler<'a>] {
        self.owned_by(class, &self.rules.handlers, |handler| handler.owner)
    }

    /// The `accepts` lines that are written in a class itself.
    pub fn subscriptions_of(&self, class: ClassId) -> &[Subscription] {
        self.owned_by(class, &self.rules.subscriptions, |line| line.owner)
    }

    fn owned_by<'r, T>(
        &self,
        class: ClassId,
        rules: &'r [T],
        owner: impl Fn(&T) -> ClassId,
    ) -> &'r [T] {
        let position = |class: ClassId| self.classes[class].order.start;
        let rest = &rules[rules.partition_point(|rule| position(owner(rule)) < position(class))..];
        &rest[..rest.partition_point(|rule| owner(rule) == class)]
    }
}
