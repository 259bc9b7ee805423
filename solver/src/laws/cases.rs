//! Runs code on a state that is known only in part, and splits the state wherever the code needs to know more.
//!
//! A thing whose place is not known is nowhere in the machine, and any other such variable has a stand-in value.
//! A run counts only if it asked nothing about them.

use std::collections::BTreeMap;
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
const MOST_SPLITS: usize = 48;
const MOST_CASES: usize = 50_000;

/// A variable, and sets of its values that must be told apart.
type Split = (Var, Vec<Vec<Value>>);

/// The movable things that a search could mind about.
struct Sought {
    /// With the ways that each must stand to its holder, if only some will do.
    things: Vec<(Value, Option<Vec<Value>>)>,
    /// The variables that this depends on.
    basis: FixedBitSet,
}

pub struct Cases<'a> {
    pub model: Model<'a>,
    domains: &'a Domains<'a>,
    /// What has been assumed. A later entry narrows an earlier one.
    assumed: Guard,
    /// The variables whose domains the results so far depend on.
    pub met: FixedBitSet,
    sought: FxHashMap<Seeking, Arc<Sought>>,
    likenesses: FxHashMap<Value, Vec<Vec<Value>>>,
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
        let (assumed, sought, likenesses) = Default::default();
        Cases {
            model,
            domains,
            assumed,
            met: FixedBitSet::with_capacity(domains.tree() as usize + 1),
            sought,
            likenesses,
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
        self.wherever(guard, |model| model.runner.ask(&mut model.view, test, arguments) == [1])
    }

    pub fn wherever(
        &mut self,
        guard: &Guard,
        mut test: impl FnMut(&mut Model) -> bool,
    ) -> Result<Vec<Guard>, Halt> {
        let cases = self.within(guard, |model| Vec::from_iter(test(model).then_some(())))?;
        Ok(cases.into_iter().map(|it| it.0).collect())
    }

    /// Whether a test holds in some state that passes a guard, or needs more cases than `most` to tell.
    pub fn may_hold(
        &mut self,
        guard: &Guard,
        most: usize,
        mut test: impl FnMut(&mut Model) -> bool,
    ) -> Result<bool, Halt> {
        let (mut runs, mut holds) = (0, false);
        self.within(guard, |model| {
            runs += 1;
            holds = holds || runs > most || test(model);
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
        let is_possible = guard.iter().all(|(var, values)| self.assume(*var, values));
        let found = if is_possible { self.explore(work) } else { Ok(Vec::new()) };
        self.assumed.truncate(depth);
        self.model.view.revert(mark);
        found
    }

    /// Narrows a variable to some values, and says whether it can have any of them.
    fn assume(&mut self, var: Var, values: &[Value]) -> bool {
        let (domains, possible) = (self.domains, self.possible(var));
        let values: Vec<_> =
            values.iter().copied().filter(|it| possible.binary_search(it).is_ok()).collect();
        let Some(&value) = values.first() else { return false };
        let thing = self.model.lens.variables.held(var);
        let is_vague = values.len() > 1;
        self.assumed.push((var, values));
        if thing.is_some() && is_vague {
            return true;
        }
        if thing.is_some_and(|thing| {
            value != NONE && self.model.view.outwards(value).any(|it| it == thing)
        }) {
            return false;
        }
        self.model.view.set(var, value);
        let Some((thing, bearing)) = thing.and_then(|thing| Some((thing, domains.bearing(thing)?)))
        else {
            return true;
        };
        self.met.insert(domains.bearings_of(thing) as usize);
        self.assume(bearing, domains.bearings(thing, value))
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
            Probe::Value(var) | Probe::Equals { var, .. }
                if lens.is_bookkeeping(var) && !lens.variables.is_truth(var) =>
            {
                Err(Halt::baffled())
            }
            Probe::Value(var) => {
                self.met.insert(var as usize);
                Ok(self.single_out(var, |_| true))
            }
            Probe::Glimpse { var, verb } => {
                self.met.insert(var as usize);
                let mut sets = self.look_alike(var, verb).to_vec();
                sets.iter_mut()
                    .for_each(|set| set.retain(|value| self.possible(var).contains(value)));
                sets.retain(|set| !set.is_empty());
                Ok((sets.len() > 1).then_some((var, sets)))
            }
            Probe::Origin { thing, to } => {
                let (var, player) = (Variables::holder(thing), self.model.player());
                self.met.extend([var as usize, domains.tree() as usize]);
                let goes_along = |it: &Value| {
                    lens.story.people[*it as usize]
                        && (*it == thing || domains.could_be_within(*it, thing))
                };
                let minds = |it: Value| it != NONE && lens.minds_origins[it as usize];
                let minds_all = minds(thing) || lens.story.things.clone().any(|it| goes_along(&it));
                Ok(self.single_out(var, |from| {
                    minds_all || from == to || from == player || minds(from)
                }))
            }
            Probe::Equals { var, value } => {
                self.met.insert(var as usize);
                Ok(self.single_out(var, |it| it == value))
            }
            Probe::Inside { thing, outer } => {
                self.met.extend([domains.tree() as usize, Variables::holder(thing) as usize]);
                Ok(self.single_out(Variables::holder(thing), |holder| {
                    holder == outer || domains.could_be_within(holder, outer)
                }))
            }
            Probe::Scan { holder, seeking } => {
                self.met.insert(domains.tree() as usize);
                let Some(sought) = seeking.map(|seeking| self.sought(seeking)).transpose()? else {
                    return Ok(domains
                        .movable
                        .iter()
                        .find_map(|&thing| self.ask_if_held(thing, holder)));
                };
                self.met.union_with(&sought.basis);
                let choosy = sought.things.iter().filter(|it| it.1.is_some());
                self.met.extend(choosy.map(|it| domains.bearings_of(it.0) as usize));
                let could_be_found = |(thing, bearings): &&(Value, Option<Vec<Value>>)| {
                    let possible = || domains.bearings(*thing, holder);
                    bearings.as_ref().is_none_or(|it| it.iter().any(|how| possible().contains(how)))
                };
                Ok(sought
                    .things
                    .iter()
                    .filter(could_be_found)
                    .find_map(|it| self.ask_if_held(it.0, holder)))
            }
        }
    }

    /// Groups the lists of active places by which of them could answer a verb.
    fn look_alike(&mut self, var: Var, verb: Value) -> &[Vec<Value>] {
        let Model { lens, view, runner, .. } = &mut self.model;
        self.likenesses.entry(verb).or_insert_with(|| {
            let (mut sets, mark) = (BTreeMap::<_, Vec<_>>::new(), view.mark());
            for &value in self.domains.of(var) {
                view.set(var, value);
                sets.entry(runner.ask(view, lens.story.sieves.places_heeding, &[verb]))
                    .or_default()
                    .push(value);
                view.revert(mark);
            }
            sets.into_values().collect()
        })
    }

    fn ask_if_held(&mut self, thing: Value, holder: Value) -> Option<Split> {
        self.met.insert(Variables::holder(thing) as usize);
        self.single_out(Variables::holder(thing), |it| it == holder)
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

    fn sought(&mut self, seeking: Seeking) -> Result<Arc<Sought>, Halt> {
        if let Some(known) = self.sought.get(&seeking) {
            return Ok(known.clone());
        }
        let (domains, (partner, [a, b, c])) = (self.domains, seeking);
        let mut apart = Cases::new(self.model.lens, domains, self.model.deadline);
        let mut things = BTreeMap::new();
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
            if movers().next().is_none() {
                continue;
            }
            let cases = apart.within(&Vec::new(), may_be_sought)?;
            let bearing = domains.bearing(thing);
            let bearings = cases
                .iter()
                .map(|case| Some(case.0.iter().find(|it| Some(it.0) == bearing)?.1.clone()));
            let bearings = bearings.collect::<Option<Vec<_>>>().map(|each| each.concat());
            for &mover in movers().filter(|_| !cases.is_empty()) {
                if mover == thing {
                    things.entry(thing).or_insert(bearings.clone());
                } else {
                    things.insert(mover, None);
                }
            }
        }
        self.model.runner.tracer.needs.append(&mut apart.model.runner.tracer.needs);
        let found = Arc::new(Sought { things: things.into_iter().collect(), basis: apart.met });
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
