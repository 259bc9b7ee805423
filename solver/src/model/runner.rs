//! Runs the library's rules on the machine, from the state in a view, and gives what came of it.

use std::sync::Arc;

use advc_vm::image::{Effect as Power, FunctionId, NONE, Value};
use advc_vm::{Machine, Place};
use rustc_hash::FxHashSet;

use super::focus::{Lens, Luck, Need};
use super::state::{State, View, fingerprint, scramble};
use super::tracer::Tracer;
use super::typed::WHOLE_LINE;
use super::variables::{CLOCK, TALLIES, TIMERS, Var};
use crate::budget::Halt;
use crate::code::access::Class;
use crate::moves::{BARE_LINE, Given, Move, Sort};
use crate::{Doubt, DoubtKind};

/// The most ways that chance can take one command or one turn.
const MOST_OUTCOMES: usize = 4096;

#[derive(Clone, Copy)]
pub struct Write {
    pub var: Var,
    pub old: Value,
    pub value: Value,
    /// The story's innermost instruction that led to it, or else that of the library's verb or timer.
    pub at: u32,
}

/// What a command, or the end of a turn, did.
#[derive(Default)]
pub struct Effect {
    pub by: Option<Arc<Move>>,
    pub writes: Vec<Write>,
    /// The story's own instructions that ran, in order of place.
    pub marks: Vec<u32>,
    /// Tells apart effects that differ in their writes or marks.
    pub key: u64,
    /// Of moves with the same effect, the one that takes least work is the most direct.
    pub cost: u32,
    pub by_chance: bool,
}

/// What to run.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    Begin,
    Make(&'a Arc<Move>),
    CloseTurn,
}

pub struct Runner<'a> {
    lens: &'a Lens<'a>,
    pub machine: Machine,
    loaded: State,
    pub tracer: Tracer<'a>,
    /// All that runs have read since this was last cleared.
    pub reads: Vec<Var>,
    /// The story's functions that are known to change nothing unseen.
    cleared: FxHashSet<FunctionId>,
}

impl<'a> Runner<'a> {
    pub fn new(lens: &'a Lens<'a>) -> Runner<'a> {
        let seed = if let Luck::Seeded(seed) = lens.luck { seed } else { 0 };
        let (machine, tracer) =
            (Machine::new(lens.story.program().clone(), seed), Tracer::new(lens));
        let (loaded, reads, cleared) = Default::default();
        Runner { lens, machine, loaded, tracer, reads, cleared }
    }

    /// Puts the machine in the view's state.
    fn load(&mut self, view: &View) {
        if self.loaded.hash == view.hash() {
            return;
        }
        let Lens { variables, values, story, .. } = self.lens;
        let old = std::mem::replace(&mut self.loaded, view.state());
        let was = |var| match old.differences.binary_search_by_key(&var, |it| it.0) {
            Ok(at) => old.differences[at].1,
            Err(_) => variables.initial[var as usize],
        };
        let either = old.differences.iter().chain(&self.loaded.differences).map(|it| it.0);
        let changed: Vec<_> =
            either.filter(|&var| var >= CLOCK && was(var) != view.get(var)).collect();
        // Otherwise a thing could be inside itself halfway through.
        let moved = changed.iter().filter_map(|&var| variables.held(var));
        moved.for_each(|thing| self.machine.put(Place::Holder(thing), NONE));
        for var in changed {
            let (place, ty) = variables.place(var);
            let thaw = |ty| values.thaw(&story.code, &mut self.machine, view.get(var), ty);
            let value = ty.map_or(view.get(var), thaw);
            self.machine.put(place, value);
        }
        if [TIMERS, CLOCK].iter().any(|&var| was(var) != view.get(var)) {
            for &[timer, owner, _] in values.items(was(TIMERS)).as_chunks().0 {
                self.machine.put_timer(timer, owner, None);
            }
            for &[timer, owner, left] in values.items(view.get(TIMERS)).as_chunks().0 {
                self.machine.put_timer(timer, owner, Some(left.saturating_add(view.get(CLOCK))));
            }
        }
        if was(TALLIES) != view.get(TALLIES) {
            for (list, scale) in [(was(TALLIES), 0), (view.get(TALLIES), 1)] {
                for &[site, owner, count] in values.items(list).as_chunks().0 {
                    self.machine.put_tally(site as u32, owner, count * scale);
                }
            }
        }
    }

    /// Runs a function, lets `look` see the machine and the result unless it faulted, and takes it all back.
    fn run<T>(
        &mut self,
        view: &View,
        call: impl FnOnce(&mut Self) -> (FunctionId, Vec<Value>),
        look: impl FnOnce(&mut Self, Value) -> T,
    ) -> Result<Option<T>, Halt> {
        self.load(view);
        let mark = self.machine.begin_turn();
        self.tracer.begin_run();
        let (function, arguments) = call(self);
        let seen = match self.machine.call_observed(function, &arguments, &mut self.tracer) {
            Ok(result) => Some(look(self, result)),
            Err(fault) => {
                self.lens.note_fault(fault);
                None
            }
        };
        self.machine.rollback(mark);
        self.reads.extend(&self.tracer.reads);
        match self.tracer.needs.is_empty() {
            true => Ok(seen),
            false => Err(Halt::Needs(std::mem::take(&mut self.tracer.needs))),
        }
    }

    /// Puts a question to the library. A result that is not a list is given as a list of one.
    pub fn ask(
        &mut self,
        view: &View,
        function: FunctionId,
        arguments: [Value; 2],
    ) -> Result<Vec<Value>, Halt> {
        let (code, values) = (&self.lens.story.code, &self.lens.values);
        let signature = code.image().functions[function as usize];
        let answer =
            |runner: &mut Self, result| match signature.result.map(|ty| code.plain_type(ty)) {
                Some(advc_vm::image::Type::List(element)) => {
                    let items = runner.machine.items(result).iter();
                    items.map(|&item| values.freeze(code, &runner.machine, item, element)).collect()
                }
                _ => vec![result],
            };
        let call = |_: &mut Self| (function, arguments[..signature.parameters.into()].to_vec());
        Ok(self.run(view, call, answer)?.unwrap_or_default())
    }

    /// Does a task once for each way that chance can take it, and shows `visit` each effect.
    pub fn perform(
        &mut self,
        view: &View,
        task: Task,
        mut visit: impl FnMut(Option<Effect>, &Tracer),
    ) -> Result<(), Halt> {
        self.tracer.script.clear();
        self.tracer.is_beginning = matches!(task, Task::Begin);
        for count in 1.. {
            let by = if let Task::Make(by) = task { Some(by) } else { None };
            let look = |runner: &mut Self, result| {
                if by.is_some() && result == 1 {
                    runner.weigh_refusal();
                }
                runner.effect(view, by.cloned())
            };
            visit(self.run(view, |runner| runner.prepare(task), look)?, &self.tracer);
            let Tracer { script, draws, .. } = &mut self.tracer;
            script.resize(draws.len(), 0);
            let Some(last) = (0..draws.len()).rfind(|&it| script[it] + 1 < draws[it].0) else {
                break;
            };
            if count == MOST_OUTCOMES {
                self.lens.doubt(Doubt::at(DoubtKind::Chance, &self.lens.story.code, draws[last].1));
                break;
            }
            script.truncate(last + 1);
            script[last] += 1;
        }
        self.tracer.is_beginning = false;
        Ok(())
    }

    fn prepare(&mut self, task: Task) -> (FunctionId, Vec<Value>) {
        let story = self.lens.story;
        let Move { deed, values } = match task {
            Task::Begin => return (story.rules.begin, Vec::new()),
            Task::CloseTurn => return (story.rules.close_turn, Vec::new()),
            Task::Make(made) => &**made,
        };
        let (form, typed) = (&story.forms[deed.form as usize], &mut self.tracer.typed);
        let mut lists = form.lengths.map(|length| vec![NONE; length]);
        for (slot, (given, &(sort, place))) in values.iter().zip(&form.values).enumerate() {
            let value = match given {
                Given::Number(value) | Given::Way(value) => *value,
                Given::Text(text) | Given::Answer(text) => self.machine.new_text(text),
            };
            typed.texts.extend(matches!(given, Given::Text(_)).then_some((value, slot)));
            if deed.form == BARE_LINE {
                return (
                    story.rules.type_line,
                    vec![value, matches!(given, Given::Answer(_)).into()],
                );
            }
            lists[sort as usize][place] = value;
        }
        let (record, places) = story.action;
        let [target, item, tool] = deed.things;
        let mut fields: Vec<_> =
            places.into_iter().zip([form.verb, deed.actor, target, item, tool]).collect();
        for (index, list) in lists.iter().enumerate().filter(|(_, list)| !list.is_empty()) {
            let list = self.machine.new_list(list);
            fields.push((places[5 + index], list));
            let slots = form.values.iter().enumerate();
            let slots = slots.filter(|(_, it)| it.0 as usize == index && it.0 != Sort::Way);
            typed.listed.extend(slots.map(|(slot, it)| (list, it.1 as Value, slot)));
        }
        let line = self.machine.new_text(&story.strange_word);
        typed.texts.extend(form.is_command.then_some((line, WHOLE_LINE)));
        (story.rules.make_move, vec![self.machine.new_record(record, &fields), line])
    }

    /// A refused command costs a turn only if it changed something, even something that nothing reads.
    fn weigh_refusal(&mut self) {
        let code = &self.lens.story.code;
        if !self.lens.meets(Need::Time) {
            return;
        }
        for index in 0..self.tracer.marks.len() {
            let function = code.function_at(self.tracer.marks[index] as usize);
            if code.image().functions[function as usize].effect == Power::Changes
                && self.cleared.insert(function)
            {
                for class in code
                    .written_by(function)
                    .into_iter()
                    .filter(|it| *it < Class::Holders && !self.lens.story.bookkeeping.contains(it))
                {
                    self.tracer.need(Need::Class(class));
                    self.tracer.need(Need::Changes(class));
                }
            }
        }
    }

    fn effect(&mut self, view: &View, by: Option<Arc<Move>>) -> Effect {
        let variables = &self.lens.variables;
        let written = self.tracer.writes.iter().map(|&(var, at)| Write {
            var,
            old: view.get(var),
            value: self.now(view, var),
            at,
        });
        let is_change = |it: &Write| it.value != it.old && variables.minds_change(it.var);
        let writes: Vec<_> = written.filter(is_change).collect();
        let mut marks = self.tracer.marks.clone();
        marks.sort_unstable();
        marks.dedup();
        let parts = writes.iter().map(|write| fingerprint(write.var, write.value) as u64);
        let key = parts
            .chain(marks.iter().map(|&mark| scramble(!u64::from(mark))))
            .fold(0, u64::wrapping_add);
        let by_chance =
            !self.tracer.draws.is_empty() || writes.iter().any(|write| write.var == TALLIES);
        Effect { by, writes, marks, key, cost: self.tracer.cost, by_chance }
    }

    /// The value that a run has left in a variable.
    fn now(&self, view: &View, var: Var) -> Value {
        let values = &self.lens.values;
        if var >= CLOCK {
            return self.lens.read(&self.machine, var);
        }
        let mut rows = values.items(view.get(var)).as_chunks::<3>().0.to_vec();
        let added = if var == TIMERS { &self.tracer.scheduled } else { &self.tracer.tallied };
        for &[key, owner] in added {
            match rows.binary_search_by_key(&[key, owner], |row| [row[0], row[1]]) {
                Ok(at) => rows[at][2] += 1,
                Err(at) => rows.insert(at, [key, owner, 1]),
            }
        }
        if var == TIMERS {
            let clock = self.machine.get(Place::Clock);
            rows.retain_mut(|[timer, owner, left]| {
                self.machine.timer(*timer, *owner).map(|due| *left = due - clock).is_some()
            });
        }
        values.of_items(rows.as_flattened())
    }
}

impl Lens<'_> {
    /// What a machine has in a variable other than the timers and tallies.
    pub fn read(&self, machine: &Machine, var: Var) -> Value {
        let (place, ty) = self.variables.place(var);
        let value = machine.get(place);
        ty.map_or(value, |ty| self.values.freeze(&self.story.code, machine, value, ty))
    }
}
