//! Barriers: who may not take an exit.

use advc_syntax::ast;

use super::Filler;
use crate::codes;
use crate::effects::Demand;
use crate::model::*;
use crate::wording::listed;

impl<'a> Filler<'_, 'a> {
    pub(super) fn barrier(&mut self, written: &'a ast::Barrier<'a>, origin: Origin<'a>) {
        let (kind, scope) = (self.model.core.barrier, origin.scope);
        if !self.admits(kind, origin) {
            return;
        }
        let rule = self.new_rule(kind, format!("barrier {}", written.way.name.text), 0, origin);
        let model = &mut *self.model;
        let (allow, deny) = (
            model.resolve_filters(&written.allow, scope),
            model.resolve_filters(&written.deny, scope),
        );
        if let Some(way) =
            model.resolve_object(&written.way, scope, model.core.direction, "direction")
        {
            model.put(rule, "way", model.classes[way].value());
            model.rules.barriers.push(Barrier {
                deny: deny.clone(),
                allow: allow.clone(),
                owner: self.class,
                way,
                span: written.way.span(),
            });
        }
        if written.deny.is_empty() {
            let span = model.first_word(origin.declaration.span);
            let useless = codes::BAD_BARRIER.at(span, "A barrier with no `deny` stops nobody.");
            model.report(useless.help(format!(
                "Say whom it stops, as in `barrier {} deny anyone`.",
                written.way.name.text
            )));
        }
        let mover = Subject::Parameter(1);
        let no_slots = model.tables.no_slots.clone();
        model.put_code(
            rule,
            "stops",
            &no_slots,
            vec![Step::Outside(mover, allow), Step::Among(mover, deny)],
        );
        let test = written.when.iter().map(|test| Step::Test(test, Demand::When, scope));
        model.put_code(rule, "active", &no_slots, test.collect());
        let text = written.text.iter().map(|text| Step::Run(Code::Value(text), Duty::Try, scope));
        model.put_code(rule, "block", &no_slots, text.collect());
    }
}

impl Model<'_> {
    /// Reports each barrier in a room that has no such exit.
    pub(super) fn finish_barriers(&mut self) {
        for Barrier { owner, way, span, .. } in self.rules.barriers.clone() {
            if !self.derives(owner, self.core.room) || self.classes[owner].is_kind() {
                continue;
            }
            let mut ways: Vec<ClassId> = self
                .lineage(owner)
                .flat_map(|class| self.exits_of(class))
                .map(|exit| exit.way)
                .collect();
            if ways.contains(&way) {
                continue;
            }
            ways.dedup();
            let name = |class: ClassId| self.classes[class].origin.name.text;
            let help = match ways.into_iter().map(name).collect::<Vec<_>>() {
                ways if ways.is_empty() => format!("Add one, as in `exit {} -> …`.", name(way)),
                ways => format!("Its exits lead {}.", listed(&ways, "and")),
            };
            let message = format!("`{}` has no exit {} to guard.", name(owner), name(way));
            self.report_absence(codes::BAD_BARRIER.at(span, message).help(help));
        }
    }
}
