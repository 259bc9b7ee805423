//! The result of an expression: where it is, and what is known about it.

use advc_syntax::Span;
use advc_vm::image::{NONE, Op, Reg, Value};

use super::Builder;
use super::flow::PathId;
use crate::codes;
use crate::effects::Demand;
use crate::model::{Base, MemberId, Scope, Ty};

#[derive(Clone, Copy)]
pub struct Val {
    pub at: At,
    pub ty: Ty,
    pub source: Source,
    /// What a test of it narrows.
    pub path: Option<PathId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum At {
    /// It is known now, and no code has loaded it yet.
    Known(Value),
    Reg(Reg),
}

/// Who else may hold a list or map, which decides when it has to be marked as shared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// Nobody, or it is marked already.
    Fresh,
    /// A parameter or an element, which nothing changes in place.
    Borrowed,
    /// A local variable, which only this function can change.
    Local,
    /// The store, which any call can change.
    Stored,
}

impl Val {
    pub const ERROR: Val = Val::known(0, Ty::ERROR);
    pub const NOTHING: Val = Val::known(0, Ty::NOTHING);
    pub const NONE: Val = Val::known(NONE, Ty::NONE);

    pub const fn known(value: Value, ty: Ty) -> Val {
        Val { at: At::Known(value), ty, source: Source::Fresh, path: None }
    }

    pub const fn new(reg: Reg, ty: Ty) -> Val {
        Val { at: At::Reg(reg), ty, source: Source::Fresh, path: None }
    }

    pub fn from(self, source: Source) -> Val {
        Val { source, ..self }
    }

    pub fn value(self) -> Option<Value> {
        if let At::Known(value) = self.at { Some(value) } else { None }
    }

    pub fn small(self) -> Option<i16> {
        self.value()?.try_into().ok()
    }

    pub fn register(self) -> Option<Reg> {
        if let At::Reg(reg) = self.at { Some(reg) } else { None }
    }
}

impl Builder<'_, '_> {
    pub(super) fn register(&mut self, ty: Ty) -> Reg {
        let shape = self.model.shape(ty);
        self.asm.register(shape)
    }

    /// Emits an instruction that writes a new value.
    pub(super) fn compute(&mut self, ty: Ty, op: impl FnOnce(Reg) -> Op) -> Val {
        let shape = self.model.shape(ty);
        Val::new(self.asm.compute(shape, op), ty)
    }

    /// The register that holds a value, loading it if need be.
    pub(super) fn reg(&mut self, val: Val) -> Reg {
        match val.at {
            At::Reg(reg) => reg,
            At::Known(value) => {
                let shape = self.model.shape(val.ty);
                let is_hot = self.counting && matches!(val.ty.base, Base::Int | Base::Bool);
                let preloaded = is_hot.then(|| self.asm.preload(shape, value)).flatten();
                preloaded.unwrap_or_else(|| self.asm.compute(shape, |dst| Op::Const(dst, value)))
            }
        }
    }

    /// Puts a value into a register that will hold it from now on.
    pub(super) fn put(&mut self, dst: Reg, val: Val) {
        match self.kept(val).at {
            At::Known(value) => self.emit(Op::Const(dst, value)),
            At::Reg(from) => self.asm.copy(dst, from),
        }
    }

    /// A value in a register of its own.
    pub(super) fn copied(&mut self, val: Val) -> Reg {
        let dst = self.register(val.ty);
        self.put(dst, val);
        dst
    }

    /// Prepares a value for being held in one more place.
    pub(super) fn kept(&mut self, val: Val) -> Val {
        self.hand_on(val);
        self.shared_if(val, val.source != Source::Fresh)
    }

    /// Notes, for the lints, an object that the story passes or stores, after which it could be moved anywhere.
    pub(super) fn hand_on(&mut self, val: Val) {
        if let Base::Class(class) = val.ty.base
            && !matches!(self.demand, Some(Demand::Insertion))
            && (self.scope != Scope::LIBRARY || val.value().is_some())
            && (!self.model.classes[class].is_kind()
                || self.this().is_some_and(|this| this.at == val.at))
        {
            self.model.rules.loose.insert(class);
        }
    }

    /// Notes, for the lints, a member that the story assigns or calls.
    pub(super) fn touch(&mut self, receiver: Val, member: MemberId) {
        if let Base::Class(class) = receiver.ty.base
            && self.scope != Scope::LIBRARY
        {
            self.model.rules.touched.insert((member, class));
        }
    }

    pub(super) fn shared_if(&mut self, val: Val, needed: bool) -> Val {
        match val.at {
            At::Reg(reg) if needed && val.ty.is_collection() => {
                self.emit(Op::Share(reg));
                val.from(Source::Fresh)
            }
            _ => val,
        }
    }

    /// Checks that the value written at `span` can stand where a `wanted` is needed.
    pub(super) fn coerce(&mut self, val: Val, wanted: Ty, span: Span) -> Val {
        if val.ty.base == Base::None && self.model.fits(val.ty, wanted) {
            return Val::known(NONE, wanted);
        }
        if self.model.fits(val.ty, wanted) {
            return val;
        }
        if val.ty.base != Base::None && self.model.fits(val.ty.present(), wanted) {
            return self.present(val, span);
        }
        let (written, found, needed) =
            (self.excerpt(span), self.model.type_name(val.ty), self.model.type_name(wanted));
        let message = match val.ty.base {
            Base::Nothing => format!("{written} gives no value, but this needs `{needed}`."),
            Base::None => format!("This needs `{needed}`, which cannot be `none`."),
            _ => format!("This needs `{needed}`, but {written} is `{found}`."),
        };
        let source = self.source(span);
        let mismatch = codes::TYPE_MISMATCH.at(span, message);
        self.error(match (val.ty.base, wanted.base) {
            (Base::None, _) => mismatch.help(format!(
                "Only a type with a question mark, such as `{needed}?`, admits `none`."
            )),
            (Base::Nothing, _) => mismatch,
            (Base::Int | Base::Class(_) | Base::Enum(_), Base::Text) => mismatch
                .help(format!("Put it in a string: `\"{{{source}}}\"`."))
                .fix(span, format!("\"{{{source}}}\"")),
            (_, Base::Bool) if val.ty.optional => mismatch.suggest(&format!("{source} != none")),
            (Base::Int, Base::Bool) => mismatch.suggest(&format!("{source} != 0")),
            (Base::Class(_), Base::Class(_))
                if val.path.is_some()
                    && val.value().is_none()
                    && self.model.fits(wanted.present(), val.ty) =>
            {
                mismatch.help(format!(
                    "Test for it first: `if {source} is {} {{ … }}`.",
                    needed.trim_end_matches('?')
                ))
            }
            _ => mismatch,
        })
    }

    /// Checks that a value cannot be `none`.
    pub(super) fn present(&mut self, val: Val, span: Span) -> Val {
        // One test would mend this use and the ones after it.
        if val.ty.optional
            && !val.ty.is_error()
            && val.path.is_none_or(|path| self.untested.insert(path))
        {
            let (written, source) = (self.excerpt(span), self.source(span));
            let help = match val.path {
                Some(path) if self.paths.is_volatile(path) => format!(
                    "Test it first: `if {source} != none {{ … }}`. The test lasts until something could change it; a copy made with `let` cannot change."
                ),
                Some(_) => format!("Test it first: `if {source} != none {{ … }}`."),
                None => {
                    "Name it with `let` and test that against `none`, or give a fallback with `??`."
                        .to_owned()
                }
            };
            self.model.report(
                codes::MAY_BE_NONE.at(span, format!("Here {written} may be `none`.")).help(help),
            );
        }
        Val { ty: if val.ty.base == Base::None { Ty::ERROR } else { val.ty.present() }, ..val }
    }

    /// Some source, quoted if it is short.
    pub(super) fn excerpt(&self, span: Span) -> String {
        match self.source(span) {
            source if source.len() > 40 || source.contains('\n') => "this value".to_owned(),
            source => format!("`{source}`"),
        }
    }
}
