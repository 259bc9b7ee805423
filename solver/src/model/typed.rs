//! Follows typed numbers and text through a run, to learn what else is worth typing.
//!
//! While the story only compares a typed value, one value on each side of every comparison covers all that
//! could be typed. Any other use of it is an escape, and the value then speaks only for itself. What the
//! library does with free text is the library's to list.

use advc_vm::image::{NONE, Op, Reg, Value};
use advc_vm::{Moment, Native};

use crate::code::Code;
use crate::code::access::{Registers, is_return};
use crate::code::slice::Slice;
use crate::moves::Given;

/// A position among a move's values.
pub type Slot = usize;

/// Stands for the whole line of a command, which no slot gives.
pub const WHOLE_LINE: Slot = Slot::MAX;

#[derive(Default)]
pub struct Typed {
    /// Each text that was typed, or that is one with its case or spacing changed.
    pub texts: Vec<(Value, Slot)>,
    /// The list, and the index in it, of each typed number and text.
    pub listed: Vec<(Value, Value, Slot)>,
    /// The depth of call and the register of each typed number.
    numbers: Vec<(usize, Reg, Slot)>,
    /// The register in which the last instruction has left a changed text.
    derived: Option<(Reg, Slot)>,
    pub suggested: Vec<(Slot, Given)>,
    /// With the instruction that let it go.
    pub escaped: Vec<(Slot, usize)>,
}

impl Typed {
    pub fn clear(&mut self) {
        if self.is_watching() {
            *self = Typed::default();
        }
    }

    #[inline]
    pub fn is_watching(&self) -> bool {
        !(self.texts.is_empty() && self.listed.is_empty())
    }

    #[inline(never)]
    pub fn watch(&mut self, code: &Code, slice: &Slice, at: usize, moment: &Moment) {
        if let Some((register, slot)) = self.derived.take() {
            self.texts.push((moment.registers[usize::from(register)], slot));
        }
        let op = code.op(at);
        let is_store = matches!(op, Op::SetGlobal(..) | Op::SetProperty(..));
        if !(code.is_authored(at) || is_store || matches!(op, Op::CallNative(..))) {
            return;
        }
        let (depth, call, registers) = (moment.callers().len(), code.call(at), Registers::of(op));
        let arguments = call.iter().flat_map(|call| call.arguments()).copied();
        let mut passed = Vec::new();
        for (position, register) in registers.sources().chain(arguments).enumerate() {
            if code.callee(at).is_some_and(|callee| !slice.uses_argument(callee, position)) {
                continue;
            }
            let value = moment.registers[usize::from(register)];
            if let Some(&(.., slot)) =
                self.numbers.iter().find(|it| (it.0, it.1) == (depth, register))
            {
                match op {
                    Op::Move(to, _) => passed.push((depth, to, slot)),
                    Op::Call(..) if calls_story(code, at) => {
                        passed.push((depth + 1, position as Reg, slot))
                    }
                    _ => self.use_number(op, register, slot, at, moment),
                }
            } else if let Some(&(_, slot)) = self.texts.iter().find(|it| it.0 == value) {
                self.use_text(code, at, value, slot, moment);
            } else if is_store || matches!(op, Op::Same(..) | Op::Find(..) | Op::Push(..)) {
                self.use_action(op, value, at, moment);
            }
        }
        if let Op::GetElement(to, list, index) = op {
            let place = [list, index].map(|register| moment.registers[usize::from(register)]);
            let found = self.listed.iter().find(|it| [it.0, it.1] == place).map(|it| it.2);
            let is_number = |slot: &Slot| self.texts.iter().all(|text| text.1 != *slot);
            passed.extend(found.filter(is_number).map(|slot| (depth, to, slot)));
        }
        let target = registers.target.or(call.and_then(|call| call.result));
        let is_gone = |register| is_return(op) || Some(register) == target;
        self.numbers.retain(|&(owner, register, _)| owner != depth || !is_gone(register));
        self.numbers.extend(passed);
    }

    fn use_number(&mut self, op: Op, own: Reg, slot: Slot, at: usize, moment: &Moment) {
        let r = |register: Reg| moment.registers[usize::from(register)];
        let depth = moment.callers().len();
        let is_typed = |register| self.numbers.iter().any(|it| (it.0, it.1) == (depth, register));
        let bounds = match op {
            Op::JumpIfNone(..) | Op::JumpIfSome(..) => return,
            Op::JumpIfEqualSmall(_, bound, _)
            | Op::JumpIfDifferentSmall(_, bound, _)
            | Op::JumpIfLessSmall(_, bound, _)
            | Op::JumpIfAtLeastSmall(_, bound, _) => vec![bound.into()],
            Op::JumpIfEqual(a, b, _)
            | Op::JumpIfDifferent(a, b, _)
            | Op::JumpIfLess(a, b, _)
            | Op::JumpIfAtLeast(a, b, _)
                if !(is_typed(a) && is_typed(b)) =>
            {
                vec![r(if a == own { b } else { a })]
            }
            Op::Find(_, list, ..) => moment.items(r(list)).to_vec(),
            Op::GetEntry(_, map, ..) => moment.items(r(map)).iter().step_by(2).copied().collect(),
            _ => return self.escaped.push((slot, at)),
        };
        let around = |bound: Value| [Some(bound), bound.checked_sub(1), bound.checked_add(1)];
        let nearby = bounds.into_iter().filter(|&bound| bound != NONE).flat_map(around).flatten();
        self.suggested.extend(nearby.filter(|&it| it != NONE).map(|it| (slot, Given::Number(it))));
    }

    fn use_text(&mut self, code: &Code, at: usize, own: Value, slot: Slot, moment: &Moment) {
        let r = |register: Reg| moment.registers[usize::from(register)];
        let op = code.op(at);
        let mut escapes = slot == WHOLE_LINE;
        let others = match op {
            Op::CallNative(to, a, b, native) => match code.natives[native as usize] {
                Native::Lowercase | Native::Uppercase | Native::Trimmed => {
                    self.derived = Some((to, slot));
                    return;
                }
                _ if !code.is_authored(at) => return,
                native => {
                    escapes = true;
                    match native {
                        Native::StartsWith | Native::EndsWith | Native::ContainsText => {
                            vec![r(a), r(b)]
                        }
                        Native::StartsWithAny | Native::EndsWithAny => moment.items(r(b)).to_vec(),
                        _ => Vec::new(),
                    }
                }
            },
            Op::Move(..)
            | Op::JumpIfNone(..)
            | Op::JumpIfSome(..)
            | Op::SetContext(..)
            | Op::Return(_) => return,
            Op::Call(..) | Op::CallMethod(..) if calls_story(code, at) => return,
            Op::Same(_, a, b, _) => {
                escapes |= [a, b].iter().all(|&it| self.texts.iter().any(|text| text.0 == r(it)));
                vec![r(a), r(b)]
            }
            Op::Find(_, list, ..) => moment.items(r(list)).to_vec(),
            Op::GetEntry(_, map, ..) => moment.items(r(map)).iter().step_by(2).copied().collect(),
            _ => return self.escaped.push((slot, at)),
        };
        self.escaped.extend(escapes.then_some((slot, at)));
        let others = others.into_iter().filter(|&other| other != own && slot != WHOLE_LINE);
        let texts = others.map(|other| moment.text(other)).filter(|text| !text.is_empty());
        self.suggested.extend(texts.map(|text| (slot, Given::Text(text.into()))));
    }

    /// Typed values escape when the action that holds them is stored, or compared with one of the same verb.
    fn use_action(&mut self, op: Op, value: Value, at: usize, moment: &Moment) {
        let first = |register: Reg| moment.items(moment.registers[usize::from(register)]).first();
        for &(list, _, slot) in &self.listed {
            let is_other_verb = matches!(op, Op::Same(_, a, b, _) if first(a) != first(b));
            if value == list || (moment.items(value).contains(&list) && !is_other_verb) {
                self.escaped.push((slot, at));
            }
        }
    }
}

fn calls_story(code: &Code, at: usize) -> bool {
    let functions = code.callee(at).map(|callee| code.functions_of(callee)).unwrap_or_default();
    functions.into_iter().all(|function| code.is_authored(code.span(function).start))
}
