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

impl Comparer<'_> {
    pub fn same(&mut self, a: Value, b: Value, ty: TypeId) -> bool {
        *self.fuel -= 2;
        if a == b || a == NONE || b == NONE || *self.fuel < 0 {
            return a == b;
        }
        let Comparer { program, heap, .. } = *self;
        let mut pairwise = |type_at: &dyn Fn(usize) -> Option<TypeId>| {
            let (a, b) = (heap.items(a).unwrap_or_default(), heap.items(b).unwrap_or_default());
            a.len() == b.len()
                && (0..a.len()).all(|at| type_at(at).is_some_and(|ty| self.same(a[at], b[at], ty)))
        };
        match program.shape(ty) {
            Type::List(element) => pairwise(&|_| Some(element)),
            Type::Map(key, value) => pairwise(&|at| Some([key, value][at % 2])),
            Type::Record(id) => {
                pairwise(&|at| Some(program.image.records[id as usize].fields.get(at)?.ty))
            }
            Type::Text => self.order(a, b, true).is_eq(),
            _ => false,
        }
    }

    #[inline]
    pub fn order(&mut self, a: Value, b: Value, are_texts: bool) -> Ordering {
        *self.fuel -= 2;
        if !are_texts || *self.fuel < 0 {
            return a.cmp(&b);
        }
        let (a, b) = (self.heap.bytes(a), self.heap.bytes(b));
        *self.fuel -=
            (a.map(<[u8]>::len).min(b.map(<[u8]>::len)).unwrap_or(0) / BYTES_PER_FUEL) as i64;
        a.cmp(&b)
    }
}
