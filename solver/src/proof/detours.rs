//! Finds a few commands that make some facts true, in a state that is known only in part.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use crate::laws::{Fact, Facts, Law, Laws, Test, WON};

/// In place of a fact: the slot is not known, and has not been changed.
pub const UNKNOWN: Fact = Fact::MAX;

const MOST_COMMANDS: usize = 5;
const MOST_STATES: usize = 60;
/// A law that fails more tests than this is not worth working towards.
const MOST_UNMET: usize = 2;

pub enum Detour<'a> {
    Found {
        state: Facts,
        commands: usize,
    },
    /// None was found, but there might be one if it were known whether this test passes.
    Depends(&'a Test),
    Lacking,
}

/// The laws that detours may use.
pub struct Detours<'a> {
    laws: &'a Laws,
    /// For each fact, the laws that make it true.
    makers: Vec<Vec<&'a Law>>,
    /// Whether turns pass between commands.
    is_timed: bool,
}

/// How a state stands to a law's tests.
struct Standing<'a> {
    unmet: Vec<&'a Test>,
    doubt: Option<&'a Test>,
}

/// The slots that have only one fact left.
pub fn known(laws: &Laws, possible: &FixedBitSet) -> Facts {
    let mut state = vec![UNKNOWN; laws.slots.len()];
    let mut last = None;
    for fact in possible.ones() {
        let slot = laws.slots.of(fact);
        state[slot] = if last.replace(slot) == Some(slot) { UNKNOWN } else { fact };
    }
    state
}

impl<'a> Detours<'a> {
    pub fn new(laws: &'a Laws, usable: impl Iterator<Item = usize>, is_timed: bool) -> Detours<'a> {
        let mut makers = vec![Vec::new(); laws.slots.facts()];
        let mut usable: Vec<_> = usable.map(|at| &laws.all[at]).collect();
        usable.sort_by_key(|law| (law.changes.len(), law.tests.len()));
        usable
            .into_iter()
            .for_each(|law| law.changes.iter().for_each(|&fact| makers[fact].push(law)));
        Detours { laws, makers, is_timed }
    }

    /// It gives up on a law that fails too many tests.
    fn standing(
        &self,
        law: &'a Law,
        state: &[Fact],
        possible: &FixedBitSet,
        most_unmet: usize,
    ) -> Option<Standing<'a>> {
        let mut standing = Standing { unmet: Vec::new(), doubt: None };
        for test in &law.tests {
            let may_pass = match state[test.slot] {
                UNKNOWN => {
                    let passing =
                        test.facts.iter().filter(|&&fact| possible.contains(fact)).count();
                    if passing > 0 && passing < possible.count_ones(self.laws.slots.span(test.slot))
                    {
                        standing.doubt.get_or_insert(test);
                    }
                    passing > 0
                }
                fact => test.allows(fact),
            };
            if !may_pass {
                (standing.unmet.len() < most_unmet).then(|| standing.unmet.push(test))?;
            }
        }
        Some(standing)
    }

    /// `possible` says what the unknown slots could be. A win is as good as the goal.
    pub fn find(&self, start: &[Fact], possible: &FixedBitSet, goal: &[Fact]) -> Detour<'a> {
        let (laws, slots) = (self.laws, &self.laws.slots);
        let lacks = |state: &[Fact]| {
            goal.iter().copied().filter(|&fact| state[slots.of(fact)] != fact).collect::<Vec<_>>()
        };
        if lacks(start).is_empty() {
            return Detour::Found { state: start.to_vec(), commands: 0 };
        }
        let (mut queue, mut met) =
            (VecDeque::from([(start.to_vec(), 0)]), FxHashSet::from_iter([start.to_vec()]));
        let mut doubt = None;
        while let Some((state, commands)) = queue.pop_front().filter(|it| it.1 < MOST_COMMANDS) {
            // First the laws that make what is wanted, and then those that would let them.
            let (mut wanted, mut useful) = (lacks(&state), Vec::new());
            for most_unmet in [MOST_UNMET, 0] {
                let mut hindrances = Vec::new();
                for &law in wanted.iter().flat_map(|&fact| &self.makers[fact]) {
                    match self.standing(law, &state, possible, most_unmet) {
                        Some(Standing { unmet, .. }) if !unmet.is_empty() => {
                            hindrances.extend(unmet.iter().map(|test| test.facts[0]))
                        }
                        Some(Standing { doubt: Some(test), .. }) => _ = doubt.get_or_insert(test),
                        Some(_) => useful.push(law),
                        None => {}
                    }
                }
                let holds = |law: &&'a Law| {
                    self.standing(law, &state, possible, 0).is_some_and(|it| it.doubt.is_none())
                };
                let wait = laws
                    .waits
                    .iter()
                    .map(|&at| &laws.all[at])
                    .take_while(|_| self.is_timed && most_unmet == 0)
                    .find(holds);
                for law in useful.drain(..).chain(wait) {
                    let next = match self.after(law, state.clone(), possible) {
                        Ok(next) => next,
                        Err(test) => return Detour::Depends(test),
                    };
                    let ending = next[slots.len() - 1];
                    if ending == slots.ending(WON)
                        || (!slots.is_ending(ending) && lacks(&next).is_empty())
                    {
                        return Detour::Found { state: next, commands: commands + 1 };
                    }
                    if !slots.is_ending(ending)
                        && met.len() < MOST_STATES
                        && met.insert(next.clone())
                    {
                        queue.push_back((next, commands + 1));
                    }
                }
                hindrances.sort_unstable();
                hindrances.dedup();
                wanted = hindrances;
            }
        }
        doubt.map_or(Detour::Lacking, Detour::Depends)
    }

    /// The state after a law and the turns that it costs, or else a test that those depend on.
    fn after(
        &self,
        law: &Law,
        mut state: Facts,
        possible: &FixedBitSet,
    ) -> Result<Facts, &'a Test> {
        let (laws, slots) = (self.laws, &self.laws.slots);
        slots.apply(&law.changes, &mut state);
        for _ in 0..law.turns.filter(|_| self.is_timed).unwrap_or(0) {
            if slots.is_ending(state[slots.len() - 1]) {
                break;
            }
            let ticks = laws.ticks.iter().map(|&at| &laws.all[at]);
            let ticks = ticks
                .filter_map(|tick| Some((tick, self.standing(tick, &state, possible, 0)?.doubt)));
            match ticks.min_by_key(|it| it.1.is_some()) {
                Some((tick, None)) => slots.apply(&tick.changes, &mut state),
                Some((_, Some(test))) => return Err(test),
                None => break,
            }
        }
        Ok(state)
    }
}
