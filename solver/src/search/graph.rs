//! Visits every state that can be reached, breadth first and on every core.

use std::collections::VecDeque;

use advc_vm::game::Ending;
use advc_vm::image::{NONE, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reached;
use super::blame::{self, TIME};
use crate::budget::{Halt, Limits, Progress, Shortage};
use crate::model::focus::Lens;
use crate::model::state::{Hash, State};
use crate::model::{Breadth, Model, Step};
use crate::threads::share;

pub type Node = u32;

/// In place of a node: the story has been won.
const WON: Node = Node::MAX;
/// In place of a node: the story has ended otherwise, or has yet to begin.
const OUTSIDE: Node = Node::MAX - 1;

/// How many states are shared out at once, and the fewest that are worth sharing.
const BATCH: usize = 2048;
const LEAST_SHARED: usize = 8;
/// What a node and an edge cost, with room for their tables to double and for reversing the edges.
const NODE_BYTES: usize = 170;
const EDGE_BYTES: usize = 20;

#[derive(Default)]
pub struct Graph {
    hashes: Vec<Hash>,
    nodes: FxHashMap<Hash, Node>,
    parents: Vec<Node>,
    /// Where each expanded node's edges end. The other nodes come after those.
    edge_ends: Vec<usize>,
    /// The node that each leads to, and a number for what it does.
    edges: Vec<(Node, u32)>,
    /// The first node from which one step wins.
    winner: Option<Node>,
    /// The first node at which each invariant fails.
    pub broken: Vec<(Value, Node)>,
    pub reached: Reached,
    pub shortage: Option<Shortage>,
}

struct Expansion {
    /// With the state, unless it was known already.
    steps: Vec<(Hash, Option<Ending>, u32, Option<State>)>,
    broken: Vec<Value>,
}

/// The step that turns a game that could be won into one that cannot.
pub struct Blunder {
    pub from: Node,
    pub to: Node,
    /// Merely letting a turn pass would have lost it too.
    pub is_late: bool,
}

impl Graph {
    /// Explores from the states that some steps lead to, each taken from its own state.
    pub fn explore(
        lens: &Lens,
        starts: Vec<(State, Step)>,
        limits: Limits,
        is_enough: impl Fn(&Graph) -> bool,
        progress: &Progress,
    ) -> Result<Graph, Halt> {
        let mut models: Vec<_> =
            (0..limits.threads).map(|_| Model::new(lens, limits.deadline)).collect();
        let (mut graph, mut queue) = (Graph::default(), VecDeque::new());
        for (state, step) in starts {
            models[0].view.load(&state);
            graph.reached.note(&step);
            graph.link(
                OUTSIDE,
                (step.hash, step.ending, TIME, Some(models[0].after(&step))),
                &mut queue,
            );
        }
        while !(queue.is_empty() || is_enough(&graph)) {
            let state_bytes =
                queue.back().map_or(0, |it| size_of_val(&*it.differences)) + 3 * size_of::<State>();
            let bytes = graph.hashes.len() * NODE_BYTES
                + graph.edges.len() * EDGE_BYTES
                + queue.len() * state_bytes;
            if bytes + lens.values.bytes() + models.iter().map(Model::bytes).sum::<usize>()
                > limits.bytes
            {
                graph.shortage = Some(Shortage::Memory);
                break;
            }
            // Small batches at first, so that little is lost if time runs out in a slow story.
            let batch: Vec<_> =
                queue.drain(..queue.len().min(BATCH).min(LEAST_SHARED + graph.len() / 4)).collect();
            let expansions = match limits
                .deadline
                .check()
                .and_then(|()| graph.expand_all(&mut models, &batch))
            {
                Err(Halt::Short(shortage)) => {
                    graph.shortage = Some(shortage);
                    break;
                }
                expansions => expansions?,
            };
            progress.count(batch.len());
            expansions.into_iter().for_each(|expansion| graph.add(expansion, &mut queue));
        }
        Ok(graph)
    }

    fn expand_all(
        &mut self,
        models: &mut [Model],
        batch: &[State],
    ) -> Result<Vec<Expansion>, Halt> {
        let helpers = if batch.len() < LEAST_SHARED { 1 } else { models.len() };
        let workers = models[..helpers]
            .iter_mut()
            .map(|model| (model, Reached::default(), FxHashSet::default()));
        let mut workers: Vec<_> = workers.collect();
        let expansions = share(&mut workers, batch, |(model, reached, met), state| {
            self.expand(model, state, reached, met)
        })?;
        workers.into_iter().for_each(|worker| self.reached.extend(worker.1));
        Ok(expansions)
    }

    /// `met` has the states that this thread has passed on already, earlier in the batch.
    fn expand(
        &self,
        model: &mut Model,
        state: &State,
        reached: &mut Reached,
        met: &mut FxHashSet<Hash>,
    ) -> Result<Expansion, Halt> {
        model.view.load(state);
        let broken = model.list(model.lens.story.rules.broken_invariants, [NONE; 2])?;
        let mut steps = Vec::new();
        for step in model.steps(Breadth::All)? {
            reached.note(&step);
            if step.hash != state.hash {
                let is_new = step.ending.is_none()
                    && !self.nodes.contains_key(&step.hash)
                    && met.insert(step.hash);
                steps.push((
                    step.hash,
                    step.ending,
                    blame::sort(model.lens, &step),
                    is_new.then(|| model.after(&step)),
                ));
            }
        }
        Ok(Expansion { steps, broken })
    }

    fn add(&mut self, expansion: Expansion, queue: &mut VecDeque<State>) {
        let (node, start) = (self.len() as Node, self.edges.len());
        for step in expansion.steps {
            let edge = self.link(node, step, queue);
            if !self.edges[start..].contains(&edge) {
                self.edges.push(edge);
            }
        }
        self.edge_ends.push(self.edges.len());
        for invariant in expansion.broken {
            if self.broken.iter().all(|known| known.0 != invariant) {
                self.broken.push((invariant, node));
            }
        }
    }

    fn link(
        &mut self,
        from: Node,
        (hash, ending, sort, state): (Hash, Option<Ending>, u32, Option<State>),
        queue: &mut VecDeque<State>,
    ) -> (Node, u32) {
        let to = match ending {
            Some(Ending::Won) => {
                self.winner.get_or_insert(from);
                WON
            }
            Some(_) => OUTSIDE,
            None => *self.nodes.entry(hash).or_insert_with(|| {
                self.hashes.push(hash);
                self.parents.push(from);
                queue.push_back(state.expect("the first step to reach a state brings it"));
                self.hashes.len() as Node - 1
            }),
        };
        (to, sort)
    }

    /// How many states have been expanded.
    pub fn len(&self) -> usize {
        self.edge_ends.len()
    }

    pub fn is_complete(&self) -> bool {
        self.len() == self.hashes.len()
    }

    pub fn has_win(&self) -> bool {
        self.winner.is_some()
    }

    pub fn hash(&self, node: Node) -> Hash {
        self.hashes[node as usize]
    }

    fn edges(&self, node: usize) -> &[(Node, u32)] {
        &self.edges
            [node.checked_sub(1).map_or(0, |before| self.edge_ends[before])..self.edge_ends[node]]
    }

    /// For each node, whether it leads to a win, or also to an unexpanded node if it is `hopeful`.
    fn prospects(&self, hopeful: bool) -> Vec<bool> {
        let inner = |node| {
            self.edges(node).iter().map(|edge| edge.0 as usize).filter(|&to| to < self.hashes.len())
        };
        let mut ends = vec![0; self.hashes.len() + 1];
        (0..self.len()).flat_map(inner).for_each(|to| ends[to] += 1);
        (1..ends.len()).for_each(|at| ends[at] += ends[at - 1]);
        let mut sources = vec![0; ends[self.hashes.len()]];
        for (from, to) in (0..self.len()).flat_map(|from| inner(from).map(move |to| (from, to))) {
            ends[to] -= 1;
            sources[ends[to]] = from as Node;
        }
        let is_goal = |node| {
            if node < self.len() {
                self.edges(node).iter().any(|edge| edge.0 == WON)
            } else {
                hopeful
            }
        };
        let mut leads: Vec<_> = (0..self.hashes.len()).map(is_goal).collect();
        let mut pending: Vec<_> = (0..leads.len()).filter(|&node| leads[node]).collect();
        while let Some(node) = pending.pop() {
            let sources = sources[ends[node]..ends[node + 1]].iter().map(|&source| source as usize);
            pending.extend(sources.filter(|&source| !std::mem::replace(&mut leads[source], true)));
        }
        leads
    }

    /// The nearest blunder of each sort, and the states that can be won. A story that may be lost as it begins has one from `OUTSIDE`.
    pub fn blunders(&self) -> (Vec<Blunder>, impl Fn(Hash) -> bool) {
        let winnable = self.prospects(false);
        let hopeful = if self.is_complete() { winnable.clone() } else { self.prospects(true) };
        let is_dead = |node: Node| hopeful.get(node as usize) == Some(&false);
        let starts = (0..self.hashes.len() as Node)
            .take_while(|&node| self.parents[node as usize] == OUTSIDE);
        let doomed = starts.filter(|&node| self.has_win() && is_dead(node)).take(1);
        let mut blunders: Vec<_> =
            doomed.map(|to| Blunder { from: OUTSIDE, to, is_late: false }).collect();
        let mut sorts = FxHashSet::default();
        for from in (0..self.len()).filter(|&node| winnable[node]) {
            let mut waits = self.edges(from).iter().filter(|edge| edge.1 == TIME).peekable();
            let is_late =
                waits.peek().is_some() && waits.all(|edge| edge.0 == OUTSIDE || is_dead(edge.0));
            for &(to, sort) in self.edges(from).iter().filter(|edge| is_dead(edge.0)) {
                if sorts.insert(if is_late { TIME } else { sort }) {
                    blunders.push(Blunder { from: from as Node, to, is_late });
                }
            }
        }
        (blunders, move |hash| self.nodes.get(&hash).is_some_and(|&node| winnable[node as usize]))
    }

    /// The shortest way from the beginning to a node, and then one more step. It leaves the model before that step.
    pub fn path(
        &self,
        model: &mut Model,
        node: Node,
        last: impl Fn(&Step) -> bool,
    ) -> Result<Vec<Step>, Halt> {
        let back = std::iter::successors(Some(node), |&it| self.parents.get(it as usize).copied());
        let mut nodes: Vec<_> = back.take_while(|&it| it != OUTSIDE).collect();
        let (mut path, mut steps) = (Vec::new(), model.beginnings()?);
        loop {
            let node = nodes.pop();
            let leads_on =
                |step: &Step| node.map_or_else(|| last(step), |node| step.hash == self.hash(node));
            let step = steps
                .into_iter()
                .filter(leads_on)
                .min_by_key(|step| (step.is_by_chance(), step.action.cost));
            let step = step.expect("the graph has this step");
            path.push(step.clone());
            if node.is_none() {
                return Ok(path);
            }
            model.take(&step);
            steps = model.steps(Breadth::All)?;
        }
    }

    pub fn path_to(&self, model: &mut Model, node: Node) -> Result<Vec<Step>, Halt> {
        self.path(model, self.parents[node as usize], |step| step.hash == self.hash(node))
    }

    pub fn path_to_win(&self, model: &mut Model) -> Result<Option<Vec<Step>>, Halt> {
        let wins = |step: &Step| step.ending == Some(Ending::Won);
        self.winner.map(|node| self.path(model, node, wins)).transpose()
    }
}
