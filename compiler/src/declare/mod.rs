//! Builds the model from the declarations: everything but the code in their bodies.

mod barriers;
mod collect;
mod commands;
mod events;
mod exits;
mod gathers;
mod handler_names;
mod handlers;
mod hierarchy;
mod members;
mod numbering;
mod patterns;
mod placement;
mod positions;
mod renames;
mod replacements;
mod rule;
mod settings;
mod signatures;
mod story;
mod stray_lines;
mod subscriptions;
mod timers;
mod verb_bodies;
mod verbs;

use std::ops::RangeFrom;

use advc_syntax::Span;
use advc_syntax::ast::{self, DeclarationKind};
use rustc_hash::FxHashMap;

use crate::codes;
use crate::model::{ClassId, Filter, MemberId, Model, Origin, Scope, Sort, Trigger, VerbId};

/// It is false if the library lacks something that the later passes need.
pub fn declare<'a>(model: &mut Model<'a>, files: &'a [ast::File<'a>]) -> bool {
    let collected = collect::collect(model, files);
    if !model.find_core() || !model.build_hierarchy(&collected) {
        return false;
    }
    model.declare_signatures(&collected);
    model.declare_verbs(&collected);
    model.declare_members();
    if !model.check_core_parts() {
        return false;
    }
    model.settle_defaults();

    // Exits and handlers ask about directions, verbs and the story, so things come last.
    let things = model.classes[model.core.thing].order.end as usize;
    let order = model.class_order.clone();
    let (class, seen, numbers) = Default::default();
    let mut filler = Filler { model, class, seen, numbers };
    order[things..].iter().for_each(|class| filler.fill(*class));
    filler.model.finish_story(&collected);
    filler.model.finish_verbs(&collected);
    order[..things].iter().for_each(|class| filler.fill(*class));

    model.finish_exits();
    model.finish_barriers();
    model.finish_gathers();
    model.finish_timers();
    model.check_holders();
    model.check_required_values();
    model.declare_renames(&collected);
    true
}

/// Works through the lines of one class at a time.
struct Filler<'m, 'a> {
    model: &'m mut Model<'a>,
    class: ClassId,
    /// The rules of this class so far.
    seen: FxHashMap<(Scope, RuleKey<'a>), Span>,
    /// The numbers that are left for each name that they share.
    numbers: FxHashMap<(Scope, String), RangeFrom<u32>>,
}

/// What makes two rules of one class the same rule.
#[derive(PartialEq, Eq, Hash)]
enum RuleKey<'a> {
    Handler {
        phase: &'a str,
        trigger: Trigger,
        about: Option<Filter>,
        filter: Option<Filter>,
        by: Vec<Filter>,
    },
    Reaction(MemberId, Vec<Filter>),
    Command {
        patterns: &'a str,
        when: Option<&'a str>,
    },
    Subscription {
        verb: VerbId,
        serves: bool,
        with: Vec<Filter>,
    },
    /// A stable name, so that the next rule to want it is numbered.
    Named(String),
}

impl<'a> Filler<'_, 'a> {
    fn fill(&mut self, class: ClassId) {
        self.class = class;
        if !self.seen.is_empty() {
            (self.seen, self.numbers) = Default::default();
        }
        self.heading();
        // A handler may ask what the class starts with, so rules come after values.
        for rules in [false, true] {
            for index in 0..self.model.classes[class].blocks.len() {
                let block = self.model.classes[class].blocks[index];
                for declaration in block.members {
                    let name = ast::Name { text: "", span: declaration.span };
                    let origin = Origin { name, scope: block.scope, declaration };
                    match rules {
                        true => self.rule(origin),
                        false => self.value(origin, block.declares_on.unwrap_or(class)),
                    }
                }
            }
        }
    }

    fn rule(&mut self, origin: Origin<'a>) {
        match &origin.declaration.kind {
            DeclarationKind::Exit(exit) => self.exit(exit, origin),
            DeclarationKind::Barrier(barrier) => self.barrier(barrier, origin),
            DeclarationKind::Handler(handler) => self.handler(handler, origin),
            DeclarationKind::Command(command) => self.command(command, origin),
            DeclarationKind::Subscription(subscription) => self.subscription(subscription, origin),
            DeclarationKind::Timer(timer) => self.timer(timer, origin),
            DeclarationKind::Reaction(reaction) => self.reaction(reaction, origin),
            _ => {}
        }
    }

    fn is_verb(&self) -> bool {
        matches!(self.model.classes[self.class].sort, Sort::Verb(_))
    }

    /// Reports a rule that this class has already.
    fn check_unique(&mut self, key: RuleKey<'a>, what: &str, span: Span, scope: Scope) {
        if let Some(first) = self.seen.insert((scope, key), span) {
            let owner = self.model.classes[self.class].origin.name.text;
            let twice = codes::DECLARED_TWICE.at(span, format!("`{owner}` has {what} twice."));
            self.model
                .report(twice.related(first, "The first is here.").help("Join the two into one."));
        }
    }

    /// `name`, or `name 2` and so on if this class has a rule of that name already.
    fn numbered(&mut self, name: String, scope: Scope) -> String {
        let mut is_free = |name: &String| {
            self.seen.insert((scope, RuleKey::Named(name.clone())), Span::default()).is_none()
        };
        if is_free(&name) {
            return name;
        }
        let numbers = self.numbers.entry((scope, name.clone())).or_insert(2..);
        numbers.map(|number| format!("{name} {number}")).find(is_free).unwrap_or_default()
    }
}
