//! A function's instructions, registers and labels, as they are being laid down.

use advc_syntax::Sources;
use advc_vm::image::{Line, Op, Operand, Reg, TypeId, Value};

use super::Compiled;
use crate::limits;

/// A place in the code. Until the function is finished, a jump holds its number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(pub i32);

#[derive(Default)]
pub struct Assembler {
    code: Vec<Op>,
    offsets: Vec<(u32, u32)>,
    labels: Vec<u32>,
    /// Each register keeps one shape for the whole function.
    shapes: Vec<TypeId>,
    busy: [u64; 4],
    /// The busy registers, oldest first.
    live: Vec<Reg>,
    overflowed: bool,
    /// The numbers that loops use, each loaded once as the function starts.
    preloaded: Vec<(Reg, Value)>,
    /// The instruction that just computed a temporary, which could as well write somewhere else.
    latest: Option<(usize, Reg)>,
}

impl Assembler {
    pub fn is_empty(&self) -> bool {
        self.code.is_empty()
    }

    /// Says that what follows comes from this place in the source.
    pub fn locate(&mut self, offset: u32) {
        let start = self.code.len() as u32;
        self.offsets.pop_if(|(earlier, _)| *earlier == start);
        self.offsets.push((start, offset));
    }

    pub fn emit(&mut self, op: Op) -> usize {
        if !matches!(op, Op::Arguments(..)) {
            self.latest = None;
        }
        self.code.push(op);
        self.code.len() - 1
    }

    /// Emits an instruction whose first operand is a new temporary.
    pub fn compute(&mut self, shape: TypeId, op: impl FnOnce(Reg) -> Op) -> Reg {
        let dst = self.register(shape);
        self.latest = Some((self.emit(op(dst)), dst));
        dst
    }

    /// Copies a register, by redirecting the instruction that has just computed it where possible.
    pub fn copy(&mut self, dst: Reg, from: Reg) {
        match self.latest.take() {
            Some((index, temporary)) if temporary == from => {
                self.code[index] = self.code[index].with_first_register(dst)
            }
            _ if dst == from => {}
            _ => _ = self.emit(Op::Move(dst, from)),
        }
    }

    /// Says that the latest temporary will be read again, so it must stay where it is.
    pub fn pin(&mut self) {
        self.latest = None;
    }

    pub fn patch(&mut self, index: usize, op: Op) {
        self.code[index] = op;
    }

    pub fn register(&mut self, shape: TypeId) -> Reg {
        let free = (0..self.shapes.len())
            .find(|reg| self.shapes[*reg] == shape && !self.is_busy(*reg as Reg));
        match free {
            Some(reg) => self.claim(reg as Reg),
            None => self.new_register(shape),
        }
    }

    /// A register that no earlier code uses, so that `reshape` can still change it.
    pub fn new_register(&mut self, shape: TypeId) -> Reg {
        if self.shapes.len() == limits::REGISTERS {
            self.overflowed = true;
            return 0;
        }
        self.shapes.push(shape);
        self.claim(self.shapes.len() as Reg - 1)
    }

    /// A register that always holds a number or a truth, while there are registers to spare.
    pub fn preload(&mut self, shape: TypeId, value: Value) -> Option<Reg> {
        let known = self
            .preloaded
            .iter()
            .find(|(reg, held)| *held == value && self.shapes[usize::from(*reg)] == shape);
        known.map(|(reg, _)| *reg).or_else(|| {
            let reg =
                (self.shapes.len() < limits::REGISTERS / 8).then(|| self.new_register(shape))?;
            self.live.pop();
            self.preloaded.push((reg, value));
            Some(reg)
        })
    }

    pub fn reshape(&mut self, reg: Reg, shape: TypeId) {
        self.shapes[usize::from(reg)] = shape;
    }

    fn is_busy(&self, reg: Reg) -> bool {
        self.busy[usize::from(reg / 64)] >> (reg % 64) & 1 == 1
    }

    fn claim(&mut self, reg: Reg) -> Reg {
        self.busy[usize::from(reg / 64)] |= 1 << (reg % 64);
        self.live.push(reg);
        reg
    }

    pub fn mark(&self) -> usize {
        self.live.len()
    }

    /// Frees the registers that were taken since `mark`, all but `kept`.
    pub fn release(&mut self, mark: usize, kept: Option<Reg>) {
        let kept = kept.filter(|reg| self.live[mark..].contains(reg));
        for reg in self.live.drain(mark..) {
            self.busy[usize::from(reg / 64)] &= !(1 << (reg % 64));
        }
        kept.map(|reg| self.claim(reg));
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as i32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.code.len() as u32;
        self.latest = None;
    }

    /// Whether control could run past the last instruction.
    pub fn is_open(&self) -> bool {
        let ends = self.code.last().is_some_and(|last| last.stops());
        !ends || self.labels.contains(&(self.code.len() as u32))
    }

    /// Turns labels into distances. It is false if the registers ran out.
    pub fn finish(mut self, sources: &Sources, out: &mut Compiled) -> bool {
        if !self.labels.is_empty() {
            for (index, op) in self.code.iter_mut().enumerate() {
                *op = op.map_operands(|operand| match operand {
                    Operand::Jump(label) => {
                        Operand::Jump(self.labels[label as usize] as i32 - index as i32 - 1)
                    }
                    other => other,
                });
            }
        }
        let located =
            self.offsets.into_iter().filter(|(start, _)| (*start as usize) < self.code.len());
        out.lines.extend(located.map(|(start, offset)| {
            let file = sources.index_at(offset);
            Line { start, file: file as u32, line: sources.files()[file].line(offset) }
        }));
        out.lines.dedup_by_key(|line| (line.file, line.line));
        out.lines.iter_mut().skip(1).for_each(|line| line.start += self.preloaded.len() as u32);
        self.code.splice(..0, self.preloaded.iter().map(|(reg, value)| Op::Const(*reg, *value)));
        rotate_loops(&mut self.code);
        out.code = self.code.into_iter().map(Into::into).collect();
        out.registers = self.shapes;
        !self.overflowed
    }
}

/// Makes a loop's jump back to its one-instruction test into that test, which saves a step each time round.
fn rotate_loops(code: &mut [Op]) {
    for index in 0..code.len() {
        let Op::Jump(back @ ..0) = code[index] else { continue };
        let (exit, again) = (-back - 1, back + 1);
        code[index] = match code[index - (exit as usize)] {
            Op::JumpIfAtLeast(a, b, to) if to == exit => Op::JumpIfLess(a, b, again),
            Op::JumpIfLess(a, b, to) if to == exit => Op::JumpIfAtLeast(a, b, again),
            Op::JumpIfAtLeastSmall(a, b, to) if to == exit => Op::JumpIfLessSmall(a, b, again),
            Op::JumpIfLessSmall(a, b, to) if to == exit => Op::JumpIfAtLeastSmall(a, b, again),
            Op::JumpIfNone(value, to) if to == exit => Op::JumpIfSome(value, again),
            _ => continue,
        };
    }
}
