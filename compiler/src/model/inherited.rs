//! What each class inherits, found at a cost that does not grow with its depth.

use super::Class;

/// A value that some classes have, and pass on to those derived from them.
pub struct Inherited<T> {
    /// From each position in `Model::class_order` up to the next: the value, and its giver's depth.
    steps: Vec<(u32, Option<(T, u32)>)>,
}

impl<T> Default for Inherited<T> {
    fn default() -> Self {
        Inherited { steps: Vec::new() }
    }
}

impl<T: Copy> Inherited<T> {
    /// The class's own value, or else that of its nearest kind to have one.
    pub fn get(&self, class: &Class) -> Option<T> {
        let after = self.steps.partition_point(|(from, _)| *from <= class.order.start);
        self.steps[..after].last()?.1.map(|(value, _)| value)
    }

    /// It is quickest if the classes come in order.
    pub fn give(&mut self, class: &Class, value: T) {
        let (first, end) = (self.step_at(class.order.start), self.step_at(class.order.end));
        for (_, held) in &mut self.steps[first..end] {
            if held.is_none_or(|(_, depth)| depth <= class.depth) {
                *held = Some((value, class.depth));
            }
        }
    }

    /// The step that starts at a position, which is split from the one before if need be.
    fn step_at(&mut self, position: u32) -> usize {
        let found = self.steps.binary_search_by_key(&position, |(from, _)| *from);
        found.unwrap_or_else(|index| {
            let held = self.steps[..index].last().and_then(|(_, held)| *held);
            self.steps.insert(index, (position, held));
            index
        })
    }
}
