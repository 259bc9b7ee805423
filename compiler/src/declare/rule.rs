//! Making the entity that stands for a rule, and filling in its members.

use std::sync::Arc;

use advc_syntax::ast::Expr;
use advc_vm::image::{self, NONE, Value};

use super::Filler;
use crate::codes;
use crate::model::*;

/// An entity that the compiler fills in: a rule, a pattern or a verb.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub kind: ClassId,
    pub entity: Value,
    /// What `self` means in its code.
    pub owner: ClassId,
    pub origin: Origin<'a>,
}

impl<'a> Filler<'_, 'a> {
    /// Whether this class can have a rule of a kind. If not, that is reported.
    pub(super) fn admits(&mut self, kind: ClassId, origin: Origin<'a>) -> bool {
        let admitted = self.model.gatherers(self.class, kind).next().is_some();
        if !admitted && !self.is_verb() {
            self.model.report_unfit(self.class, origin.declaration.span);
        }
        admitted
    }

    /// Makes a rule of this class, and lists it after those of lower rank.
    pub(super) fn new_rule(
        &mut self,
        kind: ClassId,
        name: String,
        rank: Rank,
        origin: Origin<'a>,
    ) -> Rule<'a> {
        let name = self.numbered(name, origin.scope);
        let entity = self.model.next_rule(kind);
        self.model.gather(self.class, kind, rank, entity);
        self.model.name_rule(Rule { kind, entity, owner: self.class, origin }, name)
    }
}

impl<'a> Model<'a> {
    pub(super) fn next_rule(&mut self, kind: ClassId) -> Value {
        super::signatures::post_increment(self.rules.next.entry(kind).or_default()) as Value
    }

    /// Gives a rule its stable name, which is its owner's followed by `name`.
    pub(super) fn name_rule(&mut self, rule: Rule<'a>, name: String) -> Rule<'a> {
        let span = rule.origin.declaration.span;
        if self.options.debug && !self.derives(rule.kind, self.core.verb) {
            let file = self.sources.file_of(span);
            let source = format!(
                "{}.{name} ({}:{})",
                self.class_name(rule.owner),
                file.name,
                file.line(span.start)
            );
            let source = self.image.strings.push(&source);
            self.put(rule, "source", source as Value);
        }
        let owner = &self.classes[rule.owner];
        let name = if owner.origin.scope == rule.origin.scope {
            name
        } else {
            format!("{}:{name}", self.modules[rule.origin.scope.0 as usize])
        };
        let (name, owner) = match owner.is_kind() {
            true => (format!("{}/{name}", self.stable_class_name(rule.owner)), NONE),
            false => (name, owner.value()),
        };
        let name = self.string(name);
        // After a mistake there may be more rules than were counted, but then no image is made.
        if let Some(entity) = self.image.entities.get_mut(rule.entity as usize) {
            *entity = image::Entity { name, owner };
        }
        rule
    }

    pub(super) fn give_entity(&mut self, member: MemberId, entity: Value, value: Value) {
        self.members[member].given.push(Given {
            first: entity as u32,
            count: 1,
            depth: u32::MAX,
            value,
        });
    }

    pub(super) fn put(&mut self, rule: Rule<'a>, member: &'a str, value: Value) {
        self.give_entity(self.core_member(rule.kind, member), rule.entity, value);
    }

    /// Sets a Bool that is false by default.
    pub(super) fn put_if(&mut self, rule: Rule<'a>, member: &'a str, holds: bool) {
        if holds {
            self.put(rule, member, 1);
        }
    }

    /// Gives a rule's method its code, unless there are no steps.
    ///
    /// The code knows the method's `owner`, or a verb itself, as `self`, and can name a `mover`.
    pub(super) fn put_code(
        &mut self,
        rule: Rule<'a>,
        method: &'a str,
        slots: &Arc<[Slot<'a>]>,
        steps: Vec<Step<'a>>,
    ) {
        let member = self.core_member(rule.kind, method);
        let Some(declared) = self.members[member].declared_function().filter(|_| !steps.is_empty())
        else {
            return;
        };
        let is_verb = matches!(self.classes[rule.owner].sort, Sort::Verb(_));
        let parameters =
            self.functions[declared].parameters.iter().map(|parameter| match parameter.name.text {
                "self" if is_verb => Parameter::implicit("self", self.class_type(rule.owner)),
                "owner" => Parameter::implicit("self", self.class_type(rule.owner)),
                "mover" => *parameter,
                _ => Parameter::implicit("", parameter.ty),
            });
        let image::Entity { name, owner } =
            self.image.entities[(rule.entity as usize).min(self.image.entities.len() - 1)];
        let owner =
            if owner == NONE { String::new() } else { self.stable_class_name(rule.owner) + "/" };
        let name = [&owner, self.image.strings.get(name), ".", method].concat();
        let function = self.add_function(
            rule.origin,
            name,
            parameters.collect(),
            self.members[member].ty,
            steps,
        );
        self.functions[function].slots = slots.clone();
        self.give_entity(member, rule.entity, function.0 as Value);
    }

    /// A constant number that is at least `least`.
    pub(super) fn number_from(
        &mut self,
        least: Value,
        value: &'a Expr<'a>,
        what: &str,
        scope: Scope,
    ) -> Value {
        let (number, ty) = self.constant_value(value, scope, Some(Ty::INT));
        if number < least && !ty.is_error() {
            self.report(
                codes::BAD_NUMBER.at(value.span, format!("{what} must be at least {least}.")),
            );
        }
        number
    }
}
