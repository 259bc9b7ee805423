//! What a bare name means in code: a local, a slot, a case, a verb or something declared.

use advc_syntax::Span;
use advc_syntax::ast::{DeclarationKind, Expr, ExprKind, Name, Path};
use advc_vm::image::{NONE, Op, Reg, Value};

use super::flow::{Lifetime, PathId, PathStep};
use super::places::Place;
use super::{Builder, Source, Val};
use crate::codes;
use crate::model::*;
use crate::wording::{nearest, offer};

#[derive(Clone, Copy)]
pub struct Local<'a> {
    pub name: Name<'a>,
    pub ty: Ty,
    pub home: Home,
}

#[derive(Clone, Copy)]
pub enum Home {
    Variable(Reg),
    /// A parameter or a loop's variable.
    Fixed(Reg),
    Slot(Position),
    Known(Value),
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn local(&self, name: &str) -> Option<usize> {
        self.locals.iter().rposition(|local| local.name.text == name)
    }

    pub(super) fn declare(&mut self, name: Name<'a>, ty: Ty, home: Home) {
        if name.text == "self" && self.local("self").is_some() && !matches!(home, Home::Known(_)) {
            let reserved =
                codes::RESERVED_NAME.at(name.span, "`self` has a meaning of its own in code.");
            return self.model.report(reserved.help("Choose another name."));
        }
        self.locals.push(Local { name, ty, home });
    }

    pub(super) fn local_step(&self, index: usize) -> PathStep {
        match self.locals[index] {
            Local { home: Home::Slot(position), .. } => PathStep::Slot(position),
            Local { name, .. } => PathStep::Local(name.span.start, index),
        }
    }

    pub(super) fn local_path(&mut self, index: usize) -> Option<PathId> {
        self.path(self.locals[index].ty, None, self.local_step(index), Lifetime::Fixed)
    }

    pub(super) fn read_local(&mut self, index: usize) -> Val {
        let Local { ty, home, .. } = self.locals[index];
        let val = match home {
            Home::Variable(reg) => Val::new(reg, ty).from(Source::Local),
            Home::Fixed(reg) => Val::new(reg, ty).from(Source::Borrowed),
            Home::Known(value) => Val::known(value, ty),
            Home::Slot(position) => self.read_slot(position, ty),
        };
        let path = self.local_path(index);
        self.at_path(val, path)
    }

    pub(super) fn read_slot(&mut self, position: Position, ty: Ty) -> Val {
        let (field, index) = position.field();
        let (context, field) = (
            self.context(self.model.core.current_action),
            self.model.core_field(self.model.core.action, field),
        );
        let Some(index) = index else {
            return self.compute(ty, |dst| Op::GetContextField(dst, context, field));
        };
        let list = self.model.types.list(ty);
        let values = self.compute(list, |dst| Op::GetContextField(dst, context, field));
        let (values, place) = (self.reg(values), self.reg(Val::known(index.into(), Ty::INT)));
        if !ty.optional {
            return self.compute(ty, |dst| Op::GetElement(dst, values, place));
        }
        // An `Action` that code has made need not list the values that it leaves out.
        let (value, end) = (self.copied(Val::known(NONE, ty)), self.label());
        let count = self.compute(Ty::INT, |dst| Op::Count(dst, values));
        let count = self.reg(count);
        self.branch(end, |to| Op::JumpIfAtLeast(place, count, to));
        self.emit(Op::GetElement(value, values, place));
        self.bind(end);
        Val::new(value, ty)
    }

    pub(super) fn context(&self, global: GlobalId) -> u16 {
        if let GlobalKind::Context(index) = self.model.globals[global].kind { index } else { 0 }
    }

    /// `self`, where there is one.
    pub(super) fn this(&mut self) -> Option<Val> {
        self.local("self").map(|index| self.read_local(index))
    }

    pub(super) fn object(&mut self, class: ClassId) -> Val {
        let (value, ty) = (self.model.classes[class].value(), self.model.class_type(class));
        Val {
            path: self.path(ty, None, PathStep::Entity(value), Lifetime::Fixed),
            ..Val::known(value, ty)
        }
    }

    pub(super) fn named(&mut self, path: &Path<'a>, expected: Option<Ty>) -> Place {
        let name = path.name;
        if path.module.is_none() {
            let local = self.local(name.text);
            let suits = |index: usize| {
                expected.is_some_and(|ty| self.model.fits(self.locals[index].ty.present(), ty))
            };
            if !local.is_some_and(suits)
                && let Some(val) = expected.and_then(|expected| self.expected_name(name, expected))
            {
                return Place::Value(val);
            }
            if let Some(index) = local {
                self.model.link(name, self.locals[index].name);
                return Place::Local(index);
            }
        }
        match self
            .model
            .find(path, self.scope, |model, symbol| is_value(model, symbol).then_some(symbol))
        {
            Some(Symbol::Class(class)) => Place::Value(self.object(class)),
            Some(Symbol::Global(global)) => Place::Global(global, name.span),
            Some(Symbol::Member(timer)) => {
                Place::Member(self.object(self.model.core.everywhere), timer, name.span)
            }
            Some(Symbol::Function(message)) => {
                Place::Value(self.call_written(message, None, &[], name))
            }
            _ => Place::Value(
                self.lone_case(name).unwrap_or_else(|| self.unknown_value(path, expected)),
            ),
        }
    }

    /// A case or a verb, where the type that is expected says that one is meant.
    fn expected_name(&mut self, name: Name<'a>, expected: Ty) -> Option<Val> {
        match expected.base {
            Base::Enum(id) => {
                Some(Val::known(self.model.named_case(id, name)?, expected.present()))
            }
            Base::Class(class) if self.model.derives(class, self.model.core.verb) => {
                let verb = self.model.find_verb(name, self.scope)?;
                Some(self.object(self.model.verbs[verb].class))
            }
            _ => None,
        }
    }

    /// This scope's own enums that have a case.
    fn enums_with(&self, case: &str) -> Vec<EnumId> {
        let has_it = |id: &EnumId| {
            self.model.enums[*id].origin.scope == self.scope && self.model.case(*id, case).is_some()
        };
        EnumId::all(&self.model.enums).filter(has_it).collect()
    }

    /// A case that only one of them has.
    fn lone_case(&mut self, name: Name<'a>) -> Option<Val> {
        let [id] = self.enums_with(name.text)[..] else { return None };
        Some(Val::known(self.model.named_case(id, name)?, Ty::of(Base::Enum(id))))
    }

    pub(super) fn note_receiver(&mut self, name: Name<'a>, ty: Ty) {
        self.model.note(name.span, |notes| notes.receivers.push((name.span, ty)));
    }

    /// Notes that the locals from `first` on can be named in a stretch of code.
    pub(super) fn note_locals(&mut self, first: usize, extent: Span) {
        let locals = self.locals[first..].iter().filter(|local| !local.name.text.is_empty());
        self.model.note(extent, |notes| {
            notes.code.push(extent);
            notes.locals.extend(locals.map(|local| (local.name, local.ty, extent)));
        });
    }

    /// Whether the story has a member of this name that other things lack.
    fn is_only_the_storys(&self, name: &'a str) -> bool {
        let member = |class| self.model.member(class, name, self.scope);
        member(self.model.core.story).is_some() && member(self.model.core.thing).is_none()
    }

    fn unknown_value(&mut self, path: &Path<'a>, expected: Option<Ty>) -> Val {
        let Name { text, span } = path.name;
        if self.model.broken.contains(text) {
            return Val::ERROR;
        }
        let unknown =
            codes::UNKNOWN_NAME.at(span, format!("There is nothing called `{text}` here."));
        let own_class = self.local("self").and_then(|index| match self.locals[index].ty.base {
            Base::Class(class) => Some(class),
            _ => None,
        });
        let diagnostic = match (text, expected.map(|ty| ty.base)) {
            ("self", _) => unknown.help("`self` exists only inside a room, an object or a kind."),
            ("target" | "item" | "tool", _) => {
                unknown.help(format!("`{text}` exists only in the code of a verb, command or handler whose syntax has `<{text}>`."))
            }
            _ if own_class.is_some_and(|class| self.model.member(class, text, self.scope).is_some()) => unknown.suggest(&format!("self.{text}")),
            _ if self.model.names.get(text, self.scope).is_none() && self.is_only_the_storys(text) => unknown.suggest(&format!("story.{text}")),
            _ if let Some(cure) = self.model.cure_for("value", text) => unknown.help(cure),
            (_, Some(Base::Text)) if self.locals.is_empty() && self.model.names.get(text, self.scope).is_none() => {
                unknown.help("A text goes in double quotes.").fix(span, format!("\"{text}\""))
            }
            (_, Some(Base::Enum(id))) => offer(unknown, text, self.model.enums[id].cases.iter().map(|case| case.text)),
            _ if path.module.is_none() && let [first, second, ..] = self.enums_with(text)[..] => {
                let [first, second] = [first, second].map(|id| self.model.enums[id].origin.name.text);
                codes::AMBIGUOUS_NAME
                    .at(span, format!("More than one enum has a case called `{text}`."))
                    .help(format!("Write `{first}.{text}` or `{second}.{text}`."))
            }
            (_, Some(Base::Class(class))) if self.model.derives(class, self.model.core.verb) => {
                self.model.resolve_verb(path.name, self.scope);
                return Val::ERROR;
            }
            _ => match self.model.names.get(text, self.scope) {
                Some(Symbol::Function(_) | Symbol::Native(_)) => {
                    codes::WRONG_SORT.at(span, format!("`{text}` is a function, and has to be called.")).suggest(&format!("{text}()"))
                }
                None if self.model.verb_names.get(text, self.scope).is_some() => unknown.suggest(&format!("verbs.{text}")),
                _ => {
                    let locals: Vec<&str> = self.locals.iter().map(|local| local.name.text).collect();
                    self.model.report_unresolved(path, self.scope, "thing or variable", &locals, is_value);
                    return Val::ERROR;
                }
            },
        };
        self.error(diagnostic)
    }

    /// The name before a dot, unless it is a value: so a module, an enum, `verbs` or `super`.
    pub(super) fn qualifier(&self, base: &Expr<'a>) -> Option<Name<'a>> {
        let ExprKind::Name(name) = base.kind else { return None };
        let names_value =
            self.local(name.text).is_some()
                || self.model.names.all(name.text).any(|it| {
                    it.preference(self.scope).is_some() && is_value(self.model, it.symbol)
                });
        (!names_value).then_some(name)
    }

    /// `lamp` or `clocks.lamp`, if that is all that an expression is.
    pub(super) fn as_path(&self, expr: &Expr<'a>) -> Option<Path<'a>> {
        match &expr.kind {
            ExprKind::Name(name) => Some(Path { module: None, name: *name }),
            ExprKind::Member(base, name) => {
                let module = self
                    .qualifier(base)
                    .filter(|module| self.model.module(module.text).is_some())?;
                Some(Path { module: Some(module), name: *name })
            }
            _ => None,
        }
    }

    /// The kind or enum that an expression names, if it names no value.
    pub(super) fn as_type(&mut self, expr: &Expr<'a>) -> Option<Ty> {
        let path = self
            .as_path(expr)
            .filter(|path| path.module.is_some() || self.qualifier(expr).is_some())?;
        self.model.find(&path, self.scope, |model, symbol| match symbol {
            Symbol::Class(class) if model.classes[class].is_kind() => Some(model.class_type(class)),
            Symbol::Enum(id) => Some(Ty::of(Base::Enum(id))),
            _ => None,
        })
    }

    /// `verbs.take` or `Mood.calm`.
    pub(super) fn qualified_constant(&mut self, base: &Expr<'a>, name: Name<'a>) -> Option<Val> {
        if self.qualifier(base).is_some_and(|qualifier| qualifier.text == "verbs") {
            let verb = self.model.resolve_verb(name, self.scope);
            return Some(verb.map_or(Val::ERROR, |verb| self.object(self.model.verbs[verb].class)));
        }
        let ty = self.as_type(base)?;
        let Base::Enum(id) = ty.base else { return None };
        let cases = self.model.enums[id].cases.iter().map(|case| case.text);
        self.note_receiver(name, ty);
        Some(match self.model.named_case(id, name) {
            Some(case) => Val::known(case, ty),
            None => self.no_such_part(ty, name, cases),
        })
    }

    /// Reports a name after a dot that is not among a type's `parts`.
    pub(super) fn no_such_part(
        &mut self,
        ty: Ty,
        name: Name<'a>,
        parts: impl IntoIterator<Item = &'a str>,
    ) -> Val {
        if ty.is_error() || name.text.is_empty() {
            return Val::ERROR;
        }
        let message = format!("`{}` has nothing called `{}`.", self.model.type_name(ty), name.text);
        let unknown = codes::UNKNOWN_MEMBER.at(name.span, message);
        let parts: Vec<&str> = parts.into_iter().collect();
        let is_function = matches!(
            self.model.names.get(name.text, self.scope),
            Some(Symbol::Function(_) | Symbol::Native(_))
        );
        self.error(
            match is_function && !ty.is_collection() && nearest(name.text, &parts).is_none() {
                true => unknown.suggest(&format!("{}()", name.text)),
                false => offer(unknown, name.text, parts),
            },
        )
    }
}

/// Whether a symbol's bare name has a value. A message with no parameters does.
fn is_value(model: &Model, symbol: Symbol) -> bool {
    match symbol {
        Symbol::Class(class) => !model.classes[class].is_kind(),
        Symbol::Global(_) => true,
        Symbol::Member(member) => matches!(model.members[member].kind, MemberKind::Timer(_)),
        Symbol::Function(id) => {
            matches!(&model.functions[id].origin.declaration.kind, DeclarationKind::Function(it) if it.is_message && it.parameters.is_empty())
        }
        _ => false,
    }
}
