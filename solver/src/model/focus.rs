//! Decides what state a search follows, and so what code it runs.
//!
//! A search starts with hardly any. Whenever needed code reads something that is not followed, the focus
//! widens and the search starts again, so a search that finishes has read nothing that it left out.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use advc_vm::Fault;
use advc_vm::image::{Effect, FunctionId, Op, Value};

use super::values::Values;
use super::variables::{Var, Variables};
use crate::Doubt;
use crate::budget::{Fuel, Halt, Shortage};
use crate::code::access::{Class, Touch};
use crate::code::comparisons::{self, Rival};
use crate::code::mentions::entries;
use crate::code::slice::Slice;
use crate::code::{Callee, counters};
use crate::story::Story;

/// How `random` is treated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Luck {
    /// As a game with this seed would have it. Only a search for a win does this, so it can cut corners.
    Seeded(u64),
    /// Every value is followed up.
    Any,
}

/// Something that a search has found that it must follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Class(Class),
    Variable(Class, Value),
    /// A truth that is read and changed, but may make no difference to anything else.
    Loose(Class, Value),
    /// A timer that changes nothing, but whose turns are read.
    Timer(Value),
    /// Turns count, since a timer that matters has been started or the clock has been read.
    Time,
    /// Any change to this class, since it could be what makes a refused command cost a turn.
    Changes(Class),
}

pub struct Focus<'a> {
    story: &'a Story,
    luck: Luck,
    needs: BTreeSet<Need>,
    is_partial: bool,
    /// The code for all that is followed, other than the bookkeeping.
    core: Slice,
}

/// What the tracer does at one instruction.
#[derive(Clone, Copy)]
pub struct Station {
    /// The instruction that runs in its place.
    pub next: u32,
    pub duty: Duty,
    pub authored: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    None,
    /// It reads the variable that is this much above its entity.
    Read(Var),
    /// The same, but only to keep the books.
    Glance(Var),
    /// The same, but only to compare it.
    Compare(Var, Rival),
    /// It reads a global, of which its function lets only a part be seen.
    Glimpse(Var),
    Write(Var),
    /// It reads a class that is not followed.
    Miss,
    /// It calls a function that looks through contents only for certain things.
    Seek,
    /// It touches the tree, the timers or the tallies.
    Special,
}

/// One setting of the focus, shared by the threads of a search.
pub struct Lens<'a> {
    pub story: &'a Story,
    pub luck: Luck,
    /// Runs start from states that are known only in part. Nothing then keeps the books.
    pub is_partial: bool,
    pub slice: Slice,
    pub stations: Vec<Station>,
    pub variables: Variables,
    pub values: Values,
    needs: BTreeSet<Need>,
    /// For each timer and handler, whether it can change anything that is followed.
    pub live_rules: Vec<bool>,
    /// For each entity, whether an event that is told where a thing came from can change anything.
    pub minds_origins: Vec<bool>,
    pub fuel: OnceLock<Fuel>,
    doubts: Mutex<BTreeSet<Doubt>>,
    /// The first fault at each line.
    faults: Mutex<Vec<Fault>>,
}

impl<'a> Focus<'a> {
    pub fn exact(story: &'a Story) -> Focus<'a> {
        Focus::new(story, Luck::Any, false)
    }

    pub fn seeded(story: &'a Story, seed: u64) -> Focus<'a> {
        Focus::new(story, Luck::Seeded(seed), false)
    }

    pub fn partial(story: &'a Story) -> Focus<'a> {
        Focus::new(story, Luck::Any, true)
    }

    fn new(story: &'a Story, luck: Luck, is_partial: bool) -> Focus<'a> {
        let (code, image) = (&story.code, story.code.image());
        let (mut core, is_exact) = (Slice::new(code), luck == Luck::Any && !is_partial);
        let sieves = story.sieves.questions().filter(|_| !is_exact);
        for function in story.rules.questions().into_iter().chain(sieves) {
            core.want_result(code, function as usize);
        }
        let faults = (0..image.code.len())
            .filter(|&at| code.is_authored(at) && matches!(code.op(at), Op::Fault(_)));
        let checks = code.span(story.rules.close_turn).filter(|&at| code.callee(at).is_some());
        for at in faults.chain(checks).chain(story.landmarks.iter().copied()) {
            core.keep_for_effect(code, at);
        }
        let mut focus = Focus { story, luck, is_partial, needs: BTreeSet::new(), core };
        focus.widen([Class::Holders, Class::Timers, Class::Global(story.player)].map(Need::Class));
        focus.widen((!is_exact).then_some(Need::Class(Class::Global(story.sieves.may_matter))));
        focus.anticipate();
        focus
    }

    /// Follows what needed code could read, for the searches that lose more by starting again than by following
    /// too much. Turns are left until they count.
    fn anticipate(&mut self) {
        let (story, mut before) = (self.story, 0);
        let unread = (!self.needs.contains(&Need::Time)).then_some(Class::Global(story.owed));
        while (self.is_partial || self.luck != Luck::Any) && self.needs.len() > before {
            before = self.needs.len();
            let needed = (0..story.code.image().code.len()).filter(|&at| self.core.is_needed(at));
            let read = needed.filter_map(|at| story.code.class_read(at));
            let read = read.filter(|&class| {
                class < Class::Holders && Some(class) != unread && story.can_vary(class)
            });
            let read = read.filter(|class| self.is_partial || !story.bookkeeping.contains(class));
            self.widen(read.map(Need::Class).collect::<Vec<_>>());
        }
    }

    fn widen(&mut self, needs: impl IntoIterator<Item = Need>) {
        let code = &self.story.code;
        for need in needs.into_iter().filter(|&need| self.needs.insert(need)) {
            match need {
                Need::Class(class) if !self.story.bookkeeping.contains(&class) => {
                    code.writers(class).iter().for_each(|&at| self.core.keep_for_effect(code, at));
                }
                // A refused command costs a turn if it changed anything, so the tracer must see each handler that could.
                Need::Time if self.luck == Luck::Any && !self.is_partial => {
                    for (id, function) in (0 as FunctionId..).zip(&code.image().functions) {
                        let acts = function.effect == Effect::Changes && function.result.is_some();
                        if acts && code.is_authored(code.span(id).start) {
                            self.core.keep_calls_to(code, id);
                        }
                    }
                }
                _ => {}
            }
        }
        self.core.close(code);
    }

    /// Runs a search, again and again, until it needs nothing more.
    pub fn settle<T>(
        &mut self,
        mut search: impl FnMut(&Lens) -> Result<T, Halt>,
    ) -> Result<T, Shortage> {
        loop {
            match search(&self.lens()) {
                Ok(found) => return Ok(found),
                Err(Halt::Needs(needs)) => {
                    self.widen(needs);
                    self.anticipate();
                }
                Err(Halt::Short(shortage)) => return Err(shortage),
            }
        }
    }

    fn lens(&self) -> Lens<'a> {
        let (story, code) = (self.story, &self.story.code);
        let classes = || {
            self.needs
                .iter()
                .filter_map(|need| if let Need::Class(class) = *need { Some(class) } else { None })
        };
        let mut slice = self.core.clone();
        let books = classes().filter(|class| story.bookkeeping.contains(class) && !self.is_partial);
        books.flat_map(|class| code.writers(class)).for_each(|&at| slice.keep_for_effect(code, at));
        slice.close(code);

        let values = Values::default();
        let mut variables = Variables::new(story, classes(), &values);
        let acting = |is_wanted: &dyn Fn(Callee) -> bool| {
            let (image, mut acts) = (code.image(), vec![false; code.image().entities.len()]);
            let methods =
                image.methods.iter().zip(image.functions.len()..).filter(|it| is_wanted(it.1));
            for (entity, function) in methods.flat_map(|it| entries(&it.0.functions)) {
                acts[entity as usize] |= function >= 0 && slice.acts(function as usize);
            }
            acts
        };
        let mut live_rules = acting(&|_| true);
        let minds_origins = acting(&|method| story.sieves.moving.contains(&method));
        for &need in &self.needs {
            if let Need::Timer(timer) = need {
                live_rules[timer as usize] = true;
            }
            self.settle_variables(need, &mut variables);
        }
        for class in classes().filter(|&class| code.holds_numbers(class)) {
            let range =
                counters::range(code, &slice, class, self.needs.contains(&Need::Changes(class)));
            variables.counters.extend(range.map(|range| (variables.span(class), range)));
        }
        let station = |at| Station {
            next: slice.next(at),
            duty: if slice.is_needed(at) { self.duty(at, &variables) } else { Duty::None },
            authored: code.is_authored(at),
        };
        Lens {
            stations: (0..code.image().code.len()).map(station).collect(),
            slice,
            needs: self.needs.clone(),
            fuel: OnceLock::new(),
            doubts: Mutex::default(),
            faults: Mutex::default(),
            luck: self.luck,
            is_partial: self.is_partial,
            story,
            variables,
            values,
            live_rules,
            minds_origins,
        }
    }

    fn settle_variables(&self, need: Need, variables: &mut Variables) {
        let is_seeded = self.luck != Luck::Any;
        let one = |class, entity| variables.offset(class).unwrap_or(0).wrapping_add(entity as Var);
        let class = match need {
            Need::Class(class @ Class::Global(_)) | Need::Changes(class) => class,
            Need::Class(class) if self.is_partial => class,
            Need::Class(class) if is_seeded && !self.story.bookkeeping.contains(&class) => class,
            Need::Variable(class, _) | Need::Loose(class, _) if is_seeded => class,
            Need::Variable(class, entity) => return variables.keep(one(class, entity)),
            Need::Loose(class, entity) => return variables.loosen(one(class, entity)),
            Need::Class(_) | Need::Timer(_) | Need::Time => return,
        };
        variables.span(class).for_each(|var| variables.keep(var));
    }

    fn duty(&self, at: usize, variables: &Variables) -> Duty {
        let is_followed = |class| self.needs.contains(&Need::Class(class));
        match self.story.code.touch(at) {
            None if self.is_partial
                && self
                    .story
                    .code
                    .callee(at)
                    .is_some_and(|callee| self.story.sieves.seekers.contains_key(&callee)) =>
            {
                Duty::Seek
            }
            None => Duty::None,
            Some(Touch::Reads(class @ (Class::Clock | Class::Said))) if !is_followed(class) => {
                Duty::Miss
            }
            Some(Touch::Reads(Class::Said) | Touch::Writes(Class::Said)) => Duty::None,
            // Until turns count, what a command costs is forgotten, and so no time passes.
            Some(Touch::Reads(class) | Touch::Writes(class))
                if Class::Global(self.story.owed) == class && !self.needs.contains(&Need::Time) =>
            {
                Duty::None
            }
            Some(Touch::Reads(class) | Touch::Writes(class)) if class >= Class::Holders => {
                Duty::Special
            }
            Some(Touch::Writes(class)) => variables.offset(class).map_or(Duty::None, Duty::Write),
            Some(Touch::Reads(class)) if !self.story.can_vary(class) => Duty::None,
            Some(Touch::Reads(class)) => {
                let is_glance = self.story.bookkeeping.contains(&class) && !self.core.is_needed(at);
                match variables.offset(class) {
                    Some(offset) if is_glance => Duty::Glance(offset),
                    Some(var)
                        if self.is_partial
                            && self.story.code.function_at(at)
                                == self.story.sieves.places_heeding =>
                    {
                        Duty::Glimpse(var)
                    }
                    Some(offset)
                        if self.is_partial
                            && let Some(rival) = comparisons::rival(&self.story.code, at) =>
                    {
                        Duty::Compare(offset, rival)
                    }
                    Some(offset) => Duty::Read(offset),
                    None if is_glance => Duty::None,
                    None => Duty::Miss,
                }
            }
        }
    }
}

impl Lens<'_> {
    pub fn run_on(&self, fuel: &Fuel) {
        self.fuel.get_or_init(|| fuel.clone());
    }

    pub fn meets(&self, need: Need) -> bool {
        self.needs.contains(&need)
    }

    /// What must be followed now that a variable has been both read and changed.
    pub fn remedy(&self, var: Var, may_be_loose: bool) -> Option<Need> {
        let (class, entity) = self.variables.name(var)?;
        let is_loose = may_be_loose && self.variables.is_truth(var);
        Some(if is_loose { Need::Loose(class, entity) } else { Need::Variable(class, entity) })
    }

    pub fn doubts(&self) -> Vec<Doubt> {
        self.doubts.lock().expect("no thread panics").iter().cloned().collect()
    }

    pub fn faults(&self) -> Vec<Fault> {
        self.faults.lock().expect("no thread panics").clone()
    }

    /// Whether a variable only records what the player remembers.
    pub fn is_bookkeeping(&self, var: Var) -> bool {
        self.variables.name(var).is_some_and(|(class, _)| self.story.bookkeeping.contains(&class))
    }

    pub fn doubt(&self, doubt: Doubt) {
        self.doubts.lock().expect("no thread panics").insert(doubt);
    }

    pub fn note_fault(&self, fault: Fault) {
        let mut faults = self.faults.lock().expect("no thread panics");
        if faults.iter().all(|known| known.location() != fault.location()) {
            faults.push(fault);
        }
    }
}
