//! Finds ways through a story's laws, guided by a looser story in which no fact ever stops being true.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::{Halt, Limits};
use crate::laws::{Agent, Fact, Facts, Law, Laws, Test, WON};

/// In place of a law: the fact was true to begin with.
const GIVEN: usize = usize::MAX;

const QUEUED_BYTES: usize = 5 * size_of::<usize>();

pub struct Planner<'a> {
    laws: &'a Laws,
    /// For each fact, the different tests that it passes.
    passes: Vec<Vec<usize>>,
    /// For each of those, the laws that have it.
    users: Vec<Vec<u32>>,
    /// For each law, how many tests it has.
    counts: Vec<u16>,
    /// For each law, how far it is from plain.
    ranks: Vec<(bool, u16)>,
    /// The changes of all the laws, kept together for speed, and where each law's begin and end.
    changes: Vec<Fact>,
    ends: Vec<usize>,
}

/// All that can come true in the looser story.
struct Horizon {
    /// For each fact, when it first came true, and by which law.
    first: Vec<Option<(usize, usize)>>,
    /// The laws that hold already.
    ready: Vec<usize>,
}

/// A command, by its law, and the state after the turns that it costs.
pub type Leg = (usize, Facts);

impl<'a> Planner<'a> {
    pub fn new(laws: &'a Laws) -> Planner<'a> {
        let (mut passes, mut users) =
            (vec![Vec::new(); laws.slots.facts()], Vec::<Vec<u32>>::new());
        let mut numbers = FxHashMap::default();
        for (at, law) in (0..).zip(&laws.all) {
            for test in &law.tests {
                let number = *numbers.entry(test).or_insert_with(|| {
                    test.facts.iter().for_each(|&fact| passes[fact].push(users.len()));
                    users.push(Vec::new());
                    users.len() - 1
                });
                users[number].push(at);
            }
        }
        let counts = laws.all.iter().map(|law| law.tests.len() as u16).collect();
        let ranks = laws.all.iter().map(|law| (!law.is_sure(), law.changes.len() as u16)).collect();
        let (mut changes, mut ends) = (Vec::new(), vec![0]);
        for law in &laws.all {
            changes.extend(&law.changes);
            ends.push(changes.len());
        }
        Planner { laws, passes, users, counts, ranks, changes, ends }
    }

    /// Looks only as far as a goal, and gives nothing if that is out of reach.
    fn horizon(&self, state: &[Fact], goal: &[Test]) -> Option<Horizon> {
        let (mut unmet, mut passed) =
            (self.counts.clone(), FixedBitSet::with_capacity(self.users.len()));
        let (mut first, mut order) = (vec![None; self.laws.slots.facts()], state.to_vec());
        state.iter().for_each(|&fact| first[fact] = Some((0, GIVEN)));
        let (mut fired, mut ready): (Vec<_>, _) =
            ((0..unmet.len()).filter(|&at| unmet[at] == 0).collect(), None);
        let mut time = 0;
        while !order.is_empty() {
            for fact in order.drain(..) {
                for &test in self.passes[fact].iter().filter(|&&test| !passed.put(test)) {
                    for &law in &self.users[test] {
                        unmet[law as usize] -= 1;
                        fired.extend((unmet[law as usize] == 0).then_some(law as usize));
                    }
                }
            }
            ready.get_or_insert_with(|| fired.clone());
            time += 1;
            for law in fired.drain(..) {
                for &fact in &self.changes[self.ends[law]..self.ends[law + 1]] {
                    match &mut first[fact] {
                        // Of the laws that make a fact at once, the plainest gets the credit.
                        Some((then, other))
                            if *then == time && self.ranks[law] < self.ranks[*other] =>
                        {
                            *other = law
                        }
                        Some(_) => {}
                        None => {
                            first[fact] = Some((time, law));
                            order.push(fact);
                        }
                    }
                }
            }
            if goal.iter().all(|test| test.facts.iter().any(|&fact| first[fact].is_some())) {
                return Some(Horizon { first, ready: ready? });
            }
        }
        None
    }

    pub fn win(&self) -> [Test; 1] {
        let won = self.laws.slots.ending(WON);
        [Test { slot: self.laws.slots.of(won), facts: vec![won] }]
    }

    /// If this is false, no play leads from a state to a goal.
    pub fn may_reach(&self, state: &[Fact], goal: &[Test]) -> bool {
        self.horizon(state, goal).is_some()
    }

    /// The laws that reach a goal in the looser story, and the facts that they need.
    fn sketch(&self, horizon: &Horizon, goal: &[Test]) -> (usize, FxHashSet<Fact>) {
        let (mut laws, mut needed, mut pending) =
            (FxHashSet::default(), FxHashSet::default(), Vec::from_iter(goal));
        while let Some(test) = pending.pop() {
            let earliest =
                test.facts.iter().filter_map(|&fact| Some((horizon.first[fact]?, fact))).min();
            if let Some(((_, law), fact)) = earliest.filter(|it| it.0.1 != GIVEN) {
                needed.insert(fact);
                if laws.insert(law) {
                    pending.extend(&self.laws.all[law].tests);
                }
            }
        }
        (laws.len(), needed)
    }

    /// The state after a law and the turns that it costs, if chance takes the first way.
    pub fn after(&self, law: &Law, state: &[Fact]) -> Facts {
        let (laws, mut state) = (self.laws, state.to_vec());
        laws.slots.apply(&law.changes, &mut state);
        for _ in 0..law.turns.unwrap_or(0) {
            let tick =
                laws.ticks.iter().map(|&at| &laws.all[at]).find(|tick| tick.holds_in(&state));
            let Some(tick) = tick.filter(|_| !laws.has_ended(&state)) else { break };
            laws.slots.apply(&tick.changes, &mut state);
        }
        state
    }

    /// Goes on first from the state that seems nearest to the goal, by the commands that its sketch calls for.
    pub fn route(
        &self,
        start: &Facts,
        goal: &[Test],
        most_states: usize,
        limits: Limits,
    ) -> Result<Option<Vec<Leg>>, Halt> {
        let laws = self.laws;
        let (mut legs, mut met) =
            (vec![(0, (GIVEN, start.clone()))], FxHashSet::from_iter([start.clone()]));
        let (mut queue, mut tried) = (BinaryHeap::new(), FxHashSet::default());
        while legs.len() <= most_states {
            limits.deadline.check()?;
            // Each state is held twice, and a queue may have room for twice what it holds.
            limits.check_memory(
                2 * (legs.len() * size_of_val(&**start) + queue.len() * QUEUED_BYTES),
            )?;
            let (node, state) = (legs.len() - 1, &legs[legs.len() - 1].1.1);
            if goal.iter().all(|test| test.allows(state[test.slot])) {
                let nodes = std::iter::successors(Some(node), |&node| Some(legs[node].0))
                    .take_while(|&node| node != 0);
                let mut route: Vec<_> = nodes.map(|node| legs[node].1.clone()).collect();
                route.reverse();
                return Ok(Some(route));
            }
            if let Some(horizon) = self.horizon(state, goal).filter(|_| !laws.has_ended(state)) {
                let (distance, needed) = self.sketch(&horizon, goal);
                // A state that shows no new fact at its distance is only a reshuffling, and can wait.
                let before = tried.len();
                tried.extend(state.iter().map(|&fact| (distance, fact)));
                let is_stale = tried.len() == before;
                let helps = |law: &Law| law.changes.iter().any(|fact| needed.contains(fact));
                let time_helps = horizon
                    .ready
                    .iter()
                    .any(|&at| laws.all[at].agent == Agent::Time && helps(&laws.all[at]));
                for &at in horizon.ready.iter().filter(|&&at| laws.all[at].is_sure()) {
                    let is_called_for =
                        helps(&laws.all[at]) || (time_helps && laws.all[at].changes.is_empty());
                    queue.push(Reverse((
                        if is_called_for { u8::from(is_stale) } else { 2 },
                        distance,
                        node,
                        laws.all[at].changes.len(),
                        at,
                    )));
                }
            }
            let mut nexts =
                std::iter::from_fn(|| queue.pop()).map(|Reverse((.., parent, _, at))| {
                    (parent, (at, self.after(&laws.all[at], &legs[parent].1.1)))
                });
            let Some(next) = nexts.find(|next| met.insert(next.1.1.clone())) else { break };
            legs.push(next);
        }
        Ok(None)
    }
}
