//! Looks for real dead ends where a proof met snags.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::planner::{Leg, Planner};
use crate::budget::{Deadline, Halt, Limits, Progress};
use crate::laws::pairs::Pairs;
use crate::laws::{Agent, Fact, Facts, Law, Laws, Test, WON};
use crate::proof::{Kinship, Snag};
use crate::threads::share;

/// How many states a search may visit for a way to a snag, or for a win near one.
const PATIENCE: usize = 1000;
/// At how many stages one snag is imagined.
const STAGES: usize = 4;
/// Once one dead end is certain the verdict is too, and others are looked for only this much longer.
const ENCORE: Duration = Duration::from_secs(10);

/// A way to a state that cannot be won.
pub struct Trap {
    /// How many of the guide's commands come first.
    pub after: usize,
    pub legs: Vec<Leg>,
    /// How many of its legs can be taken and a win still be found.
    pub safe: usize,
    /// Otherwise it is only that no win was found after it.
    pub is_certain: bool,
}

pub struct Hunt<'a> {
    pub planner: &'a Planner<'a>,
    pub laws: &'a Laws,
    pub kin: &'a Kinship,
    /// The states of a won game.
    pub guide: &'a [Facts],
    pub limits: Limits,
    pub progress: &'a Progress,
}

impl Hunt<'_> {
    /// If time runs out, it gives those that it has.
    pub fn traps(&self, snags: &[Snag]) -> Vec<Trap> {
        let laws = self.laws;
        let is_new_stage = |&at: &usize| {
            at == 0
                || self.guide[at - 1].iter().zip(&self.guide[at]).any(|(&old, &new)| {
                    !self.kin.are_akin(old, new) && !laws.noticed.contains(&laws.slots.of(new))
                })
        };
        let stages: Vec<_> = (0..self.guide.len()).filter(is_new_stage).collect();
        let mut met = FxHashSet::default();
        let snags: Vec<_> = snags
            .iter()
            .filter(|snag| met.insert((self.gist(snag.law), &snag.tests)))
            .enumerate()
            .collect();
        let found = Mutex::new(Vec::<(usize, Vec<Fact>, Trap)>::new());
        let found_so_far = || found.lock().expect("no thread panics");
        let encore = OnceLock::<Deadline>::new();
        let _out_of_time =
            share(&mut vec![(); self.limits.threads], &snags, |(), &(number, snag)| {
                encore.get().map_or(Ok(()), |it| it.check())?;
                let gist = self.gist(snag.law);
                if found_so_far().iter().all(|known| known.1 != gist || known.0 > number) {
                    let trap = self.spring(snag, &stages)?;
                    if trap.as_ref().is_some_and(|it| it.is_certain) {
                        encore.get_or_init(|| Deadline::after(ENCORE));
                    }
                    found_so_far().extend(trap.map(|trap| (number, gist, trap)));
                }
                Ok(())
            });
        let mut found = found.into_inner().expect("no thread panics");
        found.sort_by_key(|it| it.0);
        let mut met = FxHashSet::default();
        found.into_iter().filter(|it| met.insert(it.1.clone())).map(|it| it.2).collect()
    }

    /// What a law does for good, or else all that it does, other than make the player notice things.
    fn gist(&self, law: usize) -> Vec<Fact> {
        let laws = self.laws;
        let changes = || {
            laws.replacements(&laws.all[law])
                .filter(|pair| !laws.noticed.contains(&laws.slots.of(pair[0])))
        };
        let lasting: Vec<_> = changes()
            .filter(|&[old, new]| !self.kin.are_akin(old, new))
            .map(|pair| pair[1])
            .collect();
        if lasting.is_empty() { changes().map(|pair| pair[1]).collect() } else { lasting }
    }

    /// Imagines a snag at each stage of the guide, and makes for it wherever that looks fatal.
    fn spring(&self, snag: &Snag, stages: &[usize]) -> Result<Option<Trap>, Halt> {
        let laws = self.laws;
        let (law, slots) = (&laws.all[snag.law], &laws.slots);
        let tests = [&law.tests[..], &snag.tests].concat();
        let Some(possible) = laws
            .pairs
            .given(slots, &tests)
            .filter(|_| !self.gist(snag.law).is_empty() || laws.ends(law))
        else {
            return Ok(None);
        };
        let imagine = |&stage: &usize| {
            let nearest = |(slot, &fact): (usize, &Fact)| {
                let others = || slots.span(slot).filter(|&it| possible.contains(it));
                let akin = Some(fact)
                    .filter(|&it| possible.contains(it))
                    .or_else(|| others().find(|&it| self.kin.are_akin(it, fact)));
                akin.or_else(|| others().next()).unwrap_or(fact)
            };
            let state: Facts = self.guide[stage].iter().enumerate().map(nearest).collect();
            let is_far = |(&old, &new): (&Fact, &Fact)| {
                !self.kin.are_akin(old, new) && !laws.noticed.contains(&slots.of(new))
            };
            (
                self.guide[stage].iter().zip(&state).filter(|&pair| is_far(pair)).count(),
                stage,
                state,
            )
        };
        let imagined: Vec<_> = stages.iter().map(imagine).collect();
        let least = imagined.iter().map(|it| it.0).min().unwrap_or(0);
        let travels = law.changes.iter().any(|&fact| Some(slots.of(fact)) == laws.place);
        let mut fatal = Vec::new();
        let nearest: Vec<_> = imagined.into_iter().filter(|it| it.0 == least).collect();
        let stride = nearest.len().div_ceil(STAGES).max(1);
        for (_, stage, state) in nearest.into_iter().step_by(stride) {
            self.limits.deadline.check()?;
            self.progress.count(1);
            // A traveller may also set out without what the guide has fetched.
            let home = |(&fact, &first): (&Fact, &Fact)| {
                if self.kin.are_akin(fact, first) && possible.contains(first) {
                    first
                } else {
                    fact
                }
            };
            let unready = (fatal.is_empty() && travels)
                .then(|| state.iter().zip(&self.guide[0]).map(home).collect());
            if [state].into_iter().chain(unready).any(|state| self.is_fatal(law, state)) {
                fatal.push(stage);
            }
        }
        // A traveller imagined far from their vehicle looks lost already, so try where the guide really passes.
        let passing = self.guide.iter().position(|state| law.holds_in(state));
        fatal.extend(passing.filter(|&at| self.is_fatal(law, self.guide[at].clone())));
        let (Some(&first), Some(&last)) = (fatal.first(), fatal.last()) else { return Ok(None) };
        // The way from the beginning is the shortest to show, and that from the last stage is the easiest to find.
        let mut starts = vec![0, first, last];
        starts.dedup();
        for stage in starts {
            if let Some(trap) = self.make_for(snag.law, &tests, stage)? {
                return Ok(Some(trap));
            }
        }
        Ok(None)
    }

    /// An imagined state may be hopeless already, and then the law is not to blame.
    fn is_fatal(&self, law: &Law, before: Facts) -> bool {
        let mut after = before.clone();
        self.laws.slots.apply(&law.changes, &mut after);
        self.is_hopeless(&after) && !self.is_hopeless(&before)
    }

    fn is_hopeless(&self, state: &[Fact]) -> bool {
        let laws = self.laws;
        let has_won = state.contains(&laws.slots.ending(WON));
        !has_won && (laws.has_ended(state) || !self.planner.may_reach(state, &self.planner.win()))
    }

    fn make_for(&self, at: usize, tests: &[Test], after: usize) -> Result<Option<Trap>, Halt> {
        let (laws, planner, limits) = (self.laws, self.planner, self.limits);
        let start = &self.guide[after];
        let Some(mut legs) = planner.route(start, tests, PATIENCE, limits)? else {
            return Ok(None);
        };
        let before = legs.last().map_or(start, |leg| &leg.1);
        let last = match laws.all[at].agent {
            Agent::Player(_) => Some(at),
            _ => laws.waits.iter().copied().find(|&wait| laws.all[wait].holds_in(before)),
        };
        legs.extend(last.map(|last| (last, planner.after(&laws.all[last], before))));
        let Some(lost) = legs.iter().position(|leg| self.is_hopeless(&leg.1)) else {
            return Ok(None);
        };
        legs.truncate(lost + 1);
        let can_win = |legs: &[Leg]| match legs.last() {
            Some(leg) => {
                planner.route(&leg.1, &planner.win(), PATIENCE, limits).map(|route| route.is_some())
            }
            None => Ok(true),
        };
        // Finding a win is quick and failing is slow, so the last command is the first to be suspected.
        let (mut safe, mut doubtful) = (0, legs.len());
        while doubtful - safe > 1 {
            let middle =
                if doubtful == legs.len() { doubtful - 1 } else { safe.midpoint(doubtful) };
            *if can_win(&legs[..middle])? { &mut safe } else { &mut doubtful } = middle;
        }
        if safe < lost && self.has_no_pairs_to_win(&legs[safe].1)? {
            legs.truncate(safe + 1);
        }
        // An ending is no dead end, but if time ran out then there was one before it.
        let is_certain = !laws.has_ended(&legs[legs.len() - 1].1);
        if !is_certain {
            legs.truncate(safe + 1);
            if safe == lost {
                return Ok(None);
            }
        }
        Ok(Some(Trap { after, legs, safe, is_certain }))
    }

    fn has_no_pairs_to_win(&self, state: &Facts) -> Result<bool, Halt> {
        let laws = self.laws;
        let pairs =
            Pairs::reached(&laws.slots, &laws.all, std::slice::from_ref(state), self.limits)?;
        Ok(!pairs.possible.contains(laws.slots.ending(WON)))
    }
}
