//! The slots that take a number, a text or a direction.

use super::Parse;
use super::dictionary::job;
use super::grammar::Sort;
use super::problem::{Problem, Trouble};
use super::token::{Span, unquoted};
use super::world::Attempt;
use crate::image::{NONE, Value};

impl Parse<'_> {
    pub(super) fn read_value(&mut self, sort: Sort, span: Span) -> Result<Value, Problem> {
        let first = self.tokens[span.start];
        let work = &*self.work;
        match sort {
            Sort::Text => {
                let mut text =
                    &work.text[first.start as usize..work.tokens[span.end - 1].end as usize];
                if span.len() == 1 && first.is(job::QUOTED) {
                    text = unquoted(text);
                } else if span.end == work.tokens.len() {
                    // Marks that are no tokens still belong to a file's name, or to what is said.
                    let before =
                        work.tokens[..span.start].last().map_or(0, |token| token.end as usize);
                    text = work.text[before..].trim_start_matches(':').trim();
                }
                Ok(self.world.machine.new_text(text))
            }
            Sort::Number => match self.number(span).map(Value::try_from) {
                Some(Ok(number)) if number != NONE => Ok(number),
                Some(_) => Err(Problem::new(Trouble::NumberTooLarge, span)),
                None => Err(Problem::new(Trouble::NotANumber, span)),
            },
            Sort::Way => {
                let start = span.start + usize::from(span.len() > 1 && first.is(job::ARTICLE));
                let way = self
                    .dictionary
                    .phrase(&work.tokens[start..span.end])
                    .and_then(|entry| entry.direction);
                way.ok_or(Problem::new(Trouble::NotADirection, span))
            }
        }
    }

    pub(super) fn gather_values(&mut self, attempt: &mut Attempt) {
        let Some(counts) = self.grammar.value_slots(attempt.verb) else { return };
        let work = &mut *self.work;
        for (sort, count) in counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            work.list.clear();
            work.list.resize(count, NONE);
            for &(_, position, value) in work.values.iter().filter(|value| value.0 as usize == sort)
            {
                work.list[usize::from(position)] = value;
            }
            attempt.values[sort] = Some(self.world.machine.new_list(&work.list));
        }
    }
}
