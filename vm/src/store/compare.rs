//! Equality and order by contents.

use std::cmp::Ordering;

use super::heap::Heap;
use crate::image::{NONE, Type, TypeId, Value};
use crate::program::Program;

/// How many bytes can be copied or compared for the cost of an instruction.
pub(crate) const BYTES_PER_FUEL: usize = 16;

/// Compares values by what they hold, for as long as the fuel lasts.
pub(crate) struct Comparer<'a> {
    pub program: &'a Program,
    pub heap: &'a Heap,
    pub fuel: &'a mut i64,
}

impl<'a> Comparer<'a> {
    #[inline]
    pub fn same(&mut self, a: Value, b: Value, ty: TypeId) -> bool {
        *self.fuel -= 2;
        if a == b || a == NONE || b == NONE || *self.fuel < 0 {
            return a == b;
        }
        match self.program.shape(ty) {
            Type::Text => self.same_text(a, b),
            compound => self.same_items(a, b, compound),
        }
    }

    #[inline]
    fn same_text(&mut self, a: Value, b: Value) -> bool {
        let (a, b) = self.texts(a, b);
        a.len() == b.len() && a.first() == b.first() && a == b
    }

    fn same_items(&mut self, a: Value, b: Value, shape: Type) -> bool {
        let Comparer { program, heap, .. } = *self;
        let mut pairwise = |type_at: &dyn Fn(usize) -> Option<TypeId>| {
            let (a, b) = (heap.items(a).unwrap_or_default(), heap.items(b).unwrap_or_default());
            a.len() == b.len()
                && (0..a.len()).all(|at| type_at(at).is_some_and(|ty| self.same(a[at], b[at], ty)))
        };
        match shape {
            Type::List(element) => pairwise(&|_| Some(element)),
            Type::Map(key, value) => pairwise(&|at| Some([key, value][at % 2])),
            Type::Record(id) => {
                pairwise(&|at| Some(program.image.records[id as usize].fields.get(at)?.ty))
            }
            _ => false,
        }
    }

    /// Which of a map's entries has a key, or where it would go.
    pub fn search(
        &mut self,
        entries: &[[Value; 2]],
        key: Value,
        are_texts: bool,
    ) -> Result<usize, usize> {
        let heap = self.heap;
        let text = heap.bytes(key).filter(|_| are_texts);
        let each = 2 + text.map_or(0, <[u8]>::len) / BYTES_PER_FUEL;
        *self.fuel -= each as i64 * i64::from(entries.len().max(1).ilog2() + 1);
        match text {
            Some(text) if *self.fuel >= 0 => entries.binary_search_by(|&[found, _]| {
                heap.bytes(found).map_or(Ordering::Less, |found| text_order(found, text))
            }),
            _ => entries.binary_search_by_key(&key, |&[found, _]| found),
        }
    }

    /// Two texts, paid for as if they were to be read to the end of the shorter.
    #[inline(always)]
    fn texts(&mut self, a: Value, b: Value) -> (&'a [u8], &'a [u8]) {
        let (a, b) =
            (self.heap.bytes(a).unwrap_or_default(), self.heap.bytes(b).unwrap_or_default());
        *self.fuel -= (a.len().min(b.len()) / BYTES_PER_FUEL) as i64;
        (a, b)
    }
}

/// The first byte nearly always tells, for less than a call to compare memory.
#[inline(always)]
fn text_order(a: &[u8], b: &[u8]) -> Ordering {
    match (a.first(), b.first()) {
        (Some(a), Some(b)) if a != b => a.cmp(b),
        _ => a.cmp(b),
    }
}
