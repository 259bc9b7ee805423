//! The values that each variable may take. They grow until no command could give it another.

use advc_vm::image::{FunctionId, NONE, Value};
use advc_vm::{Machine, Place};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::cases::Guard;
use crate::budget::Halt;
use crate::code::access::Class;
use crate::model::focus::Lens;
use crate::model::state::{State, View};
use crate::model::variables::{CLOCK, Var, Variables};
use crate::story::consult;

/// A number, text or list that takes more values than this is given up on.
const MOST_VALUES: usize = 200;
/// How many changes to each thing are imagined.
const VARIANTS: Value = 4;

pub struct Domains<'a> {
    lens: &'a Lens<'a>,
    /// For each variable, in order.
    values: Vec<Vec<Value>>,
    /// For each variable, the round in which it last gained a value.
    grown: Vec<u32>,
    pub round: u32,
    /// The things that can be in more than one place.
    pub movable: Vec<Value>,
    /// For each thing, all that it could be within.
    outers: Vec<FixedBitSet>,
    /// For a thing and a holder, the ways that the one can stand to the other, in order.
    bearings: FxHashMap<[Value; 2], Vec<Value>>,
}

impl<'a> Domains<'a> {
    pub fn new(lens: &'a Lens<'a>, beginnings: &[State]) -> Result<Domains<'a>, Halt> {
        let count = lens.variables.initial.len();
        let (movable, outers, bearings) = Default::default();
        let mut domains = Domains {
            lens,
            values: vec![Vec::new(); count],
            grown: vec![0; count + 1],
            round: 0,
            movable,
            outers,
            bearings,
        };
        let mut view = View::new(&lens.variables);
        for state in beginnings {
            view.load(state);
            (0..count as Var)
                .filter(|&var| !lens.variables.is_contents(var))
                .try_for_each(|var| domains.add(var, view.get(var)))?;
            lens.story
                .things
                .clone()
                .for_each(|thing| domains.add_bearing_in(thing, |var| view.get(var)));
        }
        // The player may come to remember anything, at any time.
        for var in (0..count as Var)
            .filter(|&var| lens.is_bookkeeping(var) && lens.variables.is_truth(var))
        {
            domains.add(var, 1)?;
        }
        domains.guess_values()?;
        domains.end_round();
        Ok(domains)
    }

    fn guess_values(&mut self) -> Result<(), Halt> {
        let (lens, story) = (self.lens, self.lens.story);
        let mut machine = Machine::new(story.program().clone(), 0);
        let mut owned = vec![Vec::new(); story.things.len()];
        for var in (CLOCK..self.values.len() as Var).filter(|&var| !lens.is_bookkeeping(var)) {
            if let Place::Holder(owner) | Place::Property(_, owner) | Place::Flag(_, owner) =
                lens.variables.place(var).0
            {
                owned.get_mut(owner as usize).into_iter().for_each(|vars| vars.push(var));
            }
        }
        let is_global =
            |&var: &Var| matches!(lens.variables.name(var), Some((Class::Global(_), _)));
        let globals: Vec<_> = (0..self.values.len() as Var).filter(is_global).collect();
        for (thing, vars) in story.things.clone().zip(owned) {
            for variant in 0..VARIANTS {
                self.guess(
                    &mut machine,
                    story.sieves.imagine_change,
                    [thing, variant],
                    &[&vars[..], &globals].concat(),
                )?;
            }
            let holders = consult(&mut machine, story.sieves.likely_holders, &[thing]);
            let holders = holders.map_or(Vec::new(), |list| machine.items(list).to_vec());
            for holder in holders {
                self.guess(&mut machine, story.sieves.imagine_move, [thing, holder], &vars)?;
            }
            // Whatever can be carried may well be used up.
            if self.of(Variables::holder(thing)).len() > 1 && !story.people[thing as usize] {
                self.admit(&Guard::new(), &[(Variables::holder(thing), NONE)])?;
            }
        }
        Ok(())
    }

    /// Adds the values that one of the library's imaginings gives to some variables.
    fn guess(
        &mut self,
        machine: &mut Machine,
        function: FunctionId,
        arguments: [Value; 2],
        vars: &[Var],
    ) -> Result<(), Halt> {
        let (lens, mark) = (self.lens, machine.begin_turn());
        if machine.call(function, &arguments).is_ok() {
            self.add_bearing_in(arguments[0], |var| lens.read(machine, var));
            for &var in vars {
                let value = lens.read(machine, var);
                if value != lens.variables.initial[var as usize] {
                    self.add(var, value)?;
                }
            }
        }
        machine.rollback(mark);
        Ok(())
    }

    pub fn of(&self, var: Var) -> &[Value] {
        &self.values[var as usize]
    }

    /// The variables that have more than one value.
    pub fn unsettled(&self) -> impl Iterator<Item = Var> {
        (0..self.values.len() as Var).filter(|&var| self.of(var).len() > 1)
    }

    /// The variable for how a thing stands to its holder, if that is followed.
    pub fn bearing(&self, thing: Value) -> Option<Var> {
        Some(
            self.lens.variables.offset(self.lens.story.sieves.bearing?)?.wrapping_add(thing as Var),
        )
    }

    pub fn bearings(&self, thing: Value, holder: Value) -> &[Value] {
        self.bearings.get(&[thing, holder]).map_or(&[], Vec::as_slice)
    }

    fn add_bearing_in(&mut self, thing: Value, state: impl Fn(Var) -> Value) {
        if let Some(var) = self.bearing(thing) {
            self.add_bearing([thing, state(Variables::holder(thing))], state(var));
        }
    }

    fn add_bearing(&mut self, place: [Value; 2], bearing: Value) {
        let var = self.bearings_of(place[0]);
        let bearings = self.bearings.entry(place).or_default();
        if let Err(at) = bearings.binary_search(&bearing) {
            bearings.insert(at, bearing);
            self.grown[var as usize] = self.round + 1;
        }
    }

    /// Allows for all that some writes lead to, from the states that pass a guard.
    pub fn admit(&mut self, guard: &Guard, writes: &[(Var, Value)]) -> Result<(), Halt> {
        let (variables, class) = (&self.lens.variables, self.lens.story.sieves.bearing);
        writes.iter().try_for_each(|&(var, value)| self.add(var, value))?;
        let owner = |var| variables.name(var).filter(|it| Some(it.0) == class).map(|it| it.1);
        let written = |var| writes.iter().find(|it| it.0 == var).map(|it| it.1);
        let allows = |var, value| guard.iter().all(|it| it.0 != var || it.1.contains(&value));
        for thing in writes.iter().filter_map(|write| variables.held(write.0).or(owner(write.0))) {
            let (place, Some(bearing)) = (Variables::holder(thing), self.bearing(thing)) else {
                break;
            };
            let olds = self.of(place).iter().filter(|&&holder| allows(place, holder));
            let olds = olds.flat_map(|&holder| {
                self.bearings(thing, holder).iter().map(move |&how| (holder, how))
            });
            let olds = olds.filter(|old| allows(bearing, old.1));
            let mut news: Vec<_> = olds
                .map(|(holder, how)| {
                    (written(place).unwrap_or(holder), written(bearing).unwrap_or(how))
                })
                .collect();
            news.dedup();
            news.into_iter().for_each(|(holder, how)| self.add_bearing([thing, holder], how));
        }
        Ok(())
    }

    fn add(&mut self, var: Var, value: Value) -> Result<(), Halt> {
        let (variables, values) = (&self.lens.variables, &mut self.values[var as usize]);
        let Err(at) = values.binary_search(&value) else { return Ok(()) };
        if values.len() == MOST_VALUES && variables.is_open_ended(var) {
            return Err(Halt::baffled());
        }
        values.insert(at, value);
        self.grown[var as usize] = self.round + 1;
        Ok(())
    }

    /// A variable that stands for which things can move, and for what each could be within.
    pub fn tree(&self) -> Var {
        self.values.len() as Var
    }

    /// A variable that stands for the ways that a thing can stand to each holder.
    pub fn bearings_of(&self, thing: Value) -> Var {
        self.lens.variables.contents(thing)
    }

    /// Whether any of some variables has gained a value since a round began.
    pub fn have_grown(&self, vars: &FixedBitSet, round: u32) -> bool {
        vars.ones().any(|var| self.grown[var] > round)
    }

    pub fn could_be_within(&self, thing: Value, outer: Value) -> bool {
        thing != NONE && self.outers[thing as usize].contains(outer as usize)
    }

    /// Says whether any value was gained.
    pub fn end_round(&mut self) -> bool {
        self.round += 1;
        let (things, tree) = (self.lens.story.things.clone(), self.tree());
        let movable: Vec<_> =
            things.clone().filter(|&thing| self.of(Variables::holder(thing)).len() > 1).collect();
        let outers: Vec<_> = things.map(|thing| self.outers_of(thing)).collect();
        // What asks where one thing could be depends on its own holders, and only on this for what those are in.
        let is_holder = |thing| outers.iter().any(|it| it.contains(thing));
        let is_news = |(thing, (new, old)): (usize, (&FixedBitSet, &FixedBitSet))| {
            new.difference(old).any(|outer| movable.contains(&(outer as Value)) || is_holder(thing))
        };
        if movable != self.movable || outers.iter().zip(&self.outers).enumerate().any(is_news) {
            self.grown[tree as usize] = self.round;
        }
        (self.movable, self.outers) = (movable, outers);
        self.grown.contains(&self.round)
    }

    fn outers_of(&self, thing: Value) -> FixedBitSet {
        let mut outers = FixedBitSet::with_capacity(self.lens.story.things.len());
        let mut pending = vec![thing];
        while let Some(inner) = pending.pop() {
            let holders = self.of(Variables::holder(inner)).iter();
            pending
                .extend(holders.filter(|&&holder| holder != NONE && !outers.put(holder as usize)));
        }
        outers
    }
}
