//! Declares the flags, properties, methods and events of every class.

use advc_syntax::ast::{self, DeclarationKind, Modifier, Storage};

use super::positions::Position;
use super::signatures::post_increment;
use crate::model::*;
use crate::{codes, limits};

impl<'a> Model<'a> {
    pub(super) fn declare_members(&mut self) {
        self.declare_flags();
        let mut written = Vec::new();
        for class in self.class_order.clone() {
            let in_verb = matches!(self.classes[class].sort, Sort::Verb(_));
            for index in 0..self.classes[class].blocks.len() {
                let Block { scope, members, declares_on } = self.classes[class].blocks[index];
                for declaration in members {
                    let position = if in_verb { Position::Verb } else { Position::Thing };
                    if self.check_position(declaration, position, scope)
                        && let Some(name) = member_name(declaration, in_verb)
                    {
                        written.push((
                            declares_on.unwrap_or(class),
                            Origin { name, scope, declaration },
                        ));
                    }
                }
            }
        }
        // A kind's members come first, so that a clash is reported at the narrower class.
        written.sort_by_key(|(class, _)| self.classes[*class].order.start);
        for (class, origin) in written {
            self.declare_member(class, origin);
        }
    }

    fn declare_flags(&mut self) {
        let mut flags: Vec<MemberId> = MemberId::all(&self.members).collect();
        if let Some(extra) = flags.get(limits::FLAGS) {
            self.report_too_many(self.members[*extra].origin.name.span, "flags", limits::FLAGS);
        }
        flags.sort_by_key(|flag| {
            (self.members[*flag].origin.name.text, self.members[*flag].origin.scope)
        });
        let mut count = 0;
        for flag in flags {
            self.members[flag].class = self.core.thing;
            self.members[flag].slot = post_increment(&mut count);
            self.bind_member(flag);
            self.derive(flag, self.core.thing, 0);
        }
    }

    fn bind_member(&mut self, member: MemberId) {
        let Member { origin, class, .. } = self.members[member];
        let inherited =
            self.member(class, origin.name.text, origin.scope).map(|taken| &self.members[taken]);
        if let Some(taken) = inherited.filter(|taken| taken.origin.scope == origin.scope) {
            if taken.class == class {
                return self.report_twice(origin.name, taken.origin.name);
            }
            let (name, kind) = (origin.name.text, self.classes[taken.class].origin.name.text);
            let help = match taken.kind {
                MemberKind::Method(_) => format!("To redefine it, write `override fn {name}`."),
                _ => format!("To give it another value, write `{name}: …`."),
            };
            let twice = codes::DECLARED_TWICE
                .at(origin.name.span, format!("Every `{kind}` has `{name}` already."));
            return self
                .report(twice.related(taken.origin.name.span, "It is declared here.").help(help));
        }
        let namesakes = self.member_names.entry(origin.name.text).or_default();
        self.members[member].namesake = namesakes.get(&self.classes[class]);
        namesakes.give(&self.classes[class], member);
        self.named_members.push(member);
    }

    pub(super) fn add_member(
        &mut self,
        class: ClassId,
        origin: Origin<'a>,
        ty: Ty,
        kind: MemberKind,
    ) -> MemberId {
        let member = MemberId::push(&mut self.members, Member::new(origin, class, ty, kind));
        if let Some(function) = self.members[member].declared_function() {
            self.derive(member, class, function.0 as i32);
        }
        member
    }

    fn declare_member(&mut self, class: ClassId, origin: Origin<'a>) {
        let scope = origin.scope;
        let (ty, kind) = match &origin.declaration.kind {
            DeclarationKind::Variable(variable) => self.property(class, variable, origin),
            DeclarationKind::Function(written) => {
                let (parameters, result) = self.signature(written, Some(class), scope);
                let steps = self.function_steps(written, scope);
                (
                    result,
                    MemberKind::Method(self.add_method(class, origin, parameters, result, steps)),
                )
            }
            DeclarationKind::Event(event) => {
                let parameters =
                    self.parameters(&event.parameters, Some(class), scope, limits::PARAMETERS);
                (
                    Ty::NOTHING,
                    MemberKind::Event(self.add_method(
                        class,
                        origin,
                        parameters,
                        Ty::NOTHING,
                        Vec::new(),
                    )),
                )
            }
            _ => (
                Ty::of(Base::Record(self.core.countdown)),
                MemberKind::Timer(self.next_rule(self.core.timer)),
            ),
        };
        let member = self.add_member(class, origin, ty, kind);
        self.bind_member(member);
        if self.member(class, origin.name.text, scope) != Some(member) {
            self.members[member].ty = Ty::ERROR;
        }
        match kind {
            MemberKind::Gathered(_) => self.rules.gatherers.push(member),
            MemberKind::Timer(_) if class == self.core.everywhere => {
                let private = origin.declaration.has(Modifier::Private);
                let bound =
                    self.names.bind(origin.name.text, scope, private, Symbol::Member(member));
                self.check_bound(bound, origin.name);
            }
            _ => {}
        }
    }

    fn property(
        &mut self,
        class: ClassId,
        variable: &'a ast::Variable<'a>,
        origin: Origin<'a>,
    ) -> (Ty, MemberKind) {
        let scope = origin.scope;
        let stored =
            MemberKind::Stored { mutable: variable.storage == Storage::Var, deferred: None };
        if let (None, Some(ast::Body::Value(value))) = (&variable.ty, &variable.value)
            && variable.storage != Storage::Let
        {
            let is_text = matches!(value.kind, ast::ExprKind::Text(_));
            return (if is_text { Ty::TEXT } else { self.settle(value, scope, None).1 }, stored);
        }
        let ty = self.required_type(variable.ty.as_ref(), variable.name, scope);
        let kind = match (variable.storage, self.types.element(ty).map(|element| element.base)) {
            (Storage::Let, _) => {
                let steps =
                    self.body_steps(variable.value.as_ref(), Duty::Computed, variable.name, scope);
                MemberKind::Computed(self.add_method(
                    class,
                    origin,
                    self.only_self(class),
                    ty,
                    steps,
                ))
            }
            (Storage::Gathers, Some(Base::Class(kind))) => MemberKind::Gathered(kind),
            (Storage::Gathers, _) if !ty.is_error() => {
                let wrong = codes::TYPE_MISMATCH
                    .at(variable.name.span, "`gathers` needs a list of a kind.");
                self.report(
                    wrong.help(format!("Write it as in `gathers {}: [Coin]`.", variable.name.text)),
                );
                return (Ty::ERROR, stored);
            }
            _ => stored,
        };
        (ty, kind)
    }

    pub(super) fn only_self(&self, class: ClassId) -> Parameters<'a> {
        [Parameter::implicit("self", self.class_type(class))].into()
    }

    /// A function of a class. Those of a verb can name its slots.
    pub(super) fn add_method(
        &mut self,
        class: ClassId,
        origin: Origin<'a>,
        parameters: Parameters<'a>,
        result: Ty,
        steps: Vec<Step<'a>>,
    ) -> FunctionId {
        let name = self.stable_member_name(class, origin.name.text, origin.scope);
        let function = self.add_function(origin, name, parameters, result, steps);
        if let Sort::Verb(verb) = self.classes[class].sort {
            self.functions[function].slots = self.verbs[verb].slots.clone();
        }
        function
    }
}

/// The name of the new member that a line declares, if it declares one.
fn member_name<'a>(declaration: &ast::Declaration<'a>, in_verb: bool) -> Option<ast::Name<'a>> {
    match &declaration.kind {
        DeclarationKind::Variable(variable) if !(in_verb && variable.storage == Storage::Let) => {
            Some(variable.name)
        }
        DeclarationKind::Function(function) if !declaration.has(Modifier::Override) => {
            Some(function.name)
        }
        DeclarationKind::Event(event) => Some(event.name),
        DeclarationKind::Timer(timer) => timer.name,
        _ => None,
    }
}
