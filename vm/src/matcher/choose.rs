//! Chooses the things that a reading means, by asking the library how likely each action is.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::lookup::Candidate;
use super::noun::{Noun, Quantity};
use super::problem::{Halt, Problem, Trouble};
use super::reading::Reading;
use super::word::Word;
use super::world::{Attempt, ROLES};
use super::{Note, Parse};
use crate::image::{NONE, Origin, Role, Value};

/// Roughly how many actions are tried to rank one noun, beyond one for each of its candidates.
const TRIALS: usize = 256;

/// A reading, with the things that have been chosen for it so far.
#[derive(Clone, Copy)]
pub struct Draft<'r> {
    pub reading: &'r Reading,
    pub attempt: Attempt,
    /// The role being chosen.
    pub role: Role,
}

impl Parse<'_> {
    /// Adds a reading's actions to the plan, or stops to ask.
    pub(super) fn settle(&mut self, reading: &Reading) -> Result<(), Halt> {
        let mut draft = Draft { reading, attempt: reading.attempt, role: Role::Target };
        let mut list: Option<(Role, Vec<Value>)> = None;
        let mut roles = ROLES;
        // What a list covers can depend on the other slots, so it comes last.
        roles.sort_by_key(|&role| {
            let nouns = &self.nouns[reading.nouns[role as usize].clone()];
            let mut wanted = nouns.iter().filter(|noun| !noun.excluded);
            let is_one = wanted.next().is_some_and(|noun| noun.quantity == Quantity::One);
            (!is_one || wanted.next().is_some(), nouns.first().map(|noun| noun.span.start))
        });
        for role in roles {
            draft.role = role;
            let thing = match &self.nouns[reading.nouns[role as usize].clone()] {
                [] => continue,
                [noun] if noun.quantity == Quantity::One && noun.candidates.len() == 1 => {
                    self.candidates[noun.candidates.start].thing
                }
                nouns => {
                    let (span, is_all) =
                        (nouns[0].span, nouns.iter().any(|noun| noun.quantity == Quantity::All));
                    let things = self.choose_all(draft)?;
                    let first = things[0];
                    if (things.len() > 1 || is_all) && list.replace((role, things)).is_some() {
                        return Err(Problem::new(Trouble::SeveralThings, span).into());
                    }
                    first
                }
            };
            draft.attempt = draft.attempt.with(role, thing);
        }
        if reading.layout.empty_slots > 0 {
            draft.attempt = self.fill_gap(draft, list.as_ref().map(|(role, _)| *role))?;
        }
        self.plan.supplied = reading.layout.supplied;
        match list {
            Some((role, things)) => {
                self.plan.listed = Some(role);
                self.plan.attempts.clear();
                self.plan
                    .attempts
                    .extend(things.into_iter().map(|thing| draft.attempt.with(role, thing)));
            }
            None => self.plan.attempts.push(draft.attempt),
        }
        Ok(())
    }

    /// The things of one slot, at least one, each once.
    fn choose_all(&mut self, draft: Draft) -> Result<Vec<Value>, Halt> {
        let nouns = self.nouns[draft.reading.nouns[draft.role as usize].clone()].to_vec();
        // In "take all from the tray but the gem", the exception is written after another slot.
        let many = &draft.reading.many;
        let slots = ROLES.into_iter().filter(|&role| {
            role == draft.role || many[draft.role as usize] && !many[role as usize]
        });
        let excluded: Vec<Noun> = slots
            .flat_map(|role| &self.nouns[draft.reading.nouns[role as usize].clone()])
            .filter(|noun| noun.excluded)
            .cloned()
            .collect();
        let mut barred = FxHashSet::default();
        for noun in excluded {
            let candidates = self.candidates[noun.candidates.clone()].to_vec();
            match noun.quantity {
                Quantity::Count(_) => barred.extend(self.choose(draft, &noun, candidates)?),
                _ => barred.extend(candidates.iter().map(|candidate| candidate.thing)),
            }
        }
        let mut things = Vec::new();
        for noun in nouns.iter().filter(|noun| !noun.excluded) {
            let mut candidates = self.candidates[noun.candidates.clone()].to_vec();
            candidates.retain(|candidate| !barred.contains(&candidate.thing));
            let chosen = self.choose(draft, noun, candidates)?;
            barred.extend(&chosen);
            things.extend(chosen);
        }
        if things.is_empty() {
            let problem =
                Problem::new(Trouble::NothingSuitable, nouns[0].span).about(nouns[0].source);
            return Err(Problem { attempt: Some(draft.attempt), ..problem }.into());
        }
        Ok(things)
    }

    fn choose(
        &mut self,
        draft: Draft,
        noun: &Noun,
        candidates: Vec<Candidate>,
    ) -> Result<Vec<Value>, Halt> {
        let wanted = match noun.quantity {
            _ if candidates.is_empty() => return Ok(Vec::new()),
            Quantity::All => return self.sweep(draft, noun, &candidates),
            Quantity::Every if draft.reading.many[draft.role as usize] => None,
            Quantity::One => return self.choose_one(draft, candidates),
            Quantity::Every => return self.choose_sample(draft, &candidates),
            Quantity::Count(count) => Some(count),
        };
        let mut ranked = self.rank(draft, &candidates)?;
        if ranked.iter().any(|&(likelihood, _)| likelihood > 0) {
            ranked.retain(|&(likelihood, _)| likelihood > 0);
            if wanted.is_some_and(|wanted| ranked.len() < wanted) {
                self.plan.notes.push(Note::Shortfall(ranked.len()));
            }
        } else {
            // If nothing can work, the player should hear why not, once for each sort of thing.
            self.keep_one_of_each_name(&mut ranked);
        }
        if let Some(wanted) = wanted {
            ranked.sort_by_key(|&(likelihood, it)| Reverse((likelihood, it.exact)));
            ranked.truncate(wanted);
        }
        Ok(ranked.into_iter().map(|(_, candidate)| candidate.thing).collect())
    }

    /// The thing that stands for a plural, where the verb takes only one.
    fn choose_sample(
        &mut self,
        draft: Draft,
        candidates: &[Candidate],
    ) -> Result<Vec<Value>, Halt> {
        let mut ranked = self.rank(draft, candidates)?;
        ranked.sort_by_key(|&(likelihood, _)| Reverse(likelihood));
        self.keep_one_of_each_name(&mut ranked);
        self.choose_one(draft, ranked.into_iter().map(|(_, candidate)| candidate).collect())
    }

    fn keep_one_of_each_name(&self, ranked: &mut Vec<(i32, Candidate)>) {
        let mut names = FxHashSet::default();
        ranked.retain(|(_, it)| names.insert(self.names.of(it.thing).and_then(|name| name.key)));
    }

    fn sweep(
        &mut self,
        draft: Draft,
        noun: &Noun,
        candidates: &[Candidate],
    ) -> Result<Vec<Value>, Halt> {
        // Until the command is complete there is nothing to try, and it will be read again.
        if draft.reading.layout.empty_slots > 0 {
            return Ok(vec![candidates[0].thing]);
        }
        let mut things = Vec::new();
        self.spend(20 * candidates.len())?;
        for &Candidate { thing, .. } in candidates {
            let action = self.world.action(&draft.attempt.with(draft.role, thing), self.work.actor);
            if self.world.test(
                self.world.ask.included_in_all,
                &[action, self.world.role(draft.role), noun.source],
            )? {
                things.push(thing);
            }
        }
        Ok(things)
    }

    /// The one thing meant, or those that the player chooses when asked.
    pub(super) fn choose_one(
        &mut self,
        draft: Draft,
        mut candidates: Vec<Candidate>,
    ) -> Result<Vec<Value>, Halt> {
        let settled: FxHashSet<Value> =
            self.settled.things[draft.role as usize].iter().copied().collect();
        let was_asked = candidates.iter().any(|candidate| settled.contains(&candidate.thing));
        if was_asked {
            candidates.retain(|candidate| settled.contains(&candidate.thing));
        }
        if candidates.len() == 1
            || was_asked && self.settled.several && draft.reading.many[draft.role as usize]
        {
            return Ok(candidates.iter().map(|candidate| candidate.thing).collect());
        }
        let ranked = self.rank(draft, &candidates)?;
        let merit = |&(likelihood, candidate): &(i32, Candidate)| {
            (likelihood > 0, candidate.exact, likelihood)
        };
        let best = ranked.iter().map(merit).max();
        let tied: Vec<Value> =
            ranked.iter().filter(|it| Some(merit(it)) == best).map(|(_, it)| it.thing).collect();
        let distinct = self.distinct(&tied)?;
        if distinct.len() > 1 {
            return self.ask_which(draft, &candidates, tied, distinct);
        }
        let key = |thing| self.names.of(thing).map(|name| name.key);
        let is_guess = !best.is_some_and(|(_, exact, _)| exact);
        if is_guess && candidates.iter().any(|candidate| key(candidate.thing) != key(tied[0])) {
            self.plan.notes.push(Note::Chose(tied[0]));
        }
        Ok(distinct)
    }

    /// One thing from each group that the player could not tell apart.
    pub(super) fn distinct(&mut self, things: &[Value]) -> Result<Vec<Value>, Halt> {
        let outline = |parse: &Self, thing| {
            (parse.names.of(thing).and_then(|it| it.key), parse.world.machine.holder(thing))
        };
        let (mut once, mut twice) = (FxHashSet::default(), FxHashSet::default());
        twice.extend(
            things
                .iter()
                .map(|&thing| outline(self, thing))
                .filter(|&outline| !once.insert(outline)),
        );
        let (mut groups, mut distinct) = (FxHashSet::default(), Vec::new());
        for &thing in things {
            let outline = outline(self, thing);
            let likeness = if twice.contains(&outline) {
                self.world.peek(self.world.ask.likeness, &[thing])?
            } else {
                NONE
            };
            if groups.insert((outline, Word::of_letters(self.world.machine.text(likeness).chars())))
            {
                distinct.push(thing);
            }
        }
        Ok(distinct)
    }

    /// Each candidate with the likelihood of the best action that it could be part of.
    fn rank(
        &mut self,
        draft: Draft,
        candidates: &[Candidate],
    ) -> Result<Vec<(i32, Candidate)>, Halt> {
        let completions =
            self.completions_of(draft, Some(draft.role), TRIALS / candidates.len().max(1));
        let line = self.line_for(draft.reading);
        let mut ranked = Vec::with_capacity(candidates.len());
        for &candidate in candidates {
            let mut best = i32::MIN;
            for attempt in &completions {
                best = best.max(self.likelihood(
                    draft.reading,
                    &attempt.with(draft.role, candidate.thing),
                    line,
                )?);
            }
            ranked.push((best, candidate));
        }
        Ok(ranked)
    }

    pub(super) fn best_likelihood(&mut self, reading: &Reading) -> Result<i32, Halt> {
        let draft = Draft { reading, attempt: reading.attempt, role: Role::Target };
        let line = self.line_for(reading);
        let mut best = i32::MIN;
        for attempt in self.completions_of(draft, None, TRIALS) {
            best = best.max(self.likelihood(reading, &attempt, line)?);
        }
        Ok(best)
    }

    /// Some ways to fill the slots that are still open, apart from one: at least one way, and about `limit` at most.
    fn completions_of(&self, draft: Draft, except: Option<Role>, limit: usize) -> Vec<Attempt> {
        let mut attempts = vec![draft.attempt];
        for role in ROLES
            .into_iter()
            .filter(|&role| Some(role) != except && draft.attempt.things[role as usize] == NONE)
        {
            let nouns = self.nouns[draft.reading.nouns[role as usize].clone()]
                .iter()
                .filter(|noun| !noun.excluded);
            let things =
                nouns.flat_map(|noun| &self.candidates[noun.candidates.clone()]).map(|it| it.thing);
            let things: Vec<Value> = things.take((limit / attempts.len()).max(1)).collect();
            if !things.is_empty() {
                attempts = attempts
                    .iter()
                    .flat_map(|it| things.iter().map(move |&thing| it.with(role, thing)))
                    .collect();
            }
        }
        attempts
    }

    /// The command as typed, which only a command's test can look at.
    fn line_for(&mut self, reading: &Reading) -> Value {
        let is_command = self.grammar.line(reading.layout.line).origin == Origin::Command;
        if is_command { self.world.machine.new_text(&self.work.command()) } else { NONE }
    }

    fn likelihood(
        &mut self,
        reading: &Reading,
        attempt: &Attempt,
        line: Value,
    ) -> Result<i32, Halt> {
        self.spend(50)?;
        let action = self.world.action(attempt, self.work.actor);
        let finished = Value::from(reading.layout.empty_slots == 0);
        Ok(self.world.machine.call(self.world.ask.likelihood, &[action, line, finished])?)
    }
}
