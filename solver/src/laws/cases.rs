//! Runs code on a state that is known only in part, and splits the state wherever the code needs to know more.
//!
//! A thing whose place is not known is nowhere in the machine, and any other such variable has a stand-in value.
//! A run counts only if it asked nothing about them.

use std::hash::Hash;
use std::sync::Arc;

use advc_vm::image::{FunctionId, NONE, Value};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::domains::Domains;
use crate::budget::{Deadline, Halt};
use crate::model::focus::Lens;
use crate::model::variables::{Var, Variables};
use crate::model::{Model, Probe, Seeking};

/// The values that some variables must have, in order of variable.
pub type Guard = Vec<(Var, Vec<Value>)>;

/// Past these, the code minds about too many things at once, as when it counts what is carried.
const MOST_SPLITS: usize = 32;
const MOST_CASES: usize = 50_000;
/// It is not worth more cases than this to show that a command need not be tried.
const MOST_SIFTINGS: usize = 30;

/// A variable, and sets of its values that must be told apart.
type Split = (Var, Vec<Vec<Value>>);

pub struct Cases<'a> {
    pub model: Model<'a>,
    domains: &'a Domains<'a>,
    /// What has been assumed. A later entry narrows an earlier one.
    assumed: Guard,
    /// The variables whose domains the results so far depend on.
    pub met: FixedBitSet,
    /// The movable things that each search could mind about, and the variables that this depends on.
    sought: FxHashMap<Seeking, Arc<(Vec<Value>, FixedBitSet)>>,
    /// The cases of the work in hand, and of all.
    runs: usize,
    count: usize,
}

impl<'a> Cases<'a> {
    pub fn new(lens: &'a Lens<'a>, domains: &'a Domains<'a>, deadline: Deadline) -> Cases<'a> {
        let (mut model, count) = (Model::new(lens, deadline), lens.variables.initial.len());
        for var in 0..count as Var {
            match *domains.of(var) {
                [_, _, ..] if lens.variables.held(var).is_some() => model.view.set(var, NONE),
                [first, ..] if first != model.view.get(var) => model.view.set(var, first),
                _ => {}
            }
        }
        let (assumed, sought) = Default::default();
        Cases {
            model,
            domains,
            assumed,
            met: FixedBitSet::with_capacity(count),
            sought,
            runs: 0,
            count: 0,
        }
    }

    /// How many cases have been run since this was last asked.
    pub fn take_count(&mut self) -> usize {
        std::mem::take(&mut self.count)
    }

    fn possible(&self, var: Var) -> &[Value] {
        self.assumed.iter().rfind(|it| it.0 == var).map_or(self.domains.of(var), |it| &it.1)
    }

    /// Each result that some work can give under a guard, with the guards under which it does.
    pub fn within<T: Clone + Eq + Hash>(
        &mut self,
        guard: &Guard,
        mut work: impl FnMut(&mut Model) -> Vec<T>,
    ) -> Result<Vec<(Guard, T)>, Halt> {
        self.runs = 0;
        let mut found = self.assuming(guard, &mut work)?;
        for (narrower, _) in &mut found {
            for test in guard {
                if let Err(at) = narrower.binary_search_by_key(&test.0, |it| it.0) {
                    narrower.insert(at, test.clone());
                }
            }
        }
        Ok(found)
    }

    /// The guards under which one of the library's tests holds.
    pub fn when(
        &mut self,
        guard: &Guard,
        test: FunctionId,
        arguments: &[Value],
    ) -> Result<Vec<Guard>, Halt> {
        let holds = |model: &mut Model| {
            if model.runner.ask(&mut model.view, test, arguments) == [1] {
                vec![()]
            } else {
                Vec::new()
            }
        };
        Ok(self.within(guard, holds)?.into_iter().map(|it| it.0).collect())
    }

    /// Whether a test holds in some state, or needs too many cases to tell.
    pub fn may_hold(&mut self, mut test: impl FnMut(&mut Model) -> bool) -> Result<bool, Halt> {
        let (mut runs, mut holds) = (0, false);
        self.within(&Guard::new(), |model| {
            runs += 1;
            holds = holds || runs > MOST_SIFTINGS || test(model);
            if holds {
                model.runner.tracer.probes.all.clear();
            }
            Vec::<()>::new()
        })?;
        Ok(holds)
    }

    fn assuming<T: Clone + Eq + Hash>(
        &mut self,
        guard: &[(Var, Vec<Value>)],
        work: &mut impl FnMut(&mut Model) -> Vec<T>,
    ) -> Result<Vec<(Guard, T)>, Halt> {
        let (mark, depth) = (self.model.view.mark(), self.assumed.len());
        let is_possible = guard.iter().all(|(var, values)| {
            let [value] = values[..] else { return true };
            let thing = self.model.lens.variables.held(*var).filter(|_| value != NONE);
            let is_in_itself =
                thing.is_some_and(|thing| self.model.view.outwards(value).any(|it| it == thing));
            if !is_in_itself {
                self.model.view.set(*var, value);
            }
            !is_in_itself
        });
        self.assumed.extend_from_slice(guard);
        let found = if is_possible { self.explore(work) } else { Ok(Vec::new()) };
        self.assumed.truncate(depth);
        self.model.view.revert(mark);
        found
    }

    fn explore<T: Clone + Eq + Hash>(
        &mut self,
        work: &mut impl FnMut(&mut Model) -> Vec<T>,
    ) -> Result<Vec<(Guard, T)>, Halt> {
        (self.runs, self.count) = (self.runs + 1, self.count + 1);
        if self.runs > MOST_CASES || self.assumed.len() > MOST_SPLITS {
            return Err(Halt::baffled());
        }
        self.model.deadline.check()?;
        let results = work(&mut self.model);
        let Some((var, branches)) = self.first_split()? else {
            return Ok(results.into_iter().map(|result| (Vec::new(), result)).collect());
        };
        // Cases that differ only in this variable become one.
        let (mut places, mut merged) =
            (FxHashMap::default(), Vec::<((Guard, T), Vec<Value>)>::new());
        for branch in branches {
            let test = [(var, branch)];
            for (mut guard, result) in self.assuming(&test, work)? {
                let own = guard.iter().position(|it| it.0 == var).map(|at| guard.remove(at).1);
                let place = *places.entry((guard, result)).or_insert_with_key(|case| {
                    merged.push((case.clone(), Vec::new()));
                    merged.len() - 1
                });
                merged[place].1.extend(own.as_ref().unwrap_or(&test[0].1));
            }
        }
        let finish = |((mut guard, result), mut values): ((Guard, T), Vec<Value>)| {
            values.sort_unstable();
            values.dedup();
            if values != self.possible(var) {
                guard.insert(guard.partition_point(|it| it.0 < var), (var, values));
            }
            (guard, result)
        };
        Ok(merged.into_iter().map(finish).collect())
    }

    /// The first thing that the last runs asked and that is not known.
    fn first_split(&mut self) -> Result<Option<Split>, Halt> {
        self.model.runner.reads.clear();
        let mut probes = std::mem::take(&mut self.model.runner.tracer.probes.all);
        let split = probes.drain(..).find_map(|probe| self.split(probe).transpose());
        self.model.runner.tracer.probes.all = probes;
        split.transpose()
    }

    fn split(&mut self, probe: Probe) -> Result<Option<Split>, Halt> {
        let (lens, domains) = (self.model.lens, self.domains);
        match probe {
            Probe::Value(var) if lens.is_bookkeeping(var) && !lens.variables.is_truth(var) => {
                Err(Halt::baffled())
            }
            Probe::Value(var) => {
                self.met.insert(var as usize);
                Ok(self.single_out(var, |_| true))
            }
            Probe::Inside { thing, outer } => {
                self.met.insert(domains.tree() as usize);
                Ok(self.single_out(Variables::holder(thing), |holder| {
                    holder == outer || domains.could_be_within(holder, outer)
                }))
            }
            Probe::Scan { holder, seeking } => {
                self.met.insert(domains.tree() as usize);
                let sought = seeking.map(|seeking| self.sought(seeking)).transpose()?;
                let things = sought.as_ref().map_or(&domains.movable, |sought| {
                    self.met.union_with(&sought.1);
                    &sought.0
                });
                Ok(things.iter().find_map(|&thing| {
                    self.single_out(Variables::holder(thing), |it| it == holder)
                }))
            }
        }
    }

    /// Splits off each value that matters, and leaves the rest together.
    fn single_out(&self, var: Var, matters: impl Fn(Value) -> bool) -> Option<Split> {
        let possible = self.possible(var);
        if possible.len() < 2 || !possible.iter().any(|&value| matters(value)) {
            return None;
        }
        let (each, rest): (Vec<_>, Vec<_>) = possible.iter().partition(|&&value| matters(value));
        let each = each.into_iter().map(|value| vec![value]);
        Some((var, each.chain([rest]).filter(|values| !values.is_empty()).collect()))
    }

    fn sought(&mut self, seeking: Seeking) -> Result<Arc<(Vec<Value>, FixedBitSet)>, Halt> {
        if let Some(known) = self.sought.get(&seeking) {
            return Ok(known.clone());
        }
        let (domains, (partner, [a, b, c])) = (self.domains, seeking);
        let mut apart = Cases::new(self.model.lens, domains, self.model.deadline);
        let mut sought = FixedBitSet::with_capacity(self.model.lens.story.things.len());
        for thing in self.model.lens.story.things.clone() {
            // A thing that cannot move is found or missed with whatever it is in.
            let movers = || {
                domains
                    .movable
                    .iter()
                    .filter(|&&it| it == thing || domains.could_be_within(thing, it))
            };
            let may_be_sought = |model: &mut Model| {
                if model.runner.ask(&mut model.view, partner, &[thing, a, b, c]) == [0] {
                    Vec::new()
                } else {
                    vec![()]
                }
            };
            if movers().next().is_some() && !apart.within(&Vec::new(), may_be_sought)?.is_empty() {
                sought.extend(movers().map(|&it| it as usize));
            }
        }
        self.model.runner.tracer.needs.append(&mut apart.model.runner.tracer.needs);
        let found = Arc::new((sought.ones().map(|it| it as Value).collect(), apart.met));
        Ok(self.sought.entry(seeking).or_insert(found).clone())
    }
}

/// The guard that holds when two others do, if they can.
pub fn both(one: &Guard, other: &Guard) -> Option<Guard> {
    let shared = |(var, _): &(Var, Vec<Value>)| {
        let theirs = other.iter().find(|it| it.0 == *var);
        move |value: &Value| theirs.is_none_or(|it| it.1.binary_search(value).is_ok())
    };
    if !one.iter().all(|test| test.1.iter().any(shared(test))) {
        return None;
    }
    let mut guard: Guard = one
        .iter()
        .map(|test| (test.0, test.1.iter().copied().filter(shared(test)).collect()))
        .collect();
    guard.extend(other.iter().filter(|test| one.iter().all(|it| it.0 != test.0)).cloned());
    guard.sort_unstable();
    Some(guard)
}
