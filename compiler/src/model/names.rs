//! Tables of names, and which scope sees which.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{ClassId, EnumId, FunctionId, GlobalId, MemberId, NativeId, RecordId, VerbId};

/// The library, the story or a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope(pub u32);

impl Scope {
    pub const LIBRARY: Scope = Scope(0);
    pub const STORY: Scope = Scope(1);

    /// A scope builds on those of lower standing, and its names and values win over theirs.
    pub fn standing(self) -> u8 {
        match self {
            Scope::LIBRARY => 0,
            Scope::STORY => 2,
            _ => 1,
        }
    }

    pub(super) fn preference(self, from: Scope, is_private: impl Fn() -> bool) -> Option<u8> {
        if self == from {
            return Some(u8::MAX);
        }
        // A module means the same in every story, so what another declares never hides the library from it.
        let is_peer = self.standing() == from.standing();
        (self.standing() <= from.standing() && !is_private())
            .then(|| if is_peer { 0 } else { self.standing() + 1 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Class(ClassId),
    Member(MemberId),
    Global(GlobalId),
    Function(FunctionId),
    Native(NativeId),
    Verb(VerbId),
    Enum(EnumId),
    Record(RecordId),
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub symbol: Symbol,
    pub scope: Scope,
    pub private: bool,
    /// The same name in another scope.
    other: Option<u32>,
}

impl Binding {
    /// How strongly code in `from` prefers this, if it can see it at all.
    pub fn preference(&self, from: Scope) -> Option<u8> {
        self.scope.preference(from, || self.private)
    }
}

pub struct Names<K> {
    first: FxHashMap<K, u32>,
    bindings: Vec<Binding>,
}

impl<K> Default for Names<K> {
    fn default() -> Self {
        Names { first: FxHashMap::default(), bindings: Vec::new() }
    }
}

impl<K: Copy + Eq + Hash> Names<K> {
    pub fn reserve(&mut self, more: usize) {
        self.first.reserve(more);
        self.bindings.reserve(more);
    }

    /// Binds a name, or returns what the scope has bound it to already.
    pub fn bind(
        &mut self,
        key: K,
        scope: Scope,
        private: bool,
        symbol: Symbol,
    ) -> Result<(), Symbol> {
        let index = self.bindings.len() as u32;
        let other = match self.first.entry(key) {
            Entry::Vacant(vacant) => {
                vacant.insert(index);
                None
            }
            Entry::Occupied(mut occupied) => {
                let mut others = chain(&self.bindings, Some(*occupied.get()));
                if let Some(taken) = others.find(|binding| binding.scope == scope) {
                    return Err(taken.symbol);
                }
                Some(occupied.insert(index))
            }
        };
        self.bindings.push(Binding { symbol, scope, private, other });
        Ok(())
    }

    /// What every scope binds a name to.
    pub fn all(&self, key: K) -> impl Iterator<Item = &Binding> {
        chain(&self.bindings, self.first.get(&key).copied())
    }

    /// What code in `from` means by a name.
    pub fn get(&self, key: K, from: Scope) -> Option<Symbol> {
        let seen =
            self.all(key).filter_map(|binding| Some((binding.preference(from)?, binding.symbol)));
        seen.max_by_key(|(preference, _)| *preference).map(|(_, symbol)| symbol)
    }

    /// Every symbol, in the order that they were bound.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.bindings.iter().map(|binding| binding.symbol)
    }

    /// Every name that code in `from` can see, in no order.
    pub fn visible(&self, from: Scope) -> impl Iterator<Item = (K, Symbol)> {
        self.first.iter().flat_map(move |(key, first)| {
            let seen =
                chain(&self.bindings, Some(*first)).filter(move |b| b.preference(from).is_some());
            seen.map(|binding| (*key, binding.symbol))
        })
    }
}

impl<'a> Names<&'a str> {
    /// The declared name that is spelled like one that the compiler has put together.
    pub fn key(&self, name: &str) -> Option<&'a str> {
        self.first.get_key_value(name).map(|(key, _)| *key)
    }
}

fn chain(bindings: &[Binding], first: Option<u32>) -> impl Iterator<Item = &Binding> {
    let at = |index: Option<u32>| index.map(|index| &bindings[index as usize]);
    std::iter::successors(at(first), move |binding| at(binding.other))
}
