//! Lists, maps and records. A function that changes one gives it back, or its copy.

use super::state::State;
use crate::fault::{FaultKind, Faulting, OrBad};
use crate::image::{NONE, Type, TypeId, Value};
use crate::program::Program;
use crate::store::{BYTES_PER_FUEL, Comparer};

/// How many items can be copied or searched for the cost of an instruction.
const ITEMS_PER_FUEL: usize = 16;

/// The type of a list's elements or of a map's keys.
fn sought(program: &Program, collection: TypeId) -> TypeId {
    match program.shape(collection) {
        Type::List(inner) | Type::Map(inner, _) => inner,
        _ => unreachable!("the verifier has checked that this is a collection"),
    }
}

impl State {
    pub(super) fn items(&self, collection: Value) -> Faulting<&[Value]> {
        self.store.heap.items(collection).or_bad()
    }

    fn comparing<T>(
        &mut self,
        program: &Program,
        work: impl FnOnce(&mut Comparer) -> Option<T>,
    ) -> Faulting<T> {
        let result = work(&mut Comparer { program, heap: &self.store.heap, fuel: &mut self.fuel });
        self.spend(0)?;
        result.or_bad()
    }

    pub(super) fn same(
        &mut self,
        program: &Program,
        a: Value,
        b: Value,
        ty: TypeId,
    ) -> Faulting<bool> {
        self.comparing(program, |comparer| Some(comparer.same(a, b, ty)))
    }

    pub(super) fn find(
        &mut self,
        program: &Program,
        list: Value,
        value: Value,
        ty: TypeId,
    ) -> Faulting<Value> {
        let element = sought(program, ty);
        let found = self.comparing(program, |comparer| {
            let items = comparer.heap.items(list)?;
            if matches!(
                program.shape(element),
                Type::Text | Type::List(_) | Type::Map(..) | Type::Record(_)
            ) {
                return Some(items.iter().position(|&item| comparer.same(item, value, element)));
            }
            let found = items.iter().position(|&item| item == value);
            *comparer.fuel -= (found.unwrap_or(items.len()) / 4) as i64;
            Some(found)
        })?;
        Ok(found.map_or(NONE, |index| index as Value))
    }

    fn splice(
        &mut self,
        collection: Value,
        index: usize,
        removed: usize,
        inserted: &[Value],
    ) -> Faulting<Value> {
        let (changed, moved) = self.store.splice(collection, index, removed, inserted)?;
        self.spend(moved / ITEMS_PER_FUEL)?;
        Ok(changed)
    }

    pub(super) fn edit_list(
        &mut self,
        list: Value,
        index: Value,
        removed: usize,
        inserted: &[Value],
    ) -> Faulting<Value> {
        let count = self.items(list)?.len();
        if index < 0 || index as usize + removed > count {
            return Err(FaultKind::IndexOutOfRange { index, count });
        }
        self.splice(list, index as usize, removed, inserted)
    }

    pub(super) fn push(&mut self, list: Value, more: &[Value]) -> Faulting<Value> {
        match self.items(list)?.len() {
            0 => self.spend(more.len() / ITEMS_PER_FUEL).map(|()| self.store.heap.new_object(more)),
            end => self.splice(list, end, 0, more),
        }
    }

    pub(super) fn push_all(&mut self, list: Value, more: Value) -> Faulting<Value> {
        match self.items(more)? {
            [] => Ok(list),
            more => self.push(list, &Vec::from(more)),
        }
    }

    pub(super) fn sort(
        &mut self,
        program: &Program,
        list: Value,
        keys: Value,
        ty: TypeId,
    ) -> Faulting<Value> {
        let heap = &self.store.heap;
        let (count, keys) = (self.items(list)?.len(), heap.items(keys).or_bad()?);
        if keys.len() != count {
            return Err(FaultKind::Story(format!(
                "a list of {count} cannot be sorted by {} keys",
                keys.len()
            )));
        }
        let are_texts = program.shape(sought(program, ty)) == Type::Text;
        let text = |key| if are_texts { heap.text(key) } else { None };
        // Paid in advance, since a sort cannot be stopped part way.
        let pass: u64 = keys
            .iter()
            .map(|&key| 4 + (text(key).map_or(0, str::len) / BYTES_PER_FUEL) as u64)
            .sum();
        self.fuel -= (pass * u64::from(count.max(1).ilog2() + 1)) as i64;
        if self.fuel < 0 {
            return Err(FaultKind::Fuel);
        }
        let mut pairs: Vec<_> =
            keys.iter().copied().zip(self.items(list)?.iter().copied()).collect();
        pairs.sort_by(|a, b| if are_texts { text(a.0).cmp(&text(b.0)) } else { a.0.cmp(&b.0) });
        Ok(self
            .store
            .heap
            .make_object(|_, sorted| sorted.extend(pairs.iter().map(|&(_, item)| item))))
    }

    /// Which entry of a map has a key, or where it would go.
    fn search(
        &mut self,
        program: &Program,
        map: Value,
        key: Value,
        ty: TypeId,
    ) -> Faulting<Result<usize, usize>> {
        let are_texts = program.shape(sought(program, ty)) == Type::Text;
        self.comparing(program, |comparer| {
            let (entries, _) = comparer.heap.items(map)?.as_chunks::<2>();
            Some(comparer.search(entries, key, are_texts))
        })
    }

    pub(super) fn entry(
        &mut self,
        program: &Program,
        map: Value,
        key: Value,
        ty: TypeId,
    ) -> Faulting<Value> {
        match self.search(program, map, key, ty)? {
            Ok(entry) => Ok(self.items(map)?[2 * entry + 1]),
            Err(_) => Ok(NONE),
        }
    }

    /// Gives a key a value, or removes it.
    pub(super) fn set_entry(
        &mut self,
        program: &Program,
        map: Value,
        key: Value,
        value: Option<Value>,
        ty: TypeId,
    ) -> Faulting<Value> {
        match (self.search(program, map, key, ty)?, value) {
            (Ok(entry), Some(value)) => self.splice(map, 2 * entry + 1, 1, &[value]),
            (Err(entry), Some(value)) => self.splice(map, 2 * entry, 0, &[key, value]),
            (Ok(entry), None) => self.splice(map, 2 * entry, 2, &[]),
            (Err(_), None) => Ok(map),
        }
    }

    pub(super) fn keys(&mut self, map: Value) -> Faulting<Value> {
        self.spend(self.items(map)?.len() / 4)?;
        Ok(self.store.heap.make_object(|heap, keys| {
            keys.extend(heap.items(map).unwrap_or_default().iter().step_by(2))
        }))
    }

    pub(super) fn new_record(&mut self, program: &Program, record: u32) -> Value {
        let fields = &program.image.records[record as usize].fields;
        self.fuel -= (fields.len() / 4) as i64;
        self.store.heap.make_object(|_, items| {
            items.extend(fields.iter().map(|field| field.default.unwrap_or(NONE)))
        })
    }
}
