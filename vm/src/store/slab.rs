//! The slots of one sort of heap value, and which of them the collector has reached.

use std::mem;

use crate::image::Value;

/// What a slot costs besides its contents.
pub(crate) const SLOT_BYTES: usize = 48;
/// The largest buffer that a dead slot keeps.
const SPARE_BYTES: usize = 256;
/// The dead slots that are kept however few are alive.
const SPARE_SLOTS: usize = 1024;

pub(super) trait Slot: Default {
    /// The size of its buffer.
    fn bytes(&self) -> usize;
    /// Empties it, and keeps the buffer.
    fn clear(&mut self);
}

#[derive(Default)]
pub(super) struct Slab<T> {
    pub slots: Vec<T>,
    free: Vec<u32>,
    /// It stays true between collections, so that marking the young stops at the old.
    reached: Vec<bool>,
    young: Vec<u32>,
}

impl<T: Slot> Slab<T> {
    /// The slot that `add` will fill next, with whatever buffer it has.
    #[inline]
    pub fn spare(&mut self) -> T {
        let spare = self.free.last().map(|&index| mem::take(&mut self.slots[index as usize]));
        spare.unwrap_or_default()
    }

    #[inline]
    pub fn add(&mut self, value: T) -> Value {
        let index = self.free.pop().unwrap_or_else(|| self.grow());
        self.slots[index as usize] = value;
        self.young.push(index);
        index as Value
    }

    #[cold]
    fn grow(&mut self) -> u32 {
        self.slots.push(T::default());
        self.reached.push(false);
        self.slots.len() as u32 - 1
    }

    pub fn forget_marks(&mut self) {
        self.reached.fill(false);
        self.young.clear();
    }

    /// Whether this is a slot that had not been reached before.
    #[inline]
    pub fn reach(&mut self, index: usize) -> bool {
        self.reached.get_mut(index).is_some_and(|reached| !mem::replace(reached, true))
    }

    /// Empties what was not reached, and gives the bytes that the rest take.
    pub fn sweep(&mut self) -> usize {
        let in_use = self.reached.iter().rposition(|&reached| reached).map_or(0, |last| last + 1);
        self.slots.truncate(2 * in_use + SPARE_SLOTS);
        self.reached.truncate(self.slots.len());
        self.free.clear();
        let mut live = 0;
        for index in (0..self.slots.len()).rev() {
            match self.reached[index] {
                true => live += SLOT_BYTES + self.slots[index].bytes(),
                false => _ = self.release(index),
            }
        }
        live
    }

    /// Empties the young that were not reached, and gives the bytes that they took.
    pub fn sweep_young(&mut self) -> usize {
        let mut freed = 0;
        while let Some(index) = self.young.pop() {
            if !self.reached[index as usize] {
                freed += self.release(index as usize);
            }
        }
        freed
    }

    pub fn keep_young(&mut self) {
        self.young.drain(..).for_each(|index| self.reached[index as usize] = true);
    }

    #[inline]
    fn release(&mut self, index: usize) -> usize {
        let slot = &mut self.slots[index];
        let bytes = slot.bytes();
        if bytes > SPARE_BYTES {
            *slot = T::default()
        } else {
            slot.clear()
        }
        self.free.push(index as u32);
        SLOT_BYTES + bytes
    }
}
