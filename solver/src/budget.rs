//! Limits on a search, and the news of how it is getting on.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::model::focus::Need;

/// What ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    Time,
    Memory,
}

/// Why a search stopped early.
#[derive(Clone)]
pub enum Halt {
    /// It must start again, and follow more of the state.
    Needs(Vec<Need>),
    Short(Shortage),
}

impl Halt {
    /// The story has too many cases to be put as laws.
    pub fn baffled() -> Halt {
        Halt::Short(Shortage::Memory)
    }
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub deadline: Deadline,
    pub bytes: usize,
    pub threads: usize,
}

impl Limits {
    pub fn check_memory(&self, bytes: usize) -> Result<(), Halt> {
        if bytes <= self.bytes { Ok(()) } else { Err(Halt::Short(Shortage::Memory)) }
    }

    /// What is left for each thread, once some memory has been taken.
    pub fn for_each_thread(self, taken: usize) -> Limits {
        Limits { bytes: self.bytes.saturating_sub(taken) / self.threads, ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Deadline(Instant);

impl Deadline {
    pub fn after(time: Duration) -> Deadline {
        Deadline(Instant::now() + time)
    }

    /// An earlier deadline, after a share of the time that is left.
    pub fn share(self, share: f64) -> Deadline {
        Deadline::after(self.0.saturating_duration_since(Instant::now()).mul_f64(share))
    }

    pub fn check(self) -> Result<(), Halt> {
        if Instant::now() < self.0 { Ok(()) } else { Err(Halt::Short(Shortage::Time)) }
    }
}

/// A limit on work, in instructions, that threads share. Unlike a deadline, it is the same on every machine.
#[derive(Clone)]
pub struct Fuel(Arc<AtomicI64>);

impl Fuel {
    pub fn new(amount: i64) -> Fuel {
        Fuel(Arc::new(amount.into()))
    }

    pub fn fill(&self) {
        self.0.store(i64::MAX, Relaxed);
    }

    pub fn burn(&self, amount: i64) -> Result<(), Halt> {
        if self.0.fetch_sub(amount, Relaxed) > 0 {
            Ok(())
        } else {
            Err(Halt::Short(Shortage::Time))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Winning,
    Exploring,
    Reasoning,
    Hunting,
}

/// What the solver is doing, for another thread to show.
#[derive(Default)]
pub struct Progress {
    stage: AtomicUsize,
    states: AtomicUsize,
}

impl Progress {
    pub fn stage(&self) -> Stage {
        [Stage::Winning, Stage::Exploring, Stage::Reasoning, Stage::Hunting]
            [self.stage.load(Relaxed)]
    }

    /// The states that have been looked at in this stage.
    pub fn states(&self) -> usize {
        self.states.load(Relaxed)
    }

    pub(crate) fn begin(&self, stage: Stage) {
        self.stage.store(stage as usize, Relaxed);
        self.states.store(0, Relaxed);
    }

    pub(crate) fn count(&self, states: usize) {
        self.states.fetch_add(states, Relaxed);
    }
}
