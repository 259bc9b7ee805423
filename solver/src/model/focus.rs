//! Decides what state a search follows, and so what code it runs.
//!
//! A search starts with hardly any. Whenever needed code reads something that is not followed, the focus
//! widens and the search starts again, so a search that finishes has read nothing that it left out.

use std::collections::BTreeSet;
use std::sync::Mutex;

use advc_vm::Fault;
use advc_vm::image::{Effect, FunctionId, Op, Value};

use super::values::Values;
use super::variables::{Var, Variables};
use crate::Doubt;
use crate::budget::{Halt, Shortage};
use crate::code::access::{Class, Touch};
use crate::code::mentions::entries;
use crate::code::slice::Slice;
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
    /// A timer that changes nothing, but whose turns are read.
    Timer(Value),
    /// Turns count, so it matters whether a refused command changed anything and so cost one.
    Time,
    /// Any change to this class, since it could be what makes a refused command cost a turn.
    Changes(Class),
}

pub struct Focus<'a> {
    story: &'a Story,
    luck: Luck,
    needs: BTreeSet<Need>,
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
    Write(Var),
    /// It reads a class that is not followed.
    Miss,
    /// It touches the tree, the timers or the tallies.
    Special,
}

/// One setting of the focus, shared by the threads of a search.
pub struct Lens<'a> {
    pub story: &'a Story,
    pub luck: Luck,
    pub stations: Vec<Station>,
    pub variables: Variables,
    pub values: Values,
    needs: BTreeSet<Need>,
    /// For each entity, whether it is a timer that matters, if it is a timer.
    pub live_timers: Vec<bool>,
    doubts: Mutex<BTreeSet<Doubt>>,
    /// The first fault at each line.
    faults: Mutex<Vec<Fault>>,
}

impl<'a> Focus<'a> {
    pub fn new(story: &'a Story, luck: Luck) -> Focus<'a> {
        let (code, image) = (&story.code, story.code.image());
        let mut core = Slice::new(code);
        for function in story.rules.questions() {
            core.want_result(code, function as usize);
        }
        let faults = (0..image.code.len())
            .filter(|&at| code.is_authored(at) && matches!(code.op(at), Op::Fault(_)));
        let checks = code.span(story.rules.close_turn).filter(|&at| code.callee(at).is_some());
        for at in faults.chain(checks).chain(story.landmarks.iter().copied()) {
            core.keep_for_effect(code, at);
        }
        let mut focus = Focus { story, luck, needs: BTreeSet::new(), core };
        focus.widen([Class::Holders, Class::Timers, Class::Global(story.player)].map(Need::Class));
        if luck != Luck::Any {
            // Starting again costs a search for a win more than following too much does.
            let authored = (0..image.code.len()).filter(|&at| code.is_authored(at));
            let read = authored.filter(|&at| focus.core.is_needed(at)).filter_map(|at| match code
                .touch(at)?
            {
                Touch::Reads(class) if !code.writers(class).is_empty() => Some(Need::Class(class)),
                _ => None,
            });
            focus.widen(read.collect::<Vec<_>>());
        }
        focus
    }

    fn widen(&mut self, needs: impl IntoIterator<Item = Need>) {
        let code = &self.story.code;
        for need in needs.into_iter().filter(|&need| self.needs.insert(need)) {
            match need {
                Need::Class(class) if !self.story.bookkeeping.contains(&class) => {
                    code.writers(class).iter().for_each(|&at| self.core.keep_for_effect(code, at));
                }
                // The tracer must see each of the story's handlers that could change anything.
                Need::Time => {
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
                Err(Halt::Needs(needs)) => self.widen(needs),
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
        let books = classes().filter(|class| story.bookkeeping.contains(class));
        books.flat_map(|class| code.writers(class)).for_each(|&at| slice.keep_for_effect(code, at));
        slice.close(code);

        let values = Values::default();
        let variables = Variables::new(story, classes(), &values);
        let mut live_timers = vec![false; code.image().entities.len()];
        for (entity, function) in code.image().methods.iter().flat_map(|it| entries(&it.functions))
        {
            live_timers[entity as usize] |= function >= 0 && slice.acts(function as usize);
        }
        let is_eager = |class| self.luck != Luck::Any && !story.bookkeeping.contains(&class);
        for &need in &self.needs {
            let kept = match need {
                Need::Class(class) if is_eager(class) || matches!(class, Class::Global(_)) => {
                    variables.span(class)
                }
                Need::Changes(class) => variables.span(class),
                Need::Variable(class, _) if self.luck != Luck::Any => variables.span(class),
                Need::Variable(class, entity) => {
                    let var = variables.offset(class).unwrap_or(0).wrapping_add(entity as Var);
                    var..var + 1
                }
                Need::Timer(timer) => {
                    live_timers[timer as usize] = true;
                    continue;
                }
                Need::Class(_) | Need::Time => continue,
            };
            kept.for_each(|var| _ = variables.keep(var));
        }
        let station = |at| Station {
            next: slice.next(at),
            duty: if slice.is_needed(at) { self.duty(at, &variables) } else { Duty::None },
            authored: code.is_authored(at),
        };
        Lens {
            stations: (0..code.image().code.len()).map(station).collect(),
            needs: self.needs.clone(),
            doubts: Mutex::default(),
            faults: Mutex::default(),
            luck: self.luck,
            story,
            variables,
            values,
            live_timers,
        }
    }

    fn duty(&self, at: usize, variables: &Variables) -> Duty {
        let is_followed = |class| self.needs.contains(&Need::Class(class));
        match self.story.code.touch(at) {
            None => Duty::None,
            Some(Touch::Reads(class @ (Class::Clock | Class::Said))) if !is_followed(class) => {
                Duty::Miss
            }
            Some(Touch::Reads(Class::Said) | Touch::Writes(Class::Said)) => Duty::None,
            Some(Touch::Reads(class) | Touch::Writes(class)) if class >= Class::Holders => {
                Duty::Special
            }
            Some(Touch::Writes(class)) => variables.offset(class).map_or(Duty::None, Duty::Write),
            Some(Touch::Reads(class)) if self.story.code.writers(class).is_empty() => Duty::None,
            Some(Touch::Reads(class)) => {
                let is_glance = self.story.bookkeeping.contains(&class) && !self.core.is_needed(at);
                match variables.offset(class) {
                    Some(offset) if is_glance => Duty::Glance(offset),
                    Some(offset) => Duty::Read(offset),
                    None if is_glance => Duty::None,
                    None => Duty::Miss,
                }
            }
        }
    }
}

impl Lens<'_> {
    pub fn meets(&self, need: Need) -> bool {
        self.needs.contains(&need)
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
