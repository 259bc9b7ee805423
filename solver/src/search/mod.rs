//! The searches. Only `graph` can prove anything; the others find steps, which are then played to check them.

pub mod blame;
pub mod graph;

pub mod hunt;
mod milestones;
pub mod planner;

mod scout;
pub mod shorten;
pub mod winner;

use rustc_hash::FxHashSet;

pub use self::scout::Level;
use crate::model::Step;

/// The rooms that a search has been in, and the story's instructions that it has seen run.
#[derive(Default)]
pub struct Reached {
    pub rooms: FxHashSet<advc_vm::image::Value>,
    pub marks: FxHashSet<u32>,
}

impl Reached {
    pub fn note(&mut self, step: &Step) {
        self.rooms.insert(step.room);
        self.marks.extend(step.marks());
    }

    pub fn extend(&mut self, other: Reached) {
        self.rooms.extend(other.rooms);
        self.marks.extend(other.marks);
    }
}
