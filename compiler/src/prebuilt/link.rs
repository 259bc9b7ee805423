//! Relocates the library's stored functions into a story's image.

use advc_vm::image::{NONE, Type, TypeId, Value};
use rustc_hash::FxHashMap;

use super::patches::Reference;
use super::{Slotted, Stored, StoredMember, fingerprint};
use crate::body::Compiled;
use crate::effects::Callee;
use crate::model::*;

/// Each table maps an index of the stored image to one of the story's.
#[derive(Default)]
pub struct Linker<'a> {
    stored: Stored<'a>,
    references: Vec<Option<u32>>,
    strings: Vec<Option<u32>>,
    types: Vec<TypeId>,
    constants: FxHashMap<Value, Value>,
    entities: FxHashMap<Value, Value>,
    members: Vec<Option<MemberId>>,
    flags: FxHashMap<u32, u32>,
    properties: FxHashMap<u32, u32>,
    methods: FxHashMap<u32, u32>,
    functions: Vec<Option<FunctionId>>,
}

impl<'a> Linker<'a> {
    pub(super) fn new(stored: Stored<'a>) -> Self {
        let references = vec![None; stored.patches.references.len()];
        Linker {
            references,
            strings: vec![None; stored.string_ends.len()],
            stored,
            ..Linker::default()
        }
    }

    /// Finds the library's parts in the story's model.
    pub fn prepare(&mut self, model: &mut Model<'a>) {
        // The stored code has constants folded into it, and builds actions by their verbs' slots.
        let is_replaced = |global: &Global| {
            global.kind == GlobalKind::Const
                && global.value.is_some_and(|(_, scope)| scope != global.origin.scope)
        };
        let has_new_slots = model
            .verbs
            .iter()
            .zip(&self.stored.verb_slots)
            .any(|(verb, count)| verb.slots.len() != *count);
        if has_new_slots || model.globals.iter().any(is_replaced) {
            return self.stored.rows.clear();
        }
        for ty in &self.stored.types {
            let inner = |ty: TypeId| self.types[ty as usize];
            self.types.push(model.add_type(match *ty {
                Type::List(element) => Type::List(inner(element)),
                Type::Map(key, value) => Type::Map(inner(key), inner(value)),
                other => other,
            }));
        }
        self.entities = self
            .stored
            .objects
            .iter()
            .map(|(old, class)| (*old, model.classes[*class].value()))
            .collect();

        let own = MemberId::all(&model.members)
            .filter(|id| model.members[*id].origin.scope == Scope::LIBRARY);
        let members: FxHashMap<_, _> =
            own.map(|id| (StoredMember::of(&model.members[id]).key, id)).collect();
        for old in &self.stored.members {
            let member = members.get(&old.key).copied();
            self.members.push(member);
            match (old.slot, member.map(|id| StoredMember::of(&model.members[id]).slot)) {
                (Slotted::Flag(old), Some(Slotted::Flag(new))) => _ = self.flags.insert(old, new),
                (Slotted::Property(old, was), Some(Slotted::Property(new, is))) if was == is => {
                    _ = self.properties.insert(old, new)
                }
                (Slotted::Method(old), Some(Slotted::Method(new))) => {
                    _ = self.methods.insert(old, new)
                }
                (Slotted::Timer(old), Some(Slotted::Timer(new))) => {
                    _ = self.entities.insert(old, new)
                }
                _ => {}
            }
        }
        let own = FunctionId::all(&model.functions)
            .rev()
            .filter(|id| model.functions[*id].origin.scope == Scope::LIBRARY);
        let functions: FxHashMap<_, _> =
            own.map(|id| (model.functions[id].origin.name.span.start, id)).collect();
        self.functions =
            self.stored.function_names.iter().map(|name| functions.get(name).copied()).collect();
    }

    /// A function's code, unless it has to be compiled.
    pub fn take(&mut self, model: &mut Model<'a>, function: FunctionId) -> Option<Compiled> {
        let row = *self.stored.rows.get(&fingerprint(model, function)?)?;
        let stored = &mut self.stored.functions[row as usize];
        let mut compiled = stored.compiled.take()?;
        for row in stored.patches.clone() {
            let patch = self.stored.patches.all[row];
            let row = patch.reference as usize;
            if self.references[row].is_none() {
                self.references[row] = self.relocate(model, self.stored.patches.references[row]);
            }
            compiled.code[patch.at as usize].set(patch.place, self.references[row]?);
        }
        compiled.registers.iter_mut().for_each(|ty| *ty = self.types[*ty as usize]);
        for callee in compiled
            .uses
            .iter_mut()
            .filter_map(|used| used.callee.as_mut())
            .chain(&mut compiled.trusted)
        {
            *callee = match *callee {
                Callee::Function(old) => Callee::Function(self.functions[old.0 as usize]?),
                Callee::Method(old) => Callee::Method(self.members[old.0 as usize]?),
            };
        }
        Some(compiled)
    }

    fn relocate(&mut self, model: &mut Model<'a>, reference: Reference) -> Option<u32> {
        Some(match reference {
            Reference::Literal(value, ty) => self.value(model, value, ty)? as u32,
            Reference::SmallEntity(old) => {
                i16::try_from(*self.entities.get(&old.into())?).ok()? as u32
            }
            Reference::String(old) => self.string(model, old),
            Reference::Type(old) => self.types[old as usize],
            Reference::Kind(old) => model.kind_index(self.stored.kinds[usize::from(old)]).into(),
            Reference::Flag(old) => *self.flags.get(&old.into())?,
            Reference::Property(old) => *self.properties.get(&old)?,
            Reference::Method(old) => *self.methods.get(&old)?,
            Reference::Function(old) => self.functions[old as usize]?.0,
            Reference::Native(old) => model.native(self.text(self.stored.natives[old as usize])),
            Reference::Site(old) => {
                model.site(self.text(self.stored.sites[old as usize]).to_owned())
            }
        })
    }

    fn text(&self, id: u32) -> &'a str {
        let (text, ends) = (self.stored.text, &self.stored.string_ends);
        &text[id.checked_sub(1).map_or(0, |before| ends[before as usize] as usize)
            ..ends[id as usize] as usize]
    }

    fn string(&mut self, model: &mut Model<'a>, old: u32) -> u32 {
        let text = self.text(old);
        *self.strings[old as usize].get_or_insert_with(|| model.image.strings.push(text))
    }

    fn value(&mut self, model: &mut Model<'a>, old: Value, ty: TypeId) -> Option<Value> {
        match self.stored.types[ty as usize] {
            _ if old == NONE => Some(NONE),
            Type::Text => Some(self.string(model, old as u32) as Value),
            Type::Entity(_) => self.entities.get(&old).copied(),
            Type::List(element) => self.constant(model, old, &[element]),
            // The library's entities keep their order among themselves, so keys stay sorted.
            Type::Map(key, value) => self.constant(model, old, &[key, value]),
            Type::Record(record) => {
                self.constant(model, old, &self.stored.record_fields[record as usize].clone())
            }
            _ => Some(old),
        }
    }

    /// `types` are those of the elements, by turns.
    fn constant(&mut self, model: &mut Model<'a>, old: Value, types: &[TypeId]) -> Option<Value> {
        if let Some(known) = self.constants.get(&old) {
            return Some(*known);
        }
        let constant = self.stored.constants[old as usize];
        let start =
            (old as usize).checked_sub(1).map_or(0, |before| self.stored.constants[before].end);
        let elements = (start..constant.end).zip(types.iter().cycle());
        let elements: Vec<Value> = elements
            .map(|(index, ty)| self.value(model, self.stored.pool[index as usize], *ty))
            .collect::<Option<_>>()?;
        let new = model.constant_of_shape(self.types[constant.ty as usize], &elements);
        self.constants.insert(old, new);
        Some(new)
    }
}
