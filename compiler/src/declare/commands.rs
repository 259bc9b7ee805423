//! Commands: a pattern with a body.

use std::sync::Arc;

use advc_syntax::ast::{self, Expr, ExprKind, Operator, Pattern};
use advc_vm::image::{self, Value};

use super::patterns::phrase;
use super::rule::Rule;
use super::{Filler, RuleKey};
use crate::effects::Demand;
use crate::model::*;

impl<'a> Filler<'_, 'a> {
    pub(super) fn command(&mut self, written: &'a ast::Command<'a>, origin: Origin<'a>) {
        let (kind, scope) = (self.model.core.command, origin.scope);
        let Some(first) = written.patterns.first().filter(|_| self.admits(kind, origin)) else {
            return;
        };
        let (patterns, phrase) = (self.model.patterns_text(written), phrase(first));
        let when = written.when.as_ref().map(|test| self.model.sources.text(test.span));
        self.check_unique(RuleKey::Command { patterns, when }, "this command", first.span, scope);
        // One with a test comes before one without, which would hide it.
        let rank = Rank::from(2 - scope.standing()) << 1 | Rank::from(when.is_none());
        let rule = self.new_rule(kind, format!("command {phrase}"), rank, origin);

        let model = &mut *self.model;
        let lines: Vec<_> = written.patterns.iter().map(|line| (line, scope)).collect();
        let slots: Arc<[Slot]> = model.slots_of(&lines).into();
        let pattern = model.pattern(patterns, &slots, &lines, origin);
        if self.class == model.core.everywhere {
            model.rules.everywhere_commands.push((pattern, rank, rule.entity));
        }
        let list =
            model.constant(model.members[model.core_member(kind, "patterns")].ty, &[pattern]);
        model.put(rule, "patterns", list);
        let phrase = model.string(phrase);
        model.put(rule, "phrase", phrase as Value);
        if let Some(help) = &written.help {
            let help = model.constant_value(help, scope, Some(Ty::TEXT)).0;
            model.put(rule, "help", help);
        }
        let priority = written
            .priority
            .as_ref()
            .map_or(0, |value| model.constant_value(value, scope, Some(Ty::INT)).0);
        model.put(rule, "priority", priority);
        model.rules.commands.push(Command { owner: self.class, priority, written });
        if let Some(takes) = &written.takes {
            let takes = model.number_from(0, takes, "The number of turns", scope);
            model.put(rule, "takes", takes);
        }

        let mut tests = Vec::new();
        written.when.iter().for_each(|test| conjuncts(test, &mut tests));
        let step = |test: &&'a Expr<'a>| Step::Test(test, Demand::When, scope);
        let on_input =
            |name: &str| name == "line" || slots.iter().any(|slot| slot.name.text == name);
        let general = tests
            .iter()
            .filter(|test| !model.mentions(test, on_input))
            .map(step)
            .collect::<Vec<_>>();
        // The whole test is repeated wherever what it narrows may be relied on.
        let whole: Vec<Step> = tests.iter().map(step).collect();
        if general.len() < whole.len() {
            model.put_code(rule, "matches", &slots, whole.clone());
        }
        model.put_code(rule, "available", &slots, general);
        let narrowing = whole
            .into_iter()
            .filter(|_| written.when.as_ref().is_some_and(|test| model.may_narrow(test)));
        let steps =
            narrowing.chain([Step::Run((&written.body).into(), Duty::Command, scope)]).collect();
        model.put_code(rule, "run", &slots, steps);
    }
}

impl<'a> Model<'a> {
    /// The source of a command's patterns, which commands that are written alike have in common.
    pub(super) fn patterns_text(&self, command: &ast::Command<'a>) -> &'a str {
        let ends = command.patterns.first().zip(command.patterns.last());
        ends.map_or("", |(first, last)| self.sources.text(first.span.to(last.span)))
    }

    /// The entity that stands for some patterns. Sharing it keeps the grammar small however many rooms have them.
    fn pattern(
        &mut self,
        text: &'a str,
        slots: &Arc<[Slot<'a>]>,
        lines: &[(&'a Pattern<'a>, Scope)],
        origin: Origin<'a>,
    ) -> Value {
        if let Some(known) = self.rules.patterns.get(&(origin.scope, text)) {
            return *known;
        }
        let kind = self.core.pattern;
        let rule = Rule { kind, entity: self.next_rule(kind), owner: kind, origin };
        self.name_rule(rule, text.to_owned());
        self.put_slots(rule, slots, lines);
        for (line, scope) in lines {
            self.add_grammar(rule.entity, image::Origin::Command, slots, line, *scope);
        }
        self.rules.patterns.insert((origin.scope, text), rule.entity);
        rule.entity
    }

    fn mentions(&self, test: &Expr<'a>, is_wanted: impl Fn(&str) -> bool) -> bool {
        crate::walk::any_expr(
            test,
            &mut |part| matches!(part.kind, ExprKind::Name(name) if is_wanted(name.text)),
        )
    }

    /// Whether a test can tell code after it anything about a type.
    pub(super) fn may_narrow(&self, test: &Expr<'a>) -> bool {
        crate::walk::any_expr(test, &mut |part| {
            matches!(part.kind, ExprKind::None | ExprKind::Is(..))
        })
    }
}

/// The tests that `and` joins.
fn conjuncts<'a>(test: &'a Expr<'a>, found: &mut Vec<&'a Expr<'a>>) {
    match &test.kind {
        ExprKind::Binary(Operator::And, left, right) => {
            [left, right].into_iter().for_each(|side| conjuncts(side, found))
        }
        _ => found.push(test),
    }
}
