//! The story as a graph: its states, and the steps that lead from one to another.

mod choices;
mod effect;
pub mod focus;
mod memo;
mod probes;
mod queries;
mod runner;
pub mod state;
mod tracer;
mod typed;
mod values;
pub mod variables;

use std::sync::Arc;

use advc_vm::game::Ending;
use advc_vm::image::{FunctionId, NONE, Value};
pub use choices::Breadth;
pub use effect::{Effect, Write};
pub use probes::{Probe, Seeking};
pub use runner::Task;
use rustc_hash::FxHashMap;

use self::focus::Lens;
use self::memo::Memo;
use self::queries::{Answer, Query};
use self::runner::Runner;
use self::state::{Hash, State, View};
use crate::budget::{Deadline, Halt};
use crate::code::access::Class;
use crate::moves::{Given, Move};

/// What a look in the memo costs, in instructions, and how much work is done between visits to the shared fuel.
const LOOKUP_WORK: i64 = 20;
const UNBILLED_WORK: i64 = 50_000;

/// One command, and the end of the turn after it.
#[derive(Clone)]
pub struct Step {
    pub action: Arc<Effect>,
    pub turn: Arc<Effect>,
    /// Of the state that it leads to.
    pub hash: Hash,
    pub room: Value,
    pub ending: Option<Ending>,
}

impl Step {
    /// What the command changed, less the cost that the end of the turn has collected.
    pub fn deeds(&self) -> impl Iterator<Item = &Write> {
        let is_collected = |write: &Write| {
            self.turn.writes.iter().any(|it| (it.var, it.value) == (write.var, write.old))
        };
        self.action.writes.iter().filter(move |write| !is_collected(write))
    }

    /// Whether the command did no more than let time pass.
    pub fn is_idle(&self) -> bool {
        self.deeds().next().is_none()
    }

    pub fn is_by_chance(&self) -> bool {
        self.action.by_chance || self.turn.by_chance
    }

    pub fn marks(&self) -> impl Iterator<Item = u32> {
        self.action.marks.iter().chain(&self.turn.marks).copied()
    }
}

/// One thread's way into the story. It is always at some state, which its view holds.
pub struct Model<'a> {
    pub lens: &'a Lens<'a>,
    pub view: View<'a>,
    pub deadline: Deadline,
    pub runner: Runner<'a>,
    memo: Memo<Query, Arc<Answer>>,
    affinities: FxHashMap<[Value; 2], Value>,
    player: variables::Var,
    is_working: bool,
}

impl<'a> Model<'a> {
    pub fn new(lens: &'a Lens<'a>, deadline: Deadline) -> Model<'a> {
        Model {
            lens,
            deadline,
            view: View::new(&lens.variables),
            runner: Runner::new(lens),
            memo: Memo::new(lens.variables.initial.len()),
            affinities: FxHashMap::default(),
            is_working: false,
            player: lens.variables.span(Class::Global(lens.story.player)).start,
        }
    }

    pub fn bytes(&self) -> usize {
        self.memo.bytes()
    }

    pub fn player(&self) -> Value {
        self.view.get(self.player)
    }

    pub fn room(&self) -> Value {
        self.view.outwards(self.player()).last().unwrap_or(NONE)
    }

    /// One answer may be made of others, and then depends on all that they read.
    fn answer(&mut self, query: Query) -> Result<Arc<Answer>, Halt> {
        self.runner.work += LOOKUP_WORK;
        if self.runner.work > UNBILLED_WORK
            && let Some(fuel) = self.lens.fuel.get()
        {
            fuel.burn(std::mem::take(&mut self.runner.work))?;
        }
        let (is_inner, reads) = (self.is_working, &mut self.runner.reads);
        if let Some(answer) =
            self.memo.get(&query, &self.view, |var| reads.extend(is_inner.then_some(var)))
        {
            return Ok(answer.clone());
        }
        self.deadline.check()?;
        let start = if is_inner { reads.len() } else { 0 };
        reads.truncate(start);
        self.is_working = true;
        let answer = self.work_out(&query).map(Arc::new);
        self.is_working = is_inner;
        // Needs are gathered from a whole answer, so that the search starts again less often.
        if !is_inner && !self.runner.tracer.needs.is_empty() {
            return Err(Halt::Needs(std::mem::take(&mut self.runner.tracer.needs)));
        }
        self.memo.insert(query, &self.view, &self.runner.reads[start..], answer.clone()?);
        answer
    }

    /// The list that one of the library's functions gives.
    pub fn list(
        &mut self,
        function: FunctionId,
        arguments: [Value; 2],
    ) -> Result<Vec<Value>, Halt> {
        Ok(self.answer(Query::Ask(function, arguments))?.values.clone())
    }

    fn ask(&mut self, function: FunctionId, arguments: [Value; 2]) -> Result<Value, Halt> {
        Ok(self.answer(Query::Ask(function, arguments))?.values.first().copied().unwrap_or(NONE))
    }

    /// The ways that the story can begin.
    pub fn beginnings(&mut self) -> Result<Vec<Step>, Halt> {
        self.view.load(&State::default());
        let mut steps = Vec::new();
        for effect in &self.answer(Query::Begin)?.effects {
            self.finish(effect, &mut steps)?;
        }
        Ok(steps)
    }

    /// Adds the steps that start with a command's effect: one for each way that the turn can end.
    pub fn finish(&mut self, action: &Arc<Effect>, steps: &mut Vec<Step>) -> Result<(), Halt> {
        let start = self.view.mark();
        self.apply(action);
        let middle = self.view.mark();
        for turn in &self.answer(Query::CloseTurn)?.effects {
            self.apply(turn);
            let ending = match self.ask(self.lens.story.rules.verdict, [NONE; 2])? {
                NONE => None,
                1.. => Some(Ending::Won),
                0 => Some(Ending::Other),
                _ => Some(Ending::Lost),
            };
            let (hash, room) = (self.view.hash(), self.room());
            steps.push(Step { action: action.clone(), turn: turn.clone(), hash, room, ending });
            self.view.revert(middle);
        }
        self.view.revert(start);
        Ok(())
    }

    pub fn steps(&mut self, breadth: Breadth) -> Result<Vec<Step>, Halt> {
        let mut steps = Vec::new();
        for action in self.actions(breadth)? {
            self.finish(&action, &mut steps)?;
        }
        Ok(steps)
    }

    /// The steps that a step's command would lead to from here. There are none if it cannot be typed.
    pub fn repeat(&mut self, step: &Step) -> Result<Vec<Step>, Halt> {
        match &step.action.by {
            Some(made) => self.make(made),
            None => self.beginnings(),
        }
    }

    pub fn make(&mut self, made: &Arc<Move>) -> Result<Vec<Step>, Halt> {
        let mut steps = Vec::new();
        if self.can_type(made.deed)? {
            // Text that is not on offer here would be a guess, such as a code that is yet to be discovered.
            let has_text = made.values.iter().any(|it| matches!(it, Given::Text(_)));
            let offered = has_text.then(|| self.answer(Query::Deed(made.deed))).transpose()?;
            for action in &self.answer(Query::Move(made.clone()))?.effects {
                if offered
                    .as_ref()
                    .is_none_or(|it| it.effects.iter().any(|effect| effect.key == action.key))
                {
                    self.finish(action, &mut steps)?;
                }
            }
        }
        Ok(steps)
    }

    fn apply(&mut self, effect: &Effect) {
        effect.writes.iter().for_each(|write| self.view.set(write.var, write.value));
    }

    pub fn take(&mut self, step: &Step) {
        self.apply(&step.action);
        self.apply(&step.turn);
    }

    /// Goes back to the beginning, and takes some steps.
    pub fn go(&mut self, steps: &[Step]) {
        self.view.revert(0);
        steps.iter().for_each(|step| self.take(step));
    }

    /// The state that a step leads to.
    pub fn after(&mut self, step: &Step) -> State {
        let mark = self.view.mark();
        self.take(step);
        let state = self.view.state();
        self.view.revert(mark);
        state
    }
}
