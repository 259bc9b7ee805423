//! Restoring, under the release that made the save or any other.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::directory::Directory;
use super::losses::Subject;
use super::values::Converted;
use super::{Budget, EntityRef, Loss, Restored, Save, SaveError, ValueRef};
use crate::image::{NONE, StringId, TypeId, Value};
use crate::limits::{HEAP_BYTES, SAVE_BYTES};
use crate::machine::Machine;
use crate::markup::excerpt;
use crate::program::Program;
use crate::program::layout::Cell;
use crate::store::{Key, Store};

pub(super) struct Restorer<'a> {
    pub program: &'a Program,
    pub store: &'a mut Store,
    pub save: &'a Save,
    pub directory: Directory<'a>,
    /// What is left of the heap.
    pub room: Budget,
    pub converted: FxHashMap<(ValueRef, TypeId), Converted>,
    /// What each of the save's entities is now.
    entities: Vec<Option<Value>>,
    losses: BTreeSet<Loss>,
}

impl Machine {
    /// Replaces the state with a save's. Like any change this can be taken back, and an error changes nothing.
    pub fn restore(&mut self, file: &[u8]) -> Result<Restored, SaveError> {
        let (about, extra, save) = Save::decode(file)?;
        let program = self.program().clone();
        if !about.is_same_story(&program.image.about) {
            return Err(SaveError::OtherStory(excerpt(&about.title)));
        }
        let directory = Directory::new(&program, Budget(4 * SAVE_BYTES))?;
        let mark = self.mark();
        let (converted, entities, losses) = Default::default();
        let (store, room) = (&mut self.state.store, Budget(HEAP_BYTES));
        let mut restorer = Restorer {
            program: &program,
            store,
            save: &save,
            directory,
            room,
            converted,
            entities,
            losses,
        };
        let outcome = restorer.restore();
        let losses = restorer.losses.into_iter().collect();
        let displaced = outcome.inspect_err(|_| self.rollback(mark))?;
        Ok(Restored { release: about.release, extra: extra.into(), losses, displaced })
    }
}

impl<'a> Restorer<'a> {
    /// Gives the things that were displaced.
    fn restore(&mut self) -> Result<Vec<Value>, SaveError> {
        let save = self.save;
        self.store.reset();
        self.store.set_seed(save.seed);
        self.store.set(Cell::CLOCK, save.clock.max(0));
        for entity in &save.entities {
            let name = self.string(entity.name)?;
            let found = self.directory.entity(name, entity.hint)?;
            self.entities.push(found);
            if found.is_none() {
                self.losses.insert(Loss::removed(Subject::Entity, name));
            }
        }
        self.variables()?;
        self.flags()?;
        self.counters()?;
        self.holders()
    }

    pub fn string(&mut self, id: StringId) -> Result<&'a str, SaveError> {
        let string = self.save.string(id)?;
        self.directory.budget.spend(string.len())?;
        Ok(string)
    }

    pub fn entity(&self, saved: EntityRef) -> Result<Option<Value>, SaveError> {
        self.entities.get(saved as usize).copied().ok_or(SaveError::Damaged)
    }

    fn variables(&mut self) -> Result<(), SaveError> {
        let Restorer { program: Program { image, layout, .. }, save, .. } = *self;
        for &(name, value) in &save.globals {
            let name = self.string(name)?;
            let home = self
                .directory
                .global(name)
                .map(|id| (Cell::global(id), image.globals[id as usize].ty));
            self.assign(name, home, value)?;
        }
        for &(name, entity, value) in &save.properties {
            let (name, Some(entity)) = (self.string(name)?, self.entity(entity)?) else { continue };
            let id = self.directory.property(name, entity)?.map(|id| id as usize);
            self.assign(
                name,
                id.and_then(|id| {
                    Some((layout.properties[id].cell(entity)?, image.properties[id].ty))
                }),
                value,
            )?;
        }
        Ok(())
    }

    fn assign(
        &mut self,
        name: &str,
        home: Option<(Cell, TypeId)>,
        saved: ValueRef,
    ) -> Result<(), SaveError> {
        match home {
            None => _ = self.losses.insert(Loss::removed(Subject::Variable, name)),
            Some((cell, ty)) => match self.value(saved, ty)? {
                Converted::Kept(value) => self.store.set(cell, value),
                Converted::Gone | Converted::Mistyped => {
                    _ = self.losses.insert(Loss::retyped(name))
                }
            },
        }
        Ok(())
    }

    fn flags(&mut self) -> Result<(), SaveError> {
        for &(name, thing, value) in &self.save.flags {
            let (name, Some(thing)) = (self.string(name)?, self.entity(thing)?) else { continue };
            match self.directory.flag(name).and_then(|flag| self.program.layout.flag(thing, flag)) {
                Some(bit) => self.store.set_flag(bit, value),
                None => _ = self.losses.insert(Loss::removed(Subject::Flag, name)),
            }
        }
        Ok(())
    }

    fn counters(&mut self) -> Result<(), SaveError> {
        for &(name, owner, count) in &self.save.counters {
            let (name, owner) =
                (self.string(name)?, owner.map_or(Ok(Some(NONE)), |owner| self.entity(owner))?);
            if let (Some(site), Some(owner)) = (self.directory.site(name), owner) {
                self.store
                    .set_counter(Key::Site { site, owner }, count.max(0))
                    .map_err(|_| SaveError::TooLarge)?;
            }
        }
        for &(timer, owner, due) in &self.save.timers {
            if let (Some(timer), Some(owner)) = (self.entity(timer)?, self.entity(owner)?) {
                self.store
                    .set_counter(Key::Timer { timer, owner }, due)
                    .map_err(|_| SaveError::TooLarge)?;
            }
        }
        Ok(())
    }

    fn thing(&self, saved: EntityRef) -> Result<Option<Value>, SaveError> {
        Ok(self.entity(saved)?.filter(|&entity| self.program.is_a(entity, 0)))
    }

    /// Puts back what had moved, and gives the things that could not go where they were.
    fn holders(&mut self) -> Result<Vec<Value>, SaveError> {
        let mut moves = Vec::new();
        for (saved, _) in (0..).zip(&self.save.entities).filter(|(_, entity)| entity.moved) {
            moves.extend(
                self.thing(saved)?.map(|thing| (thing, saved, self.store.tree.holder(thing))),
            );
        }
        moves.sort_unstable();
        // All are taken out first, or one might seem to go inside itself.
        for &(thing, ..) in &moves {
            self.place(thing, NONE)?;
        }
        let (mut displaced, mut homeless) = (Vec::new(), Vec::new());
        for (thing, saved, start) in moves {
            match self.surviving_holder(saved)? {
                Some((holder, is_direct)) if self.place(thing, holder)? => {
                    displaced.extend((!is_direct && holder != NONE).then_some(thing));
                }
                _ => homeless.push((thing, start)),
            }
        }
        for (thing, start) in homeless {
            self.place(thing, start)?;
            displaced.push(thing);
        }
        Ok(displaced)
    }

    /// The nearest of a thing's saved holders that still exists, and whether it held the thing directly.
    /// It is `NONE` for a thing that was taken out of play, alone or inside something.
    fn surviving_holder(
        &mut self,
        mut saved: EntityRef,
    ) -> Result<Option<(Value, bool)>, SaveError> {
        for steps in 0..self.save.entities.len() {
            self.directory.budget.spend(1)?;
            let inner = self.save.entities[saved as usize];
            let Some(outer) = inner.holder else {
                return Ok(inner.moved.then_some((NONE, steps == 0)));
            };
            if let Some(holder) = self.thing(outer)? {
                return Ok(Some((holder, steps == 0)));
            }
            saved = outer;
        }
        Err(SaveError::Damaged)
    }

    /// Whether the thing could go there.
    fn place(&mut self, thing: Value, holder: Value) -> Result<bool, SaveError> {
        let steps = self.store.place(thing, holder).ok();
        self.directory.budget.spend(steps.unwrap_or(self.program.image.things() as usize))?;
        Ok(steps.is_some())
    }
}
