//! Nouns that lean on something else: pronouns, owners, places and directions.

use super::Parse;
use super::dictionary::job;
use super::lookup::{Among, Candidate};
use super::noun::{Found, Noun, Quantity};
use super::problem::{Halt, Problem, Trouble};
use super::token::Span;
use crate::image::{NONE, Value};

impl Parse<'_> {
    /// Reads "the north door", where the direction is no part of the name.
    pub(super) fn lying_towards(
        &mut self,
        span: Span,
        among: Among,
        depth: u8,
    ) -> Result<Option<Noun>, Halt> {
        let entry = self
            .dictionary
            .get(self.tokens[span.start].word)
            .filter(|entry| entry.jobs & job::LINK == 0);
        let Some(way) = entry.and_then(|entry| entry.direction).filter(|_| span.len() > 1) else {
            return Ok(None);
        };
        let Ok(noun) = self.noun(span.from(span.start + 1), among, depth)? else { return Ok(None) };
        let door = self.world.machine.call(self.world.ask.door_towards, &[way, self.work.actor])?;
        let kept = self.narrowed(noun.candidates.clone(), |_, candidate| candidate.thing == door);
        Ok(kept.map(|candidates| Noun { candidates, qualified: true, ..noun }))
    }

    /// Reads a noun, and narrows it to an owner or a place.
    pub(super) fn qualified(
        &mut self,
        thing: Span,
        source: Span,
        among: Among,
        depth: u8,
    ) -> Result<Found, Halt> {
        let noun = if among == Among::Choices
            && thing.len() == 1
            && self.tokens[thing.start].is(job::STAND_IN)
        {
            self.noun_of(thing, &self.tied.clone(), Quantity::One)
        } else {
            match self.noun(thing, among, depth)? {
                Ok(noun) => noun,
                failure => return Ok(failure),
            }
        };
        self.held_by(noun, source, depth)
    }

    /// Narrows a noun to the things that are in, on or with what `source` names.
    pub(super) fn held_by(&mut self, noun: Noun, source: Span, depth: u8) -> Result<Found, Halt> {
        let last = self.tokens[source.end - 1];
        let holders = if source.len() == 1 && last.is(job::OWNER | job::PRONOUN) {
            self.referents(source)?
        } else {
            self.tokens[source.end - 1].word = last.owner.unwrap_or(last.word);
            self.tokens[source.end - 1].owner = None;
            let found = self.noun(source, Among::Near, depth);
            self.tokens[source.end - 1] = last;
            match found? {
                Ok(holder) => {
                    self.best_named(holder.candidates).map(|candidate| candidate.thing).collect()
                }
                Err(problem) => return Ok(Err(problem)),
            }
        };
        let Some(&holder) = holders.first() else {
            return Ok(Err(Problem::new(Trouble::NoReferent, source)));
        };
        self.spend(holders.len() * noun.candidates.len())?;
        let is_all = noun.quantity == Quantity::All;
        let kept =
            self.narrowed(noun.candidates.clone(), |parse, Candidate { thing, .. }| match is_all {
                true => holders.contains(&parse.world.machine.holder(thing)),
                false => holders.iter().any(|&holder| parse.world.is_within(thing, holder)),
            });
        Ok(match kept {
            None if !is_all => Err(Problem::new(Trouble::NotThere, noun.span).about(holder)),
            _ => Ok(Noun {
                candidates: kept.unwrap_or_default(),
                qualified: true,
                source: holder,
                ..noun
            }),
        })
    }

    pub(super) fn referents(&mut self, span: Span) -> Result<Vec<Value>, Halt> {
        let referent =
            self.dictionary.get(self.tokens[span.start].word).map_or(NONE, |entry| entry.referent);
        let things = self.world.machine.call(self.world.ask.referents, &[referent, self.actor])?;
        Ok(self.world.machine.items(things).to_vec())
    }

    pub(super) fn pronoun(&mut self, span: Span, among: Among) -> Result<Found, Halt> {
        if self.tokens[span.start].is(job::REFLEXIVE)
            && let Some(earlier) = self.nouns[self.reading_start..].last()
        {
            return Ok(Ok(Noun { span, ..earlier.clone() }));
        }
        let mut things =
            if among == Among::Choices { self.tied.clone() } else { self.referents(span)? };
        let Some(&first) = things.first() else {
            return Ok(Err(Problem::new(Trouble::NoReferent, span)));
        };
        let quantity = if things.len() > 1 { Quantity::Every } else { Quantity::One };
        self.spend(things.len() * self.scope.len() / 16)?;
        things.retain(|&thing| {
            self.is_near(thing) || among != Among::Near && self.world.is_seen(thing)
        });
        if things.is_empty() {
            return Ok(Err(Problem::new(Trouble::Elsewhere, span).about(first)));
        }
        Ok(Ok(self.noun_of(span, &things, quantity)))
    }
}
