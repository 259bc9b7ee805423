//! Saving.

use rustc_hash::FxHashMap;

use super::{Budget, EntityRef, Save, SaveError, Saved, SavedEntity, ValueRef};
use crate::image::{About, DEFERRED_TEXT, NONE, StringId, Type, TypeId, Value};
use crate::limits::{ABOUT_BYTES, FUEL, SAVE_BYTES};
use crate::machine::Machine;
use crate::native::Shape;
use crate::program::Program;
use crate::program::layout::{Cell, Location, things_in_word};
use crate::store::{Comparer, Key, Store};

/// No row of a save's tables takes more once it is decoded.
const ROW_BYTES: usize = 32;

struct Writer<'a> {
    program: &'a Program,
    store: &'a Store,
    save: Save,
    budget: Budget,
    fuel: i64,
    strings: FxHashMap<Box<str>, StringId>,
    names: FxHashMap<StringId, StringId>,
    entities: FxHashMap<Value, EntityRef>,
    /// By contents, so that equal states give equal files.
    distinct: FxHashMap<Saved, ValueRef>,
    /// By handle, so that what is shared is visited once.
    visited: FxHashMap<(Value, Type), ValueRef>,
}

impl Machine {
    /// The state as a file, with the host's own `extra` bytes.
    pub fn save(&self, extra: &[u8]) -> Result<Vec<u8>, SaveError> {
        self.save_as(&self.program().image.about, extra)
    }

    pub(crate) fn save_as(&self, about: &About, extra: &[u8]) -> Result<Vec<u8>, SaveError> {
        let (program, store) = (&**self.program(), &self.state.store);
        let save = Save { seed: store.seed(), clock: store.get(Cell::CLOCK), ..Save::default() };
        let (strings, names, entities, distinct, visited) = Default::default();
        let (budget, fuel) = (Budget(SAVE_BYTES), FUEL as i64);
        let mut writer = Writer {
            program,
            store,
            save,
            budget,
            fuel,
            strings,
            names,
            entities,
            distinct,
            visited,
        };
        writer.budget.spend(extra.len() + ABOUT_BYTES)?;
        writer.differences()?;
        Ok(writer.save.encode(about, extra))
    }
}

impl Writer<'_> {
    fn differences(&mut self) -> Result<(), SaveError> {
        let Writer { program, store, .. } = *self;
        let image = &program.image;
        let mut cells: Vec<_> =
            store.differences().map(|(cell, initial)| (store.key(cell), cell, initial)).collect();
        cells.sort_unstable_by_key(|&(key, cell, _)| (key, cell.slot));
        let changed = |cell: &Cell| {
            cells
                .binary_search_by_key(&(None, cell.slot), |&(key, cell, _)| (key, cell.slot))
                .is_ok()
        };
        // What holds a thing and how are one fact, so neither may be left to follow a new release alone.
        let relation = program.property("Thing.relation", Shape::Enum).ok().map(|id| id as usize);
        for &(key, cell, initial) in &cells {
            let value = store.get(cell);
            self.budget.spend(ROW_BYTES)?;
            match (key, program.layout.locate(cell)) {
                (Some(Key::Site { site, owner }), _) => {
                    let owner = (owner != NONE).then(|| self.entity(owner)).transpose()?;
                    let row = (self.name(image.sites[site as usize])?, owner, value);
                    self.save.counters.push(row);
                }
                (Some(Key::Timer { timer, owner }), _) => {
                    let row = (self.entity(timer)?, self.entity(owner)?, value);
                    self.save.timers.push(row);
                }
                (_, Some(Location::Global(id)))
                    if self.differs(value, initial, image.globals[id].ty) =>
                {
                    let row = (
                        self.name(image.globals[id].name)?,
                        self.value(value, image.globals[id].ty)?,
                    );
                    self.save.globals.push(row);
                }
                (_, Some(Location::Property(id, entity)))
                    if self.differs(value, initial, image.properties[id].ty) =>
                {
                    self.property(id, entity, value)?;
                    if Some(id) == relation {
                        self.moved(entity)?;
                    }
                }
                (_, Some(Location::Flags(id, word))) => {
                    for thing in things_in_word(word, value ^ initial) {
                        self.budget.spend(ROW_BYTES)?;
                        let row = (
                            self.name(image.flags[id].name)?,
                            self.entity(thing)?,
                            value >> (thing % 32) & 1 != 0,
                        );
                        self.save.flags.push(row);
                    }
                }
                (_, Some(Location::Holder(thing))) => {
                    self.moved(thing)?;
                    let cell = relation
                        .and_then(|id| Some((id, program.layout.properties[id].cell(thing)?)));
                    if let Some((id, cell)) = cell.filter(|(_, cell)| !changed(cell)) {
                        self.property(id, thing, store.get(cell))?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn property(&mut self, id: usize, entity: Value, value: Value) -> Result<(), SaveError> {
        let property = &self.program.image.properties[id];
        let row =
            (self.name(property.name)?, self.entity(entity)?, self.value(value, property.ty)?);
        self.save.properties.push(row);
        Ok(())
    }

    fn differs(&mut self, value: Value, initial: Value, ty: TypeId) -> bool {
        let mut comparer =
            Comparer { program: self.program, heap: &self.store.heap, fuel: &mut self.fuel };
        (self.program.shape(ty) == Type::Text && initial == DEFERRED_TEXT)
            || !comparer.same(value, initial, ty)
    }

    fn moved(&mut self, thing: Value) -> Result<(), SaveError> {
        let mut inner = self.entity(thing)? as usize;
        self.save.entities[inner].moved = true;
        for holder in self.store.tree.holders(thing) {
            let outer = self.entity(holder)?;
            if self.save.entities[inner].holder.replace(outer).is_some() {
                break;
            }
            inner = outer as usize;
        }
        Ok(())
    }

    fn string(&mut self, text: &str) -> Result<StringId, SaveError> {
        self.budget.spend(ROW_BYTES + text.len())?;
        Ok(*self.strings.entry(text.into()).or_insert_with(|| self.save.strings.push(text)))
    }

    /// One of the image's strings.
    fn name(&mut self, name: StringId) -> Result<StringId, SaveError> {
        if let Some(&known) = self.names.get(&name) {
            return Ok(known);
        }
        let id = self.string(self.program.string(name))?;
        self.names.insert(name, id);
        Ok(id)
    }

    fn entity(&mut self, entity: Value) -> Result<EntityRef, SaveError> {
        if let Some(&known) = self.entities.get(&entity) {
            return Ok(known);
        }
        let name = self.string(&self.program.stable_name(entity))?;
        let id = self.save.entities.len() as EntityRef;
        self.save.entities.push(SavedEntity { name, hint: entity, holder: None, moved: false });
        self.entities.insert(entity, id);
        Ok(id)
    }

    fn value(&mut self, value: Value, ty: TypeId) -> Result<ValueRef, SaveError> {
        self.budget.spend(size_of::<ValueRef>() + size_of::<StringId>())?;
        let shape = self.program.shape(ty);
        if let Some(&known) = self.visited.get(&(value, shape)) {
            return Ok(known);
        }
        let saved = self.describe(value, shape)?;
        let id = *self.distinct.entry(saved).or_insert_with_key(|saved| {
            self.save.values.push(saved.clone());
            self.save.values.len() as ValueRef - 1
        });
        self.budget.spend(ROW_BYTES)?;
        self.visited.insert((value, shape), id);
        Ok(id)
    }

    fn describe(&mut self, value: Value, shape: Type) -> Result<Saved, SaveError> {
        let Writer { program: Program { image, .. }, store, .. } = *self;
        let items = store.heap.items(value).unwrap_or_default();
        Ok(match shape {
            _ if value == NONE => Saved::None,
            Type::Bool => Saved::Bool(value != 0),
            Type::Int | Type::Optional(_) => Saved::Int(value),
            Type::Text => Saved::Text(self.string(store.heap.text(value).unwrap_or_default())?),
            Type::Entity(_) => Saved::Entity(self.entity(value)?),
            Type::Enum(id) => match image.enums[id as usize].cases.get(value as usize) {
                Some(&case) => {
                    Saved::Case(self.name(image.enums[id as usize].name)?, self.name(case)?)
                }
                None => Saved::None,
            },
            Type::List(element) => Saved::List(
                items.iter().map(|&item| self.value(item, element)).collect::<Result<_, _>>()?,
            ),
            Type::Map(key, value) => {
                let entry = |&[k, v]: &[Value; 2]| Ok((self.value(k, key)?, self.value(v, value)?));
                Saved::Map(items.as_chunks().0.iter().map(entry).collect::<Result<_, SaveError>>()?)
            }
            Type::Record(id) => {
                let record = &image.records[id as usize];
                let fields = record.fields.iter().zip(items);
                let fields = fields.map(|(field, &item)| {
                    Ok((self.name(field.name)?, self.value(item, field.ty)?))
                });
                let fields = fields.collect::<Result<_, SaveError>>()?;
                Saved::Record(self.name(record.name)?, fields)
            }
        })
    }
}
