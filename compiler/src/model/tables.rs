//! Adding strings, types and constants to the image, each once.

use std::borrow::Cow;
use std::sync::Arc;

use advc_syntax::Span;
use advc_vm::image::{self, DEFERRED_TEXT, NONE, StringId, Type, TypeId, Value};
use rustc_hash::FxHashMap;

use super::{Base, Model, RecordId, Slot, Ty};
use crate::{Probe, ProbeKind};

#[derive(Default)]
pub struct Tables<'a> {
    strings: FxHashMap<Cow<'a, str>, StringId>,
    types: FxHashMap<Type, TypeId>,
    empty: FxHashMap<TypeId, Value>,
    sites: FxHashMap<StringId, u32>,
    natives: FxHashMap<StringId, u32>,
    probes: FxHashMap<(Span, bool), u32>,
    pub no_slots: Arc<[Slot<'a>]>,
}

/// Room for the library's strings.
const LIBRARY_TEXT: usize = 128 << 10;

/// The shapes that nearly every register has, at fixed indexes.
const COMMON_TYPES: [Type; 4] = [Type::Bool, Type::Int, Type::Text, Type::Entity(None)];

impl<'a> Model<'a> {
    pub(super) fn start_tables(&mut self) {
        let deferred = self.image.strings.push("");
        debug_assert_eq!(deferred as Value, DEFERRED_TEXT);
        for ty in COMMON_TYPES {
            self.add_type(ty);
        }
    }

    /// Makes room for about as many strings as a story of so many declarations has.
    pub fn reserve_strings(&mut self, declarations: usize) {
        let story = &self.sources.files()[self.library_files..];
        self.tables.strings.reserve(2 * declarations);
        self.image
            .strings
            .text
            .reserve(story.iter().map(|file| file.text.len()).sum::<usize>() + LIBRARY_TEXT);
    }

    /// A string in the image. Long ones are prose, which is not worth comparing.
    pub fn string(&mut self, text: impl Into<Cow<'a, str>>) -> StringId {
        let text = text.into();
        if text.len() > 48 {
            return self.image.strings.push(&text);
        }
        *self.tables.strings.entry(text).or_insert_with_key(|text| self.image.strings.push(text))
    }

    pub fn text_of(&self, value: Value) -> &str {
        self.image.strings.get(value as StringId)
    }

    pub fn add_type(&mut self, ty: Type) -> TypeId {
        index_of(&mut self.tables.types, &mut self.image.types, ty)
    }

    /// A type as registers have it, without kinds or optionality.
    pub fn shape(&mut self, ty: Ty) -> TypeId {
        match ty.base {
            Base::Bool => 0,
            Base::Int | Base::Error | Base::Nothing => 1,
            Base::Text => 2,
            Base::Class(_) | Base::None => 3,
            _ => self.compound_type(ty, Self::shape),
        }
    }

    /// A type in full, as saves need it.
    pub fn stored_type(&mut self, ty: Ty) -> TypeId {
        let present = match ty.base {
            Base::Class(class) => self.add_type(Type::Entity(Some(self.kind_index(class).into()))),
            _ => self.compound_type(ty, Self::stored_type),
        };
        if ty.optional { self.add_type(Type::Optional(present)) } else { present }
    }

    fn compound_type(&mut self, ty: Ty, inner: fn(&mut Self, Ty) -> TypeId) -> TypeId {
        let ty = match ty.base {
            Base::Enum(id) => Type::Enum(id.0),
            Base::Record(id) => Type::Record(id.0),
            Base::List(element) => Type::List(inner(self, self.types[element])),
            Base::Map(key, value) => {
                Type::Map(inner(self, self.types[key]), inner(self, self.types[value]))
            }
            _ => return self.shape(ty),
        };
        self.add_type(ty)
    }

    /// A constant list, map or record.
    pub fn constant(&mut self, ty: Ty, elements: &[Value]) -> Value {
        let shape = self.shape(ty);
        self.constant_of_shape(shape, elements)
    }

    pub fn constant_of_shape(&mut self, ty: TypeId, elements: &[Value]) -> Value {
        let image = &mut self.image;
        let mut add = || {
            image.pool.extend_from_slice(elements);
            image.constants.push(image::Constant { ty, end: image.pool.len() as u32 });
            image.constants.len() as Value - 1
        };
        if elements.is_empty() { *self.tables.empty.entry(ty).or_insert_with(add) } else { add() }
    }

    pub fn elements_of(&self, constant: Value) -> &[Value] {
        let constants = &self.image.constants;
        let Some(last) = constants.get(constant as usize) else { return &[] };
        let start = (constant as usize).checked_sub(1).map_or(0, |before| constants[before].end);
        &self.image.pool[start as usize..last.end as usize]
    }

    /// The value of a field that is not given.
    pub fn field_default(&mut self, record: RecordId, field: usize) -> Option<Value> {
        let field = self.records[record].fields[field];
        field.default.map(|(value, scope)| self.settle(value, scope, Some(field.ty)).0)
    }

    /// A constant of one of the library's records, with the other fields at their defaults.
    pub fn core_record(&mut self, record: RecordId, given: &[(&str, Value)]) -> Value {
        let fields = self.records[record].fields.clone();
        let values: Vec<Value> = (fields.iter().enumerate())
            .map(|(index, field)| match given.iter().find(|(name, _)| *name == field.name.text) {
                Some((_, value)) => *value,
                None => self.field_default(record, index).unwrap_or(NONE),
            })
            .collect();
        self.constant(Ty::of(Base::Record(record)), &values)
    }

    pub fn site(&mut self, name: String) -> u32 {
        let name = *(self.tables.strings.entry(name.into()))
            .or_insert_with_key(|name| self.image.strings.push(name));
        index_of(&mut self.tables.sites, &mut self.image.sites, name)
    }

    pub fn native(&mut self, name: &'a str) -> u32 {
        let name = self.string(name);
        index_of(&mut self.tables.natives, &mut self.image.natives, name)
    }

    /// The probe for a place in the story, if coverage is being measured.
    pub fn probe(&mut self, span: Span, what: ProbeKind) -> Option<u32> {
        if !self.options.probes || self.in_library(span) {
            return None;
        }
        Some(*self.tables.probes.entry((span, what == ProbeKind::Prose)).or_insert_with(|| {
            self.probes.push(Probe { span, what });
            self.probes.len() as u32 - 1
        }))
    }
}

/// The row of a table that holds an item, which is added if it is new.
pub fn index_of<T: Copy + Eq + std::hash::Hash>(
    known: &mut FxHashMap<T, u32>,
    table: &mut Vec<T>,
    item: T,
) -> u32 {
    *known.entry(item).or_insert_with(|| {
        table.push(item);
        table.len() as u32 - 1
    })
}
