//! Turns the lines of a verb into the properties and methods of its entity.

use std::cmp::Reverse;

use advc_syntax::ast::{DeclarationKind as Line, Name, Storage, VerbPhase};

use advc_vm::image::Value;

use super::patterns::phrase;
use super::rule::Rule;
use crate::codes;
use crate::effects::Demand;
use crate::model::*;
use crate::wording::{upper_first, words_of};

impl<'a> Model<'a> {
    pub fn verb_lines(&self, verb: VerbId) -> impl Iterator<Item = Origin<'a>> {
        self.classes[self.verbs[verb].class].blocks.iter().flat_map(|block| {
            let origin = |declaration: &'a advc_syntax::ast::Declaration<'a>| Origin {
                name: Name { text: "", span: declaration.span },
                scope: block.scope,
                declaration,
            };
            block.members.iter().map(origin)
        })
    }

    /// The line of one sort that counts: a story's takes the place of the library's.
    pub(super) fn verb_line(
        &mut self,
        verb: VerbId,
        is_wanted: impl Fn(&Line) -> bool,
    ) -> Option<Origin<'a>> {
        let mut lines = self.verb_lines(verb).filter(|line| is_wanted(&line.declaration.kind));
        let (mut last, mut clash) = (lines.next()?, None);
        for line in lines {
            clash =
                clash.or((line.scope.standing() == last.scope.standing()).then_some((last, line)));
            last = line;
        }
        if let Some((first, second)) = clash {
            let span = self.first_word(second.declaration.span);
            let message = format!("`{}` has a line like this already.", self.verb_id(verb));
            let twice = codes::GIVEN_TWICE
                .at(span, message)
                .related(self.first_word(first.declaration.span), "The first is here.");
            self.report(twice.help("Join the two into one."));
        }
        Some(last)
    }

    pub(super) fn fill_verb(&mut self, verb: VerbId) {
        let Verb { class, meta, typeable, effect, .. } = self.verbs[verb];
        let (origin, slots) = (self.classes[class].origin, self.verbs[verb].slots.clone());
        let rule = Rule { kind: class, entity: self.classes[class].value(), owner: class, origin };
        if self.core_initial(class, "name").is_none_or(|label| self.text_of(label).is_empty()) {
            let label = self.string(upper_first(&words_of(origin.name.text).join(" ")));
            self.put(rule, "name", label as Value);
        }
        if let Some((line, _)) =
            self.syntax_lines(verb).min_by_key(|(_, scope)| Reverse(scope.standing()))
        {
            let phrase = self.string(phrase(line));
            self.put(rule, "phrase", phrase as Value);
        }
        self.put_if(rule, "meta", meta);
        if !typeable {
            self.put(rule, "typeable", 0);
        }
        if let Some(line) = self.verb_line(verb, |line| matches!(line, Line::Help(_)))
            && let Line::Help(text) = &line.declaration.kind
        {
            let text = self.constant_value(text, line.scope, Some(Ty::TEXT)).0;
            self.put(rule, "help", text);
        }
        if let Some(line) = self.verb_line(verb, |line| matches!(line, Line::Takes(_)))
            && let Line::Takes(turns) = &line.declaration.kind
        {
            let turns = self.number_from(0, turns, "The number of turns", line.scope);
            self.put(rule, "takes", turns);
        } else if meta {
            self.put(rule, "takes", 0);
        }
        self.put_slots(rule, &slots, &self.syntax_lines(verb).collect::<Vec<_>>());
        effect.into_iter().for_each(|effect| self.put_effect(rule, effect));
        self.put_phases(verb, rule);
    }

    fn put_effect(&mut self, rule: Rule<'a>, effect: VerbEffect) {
        let case = match effect {
            VerbEffect::Sets(_) => "sets",
            VerbEffect::Clears(_) => "clears",
            VerbEffect::Connects(_) => "connects",
            VerbEffect::Disconnects(_) => "disconnects",
        };
        self.put(rule, "effect", self.core_case(self.core.effect, case));
        match effect {
            VerbEffect::Sets(flag) | VerbEffect::Clears(flag) => {
                let no_slots = self.tables.no_slots.clone();
                self.put_code(rule, "flagOf", &no_slots, vec![Step::GetFlag(flag)]);
                self.put_code(rule, "setFlag", &no_slots, vec![Step::SetFlag(flag)]);
            }
            VerbEffect::Connects(partner) | VerbEffect::Disconnects(partner) => {
                self.put(rule, "partner", self.verb_value(partner))
            }
        }
    }

    fn phase(&mut self, verb: VerbId, phase: VerbPhase, duty: Duty) -> Option<Step<'a>> {
        let line = self
            .verb_line(verb, |line| matches!(line, Line::Phase(written, _) if *written == phase))?;
        let Line::Phase(_, body) = &line.declaration.kind else { return None };
        Some(Step::Run((&**body).into(), duty, line.scope))
    }

    fn put_phases(&mut self, verb: VerbId, rule: Rule<'a>) {
        let slots = self.verbs[verb].slots.clone();
        let mut opening = Vec::new();
        if let Some(line) = self.verb_line(verb, |line| matches!(line, Line::Needs(_)))
            && let Line::Needs(test) = &line.declaration.kind
        {
            let step = Step::Test(test, Demand::Needs, line.scope);
            // It holds when the verb's own code runs, and testing it again lets that code rely on it.
            opening.extend(self.may_narrow(test).then(|| step.clone()));
            self.put_code(rule, "applies", &slots, vec![step]);
        }
        opening.extend(self.verb_lines(verb).filter_map(|line| match &line.declaration.kind {
            Line::Variable(variable) if variable.storage == Storage::Let => {
                Some(Step::Let(variable, line.scope))
            }
            _ => None,
        }));

        if let Some(check) = self.phase(verb, VerbPhase::Try, Duty::Try) {
            self.put_code(rule, "check", &slots, opening.iter().cloned().chain([check]).collect());
        }
        let effect = self.verbs[verb].effect.map(|_| Step::Call(self.core.apply_effect));
        let on = self.phase(verb, VerbPhase::On, Duty::On);
        let report = self.phase(verb, VerbPhase::Report, Duty::Reaction("`report`"));
        if effect.is_some() || on.is_some() || report.is_some() {
            self.verbs[verb].works = !matches!(on, Some(Step::Run(Code::Value(_), ..)));
            self.put_if(
                rule,
                "ownWork",
                self.verbs[verb].works && rule.origin.scope != Scope::LIBRARY,
            );
            self.put(rule, "works", 1);
            let reporting = [
                Step::StopIf(self.core.report_handled),
                report.unwrap_or(Step::Call(self.core.report_plainly)),
            ];
            self.put_code(
                rule,
                "work",
                &slots,
                opening.into_iter().chain(effect).chain(on).chain(reporting).collect(),
            );
        }
        let fallback = self.phase(verb, VerbPhase::Otherwise, Duty::On);
        self.put_code(rule, "fallback", &slots, fallback.into_iter().collect());
    }
}
