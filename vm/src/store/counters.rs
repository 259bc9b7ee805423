//! Timers, random streams and text counters. Each gets a cell when it is first used.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Store;
use crate::fault::{FaultKind, Faulting};
use crate::image::{NONE, Value};
use crate::limits::COUNTERS;
use crate::program::layout::Cell;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Key {
    /// Its cell counts the times that it has run.
    Site { site: u32, owner: Value },
    /// Its cell has the turn when it is due, or `NONE`.
    Timer { timer: Value, owner: Value },
}

pub(super) struct Counters {
    first_slot: u32,
    keys: Vec<Key>,
    cells: FxHashMap<Key, Cell>,
    /// The turn, timer and owner of each running timer.
    queue: BTreeSet<[Value; 3]>,
}

impl Counters {
    pub fn after(first_slot: u32) -> Counters {
        Counters {
            first_slot,
            keys: Vec::new(),
            cells: FxHashMap::default(),
            queue: BTreeSet::new(),
        }
    }

    fn key(&self, cell: Cell) -> Option<Key> {
        self.keys.get(cell.slot.wrapping_sub(self.first_slot) as usize).copied()
    }

    pub fn requeue(&mut self, cell: Cell, old: Value, new: Value) {
        if let Some(Key::Timer { timer, owner }) = self.key(cell) {
            self.queue.remove(&[old, timer, owner]);
            if new != NONE {
                self.queue.insert([new, timer, owner]);
            }
        }
    }
}

impl Store {
    /// What a cell counts, if it is a counter.
    pub fn key(&self, cell: Cell) -> Option<Key> {
        self.counters.key(cell)
    }

    fn counter(&mut self, key: Key) -> Faulting<Cell> {
        if let Some(&cell) = self.counters.cells.get(&key) {
            return Ok(cell);
        }
        if self.counters.keys.len() == COUNTERS {
            return Err(FaultKind::Heap);
        }
        let mask = if matches!(key, Key::Timer { .. }) { NONE } else { 0 };
        let cell = Cell { slot: self.cells.len() as u32, mask };
        self.cells.push(0);
        self.notes.push(0);
        self.counters.keys.push(key);
        self.counters.cells.insert(key, cell);
        Ok(cell)
    }

    pub fn set_counter(&mut self, key: Key, value: Value) -> Faulting {
        let cell = self.counter(key)?;
        self.assign(cell, value);
        Ok(())
    }

    /// Adds one to a site's count, which is no change to the world, and gives what it was.
    pub fn tally(&mut self, site: u32, owner: Value) -> Faulting<Value> {
        let cell = self.counter(Key::Site { site, owner })?;
        let count = self.get(cell);
        self.write(cell, count.saturating_add(1));
        Ok(count)
    }

    /// The turn when a timer is due, or `NONE`.
    pub fn due(&self, timer: Value, owner: Value) -> Value {
        self.counters.cells.get(&Key::Timer { timer, owner }).map_or(NONE, |&cell| self.get(cell))
    }

    /// The timer and owner that have been due longest.
    pub fn first_due(&self) -> Option<[Value; 2]> {
        let &[due, timer, owner] = self.counters.queue.first()?;
        (due <= self.get(Cell::CLOCK)).then_some([timer, owner])
    }
}
