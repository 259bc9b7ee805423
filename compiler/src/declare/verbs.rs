//! Verbs: their slots, the story's changes to the library's, and which can be typed.

use advc_syntax::Span;
use advc_syntax::ast::{DeclarationKind, Modifier};
use advc_vm::image::{self, Role};

use super::collect::Collected;
use crate::codes;
use crate::model::*;

impl<'a> Model<'a> {
    pub(super) fn declare_verbs(&mut self, collected: &Collected<'a>) {
        let mut slots: Vec<Vec<Slot>> = Vec::new();
        for verb in VerbId::all(&self.verbs) {
            let lines: Vec<_> = self.syntax_lines(verb).collect();
            let origin = self.origin(Symbol::Verb(verb));
            if lines.is_empty() && origin.scope != Scope::LIBRARY {
                let id = origin.name.text;
                let untypeable = codes::INCOMPLETE.at(
                    origin.name.span,
                    format!("`{id}` has no `syntax`, so nobody could type it."),
                );
                self.report_absence(
                    untypeable.help(format!("Add a line such as `syntax \"{id} <target>\"`.")),
                );
                self.broken.insert("target");
                self.has_holes = true;
            }
            slots.push(self.slots_of(&lines));
        }
        let mut changes: Vec<_> = (collected.amendments.iter())
            .filter_map(|origin| match &origin.declaration.kind {
                DeclarationKind::Verb(written) | DeclarationKind::ExtendVerb(written) => {
                    Some((written, origin))
                }
                _ => None,
            })
            .collect();
        changes.sort_by_key(|(_, origin)| {
            (origin.scope.standing(), !origin.declaration.has(Modifier::Replace))
        });
        for (written, origin) in changes {
            let Some(verb) = self.resolve_verb(written.id, origin.scope) else { continue };
            let block = Block { scope: origin.scope, members: &written.members, declares_on: None };
            for (line, scope) in block.syntax_lines() {
                self.extend_slots(&mut slots[verb.0 as usize], line, scope);
            }
            let class = &mut self.classes[self.verbs[verb].class];
            if origin.declaration.has(Modifier::Replace) {
                class.blocks.clear();
                class.origin.declaration = origin.declaration;
            }
            class.blocks.push(block);
        }
        for (verb, slots) in VerbId::all(&self.verbs).zip(slots) {
            self.verbs[verb].slots = slots.into();
            self.rules.stems.entry(pascal_case(self.verb_id(verb))).or_default().push(verb);
        }
        VerbId::all(&self.verbs).for_each(|verb| self.check_handler_names(verb));
    }

    /// Settles which verbs can be typed, and fills in each verb's entity and grammar.
    pub(super) fn finish_verbs(&mut self, collected: &Collected<'a>) {
        if let Some(list) = self.core_initial(self.core.story, "verbs") {
            let listed = self.elements_of(list).to_vec();
            for verb in VerbId::all(&self.verbs) {
                let is_optional = self.origin(Symbol::Verb(verb)).scope == Scope::LIBRARY
                    && !self.verbs[verb].meta;
                self.verbs[verb].typeable = !is_optional || listed.contains(&self.verb_value(verb));
            }
        }
        for origin in &collected.amendments {
            let DeclarationKind::Disable(names) = &origin.declaration.kind else { continue };
            for name in names {
                if let Some(verb) = self.resolve_verb(*name, origin.scope) {
                    self.verbs[verb].typeable = false;
                }
            }
        }
        VerbId::all(&self.verbs).for_each(|verb| self.find_effect(verb));

        let mut by_entity: Vec<VerbId> = VerbId::all(&self.verbs).collect();
        by_entity.sort_by_key(|verb| self.verb_value(*verb));
        for verb in by_entity {
            self.fill_verb(verb);
            let slots = self.verbs[verb].slots.clone();
            for (line, scope) in
                self.syntax_lines(verb).filter(|_| self.verbs[verb].typeable).collect::<Vec<_>>()
            {
                let origin = if scope == Scope::LIBRARY {
                    image::Origin::Library
                } else {
                    image::Origin::Story
                };
                self.add_grammar(self.verb_value(verb), origin, &slots, line, scope);
            }
        }
    }

    fn find_effect(&mut self, verb: VerbId) {
        let is_effect = |kind: &DeclarationKind| {
            matches!(kind, DeclarationKind::Sets(..) | DeclarationKind::Connects(_))
        };
        let Some(Origin { declaration, scope, .. }) = self.verb_line(verb, is_effect) else {
            return;
        };
        let word = self.first_word(declaration.span);
        match &declaration.kind {
            DeclarationKind::Sets(flag, on) => {
                let effect = if *on { VerbEffect::Sets } else { VerbEffect::Clears };
                self.verbs[verb].effect = self.resolve_flag(flag, scope).map(effect);
                self.require_slots(verb, &[Role::Target], word);
            }
            DeclarationKind::Connects(partner) => {
                if let Some(undoing) = self.resolve_verb(*partner, scope) {
                    self.verbs[verb].effect = Some(VerbEffect::Connects(undoing));
                    self.verbs[undoing].effect = Some(VerbEffect::Disconnects(verb));
                }
                self.require_slots(verb, &[Role::Target, Role::Item], word);
            }
            _ => {}
        }
        self.has_holes |= self.verbs[verb].effect.is_none();
    }

    fn require_slots(&mut self, verb: VerbId, roles: &[Role], span: Span) {
        if let Some(role) = roles.iter().find(|role| self.verbs[verb].slot(**role).is_none()) {
            self.report_missing_role(verb, *role, span);
        }
    }

    pub(super) fn report_missing_role(&mut self, verb: VerbId, role: Role, span: Span) {
        let (id, role) = (self.verb_id(verb), role_name(role));
        if !self.broken.contains(role) {
            let lacks =
                codes::MISSING_ROLE.at(span, format!("No syntax line of `{id}` has `<{role}>`."));
            self.report(
                lacks.help(format!("Give the verb one, such as `syntax \"{id} … <{role}>\"`.")),
            );
        }
    }

    /// Whether a verb can have handlers and subscriptions. If not, that is reported.
    pub(super) fn check_handled(&mut self, verb: VerbId, span: Span, scope: Scope) -> bool {
        let id = self.verb_id(verb);
        let (message, help) = match self.verbs[verb] {
            Verb { meta: true, .. } => (
                "is a meta verb, which is outside the world",
                format!("Change it with `extend verb {id}`."),
            ),
            Verb { typeable: false, .. } if scope != Scope::LIBRARY => (
                "is not one of this story's verbs",
                format!("Add `{id}` to the story's `verbs`, or stop disabling it."),
            ),
            _ => return true,
        };
        self.report(codes::VERB_NOT_HANDLED.at(span, format!("`{id}` {message}.")).help(help));
        false
    }
}
