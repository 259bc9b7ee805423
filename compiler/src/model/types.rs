//! Types, and how they relate.

use advc_syntax::Span;
use advc_syntax::ast::{self, TypeKind};
use rustc_hash::FxHashMap;

use super::{ClassId, EnumId, Model, RecordId, Scope, Symbol};
use crate::{codes, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty {
    pub base: Base,
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// The type of a mistake that has been reported. It fits everything.
    Error,
    /// What a function with no result returns.
    Nothing,
    /// The type of `none`, until it meets another.
    None,
    Bool,
    Int,
    Text,
    Class(ClassId),
    Enum(EnumId),
    Record(RecordId),
    List(Inner),
    Map(Inner, Inner),
}

/// A type inside another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inner(u32);

impl Ty {
    pub const ERROR: Ty = Ty::of(Base::Error);
    pub const NOTHING: Ty = Ty::of(Base::Nothing);
    pub const NONE: Ty = Ty::of(Base::None).or_none();
    pub const BOOL: Ty = Ty::of(Base::Bool);
    pub const INT: Ty = Ty::of(Base::Int);
    pub const TEXT: Ty = Ty::of(Base::Text);

    pub const fn of(base: Base) -> Ty {
        Ty { base, optional: false }
    }

    pub const fn class(class: ClassId) -> Ty {
        Ty::of(Base::Class(class))
    }

    pub const fn or_none(self) -> Ty {
        Ty { optional: true, ..self }
    }

    pub const fn present(self) -> Ty {
        Ty::of(self.base)
    }

    pub fn is_error(self) -> bool {
        self.base == Base::Error
    }

    pub fn is_collection(self) -> bool {
        matches!(self.base, Base::List(_) | Base::Map(..))
    }

    /// Whether equal values can differ in their bits.
    pub fn is_compound(self) -> bool {
        self.is_collection() || matches!(self.base, Base::Text | Base::Record(_))
    }
}

#[derive(Default)]
pub struct Types {
    all: Vec<Ty>,
    known: FxHashMap<Ty, Inner>,
}

impl Types {
    fn inner(&mut self, ty: Ty) -> Inner {
        *self.known.entry(ty).or_insert_with(|| {
            self.all.push(ty);
            Inner(self.all.len() as u32 - 1)
        })
    }

    pub fn list(&mut self, element: Ty) -> Ty {
        if element.is_error() { element } else { Ty::of(Base::List(self.inner(element))) }
    }

    pub fn map(&mut self, key: Ty, value: Ty) -> Ty {
        if key.is_error() || value.is_error() {
            return Ty::ERROR;
        }
        Ty::of(Base::Map(self.inner(key), self.inner(value)))
    }

    pub fn element(&self, list: Ty) -> Option<Ty> {
        if let Base::List(element) = list.base { Some(self[element]) } else { None }
    }
}

impl std::ops::Index<Inner> for Types {
    type Output = Ty;
    fn index(&self, inner: Inner) -> &Ty {
        &self.all[inner.0 as usize]
    }
}

impl<'a> Model<'a> {
    pub fn class_type(&self, class: ClassId) -> Ty {
        if self.classes[class].broken { Ty::ERROR } else { Ty::class(class) }
    }

    /// Whether a value of type `from` can stand where a `to` is wanted.
    pub fn fits(&self, from: Ty, to: Ty) -> bool {
        let fits = |from: Inner, to: Inner| self.fits(self.types[from], self.types[to]);
        match (from.base, to.base) {
            (Base::Error, _) | (_, Base::Error) => true,
            _ if from.optional && !to.optional => false,
            (Base::None, _) => true,
            (Base::Class(from), Base::Class(to)) => self.derives(from, to),
            (Base::List(from), Base::List(to)) => fits(from, to),
            (Base::Map(key, value), Base::Map(to_key, to_value)) => {
                fits(key, to_key) && fits(value, to_value)
            }
            (from, to) => from == to,
        }
    }

    /// The narrowest type that both fit.
    pub fn join(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        let joined = match (a.base, b.base) {
            (Base::Error, _) | (_, Base::Error) => return Some(Ty::ERROR),
            (Base::None, other) | (other, Base::None) => Ty::of(other),
            (Base::Class(a), Base::Class(b)) => Ty::class(self.common_kind(a, b)?),
            (Base::List(a), Base::List(b)) => {
                let element = self.join(self.types[a], self.types[b])?;
                self.types.list(element)
            }
            (Base::Map(a_key, a), Base::Map(b_key, b)) => {
                let key = self.join(self.types[a_key], self.types[b_key])?;
                let value = self.join(self.types[a], self.types[b])?;
                self.types.map(key, value)
            }
            (a, b) => (a == b).then_some(Ty::of(a))?,
        };
        Some(Ty { optional: a.optional || b.optional, ..joined })
    }

    /// The type that a variable takes from its first value: one object stands for its kind.
    pub fn widen(&self, ty: Ty) -> Ty {
        match ty.base {
            Base::Class(class) => Ty { base: Base::Class(self.kind_of(class)), ..ty },
            _ => ty,
        }
    }

    /// A type as it would be written.
    pub fn type_name(&self, ty: Ty) -> String {
        let inner = |inner: Inner| self.type_name(self.types[inner]);
        let name = match ty.base {
            Base::None => return "none".to_owned(),
            Base::Error => "…".to_owned(),
            Base::Nothing => "nothing".to_owned(),
            Base::Bool => "Bool".to_owned(),
            Base::Int => "Int".to_owned(),
            Base::Text => "Text".to_owned(),
            Base::Class(class) => self.classes[self.kind_of(class)].origin.name.text.to_owned(),
            Base::Enum(id) => self.enums[id].origin.name.text.to_owned(),
            Base::Record(id) => self.records[id].origin.name.text.to_owned(),
            Base::List(element) => format!("[{}]", inner(element)),
            Base::Map(key, value) => format!("[{}: {}]", inner(key), inner(value)),
        };
        if ty.optional { name + "?" } else { name }
    }

    pub fn resolve_type(&mut self, written: &ast::Type<'a>, scope: Scope) -> Ty {
        match &written.kind {
            TypeKind::Error => Ty::ERROR,
            TypeKind::Named(path) => self.named_type(path, scope),
            TypeKind::Optional(inner) => self.resolve_type(inner, scope).or_none(),
            TypeKind::List(element) => {
                let element = self.resolve_type(element, scope);
                self.list_of(element, written.span)
            }
            TypeKind::Map(key, value) => {
                let (key_type, value) =
                    (self.resolve_type(key, scope), self.resolve_type(value, scope));
                self.map_of(key_type, value, key.span)
            }
        }
    }

    pub fn named_type(&mut self, path: &ast::Path<'a>, scope: Scope) -> Ty {
        match path.name.text {
            "Bool" => Ty::BOOL,
            "Int" => Ty::INT,
            "Text" => Ty::TEXT,
            _ => self
                .resolve(path, scope, "type", |model, symbol| match symbol {
                    Symbol::Class(class) if model.classes[class].is_kind() => {
                        Some(model.class_type(class))
                    }
                    Symbol::Enum(id) => Some(Ty::of(Base::Enum(id))),
                    Symbol::Record(id) => Some(Ty::of(Base::Record(id))),
                    _ => None,
                })
                .unwrap_or(Ty::ERROR),
        }
    }

    pub fn list_of(&mut self, element: Ty, span: Span) -> Ty {
        let element = self.within_depth(element, span);
        self.types.list(element)
    }

    pub fn map_of(&mut self, key: Ty, value: Ty, span: Span) -> Ty {
        if key.optional || (key.is_compound() && key != Ty::TEXT) {
            let message = format!("A map cannot have keys of type `{}`.", self.type_name(key));
            let help = "Keys are numbers, texts, truths, cases or things, and are never `none`.";
            self.report(codes::TYPE_MISMATCH.at(span, message).help(help));
            return Ty::ERROR;
        }
        let value = self.within_depth(value, span);
        self.types.map(key, value)
    }

    fn within_depth(&mut self, inner: Ty, span: Span) -> Ty {
        let layers = std::iter::successors(Some(inner), |ty| match ty.base {
            Base::List(inner) | Base::Map(_, inner) => Some(self.types[inner]),
            _ => None,
        });
        if layers.count() <= limits::TYPE_DEPTH as usize {
            return inner;
        }
        self.report_too_many(
            span,
            "lists and maps inside one another",
            limits::TYPE_DEPTH as usize,
        );
        Ty::ERROR
    }
}
