//! What each thing holds, in entity order. It is derived from the holders, which are the state.

use crate::image::{Column, NONE, Value};

#[derive(Clone, Copy)]
struct Node {
    holder: Value,
    first: Value,
    previous: Value,
    next: Value,
    /// A child near the last change. Searches start here, so moving things in order takes linear time.
    finger: Value,
}

pub(crate) struct Tree {
    nodes: Vec<Node>,
}

impl Tree {
    pub(super) fn new(things: u32, holders: &Column) -> Tree {
        let alone = Node { holder: NONE, first: NONE, previous: NONE, next: NONE, finger: NONE };
        let mut nodes = vec![alone; things as usize];
        for (span, holder) in holders.spans().filter(|&(_, holder)| holder != NONE) {
            // Things come in order, so each goes after the last.
            for thing in span {
                let outer = &mut nodes[holder as usize];
                let previous = std::mem::replace(&mut outer.finger, thing as Value);
                match previous {
                    NONE => outer.first = thing as Value,
                    _ => nodes[previous as usize].next = thing as Value,
                }
                (nodes[thing].holder, nodes[thing].previous) = (holder, previous);
            }
        }
        Tree { nodes }
    }

    #[inline]
    fn node(&self, thing: Value) -> Option<&Node> {
        self.nodes.get(thing as u32 as usize)
    }

    fn node_mut(&mut self, thing: Value) -> Option<&mut Node> {
        self.nodes.get_mut(thing as u32 as usize)
    }

    #[inline]
    pub fn holder(&self, thing: Value) -> Value {
        self.node(thing).map_or(NONE, |node| node.holder)
    }

    /// A thing's holders, from the inside out.
    #[inline]
    pub fn holders(&self, mut thing: Value) -> impl Iterator<Item = Value> {
        std::iter::from_fn(move || {
            thing = self.holder(thing);
            (thing != NONE).then_some(thing)
        })
    }

    /// Whether `holder` holds `thing` at any depth, and the steps it took to tell.
    #[inline]
    pub fn within(&self, thing: Value, holder: Value) -> (bool, usize) {
        let mut steps = 0;
        let holds_any = self.node(holder).is_some_and(|node| node.first != NONE);
        (
            holds_any && self.holders(thing).inspect(|_| steps += 1).any(|outer| outer == holder),
            steps,
        )
    }

    /// The first thing in `holder` that comes after `thing`, or `NONE`, and the steps it took to find.
    #[inline]
    pub fn next_held(&self, thing: Value, holder: Value) -> (Value, usize) {
        match self.node(thing) {
            None => (self.node(holder).map_or(NONE, |node| node.first), 0),
            Some(node) if node.holder == holder => (node.next, 0),
            Some(_) => {
                let ([_, after], steps) = self.neighbours(thing, holder);
                (after, steps)
            }
        }
    }

    /// The two children between which a thing from elsewhere belongs, and the steps it took to find them.
    fn neighbours(&self, thing: Value, holder: Value) -> ([Value; 2], usize) {
        let mut at = self.node(holder).map_or(NONE, |node| node.finger);
        let mut steps = 0;
        while let Some(node) = self.node(at) {
            steps += 1;
            at = match at < thing {
                true if node.next == NONE || node.next > thing => return ([at, node.next], steps),
                true => node.next,
                false if node.previous < thing => return ([node.previous, at], steps),
                false => node.previous,
            };
        }
        ([NONE, NONE], steps)
    }

    /// Moves a thing, and gives the steps that it took.
    pub(super) fn relink(&mut self, thing: Value, holder: Value) -> usize {
        let Node { holder: old, previous, next, .. } = self.nodes[thing as usize];
        if old != NONE {
            self.connect(old, previous, next);
            self.nodes[old as usize].finger = if next == NONE { previous } else { next };
        }
        self.link(thing, holder)
    }

    fn link(&mut self, thing: Value, holder: Value) -> usize {
        let ([before, after], steps) = self.neighbours(thing, holder);
        let node = &mut self.nodes[thing as usize];
        (node.holder, node.previous, node.next) = (holder, before, after);
        if let Some(node) = self.node_mut(holder) {
            node.finger = thing;
            self.connect(holder, before, thing);
            self.connect(holder, thing, after);
        }
        steps
    }

    fn connect(&mut self, holder: Value, before: Value, after: Value) {
        match self.node_mut(before) {
            Some(node) => node.next = after,
            None => self.nodes[holder as usize].first = after,
        }
        if let Some(node) = self.node_mut(after) {
            node.previous = before;
        }
    }
}
