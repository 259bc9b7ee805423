//! All mutable state, as cells and the heap objects that they lead to, behind one journal.

mod compare;
mod counters;
mod edit;
pub(crate) mod heap;
mod journal;
mod slab;
mod tree;
mod watch;

use std::sync::Arc;

use crate::fault::{FaultKind, Faulting, OrBad};
use crate::image::{NONE, Value};
use crate::program::Program;
use crate::program::layout::{Cell, Strip};
pub(crate) use compare::{BYTES_PER_FUEL, Comparer};
use counters::Counters;
pub(crate) use counters::Key;
use heap::Heap;
pub(crate) use journal::Position;
use journal::{Entry, Journal};
use tree::Tree;
use watch::Watch;

/// In a cell's notes: its old value is in the journal since the last mark.
const JOURNALED: u8 = 1;
/// In a cell's notes: it is in `touched`.
const TOUCHED: u8 = 2;
/// In a cell's notes: the host is yet to be told that it was written.
const NOTICED: u8 = 4;
/// Counters are added after the other cells. With room for some, that seldom moves them all.
const SPARE_CELLS: usize = 1 << 12;

pub(crate) struct Store {
    cells: Vec<Value>,
    notes: Vec<u8>,
    /// Every cell that has been written, with its value at the start.
    touched: Vec<(Cell, Value)>,
    journal: Journal,
    counters: Counters,
    holders: Strip,
    /// The things whose holders the tree has yet to be told of.
    moved: Vec<Value>,
    watch: Watch,
    pub tree: Tree,
    pub heap: Heap,
    /// Goes up with each change to the world.
    pub changes: u64,
}

fn zeroes<T: Clone + Default>(length: usize) -> Vec<T> {
    let mut all = vec![T::default(); length + SPARE_CELLS];
    all.truncate(length);
    all
}

impl Store {
    pub fn new(program: &Arc<Program>, seed: u64) -> Store {
        let Program { image, layout, .. } = &**program;
        let mut cells = zeroes(layout.slots as usize);
        layout.fill(image, &mut cells);
        for (cell, half) in seed_halves(seed) {
            cells[cell.slot as usize] = half;
        }
        Store {
            cells,
            notes: zeroes(layout.slots as usize),
            touched: Vec::new(),
            journal: Journal::default(),
            counters: Counters::after(layout.slots),
            holders: layout.holders,
            moved: Vec::new(),
            watch: Watch::default(),
            tree: Tree::new(image.things(), &image.holders),
            heap: Heap::new(program.clone()),
            changes: 0,
        }
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> Value {
        self.cells[cell.slot as usize] ^ cell.mask
    }

    /// Changes a cell from which nothing is derived.
    #[inline]
    pub fn set(&mut self, cell: Cell, value: Value) {
        // An unshared collection is stored again after it has been changed in place.
        if self.get(cell) != value || self.heap.is_unshared(value) {
            self.changes += 1;
            self.write(cell, value);
        }
    }

    #[inline]
    pub fn flag(&self, (cell, bit): (Cell, Value)) -> bool {
        self.get(cell) & bit != 0
    }

    pub fn set_flag(&mut self, (cell, bit): (Cell, Value), value: bool) {
        if self.flag((cell, bit)) != value {
            self.set(cell, self.get(cell) ^ bit);
        }
    }

    #[inline]
    fn write(&mut self, cell: Cell, value: Value) {
        if self.notes[cell.slot as usize] & JOURNALED == 0 {
            self.remember(cell);
        }
        self.cells[cell.slot as usize] = value ^ cell.mask;
    }

    #[inline(never)]
    fn remember(&mut self, cell: Cell) {
        let old = self.get(cell);
        let notes = &mut self.notes[cell.slot as usize];
        if *notes & TOUCHED == 0 {
            self.touched.push((cell, old));
        }
        *notes |= JOURNALED | TOUCHED;
        self.journal.entries.push_back(Entry::Cell(cell, old));
        self.notice(cell);
    }

    /// Brings the timer queue into line with a value that a cell is about to take, or notes a move.
    fn derive(&mut self, cell: Cell, value: Value) {
        match self.holders.entity(cell.slot) {
            Some(thing) => self.moved.push(thing),
            None => self.counters.requeue(cell, self.get(cell), value),
        }
    }

    /// Brings the tree into line. In entity order, any number of moves takes linear time.
    fn relink_moved(&mut self) {
        self.moved.sort_unstable();
        for thing in self.moved.drain(..) {
            let holder = self
                .holders
                .cell(thing)
                .map_or(NONE, |cell| self.cells[cell.slot as usize] ^ cell.mask);
            self.tree.relink(thing, holder);
        }
    }

    /// Changes any cell. If it is a holder, `relink_moved` must follow.
    fn assign(&mut self, cell: Cell, value: Value) {
        if self.get(cell) != value {
            self.derive(cell, value);
            self.set(cell, value);
        }
    }

    /// Gives a thing a new holder, and says how many steps that took.
    pub fn place(&mut self, thing: Value, holder: Value) -> Faulting<usize> {
        let cell = self.holders.cell(thing).or_bad()?;
        if holder != NONE {
            self.holders.cell(holder).or_bad()?;
        }
        let (encloses, steps) = self.tree.within(holder, thing);
        if encloses || holder == thing {
            return Err(FaultKind::Cycle);
        }
        self.set(cell, holder);
        Ok(steps + self.tree.relink(thing, holder))
    }

    pub fn seed(&self) -> u64 {
        let [low, high] = Cell::SEED.map(|cell| u64::from(self.get(cell) as u32));
        high << 32 | low
    }

    pub fn set_seed(&mut self, seed: u64) {
        seed_halves(seed).into_iter().for_each(|(cell, half)| self.set(cell, half));
    }

    /// Each cell that is not as it was at the start, with its value then.
    pub fn differences(&self) -> impl Iterator<Item = (Cell, Value)> {
        self.touched.iter().copied().filter(|&(cell, initial)| self.get(cell) != initial)
    }

    /// Returns every cell to its value at the start, through the journal.
    pub fn reset(&mut self) {
        for index in 0..self.touched.len() {
            let (cell, initial) = self.touched[index];
            self.assign(cell, initial);
        }
        self.relink_moved();
    }

    /// Frees what neither the state, its history nor `roots` leads to, and gives a measure of the work done.
    pub fn collect(&mut self, roots: impl Iterator<Item = Value>) -> usize {
        let state = self.touched.iter().map(|(cell, _)| self.cells[cell.slot as usize] ^ cell.mask);
        let history = self.journal.entries.len();
        self.heap.collect(roots.chain(state).chain(self.journal.values()), history)
    }
}

fn seed_halves(seed: u64) -> [(Cell, Value); 2] {
    [(Cell::SEED[0], seed as Value), (Cell::SEED[1], (seed >> 32) as Value)]
}
