//! What each native function does. `natives.adv` documents them.

use super::state::State;
use super::text::{offset, push_base_letter, push_capitalised};
use crate::fault::{FaultKind, Faulting, OrBad};
use crate::image::{NONE, Value};
use crate::markup;
use crate::native::{Native, Shape};
use crate::program::Program;
use crate::program::layout::Cell;
use crate::store::{BYTES_PER_FUEL, Key};

/// The fuel for a change to the timer queue.
const TIMER_FUEL: usize = 64;

fn number(checked: Option<Value>) -> Faulting<Value> {
    checked.filter(|&number| number != NONE).ok_or(FaultKind::Overflow)
}

// One byte rules out most articles and endings, for less than a call to compare memory.
fn starts_with(text: &[u8], start: &[u8]) -> bool {
    start.is_empty() || (text.first() == start.first() && text.starts_with(start))
}

fn ends_with(text: &[u8], ending: &[u8]) -> bool {
    ending.is_empty() || (text.last() == ending.last() && text.ends_with(ending))
}

fn contains(text: &str, part: &str) -> bool {
    match *part.as_bytes() {
        [letter] if text.len() < 16 => text.bytes().fold(false, |any, byte| any | (byte == letter)),
        _ => text.contains(part),
    }
}

impl State {
    #[inline]
    pub(super) fn changes_made(&self) -> Value {
        (self.store.changes.wrapping_sub(self.changes_before_turn) as Value) & Value::MAX
    }

    /// Calls a native function, and gives its result if it has one.
    #[inline(never)]
    pub(super) fn native(
        &mut self,
        program: &Program,
        native: Native,
        arguments: [Value; 3],
    ) -> Faulting<Option<Value>> {
        self.pay_for_texts(native, arguments)?;
        let [a, b, c] = arguments;
        let clock = || self.store.get(Cell::CLOCK);
        let result = match native {
            Native::Length => self.text(a)?.chars().count() as Value,
            Native::StartsWith => self.text(a)?.starts_with(self.text(b)?).into(),
            Native::EndsWith => self.text(a)?.ends_with(self.text(b)?).into(),
            Native::StartsWithAny => self.first_match(a, b, starts_with)?.is_some().into(),
            Native::EndsWithAny => self.first_match(a, b, ends_with)?.is_some().into(),
            Native::WithoutPrefix => {
                let length = self.first_match(a, b, starts_with)?.unwrap_or(0);
                self.part(a, |text| &text[length..])?
            }
            Native::DropLast => self.part(a, |text| {
                &text[..text
                    .char_indices()
                    .rev()
                    .take(b.max(0) as usize)
                    .last()
                    .map_or(text.len(), |(at, _)| at)]
            })?,
            Native::ContainsText => contains(self.text(a)?, self.text(b)?).into(),
            Native::Slice => self.part(a, |text| &text[offset(text, b)..offset(text, c.max(b))])?,
            Native::Lowercase => self.rewrite(a, |text, out| *out = text.to_lowercase())?,
            Native::Uppercase => self.rewrite(a, |text, out| *out = text.to_uppercase())?,
            Native::Capitalised => self.rewrite(a, push_capitalised)?,
            Native::Trimmed => self.part(a, str::trim)?,
            Native::Unstyled => self.rewrite(a, |text, out| out.push_str(&markup::plain(text)))?,
            Native::Split => self.split(a, b)?,
            Native::Join => self.join(a, b)?,
            Native::Replace => self.replace(a, b, c)?,
            Native::ParseInt => self.text(a)?.parse().unwrap_or(NONE),
            Native::FirstWord => {
                self.part(a, |text| text.split_once(' ').map_or(text, |(first, _)| first))?
            }
            Native::AfterFirstWord => {
                self.part(a, |text| text.split_once(' ').map_or("", |(_, rest)| rest))?
            }
            Native::LastWord => {
                self.part(a, |text| text.rsplit_once(' ').map_or(text, |(_, last)| last))?
            }
            Native::FirstLetter => self.rewrite(a, |text, out| {
                push_base_letter(text.chars().find(|c| c.is_alphanumeric()), out)
            })?,
            Native::LastLetter => self.rewrite(a, |text, out| {
                push_base_letter(text.chars().rfind(|c| c.is_alphanumeric()), out)
            })?,

            Native::PrefixNextParagraph => {
                self.store.heap.text(a).or_bad()?.clone_into(&mut self.output.prefix);
                return Ok(None);
            }
            Native::ParagraphsSaid => self.output.said,

            Native::Place => {
                let steps = self.store.place(a, b)?;
                return self.spend(steps).map(|()| None);
            }
            Native::ChangesMade => self.changes_made(),
            Native::StableName => {
                let name = program.stable_name(a);
                self.spend(name.len() / BYTES_PER_FUEL)?;
                self.store.heap.new_text(&name)
            }
            Native::StateListing => self.state_listing(program, a)?,

            Native::ClockTurns => clock(),
            Native::AdvanceClock => {
                let later = number(clock().checked_add(1))?;
                self.store.set(Cell::CLOCK, later);
                return Ok(None);
            }
            Native::ScheduleTimer => {
                let due = number(clock().checked_add(c))?;
                return self.set_timer(program, [a, b], due).map(|()| None);
            }
            Native::CancelTimer if self.store.due(a, b) == NONE => return Ok(None),
            Native::CancelTimer => return self.set_timer(program, [a, b], NONE).map(|()| None),
            Native::TimerTurnsLeft => match self.store.due(a, b) {
                NONE => NONE,
                due => due.saturating_sub(clock()).max(0),
            },
            Native::TakeDueTimer => match self.store.first_due() {
                Some(countdown) => {
                    self.set_timer(program, countdown, NONE)?;
                    self.store.heap.new_object(&countdown)
                }
                None => NONE,
            },
        };
        Ok(Some(result))
    }

    /// Pays for reading each text that is passed, a character at a time.
    fn pay_for_texts(&mut self, native: Native, arguments: [Value; 3]) -> Faulting {
        for (shape, argument) in native.parameters().iter().zip(arguments) {
            if matches!(shape, Shape::Text) {
                self.spend(self.store.heap.bytes(argument).or_bad()?.len())?;
            }
        }
        Ok(())
    }

    fn set_timer(&mut self, program: &Program, [timer, owner]: [Value; 2], due: Value) -> Faulting {
        for entity in [timer, owner] {
            program.image.entities.get(entity as usize).or_bad()?;
        }
        self.spend(TIMER_FUEL)?;
        self.store.set_counter(Key::Timer { timer, owner }, due)
    }
}
