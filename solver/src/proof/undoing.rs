//! Finds the laws that can always be undone by others of their sort.

use fixedbitset::FixedBitSet;

use super::detours::{Detour, Detours, UNKNOWN, known};
use super::kinship::{self, Kinship};
use crate::budget::{Halt, Limits};
use crate::laws::{Fact, Facts, Laws, Test};
use crate::threads::share;

/// How often one question may be split, and how many of its failing cases are kept.
const MOST_SPLITS: usize = 300;
const MOST_FAILURES: usize = 4;

/// A law that could not be shown to be harmless when some tests pass as well as its own.
pub struct Snag {
    pub law: usize,
    pub tests: Vec<Test>,
}

pub struct Undoing<'a> {
    pub laws: &'a Laws,
    pub reversible: FixedBitSet,
    pub kin: Kinship,
    detours: Detours<'a>,
}

/// What came of asking for a detour in every case.
#[derive(Default)]
pub struct Bridge {
    /// The tests that pass in each case that has none.
    pub failures: Vec<Vec<Test>>,
    pub most_commands: usize,
}

impl<'a> Undoing<'a> {
    /// Also gives the cases in which a law cannot be undone by any.
    pub fn find(laws: &'a Laws, limits: Limits) -> Result<(Undoing<'a>, Vec<Snag>), Halt> {
        let (mut candidates, mut snags) = (kinship::candidates(laws), None);
        loop {
            let mut reversible = FixedBitSet::with_capacity(laws.all.len());
            reversible.extend(candidates.iter().copied());
            let kin = Kinship::by(laws, &candidates);
            let undoing = Undoing {
                laws,
                reversible,
                kin,
                detours: Detours::new(laws, candidates.iter().copied(), false),
            };
            let bridges = share(&mut vec![(); limits.threads], &candidates, |(), &at| {
                limits.deadline.check()?;
                let law = &laws.all[at];
                let bridge =
                    undoing.bridge(laws.pairs.given(&laws.slots, &law.tests), &[&law.changes], &[]);
                Ok(bridge)
            })?;
            let failures = candidates.iter().zip(&bridges).flat_map(|(&law, bridge)| {
                bridge.failures.iter().map(move |tests| Snag { law, tests: tests.clone() })
            });
            let snags = snags.get_or_insert_with(|| failures.collect::<Vec<_>>());
            if bridges.iter().all(|bridge| bridge.failures.is_empty()) {
                return Ok((undoing, std::mem::take(snags)));
            }
            let mut bridges = bridges.iter();
            candidates.retain(|_| bridges.next().is_some_and(|bridge| bridge.failures.is_empty()));
            kinship::keep_cyclic(laws, &mut candidates);
        }
    }

    /// Asks whether reversible laws lead from any possible state with some changes, to the same state with others.
    pub fn bridge(
        &self,
        possible: Option<FixedBitSet>,
        from: &[&[Fact]],
        to: &[&[Fact]],
    ) -> Bridge {
        let (laws, slots, mut bridge) = (self.laws, &self.laws.slots, Bridge::default());
        let mut cases: Vec<_> =
            possible.map(|possible| (possible, Vec::new())).into_iter().collect();
        let mut splits = 0;
        while let Some((possible, assumed)) =
            cases.pop().filter(|_| bridge.failures.len() < MOST_FAILURES)
        {
            let state = known(laws, &possible);
            let [start, end] = [from, to].map(|changes| {
                let mut state: Facts = state.clone();
                changes.iter().for_each(|changes| slots.apply(changes, &mut state));
                state
            });
            let goal: Vec<_> = end.iter().copied().filter(|&fact| fact != UNKNOWN).collect();
            let is_comparable =
                start.iter().zip(&end).all(|(&one, &other)| (one == UNKNOWN) == (other == UNKNOWN));
            match if is_comparable {
                self.detours.find(&start, &possible, &goal)
            } else {
                Detour::Lacking
            } {
                Detour::Found { commands, .. } => {
                    bridge.most_commands = bridge.most_commands.max(commands)
                }
                Detour::Depends(test) if splits < MOST_SPLITS => {
                    splits += 1;
                    let (passing, failing) =
                        slots.span(test.slot).partition(|&fact| test.allows(fact));
                    for facts in [passing, failing] {
                        let test = Test { slot: test.slot, facts };
                        let narrower =
                            laws.pairs.assume(slots, possible.clone(), std::slice::from_ref(&test));
                        cases.extend(
                            narrower.map(|narrower| (narrower, [&assumed[..], &[test]].concat())),
                        );
                    }
                }
                _ => bridge.failures.push(assumed),
            }
        }
        bridge
    }
}
