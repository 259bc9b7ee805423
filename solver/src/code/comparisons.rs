//! Finds reads whose only use is one test for equality, so that all other values come to the same.

use advc_vm::image::{Op, Reg};
use rustc_hash::FxHashSet;

use super::Code;
use super::access::{Registers, successors};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rival {
    None,
    Register(Reg),
}

/// What the value that an instruction reads is compared with, if nothing else is done with it.
pub fn rival(code: &Code, at: usize) -> Option<Rival> {
    let own = Registers::of(code.op(at)).target?;
    let rival = match code.op(at + 1) {
        Op::JumpIfNone(tested, _) | Op::JumpIfSome(tested, _) if tested == own => Rival::None,
        Op::JumpIfEqual(a, b, _) | Op::JumpIfDifferent(a, b, _) if (a == own) != (b == own) => {
            Rival::Register(if a == own { b } else { a })
        }
        _ => return None,
    };
    let (mut pending, mut met) = (vec![at + 1], FxHashSet::default());
    while let Some(from) = pending.pop() {
        for to in successors(code.op(from), from).into_iter().flatten().filter(|&to| met.insert(to))
        {
            let (registers, call) = (Registers::of(code.op(to)), code.call(to));
            let mut sources =
                registers.sources().chain(call.iter().flat_map(|it| it.arguments()).copied());
            if sources.any(|it| it == own) {
                return None;
            }
            // A loop that is done leaves its target alone.
            let is_replaced = code.op(to).jump().is_none() && code.target(to) == Some(own);
            pending.extend((!is_replaced).then_some(to));
        }
    }
    Some(rival)
}
