//! The record of changes that rolling back and undo follow.

use std::collections::VecDeque;

use super::heap::may_be_handle;
use super::{JOURNALED, Store};
use crate::image::{NONE, Value};
use crate::limits::{UNDO_CHANGES, UNDO_TURNS};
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
    pub entries: VecDeque<Entry>,
    start: Position,
    last_mark: Position,
    /// The entries from here on were made in this turn.
    turn_start: Position,
    undo_points: VecDeque<Position>,
}

impl Journal {
    fn end(&self) -> Position {
        self.start + self.entries.len() as Position
    }

    /// Every handle that rolling back could need.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let matters =
            |entry: &&Entry| !matches!(entry, &&Entry::Cell(_, old) if !may_be_handle(old));
        self.entries.iter().filter(matters).flat_map(|entry| entry.values())
    }
}

impl Entry {
    #[inline]
    fn values(self) -> [Value; 2] {
        match self {
            Entry::Cell(_, old) => [old, NONE],
            Entry::Replaced { object, old, .. } | Entry::Removed { object, old, .. } => {
                [object, old]
            }
            Entry::Inserted { object, .. } => [object, NONE],
        }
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
        self.relink_moved();
        let end = self.journal.end();
        self.journal.last_mark = end;
        self.journal.turn_start = self.journal.turn_start.min(end);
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

    /// Frees the history that undo does not need or cannot afford. Earlier marks and loose values are void after this.
    pub fn tidy(&mut self) {
        self.collect_young();
        self.trim_history();
        if self.heap.wants_collecting() {
            self.collect(std::iter::empty());
        }
        // Old values must not crowd out the game's own.
        while self.heap.take_crowded() && self.undo_depth() > 1 {
            self.journal.undo_points.drain(..self.undo_depth() / 2);
            self.trim_history();
            self.collect(std::iter::empty());
        }
        self.heap.is_mixed = false;
    }

    /// Whatever the turn has left in the state is in a cell that it wrote, or has escaped into an older object.
    fn collect_young(&mut self) {
        let end = self.mark();
        let Store { journal, cells, heap, .. } = self;
        let start = std::mem::replace(&mut journal.turn_start, end) - journal.start;
        for &entry in journal.entries.range(start as usize..) {
            let values = match entry {
                Entry::Cell(cell, old) => [old, cells[cell.slot as usize] ^ cell.mask],
                edit => edit.values(),
            };
            values.into_iter().for_each(|value| heap.note_escape(value));
        }
        heap.collect_young();
    }

    fn trim_history(&mut self) {
        let end = self.journal.end();
        let Journal { entries, start, undo_points, .. } = &mut self.journal;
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
}
