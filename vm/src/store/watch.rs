//! Tells a host which entities' flags or properties have changed, so that it can keep an index of them.

use super::{NOTICED, Store};
use crate::image::Value;
use crate::program::layout::{Cell, Strip, things_in_word};

#[derive(Default)]
pub(super) struct Watch {
    properties: Vec<Strip>,
    flags: Vec<Strip>,
    /// Each watched cell that has been written since the host last asked, with its value then.
    noticed: Vec<(Cell, Value)>,
}

impl Store {
    pub fn watch_property(&mut self, cells: Strip) {
        self.watch.properties.push(cells);
    }

    pub fn watch_flag(&mut self, words: Strip) {
        self.watch.flags.push(words);
    }

    /// Notes a cell that is about to be written.
    pub(super) fn notice(&mut self, cell: Cell) {
        let Watch { properties, flags, .. } = &self.watch;
        if properties.iter().chain(flags).any(|strip| strip.entity(cell.slot).is_some())
            && self.notes[cell.slot as usize] & NOTICED == 0
        {
            self.notes[cell.slot as usize] |= NOTICED;
            self.watch.noticed.push((cell, self.get(cell)));
        }
    }

    pub fn take_noticed(&mut self, entities: &mut Vec<Value>) {
        while let Some((cell, old)) = self.watch.noticed.pop() {
            self.notes[cell.slot as usize] &= !NOTICED;
            entities.extend(self.watch.properties.iter().find_map(|strip| strip.entity(cell.slot)));
            if let Some(word) = self.watch.flags.iter().find_map(|strip| strip.entity(cell.slot)) {
                entities.extend(things_in_word(word, old ^ self.get(cell)));
            }
            // Only a cell's first write after a mark is noticed.
            self.mark();
        }
    }
}
