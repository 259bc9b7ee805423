//! The values that a class gives its members: its name, `name: value`, `is flag` and overrides.

use advc_syntax::ast::{self, DeclarationKind, Expr, ExprKind, Modifier, Name, Storage};
use advc_vm::image::{DEFERRED_TEXT, Value};

use super::Filler;
use crate::codes;
use crate::model::*;
use crate::wording::{listed, nearest};

impl<'a> Filler<'_, 'a> {
    /// Takes in what stands before a class's braces.
    pub(super) fn heading(&mut self) {
        let origin = self.model.classes[self.class].origin;
        let (name, description) = match &origin.declaration.kind {
            DeclarationKind::Object(_) if self.model.has_unknown_keyword(origin) => return,
            DeclarationKind::Object(object) => {
                self.place(object, origin.scope);
                (object.name.as_ref(), object.description.as_ref())
            }
            DeclarationKind::Kind(kind) => (kind.name.as_ref(), None),
            DeclarationKind::Verb(verb) => (verb.label.as_ref(), None),
            _ => return,
        };
        for (text, value) in [("name", name), ("description", description)] {
            let Some(value) = value else { continue };
            let origin = Origin { name: Name { text, span: value.span }, ..origin };
            match self.model.member(self.class, text, Scope::LIBRARY) {
                Some(member) => {
                    self.model.assign(member, self.class, std::slice::from_ref(value), origin)
                }
                None => self.setting(std::slice::from_ref(value), origin),
            }
        }
    }

    /// Takes in one line, unless it is a rule. A new member's default belongs to `declares_on`.
    pub(super) fn value(&mut self, origin: Origin<'a>, declares_on: ClassId) {
        let named = |name| Origin { name, ..origin };
        match &origin.declaration.kind {
            DeclarationKind::Setting(name, values) => self.setting(values, named(*name)),
            DeclarationKind::Variable(variable) if variable.storage != Storage::Let => {
                let member = self.model.member(declares_on, variable.name.text, origin.scope);
                let own = member.filter(|member| {
                    self.model.members[*member].origin.name.span == variable.name.span
                });
                if let (Some(member), Some(ast::Body::Value(value))) = (own, &variable.value) {
                    self.model.assign(
                        member,
                        declares_on,
                        std::slice::from_ref(value),
                        named(variable.name),
                    );
                    // It is a default, which the same block may go on to set.
                    if let Some(setting) = self.model.classes[declares_on].setting_mut(member) {
                        setting.written = None;
                    }
                }
            }
            DeclarationKind::Is(flags) if !self.is_verb() => {
                flags.iter().for_each(|(flag, on)| self.flag(flag, *on, origin.scope))
            }
            DeclarationKind::Function(written) if origin.declaration.has(Modifier::Override) => {
                self.override_method(written, named(written.name));
            }
            DeclarationKind::Resets(period) if self.is_thing(origin) => {
                let (delay, jitter) = self.model.period(period, origin.scope);
                let name =
                    Name { text: "resets", span: self.model.first_word(origin.declaration.span) };
                for (member, value) in [("resetDelay", delay), ("resetJitter", jitter)] {
                    let member = self.model.core_member(self.class, member);
                    self.model.set_written(member, self.class, value, name, origin.scope);
                }
            }
            DeclarationKind::Object(object) if self.model.has_unknown_keyword(origin) => {
                self.unknown_line(object, origin.scope)
            }
            _ => {}
        }
    }

    fn is_thing(&mut self, origin: Origin<'a>) -> bool {
        let is_thing = self.model.derives(self.class, self.model.core.thing);
        if !is_thing && !self.is_verb() {
            self.model.report_unfit(self.class, origin.declaration.span);
        }
        is_thing
    }

    fn setting(&mut self, values: &'a [Expr<'a>], origin: Origin<'a>) {
        let Origin { name, scope, .. } = origin;
        if let Some(member) = self.model.member(self.class, name.text, scope) {
            self.model.refer(name.span, Symbol::Member(member));
            return self.model.assign(member, self.class, values, origin);
        }
        self.model.has_holes = true;
        match self.without_colon(origin) {
            Some(cure) => {
                let message = format!("`{}` is not a property.", name.text);
                self.model.report(codes::UNKNOWN_MEMBER.at(name.span, message).help(cure));
            }
            None => self.model.report_no_member(self.class, name, scope),
        }
    }

    fn flag(&mut self, path: &ast::Path<'a>, on: bool, scope: Scope) {
        let model = &mut *self.model;
        let Some(flag) = model.resolve_flag(path, scope) else { return };
        if model.derives(self.class, model.core.thing) {
            model.set_written(flag, self.class, on as Value, path.name, scope);
        } else {
            let message = format!(
                "Only things have flags, and `{}` is not a thing.",
                model.classes[self.class].origin.name.text
            );
            model.report(codes::MISPLACED.at(path.span(), message));
        }
    }

    fn override_method(&mut self, written: &'a ast::Function<'a>, origin: Origin<'a>) {
        let (model, class) = (&mut *self.model, self.class);
        let Some(member) = model.member(class, origin.name.text, origin.scope) else {
            let methods = model
                .members_of(class, origin.scope)
                .filter(|it| matches!(it.kind, MemberKind::Method(_)));
            let unknown = codes::UNKNOWN_MEMBER.at(
                origin.name.span,
                format!("There is no method called `{}` to override.", origin.name.text),
            );
            let unknown = match nearest(origin.name.text, methods.map(|it| it.origin.name.text)) {
                Some(near) => unknown.suggest(near),
                None => unknown.help("For a new method, leave out `override`."),
            };
            if !model.classes[class].broken {
                model.report(unknown);
            }
            return;
        };
        model.refer(origin.name.span, Symbol::Member(member));
        let MemberKind::Method(declared) = model.members[member].kind else {
            let (name, sort) = (origin.name.text, model.describe(Symbol::Member(member)));
            let wrong = codes::WRONG_SORT
                .at(origin.name.span, format!("`{name}` is {sort}, not a method."));
            let cure = if sort == "an event" {
                format!("when {name} {{ … }}")
            } else {
                format!("{name}: …")
            };
            return model.report(wrong.help(format!("Write `{cure}`.")));
        };
        let mut parameters = model.same_signature(written, declared, origin.scope).to_vec();
        parameters[0].ty = model.class_type(class);
        let steps = model.function_steps(written, origin.scope);
        model.give_code(member, class, origin, parameters.into(), steps);
    }
}

impl<'a> Model<'a> {
    pub(super) fn has_unknown_keyword(&self, origin: Origin<'a>) -> bool {
        matches!(&origin.declaration.kind, DeclarationKind::Object(it) if self.keyword_kind(it.keyword.text, origin.scope).is_none())
    }

    /// Gives a member the value written at `origin`.
    pub(super) fn assign(
        &mut self,
        member: MemberId,
        class: ClassId,
        values: &'a [Expr<'a>],
        origin: Origin<'a>,
    ) {
        let Member { ty, kind, .. } = self.members[member];
        let (Some(first), scope) = (values.first(), origin.scope) else { return };
        let takes_many = matches!(kind, MemberKind::Stored { .. })
            && (ty.is_error() || self.types.element(ty).is_some());
        if let Some(extra) = values.get(1).filter(|_| !takes_many) {
            let message = format!("`{}` takes one value.", origin.name.text);
            self.report(codes::TYPE_MISMATCH.at(extra.span, message).help("Take out the others."));
        }
        let value = match kind {
            MemberKind::Computed(_) => {
                let steps = vec![Step::Run(Code::Value(first), Duty::Computed, scope)];
                return self.give_code(member, class, origin, self.only_self(class), steps);
            }
            MemberKind::Stored { .. }
                if ty.base == Base::Text && self.is_deferred(member, first) =>
            {
                let name = origin.name.text;
                if class == self.core.story && ["name", "author", "ifid"].contains(&name) {
                    let message =
                        "Saves and catalogues know the story by this, so it must be plain text.";
                    self.report(
                        codes::TYPE_MISMATCH.at(first.span, message).help("Take out the braces."),
                    );
                }
                self.defer(member, class, first, origin);
                DEFERRED_TEXT
            }
            MemberKind::Stored { .. } if takes_many => self.constant_list(values, scope, ty),
            MemberKind::Stored { .. } | MemberKind::Flag => {
                self.constant_value(first, scope, Some(ty)).0
            }
            _ => {
                let sort = self.describe(Symbol::Member(member));
                let message =
                    format!("`{}` is {sort} that cannot be given a value.", origin.name.text);
                return self.report(codes::NOT_ASSIGNABLE.at(origin.name.span, message));
            }
        };
        self.set_written(member, class, value, origin.name, scope);
    }

    fn set_written(
        &mut self,
        member: MemberId,
        class: ClassId,
        value: Value,
        name: Name<'a>,
        scope: Scope,
    ) {
        let earlier = self.set(member, class, Setting { value, written: Some((name.span, scope)) });
        if let Some((first, first_scope)) = earlier.and_then(|earlier| earlier.written)
            && first_scope.standing() == scope.standing()
        {
            let message = format!(
                "`{}` is given `{}` twice.",
                self.classes[class].origin.name.text, name.text
            );
            self.report(
                codes::GIVEN_TWICE
                    .at(name.span, message)
                    .related(first, "The first is here.")
                    .help("Keep one of the two."),
            );
        }
    }

    fn give_code(
        &mut self,
        member: MemberId,
        class: ClassId,
        origin: Origin<'a>,
        parameters: Parameters<'a>,
        steps: Vec<Step<'a>>,
    ) {
        let function = self.add_method(class, origin, parameters, self.members[member].ty, steps);
        self.functions[function].inherited =
            self.initial(member, class).map(|it| (member, FunctionId(it as u32)));
        self.set_written(member, class, function.0 as Value, origin.name, origin.scope);
    }

    /// Whether a property's string is worked out when read: it has insertions, or its use is being measured.
    fn is_deferred(&self, member: MemberId, value: &Expr<'a>) -> bool {
        let ExprKind::Text(template) = &value.kind else { return false };
        let is_prose = |text: &str| {
            let member = &self.members[member];
            (text.contains(' ') || text.ends_with(['.', '!', '?', '"', '”']))
                && !member.is_exported()
                && !self.derives(self.core.story, member.class)
        };
        template.as_plain().is_none_or(|text| {
            self.options.probes && !self.in_library(value.span) && is_prose(text)
        })
    }

    fn defer(&mut self, member: MemberId, class: ClassId, value: &'a Expr<'a>, origin: Origin<'a>) {
        let steps = vec![Step::Run(Code::Value(value), Duty::Prose, origin.scope)];
        let function = self.add_method(class, origin, self.only_self(class), Ty::TEXT, steps);
        let Member {
            origin,
            class: declared_on,
            kind: MemberKind::Stored { mutable, deferred },
            ..
        } = self.members[member]
        else {
            return;
        };
        let companion = deferred.unwrap_or_else(|| {
            self.add_member(declared_on, origin, Ty::TEXT, MemberKind::Computed(function))
        });
        self.members[member].kind = MemberKind::Stored { mutable, deferred: Some(companion) };
        self.derive(companion, class, function.0 as Value);
    }

    /// Reports each object that leaves out a property with no default.
    pub(super) fn check_required_values(&mut self) {
        let mut missing: Vec<(ClassId, &str)> = Vec::new();
        for (id, member) in MemberId::all(&self.members).zip(&self.members) {
            if matches!(member.kind, MemberKind::Stored { .. })
                && self.initial(id, member.class).is_none()
                && !member.ty.is_error()
            {
                let derived = self.derived_from(member.class);
                let lacking = |class: &&ClassId| {
                    !self.classes[**class].is_kind() && self.initial(id, **class).is_none()
                };
                missing.extend(
                    derived.iter().filter(lacking).map(|class| (*class, member.origin.name.text)),
                );
            }
        }
        missing.retain(|(class, _)| !self.classes[*class].broken);
        missing.sort();
        for group in missing.chunk_by(|a, b| a.0 == b.0) {
            let name = self.classes[group[0].0].origin.name;
            let wanted: Vec<&str> = group.iter().map(|(_, wanted)| *wanted).collect();
            let who =
                if name.text.is_empty() { "This".to_owned() } else { format!("`{}`", name.text) };
            let lacks = codes::MISSING_VALUE
                .at(name.span, format!("{who} must be given {}.", listed(&wanted, "and")));
            self.report_absence(
                lacks.help(format!("Add the line `{}: …` inside its braces.", wanted[0])),
            );
        }
    }
}
