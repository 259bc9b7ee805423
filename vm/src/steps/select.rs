//! Turns drafts into steps. A draft that can only be reached from the one before may share its step.

use super::flow::range_test;
use super::{Call, Code, Draft, Entry, NOWHERE, Step, Test};
use crate::image::{NONE, Op, Reg};
use crate::native::Native;
use crate::program::Program;

struct Selector<'a> {
    program: &'a Program,
    drafts: &'a [Draft],
    registers: u16,
    /// The next draft.
    at: usize,
    /// The draft that the step in hand jumps to, or `NOWHERE`.
    to: u32,
}

/// Adds the steps for the code's drafts, which use so many registers.
pub(super) fn select(program: &Program, registers: u16, code: &mut Code) {
    let Code { steps, origins, drafts, .. } = code;
    let mut selector = Selector { program, drafts, registers, at: 0, to: NOWHERE };
    let first = steps.len();
    let (mut starts, mut jumps) = (vec![0; drafts.len()], Vec::new());
    while let Some(draft) = drafts.get(selector.at) {
        starts[selector.at] = steps.len() as i32;
        let step = selector.step();
        if selector.to != NOWHERE {
            jumps.push((steps.len(), selector.to as usize));
        }
        steps.push(step);
        origins.push(draft.origin);
    }
    for (pc, to) in jumps {
        *steps[pc].jump_mut().expect("the step can jump") = starts[to] - pc as i32 - 1;
    }
    for (step, following) in steps[first..].iter_mut().rev().zip(0..) {
        if let Step::Return { unused, .. } | Step::ReturnConst { unused, .. } = step {
            *unused = following;
        }
    }
}

impl Selector<'_> {
    /// The instruction so far beyond the next draft, if it may join the step in hand.
    fn ahead(&self, distance: usize) -> Option<Op> {
        self.drafts.get(self.at + distance).filter(|draft| !draft.is_target).map(|draft| draft.op)
    }

    fn take(&mut self) -> Draft {
        let draft = self.drafts[self.at];
        (self.at, self.to) = (self.at + 1, draft.to);
        draft
    }

    /// Makes a test that only jumps over a jump take that jump instead, and says whether it did.
    fn turns_round(&mut self) -> bool {
        let skips = matches!(self.ahead(0), Some(Op::Jump(_))) && self.to as usize == self.at + 1;
        if skips {
            self.take();
        }
        skips
    }

    /// The `when` for a test that, as it is written, jumps if its condition comes out this way.
    fn when(&mut self, written: bool) -> bool {
        written != self.turns_round()
    }

    fn turned(&mut self, test: Test) -> Test {
        if self.turns_round() { test.inverted() } else { test }
    }

    /// Takes the next draft if it tests this register.
    fn test(&mut self, register: Reg) -> Test {
        match self.ahead(0).and_then(|op| range_test(self.program, op)) {
            Some((tested, test)) if tested == register => {
                self.take();
                self.turned(test)
            }
            _ => Test::default(),
        }
    }

    /// All the arguments of the call that was just taken.
    fn arguments(&mut self, op: Op) -> [Reg; 9] {
        let rest = self.drafts.get(self.at).map(|draft| draft.op);
        if self.program.signature(op).parameters == 3 && self.ahead(0).is_some() {
            self.take();
        }
        op.arguments(rest)
    }

    fn call(&mut self, draft: Draft, dst: Reg) -> Call {
        let [a, b, c, ..] = self.arguments(draft.op);
        let has_more = self.program.signature(draft.op).parameters > 3;
        Call {
            dst,
            arguments: [a, b, c],
            has_more,
            depth: draft.depth + 1,
            registers: self.registers,
        }
    }

    /// The step for a constant that starts a loop, by jumping to the test at its end.
    fn loop_start(&mut self, register: Reg, value: i32) -> Option<Step> {
        let end = self.drafts.get(self.to as usize).filter(|end| end.to as usize == self.at)?;
        let step = match (end.op, value) {
            (Op::NextHeld(thing, holder, _), NONE) if thing == register && holder != register => {
                Step::FirstHeld { thing, holder, by: 0 }
            }
            (Op::NextElement(dst, list, index, _), 0) if index == register => {
                Step::FirstElement { dst, list, index, by: 0 }
            }
            _ => return None,
        };
        self.to += 1;
        Some(step)
    }

    /// The step for reading a property, adding to it and storing it again.
    fn increase(&mut self, old: Reg, entity: Reg, property: u32) -> Option<Step> {
        let Op::AddSmall(new, from, amount) = self.ahead(0)? else { return None };
        let stores = self.ahead(1)? == Op::SetProperty(new, entity, property);
        (stores && from == old && ![old, new].contains(&entity)).then(|| {
            self.at += 2;
            Step::Increase { old, new, entity, property, amount: amount.into() }
        })
    }

    fn add(&mut self, dst: Reg, a: Reg, b: Reg) -> Step {
        match self.ahead(0) {
            Some(op @ (Op::JumpIfLess(less, more, _) | Op::JumpIfAtLeast(less, more, _))) => {
                self.take();
                let when = self.when(matches!(op, Op::JumpIfLess(..)));
                Step::AddIfLess { dst, a, b, less, more, when, by: 0 }
            }
            _ => Step::Add { dst, a, b },
        }
    }

    fn global(&mut self, dst: Reg, global: u32) -> Step {
        match self.ahead(0) {
            Some(op @ (Op::JumpIfEqual(a, b, _) | Op::JumpIfDifferent(a, b, _)))
                if a == dst || b == dst =>
            {
                self.take();
                let when = self.when(matches!(op, Op::JumpIfEqual(..)));
                Step::IfGlobal { dst, other: if a == dst { b } else { a }, when, global, by: 0 }
            }
            _ => Step::GetGlobal { dst, global, test: self.test(dst) },
        }
    }

    fn context(&mut self, dst: Reg, context: u16) -> Step {
        match self.ahead(0) {
            Some(Op::SetContext(value, set)) if set == context => {
                self.take();
                Step::SwapContext { dst, value, context }
            }
            _ => Step::GetContext { dst, context, test: self.test(dst) },
        }
    }

    fn step(&mut self) -> Step {
        let draft = self.take();
        let (op, by, unused) = (draft.op, 0, 0);
        if let Some((value, test)) = range_test(self.program, op) {
            return Step::Branch { value, test: self.turned(test) };
        }
        match op {
            Op::Const(dst, value) => {
                self.loop_start(dst, value).unwrap_or(Step::Const { dst, value, by })
            }
            Op::Move(dst, from) => Step::Move { dst, from, by },
            Op::Add(dst, a, b) => self.add(dst, a, b),
            Op::AddSmall(dst, a, b) => Step::AddSmall { dst, a, b: b.into() },
            Op::Subtract(dst, a, b) => Step::Subtract { dst, a, b },
            Op::Multiply(dst, a, b) => Step::Multiply { dst, a, b },
            Op::Divide(dst, a, b) => Step::Divide { dst, a, b },
            Op::Remainder(dst, a, b) => Step::Remainder { dst, a, b },

            Op::Same(dst, a, b, ty) if let Ok(ty) = ty.try_into() => {
                Step::Same { dst, a, b, ty, test: self.test(dst) }
            }
            Op::Jump(_) => Step::Jump { by },
            Op::JumpIfEqual(a, b, _) => Step::IfEqual { a, b, when: self.when(true), by },
            Op::JumpIfDifferent(a, b, _) => Step::IfEqual { a, b, when: self.when(false), by },
            Op::JumpIfLess(a, b, _) => Step::IfLess { a, b, when: self.when(true), by },
            Op::JumpIfAtLeast(a, b, _) => Step::IfLess { a, b, when: self.when(false), by },
            Op::JumpIfFlag(thing, flag, _) | Op::JumpUnlessFlag(thing, flag, _) => {
                let when = self.when(matches!(op, Op::JumpIfFlag(..)));
                Step::IfFlag { thing, when, flag: flag.into(), by }
            }
            Op::JumpIfContext(context, _) => Step::IfContext { when: self.when(true), context, by },

            Op::NextNumber(counter, last, _) => Step::NextNumber { counter, last, by },
            Op::NextElement(dst, list, index, _) => Step::NextElement { dst, list, index, by },
            Op::NextHeld(thing, holder, _) => Step::NextHeld { thing, holder, by },
            Op::NextOfKind(entity, kind, _) => {
                let all = self.program.entities(kind.into());
                Step::NextOfKind { entity, first: all.start, end: all.end, by }
            }

            Op::Call(dst, _, _, function) => {
                let entry = Entry { start: function, length: 0 };
                Step::Call { call: self.call(draft, dst), entry }
            }
            Op::CallMethod(dst, _, _, method) => {
                Step::CallMethod { call: self.call(draft, dst), method }
            }
            Op::CallNative(dst, _, _, native) => {
                let [a, b, c, ..] = self.arguments(op);
                match self.program.natives[native as usize] {
                    Native::ChangesMade => Step::ChangesMade { dst },
                    Native::ParagraphsSaid => Step::ParagraphsSaid { dst },
                    native => {
                        Step::Native { dst, arguments: [a, b, c], native, test: self.test(dst) }
                    }
                }
            }
            Op::Arguments(_, d, e, f, g, h, i) => Step::Arguments { more: [d, e, f, g, h, i] },
            Op::Return(value) => Step::Return { value, unused },
            Op::ReturnConst(value) => Step::ReturnConst { gives: true, value, unused },
            Op::ReturnNothing() => Step::ReturnConst { gives: false, value: NONE, unused },

            Op::GetGlobal(dst, global) => self.global(dst, global),
            Op::SetGlobal(value, global) => Step::SetGlobal { value, global },
            Op::GetProperty(dst, entity, property) => {
                self.increase(dst, entity, property).unwrap_or_else(|| Step::GetProperty {
                    dst,
                    entity,
                    property,
                    test: self.test(dst),
                })
            }
            Op::SetProperty(value, entity, property) => {
                Step::SetProperty { value, entity, property }
            }
            Op::SetFlag(value, thing, flag) => Step::SetFlag { value, thing, flag: flag.into() },
            Op::GetContext(dst, context) => self.context(dst, context),
            Op::SetContext(value, context) => Step::SetContext { value, context },
            Op::GetContextField(dst, context, field) => {
                Step::GetContextField { dst, field, context, test: self.test(dst) }
            }

            Op::Holder(dst, thing) => Step::Holder { dst, thing, test: self.test(dst) },
            Op::Outermost(dst, thing) => Step::Outermost { dst, thing },
            Op::Within(dst, thing, holder) => {
                Step::Within { dst, thing, holder, test: self.test(dst) }
            }

            Op::Share(collection) => Step::Share { collection },
            Op::Count(dst, collection) | Op::CountKeys(dst, collection) => {
                let shift = matches!(op, Op::CountKeys(..)).into();
                Step::Count { dst, collection, shift, test: self.test(dst) }
            }
            Op::GetElement(dst, list, index) => {
                Step::GetElement { dst, list, index, test: self.test(dst) }
            }
            Op::SetElement(list, index, value) => Step::SetElement { list, index, value },
            Op::Push(list, value, _) => Step::Push { list, value },
            Op::InitField(record, field, value) => Step::InitField { record, field, value },
            Op::GetField(dst, record, field) => {
                Step::GetField { dst, record, field, test: self.test(dst) }
            }

            Op::BeginText(mark) => Step::BeginText { mark },
            Op::AppendString(string) => Step::AppendString { string: string as i32 },
            Op::AppendText(text) => Step::AppendText { text },
            Op::EndText(dst, mark) => Step::EndText { dst, mark },
            op => Step::Perform { op },
        }
    }
}
