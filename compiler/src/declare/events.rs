//! `when`: a class's reactions to the events of its kinds.

use advc_syntax::ast::{self, DeclarationKind};
use advc_vm::image::Value;

use super::{Filler, RuleKey};
use crate::codes;
use crate::model::*;
use crate::wording::offer;

impl<'a> Filler<'_, 'a> {
    pub(super) fn reaction(&mut self, written: &'a ast::Reaction<'a>, origin: Origin<'a>) {
        let (class, scope) = (self.class, origin.scope);
        let Some((member, declared)) = self.event(written.event, scope) else { return };
        let event = self.model.members[member].origin;
        let by = match &event.declaration.kind {
            DeclarationKind::Event(declared) if written.by.is_empty() => {
                self.model.resolve_filters(&declared.by, event.scope)
            }
            _ => self.model.resolve_filters(&written.by, scope),
        };
        let name = format!("when {}", written.event.text);
        self.check_unique(
            RuleKey::Reaction(member, by.clone()),
            &format!("`{name}`"),
            written.event.span,
            scope,
        );
        let name = self.numbered(name, scope);

        let model = &mut *self.model;
        let mut parameters = model.functions[declared].parameters.to_vec();
        parameters[0].ty = model.class_type(class);
        let parameters: Parameters = parameters.into();
        let filter = (!by.is_empty()).then_some(Step::Among(Subject::Actor, by));
        let steps = filter.into_iter().chain([Step::Run(
            (&written.body).into(),
            Duty::Reaction("`when`"),
            scope,
        )]);
        let name = model.stable_member_name(class, &name, scope);
        let mut function = model.add_function(
            origin,
            name.clone(),
            parameters.clone(),
            Ty::NOTHING,
            steps.collect(),
        );
        // Every reaction runs: the kinds' first, then this one.
        if let Some(earlier) = model
            .initial(member, class)
            .map(|it| FunctionId(it as u32))
            .filter(|it| *it != declared)
        {
            let both = vec![Step::Call(earlier), Step::Call(function)];
            function = model.add_function(origin, name, parameters, Ty::NOTHING, both);
        }
        model.derive(member, class, function.0 as Value);
    }

    fn event(&mut self, name: ast::Name<'a>, scope: Scope) -> Option<(MemberId, FunctionId)> {
        let model = &mut *self.model;
        // A story's flag or property does not hide the library's event of the same name.
        for member in [scope, Scope::LIBRARY]
            .into_iter()
            .filter_map(|from| model.member(self.class, name.text, from))
        {
            if let MemberKind::Event(declared) = model.members[member].kind {
                model.refer(name.span, Symbol::Member(member));
                return Some((member, declared));
            }
        }
        if !model.classes[self.class].broken && !model.broken.contains(name.text) {
            let owner = model.classes[self.class].origin.name.text;
            let unknown = codes::UNKNOWN_MEMBER
                .at(name.span, format!("`{owner}` has no event called `{}`.", name.text));
            let events = model
                .members_of(self.class, scope)
                .filter(|member| matches!(member.kind, MemberKind::Event(_)));
            let unknown = offer(unknown, name.text, events.map(|event| event.origin.name.text));
            model.report(unknown);
        }
        None
    }
}
