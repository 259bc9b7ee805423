//! Changing a collection: in place if nothing else holds it, and through the journal if it is not new.

use super::Store;
use super::heap::{Heap, SHARED};
use super::journal::Entry;
use crate::fault::{Faulting, OrBad};
use crate::image::Value;

impl Store {
    /// Replaces `removed` items of a collection from `index` on, which must exist, with `inserted`.
    /// Gives the collection, which may be a copy, and how many items had to be moved.
    pub fn splice(
        &mut self,
        collection: Value,
        index: usize,
        removed: usize,
        inserted: &[Value],
    ) -> Faulting<(Value, usize)> {
        let (object, mut moved) = self.editable(collection, removed + 1)?;
        let is_fresh = self.heap.fresh(object).is_some();
        let items = &mut self.heap.object(object).or_bad()?.items;
        let outgoing = items.get(index..index + removed).or_bad()?;
        let in_place = removed == inserted.len();
        if !is_fresh {
            let at = index as u32;
            let entries = &mut self.journal.entries;
            if in_place {
                entries.extend((at..).zip(outgoing).map(|(index, &old)| Entry::Replaced {
                    object,
                    index,
                    old,
                }));
            } else {
                entries.extend(outgoing.iter().map(|&old| Entry::Removed {
                    object,
                    index: at,
                    old,
                }));
                entries.push_back(Entry::Inserted {
                    object,
                    index: at,
                    count: inserted.len() as u32,
                });
            }
        }
        let capacity = items.capacity();
        if in_place {
            items[index..index + removed].copy_from_slice(inserted);
        } else if index == items.len() {
            items.extend_from_slice(inserted);
        } else {
            moved += items.len() - index;
            items.splice(index..index + removed, inserted.iter().copied());
        }
        let grown = items.capacity() - capacity;
        if !is_fresh {
            inserted.iter().for_each(|&value| self.heap.note_escape(value));
        }
        self.heap.charge(grown * size_of::<Value>());
        Ok((object, moved + inserted.len()))
    }

    /// A collection or its copy, whichever may be changed, and how many items were copied.
    fn editable(&mut self, collection: Value, edits: usize) -> Faulting<(Value, usize)> {
        let epoch = self.heap.epoch;
        if let Some(object) = self.heap.object(collection).filter(|object| object.made_in != SHARED)
        {
            if object.made_in != epoch {
                object.edits += edits;
            }
            // Once its entries would outweigh it, a copy is the cheaper record.
            if object.edits <= object.items.len() / 4 + 16 {
                return Ok((collection, 0));
            }
        }
        let length = self.heap.items(collection).or_bad()?.len();
        let copy = |heap: &Heap, items: &mut Vec<Value>| {
            items.extend(heap.items(collection).unwrap_or_default())
        };
        Ok((self.heap.make_object(copy), length))
    }
}
