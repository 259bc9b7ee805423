//! Runs the library's rules on the machine, from the state in a view, and gives what came of it.

use std::sync::Arc;

use advc_vm::image::{Effect as Power, FunctionId, NONE, Type, Value};
use advc_vm::{Machine, Place};
use rustc_hash::FxHashSet;

use super::effect::{Closing, Effect, Write, key};
use super::focus::{Lens, Luck, Need};
use super::state::{View, scramble};
use super::tracer::Tracer;
use super::typed::WHOLE_LINE;
use super::variables::{Access, CLOCK, TALLIES, TIMERS, Var};
use crate::code::access::Class;
use crate::moves::{BARE_LINE, Given, Move, Sort};
use crate::{Doubt, DoubtKind};

/// The most ways that chance can take one command or one turn.
const MOST_OUTCOMES: usize = 4096;
/// The most loose truths that one run may read, since each doubles the work.
const MOST_LOOSE: usize = 6;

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
    /// What the machine has in each variable, and the view's changes that led to that.
    loaded: Vec<Value>,
    changes: Vec<(Var, [Value; 2])>,
    pub tracer: Tracer<'a>,
    /// All that runs have read since this was last cleared.
    pub reads: Vec<Var>,
    /// The instructions that have been run since this was last cleared.
    pub work: i64,
    /// What moves are given to in place of being made, to see whether they could matter.
    pub sieve: Option<FunctionId>,
    /// The story's functions that are known to change nothing unseen.
    cleared: FxHashSet<FunctionId>,
}

impl<'a> Runner<'a> {
    pub fn new(lens: &'a Lens<'a>) -> Runner<'a> {
        let seed = if let Luck::Seeded(seed) = lens.luck { seed } else { 0 };
        let (machine, tracer) =
            (Machine::new(lens.story.program().clone(), seed), Tracer::new(lens));
        let (changes, reads, cleared) = Default::default();
        Runner {
            lens,
            machine,
            work: 0,
            sieve: None,
            loaded: lens.variables.initial.clone(),
            changes,
            tracer,
            reads,
            cleared,
        }
    }

    /// Puts the machine in the view's state.
    fn load(&mut self, view: &View) {
        let Lens { variables, values, story, .. } = self.lens;
        let before = [TIMERS, TALLIES, CLOCK].map(|var| self.loaded[var as usize]);
        let was = |var: Var| before[var as usize];
        let mut changed = view.catch_up(&mut self.changes);
        changed.retain(|&var| {
            std::mem::replace(&mut self.loaded[var as usize], view.get(var)) != view.get(var)
                && var >= CLOCK
        });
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
    ) -> Option<T> {
        self.load(view);
        let mark = self.machine.begin_turn();
        self.tracer.begin_run();
        let (function, arguments) = call(self);
        let result = self.machine.call_observed(function, &arguments, &mut self.tracer);
        // A sieve runs code with none of the checks that guard it, so a fault there is no command's.
        let seen = result
            .map(|result| look(self, result))
            .map_err(|fault| self.sieve.is_none().then(|| self.lens.note_fault(fault)));
        self.machine.rollback(mark);
        self.reads.extend(&self.tracer.reads);
        self.work += i64::from(self.tracer.cost);
        seen.ok()
    }

    /// Checks that some work would come to the same with other values of the loose truths that it has just read.
    fn check_loose(
        &mut self,
        view: &mut View,
        settled: &mut Vec<Var>,
        expected: u64,
        work: &mut impl FnMut(&mut Self, &View) -> u64,
    ) {
        let before = settled.len();
        for var in std::mem::take(&mut self.tracer.loose) {
            if settled.contains(&var) || !self.tracer.needs.is_empty() {
                continue;
            }
            settled.push(var);
            let mark = view.mark();
            view.set(var, 1 - view.get(var));
            if settled.len() <= MOST_LOOSE && work(self, view) == expected {
                self.check_loose(view, settled, expected, work);
            } else {
                self.tracer.needs.extend(self.lens.remedy(var, false));
            }
            view.revert(mark);
        }
        self.tracer.loose.clear();
        settled.truncate(before);
    }

    /// Puts a question to the library. A result that is not a list is given as a list of one.
    pub fn ask(
        &mut self,
        view: &mut View,
        function: FunctionId,
        arguments: &[Value],
    ) -> Vec<Value> {
        let (code, values) = (&self.lens.story.code, &self.lens.values);
        let signature = code.image().functions[function as usize];
        let look = |runner: &mut Self, result| match signature.result.map(|ty| code.plain_type(ty))
        {
            Some(Type::List(element)) => {
                let items = runner.machine.items(result).iter();
                items.map(|&item| values.freeze(code, &runner.machine, item, element)).collect()
            }
            _ => vec![result],
        };
        let call = |_: &mut Self| (function, arguments[..signature.parameters.into()].to_vec());
        let ask = |runner: &mut Self, view: &View| runner.run(view, call, look).unwrap_or_default();
        let answer: Vec<_> = ask(self, view);
        let digest = |answer: &[Value]| {
            answer.iter().fold(0, |sum, &item| scramble(sum ^ u64::from(item as u32)))
        };
        self.check_loose(view, &mut Vec::new(), digest(&answer), &mut |runner, view| {
            digest(&ask(runner, view))
        });
        answer
    }

    /// Does a task once for each way that chance can take it, and gives the effects. `visit` sees each run.
    pub fn perform(
        &mut self,
        view: &mut View,
        task: Task,
        mut visit: impl FnMut(&Tracer),
    ) -> Vec<Effect> {
        let effects = self.gamble(view, task, &mut visit);
        if !self.tracer.loose.is_empty() {
            let expected = self.digest(&effects);
            self.check_loose(view, &mut Vec::new(), expected, &mut |runner, view| {
                let effects = runner.gamble(view, task, &mut visit);
                runner.digest(&effects)
            });
        }
        effects.into_iter().flatten().collect()
    }

    /// Stands for all that the outcomes do to the state, for the landmarks that they pass, and for any fault.
    fn digest(&self, effects: &[Option<Effect>]) -> u64 {
        let is_landmark =
            |&&mark: &&u32| self.lens.story.landmarks.binary_search(&(mark as usize)).is_ok();
        let digest = |effect: &Effect| key(&effect.writes, effect.marks.iter().filter(is_landmark));
        effects.iter().fold(0, |sum, effect| scramble(sum ^ effect.as_ref().map_or(1, digest)))
    }

    /// An outcome that faults has no effect.
    fn gamble(
        &mut self,
        view: &View,
        task: Task,
        visit: &mut impl FnMut(&Tracer),
    ) -> Vec<Option<Effect>> {
        self.tracer.script.clear();
        self.tracer.is_beginning = matches!(task, Task::Begin);
        let by = if let Task::Make(by) = task { Some(by) } else { None };
        let mut effects = Vec::new();
        loop {
            let look = |runner: &mut Self, result| {
                let was_refused = by.is_some() && result == 1;
                let closing = match runner.lens.is_partial
                    && runner.sieve.is_none()
                    && !matches!(task, Task::Begin)
                {
                    true => runner.close(by.is_some(), was_refused)?,
                    false => Closing::default(),
                };
                if was_refused && !runner.lens.is_partial {
                    runner.weigh_refusal();
                }
                Some(Effect { closing, ..runner.effect(view, by.cloned()) })
            };
            effects.push(self.run(view, |runner| runner.prepare(task), look).flatten());
            visit(&self.tracer);
            let Tracer { script, draws, .. } = &mut self.tracer;
            script.resize(draws.len(), 0);
            let Some(last) = (0..draws.len()).rfind(|&it| script[it] + 1 < draws[it].0) else {
                break;
            };
            if effects.len() == MOST_OUTCOMES {
                self.lens.doubt(Doubt::at(DoubtKind::Chance, &self.lens.story.code, draws[last].1));
                break;
            }
            script.truncate(last + 1);
            script[last] += 1;
        }
        self.tracer.is_beginning = false;
        effects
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
        (
            self.sieve.unwrap_or(story.rules.make_move),
            vec![self.machine.new_record(record, &fields), line],
        )
    }

    /// Ends the turn at no cost, if it is still open. A fault there would take the whole command back.
    fn close(&mut self, is_open: bool, was_refused: bool) -> Option<Closing> {
        let story = self.lens.story;
        let turns = self.machine.get(Place::Global(story.owed));
        self.machine.put(Place::Global(story.owed), 0);
        let mut verdict = NONE;
        if !self.tracer.writes.is_empty() {
            if is_open {
                self.machine.call_observed(story.rules.close_turn, &[], &mut self.tracer).ok()?;
            }
            verdict =
                self.machine.call_observed(story.rules.verdict, &[], &mut self.tracer).ok()?;
        }
        Some(Closing { turns, verdict: (verdict != NONE).then_some(verdict), was_refused })
    }

    /// A refused command costs a turn only if it changed something, even something that nothing reads.
    fn weigh_refusal(&mut self) {
        let code = &self.lens.story.code;
        if !self.lens.meets(Need::Time) || self.lens.luck != Luck::Any {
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
        let mut writes = Vec::new();
        for index in 0..self.tracer.writes.len() {
            let (var, at) = self.tracer.writes[index];
            let (old, value) = (view.get(var), self.now(view, var));
            // In a partial state the old value may be only a stand-in.
            match (value != old || self.lens.is_partial).then(|| self.lens.variables.change(var)) {
                Some(Access::Kept) => writes.push(Write { var, old, value, at }),
                Some(Access::Clash) => self.tracer.needs.extend(self.lens.remedy(var, true)),
                _ => {}
            }
        }
        let mut marks = self.tracer.marks.clone();
        marks.sort_unstable();
        marks.dedup();
        let is_plain =
            by.as_ref().is_some_and(|it| self.lens.story.forms[it.deed.form as usize].is_plain);
        let by_chance =
            !self.tracer.draws.is_empty() || writes.iter().any(|write| write.var == TALLIES);
        Effect {
            by,
            key: key(&writes, &marks),
            writes,
            marks,
            cost: self.tracer.cost >> u8::from(is_plain),
            by_chance,
            closing: Closing::default(),
        }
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
        let value = self.variables.simplify(var, machine.get(place));
        ty.map_or(value, |ty| self.values.freeze(&self.story.code, machine, value, ty))
    }
}
