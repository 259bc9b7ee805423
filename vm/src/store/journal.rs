//! The record of changes that rolling back and undo follow, and the edits to collections that it covers.

use std::collections::VecDeque;

use super::heap::SHARED;
use super::{JOURNALED, Store};
use crate::fault::{Faulting, OrBad};
use crate::image::{NONE, Value};
use crate::limits::{HEAP_BYTES, UNDO_CHANGES, UNDO_TURNS};
use crate::program::layout::Cell;

/// How many entries had ever been in the journal, less those rolled back.
pub(crate) type Position = u64;

#[derive(Clone, Copy)]
pub(super) enum Entry {
    Cell(Cell, Value),
    Replaced { object: Value, index: u32, old: Value },
    Removed { object: Value, index: u32, old: Value },
    Inserted { object: Value, index: u32, count: u32 },
}

#[derive(Default)]
pub(super) struct Journal {
    entries: VecDeque<Entry>,
    start: Position,
    last_mark: Position,
    undo_points: VecDeque<Position>,
}

impl Journal {
    pub fn push(&mut self, entry: Entry) {
        self.entries.push_back(entry);
    }

    fn end(&self) -> Position {
        self.start + self.entries.len() as Position
    }

    /// Every value that rolling back could need.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.entries.iter().flat_map(|&entry| match entry {
            Entry::Cell(_, old) => [old, NONE],
            Entry::Replaced { object, old, .. } | Entry::Removed { object, old, .. } => {
                [object, old]
            }
            Entry::Inserted { object, .. } => [object, NONE],
        })
    }
}

impl Store {
    /// A point to which the state can return.
    pub fn mark(&mut self) -> Position {
        let journal = &mut self.journal;
        for entry in journal.entries.range((journal.last_mark - journal.start) as usize..) {
            if let Entry::Cell(cell, _) = entry {
                self.notes[cell.slot as usize] &= !JOURNALED;
            }
        }
        journal.last_mark = journal.end();
        self.heap.epoch += 1;
        journal.last_mark
    }

    pub fn rollback(&mut self, position: Position) {
        self.mark();
        while self.journal.end() > position
            && let Some(entry) = self.journal.entries.pop_back()
        {
            self.revert(entry);
        }
        let end = self.journal.end();
        self.journal.last_mark = end;
        while self.journal.undo_points.pop_back_if(|point| *point > end).is_some() {}
    }

    fn revert(&mut self, entry: Entry) {
        match entry {
            Entry::Cell(cell, old) => {
                self.derive(cell, old);
                self.notice(cell);
                self.cells[cell.slot as usize] = old ^ cell.mask;
            }
            Entry::Replaced { object, index, old } => self.items_mut(object)[index as usize] = old,
            Entry::Removed { object, index, old } => {
                self.items_mut(object).insert(index as usize, old)
            }
            Entry::Inserted { object, index, count } => {
                self.items_mut(object).drain(index as usize..(index + count) as usize);
            }
        }
    }

    pub fn keep_for_undo(&mut self, position: Position) {
        let journal = &mut self.journal;
        if (journal.start..=journal.end()).contains(&position) {
            while journal.undo_points.pop_back_if(|point| *point > position).is_some() {}
            if journal.undo_points.len() == UNDO_TURNS {
                journal.undo_points.pop_front();
            }
            journal.undo_points.push_back(position);
        }
    }

    pub fn undo(&mut self) -> bool {
        self.journal.undo_points.pop_back().map(|point| self.rollback(point)).is_some()
    }

    pub fn undo_depth(&self) -> usize {
        self.journal.undo_points.len()
    }

    pub fn forget_undo(&mut self) {
        self.journal.undo_points.clear();
    }

    /// Drops the history that undo does not need or cannot afford. Earlier marks are void after this.
    pub fn trim_history(&mut self) {
        let end = self.mark();
        let Journal { entries, start, undo_points, .. } = &mut self.journal;
        // Old values must not crowd out the game's own.
        if self.heap.live_bytes() > HEAP_BYTES / 4 {
            undo_points.drain(..undo_points.len() / 2);
        }
        while undo_points.len() > 1 && end - undo_points[0] > UNDO_CHANGES as Position {
            undo_points.pop_front();
        }
        // Turns that are not kept for undo pile up behind the last that was.
        if undo_points.back().is_some_and(|point| end - point > 8 * UNDO_CHANGES as Position) {
            undo_points.clear();
        }
        let needed = undo_points.front().copied().unwrap_or(end);
        entries.drain(..(needed - *start) as usize);
        *start = needed;
    }

    fn items_mut(&mut self, object: Value) -> &mut Vec<Value> {
        &mut self.heap.object(object).expect("what is edited is in the heap").items
    }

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
        let copy = |heap: &super::Heap, items: &mut Vec<Value>| {
            items.extend(heap.items(collection).unwrap_or_default())
        };
        Ok((self.heap.make_object(copy), length))
    }
}
