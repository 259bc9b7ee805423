//! Handlers: when each applies, and what its code can name.

use advc_syntax::ast::{self, Body};
use advc_vm::image::Role;

use super::rule::Rule;
use super::{Filler, RuleKey};
use crate::codes;
use crate::model::*;

impl Handler<'_> {
    fn form(&self) -> Form {
        match self.trigger {
            Trigger::Verb(_, form) => form,
            Trigger::Item | Trigger::AnyItem | Trigger::ItemUnhandled => Form::Item,
            _ => Form::Plain,
        }
    }

    /// The slot that its filter tests.
    fn filtered(&self) -> Role {
        if self.form() == Form::Item { Role::Item } else { Role::Target }
    }

    fn tier(&self) -> &'static str {
        match self.trigger {
            Trigger::Moving => "moving",
            _ if self.about.is_some() => "about",
            Trigger::Verb(..) | Trigger::Item => "named",
            Trigger::AnyItem => "anyItem",
            Trigger::AnyVerb => "anyVerb",
            Trigger::Unhandled | Trigger::ItemUnhandled => "last",
            Trigger::UnknownCommand => "unknownCommand",
        }
    }
}

fn only_tells(block: &ast::Block) -> bool {
    let tells = |statement: &ast::Statement| match &statement.kind {
        ast::StatementKind::Say(_) => true,
        ast::StatementKind::Expr(ast::Expr { kind: ast::ExprKind::Call(callee, _), .. }) => {
            matches!(callee.kind, ast::ExprKind::Name(name) if name.text == "award")
        }
        _ => false,
    };
    !block.statements.is_empty() && block.statements.iter().all(tells)
}

impl<'a> Filler<'_, 'a> {
    pub(super) fn handler(&mut self, written: &'a ast::Handler<'a>, origin: Origin<'a>) {
        let (kind, scope) = (self.model.core.handler, origin.scope);
        if !self.admits(kind, origin) {
            return;
        }
        let by = self.model.resolve_filters(&written.by, scope);
        for written_head in &written.heads {
            let Some(head) = self.head(written_head, written, scope) else { continue };
            let Handler { phase, trigger, about, filter, .. } = head;
            let key = RuleKey::Handler { phase, trigger, about, filter, by: by.clone() };
            let is_resolved =
                by.len() == written.by.len() && filter.is_some() == written_head.filter.is_some();
            if is_resolved {
                self.check_unique(
                    key,
                    &format!("`{}`", written_head.name.text),
                    written_head.name.span,
                    scope,
                );
            }
            let name = self.numbered(self.model.head_name(written_head, &written.by), scope);
            let model = &mut *self.model;
            let origin = Origin { name: written_head.name, ..origin };
            let rule = Rule { kind, entity: model.next_rule(kind), owner: self.class, origin };
            model.name_rule(rule, name);
            let rank = model.handler_rank(&head, scope);
            match trigger {
                Trigger::Verb(verb, _) if self.class == model.core.everywhere => {
                    model.rules.everywhere_handlers.push((
                        model.verb_value(verb),
                        rank,
                        rule.entity,
                    ));
                }
                _ => _ = model.gather(self.class, kind, rank, rule.entity),
            }
            model.fill_handler(rule, &head, &by, &written.body);
            model.rules.handlers.push(head);
        }
    }

    fn head(
        &mut self,
        written: &ast::HandlerHead<'a>,
        whole: &ast::Handler<'a>,
        scope: Scope,
    ) -> Option<Handler<'a>> {
        let (model, class) = (&mut *self.model, self.class);
        let (phase, trigger) = model.read_handler_name(written.name, scope)?;
        let about = written.about.and_then(|path| model.resolve_filter(&path, scope));
        let filter = written.filter.and_then(|path| model.resolve_filter(&path, scope));
        if about.is_some() != written.about.is_some() {
            return None;
        }
        let has_target = !matches!(trigger, Trigger::Verb(verb, _) if model.verbs[verb].slot(Role::Target).is_none());
        let mut head = Handler {
            owner: class,
            name: written.name,
            body: whole.body.span(),
            phase,
            trigger,
            about,
            filter,
            role: "place",
            for_player: whole.by.is_empty(),
            only_speaks: matches!(whole.body, Body::Value(_)),
            claims_success: matches!(&whole.body, Body::Block(block) if only_tells(block)),
        };
        if !model.derives(class, model.core.place) {
            head.role = match head.form() {
                Form::AsItem => "item",
                Form::AsTool => "tool",
                Form::AsActor => "actor",
                Form::Plain | Form::Item if has_target && about.is_none() => "target",
                _ => "enclosure",
            };
        }
        match model.fault_of(&head, written, class, has_target) {
            Some(fault) if !model.classes[class].broken => {
                model.report_absence(fault);
                None
            }
            _ => Some(head),
        }
    }
}

impl<'a> Model<'a> {
    /// Why a handler could never apply where it is written, if it could not.
    fn fault_of(
        &self,
        head: &Handler,
        written: &ast::HandlerHead<'a>,
        class: ClassId,
        has_target: bool,
    ) -> Option<advc_syntax::Diagnostic> {
        let (name, owner) = (written.name.text, self.classes[class].origin.name.text);
        let fault = |message: String| codes::BAD_HANDLER.at(written.name.span, message);
        let is_object = !self.classes[class].is_kind();
        let is_actor = self.derives(class, self.core.actor);
        let is_enterable = self.core_initial(class, "enterable") == Some(1);
        Some(match head.form() {
            _ if head.trigger.is_last_resort()
                && (class != self.core.everywhere || head.phase != "on") =>
            {
                let name = ["on", &name[head.phase.len()..]].concat();
                fault("This is the story's last resort, and has one place.".to_owned())
                    .help(format!("Write `everywhere {{ {name} … }}`."))
            }
            _ if !has_target
                && (head.about.is_some()
                    || (head.filter.is_some() && head.filtered() == Role::Target)) =>
            {
                let lacks = codes::MISSING_ROLE
                    .at(written.name.span, "No syntax line of this verb has `<target>`.");
                lacks.help(format!("Write `{name}` alone."))
            }
            Form::Plain if head.filter.is_some() && head.role != "place" => {
                fault(format!("`{name}` names no other thing for a filter to test."))
                    .help("To ask for an item, add `Item` to the name.")
            }
            _ if let Some(wanted) = self.kind_it_lacks(head, class) => {
                let wanted = self.type_name(wanted);
                fault(format!(
                    "The verb's `<{}>` is always `{wanted}`, which `{owner}` is not.",
                    head.role
                ))
                .help(format!("Declare it as `{owner}: {wanted}`."))
            }
            Form::AsActor
                if !is_actor
                    && head.role != "place"
                    && (is_object || !self.derives(self.core.actor, class)) =>
            {
                fault(format!("`{owner}` is not an actor."))
                    .help(format!("Declare it as `{owner}: Actor`."))
            }
            Form::Plain | Form::Item
                if head.role == "enclosure" && !is_enterable && head.about.is_none() =>
            {
                let message =
                    format!("This verb has no `<target>`, so it is never done to `{owner}`.");
                let lacks = codes::MISSING_ROLE.at(written.name.span, message);
                match is_actor {
                    true => lacks.suggest(&format!("{name}AsActor")),
                    false => lacks.help(head.verb().and_then(|verb| self.cure_for("target", self.verb_id(verb))).unwrap_or(
                        "Add a syntax line with `<target>` to the verb, or move the handler into a room or `everywhere { … }`.",
                    )),
                }
            }
            Form::Plain | Form::Item if head.role == "enclosure" && !is_enterable => {
                fault(format!("Nobody can be in `{owner}`, so it cannot answer for another thing."))
                    .help("Move the handler into a room, or into that thing.")
            }
            _ => return None,
        })
    }

    /// The kind that the verb asks for in the owner's role, if nothing of the owner's class can be one.
    fn kind_it_lacks(&self, head: &Handler, class: ClassId) -> Option<Ty> {
        let Trigger::Verb(verb, _) = head.trigger else { return None };
        let wanted =
            self.verbs[verb].slots.iter().find(|slot| slot.name.text == head.role)?.ty.present();
        (!self.fits(Ty::class(class), wanted) && !self.fits(wanted, Ty::class(class)))
            .then_some(wanted)
    }

    fn head_name(&self, head: &ast::HandlerHead<'a>, by: &[ast::Path<'a>]) -> String {
        let about = head.about.map_or(String::new(), |about| format!("{}.", about.name.text));
        let filter = head.filter.map_or(String::new(), |filter| format!("({})", filter.name.text));
        let by: String = by.iter().map(|path| format!(" by {}", path.name.text)).collect();
        [&about, head.name.text, &filter, &by].concat()
    }

    /// A filter by object comes first, then by kind, nearest first, then by flag; then the plainer forms.
    fn handler_rank(&self, head: &Handler, scope: Scope) -> Rank {
        let narrowness = |filter| match filter {
            Some(Filter::Class(kind)) if self.classes[kind].is_kind() => {
                2_000 - self.classes[kind].depth
            }
            Some(Filter::Class(_) | Filter::Held(_)) => 0,
            Some(Filter::Flag(flag)) => 2_001 + self.members[flag].slot,
            _ => u16::MAX.into(),
        };
        let form = match head.trigger {
            Trigger::Verb(_, Form::Plain) | Trigger::AnyVerb | Trigger::Unhandled => 2,
            Trigger::Verb(..) => 0,
            _ => 1,
        };
        let keys = [
            narrowness(head.about),
            narrowness(head.filter),
            form << 1 | u32::from(head.for_player),
            (2 - scope.standing()).into(),
        ];
        keys.into_iter().fold(0, |rank, key| rank << 16 | Rank::from(key))
    }

    fn fill_handler(&mut self, rule: Rule<'a>, head: &Handler, by: &[Filter], body: &'a Body<'a>) {
        let core = self.core;
        if let Trigger::Verb(verb, _) = head.trigger {
            self.put(rule, "verb", self.verb_value(verb));
        }
        for (member, id, case) in [
            ("phase", core.phase, head.phase),
            ("role", core.role, head.role),
            ("tier", core.tier, head.tier()),
        ] {
            self.put(rule, member, self.core_case(id, case));
        }
        self.put_if(rule, "plain", matches!(head.trigger, Trigger::Verb(_, Form::Plain)));
        self.put_if(rule, "onlySpeaks", head.only_speaks);
        self.put_if(
            rule,
            "anyActor",
            !by.is_empty() || head.phase == "try" || head.form() == Form::AsActor,
        );

        let mut slots = self.handler_slots(head.trigger);
        let mut tests = Vec::new();
        let own_role = ROLES
            .into_iter()
            .find(|role| role_name(*role) == head.role && head.trigger != Trigger::Moving);
        let known = [
            (own_role, Some(Filter::Class(rule.owner))),
            (head.form().needs().filter(|role| Some(*role) != own_role), Some(Filter::Anything)),
            (Some(Role::Target), head.about),
            (Some(head.filtered()), head.filter),
        ];
        for (index, (role, filter)) in known.into_iter().enumerate() {
            let Some((role, filter)) = role.zip(filter) else { continue };
            // That the owner has its role is how the handler is found, and needs no test.
            tests.extend((index > 0).then(|| Step::Among(Subject::Slot(role), vec![filter])));
            if let Some(slot) = slots.iter_mut().find(|slot| slot.position == Position::Thing(role))
            {
                slot.ty = self.narrowed(slot.ty, filter);
            }
        }
        tests.extend((!by.is_empty()).then(|| Step::Among(Subject::Actor, by.to_vec())));
        let slots = slots.into();
        self.put_code(rule, "applies", &slots, tests);

        let (method, duty) = match head.phase {
            "try" => ("check", Duty::Try),
            "before" => ("run", Duty::Before),
            "on" => ("run", Duty::On),
            "report" => ("run", Duty::Reaction("`report`")),
            "after" => ("run", Duty::Reaction("`after`")),
            _ => ("run", Duty::Reaction("`failed`")),
        };
        self.put_code(rule, method, &slots, vec![Step::Run(body.into(), duty, rule.origin.scope)]);
    }

    /// A verb's slots, or for a handler of any verb the three things, which it may lack.
    fn handler_slots(&self, trigger: Trigger) -> Vec<Slot<'a>> {
        let any = |role| {
            let Parameter { name, ty, .. } =
                Parameter::implicit(role_name(role), Ty::class(self.core.thing).or_none());
            Slot { name, ty, position: Position::Thing(role) }
        };
        match trigger {
            Trigger::Verb(verb, _) => self.verbs[verb].slots.to_vec(),
            Trigger::UnknownCommand => Vec::new(),
            _ => ROLES.map(any).into(),
        }
    }

    /// What is known of a value of type `ty` that has passed a filter.
    pub fn narrowed(&self, ty: Ty, filter: Filter) -> Ty {
        match (filter, ty.base) {
            (Filter::Nothing, _) => ty,
            (Filter::Class(class), Base::Class(known)) if !self.derives(known, class) => {
                self.class_type(class)
            }
            _ => ty.present(),
        }
    }
}
