//! The values that each variable may take. They grow until no command could give it another.

use advc_vm::Place;
use advc_vm::image::{NONE, Value};
use fixedbitset::FixedBitSet;

use crate::budget::Halt;
use crate::model::focus::Lens;
use crate::model::state::{State, View};
use crate::model::variables::{CLOCK, Var, Variables};
use crate::story::consult;

/// A number, text or list that takes more values than this is given up on.
const MOST_VALUES: usize = 200;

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
}

impl<'a> Domains<'a> {
    pub fn new(lens: &'a Lens<'a>, beginnings: &[State]) -> Result<Domains<'a>, Halt> {
        let count = lens.variables.initial.len();
        let (movable, outers) = Default::default();
        let mut domains = Domains {
            lens,
            values: vec![Vec::new(); count],
            grown: vec![0; count],
            round: 0,
            movable,
            outers,
        };
        let mut view = View::new(&lens.variables);
        for state in beginnings {
            view.load(state);
            (0..count as Var)
                .filter(|&var| !lens.variables.is_contents(var))
                .try_for_each(|var| domains.add(var, view.get(var)))?;
        }
        // The player may come to remember anything, at any time.
        for var in (0..count as Var)
            .filter(|&var| lens.is_bookkeeping(var) && lens.variables.is_truth(var))
        {
            domains.add(var, 1)?;
        }
        domains.guess_places()?;
        domains.end_round();
        Ok(domains)
    }

    fn guess_places(&mut self) -> Result<(), Halt> {
        let (lens, story) = (self.lens, self.lens.story);
        let mut machine = advc_vm::Machine::new(story.program().clone(), 0);
        let mut owned = vec![Vec::new(); story.things.len()];
        for var in (CLOCK..self.values.len() as Var).filter(|&var| !lens.is_bookkeeping(var)) {
            if let Place::Holder(owner) | Place::Property(_, owner) | Place::Flag(_, owner) =
                lens.variables.place(var).0
            {
                owned.get_mut(owner as usize).into_iter().for_each(|vars| vars.push(var));
            }
        }
        for (thing, vars) in story.things.clone().zip(owned) {
            let holders = consult(&mut machine, story.sieves.likely_holders, &[thing]);
            let holders = holders.map_or(Vec::new(), |list| machine.items(list).to_vec());
            for holder in holders.into_iter().chain([NONE]) {
                let mark = machine.begin_turn();
                if machine.call(story.sieves.imagine, &[thing, holder]).is_ok() {
                    for &var in &vars {
                        let value = lens.read(&machine, var);
                        if value != lens.variables.initial[var as usize] {
                            self.add(var, value)?;
                        }
                    }
                }
                machine.rollback(mark);
            }
        }
        Ok(())
    }

    pub fn of(&self, var: Var) -> &[Value] {
        &self.values[var as usize]
    }

    /// The variables that have more than one value.
    pub fn unsettled(&self) -> impl Iterator<Item = Var> {
        (0..self.values.len() as Var).filter(|&var| self.of(var).len() > 1)
    }

    pub fn add(&mut self, var: Var, value: Value) -> Result<(), Halt> {
        let (variables, values) = (&self.lens.variables, &mut self.values[var as usize]);
        let Err(at) = values.binary_search(&value) else { return Ok(()) };
        if values.len() == MOST_VALUES && variables.is_open_ended(var) {
            return Err(Halt::baffled());
        }
        values.insert(at, value);
        self.grown[var as usize] = self.round + 1;
        if variables.held(var).is_some() {
            let tree = self.tree();
            self.grown[tree as usize] = self.round + 1;
        }
        Ok(())
    }

    /// A variable that stands for the values of every holder.
    pub fn tree(&self) -> Var {
        self.lens.variables.contents(0)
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
        if self.grown[self.tree() as usize] == self.round {
            let things = self.lens.story.things.clone();
            self.movable = things
                .clone()
                .filter(|&thing| self.of(Variables::holder(thing)).len() > 1)
                .collect();
            self.outers = things.map(|thing| self.outers_of(thing)).collect();
        }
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
