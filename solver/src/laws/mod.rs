//! The story as laws: "when these variables have these values, this command makes these changes".
//!
//! They come from running the real code. Whatever a command can do in a state that can be reached, some laws do
//! too, and a law that is sure does just what its command would.

mod cases;
mod commands;
mod domains;
mod drafts;
mod inquiry;
pub mod pairs;
mod pruning;
mod weight;

use std::ops::Range;
use std::sync::Arc;

use advc_vm::image::Value;
use advc_vm::{Machine, Place};
use rustc_hash::FxHashSet;

use self::domains::Domains;
use self::drafts::{Draft, Outcome};
use self::pairs::Pairs;
use self::weight::Weight;
use crate::budget::{Halt, Limits, Progress};
use crate::code::access::Class;
use crate::model::Model;
use crate::model::focus::Lens;
use crate::model::state::View;
use crate::model::variables::{TALLIES, TIMERS, Var, Variables};
use crate::moves::Move;

/// In place of a variable: how the story stands. Its values follow.
const ENDING: Var = Var::MAX;
const PLAYING: Value = 0;
pub const WON: Value = 1;
const LOST: Value = 2;
/// An invariant has failed.
pub const BROKEN: Value = 3;

/// A variable that matters.
pub type Slot = usize;
/// A slot's having one value. A slot's facts are numbered together.
pub type Fact = usize;
/// For each slot, its fact.
pub type Facts = Vec<Fact>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Agent {
    Player(Arc<Move>),
    /// It happens as a turn passes.
    Time,
    /// It may happen at any moment, as when the player notices something.
    Nobody,
}

/// Holds if a slot has one of these facts, which are in order.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Test {
    pub slot: Slot,
    pub facts: Vec<Fact>,
}

impl Test {
    pub fn allows(&self, fact: Fact) -> bool {
        self.facts.binary_search(&fact).is_ok()
    }
}

#[derive(Clone)]
pub struct Law {
    /// Each slot that it changes is tested for just one fact, unless it ends the story.
    pub tests: Vec<Test>,
    pub changes: Vec<Fact>,
    pub agent: Agent,
    /// What it costs, if it is sure: its command can be relied on to do just this.
    pub turns: Option<Value>,
}

impl Law {
    pub fn holds_in(&self, state: &[Fact]) -> bool {
        self.tests.iter().all(|test| test.allows(state[test.slot]))
    }

    pub fn is_sure(&self) -> bool {
        self.turns.is_some() && matches!(self.agent, Agent::Player(_))
    }
}

/// The numbering of slots and facts.
pub struct Slots {
    vars: Vec<Var>,
    spans: Vec<Range<Fact>>,
    /// For each fact.
    owners: Vec<Slot>,
    values: Vec<Value>,
}

impl Slots {
    fn new(vars: Vec<Var>, domains: &Domains) -> Slots {
        let (mut spans, mut owners, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, &var) in vars.iter().enumerate() {
            values.extend(if var == ENDING {
                &[PLAYING, WON, LOST, BROKEN]
            } else {
                domains.of(var)
            });
            spans.push(owners.len()..values.len());
            owners.resize(values.len(), slot);
        }
        Slots { vars, spans, owners, values }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn facts(&self) -> usize {
        self.owners.len()
    }

    pub fn span(&self, slot: Slot) -> Range<Fact> {
        self.spans[slot].clone()
    }

    pub fn of(&self, fact: Fact) -> Slot {
        self.owners[fact]
    }

    pub fn find(&self, var: Var) -> Option<Slot> {
        self.vars.binary_search(&var).ok()
    }

    fn fact(&self, slot: Slot, value: Value) -> Option<Fact> {
        Some(self.spans[slot].start + self.values[self.span(slot)].binary_search(&value).ok()?)
    }

    pub fn ending(&self, ending: Value) -> Fact {
        self.spans[self.len() - 1].start + ending as Fact
    }

    pub fn is_ending(&self, fact: Fact) -> bool {
        fact > self.ending(PLAYING)
    }

    pub fn apply(&self, changes: &[Fact], state: &mut [Fact]) {
        changes.iter().for_each(|&fact| state[self.of(fact)] = fact);
    }

    fn read(&self, value: impl Fn(Slot, Var) -> Option<Value>) -> Option<Facts> {
        let fact =
            |(slot, &var)| self.fact(slot, if var == ENDING { PLAYING } else { value(slot, var)? });
        self.vars.iter().enumerate().map(fact).collect()
    }

    fn law(&self, lens: &Lens, (guard, Outcome { agent, writes, turns }): Draft) -> Law {
        let slot =
            |var| self.find(var).expect("pruning keeps the variables that it leaves in drafts");
        let fact = |var, value| self.fact(slot(var), value).expect("the domains have every value");
        // The player may notice something at any moment, so no command can rely on their not having.
        let needs_ignorance =
            guard.iter().any(|(var, values)| lens.is_bookkeeping(*var) && !values.contains(&1));
        let test = |(var, values): (Var, Vec<Value>)| Test {
            slot: slot(var),
            facts: values.into_iter().map(|it| fact(var, it)).collect(),
        };
        Law {
            tests: guard.into_iter().map(test).collect(),
            changes: writes.into_iter().map(|(var, value)| fact(var, value)).collect(),
            turns: turns.filter(|_| !needs_ignorance),
            agent,
        }
    }
}

pub struct Laws {
    pub slots: Slots,
    pub all: Vec<Law>,
    pub beginnings: Vec<Facts>,
    pub pairs: Pairs,
    /// The laws of time.
    pub ticks: Vec<usize>,
    /// The sure laws that only let a turn pass.
    pub waits: Vec<usize>,
    /// The slot of the player's holder.
    pub place: Option<Slot>,
    /// The slots for what the player has noticed. Each is true if the player is sure to have, and otherwise may be either.
    pub noticed: Vec<Slot>,
    /// Whether they take in all that a player could type, and all that chance could do.
    pub is_complete: bool,
    pub bytes: usize,
}

impl Laws {
    pub fn find(lens: &Lens, limits: Limits, progress: &Progress) -> Result<Laws, Halt> {
        let (story, mut model) = (lens.story, Model::new(lens, limits.deadline));
        let beginnings = model.beginnings()?;
        let is_forgetful =
            story.bookkeeping.iter().filter(|&&class| lens.variables.offset(class).is_some());
        let is_forgetful = is_forgetful
            .flat_map(|&class| story.code.writers(class))
            .any(|&at| story.code.is_authored(at));
        if beginnings.is_empty()
            || beginnings.iter().any(|step| step.ending.is_some())
            || is_forgetful
        {
            return Err(Halt::baffled());
        }
        let beginnings: Vec<_> = beginnings.iter().map(|step| model.after(step)).collect();
        let mut domains = Domains::new(lens, &beginnings)?;
        let mut drafts = inquiry::inquire(lens, &mut domains, limits, progress)?;
        let noticing = |var| {
            (
                vec![(var, vec![0])],
                Outcome { agent: Agent::Nobody, writes: vec![(var, 1)], turns: None },
            )
        };
        drafts.extend(domains.unsettled().filter(|&var| lens.is_bookkeeping(var)).map(noticing));
        let (vars, drafts) = pruning::prune(drafts, &domains);
        let slots = Slots::new(vars, &domains);
        let mut view = View::new(&lens.variables);
        let beginnings = beginnings.iter().map(|state| {
            view.load(state);
            slots.read(|_, var| Some(view.get(var))).expect("the domains have every beginning")
        });
        let beginnings: Vec<_> = beginnings.collect();
        let rough: Vec<_> = drafts.into_iter().map(|draft| slots.law(lens, draft)).collect();
        let pairs = Pairs::reached(&slots, &rough, &beginnings, limits)?;
        let (mut all, mut met, mut bytes) = (Vec::new(), FxHashSet::default(), 0);
        for law in rough {
            sharpen(&slots, &pairs, law, 0, &mut |law| {
                if met.insert((
                    law.tests.clone(),
                    law.changes.clone(),
                    law.turns,
                    law.agent == Agent::Time,
                )) {
                    bytes += law.bytes();
                    all.push(law);
                }
                // Each is held twice, and the rough ones are yet to be freed.
                limits.check_memory(3 * bytes).and(limits.deadline.check())
            })?;
        }
        let those = |test: fn(&Law) -> bool| (0..all.len()).filter(|&at| test(&all[at])).collect();
        Ok(Laws {
            ticks: those(|law| law.agent == Agent::Time && !law.changes.is_empty()),
            waits: those(|law| law.changes.is_empty() && law.is_sure() && law.turns == Some(1)),
            place: slots.find(Variables::holder(
                domains.of(lens.variables.span(Class::Global(story.player)).start)[0],
            )),
            noticed: (0..slots.len() - 1)
                .filter(|&slot| lens.is_bookkeeping(slots.vars[slot]))
                .collect(),
            is_complete: lens.doubts().is_empty(),
            slots,
            all,
            beginnings,
            pairs,
            bytes,
        })
    }

    pub fn ends(&self, law: &Law) -> bool {
        law.changes.iter().any(|&fact| self.slots.is_ending(fact))
    }

    pub fn has_ended(&self, state: &[Fact]) -> bool {
        self.slots.is_ending(state[self.slots.len() - 1])
    }

    /// The facts before and after each change that a law makes, short of an ending.
    pub fn replacements(&self, law: &Law) -> impl Iterator<Item = [Fact; 2]> {
        law.changes.iter().filter_map(|&new| {
            Some([law.tests.iter().find(|test| test.slot == self.slots.of(new))?.facts[0], new])
        })
    }

    /// The state of a real game, unless the laws have failed to allow for it.
    pub fn read(&self, lens: &Lens, machine: &Machine) -> Option<Facts> {
        let slots = &self.slots;
        let timers = |slot| {
            let rows =
                |fact: Fact| lens.values.items(slots.values[fact]).as_chunks::<3>().0.to_vec();
            let mut rows: Vec<_> = slots.span(slot).flat_map(rows).collect();
            rows.sort_unstable();
            rows.dedup();
            rows.retain(|&[timer, owner, left]| {
                machine.timer(timer, owner) == left.checked_add(machine.get(Place::Clock))
            });
            lens.values.of_items(rows.as_flattened())
        };
        let state = slots.read(|slot, var| match var {
            TIMERS => Some(timers(slot)),
            TALLIES => None,
            _ => Some(lens.read(machine, var)),
        });
        state.filter(|state| self.pairs.allow(state))
    }
}

/// Adds a law once for each old value of the slots that it changes, from one change on, unless it can never hold.
fn sharpen(
    slots: &Slots,
    pairs: &Pairs,
    law: Law,
    from: usize,
    add: &mut impl FnMut(Law) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let Some(possible) = pairs.given(slots, &law.tests) else { return Ok(()) };
    let is_known = |&fact: &Fact| {
        law.tests
            .iter()
            .any(|it| it.slot == slots.of(fact) && it.facts.len() == 1 && it.facts != [fact])
    };
    let vague = (from..law.changes.len())
        .find(|&at| !is_known(&law.changes[at]) && !slots.is_ending(law.changes[at]));
    let Some(at) = vague else { return add(law) };
    let slot = slots.of(law.changes[at]);
    for old in slots.span(slot).filter(|&old| possible.contains(old)) {
        let mut law = law.clone();
        law.tests.retain(|test| test.slot != slot);
        law.tests.insert(
            law.tests.partition_point(|test| test.slot < slot),
            Test { slot, facts: vec![old] },
        );
        law.changes.retain(|&fact| fact != old);
        sharpen(slots, pairs, law, at, add)?;
    }
    Ok(())
}
