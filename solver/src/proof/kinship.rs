//! Which facts might be turned into each other and back, going by the laws' changes alone.

use fixedbitset::FixedBitSet;

use crate::laws::{Fact, Laws};

pub struct Kinship {
    /// For each fact, the least that it is akin to.
    classes: Vec<Fact>,
}

impl Kinship {
    pub fn by(laws: &Laws, reversible: &[usize]) -> Kinship {
        let pairs = reversible.iter().flat_map(|&at| laws.replacements(&laws.all[at]));
        Kinship { classes: link(laws.slots.facts(), pairs) }
    }

    /// Whether reversible laws might turn one fact into another.
    pub fn are_akin(&self, one: Fact, other: Fact) -> bool {
        self.classes[one] == self.classes[other]
    }

    /// Adds to some facts all that are akin to them.
    pub fn with_kin(&self, facts: &FixedBitSet) -> FixedBitSet {
        let mut classes = FixedBitSet::with_capacity(facts.len());
        classes.extend(facts.ones().map(|fact| self.classes[fact]));
        let mut kin = FixedBitSet::with_capacity(facts.len());
        kin.extend((0..facts.len()).filter(|&fact| classes.contains(self.classes[fact])));
        kin
    }
}

/// The sure laws that could be reversible, in order.
pub fn candidates(laws: &Laws) -> Vec<usize> {
    let is_candidate = |&at: &usize| {
        laws.all[at].is_sure() && !laws.all[at].changes.is_empty() && !laws.ends(&laws.all[at])
    };
    let mut candidates = (0..laws.all.len()).filter(is_candidate).collect();
    keep_cyclic(laws, &mut candidates);
    candidates
}

/// Numbers some things so that each pair of them has the number of the least that they are linked to.
pub fn link(count: usize, pairs: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    let mut least: Vec<_> = (0..count).collect();
    for pair in pairs {
        let [one, other] = pair.map(|at| least[at]);
        if one != other {
            least
                .iter_mut()
                .filter(|it| **it == one.max(other))
                .for_each(|it| *it = one.min(other));
        }
    }
    least
}

/// Leaves out each law that replaces a fact that no chain of the others brings back, whatever their tests.
pub fn keep_cyclic(laws: &Laws, candidates: &mut Vec<usize>) {
    let slots = &laws.slots;
    loop {
        // For each fact, those of its slot that it leads to, counted from the first.
        let row = |fact| FixedBitSet::with_capacity(slots.span(slots.of(fact)).len());
        let place = |fact: Fact| fact - slots.span(slots.of(fact)).start;
        let mut leads: Vec<_> = (0..slots.facts()).map(row).collect();
        for [old, new] in candidates.iter().flat_map(|&at| laws.replacements(&laws.all[at])) {
            leads[old].insert(place(new));
        }
        for via in 0..slots.facts() {
            let onwards = leads[via].clone();
            let sources =
                leads[slots.span(slots.of(via))].iter_mut().filter(|it| it.contains(place(via)));
            sources.for_each(|it| it.union_with(&onwards));
        }
        let before = candidates.len();
        candidates.retain(|&at| {
            laws.replacements(&laws.all[at]).all(|[old, new]| leads[new].contains(place(old)))
        });
        if candidates.len() == before {
            return;
        }
    }
}
