//! Sends each jump straight to where it will end up, and drops the drafts that nothing then reaches.

use super::{Draft, NOWHERE, Test};
use crate::image::{NONE, Op, Reg, Value};
use crate::program::Program;

/// The most jumps that are followed from one, since they may go round in a circle.
const MOST_HOPS: usize = 8;

/// The register that an instruction tests, and the values for which it jumps, if it is of that sort.
#[inline]
pub(super) fn range_test(program: &Program, op: Op) -> Option<(Reg, Test)> {
    let only = |low: Value| Test { low, count: 1, by: 0 };
    let below = |end: i16| Test { low: Value::MIN, count: Value::MIN.abs_diff(end.into()), by: 0 };
    let of_kind = |kind: u16| match program.entities(kind.into()) {
        // An empty range has no opposite, and no entity has this number.
        all if all.is_empty() => only(-1),
        all => Test { low: all.start, count: all.len() as u32, by: 0 },
    };
    Some(match op {
        Op::JumpIf(it, _) => (it, only(0).inverted()),
        Op::JumpUnless(it, _) => (it, only(0)),
        Op::JumpIfNone(it, _) => (it, only(NONE)),
        Op::JumpIfSome(it, _) => (it, only(NONE).inverted()),
        Op::JumpIfEqualSmall(it, value, _) => (it, only(value.into())),
        Op::JumpIfDifferentSmall(it, value, _) => (it, only(value.into()).inverted()),
        Op::JumpIfLessSmall(it, end, _) => (it, below(end)),
        Op::JumpIfAtLeastSmall(it, end, _) => (it, below(end).inverted()),
        Op::JumpIfKind(it, kind, _) => (it, of_kind(kind)),
        Op::JumpUnlessKind(it, kind, _) => (it, of_kind(kind).inverted()),
        _ => return None,
    })
}

pub(super) fn shorten(program: &Program, drafts: &mut Vec<Draft>) {
    for at in (0..drafts.len()).rev() {
        let Draft { op, to, .. } = drafts[at];
        let (from, known) = match op {
            Op::Const(register, value) => (at + 1, Some((register, value))),
            Op::Move(..) => (at + 1, None),
            _ if to == NOWHERE => continue,
            _ => (to as usize, None),
        };
        let end = follow(program, drafts, from, known);
        let draft = &mut drafts[at];
        draft.to = end as u32;
        drafts[at].op = match (op, drafts[end].op) {
            (Op::Jump(_), last) if last.is_return() => last,
            (Op::Const(dst, value), Op::Return(given)) if dst == given => Op::ReturnConst(value),
            (Op::Move(dst, from), Op::Return(given)) if dst == given => Op::Return(from),
            _ => continue,
        };
        drafts[at].to = NOWHERE;
    }
    drop_unreached(program, drafts);
}

/// The first draft from `at` on that has anything to do, given what one register is known to hold.
fn follow(
    program: &Program,
    drafts: &[Draft],
    mut at: usize,
    known: Option<(Reg, Value)>,
) -> usize {
    for _ in 0..MOST_HOPS {
        let Draft { op, to, .. } = drafts[at];
        at = match (op, known) {
            (Op::Jump(_), _) => to as usize,
            (Op::Arguments(..), _) => at + 1,
            (_, Some((register, value))) => match range_test(program, op) {
                Some((it, test)) if it == register && test.passes(value) => to as usize,
                Some((it, _)) if it == register => at + 1,
                _ => break,
            },
            _ => break,
        };
    }
    at
}

fn goes_on(draft: &Draft) -> bool {
    !matches!(draft.op, Op::Const(..) | Op::Move(..)) && !draft.op.stops()
}

fn drop_unreached(program: &Program, drafts: &mut Vec<Draft>) {
    let mut is_kept = vec![false; drafts.len()];
    let mut pending = vec![0];
    while let Some(mut at) = pending.pop() {
        while !std::mem::replace(&mut is_kept[at], true) {
            pending.extend(Some(drafts[at].to as usize).filter(|&to| to < drafts.len()));
            if !goes_on(&drafts[at]) {
                break;
            }
            at += 1;
        }
    }
    // Backwards, so that what follows a jump is known: one that only goes there is not needed.
    let (mut after, mut kept) = (vec![0; drafts.len()], 0);
    for at in (0..drafts.len()).rev() {
        let Draft { op, to, .. } = drafts[at];
        let is_idle = to != NOWHERE && to as usize > at && after[to as usize] == kept;
        match op {
            Op::Jump(_) if is_idle => is_kept[at] = false,
            Op::Const(..) | Op::Move(..) if is_idle => drafts[at].to = NOWHERE,
            Op::Arguments(..) => {
                let call = at.checked_sub(1).filter(|&call| is_kept[call]).map(|it| drafts[it].op);
                is_kept[at] &= call.is_some_and(|it| program.signature(it).parameters > 2);
            }
            _ => {}
        }
        kept += u32::from(is_kept[at]);
        after[at] = kept;
    }
    let mut is_kept = is_kept.into_iter();
    drafts.retain(|_| is_kept.next() == Some(true));
    drafts.iter_mut().for_each(|draft| draft.is_target = false);
    for at in 0..drafts.len() {
        if let Some(after) = after.get(drafts[at].to as usize) {
            drafts[at].to = kept - after;
            drafts[(kept - after) as usize].is_target = true;
        }
    }
}
