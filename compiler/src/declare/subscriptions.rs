//! `accepts` and `serves`: which things a verb with an effect works on, and with what.

use advc_syntax::ast;
use advc_vm::image::Role;

use super::{Filler, RuleKey};
use crate::codes;
use crate::model::*;

impl<'a> Filler<'_, 'a> {
    pub(super) fn subscription(&mut self, written: &'a ast::Subscription<'a>, origin: Origin<'a>) {
        let (kind, scope) = (self.model.core.subscription, origin.scope);
        if !self.admits(kind, origin) {
            return;
        }
        let word = if written.serves { "serves" } else { "accepts" };
        let with = self.model.resolve_filters(&written.with, scope);
        let bare = written.with.is_empty() || with.contains(&Filter::Nothing);
        let others: Vec<Filter> =
            with.iter().copied().filter(|filter| *filter != Filter::Nothing).collect();
        for name in &written.verbs {
            let rule = self.new_rule(kind, format!("{word} {}", name.text), 0, origin);
            let Some(verb) = self.model.resolve_verb(*name, scope) else { continue };
            let key = RuleKey::Subscription { verb, serves: written.serves, with: with.clone() };
            self.check_unique(key, &format!("`{word} {}`", name.text), name.span, scope);
            let model = &mut *self.model;
            model.check_subscribable(
                verb,
                *name,
                written.serves || !(bare && others.is_empty()),
                scope,
            );
            let lines = if written.serves {
                &mut model.rules.serving
            } else {
                &mut model.rules.subscriptions
            };
            lines.push(Subscription { owner: self.class, verb, with: with.clone() });
            model.put(rule, "verb", model.verb_value(verb));
            for (member, holds) in [
                ("serves", written.serves),
                ("bare", bare),
                ("once", written.once),
                ("learned", written.learned),
            ] {
                model.put_if(rule, member, holds);
            }
            if !others.is_empty() {
                let no_slots = model.tables.no_slots.clone();
                model.put_code(
                    rule,
                    "admits",
                    &no_slots,
                    vec![Step::Among(Subject::Parameter(1), others.clone())],
                );
            }
        }
    }
}

impl<'a> Model<'a> {
    fn check_subscribable(
        &mut self,
        verb: VerbId,
        name: ast::Name<'a>,
        needs_item: bool,
        scope: Scope,
    ) {
        let id = name.text;
        if !self.check_handled(verb, name.span, scope) {
        } else if self.verbs[verb].effect.is_none() {
            let message = format!(
                "`{id}` does not set, clear or connect anything, so there is nothing to subscribe to."
            );
            let help = format!(
                "Give the verb a line such as `sets …`, or write the handler `on{}`.",
                pascal_case(id)
            );
            self.report_absence(codes::BAD_SUBSCRIPTION.at(name.span, message).help(help));
        } else if needs_item && self.verbs[verb].slot(Role::Item).is_none() {
            self.report_missing_role(verb, Role::Item, name.span);
        }
    }
}
