//! Finds what a name from some other release means in this one.

use std::borrow::Borrow;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Budget, SaveError};
use crate::image::{StringId, Value};
use crate::program::Program;

/// How many renames may bear on one name: its kind's, say, and then its own.
const RENAMES_IN_A_ROW: usize = 3;
/// How many of a name's leading parts may have been renamed.
const LEADING_PARTS: usize = 8;

type Index<'a> = FxHashMap<&'a str, u32>;

pub(super) struct Directory<'a> {
    program: &'a Program,
    renames: FxHashMap<&'a str, &'a str>,
    globals: Index<'a>,
    flags: Index<'a>,
    properties: Index<'a>,
    /// The properties that share a module and a member's name.
    namesakes: FxHashMap<[&'a str; 2], Vec<u32>>,
    sites: Index<'a>,
    /// It is large, and so is made only if a hint fails.
    entities: Option<FxHashMap<String, Value>>,
    pub budget: Budget,
}

/// A property's module and its own name, without the kind between them.
fn module_and_member(name: &str) -> [&str; 2] {
    let (owner, member) = name.rsplit_once('.').unwrap_or(("", name));
    [owner.rsplit_once('.').map_or("", |(module, _)| module), member]
}

impl<'a> Directory<'a> {
    pub fn new(program: &'a Program, mut budget: Budget) -> Result<Directory<'a>, SaveError> {
        let image = &program.image;
        let mut name = |id| budget.spend(program.string(id).len()).map(|()| program.string(id));
        let renames = image
            .renames
            .iter()
            .map(|&(old, new)| Ok((name(old)?, name(new)?)))
            .collect::<Result<_, SaveError>>()?;
        let mut index =
            |names: &mut dyn Iterator<Item = StringId>| -> Result<Index<'a>, SaveError> {
                names.zip(0..).map(|(id, position)| Ok((name(id)?, position))).collect()
            };
        let globals = index(&mut image.globals.iter().map(|it| it.name))?;
        let flags = index(&mut image.flags.iter().map(|it| it.name))?;
        let properties = index(&mut image.properties.iter().map(|it| it.name))?;
        let sites = index(&mut image.sites.iter().copied())?;
        let mut namesakes = FxHashMap::<_, Vec<_>>::default();
        for (id, property) in (0..).zip(&image.properties) {
            namesakes.entry(module_and_member(program.string(property.name))).or_default().push(id);
        }
        Ok(Directory {
            program,
            renames,
            globals,
            flags,
            properties,
            namesakes,
            sites,
            entities: None,
            budget,
        })
    }

    /// What a name stands for as it is or, failing that, once renamed.
    fn resolve<T>(&self, name: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        find(name).or_else(|| {
            let later = std::iter::successors(self.renamed(name), |name| self.renamed(name));
            later.take(RENAMES_IN_A_ROW).find_map(|name| find(&name))
        })
    }

    /// The name after a rename of all of it, or else of its longest leading part.
    fn renamed(&self, name: &str) -> Option<String> {
        let ends = name
            .match_indices(['.', '/', '#'])
            .map(|(at, _)| at)
            .take(LEADING_PARTS)
            .chain([name.len()]);
        let (new, rest) =
            ends.filter_map(|end| Some((*self.renames.get(&name[..end])?, &name[end..]))).last()?;
        Some([new, rest].concat())
    }

    fn look_up<T: Copy>(
        &self,
        index: &FxHashMap<impl Borrow<str> + Eq + Hash, T>,
        name: &str,
    ) -> Option<T> {
        self.resolve(name, |name| index.get(name).copied())
    }

    pub fn global(&self, name: &str) -> Option<u32> {
        self.look_up(&self.globals, name)
    }

    pub fn flag(&self, name: &str) -> Option<u32> {
        self.look_up(&self.flags, name)
    }

    pub fn site(&self, name: &str) -> Option<u32> {
        self.look_up(&self.sites, name)
    }

    /// An entity's `var`. It is found even if it has moved to another of the entity's kinds.
    pub fn property(&mut self, name: &str, entity: Value) -> Result<Option<u32>, SaveError> {
        let Program { image, layout, .. } = self.program;
        let has = |&id: &u32| {
            image.properties[id as usize].mutable
                && layout.properties[id as usize].cell(entity).is_some()
        };
        if let Some(id) = self.look_up(&self.properties, name).filter(has) {
            return Ok(Some(id));
        }
        let namesakes = self.namesakes.get(&module_and_member(name)).map_or(&[][..], Vec::as_slice);
        self.budget.spend(namesakes.len())?;
        Ok(namesakes.iter().copied().find(has))
    }

    pub fn entity(&mut self, name: &str, hint: Value) -> Result<Option<Value>, SaveError> {
        let program = self.program;
        let after_parts = program
            .stable_name_parts(hint)
            .iter()
            .try_fold(name, |rest, part| rest.strip_prefix(part));
        if after_parts == Some("") && (hint as usize) < program.image.entities.len() {
            return Ok(Some(hint));
        }
        if self.entities.is_none() {
            let entry = |entity| {
                let name = program.stable_name(entity);
                self.budget.spend(name.len()).map(|()| (name, entity))
            };
            self.entities = Some(
                (0..program.image.entities.len() as Value).map(entry).collect::<Result<_, _>>()?,
            );
        }
        Ok(self.entities.as_ref().and_then(|entities| self.look_up(entities, name)))
    }

    /// Whether an enum or record had this name.
    pub fn is_now(&self, name: &str, now: StringId) -> bool {
        self.resolve(name, |name| (name == self.program.string(now)).then_some(())).is_some()
    }

    /// The position among `parts` of a case or field, given what its enum or record was and is called.
    pub fn part(
        &mut self,
        [whole, part]: [&str; 2],
        now: StringId,
        parts: impl ExactSizeIterator<Item = StringId> + Clone,
    ) -> Result<Option<usize>, SaveError> {
        let now = self.program.string(now);
        self.budget.spend(
            (parts.len() + LEADING_PARTS)
                .saturating_mul(1 + (whole.len() + part.len() + now.len()) / 16),
        )?;
        Ok(self.resolve(&[whole, part].join("."), |name| {
            let part = name.strip_prefix(now)?.strip_prefix('.')?;
            parts.clone().position(|it| self.program.string(it) == part)
        }))
    }
}
