//! Remembers results by what they read. The machine is deterministic, so a run in another state that agrees
//! on those few variables would come out the same.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::state::View;
use super::variables::Var;

/// In place of a variable: the node is a leaf, and `next` is its result.
const LEAF: Var = Var::MAX;
/// A result that read more than this is seldom met again, and is no quicker to find than to work out.
const MOST_READS: usize = 200;
/// The memo starts afresh when it has this many nodes.
const MOST_NODES: usize = 2 << 20;
/// What a node costs, with its share of the branches and results.
const NODE_BYTES: usize = 56;

/// Tests one variable. The first value that was met is kept here, and the others in `branches`.
#[derive(Clone, Copy)]
struct Node {
    var: Var,
    next: u32,
    value: i64,
}

pub struct Memo<Key, Found> {
    roots: FxHashMap<Key, u32>,
    nodes: Vec<Node>,
    branches: FxHashMap<(u32, i64), u32>,
    results: Vec<Found>,
    /// For each variable, the last insertion whose path tests it.
    tested: Vec<u64>,
    insertions: u64,
}

impl<Key: Hash + Eq, Found> Memo<Key, Found> {
    pub fn new(variables: usize) -> Self {
        let (roots, nodes, branches, results) = Default::default();
        Memo { roots, nodes, branches, results, tested: vec![0; variables], insertions: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.len() * NODE_BYTES
    }

    fn child(&self, at: u32, view: &View) -> Option<u32> {
        let node = self.nodes[at as usize];
        let value = view.key(node.var);
        if value == node.value { Some(node.next) } else { self.branches.get(&(at, value)).copied() }
    }

    /// `visit` is shown each variable that is tested.
    pub fn get(&self, key: &Key, view: &View, mut visit: impl FnMut(Var)) -> Option<&Found> {
        let mut at = *self.roots.get(key)?;
        while self.nodes[at as usize].var != LEAF {
            visit(self.nodes[at as usize].var);
            at = self.child(at, view)?;
        }
        Some(&self.results[self.nodes[at as usize].next as usize])
    }

    /// Adds a result that `get` has just failed to find.
    pub fn insert(&mut self, key: Key, view: &View, reads: &[Var], found: Found) {
        if self.nodes.len() > MOST_NODES {
            *self = Memo::new(self.tested.len());
        }
        self.insertions += 1;
        let (mut last, mut at) = (None, self.roots.get(&key).copied());
        while let Some(node) = at {
            self.tested[self.nodes[node as usize].var as usize] = self.insertions;
            (last, at) = (Some(node), self.child(node, view));
        }
        let now = self.insertions;
        let is_new = |var: &&Var| std::mem::replace(&mut self.tested[**var as usize], now) != now;
        let reads: Vec<_> = reads.iter().filter(is_new).copied().collect();
        if reads.len() > MOST_READS {
            return;
        }
        let first = self.nodes.len() as u32;
        match last {
            Some(at) => self.branches.insert((at, view.key(self.nodes[at as usize].var)), first),
            None => self.roots.insert(key, first),
        };
        let tests = reads.iter().zip(first + 1..);
        self.nodes.extend(tests.map(|(&var, next)| Node { var, next, value: view.key(var) }));
        self.nodes.push(Node { var: LEAF, next: self.results.len() as u32, value: 0 });
        self.results.push(found);
    }
}
