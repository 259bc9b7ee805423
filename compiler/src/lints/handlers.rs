//! Handlers that can never run, or that are on the wrong thing.

use advc_syntax::ast::{DeclarationKind, Expr, ExprKind, Operator, PatternPart, VerbPhase};
use advc_vm::image::{Op, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Linter;
use crate::codes;
use crate::model::*;

fn is_named(expr: &Expr, wanted: &str) -> bool {
    matches!(expr.kind, ExprKind::Name(name) if name.text == wanted)
}

impl<'a> Linter<'_, 'a> {
    pub(super) fn handlers(&mut self) {
        let rules = &self.model.rules;
        // The verbs that a handler on something other than the target may carry out. `None` is any with an item.
        let worked_elsewhere: FxHashSet<Option<VerbId>> =
            (rules.handlers.iter().filter(|it| it.may_work() && it.role != "target"))
                .map(Handler::verb)
                .collect();
        let accepted = rules
            .subscriptions
            .iter()
            .flat_map(|line| line.with.iter().map(|filter| (line.verb, *filter)));
        let filtered = rules.handlers.iter().filter_map(|it| match it.trigger {
            Trigger::Verb(verb, Form::Item) => Some((verb, it.filter?)),
            _ => None,
        });
        let serving = rules.serving.iter().map(|line| (line.verb, Filter::Class(line.owner)));
        let items: FxHashSet<(VerbId, Filter)> = accepted.chain(filtered).chain(serving).collect();

        // The first of each thing's handlers that meets every use of a verb with a string.
        let speaking =
            rules.handlers.iter().rev().filter(|it| it.only_speaks && it.is_unconditional());
        let blankets: FxHashMap<_, _> = speaking
            .filter_map(|it| match it.trigger {
                Trigger::Verb(verb, Form::Plain) => Some(((it.owner, it.phase, verb), it)),
                _ => None,
            })
            .collect();

        self.fallbacks();
        let mut worked_here = FxHashMap::default();
        for handler in rules.handlers.iter().filter(|it| it.role == "target" && it.for_player) {
            let Trigger::Verb(verb, form) = handler.trigger else { continue };
            let blanket = |phase| blankets.get(&(handler.owner, phase, verb)).copied();
            let is_reaction = matches!(handler.phase, "report" | "after");
            let mut worked = || {
                let known = worked_here.entry((handler.owner, verb));
                *known.or_insert_with(|| self.is_worked_by_handler(handler.owner, verb))
                    || worked_elsewhere.contains(&Some(verb))
                    || worked_elsewhere.contains(&None)
            };
            if let Some(refusal) = blanket("try").filter(|_| is_reaction || handler.phase == "on") {
                let dead = codes::NEVER_APPLIES
                    .at(handler.name.span, "Another handler always refuses this action first.");
                self.warn(
                    dead.related(refusal.name.span, "A string in `try` refuses.")
                        .help("Give that one a block with a test, or take this one out."),
                );
            } else if is_reaction && !worked() {
                self.check_success(handler, verb, blanket("on"));
            }
            if handler.phase == "on"
                && handler.claims_success
                && form == Form::Plain
                && self.would_change(handler.owner, verb)
            {
                let (verb_id, stem) =
                    (self.model.verb_id(verb), pascal_case(self.model.verb_id(verb)));
                let message = format!(
                    "This takes the place of what `{verb_id}` does, so nothing happens but the words."
                );
                let help = format!(
                    "Write `report{stem}` to reword the reply, `after{stem}` to add to it, or `try{stem} \"…\"` to refuse."
                );
                self.warn(codes::ONLY_TALKS.at(handler.name.span, message).help(help));
            }
            if form == Form::Plain && self.is_likely_item(handler, verb, &items) {
                let (id, verb_id) = (self.id(handler.owner), self.model.verb_id(verb));
                let message = format!(
                    "This runs when `{id}` is the target of `{verb_id}`, but it is more likely to be the item."
                );
                self.warn(
                    codes::LIKELY_ITEM
                        .at(handler.name.span, message)
                        .suggest(&format!("{}AsItem", handler.name.text)),
                );
            }
        }
    }

    /// Reports each `on` in `everywhere` for a verb that always answers for itself.
    fn fallbacks(&mut self) {
        let model = self.model;
        for handler in model.handlers_of(model.core.everywhere).iter().filter(|it| it.phase == "on")
        {
            let Some(verb) = handler.verb() else { continue };
            let may_pass = model
                .verb_lines(verb)
                .any(|line| model.sources.text(line.declaration.span).contains("unhandled"));
            if model.verbs[verb].works
                && model.verbs[verb].effect.is_none()
                && self.needs(verb).is_none()
                && !may_pass
            {
                let id = model.verb_id(verb);
                let message = format!(
                    "In `everywhere` this is only a fallback, and `{id}` always answers first."
                );
                let help = format!(
                    "Write `before{}` or `try{0}`, or change the verb with `extend verb {id}`.",
                    pascal_case(id)
                );
                self.warn(codes::NEVER_APPLIES.at(handler.name.span, message).help(help));
            }
        }
    }

    /// Whether a verb, left to itself, would surely change a target of this class as it starts.
    fn would_change(&self, class: ClassId, verb: VerbId) -> bool {
        let model = self.model;
        if model.verbs[verb].effect.is_some() {
            return model.subscriptions_of(class).iter().any(|line| line.verb == verb);
        }
        let has = |wanted| {
            model.verb_lines(verb).any(|line| matches!(line.declaration.kind, DeclarationKind::Phase(phase, _) if phase == wanted))
        };
        has(VerbPhase::On)
            && has(VerbPhase::Report)
            && self.needs(verb).is_some_and(|(test, _)| self.holds_at_start(test, class))
    }

    fn needs(&self, verb: VerbId) -> Option<(&'a Expr<'a>, Scope)> {
        let tests = self.model.verb_lines(verb).filter_map(|line| match &line.declaration.kind {
            DeclarationKind::Needs(test) => Some((test, line.scope)),
            _ => None,
        });
        tests.last()
    }

    fn holds_at_start(&self, test: &Expr<'a>, class: ClassId) -> bool {
        match &test.kind {
            ExprKind::Binary(Operator::Or, a, b) => {
                self.holds_at_start(a, class) || self.holds_at_start(b, class)
            }
            ExprKind::Member(base, flag) => {
                is_named(base, "target") && self.starts(class, flag.text)
            }
            _ => false,
        }
    }

    fn is_worked_by_handler(&self, owner: ClassId, verb: VerbId) -> bool {
        let related =
            self.model.lineage(owner).chain(self.model.derived_from(owner).iter().copied());
        related
            .flat_map(|class| self.model.handlers_of(class))
            .any(|it| it.may_work() && it.verb().is_none_or(|named| named == verb))
    }

    /// Reports a reaction to an action that no handler carries out, if the verb itself does not either.
    fn check_success(&mut self, reaction: &Handler, verb: VerbId, failing: Option<&Handler>) {
        let (id, on) =
            (self.id(reaction.owner), format!("on{}", pascal_case(self.model.verb_id(verb))));
        let never = |why: String| {
            codes::NEVER_SUCCEEDS
                .at(reaction.name.span, format!("This runs only on success, but {why}."))
        };
        let warning = if let Some(failing) = failing {
            let fails = never(format!("`{on}` always fails"))
                .related(failing.name.span, "A string in `on` fails.");
            fails.help(format!("Write `{on} {{ say \"…\" }}`, which succeeds."))
        } else if !self.model.verbs[verb].works {
            never("nothing carries the action out".to_owned())
                .help(format!("Write this code in `{on}` instead."))
        } else if self.is_unsubscribed(reaction.owner, verb) {
            let verb_id = self.model.verb_id(verb);
            never(format!("`{verb_id}` works only on things that accept it, and `{id}` does not"))
                .help(format!("Add `accepts {verb_id}` to `{id}`."))
        } else if let Some((test, _)) =
            self.needs(verb).filter(|(test, scope)| !self.may_hold(test, reaction.owner, *scope))
        {
            let lacks = never(format!(
                "the verb needs `{}`, which never holds for `{id}`",
                self.model.sources.text(test.span)
            ));
            lacks.help(format!("Give `{id}` that flag, or write this code in `{on}`."))
        } else {
            return;
        };
        self.warn(warning);
    }

    /// Whether a verb works only by subscription, and none could cover a target of this class.
    fn is_unsubscribed(&self, class: ClassId, verb: VerbId) -> bool {
        let model = self.model;
        let mut lines = model.verb_lines(verb).map(|line| &line.declaration.kind);
        let mut related = model.lineage(class).chain(model.derived_from(class).iter().copied());
        matches!(model.verbs[verb].effect, Some(VerbEffect::Sets(_) | VerbEffect::Clears(_)))
            && !lines.any(
                |line| matches!(line, DeclarationKind::Function(it) if it.name.text == "suits"),
            )
            && !model.rules.serving.iter().any(|line| line.verb == verb && !line.with.is_empty())
            && !related
                .any(|class| model.subscriptions_of(class).iter().any(|line| line.verb == verb))
    }

    /// It is false only if a verb's `needs` could never hold with a target of this class.
    fn may_hold(&self, test: &Expr<'a>, class: ClassId, scope: Scope) -> bool {
        let model = self.model;
        match &test.kind {
            ExprKind::Binary(Operator::Or, a, b) => {
                self.may_hold(a, class, scope) || self.may_hold(b, class, scope)
            }
            ExprKind::Binary(Operator::And, a, b) => {
                self.may_hold(a, class, scope) && self.may_hold(b, class, scope)
            }
            ExprKind::Binary(Operator::Equal, a, b)
                if is_named(a, "target") && is_named(b, "actor") =>
            {
                self.objects(class).any(|object| model.derives(object, model.core.actor))
            }
            ExprKind::Member(base, name) if is_named(base, "target") => {
                match model.member(model.core.thing, name.text, scope) {
                    Some(flag) if model.members[flag].kind == MemberKind::Flag => {
                        let mut related =
                            model.lineage(class).chain(model.derived_from(class).iter().copied());
                        related.any(|class| model.rules.touched.contains(&(flag, class)))
                            || self
                                .objects(class)
                                .any(|object| model.initial(flag, object) == Some(1))
                            || self.library_assigns(flag)
                    }
                    _ => true,
                }
            }
            _ => true,
        }
    }

    fn library_assigns(&self, flag: MemberId) -> bool {
        let model = self.model;
        let assigned = self.library_flags.get_or_init(|| {
            let functions = model.functions.iter().zip(&model.compiled);
            let library = functions.filter(|(function, _)| function.origin.scope == Scope::LIBRARY);
            let code = library.flat_map(|(_, compiled)| &compiled.code);
            code.filter_map(
                |it| if let Op::SetFlag(_, _, flag) = it.op() { Some(flag) } else { None },
            )
            .collect()
        });
        assigned.contains(&(model.members[flag].slot as u16))
    }

    fn is_likely_item(
        &self,
        handler: &Handler,
        verb: VerbId,
        items: &FxHashSet<(VerbId, Filter)>,
    ) -> bool {
        let (model, owner) = (self.model, handler.owner);
        let Some(item) = model.verbs[verb].slot(Role::Item) else { return false };
        let accepts = model
            .lineage(owner)
            .flat_map(|class| model.subscriptions_of(class))
            .any(|line| line.verb == verb);
        let could_be_target = accepts
            || model.derives(owner, model.core.actor)
            || ["container", "surface"].iter().any(|flag| self.starts(owner, flag));
        if could_be_target
            || !self.starts(owner, "portable")
            || model.sources.text(handler.body).contains("item")
        {
            return false;
        }
        // In the library's "give <item> to <target>", a loose thing is all but always what is given.
        let first_slot = model
            .syntax_lines(verb)
            .next()
            .filter(|(_, scope)| *scope == Scope::LIBRARY)
            .and_then(|(line, _)| {
                line.parts.iter().find_map(|part| {
                    if let PatternPart::Slot { name, .. } = part { Some(name.text) } else { None }
                })
            });
        items.contains(&(verb, Filter::Class(owner)))
            || (!item.ty.optional && first_slot == Some("item"))
    }
}
