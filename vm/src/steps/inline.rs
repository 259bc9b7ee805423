//! Copies a function's instructions out as drafts, with those of small functions in place of their calls.

use super::{Draft, NOWHERE, Origin, Style};
use crate::image::{FunctionId, Op, Reg, Use};
use crate::limits::{PARAMETERS, REGISTERS};
use crate::program::Program;

/// The most instructions in a function that is inlined, by how many inlined calls lead to it. What an
/// inlined function calls in its turn is mostly for the rare cases.
const SMALL: [usize; 3] = [48, 12, 12];
/// What a function may grow by, besides its own length. It keeps the work linear in the image.
const GROWTH: usize = 200;

struct Inliner<'a> {
    program: &'a Program,
    drafts: &'a mut Vec<Draft>,
    inlined: &'a mut Vec<Origin>,
    /// How many more instructions may be inlined.
    allowance: usize,
    registers: usize,
}

/// One copy of a function.
struct Instance {
    function: FunctionId,
    /// The registers that stand for its parameters.
    parameters: [Reg; PARAMETERS],
    /// Its own registers start here.
    base: usize,
    /// Where its result goes, if it is inlined.
    dst: Option<Reg>,
    caller: u32,
    depth: u8,
}

/// Replaces `drafts` with those of a function, and gives the number of registers that they use.
pub(super) fn draft(
    program: &Program,
    function: FunctionId,
    style: Style,
    drafts: &mut Vec<Draft>,
    inlined: &mut Vec<Origin>,
) -> u16 {
    drafts.clear();
    let allowance = match style {
        Style::Literal => 0,
        Style::Tuned => program.image.code_span(function).len() + GROWTH,
    };
    let mut inliner = Inliner { program, drafts, inlined, allowance, registers: 0 };
    let parameters = std::array::from_fn(|register| register as Reg);
    inliner.copy(&Instance { function, parameters, base: 0, dst: None, caller: NOWHERE, depth: 0 });
    inliner.registers as u16
}

impl Inliner<'_> {
    fn copy(&mut self, copy: &Instance) {
        let image = &self.program.image;
        let span = image.code_span(copy.function);
        let code: Vec<Op> = image.code[span.clone()].iter().map(|it| it.op()).collect();
        let count = image.functions[copy.function as usize].parameters;
        let top = copy.base + image.register_types(copy.function).len();
        self.registers = self.registers.max(top);
        let rename = |register: Reg| match register < count {
            true => copy.parameters[usize::from(register)],
            false => register.wrapping_add(copy.base as Reg),
        };
        let renamed = |op: Op| if copy.depth == 0 { op } else { op.map_registers(rename) };

        // Where each instruction's drafts start, and then the end. Until that is known, jumps hold indexes here.
        let (mut starts, mut jumps) = (Vec::with_capacity(code.len() + 1), Vec::new());
        let leave = (Op::Jump(0), code.len() as u32);
        for (index, &original) in code.iter().enumerate() {
            starts.push(self.drafts.len() as u32);
            let origin = Origin { at: (span.start + index) as u32, caller: copy.caller };
            let (rest, returned) = match code[index + 1..] {
                [rest @ Op::Arguments(..), next, ..] => (Some(renamed(rest)), Some(next)),
                _ => (None, code.get(index + 1).copied()),
            };
            let mut op = renamed(original);
            let mut then_leave = false;
            if let Some(dst) = copy.dst {
                then_leave = true;
                match (op, returned) {
                    (Op::Return(value), _) => op = Op::Move(dst, value),
                    (Op::ReturnConst(value), _) => op = Op::Const(dst, value),
                    (Op::ReturnNothing(), _) => op = Op::Arguments(0, 0, 0, 0, 0, 0, 0),
                    // What is worked out only to be returned can go straight to the caller's register.
                    (_, Some(Op::Return(value))) if self.computes(original, value) => {
                        op = op.with_first_register(dst)
                    }
                    _ => then_leave = false,
                }
            }
            let mut add = |inliner: &mut Self, (op, to): (Op, u32)| {
                if to != NOWHERE {
                    jumps.push(inliner.drafts.len());
                }
                inliner.drafts.push(Draft { op, to, origin, depth: copy.depth, is_target: true });
            };
            if !self.inline(op, rest, top, origin, copy.depth) {
                let to = op.jump().map_or(NOWHERE, |by| (index as u32 + 1).wrapping_add_signed(by));
                add(self, (op, to));
                if let Some(rest) = rest.filter(|_| then_leave) {
                    add(self, (rest, NOWHERE));
                }
            }
            if then_leave {
                add(self, leave);
            }
        }
        starts.push(self.drafts.len() as u32);
        for jump in jumps {
            self.drafts[jump].to = starts[self.drafts[jump].to as usize];
        }
    }

    /// Whether an instruction does nothing with a register but give it a value, and goes on.
    fn computes(&self, op: Op, register: Reg) -> bool {
        let is_fresh = op.is_call() || op.first_use() == Use::Written;
        is_fresh && op.jump().is_none() && self.changes(op) == [Some(register), None]
    }

    /// The registers that an instruction may change.
    fn changes(&self, op: Op) -> [Option<Reg>; 2] {
        match op.is_call() {
            true => [op.first_register().filter(|_| self.program.signature(op).gives), None],
            false => op.changed_registers(),
        }
    }

    /// Drafts the function that `op` calls, if it is a call and that is worthwhile.
    fn inline(&mut self, op: Op, rest: Option<Op>, base: usize, origin: Origin, depth: u8) -> bool {
        let Op::Call(dst, _, _, function) = op else { return false };
        let image = &self.program.image;
        let code = image.code_of(function);
        let small = SMALL.get(usize::from(depth)).map_or(0, |&small| small.min(self.allowance));
        if code.len() > small || base + image.register_types(function).len() > REGISTERS {
            return false;
        }
        self.allowance -= code.len();

        // A parameter that the function leaves alone needs no register of its own.
        let mut is_changed = [false; REGISTERS];
        for register in code.iter().flat_map(|it| self.changes(it.op())).flatten() {
            is_changed[usize::from(register)] = true;
        }
        let mut parameters = op.arguments(rest);
        let count = image.functions[function as usize].parameters.into();
        for index in (0..count).filter(|&index| is_changed[index]) {
            let own = (base + index) as Reg;
            let op = Op::Move(own, std::mem::replace(&mut parameters[index], own));
            self.drafts.push(Draft { op, to: NOWHERE, origin, depth, is_target: true });
        }
        self.inlined.push(origin);
        let caller = self.inlined.len() as u32 - 1;
        self.copy(&Instance {
            function,
            parameters,
            base,
            dst: Some(dst),
            caller,
            depth: depth + 1,
        });
        true
    }
}
