//! What the saves of one release would lose under another.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::directory::Directory;
use super::{Budget, SaveError};
use crate::image::{KindId, Op, Record, Type, TypeId, Value};
use crate::limits::SAVE_BYTES;
use crate::markup::excerpt;
use crate::program::Program;

/// The kind whose entities `natives.adv` puts in the timer queue.
const TIMER_KIND: &str = "std.Timer";

/// Some saved state that a release has no place for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Loss {
    subject: Subject,
    name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Story,
    Everything,
    Entity,
    Flag,
    Variable,
    Retyped,
    Case,
    Field,
}

impl Loss {
    pub(super) fn removed(subject: Subject, name: &str) -> Loss {
        Loss { subject, name: excerpt(name) }
    }

    pub(super) fn retyped(name: &str) -> Loss {
        Loss::removed(Subject::Retyped, name)
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = &self.name;
        match self.subject {
            Subject::Story => write!(
                f,
                "saves of \"{name}\" are refused: the IFID differs or, without one, the title"
            ),
            Subject::Everything => write!(f, "the releases are too large to compare"),
            Subject::Entity => write!(f, "`{name}` is gone, and all that was saved about it"),
            Subject::Flag => write!(f, "the flag `{name}` is gone"),
            Subject::Variable => {
                write!(f, "the variable `{name}` is gone, or something no longer has it")
            }
            Subject::Retyped => write!(
                f,
                "`{name}` cannot hold all that it did, and may return to its starting value"
            ),
            Subject::Case => write!(f, "the case `{name}` is gone"),
            Subject::Field => write!(f, "the field `{name}` is gone"),
        }
    }
}

struct Comparison<'a> {
    old: &'a Program,
    new: &'a Program,
    directory: Directory<'a>,
    /// What each old entity is now.
    entities: Vec<Option<Value>>,
    /// An exit is saved only as part of a route, which is found again, and a pattern only for AGAIN.
    dispensable: [Range<Value>; 2],
    compared: FxHashMap<(TypeId, TypeId), bool>,
    losses: BTreeSet<Loss>,
}

impl Program {
    /// All that a save made under `old` could lose under this release, apart from the counts that vary text.
    pub fn losses_since(&self, old: &Program) -> Vec<Loss> {
        if !self.image.about.is_same_story(&old.image.about) {
            return vec![Loss::removed(Subject::Story, &old.image.about.title)];
        }
        let compare = || {
            let directory = Directory::new(self, Budget(4 * SAVE_BYTES))?;
            let (entities, compared, losses) = Default::default();
            let dispensable = ["Exit", "Pattern"]
                .map(|name| old.kind(name).map_or(0..0, |kind| old.entities(kind)));
            Comparison { old, new: self, directory, entities, dispensable, compared, losses }
                .losses()
        };
        compare().unwrap_or_else(|_| vec![Loss::removed(Subject::Everything, "")])
    }
}

impl Comparison<'_> {
    fn losses(mut self) -> Result<Vec<Loss>, SaveError> {
        let old = self.old;
        for entity in 0..old.image.entities.len() as Value {
            let name = old.stable_name(entity);
            self.directory.budget.spend(name.len())?;
            self.entities.push(self.directory.entity(&name, entity)?);
        }
        let timers =
            (0..).zip(&old.image.kinds).find(|(_, kind)| old.string(kind.name) == TIMER_KIND);
        for kind in timers.map(|(id, _)| id).into_iter().chain([0]) {
            self.kind_carries(Some(kind), None)?;
        }
        // Only what the old code could change can be in a save.
        let (mut flags, mut globals, mut properties) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for instruction in &old.image.code {
            match instruction.op() {
                Op::SetFlag(_, _, id) => _ = flags.insert(usize::from(id)),
                Op::SetGlobal(_, id) => _ = globals.insert(id as usize),
                Op::SetProperty(_, _, id) => _ = properties.insert(id as usize),
                _ => {}
            }
        }
        for name in flags.into_iter().map(|id| old.string(old.image.flags[id].name)) {
            self.directory.budget.spend(name.len())?;
            if self.directory.flag(name).is_none() {
                self.losses.insert(Loss::removed(Subject::Flag, name));
            }
        }
        for global in globals.into_iter().map(|id| &old.image.globals[id]) {
            let now = self
                .directory
                .global(old.string(global.name))
                .map(|id| self.new.image.globals[id as usize].ty);
            self.variable(old.string(global.name), global.ty, now)?;
        }
        properties.into_iter().try_for_each(|id| self.property(id))?;
        Ok(self.losses.into_iter().collect())
    }

    fn property(&mut self, id: usize) -> Result<(), SaveError> {
        let property = &self.old.image.properties[id];
        let name = self.old.string(property.name);
        let mut checked = None;
        for entity in property.initial.spans().flat_map(|(span, _)| span) {
            let Some(entity) = self.entities[entity] else {
                self.lose_entity(entity as Value)?;
                continue;
            };
            self.directory.budget.spend(name.len())?;
            let now = self
                .directory
                .property(name, entity)?
                .map(|id| self.new.image.properties[id as usize].ty);
            if checked.replace(now) != Some(now) {
                self.variable(name, property.ty, now)?;
            }
        }
        Ok(())
    }

    fn variable(&mut self, name: &str, old: TypeId, new: Option<TypeId>) -> Result<(), SaveError> {
        self.directory.budget.spend(name.len())?;
        match new {
            None => _ = self.losses.insert(Loss::removed(Subject::Variable, name)),
            Some(new) if !self.carries(old, new)? => _ = self.losses.insert(Loss::retyped(name)),
            Some(_) => {}
        }
        Ok(())
    }

    /// Whether the new type holds every value of the old, apart from removed parts, which it reports.
    fn carries(&mut self, old: TypeId, new: TypeId) -> Result<bool, SaveError> {
        self.directory.budget.spend(64)?;
        if let Some(&known) = self.compared.get(&(old, new)) {
            return Ok(known);
        }
        let (before, after) = (&self.old.image, &self.new.image);
        let carries = match (before.types[old as usize], after.types[new as usize]) {
            (Type::Optional(old), Type::Optional(new)) | (Type::List(old), Type::List(new)) => {
                self.carries(old, new)?
            }
            (_, Type::Optional(new)) => self.carries(old, new)?,
            (Type::Bool, Type::Bool) | (Type::Int, Type::Int) | (Type::Text, Type::Text) => true,
            (Type::Entity(old), Type::Entity(new)) => self.kind_carries(old, new)?,
            (Type::Map(old_key, old), Type::Map(key, new)) => {
                self.carries(old_key, key)? && self.carries(old, new)?
            }
            (Type::Enum(old), Type::Enum(new)) => {
                let (old, new) = (&before.enums[old as usize], &after.enums[new as usize]);
                for &case in &old.cases {
                    let names = [old.name, case].map(|name| self.old.string(name));
                    if self.directory.part(names, new.name, new.cases.iter().copied())?.is_none() {
                        self.losses.insert(Loss::removed(Subject::Case, &names.join(".")));
                    }
                }
                true
            }
            (Type::Record(old), Type::Record(new)) => {
                self.record_carries(&before.records[old as usize], &after.records[new as usize])?
            }
            _ => false,
        };
        self.compared.insert((old, new), carries);
        Ok(carries)
    }

    fn kind_carries(
        &mut self,
        old: Option<KindId>,
        new: Option<KindId>,
    ) -> Result<bool, SaveError> {
        let mut carries = true;
        for entity in old.map_or(0..self.entities.len() as Value, |kind| self.old.entities(kind)) {
            self.directory.budget.spend(1)?;
            match self.entities[entity as usize] {
                Some(now) => carries &= new.is_none_or(|kind| self.new.is_a(now, kind)),
                None => self.lose_entity(entity)?,
            }
        }
        Ok(carries)
    }

    fn lose_entity(&mut self, entity: Value) -> Result<(), SaveError> {
        let name = self.old.stable_name(entity);
        self.directory.budget.spend(name.len())?;
        if !self.dispensable.iter().any(|kind| kind.contains(&entity)) {
            self.losses.insert(Loss::removed(Subject::Entity, &name));
        }
        Ok(())
    }

    fn record_carries(&mut self, old: &Record, new: &Record) -> Result<bool, SaveError> {
        self.directory.budget.spend(self.old.string(old.name).len() + new.fields.len())?;
        if !self.directory.is_now(self.old.string(old.name), new.name) {
            return Ok(false);
        }
        let mut filled: Vec<_> =
            new.fields.iter().map(|field| self.new.field_fallback(field).is_some()).collect();
        for field in &old.fields {
            let names = [old.name, field.name].map(|name| self.old.string(name));
            match self.directory.part(names, new.name, new.fields.iter().map(|it| it.name))? {
                Some(at) => filled[at] = self.carries(field.ty, new.fields[at].ty)?,
                None => _ = self.losses.insert(Loss::removed(Subject::Field, &names.join("."))),
            }
        }
        Ok(!filled.contains(&false))
    }
}
