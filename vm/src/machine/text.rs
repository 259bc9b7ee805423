//! Building, saying and taking apart text.

use std::fmt::Write;

use super::state::State;
use crate::fault::{FaultKind, Faulting, OrBad};
use crate::image::Value;
use crate::limits::{HEAP_BYTES, OUTPUT_BYTES, TEXT_BYTES};
use crate::store::BYTES_PER_FUEL;
use crate::store::heap::{Heap, SLOT_BYTES};

pub(super) fn within_limit(bytes: usize) -> Faulting {
    if bytes > TEXT_BYTES { Err(FaultKind::Heap) } else { Ok(()) }
}

/// Appends a text whose first letter, after any marks and punctuation, is made a capital.
pub(super) fn push_capitalised(text: &str, out: &mut String) {
    let (before, word) = text.split_at(text.find(char::is_alphanumeric).unwrap_or(text.len()));
    let mut letters = word.chars();
    out.push_str(before);
    match letters.next() {
        Some(first) if first.is_ascii() => out.push(first.to_ascii_uppercase()),
        first => out.extend(first.into_iter().flat_map(char::to_uppercase)),
    }
    out.push_str(letters.as_str());
}

/// The offset in bytes of a position in characters.
pub(super) fn offset(text: &str, position: Value) -> usize {
    text.char_indices().nth(position.max(0) as usize).map_or(text.len(), |(offset, _)| offset)
}

/// Appends a letter in lower case and without its accent.
pub(super) fn push_base_letter(letter: Option<char>, out: &mut String) {
    match letter {
        Some(letter) if letter.is_ascii() => out.push(letter.to_ascii_lowercase()),
        Some(letter) => {
            let mut base = None;
            unicode_normalization::char::decompose_canonical(letter, |part| {
                _ = base.get_or_insert(part)
            });
            out.extend(base.into_iter().flat_map(char::to_lowercase));
        }
        None => {}
    }
}

impl State {
    #[inline]
    pub(super) fn text(&self, text: Value) -> Faulting<&str> {
        self.store.heap.text(text).or_bad()
    }

    #[inline]
    pub(super) fn append(&mut self, text: Value) -> Faulting {
        let text = self.store.heap.text(text).or_bad()?;
        within_limit(self.building.len() + text.len())?;
        self.building.push_str(text);
        self.spend(text.len() / BYTES_PER_FUEL)
    }

    pub(super) fn append_capital(&mut self, text: Value) -> Faulting {
        let text = self.store.heap.text(text).or_bad()?;
        within_limit(self.building.len() + text.len())?;
        push_capitalised(text, &mut self.building);
        self.spend(text.len() / 2)
    }

    pub(super) fn append_number(&mut self, number: Value) -> Faulting {
        write!(self.building, "{number}").expect("a string takes any text");
        within_limit(self.building.len())
    }

    pub(super) fn end_text(&mut self, mark: usize) -> Faulting<Value> {
        let text = self.store.heap.new_text(self.building.get(mark..).or_bad()?);
        self.building.truncate(mark);
        Ok(text)
    }

    pub(super) fn say(&mut self, mark: usize) -> Faulting {
        let text = self.building.get(mark..).or_bad()?;
        self.output.say(text);
        self.spend(text.len() / 2)?;
        self.building.truncate(mark);
        if self.output.text().len() > OUTPUT_BYTES { Err(FaultKind::Output) } else { Ok(()) }
    }

    /// A text that `write` makes from another.
    #[inline]
    pub(super) fn rewrite(
        &mut self,
        text: Value,
        write: impl FnOnce(&str, &mut String),
    ) -> Faulting<Value> {
        let made =
            self.store.heap.make_text(|heap, out| write(heap.text(text).unwrap_or_default(), out));
        within_limit(self.text(made)?.len())?;
        Ok(made)
    }

    /// The part of a text that `choose` picks. The whole needs no copy.
    #[inline]
    pub(super) fn part(&mut self, text: Value, choose: impl Fn(&str) -> &str) -> Faulting<Value> {
        let whole = self.text(text)?;
        if choose(whole).len() == whole.len() {
            return Ok(text);
        }
        self.rewrite(text, |whole, out| out.push_str(choose(whole)))
    }

    /// The length of the first text in a list that `text` matches.
    #[inline]
    pub(super) fn first_match(
        &mut self,
        text: Value,
        list: Value,
        matches: impl Fn(&[u8], &[u8]) -> bool,
    ) -> Faulting<Option<usize>> {
        let heap = &self.store.heap;
        let (text, candidates) = (heap.bytes(text).or_bad()?, heap.items(list).or_bad()?);
        // No candidate is compared beyond the length of the text, so this is the most that the search can cost.
        self.fuel -= candidates.len() as i64 * (2 + text.len() / BYTES_PER_FUEL) as i64;
        if self.fuel < 0 {
            return Err(FaultKind::Fuel);
        }
        let mut candidates = candidates.iter().filter_map(|&candidate| heap.bytes(candidate));
        Ok(candidates.find(|candidate| matches(text, candidate)).map(<[u8]>::len))
    }

    pub(super) fn split(&mut self, text: Value, separator: Value) -> Faulting<Value> {
        let (text, separator) = (self.text(text)?.to_owned(), self.text(separator)?.to_owned());
        let pieces =
            || text.split(&separator).filter(|piece| !(separator.is_empty() && piece.is_empty()));
        let count = pieces().count();
        if count > HEAP_BYTES / SLOT_BYTES {
            return Err(FaultKind::Heap);
        }
        self.spend(16 * count)?;
        Ok(self.text_list(pieces()))
    }

    pub(super) fn text_list(&mut self, texts: impl Iterator<Item = impl AsRef<str>>) -> Value {
        let texts: Vec<_> = texts.map(|text| self.store.heap.new_text(text.as_ref())).collect();
        self.store.heap.new_object(&texts)
    }

    pub(super) fn join(&mut self, list: Value, separator: Value) -> Faulting<Value> {
        let mark = self.building.len();
        for index in 0..self.items(list)?.len() {
            self.spend(4)?;
            if index > 0 {
                self.append(separator)?;
            }
            self.append(self.items(list)?[index])?;
        }
        self.end_text(mark)
    }

    pub(super) fn replace(&mut self, text: Value, old: Value, new: Value) -> Faulting<Value> {
        let [whole, from, to] = [self.text(text)?, self.text(old)?, self.text(new)?];
        let count = if from.is_empty() { 0 } else { whole.matches(from).count() };
        if count == 0 {
            return Ok(text);
        }
        let length =
            count.saturating_mul(to.len()).saturating_add(whole.len() - count * from.len());
        within_limit(length)?;
        self.spend(4 * count + length / BYTES_PER_FUEL)?;
        Ok(self.store.heap.make_text(|heap: &Heap, out| {
            let [whole, from, to] = [text, old, new].map(|it| heap.text(it).unwrap_or_default());
            *out = whole.replace(from, to);
        }))
    }
}
