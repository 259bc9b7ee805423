//! Barriers, commands and syntax lines that can never apply.

use advc_syntax::Span;
use advc_syntax::ast::{ExprKind, Pattern, PatternPart};
use rustc_hash::FxHashMap;

use super::{Linter, lowercase};
use crate::codes;
use crate::effects::Demand;
use crate::model::*;

impl<'a> Linter<'_, 'a> {
    pub(super) fn dead_rules(&mut self) {
        if !self.model.rules.barriers.is_empty() {
            let outermost = self.outermost();
            self.model
                .rules
                .barriers
                .iter()
                .for_each(|barrier| self.barrier(barrier, outermost[barrier.owner.0 as usize]));
        }
        self.commands_and_syntax();
        self.divided_patterns();
        self.tests();
    }

    fn never_applies(&mut self, span: Span, message: String, help: &str, other: Option<Span>) {
        let dead = codes::NEVER_APPLIES.at(span, message).help(help);
        self.warn(
            other.into_iter().fold(dead, |dead, other| dead.related(other, "This comes first.")),
        );
    }

    fn barrier(&mut self, barrier: &Barrier, room: ClassId) {
        let (model, way) = (self.model, self.id(barrier.way));
        let is_allowed = |denied: &Filter| {
            barrier.allow.iter().any(|allowed| match (denied, allowed) {
                (Filter::Class(denied), Filter::Class(allowed)) => model.derives(*denied, *allowed),
                _ => allowed == denied || *allowed == Filter::Anything,
            })
        };
        let stays_put =
            std::iter::successors(Some(barrier.owner), |class| model.classes[*class].holder).all(
                |class| {
                    let is_loose =
                        model.lineage(class).any(|class| model.rules.loose.contains(&class));
                    class == room
                        || !(is_loose
                            || model.derives(class, model.core.actor)
                            || ["portable", "pushable", "vehicle"]
                                .iter()
                                .any(|flag| self.starts(class, flag)))
                },
            );
        let leads_out = || {
            model
                .lineage(room)
                .flat_map(|class| model.exits_of(class))
                .any(|exit| exit.way == barrier.way && exit.to.is_some())
        };
        if barrier.deny.iter().all(is_allowed) {
            self.never_applies(
                barrier.span,
                "This barrier allows all that it denies.".to_owned(),
                "`allow` wins over `deny`: narrow it.",
                None,
            );
        } else if barrier
            .deny
            .iter()
            .all(|denied| matches!(denied, Filter::Flag(flag) if self.is_never_set(*flag)))
        {
            let help = "Give the flag to something, or take the barrier out.";
            self.never_applies(
                barrier.span,
                "Nothing ever has the flag that this denies.".to_owned(),
                help,
                None,
            );
        } else if model.derives(room, model.core.room)
            && !model.classes[room].is_kind()
            && stays_put
            && !leads_out()
        {
            let message = format!("This stays in `{}`, where no exit leads {way}.", self.id(room));
            self.never_applies(
                barrier.span,
                message,
                "Name a direction that leads out of the room.",
                None,
            );
        }
    }

    fn commands_and_syntax(&mut self) {
        let model = self.model;
        // A command that is always at hand and always answers hides whatever comes after it.
        let precedence = |command: &Command| {
            (
                command.priority,
                if Some(command.owner) == self.player() {
                    2
                } else {
                    i32::from(command.owner != model.core.everywhere)
                },
            )
        };
        let mut blankets: FxHashMap<String, ((i32, i32), Span)> = FxHashMap::default();
        for command in &model.rules.commands {
            let always_answers = command.written.when.is_none()
                && !model.sources.text(command.written.body.span()).contains("unhandled");
            if always_answers && precedence(command).1 != 1 {
                for pattern in command.written.patterns.iter().filter(|pattern| !has_slots(pattern))
                {
                    let blanket = (precedence(command), pattern.span);
                    blankets
                        .entry(wording(pattern))
                        .and_modify(|best| *best = blanket.max(*best))
                        .or_insert(blanket);
                }
            }
        }
        let hidden_by = |pattern: &Pattern, precedence| {
            blankets
                .get(&wording(pattern))
                .filter(|(other, _)| *other > precedence)
                .map(|(_, span)| *span)
        };
        let mut hidden = Vec::new();
        for command in &model.rules.commands {
            hidden.extend(command.written.patterns.iter().filter_map(|pattern| {
                Some((pattern.span, hidden_by(pattern, precedence(command))?))
            }));
        }
        for verb in VerbId::all(&model.verbs) {
            let mut seen = FxHashMap::default();
            for (line, _) in model.syntax_lines(verb).filter(|(_, scope)| *scope != Scope::LIBRARY)
            {
                let earlier = seen.insert(model.sources.text(line.span), line.span);
                hidden.extend(earlier.or(hidden_by(line, (0, -1))).map(|other| (line.span, other)));
            }
        }
        for (span, other) in hidden {
            let help = "Take one out, or give the other a `when` or an `unhandled`.";
            self.never_applies(
                span,
                "Something else always answers to these words first.".to_owned(),
                help,
                Some(other),
            );
        }
    }

    /// Reports each word of a pattern at which a player's line would be cut into two commands.
    fn divided_patterns(&mut self) {
        let model = self.model;
        let Some(ExprKind::List(dividers)) = model.library_constant("thenWords").map(|it| &it.kind)
        else {
            return;
        };
        let divides =
            |word: &str| dividers.iter().filter_map(plain_text).any(|it| it == lowercase(word));
        let lines = VerbId::all(&model.verbs).flat_map(|verb| model.syntax_lines(verb));
        let lines = lines.filter(|(_, scope)| *scope != Scope::LIBRARY).map(|(line, _)| line);
        let commands = model.rules.commands.iter().flat_map(|command| &command.written.patterns);
        for part in lines.chain(commands).flat_map(|pattern| &pattern.parts) {
            let PatternPart::Words { choices, .. } = part else { continue };
            for word in choices.iter().filter(|word| divides(word.text)) {
                let message = format!(
                    "Typing \"{}\" starts a new command, so this never matches.",
                    word.text
                );
                self.never_applies(word.span, message, "Word it another way.", None);
            }
        }
    }

    /// Reports each `when` that is `false`, or that asks only for a flag that nothing ever has.
    fn tests(&mut self) {
        let model = self.model;
        let steps = model.functions.iter().flat_map(|function| &function.steps);
        for step in steps {
            let Step::Test(test, Demand::When, scope) = *step else { continue };
            let never_holds = match &test.kind {
                _ if scope == Scope::LIBRARY => false,
                ExprKind::Bool(holds) => !holds,
                ExprKind::Member(_, name) => model
                    .member(model.core.thing, name.text, scope)
                    .is_some_and(|flag| self.is_never_set(flag)),
                _ => false,
            };
            if never_holds {
                self.never_applies(
                    test.span,
                    "This test never holds.".to_owned(),
                    "Change it, or take the line out.",
                    None,
                );
            }
        }
    }

    /// Whether a member is one of the story's flags, and no thing can ever have it.
    fn is_never_set(&self, flag: MemberId) -> bool {
        let (model, member) = (self.model, &self.model.members[flag]);
        member.kind == MemberKind::Flag
            && member.origin.scope == Scope::STORY
            && member.given.iter().all(|given| given.value == 0)
            && model.rules.touched.iter().all(|(assigned, _)| *assigned != flag)
            && model.verbs.iter().all(|verb| verb.effect != Some(VerbEffect::Sets(flag)))
    }
}

fn has_slots(pattern: &Pattern) -> bool {
    pattern.parts.iter().any(|part| matches!(part, PatternPart::Slot { .. }))
}

/// A text that is the same for patterns that match the same words.
fn wording(pattern: &Pattern) -> String {
    let parts = pattern.parts.iter().map(|part| match part {
        PatternPart::Words { choices, optional } => {
            format!("{optional}{:?}", choices.iter().map(|word| word.text).collect::<Vec<_>>())
        }
        _ => "<>".to_owned(),
    });
    parts.collect::<String>().to_lowercase()
}
