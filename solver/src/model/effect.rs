//! What came of a run.

use std::sync::Arc;

use advc_vm::image::Value;

use super::state::{fingerprint, scramble};
use super::variables::Var;
use crate::moves::Move;

#[derive(Clone, Copy)]
pub struct Write {
    pub var: Var,
    pub old: Value,
    pub value: Value,
    /// The story's innermost instruction that led to it, or else that of the library's verb or timer.
    pub at: u32,
}

/// What a command, or the end of a turn, did.
#[derive(Default)]
pub struct Effect {
    pub by: Option<Arc<Move>>,
    pub writes: Vec<Write>,
    /// The story's own instructions that ran, in order of place.
    pub marks: Vec<u32>,
    /// Tells apart effects that differ in their writes or marks.
    pub key: u64,
    /// Of moves with the same effect, the one that takes least work is the most direct. A plain verb counts half.
    pub cost: u32,
    pub by_chance: bool,
    pub closing: Closing,
}

/// How the turn ends after an effect, short of letting time pass. Only a partial lens works this out.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Closing {
    pub turns: Value,
    pub verdict: Option<Value>,
    pub was_refused: bool,
}

pub(super) fn key<'a>(writes: &[Write], marks: impl IntoIterator<Item = &'a u32>) -> u64 {
    let writes = writes.iter().map(|write| fingerprint(write.var, write.value) as u64);
    writes
        .chain(marks.into_iter().map(|&mark| scramble(!u64::from(mark))))
        .fold(0, u64::wrapping_add)
}
