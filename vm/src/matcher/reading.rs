//! Turns layouts into readings, by finding what each slot names, and picks the best.

use std::cmp::Reverse;
use std::ops::Range;

use super::Parse;
use super::dictionary::job;
use super::grammar::{Part, Slot, Sort};
use super::layout::{Layout, Leeway};
use super::lookup::Among;
use super::names::Fit;
use super::noun::Quantity;
use super::problem::{Halt, Problem, Trouble};
use super::token::Span;
use super::world::Attempt;
use crate::image::{KindId, NONE, Origin, Role, Value};

/// A layout whose slots all name something.
#[derive(Clone)]
pub struct Reading {
    pub layout: Layout,
    pub attempt: Attempt,
    /// The nouns of each role.
    pub nouns: [Range<usize>; 3],
    pub many: [bool; 3],
    /// The worst fit of any noun.
    fit: Fit,
    pub text_words: usize,
    qualifiers: usize,
    /// One of its fixed words names something here, as "seat" may in "take a seat".
    is_idiom: bool,
}

/// A layout that failed, and why.
pub struct Miss {
    pub problem: Problem,
    pub layout: Layout,
    pub looks_far: bool,
}

impl Parse<'_> {
    /// Reads the command as it stands, and fills in the plan.
    pub(super) fn read(&mut self) -> Result<(), Halt> {
        self.find_readings()?;
        self.decide()
    }

    /// Finds at least one reading, with as little leeway as will serve.
    pub(super) fn find_readings(&mut self) -> Result<(), Halt> {
        self.work.clear_reading();
        if self.tokens.is_empty() {
            return Err(Problem::new(Trouble::Blank, Span::default()).into());
        }
        self.lay_out(Leeway::Nothing)?;
        if self.read_layouts()? || self.read_line(self.grammar.order)? {
            return Ok(());
        }
        // "Take the clock key" must not become "take the clock from the key" because the clock key is elsewhere.
        if !self.names_something_elsewhere()? {
            for leeway in [Leeway::Preposition, Leeway::Slots] {
                self.lay_out(leeway)?;
                if self.read_layouts()? {
                    return Ok(());
                }
            }
        }
        let could_be_name = !self.starts_command(0)?
            || self.tokens[0].is(job::LINK | job::OWNER)
            || self.names_something_near(0)?;
        if could_be_name && self.read_line(self.grammar.bare_noun)? {
            Ok(())
        } else {
            Err(self.diagnose()?.into())
        }
    }

    pub(super) fn read_line(&mut self, line: u32) -> Result<bool, Halt> {
        self.layouts.clear();
        self.lay_out_line(line, Leeway::Nothing)?;
        self.read_layouts()
    }

    /// Gathers the readings of the first origin that has any.
    fn read_layouts(&mut self) -> Result<bool, Halt> {
        let origin_of = |layout: &Layout| self.grammar.line(layout.line).origin;
        let mut enough: Option<u16> = None;
        for index in 0..self.layouts.len() {
            let layout = self.layouts[index];
            let is_command = origin_of(&layout) == Origin::Command;
            if self
                .readings
                .first()
                .is_some_and(|first| origin_of(&first.layout) != origin_of(&layout))
                || enough.is_some_and(|literals| layout.literals < literals)
            {
                break;
            }
            if is_command && !self.pattern_at_hand(layout.line)? {
                continue;
            }
            let Some(mut reading) = self.read_layout(layout)? else { continue };
            reading.is_idiom = index + 1 < self.layouts.len() && self.fixes_a_noun(&layout)?;
            let is_complete = layout.empty_slots == 0;
            if is_command && is_complete && self.best_likelihood(&reading)? <= 0 {
                continue;
            }
            if !is_command
                && is_complete
                && !reading.is_idiom
                && (reading.fit, reading.text_words, reading.qualifiers) == (Fit::Head, 0, 0)
            {
                enough = Some(layout.literals);
            }
            self.readings.push(reading);
        }
        Ok(!self.readings.is_empty())
    }

    fn fixes_a_noun(&mut self, layout: &Layout) -> Result<bool, Halt> {
        for at in 1..self.tokens.len() {
            let mut slots = (0..).map_while(|position| self.slot(layout, position));
            let token = self.tokens[at];
            if layout.literals > 1
                && !token.is(job::LINK)
                && !slots.any(|(_, span)| span.range().contains(&at))
            {
                self.need_scope()?;
                let mut found = self
                    .scope
                    .iter()
                    .filter_map(|&(_, place)| self.names.get(place).find(token.word));
                if found.any(|known| known.fit > Fit::Modifier) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub(super) fn pattern_at_hand(&mut self, line: u32) -> Result<bool, Halt> {
        self.spend(20)?;
        Ok(self.world.test(self.world.ask.pattern_at_hand, &[self.grammar.line(line).verb])?)
    }

    /// Each slot of a layout, with its words.
    pub(super) fn slot(&self, layout: &Layout, position: usize) -> Option<(Slot, Span)> {
        let slots = self.grammar.parts(layout.line).iter().filter_map(|part| match part {
            Part::Slot(slot) => Some(*slot),
            Part::Words(_) => None,
        });
        slots.zip(self.slot_spans(layout).iter().copied()).nth(position)
    }

    fn slot_spans(&self, layout: &Layout) -> &[Span] {
        &self.spans[layout.spans..]
    }

    fn read_layout(&mut self, layout: Layout) -> Result<Option<Reading>, Halt> {
        let attempt = Attempt::of(self.grammar.line(layout.line).verb);
        let (nouns, many) = ([0..0, 0..0, 0..0], [false; 3]);
        let mut reading = Reading {
            layout,
            attempt,
            nouns,
            many,
            fit: Fit::Head,
            text_words: 0,
            qualifiers: 0,
            is_idiom: false,
        };
        self.reading_start = self.nouns.len();
        self.values.clear();
        let mut position = 0;
        while let Some((slot, span)) = self.slot(&layout, position) {
            position += 1;
            let mut among = Among::Near;
            let outcome = match slot {
                _ if span.is_empty() => Ok(()),
                Slot::Thing { role, kind, many } => {
                    among = self.reach(attempt.verb, role)?;
                    reading.many[role as usize] = many;
                    self.read_things(&mut reading, role, kind, span, among)?
                }
                Slot::Value { sort, position } => {
                    reading.text_words += if sort == Sort::Text { span.len() } else { 0 };
                    self.read_value(sort, span)
                        .map(|value| self.values.push((sort, position, value)))
                }
            };
            if let Err(problem) = outcome {
                let problem = Problem { attempt: Some(attempt), ..problem };
                self.misses.push(Miss { problem, layout, looks_far: among == Among::Known });
                return Ok(None);
            }
            if self.is_rash_split(&reading, slot, span)
                || self.is_rash_order(&layout, slot, span)?
            {
                return Ok(None);
            }
        }
        self.gather_values(&mut reading.attempt);
        Ok(Some(reading))
    }

    /// Whether taking a preposition as left out would part an adjective or owner from its noun, make a topic of an
    /// adverb, or overlook that the preposition was typed.
    fn is_rash_split(&self, reading: &Reading, slot: Slot, span: Span) -> bool {
        let Layout { line, supplied, empty_slots, .. } = reading.layout;
        if span.is_empty() || supplied.is_none() && empty_slots == 0 {
            return false;
        }
        let at = supplied.map(|supplied| supplied.before);
        let is_typed = |part: &Part| {
            matches!(part, Part::Words(words) if words.preposition.is_some()
                && self.tokens[span.range()].iter().any(|token| self.grammar.choices(words).contains(&token.word)))
        };
        match slot {
            Slot::Thing { .. } => {
                at == Some(span.end)
                    && (reading.fit == Fit::Modifier || self.tokens[span.end - 1].owner.is_some())
            }
            Slot::Value { .. } if at == Some(span.start) => self.looks_like_filler(span.start),
            Slot::Value { .. } => self.grammar.parts(line).iter().any(is_typed),
        }
    }

    /// "Tell Ann go north" is an order, and "tell Ann the well is dry" is not.
    fn is_rash_order(&mut self, layout: &Layout, slot: Slot, span: Span) -> Result<bool, Halt> {
        let [verb, order] = [layout.line, self.grammar.order].map(|it| self.grammar.line(it).verb);
        let is_guessed = layout.supplied.is_some_and(|supplied| supplied.before == span.start);
        let is_bare_answer = matches!(slot, Slot::Value { .. })
            && matches!(self.tokens[..span.end].get(span.start.saturating_sub(1)..), Some([before, first, ..])
                if first.after_seam && !before.is(job::PREPOSITION));
        Ok(verb == order && (is_guessed || is_bare_answer) && !self.starts_command(span.start)?)
    }

    fn reach(&mut self, verb: Value, role: Role) -> Result<Among, Halt> {
        if let Some(&among) = self.reaches.get(&(verb, role)) {
            return Ok(among);
        }
        let far = self.world.test(self.world.ask.admits_absent, &[verb, self.world.role(role)])?;
        let among = if far { Among::Known } else { Among::Near };
        self.reaches.insert((verb, role), among);
        Ok(among)
    }

    fn read_things(
        &mut self,
        reading: &mut Reading,
        role: Role,
        kind: KindId,
        span: Span,
        among: Among,
    ) -> Result<Result<(), Problem>, Halt> {
        let nouns = match self.noun_list(span, among)? {
            Ok(nouns) => nouns,
            Err(problem) => return Ok(Err(problem)),
        };
        for index in nouns.clone() {
            let noun = self.nouns[index].clone();
            let mut kept = noun.candidates.clone();
            if kind != 0 && !noun.excluded {
                let of_kind = self.narrowed(kept.clone(), |parse, it| {
                    parse.world.machine.program().is_a(it.thing, kind)
                });
                if of_kind.is_none() && noun.quantity != Quantity::All {
                    let thing =
                        self.best_named(kept).next().map_or(NONE, |candidate| candidate.thing);
                    return Ok(Err(Problem::new(Trouble::WrongKind, noun.span).about(thing)));
                }
                kept = of_kind.unwrap_or_default();
            }
            let fit = self.candidates[kept.clone()]
                .iter()
                .map(|candidate| candidate.fit)
                .max()
                .unwrap_or(Fit::Head);
            if kept.len() > 1 {
                kept = self.narrowed(kept, |_, candidate| candidate.fit == fit).unwrap_or_default();
            }
            self.nouns[index].candidates = kept;
            reading.fit = reading.fit.min(fit);
            reading.qualifiers += usize::from(noun.qualified);
            let several = matches!(noun.quantity, Quantity::All | Quantity::Count(2..))
                || index > nouns.start;
            if several && !noun.excluded && !reading.many[role as usize] {
                return Ok(Err(Problem::new(Trouble::SeveralThings, span)));
            }
        }
        reading.nouns[role as usize] = nouns;
        Ok(Ok(()))
    }

    /// Settles on one reading, or on every reading of a command, since the library orders those.
    fn decide(&mut self) -> Result<(), Halt> {
        let first = self.readings[0].layout;
        if self.grammar.line(first.line).origin == Origin::Command && first.empty_slots == 0 {
            self.plan.commands = true;
            for index in 0..self.readings.len() {
                if self.plan.listed.is_none() {
                    self.settle(&self.readings[index].clone())?;
                }
            }
            return Ok(());
        }
        let best = if self.readings.len() > 1 { self.best_reading()? } else { 0 };
        self.settle(&self.readings[best].clone())
    }

    /// An idiom gives way to the thing that it names only if something can be done with that thing.
    fn idioms_give_way(&mut self) -> Result<bool, Halt> {
        if self.readings.iter().any(|reading| reading.is_idiom) {
            for index in 0..self.readings.len() {
                let reading = self.readings[index].clone();
                if !reading.is_idiom && self.best_likelihood(&reading)? > 0 {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn best_reading(&mut self) -> Result<usize, Halt> {
        let idioms_give_way = self.idioms_give_way()?;
        let merit = |reading: &Reading| {
            let Layout { empty_slots, literals, supplied, .. } = reading.layout;
            // After the verb, a preposition is the whole meaning, so the plainest is the only fair guess.
            let guess =
                supplied.filter(|supplied| supplied.after_verb).map(|supplied| supplied.rank);
            (
                reading.text_words,
                reading.is_idiom && idioms_give_way,
                reading.qualifiers,
                Reverse(reading.fit),
                Reverse(literals),
                empty_slots,
                guess,
            )
        };
        let top = self.readings.iter().map(merit).min();
        let rivals = self.readings.iter().filter(|reading| Some(merit(reading)) == top).count();
        let mut best = None;
        for index in 0..self.readings.len() {
            let reading = self.readings[index].clone();
            if Some(merit(&reading)) == top {
                let likelihood = if rivals > 1 { self.best_likelihood(&reading)? } else { 0 };
                let standing = (Reverse(likelihood), reading.layout.omitted_rank, index);
                best = Some(best.map_or(standing, |best| standing.min(best)));
            }
        }
        Ok(best.map_or(0, |(_, _, index)| index))
    }
}
