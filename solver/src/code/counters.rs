//! Finds counters that only ever go one way and are only compared with constants.
//!
//! Past the last such constant all their values act alike, so a search can treat them as one.

use std::ops::RangeInclusive;

use advc_vm::image::{NONE, Op, Reg, Value};
use rustc_hash::FxHashSet;

use super::Code;
use super::access::{Class, Registers, Touch, successors};
use super::slice::Slice;

/// A value that is passed about more than this is given up on.
const MOST_PLACES: usize = 10_000;

/// Follows the counter, plus some offset, from each register that it is read into.
struct Flow<'a> {
    code: &'a Code,
    slice: &'a Slice,
    class: Class,
    /// An instruction, with a register that holds the counter before it, and the offset.
    pending: Vec<(usize, Reg, i64)>,
    bounds: Vec<i64>,
    /// Each instruction that stores it back, with the offset.
    stores: Vec<(usize, i64)>,
}

/// The values of a class of numbers that need telling apart, if there is an end to them. With `only_counts`,
/// there is none unless every write counts on from the old value.
pub fn range(
    code: &Code,
    slice: &Slice,
    class: Class,
    only_counts: bool,
) -> Option<RangeInclusive<Value>> {
    let mut flow =
        Flow { code, slice, class, pending: Vec::new(), bounds: vec![0], stores: Vec::new() };
    for &at in code.readers(class).iter().filter(|&&at| slice.is_needed(at)) {
        flow.pending.push((at + 1, code.target(at)?, 0));
    }
    let mut met = FxHashSet::default();
    while let Some(place) = flow.pending.pop() {
        if met.insert(place) {
            flow.step(place).filter(|()| met.len() < MOST_PLACES)?;
        }
    }
    let counts = |at: &usize| flow.stores.iter().any(|store| store.0 == *at && store.1 != 0);
    if only_counts && !code.writers(class).iter().all(counts) {
        return None;
    }
    let [low, high] =
        [flow.bounds.iter().min()? - 1, flow.bounds.iter().max()? + 1].map(Value::try_from);
    if flow.stores.iter().all(|store| store.1 >= 0) {
        Some(NONE..=high.ok()?)
    } else {
        flow.stores.iter().all(|store| store.1 <= 0).then_some(low.ok()?..=Value::MAX)
    }
}

impl Flow<'_> {
    /// Gives nothing if the instruction makes any other use of the counter.
    fn step(&mut self, (at, register, offset): (usize, Reg, i64)) -> Option<()> {
        let (code, op) = (self.code, self.code.op(at));
        let is_passed = code.call(at).is_some_and(|call| call.arguments().contains(&register));
        if self.slice.is_needed(at)
            && (is_passed || Registers::of(op).sources().any(|it| it == register))
        {
            match op {
                Op::JumpIfNone(..) | Op::JumpIfSome(..) => {}
                Op::JumpIfEqualSmall(_, bound, _)
                | Op::JumpIfDifferentSmall(_, bound, _)
                | Op::JumpIfLessSmall(_, bound, _)
                | Op::JumpIfAtLeastSmall(_, bound, _) => {
                    self.bounds.push(i64::from(bound) - offset)
                }
                Op::Move(to, _) => self.pending.push((at + 1, to, offset)),
                Op::AddSmall(to, _, more) => {
                    self.pending.push((at + 1, to, offset + i64::from(more)))
                }
                Op::Return(_) => {
                    for call in
                        code.calls_to(code.function_at(at)).filter(|&it| self.slice.is_needed(it))
                    {
                        self.pending.push((call + 1, code.target(call)?, offset));
                    }
                }
                _ if matches!(code.touch(at), Some(Touch::Writes(class)) if class == self.class) => {
                    self.stores.push((at, offset));
                }
                _ => return None,
            }
        }
        if code.target(at) != Some(register) {
            self.pending
                .extend(successors(op, at).into_iter().flatten().map(|to| (to, register, offset)));
        }
        Some(())
    }
}
