//! Texts, lists, maps and records made in play.
//!
//! Their handles lie far above any index into the image and any likely number. So the collector needs no
//! types: it keeps whatever a value could be the handle of, and nothing ever moves. A dead slot keeps its
//! buffer, so a temporary seldom costs an allocation.

use std::mem;
use std::sync::Arc;

use crate::image::Value;
use crate::limits::HEAP_BYTES;
use crate::program::Program;

const FIRST_OBJECT: Value = 0x5a00_0000;
const FIRST_TEXT: Value = 0x6a00_0000;

/// Garbage that is let build up however little is alive. It fits in a processor's cache.
const LEAST_ALLOWANCE: usize = 48 << 10;
/// The largest buffer that a dead slot keeps.
const SPARE_BYTES: usize = 256;
/// What a slot costs besides its contents.
pub(crate) const SLOT_BYTES: usize = 48;

/// The time between two marks in the journal.
pub(super) type Epoch = u64;
/// In place of an epoch: the object may be held in several places, and never changes again.
pub(super) const SHARED: Epoch = 0;

/// A list, a record's fields, or a map's keys and values by turns.
#[derive(Default)]
pub(super) struct Object {
    pub items: Vec<Value>,
    pub made_in: Epoch,
    /// How many times it has been changed through the journal.
    pub edits: usize,
}

#[derive(Default)]
struct Slab<T> {
    slots: Vec<T>,
    free: Vec<u32>,
    reached: Vec<bool>,
}

impl<T: Default> Slab<T> {
    /// The slot that `add` will fill next, with whatever buffer it has.
    fn spare(&mut self) -> T {
        self.free
            .last()
            .map(|&index| mem::take(&mut self.slots[index as usize]))
            .unwrap_or_default()
    }

    #[inline]
    fn add(&mut self, value: T) -> Value {
        let Some(index) = self.free.pop() else {
            self.slots.push(value);
            return self.slots.len() as Value - 1;
        };
        self.slots[index as usize] = value;
        index as Value
    }

    fn begin_marking(&mut self) {
        self.reached.clear();
        self.reached.resize(self.slots.len(), false);
    }

    /// Whether this is a slot that had not been reached before.
    #[inline]
    fn reach(&mut self, index: usize) -> bool {
        self.reached.get_mut(index).is_some_and(|reached| !mem::replace(reached, true))
    }

    /// Empties what was not reached, and gives the bytes that the rest take.
    fn sweep(&mut self, bytes: impl Fn(&T) -> usize, empty: impl Fn(&mut T)) -> usize {
        let in_use = self.reached.iter().rposition(|&reached| reached).map_or(0, |last| last + 1);
        self.slots.truncate(2 * in_use + LEAST_ALLOWANCE / SLOT_BYTES);
        self.free.clear();
        let mut live = 0;
        for (index, slot) in self.slots.iter_mut().enumerate().rev() {
            match bytes(slot) {
                size if self.reached[index] => {
                    live += SLOT_BYTES + size;
                    continue;
                }
                size if size > SPARE_BYTES => *slot = T::default(),
                _ => empty(slot),
            }
            self.free.push(index as u32);
        }
        live
    }
}

pub(crate) struct Heap {
    program: Arc<Program>,
    objects: Slab<Object>,
    texts: Slab<String>,
    pub(super) epoch: Epoch,
    /// What was alive at the last collection.
    live: usize,
    /// That was a large part of the limit, and nothing has been done about it yet.
    crowded: bool,
    /// What may still be allocated before the next.
    allowance: isize,
}

/// Whether the collector could care about a value.
#[inline]
pub(super) fn may_be_handle(value: Value) -> bool {
    value >= FIRST_OBJECT
}

#[inline]
fn offset(value: Value, first: Value) -> usize {
    value.wrapping_sub(first) as u32 as usize
}

impl Heap {
    pub(super) fn new(program: Arc<Program>) -> Heap {
        let (objects, texts) = Default::default();
        Heap {
            program,
            objects,
            texts,
            epoch: SHARED + 1,
            live: 0,
            crowded: false,
            allowance: LEAST_ALLOWANCE as isize,
        }
    }

    #[inline]
    pub fn text(&self, text: Value) -> Option<&str> {
        match self.texts.slots.get(offset(text, FIRST_TEXT)) {
            Some(made) => Some(made),
            None => self.program.image.strings.try_get(text as u32),
        }
    }

    /// A text, without the cost of checking that it starts and ends between characters.
    #[inline]
    pub fn bytes(&self, text: Value) -> Option<&[u8]> {
        match self.texts.slots.get(offset(text, FIRST_TEXT)) {
            Some(made) => Some(made.as_bytes()),
            None => self.program.image.strings.bytes(text as u32),
        }
    }

    #[inline]
    pub fn items(&self, value: Value) -> Option<&[Value]> {
        match self.objects.slots.get(offset(value, FIRST_OBJECT)) {
            Some(object) => Some(&object.items),
            None => self.program.image.constant_items(value),
        }
    }

    #[inline]
    pub(super) fn object(&mut self, value: Value) -> Option<&mut Object> {
        self.objects.slots.get_mut(offset(value, FIRST_OBJECT))
    }

    /// The items of an unshared object that was made since the last mark, and so needs no journal.
    #[inline]
    pub fn fresh(&mut self, value: Value) -> Option<&mut Vec<Value>> {
        let epoch = self.epoch;
        self.object(value).filter(|object| object.made_in == epoch).map(|object| &mut object.items)
    }

    #[inline]
    pub fn share(&mut self, value: Value) {
        if let Some(object) = self.object(value) {
            object.made_in = SHARED;
        }
    }

    #[inline]
    pub(super) fn is_unshared(&self, value: Value) -> bool {
        self.objects
            .slots
            .get(offset(value, FIRST_OBJECT))
            .is_some_and(|object| object.made_in != SHARED)
    }

    /// A text that `fill` writes, perhaps from others.
    #[inline]
    pub fn make_text(&mut self, fill: impl FnOnce(&Heap, &mut String)) -> Value {
        let mut text = self.texts.spare();
        fill(self, &mut text);
        self.charge(SLOT_BYTES + text.capacity());
        FIRST_TEXT + self.texts.add(text)
    }

    pub fn new_text(&mut self, text: &str) -> Value {
        self.make_text(|_, made| made.push_str(text))
    }

    /// An object whose items `fill` writes, perhaps from others.
    #[inline]
    pub fn make_object(&mut self, fill: impl FnOnce(&Heap, &mut Vec<Value>)) -> Value {
        let mut items = self.objects.spare().items;
        fill(self, &mut items);
        self.charge(SLOT_BYTES + items.capacity() * size_of::<Value>());
        FIRST_OBJECT + self.objects.add(Object { items, made_in: self.epoch, edits: 0 })
    }

    pub fn new_object(&mut self, items: &[Value]) -> Value {
        self.make_object(|_, made| made.extend_from_slice(items))
    }

    #[inline]
    pub(super) fn charge(&mut self, bytes: usize) {
        self.allowance = self.allowance.saturating_sub_unsigned(bytes);
    }

    #[inline]
    pub fn wants_collecting(&self) -> bool {
        self.allowance < 0
    }

    pub fn live_bytes(&self) -> usize {
        self.live
    }

    pub(super) fn take_crowded(&mut self) -> bool {
        mem::take(&mut self.crowded)
    }

    /// Frees what the roots do not lead to, and adds a measure of this work to that of finding them.
    pub(super) fn collect(&mut self, roots: impl Iterator<Item = Value>, mut work: usize) -> usize {
        self.objects.begin_marking();
        self.texts.begin_marking();
        let mut pending = Vec::new();
        work += self.objects.slots.len() + self.texts.slots.len();
        roots.for_each(|root| {
            work += 1;
            self.reach(root, &mut pending);
        });
        while let Some(index) = pending.pop() {
            let items = mem::take(&mut self.objects.slots[index].items);
            items.iter().for_each(|&item| self.reach(item, &mut pending));
            self.objects.slots[index].items = items;
        }
        let empty = |object: &mut Object| {
            object.items.clear();
            object.made_in = SHARED;
        };
        self.live =
            self.objects.sweep(|object| object.items.capacity() * size_of::<Value>(), empty)
                + self.texts.sweep(String::capacity, String::clear);
        self.crowded = self.live > HEAP_BYTES / 4;
        // In proportion to the work, so that collecting costs a constant share of allocating.
        let wanted = (self.live + 16 * work).max(LEAST_ALLOWANCE);
        self.allowance = (wanted as isize).min(HEAP_BYTES as isize - self.live as isize);
        work + self.live / size_of::<Value>()
    }

    #[inline]
    fn reach(&mut self, value: Value, pending: &mut Vec<usize>) {
        if !may_be_handle(value) {
            return;
        }
        self.texts.reach(offset(value, FIRST_TEXT));
        if self.objects.reach(offset(value, FIRST_OBJECT)) {
            pending.push(offset(value, FIRST_OBJECT));
        }
    }
}
