//! `every` and `timer`.

use advc_syntax::ast;
use advc_vm::image::Value;

use super::Filler;
use super::rule::Rule;
use crate::effects::Demand;
use crate::model::*;

impl<'a> Filler<'_, 'a> {
    pub(super) fn timer(&mut self, written: &'a ast::Timer<'a>, origin: Origin<'a>) {
        let (kind, scope) = (self.model.core.timer, origin.scope);
        if !self.admits(kind, origin) {
            return;
        }
        let period = written.every.as_ref().map(|period| self.model.period(period, scope));
        let rule = match written.name {
            None => {
                self.new_rule(kind, format!("every {}", period.unwrap_or_default().0), 0, origin)
            }
            // A named timer has its entity already, since it is also a member.
            Some(name) => {
                let member = self.model.member(self.class, name.text, scope);
                let Some(MemberKind::Timer(entity)) =
                    member.map(|member| self.model.members[member].kind)
                else {
                    return;
                };
                self.model.gather(self.class, kind, 0, entity);
                self.model.name_rule(
                    Rule { kind, entity, owner: self.class, origin },
                    format!("timer {}", name.text),
                )
            }
        };
        let model = &mut *self.model;
        if let Some((turns, jitter)) = period {
            model.put(rule, "every", turns);
            model.put(rule, "jitter", jitter);
            model.rules.periodic.push((rule.entity, self.class));
        }
        let test = written.when.iter().map(|test| Step::Test(test, Demand::When, scope));
        let steps = test
            .chain([Step::Run((&written.body).into(), Duty::Reaction("a timer"), scope)])
            .collect();
        let no_slots = model.tables.no_slots.clone();
        model.put_code(rule, "fire", &no_slots, steps);
    }
}

impl<'a> Model<'a> {
    /// The turns and the jitter.
    pub(super) fn period(&mut self, period: &'a ast::Period<'a>, scope: Scope) -> (Value, Value) {
        let turns = self.number_from(1, &period.turns, "The number of turns", scope);
        (
            turns,
            period
                .jitter
                .as_ref()
                .map_or(0, |jitter| self.number_from(0, jitter, "The jitter", scope)),
        )
    }

    /// Lists every thing's periodic timers, so that starting a game need not look at every thing.
    pub(super) fn finish_timers(&mut self) {
        let mut countdowns = Vec::new();
        for (timer, class) in self.rules.periodic.clone() {
            let Class { first, count, .. } = self.classes[class];
            for owner in first..first + count {
                countdowns.push(self.core_record(
                    self.core.countdown,
                    &[("timer", timer), ("owner", owner as Value)],
                ));
            }
        }
        self.fill_global(self.core.periodic, &countdowns);
    }
}
