//! Looks outwards from a state for the nearest milestone.
//!
//! It goes on only from states that show something that no earlier one did, so its work grows with the number
//! of things that can change, and not with the number of ways to combine them.

use std::collections::VecDeque;

use advc_vm::game::Ending;
use advc_vm::image::{NONE, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::milestones::{self, Milestone, Milestones, Outlook};
use crate::budget::{Halt, Limits, Progress};
use crate::model::state::State;
use crate::model::variables::{CLOCK, TALLIES, TIMERS, Var};
use crate::model::{Breadth, Model, Step};

/// How hard a scout looks. Each level does all that the one before does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Each change is followed up once.
    Glance,
    /// Each change is carried to every room, and it waits in each.
    Fetch,
    /// It also puts things down.
    Shed,
    /// It tries every command, and many more numbers and texts.
    Everything,
    /// It follows up every pair of changes.
    Pairs,
}

/// How long it waits in each room for something to come by.
const PATIENCE: Value = 12;
/// In place of a variable: how many things have been put away, or how many turns have been waited.
const SHED: Var = Var::MAX;
const WAITED: Var = Var::MAX - 1;

/// What a node and a sign cost, with room for their tables to double.
const NODE_BYTES: usize = 500;
const SIGN_BYTES: usize = 50;

/// Steps that lead to milestones.
pub struct Lead {
    pub steps: Vec<Step>,
    pub milestones: Vec<Milestone>,
    pub is_risky: bool,
}

struct Node {
    parent: usize,
    step: Option<Step>,
    /// What its commands have changed since the scout set out.
    changes: Vec<(Var, Value)>,
    shed: Value,
    waited: Value,
}

pub struct Scout<'a> {
    level: Level,
    achieved: &'a mut Milestones,
    /// Steps that reach these are not taken.
    shunned: &'a Milestones,
    nodes: Vec<Node>,
    queue: VecDeque<(usize, State)>,
    met: FxHashSet<[(Var, Value); 2]>,
    /// How many values of each number, text or list have been followed up.
    variety: FxHashMap<Var, usize>,
    fallback: Option<Lead>,
}

impl<'a> Scout<'a> {
    pub fn new(level: Level, achieved: &'a mut Milestones, shunned: &'a Milestones) -> Scout<'a> {
        let nodes = vec![Node { parent: 0, step: None, changes: Vec::new(), shed: 0, waited: 0 }];
        let (queue, met, variety) = Default::default();
        Scout { level, achieved, shunned, nodes, queue, met, variety, fallback: None }
    }

    /// The nearest safe lead, or else the nearest risky one.
    pub fn search(
        mut self,
        model: &mut Model,
        start: &State,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Option<Lead>, Halt> {
        self.queue.push_back((0, start.clone()));
        let most_nodes = if self.level == Level::Pairs { 200_000 } else { 30_000 };
        while let Some((node, state)) = self.queue.pop_front().filter(|it| it.0 < most_nodes) {
            model.deadline.check()?;
            let queued = self.queue.len() * size_of_val(&*state.differences);
            let own = self.nodes.len() * NODE_BYTES + self.met.len() * SIGN_BYTES + queued;
            limits.check_memory(own + model.bytes() + model.lens.values.bytes())?;
            progress.count(1);
            model.view.load(&state);
            if let Some(lead) = self.expand(model, node)? {
                return Ok(Some(lead));
            }
        }
        Ok(self.fallback)
    }

    fn expand(&mut self, model: &mut Model, node: usize) -> Result<Option<Lead>, Halt> {
        let checkpoints = model.list(model.lens.story.rules.checkpoints, [NONE; 2])?;
        let fresh = self.fresh(checkpoints.into_iter().map(Milestone::Checkpoint));
        if !fresh.is_empty() {
            return Ok(Some(self.lead(node, None, fresh, false)));
        }
        let breadth = match self.level {
            Level::Glance => Breadth::Likely,
            Level::Fetch | Level::Shed if self.nodes[node].changes.len() > 1 => Breadth::Likely,
            Level::Fetch | Level::Shed => Breadth::Plausible,
            Level::Everything | Level::Pairs => Breadth::All,
        };
        let mut steps = Vec::new();
        for action in model.actions(breadth)? {
            let outlook = Outlook::of(model, &action.writes);
            let may_follow = self.level >= Level::Shed || !outlook.puts_away;
            if !may_follow
                && action.marks.iter().all(|&mark| self.achieved.contains(&Milestone::Code(mark)))
            {
                continue;
            }
            model.finish(&action, &mut steps)?;
            for step in steps.drain(..) {
                let fresh = self.fresh(milestones::of_step(model, &step, outlook.puts_away));
                match step.ending {
                    Some(Ending::Won) => {
                        return Ok(Some(self.lead(node, Some(step), fresh, false)));
                    }
                    Some(_) => {}
                    None if fresh.is_empty() => self.follow(model, node, step, outlook.puts_away),
                    None => {
                        if let Some(lead) =
                            self.weigh(model, node, step, fresh, outlook.is_risky)?
                        {
                            return Ok(Some(lead));
                        }
                    }
                }
            }
        }
        Ok(None)
    }

    fn fresh(&self, milestones: impl Iterator<Item = Milestone>) -> Vec<Milestone> {
        milestones.filter(|milestone| !self.achieved.contains(milestone)).collect()
    }

    /// Decides what to do with a step that reaches new milestones.
    fn weigh(
        &mut self,
        model: &mut Model,
        node: usize,
        step: Step,
        fresh: Vec<Milestone>,
        is_risky: bool,
    ) -> Result<Option<Lead>, Halt> {
        let is_own = |milestone: &Milestone| !matches!(milestone, Milestone::Code(mark) if step.turn.marks.contains(mark));
        if step.is_idle() && fresh.iter().all(is_own) {
            // The command is not worth a turn, but the story may be answering to how things have been arranged.
            if self.level > Level::Glance && self.nodes[node].changes.len() > 1 {
                let lead = self.lead(node, None, fresh, false);
                return Ok((!self.is_shunned(&step, model)).then_some(lead));
            }
            self.achieved.extend(fresh);
            self.follow(model, node, step, false);
            return Ok(None);
        }
        if fresh.iter().any(|milestone| self.shunned.contains(milestone)) {
            return Ok(None);
        }
        if !is_risky && can_return(model, &step)? {
            return Ok(Some(self.lead(node, Some(step), fresh, false)));
        }
        if self.fallback.is_none() {
            self.fallback = Some(self.lead(node, Some(step), fresh, true));
        }
        Ok(None)
    }

    fn is_shunned(&self, step: &Step, model: &Model) -> bool {
        milestones::of_step(model, step, false)
            .any(|it| self.shunned.contains(&it) && !self.achieved.contains(&it))
    }

    fn lead(
        &self,
        node: usize,
        last: Option<Step>,
        milestones: Vec<Milestone>,
        is_risky: bool,
    ) -> Lead {
        let nodes = std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent));
        let mut steps: Vec<_> =
            last.into_iter().chain(nodes.map_while(|node| self.nodes[node].step.clone())).collect();
        steps.reverse();
        Lead { steps, milestones, is_risky }
    }

    /// Queues the state that a step leads to, if it shows anything new.
    fn follow(&mut self, model: &mut Model, node: usize, step: Step, puts_away: bool) {
        if step.hash == model.view.hash() || (puts_away && self.level < Level::Shed) {
            return;
        }
        let parent = &self.nodes[node];
        let shed = parent.shed + Value::from(puts_away);
        let waited = if step.is_idle() { parent.waited + 1 } else { 0 };
        let is_books = |var| model.lens.is_bookkeeping(var);
        let made: Vec<_> = step
            .deeds()
            .map(|it| (it.var, it.value))
            .filter(|it| it.0 != TALLIES && !is_books(it.0))
            .collect();
        let mut changes = parent.changes.clone();
        changes.retain(|change| made.iter().all(|it| it.0 != change.0));
        let carried = changes.len();
        changes.extend(&made);

        let place = (Var::MAX, if self.level == Level::Glance { NONE } else { step.room });
        let mut signs: Vec<_> = made.iter().map(|&change| [change, place]).collect();
        if waited > 0 {
            let timed = step.turn.writes.iter().filter(|it| it.var != TALLIES && !is_books(it.var));
            signs.extend(timed.map(|write| [(write.var, write.value), (Var::MAX, NONE)]));
        }
        if self.level > Level::Glance {
            signs
                .extend([(SHED, shed), (WAITED, waited.min(PATIENCE))].map(|count| [count, place]));
            // Where things were put down matters nearby, and seldom elsewhere.
            let is_portable = |&&(var, value): &&(Var, Value)| {
                self.level > Level::Shed
                    || shed == 0
                    || value == model.player() && model.lens.variables.held(var).is_some()
            };
            signs.extend(
                changes[..carried].iter().filter(is_portable).map(|&change| [change, place]),
            );
        }
        if self.level == Level::Pairs {
            signs.extend(made.iter().flat_map(|&one| {
                changes.iter().map(move |&other| [one.min(other), one.max(other)])
            }));
        }
        let mut is_new = false;
        for sign in signs {
            is_new |= self.admits(model, sign);
        }
        if is_new {
            self.queue.push_back((self.nodes.len(), model.after(&step)));
            self.nodes.push(Node { parent: node, step: Some(step), changes, shed, waited });
        }
    }

    /// Whether a sign is new. A counter would always be, so only so many of its values are.
    fn admits(&mut self, model: &Model, sign: [(Var, Value); 2]) -> bool {
        let most = match self.level {
            Level::Glance => 24,
            Level::Fetch | Level::Shed => 400,
            Level::Everything | Level::Pairs => 20_000,
        };
        self.met.insert(sign)
            && sign
                .iter()
                .filter(|it| it.0 < WAITED && model.lens.variables.is_open_ended(it.0))
                .all(|&(var, _)| {
                    let count = self.variety.entry(var).or_default();
                    *count += 1;
                    *count <= if matches!(var, TIMERS | CLOCK) { most.min(2_000) } else { most }
                })
    }
}

/// Whether a step stays in the room, or some one step would then come back to it.
pub fn can_return(model: &mut Model, step: &Step) -> Result<bool, Halt> {
    let (room, mark) = (model.room(), model.view.mark());
    if step.room == room {
        return Ok(true);
    }
    model.take(step);
    let returns = model.steps(Breadth::Bare)?.iter().any(|back| back.room == room);
    model.view.revert(mark);
    Ok(returns)
}
