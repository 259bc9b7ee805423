//! Texts, lists, maps and records made in play.
//!
//! Their handles lie far above any index into the image and any likely number. So the collector needs no
//! types: it keeps whatever a value could be the handle of, and nothing ever moves. A dead slot keeps its
//! buffer, so a temporary seldom costs an allocation. What a turn has made is young until the turn ends, when
//! the temporaries are freed without a look at anything older, so the next turn finds their slots in the cache.

use std::mem;
use std::sync::Arc;

pub(crate) use super::slab::SLOT_BYTES;
use super::slab::{Slab, Slot};
use crate::image::Value;
use crate::limits::HEAP_BYTES;
use crate::program::Program;

const FIRST_OBJECT: Value = 0x5a00_0000;
const FIRST_TEXT: Value = 0x6a00_0000;

/// Garbage that is let build up however little is alive. It fits in a processor's cache.
const LEAST_ALLOWANCE: usize = 48 << 10;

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

impl Slot for Object {
    fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<Value>()
    }

    fn clear(&mut self) {
        self.items.clear();
        self.made_in = SHARED;
    }
}

impl Slot for String {
    fn bytes(&self) -> usize {
        self.capacity()
    }

    fn clear(&mut self) {
        String::clear(self);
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
    escaped: Vec<Value>,
    /// A collection in this turn made fresh objects old, so `escaped` is incomplete.
    pub(super) is_mixed: bool,
    /// The objects that have been reached, and whose items have not.
    pending: Vec<usize>,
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
            escaped: Vec::new(),
            is_mixed: false,
            pending: Vec::new(),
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
        self.objects.forget_marks();
        self.texts.forget_marks();
        self.escaped.clear();
        self.is_mixed = true;
        work += self.objects.slots.len() + self.texts.slots.len();
        self.mark_from(roots.inspect(|_| work += 1));
        self.live = self.objects.sweep() + self.texts.sweep();
        self.crowded = self.live > HEAP_BYTES / 4;
        // In proportion to the work, so that collecting costs a constant share of allocating.
        let wanted = (self.live + 16 * work).max(LEAST_ALLOWANCE);
        self.allowance = (wanted as isize).min(HEAP_BYTES as isize - self.live as isize);
        work + self.live / size_of::<Value>()
    }

    /// Notes a value that this turn has put in the state, or in an object that may be old.
    #[inline]
    pub(super) fn note_escape(&mut self, value: Value) {
        if may_be_handle(value) {
            self.escaped.push(value);
        }
    }

    /// Frees the young that nothing which has escaped leads to. No object may be fresh.
    pub(super) fn collect_young(&mut self) {
        let mut escaped = mem::take(&mut self.escaped);
        self.mark_from(escaped.drain(..));
        self.escaped = escaped;
        if self.is_mixed {
            self.objects.keep_young();
            self.texts.keep_young();
        }
        self.allowance += (self.objects.sweep_young() + self.texts.sweep_young()) as isize;
    }

    #[inline]
    fn mark_from(&mut self, roots: impl Iterator<Item = Value>) {
        roots.for_each(|root| self.reach(root));
        while let Some(index) = self.pending.pop() {
            let items = mem::take(&mut self.objects.slots[index].items);
            items.iter().for_each(|&item| self.reach(item));
            self.objects.slots[index].items = items;
        }
    }

    #[inline]
    fn reach(&mut self, value: Value) {
        if !may_be_handle(value) {
            return;
        }
        self.texts.reach(offset(value, FIRST_TEXT));
        if self.objects.reach(offset(value, FIRST_OBJECT)) {
            self.pending.push(offset(value, FIRST_OBJECT));
        }
    }
}
