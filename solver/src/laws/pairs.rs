//! Which facts can be true together. It may allow a pair that never is, but never rules out one that can be.

use fixedbitset::FixedBitSet;

use super::{Fact, Facts, Law, Slot, Slots, Test};
use crate::budget::{Halt, Limits};

/// A test of more facts than this says little about other slots, and is not asked to.
const TELLING: usize = 4;

pub struct Pairs {
    /// For each fact, those that can be true with it.
    rows: Vec<FixedBitSet>,
    pub possible: FixedBitSet,
}

impl Pairs {
    /// All that laws can lead to from some states, if each may hold whenever its tests can in pairs.
    pub fn reached(
        slots: &Slots,
        laws: &[Law],
        starts: &[Facts],
        limits: Limits,
    ) -> Result<Pairs, Halt> {
        let count = slots.facts();
        limits.check_memory(count * count / 8)?;
        let possible = FixedBitSet::with_capacity(count);
        let mut pairs = Pairs { rows: vec![possible.clone(); count], possible };
        for state in starts {
            pairs.possible.extend(state.iter().copied());
            state.iter().for_each(|&fact| pairs.rows[fact].extend(state.iter().copied()));
        }
        let (mut beside, mut is_growing) = (FixedBitSet::new(), true);
        // Each sweep goes the other way, so that a long chain of laws takes few whichever way it runs.
        let mut order: Vec<_> = laws.iter().collect();
        while std::mem::take(&mut is_growing) {
            limits.deadline.check()?;
            for law in &order {
                if pairs.narrow(slots, &law.tests, &mut beside) {
                    is_growing |= pairs.add(slots, &law.changes, &mut beside);
                }
            }
            order.reverse();
        }
        Ok(pairs)
    }

    /// Leaves in a set the facts that can be true with some tests, and says whether they can all pass.
    fn narrow(&self, slots: &Slots, tests: &[Test], facts: &mut FixedBitSet) -> bool {
        if !tests.iter().all(|test| test.facts.iter().any(|&fact| self.possible.contains(fact))) {
            return false;
        }
        facts.clone_from(&self.possible);
        for test in tests {
            match &test.facts[..] {
                &[fact] => facts.intersect_with(&self.rows[fact]),
                several if several.len() <= TELLING => {
                    let mut either = self.rows[several[0]].clone();
                    several[1..].iter().for_each(|&fact| either.union_with(&self.rows[fact]));
                    facts.intersect_with(&either);
                }
                _ => slots
                    .span(test.slot)
                    .filter(|&fact| !test.allows(fact))
                    .for_each(|fact| facts.remove(fact)),
            }
        }
        tests.iter().all(|test| test.facts.iter().any(|&fact| facts.contains(fact)))
    }

    /// Pairs some changes with each other and with what they leave alone, and says whether that is news.
    fn add(&mut self, slots: &Slots, changes: &[Fact], beside: &mut FixedBitSet) -> bool {
        if let Some(&ending) = changes.iter().find(|&&fact| slots.is_ending(fact)) {
            self.possible.insert(ending);
            return false;
        }
        changes.iter().for_each(|&fact| beside.remove_range(slots.span(slots.of(fact))));
        beside.remove_range(slots.ending(super::WON)..);
        beside.extend(changes.iter().copied());
        let mut is_news = false;
        for &fact in changes {
            if !beside.is_subset(&self.rows[fact]) {
                let news: Vec<_> = beside.difference(&self.rows[fact]).collect();
                news.into_iter().for_each(|other| self.rows[other].insert(fact));
                self.rows[fact].union_with(beside);
                self.possible.insert(fact);
                is_news = true;
            }
        }
        is_news
    }

    /// The facts that can be true when some tests pass, if they ever can.
    pub fn given(&self, slots: &Slots, tests: &[Test]) -> Option<FixedBitSet> {
        let mut facts = FixedBitSet::new();
        self.narrow(slots, tests, &mut facts).then(|| self.tighten(slots, facts))?
    }

    /// The same, among some facts.
    pub fn assume(
        &self,
        slots: &Slots,
        mut facts: FixedBitSet,
        tests: &[Test],
    ) -> Option<FixedBitSet> {
        for test in tests {
            slots
                .span(test.slot)
                .filter(|&fact| !test.allows(fact))
                .for_each(|fact| facts.remove(fact));
        }
        self.tighten(slots, facts)
    }

    /// What is left of some facts with each that a slot could have.
    pub fn cases(&self, slots: &Slots, facts: &FixedBitSet, slot: Slot) -> Vec<FixedBitSet> {
        let each = slots.span(slot).filter(|&fact| facts.contains(fact));
        each.filter_map(|fact| {
            self.assume(slots, facts.clone(), &[Test { slot, facts: vec![fact] }])
        })
        .collect()
    }

    /// Draws the consequences of each slot that has only one fact left.
    pub fn tighten(&self, slots: &Slots, mut facts: FixedBitSet) -> Option<FixedBitSet> {
        let mut open: Vec<_> = (0..slots.len()).collect();
        loop {
            let (before, mut is_possible) = (open.len(), true);
            open.retain(|&slot| {
                let count = facts.count_ones(slots.span(slot));
                is_possible &= count > 0;
                if let Some(fact) =
                    slots.span(slot).take_while(|_| count == 1).find(|&fact| facts.contains(fact))
                {
                    facts.intersect_with(&self.rows[fact]);
                }
                count > 1
            });
            if !is_possible || open.len() == before {
                return is_possible.then_some(facts);
            }
        }
    }

    /// Whether some facts can all be true together.
    pub fn allow(&self, facts: &[Fact]) -> bool {
        facts.iter().all(|&fact| facts.iter().all(|&other| self.rows[fact].contains(other)))
    }
}
