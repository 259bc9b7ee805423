//! Verbs, and the handler names that they generate.

use std::sync::Arc;

use advc_syntax::ast::{DeclarationKind, Pattern};
use advc_vm::image::{Role, Value};

use super::{Block, ClassId, MemberId, Model, Position, Scope, Slot, VerbId};
use crate::wording::upper_first;

pub struct Verb<'a> {
    pub class: ClassId,
    /// In the order of `do`'s arguments: target, item, tool, then values. One that a line lacks is optional.
    pub slots: Arc<[Slot<'a>]>,
    pub meta: bool,
    /// The story has neither disabled it nor left it out of its list.
    pub typeable: bool,
    pub effect: Option<VerbEffect>,
    /// It can succeed with no handler's help.
    pub works: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VerbEffect {
    Sets(MemberId),
    Clears(MemberId),
    Connects(VerbId),
    Disconnects(VerbId),
}

impl<'a> Verb<'a> {
    pub fn slot(&self, role: Role) -> Option<&Slot<'a>> {
        self.slots.iter().find(|slot| slot.position == Position::Thing(role))
    }

    /// Whether it has the slot that a form of handler name needs.
    pub fn has_form(&self, form: Form) -> bool {
        form.needs().is_none_or(|role| self.slot(role).is_some())
    }
}

pub const PHASES: [&str; 6] = ["before", "try", "on", "report", "after", "failed"];

/// The ending of a handler name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Plain,
    Item,
    AsItem,
    AsTool,
    AsActor,
    AsEnclosure,
}

impl Form {
    pub const ALL: [Form; 6] =
        [Form::Plain, Form::Item, Form::AsItem, Form::AsTool, Form::AsActor, Form::AsEnclosure];

    pub fn suffix(self) -> &'static str {
        ["", "Item", "AsItem", "AsTool", "AsActor", "AsEnclosure"][self as usize]
    }

    pub fn needs(self) -> Option<Role> {
        match self {
            Form::Item | Form::AsItem => Some(Role::Item),
            Form::AsTool => Some(Role::Tool),
            Form::Plain | Form::AsActor | Form::AsEnclosure => None,
        }
    }
}

/// What a handler name says after its phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    Verb(VerbId, Form),
    Item,
    AnyItem,
    AnyVerb,
    Unhandled,
    ItemUnhandled,
    UnknownCommand,
    Moving,
}

/// The handler names that no verb generates.
pub const BUILT_IN_TRIGGERS: [(&str, Trigger); 6] = [
    ("Item", Trigger::Item),
    ("AnyItem", Trigger::AnyItem),
    ("AnyVerb", Trigger::AnyVerb),
    ("Unhandled", Trigger::Unhandled),
    ("ItemUnhandled", Trigger::ItemUnhandled),
    ("UnknownCommand", Trigger::UnknownCommand),
];

impl Trigger {
    /// Whether it is a last resort, which exists only as `on` in `everywhere`.
    pub fn is_last_resort(self) -> bool {
        matches!(self, Trigger::Unhandled | Trigger::ItemUnhandled | Trigger::UnknownCommand)
    }
}

impl<'a> Model<'a> {
    /// A verb's syntax lines, with the scope that each was written in.
    pub fn syntax_lines(&self, verb: VerbId) -> impl Iterator<Item = (&'a Pattern<'a>, Scope)> {
        self.classes[self.verbs[verb].class].blocks.iter().flat_map(Block::syntax_lines)
    }

    pub fn verb_id(&self, verb: VerbId) -> &'a str {
        self.classes[self.verbs[verb].class].origin.name.text
    }

    pub fn verb_value(&self, verb: VerbId) -> Value {
        self.classes[self.verbs[verb].class].value()
    }
}

impl<'a> Block<'a> {
    pub fn syntax_lines(&self) -> impl Iterator<Item = (&'a Pattern<'a>, Scope)> + use<'a> {
        let scope = self.scope;
        let lines = self.members.iter().flat_map(|member| match &member.kind {
            DeclarationKind::Syntax(lines) => lines.as_slice(),
            _ => &[],
        });
        lines.map(move |line| (line, scope))
    }
}

/// A verb's id as handler names have it.
pub fn pascal_case(id: &str) -> String {
    id.split('_').map(upper_first).collect()
}
