//! Where each piece of state lives among the store's cells, and which function each method chooses.
//!
//! A column's cells hold each value XOR the column's commonest. Memory that starts as zeroes is then
//! right for most entities without being written, and the system never has to supply it.

use std::ops::Range;

use crate::image::{Column, FunctionId, Image, NONE, Value};

/// One word of state.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub slot: u32,
    /// The value that it has when it holds zero.
    pub mask: Value,
}

impl Cell {
    pub const SEED: [Cell; 2] = [Cell::plain(0), Cell::plain(1)];
    pub const CLOCK: Cell = Cell::plain(2);
    const FIRST_GLOBAL: u32 = 3;

    pub const fn plain(slot: u32) -> Cell {
        Cell { slot, mask: 0 }
    }

    #[inline]
    pub fn global(id: u32) -> Cell {
        Cell::plain(Cell::FIRST_GLOBAL + id)
    }
}

/// The cells of one column.
#[derive(Clone, Copy)]
pub(crate) struct Strip {
    first: u32,
    count: u32,
    slot: u32,
    mask: Value,
}

impl Strip {
    fn new(column: &Column, next_slot: &mut u32) -> Strip {
        // A majority vote: it finds the value that most entities have, if there is one.
        let vote = |(leader, lead): (Value, u32), &(count, value): &(u32, Value)| match value {
            _ if value == leader => (leader, lead + count),
            _ if count <= lead => (leader, lead - count),
            _ => (value, count - lead),
        };
        let count = column.length() as u32;
        // So many runs leave no page unwritten, whatever the mask.
        let is_dense = column.runs.len() > count as usize / 8 + 1;
        let (mask, _) = if is_dense { (0, 0) } else { column.runs.iter().fold((0, 0), vote) };
        Strip {
            first: column.first,
            count,
            slot: std::mem::replace(next_slot, *next_slot + count),
            mask,
        }
    }

    #[inline]
    pub fn cell(&self, entity: Value) -> Option<Cell> {
        let offset = (entity as u32).wrapping_sub(self.first);
        (offset < self.count).then(|| Cell { slot: self.slot + offset, mask: self.mask })
    }

    /// Whose cell a slot is, if it is in this strip.
    pub fn entity(&self, slot: u32) -> Option<Value> {
        let offset = slot.wrapping_sub(self.slot);
        (offset < self.count).then(|| (self.first + offset) as Value)
    }

    fn fill(&self, column: &Column, cells: &mut [Value]) {
        let cells = &mut cells[self.slot as usize..];
        let first = self.first as usize;
        for (span, value) in column.spans().filter(|&(_, value)| value != self.mask) {
            match &mut cells[span.start - first..span.end - first] {
                [only] => *only = value ^ self.mask,
                several => several.fill(value ^ self.mask),
            }
        }
    }
}

/// The part of the world that a cell holds, by its row in the image's tables.
pub(crate) enum Location {
    Global(usize),
    Holder(Value),
    /// One word of a flag.
    Flags(usize, Value),
    Property(usize, Value),
}

/// In order: the seed, the clock, globals, holders, flags and properties.
pub(crate) struct Layout {
    pub holders: Strip,
    first_flag: u32,
    words_per_flag: u32,
    pub properties: Vec<Strip>,
    pub slots: u32,
}

impl Layout {
    pub fn new(image: &Image) -> Layout {
        let things = image.things();
        let holders = Strip {
            first: 0,
            count: things,
            slot: Cell::global(image.globals.len() as u32).slot,
            mask: NONE,
        };
        let first_flag = holders.slot + things;
        let words_per_flag = things.div_ceil(32);
        let mut slots = first_flag + words_per_flag * image.flags.len() as u32;
        let properties = image
            .properties
            .iter()
            .map(|property| Strip::new(&property.initial, &mut slots))
            .collect();
        Layout { holders, first_flag, words_per_flag, properties, slots }
    }

    #[inline]
    pub fn property(&self, entity: Value, property: u32) -> Option<Cell> {
        self.properties.get(property as usize)?.cell(entity)
    }

    /// The cell that has a thing's flag, and its bit there.
    #[inline]
    pub fn flag(&self, thing: Value, flag: u32) -> Option<(Cell, Value)> {
        let thing = thing as u32;
        let slot = || self.first_flag + flag * self.words_per_flag + thing / 32;
        (thing < self.holders.count).then(|| (Cell::plain(slot()), 1 << (thing % 32)))
    }

    /// A flag's cells, numbered as if each were an entity.
    pub fn flag_words(&self, flag: u32) -> Strip {
        Strip {
            first: 0,
            count: self.words_per_flag,
            slot: self.first_flag + flag * self.words_per_flag,
            mask: 0,
        }
    }

    pub fn locate(&self, Cell { slot, .. }: Cell) -> Option<Location> {
        if slot < self.holders.slot {
            return slot.checked_sub(Cell::FIRST_GLOBAL).map(|id| Location::Global(id as usize));
        }
        if let Some(thing) = self.holders.entity(slot) {
            return Some(Location::Holder(thing));
        }
        match self.properties.partition_point(|strip| strip.slot <= slot).checked_sub(1) {
            Some(id) => {
                self.properties[id].entity(slot).map(|entity| Location::Property(id, entity))
            }
            None if slot >= self.slots => None,
            None => {
                let word = slot - self.first_flag;
                Some(Location::Flags(
                    (word / self.words_per_flag) as usize,
                    (word % self.words_per_flag) as Value,
                ))
            }
        }
    }

    /// Writes the story's start into cells that are all zero.
    pub fn fill(&self, image: &Image, cells: &mut [Value]) {
        for (id, global) in (0..).zip(&image.globals) {
            cells[Cell::global(id).slot as usize] = global.initial;
        }
        self.holders.fill(&image.holders, cells);
        for (id, flag) in (0..).zip(&image.flags) {
            let words = &mut cells[self.flag_words(id).slot as usize..];
            flag.initial
                .spans()
                .filter(|&(_, value)| value == 1)
                .for_each(|(span, _)| set_bits(words, span));
        }
        for (strip, property) in self.properties.iter().zip(&image.properties) {
            strip.fill(&property.initial, cells);
        }
    }
}

/// The things whose bits are set, in one word of a flag.
pub(crate) fn things_in_word(word: Value, bits: Value) -> impl Iterator<Item = Value> {
    let remaining = std::iter::successors(Some(bits), |&bits| Some(bits & bits.wrapping_sub(1)));
    remaining
        .take_while(|&bits| bits != 0)
        .map(move |bits| word * 32 + bits.trailing_zeros() as Value)
}

fn set_bits(words: &mut [Value], mut bits: Range<usize>) {
    while !bits.is_empty() {
        let count = bits.len().min(32 - bits.start % 32);
        words[bits.start / 32] |= (u32::MAX >> (32 - count) << (bits.start % 32)) as Value;
        bits.start += count;
    }
}

pub(crate) struct Dispatch {
    methods: Vec<Strip>,
    cells: Vec<Value>,
}

impl Dispatch {
    pub fn new(image: &Image) -> Dispatch {
        let mut slots = 0;
        let methods: Vec<_> =
            image.methods.iter().map(|method| Strip::new(&method.functions, &mut slots)).collect();
        let mut cells = vec![0; slots as usize];
        methods
            .iter()
            .zip(&image.methods)
            .for_each(|(strip, method)| strip.fill(&method.functions, &mut cells));
        Dispatch { methods, cells }
    }

    #[inline]
    pub fn function(&self, method: u32, receiver: Value) -> Option<FunctionId> {
        let cell = self.methods.get(method as usize)?.cell(receiver)?;
        Some((self.cells.get(cell.slot as usize)? ^ cell.mask) as FunctionId)
    }
}
