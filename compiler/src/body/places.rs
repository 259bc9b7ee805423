//! Variables, properties and elements: finding one, reading it and assigning to it.

use advc_syntax::Span;
use advc_syntax::ast::{Expr, ExprKind, Name};
use advc_vm::image::{DEFERRED_TEXT, Op};

use super::flow::{Lifetime, PathId, PathStep};
use super::names::Home;
use super::{Builder, Source, Val};
use crate::codes;
use crate::effects::Effects;
use crate::model::*;
use crate::wording::upper_first;

/// Something that has been located but not yet read.
pub enum Place {
    Value(Val),
    Local(usize),
    Global(GlobalId, Span),
    Member(Val, MemberId, Span),
    /// A list or map, its index or key, and the type of its elements.
    Element(Box<Place>, Val, Ty),
    /// Whether a list or map is empty, which is more often tested than kept.
    IsEmpty(Val),
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn place(&mut self, expr: &'a Expr<'a>, expected: Option<Ty>) -> Place {
        if let Some(path) = self.as_path(expr) {
            return self.named(&path, expected);
        }
        match &expr.kind {
            ExprKind::Member(base, name) => match self.qualified_constant(base, *name) {
                Some(val) => Place::Value(val),
                None => self.member_of(base, *name),
            },
            ExprKind::Index(base, index) => self.element(base, index),
            _ => Place::Value(self.expr(expr, expected)),
        }
    }

    fn member_of(&mut self, base: &'a Expr<'a>, name: Name<'a>) -> Place {
        let receiver = self.place(base, None);
        // Reading one field of the action is common enough to have an instruction.
        if let Place::Global(global, _) = receiver
            && let GlobalKind::Context(context) = self.model.globals[global].kind
            && let Ty { base: Base::Record(record), optional: false } =
                self.declared_type(&receiver)
            && let Some(field) = self.model.named_field(record, name)
        {
            self.note_receiver(name, Ty::of(Base::Record(record)));
            let path = self.place_path(&receiver);
            return Place::Value(
                self.field(path, record, field, |dst| Op::GetContextField(dst, context, field)),
            );
        }
        let receiver = self.load(&receiver);
        let receiver = self.present(receiver, base.span);
        self.member(receiver, name)
    }

    pub(super) fn member(&mut self, receiver: Val, name: Name<'a>) -> Place {
        self.note_receiver(name, receiver.ty);
        Place::Value(match receiver.ty.base {
            Base::Class(class) => match self.model.resolve_member(class, name, self.scope) {
                Some(member) => return Place::Member(receiver, member, name.span),
                None => Val::ERROR,
            },
            Base::Record(record) => match self.model.named_field(record, name) {
                Some(field) => {
                    let reg = self.reg(receiver);
                    self.field(receiver.path, record, field, |dst| Op::GetField(dst, reg, field))
                }
                None => {
                    let fields = self.model.records[record].fields.clone();
                    self.no_such_part(receiver.ty, name, fields.iter().map(|field| field.name.text))
                }
            },
            Base::List(_) | Base::Map(..) if name.text == "isEmpty" => {
                return Place::IsEmpty(receiver);
            }
            Base::List(_) | Base::Map(..) => self.collection_property(receiver, name),
            _ => self.no_such_part(receiver.ty, name, []),
        })
    }

    fn field(
        &mut self,
        parent: Option<PathId>,
        record: RecordId,
        field: u8,
        op: impl FnOnce(u8) -> Op,
    ) -> Val {
        let ty = self.model.records[record].fields[usize::from(field)].ty;
        let val = self.compute(ty, op).from(Source::Borrowed);
        let path = parent.and_then(|parent| {
            self.path(ty, Some(parent), PathStep::Field(field), Lifetime::Fixed)
        });
        self.at_path(val, path)
    }

    fn element(&mut self, base: &'a Expr<'a>, index: &'a Expr<'a>) -> Place {
        let outer = self.place(base, None);
        let ty = self.present_type(&outer, base.span);
        let (key, element) = match ty.base {
            Base::List(element) => (Ty::INT, self.model.types[element]),
            Base::Map(key, value) => (self.model.types[key], self.model.types[value]),
            Base::Error => return Place::Value(Val::ERROR),
            _ => {
                let message = format!(
                    "Only a list or a map has elements, and this is `{}`.",
                    self.model.type_name(ty)
                );
                return Place::Value(self.error(codes::TYPE_MISMATCH.at(base.span, message)));
            }
        };
        let index = self.expr_as(index, key);
        let index = Val::new(self.reg(index), key);
        self.asm.pin();
        Place::Element(Box::new(outer), index, element)
    }

    pub(super) fn declared_type(&mut self, place: &Place) -> Ty {
        match place {
            Place::Value(val) => val.ty,
            Place::Local(index) => self.locals[*index].ty,
            Place::Global(global, _) => self.model.global_value(*global).1,
            Place::Member(_, member, _) => self.model.members[*member].ty,
            Place::Element(_, _, ty) => *ty,
            Place::IsEmpty(_) => Ty::BOOL,
        }
    }

    /// The type that reading a place would give, which must not be `none`.
    pub(super) fn present_type(&mut self, place: &Place, span: Span) -> Ty {
        let mut ty = self.declared_type(place);
        if let Place::Element(outer, ..) = place {
            ty.optional |= matches!(self.declared_type(outer).base, Base::Map(..));
        }
        let path = self.place_path(place);
        self.present(self.at_path(Val::known(0, ty), path), span).ty
    }

    fn place_path(&mut self, place: &Place) -> Option<PathId> {
        let ty = self.declared_type(place);
        match *place {
            Place::Value(val) => val.path,
            Place::Local(index) => self.local_path(index),
            Place::Global(global, _) => {
                let lifetime = match self.model.globals[global].kind {
                    GlobalKind::Var(_) => Lifetime::UntilCall,
                    GlobalKind::Computed(_) => Lifetime::UntilChange,
                    GlobalKind::Const | GlobalKind::Context(_) => Lifetime::Fixed,
                };
                self.path(ty, None, PathStep::Global(global), lifetime)
            }
            Place::Member(receiver, member, _) => {
                let lifetime = match self.model.members[member].kind {
                    MemberKind::Stored { mutable: true, .. } => Lifetime::UntilCall,
                    MemberKind::Computed(_) => Lifetime::UntilChange,
                    _ => Lifetime::Fixed,
                };
                self.path(ty, Some(receiver.path?), PathStep::Member(member), lifetime)
            }
            Place::Element(..) | Place::IsEmpty(_) => None,
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> Val {
        let val = match *place {
            Place::Value(val) => return val,
            Place::Local(index) => return self.read_local(index),
            Place::IsEmpty(whole) => {
                return self.truth(|builder, jump| builder.test_empty(whole, jump));
            }
            Place::Global(global, span) => self.load_global(global, span),
            Place::Member(receiver, member, span) => self.load_member(receiver, member, span),
            Place::Element(ref outer, index, ty) => {
                let collection = self.load_collection(outer);
                return self.load_element(collection, index, ty);
            }
        };
        let path = self.place_path(place);
        self.at_path(val, path)
    }

    /// A list or map is read after its index or arguments, and working those out may have set it to `none`.
    pub(super) fn load_collection(&mut self, place: &Place) -> Val {
        let val = self.load(place);
        match *place {
            Place::Global(_, span) | Place::Member(_, _, span) if val.path.is_some() => {
                self.present(val, span)
            }
            _ => val,
        }
    }

    pub(super) fn load_global(&mut self, global: GlobalId, span: Span) -> Val {
        let (value, ty) = self.model.global_value(global);
        match self.model.globals[global].kind {
            GlobalKind::Const => Val::known(value, ty),
            GlobalKind::Var(index) => {
                self.compute(ty, |dst| Op::GetGlobal(dst, index)).from(Source::Stored)
            }
            GlobalKind::Context(index) => {
                self.compute(ty, |dst| Op::GetContext(dst, index)).from(Source::Borrowed)
            }
            GlobalKind::Computed(function) => self.call_function(function, &[], span),
        }
    }

    pub(super) fn load_member(&mut self, receiver: Val, member: MemberId, span: Span) -> Val {
        let Member { ty, kind, slot, .. } = self.model.members[member];
        let entity = self.reg(receiver);
        let receiver = Val::new(entity, receiver.ty);
        match kind {
            MemberKind::Flag => self.compute(ty, |dst| Op::GetFlag(dst, entity, slot as u16)),
            MemberKind::Stored { deferred: Some(companion), .. } => {
                let (text, ready) = (self.register(ty), self.label());
                self.emit(Op::GetProperty(text, entity, slot));
                self.branch(ready, |to| Op::JumpIfDifferentSmall(text, DEFERRED_TEXT as i16, to));
                let worked_out = self.call_member(companion, &[receiver], span);
                self.put(text, worked_out);
                self.bind(ready);
                Val::new(text, ty)
            }
            MemberKind::Stored { mutable: true, .. } => {
                self.compute(ty, |dst| Op::GetProperty(dst, entity, slot)).from(Source::Stored)
            }
            MemberKind::Stored { .. } | MemberKind::Gathered(_) => {
                self.compute(ty, |dst| Op::GetProperty(dst, entity, slot))
            }
            MemberKind::Computed(_) => self.call_member(member, &[receiver], span),
            MemberKind::Timer(timer) => {
                let timer = Val::known(timer, Ty::class(self.model.core.timer));
                self.core_record(
                    self.model.core.countdown,
                    &[("timer", timer), ("owner", receiver)],
                )
            }
            MemberKind::Method(_) | MemberKind::Event(_) => {
                let (name, sort) = (self.source(span), self.model.describe(Symbol::Member(member)));
                self.error(
                    codes::WRONG_SORT
                        .at(span, format!("`{name}` is {sort}, and has to be called."))
                        .suggest(&format!("{name}()")),
                )
            }
        }
    }

    /// Reports a place that cannot be assigned to.
    pub(super) fn check_assignable(&mut self, place: &Place, span: Span) -> bool {
        let (what, help) = match *place {
            Place::Value(val) if val.ty.is_error() => return false,
            Place::Value(_) | Place::IsEmpty(_) => {
                ("a fixed value", "Only variables, flags and `var` properties can change.")
            }
            Place::Element(ref outer, ..) => return self.check_assignable(outer, span),
            Place::Local(index) => match self.locals[index].home {
                Home::Variable(_) => return true,
                Home::Slot(_) => (
                    "part of the action",
                    "To act on something else, use `instead` in a `before` handler.",
                ),
                Home::Fixed(_) | Home::Known(_) => {
                    ("fixed while this code runs", "Copy it with `let`, and change the copy.")
                }
            },
            Place::Global(global, _) => match self.model.globals[global].kind {
                GlobalKind::Var(_) => return true,
                GlobalKind::Const => ("a constant", "Declare it with `var` if it is to change."),
                GlobalKind::Computed(_) => {
                    ("worked out each time it is read", "Change what it is worked out from.")
                }
                GlobalKind::Context(_) => {
                    ("a context", "Only a `with` block where it was declared can set it.")
                }
            },
            Place::Member(_, member, _) => match self.model.members[member].kind {
                MemberKind::Flag | MemberKind::Stored { mutable: true, .. } => return true,
                MemberKind::Computed(_) => {
                    ("worked out each time it is read", "Change what it is worked out from.")
                }
                _ => (
                    "fixed when the story is built",
                    "Only a flag or a property declared with `var` can change.",
                ),
            },
        };
        let message = format!("{} is {what}.", upper_first(&self.excerpt(span)));
        self.model.report(codes::NOT_ASSIGNABLE.at(span, message).help(help));
        false
    }

    /// Assigns a value of the place's type. `span` is the whole assignment.
    pub(super) fn store(&mut self, place: &Place, val: Val, span: Span) {
        let step = match *place {
            Place::Value(_) | Place::IsEmpty(_) => return,
            Place::Element(ref outer, index, _) => {
                return self.store_element(outer, index, val, span);
            }
            Place::Local(index) => {
                if let Home::Variable(reg) = self.locals[index].home {
                    self.put(reg, val);
                }
                self.local_step(index)
            }
            Place::Global(global, _) => {
                let value = self.kept_in_register(val);
                if let GlobalKind::Var(index) = self.model.globals[global].kind {
                    self.emit(Op::SetGlobal(value, index));
                }
                self.does(Effects::CHANGES, span);
                PathStep::Global(global)
            }
            Place::Member(receiver, member, _) => {
                self.store_member(receiver, member, val, span);
                PathStep::Member(member)
            }
        };
        self.forget(step);
        let path =
            self.place_path(place).filter(|path| !self.paths.passes_through_twice(*path, step));
        let declared = self.declared_type(place);
        self.narrow(
            path.filter(|_| val.ty != declared).map(|path| (path, narrower(val.ty, declared))),
        );
    }

    pub(super) fn store_member(&mut self, receiver: Val, member: MemberId, val: Val, span: Span) {
        self.touch(receiver, member);
        if let Some(setter) = self.flag_setter(member) {
            self.call_function(setter, &[receiver, val], span);
            return;
        }
        let (value, entity) = (self.kept_in_register(val), self.reg(receiver));
        let Member { kind, slot, .. } = self.model.members[member];
        self.emit(if kind == MemberKind::Flag {
            Op::SetFlag(value, entity, slot as u16)
        } else {
            Op::SetProperty(value, entity, slot)
        });
        self.does(Effects::CHANGES, span);
    }

    /// The library hears of a story's assignments to its flag `foo` if it has a function `setFoo`.
    fn flag_setter(&self, member: MemberId) -> Option<FunctionId> {
        let Member { kind, origin, .. } = self.model.members[member];
        if kind != MemberKind::Flag
            || origin.scope != Scope::LIBRARY
            || self.scope == Scope::LIBRARY
        {
            return None;
        }
        self.model.library_function(
            "set",
            origin.name.text,
            &[Ty::class(self.model.core.thing), Ty::BOOL],
        )
    }

    pub(super) fn kept_in_register(&mut self, val: Val) -> u8 {
        let val = self.kept(val);
        self.reg(val)
    }
}

/// The type of a place that has just been given a value. A list keeps its declared elements, since it can grow.
pub(super) fn narrower(given: Ty, declared: Ty) -> Ty {
    if matches!(given.base, Base::Class(_)) {
        given
    } else {
        Ty { optional: given.optional, ..declared }
    }
}
