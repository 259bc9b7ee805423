//! Finds the wins and the dead ends of a story, by running its real image. It knows no verb and no English.

mod budget;
mod code;
mod laws;
mod model;
mod moves;
mod plan;
mod proof;
mod repertoire;
mod replay;
mod report;
mod search;
mod sieves;
mod story;
mod threads;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use advc_vm::{LoadError, Program};
pub use budget::{Progress, Shortage, Stage};
pub use report::*;

pub struct Options {
    pub dead_ends: bool,
    pub time: Duration,
    pub bytes: usize,
    pub threads: NonZeroUsize,
    /// The seed under which a walkthrough is looked for first.
    pub seed: u64,
    /// Whether to try every state of a small story. Without this it is argued about, as a large one is.
    pub visits_states: bool,
}

/// Fails if the image lacks something that the solver needs of its library.
pub fn solve(
    program: Arc<Program>,
    options: &Options,
    progress: &Progress,
) -> Result<Report, LoadError> {
    let deadline = budget::Deadline::after(options.time);
    Ok(plan::Plan::new(&story::Story::new(program)?, options, deadline, progress).carry_out())
}
