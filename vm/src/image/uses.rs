//! What an instruction does with its registers, and where it may go next.

use super::{Op, Operand, Reg};
use crate::limits::PARAMETERS;

/// What an instruction does with its first register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Written,
    Updated,
}

impl Operand {
    /// The register that it names, if it names one.
    #[inline(always)]
    pub fn register_mut(&mut self) -> Option<&mut Reg> {
        use Operand::*;
        match self {
            Any(it) | Bool(it) | Int(it) | Text(it) | Entity(it) | List(it) | Map(it)
            | Record(it) | Passed(it) => Some(it),
            _ => None,
        }
    }
}

impl Op {
    /// A call writes its first register only if its function has a result, so that is left to the caller.
    /// This lists every instruction, so that a new one cannot be overlooked.
    #[inline]
    pub fn first_use(self) -> Use {
        use Op::*;
        match self {
            Const(..) | Move(..) | Add(..) | AddSmall(..) | Subtract(..) | Multiply(..)
            | Divide(..) | Remainder(..) | Same(..) | GetGlobal(..) | GetProperty(..)
            | GetFlag(..) | GetContext(..) | GetContextField(..) | Holder(..) | Outermost(..)
            | Within(..) | Count(..) | CountKeys(..) | GetElement(..) | Find(..) | GetEntry(..)
            | Keys(..) | NewRecord(..) | GetField(..) | BeginText(..) | EndText(..) | Tally(..)
            | Vary(..) | Draw(..) | NextElement(..) => Use::Written,

            NextNumber(..) | NextHeld(..) | NextOfKind(..) | Share(..) | SetElement(..)
            | Push(..) | PushAll(..) | Insert(..) | RemoveAt(..) | Sort(..) | SetEntry(..)
            | RemoveEntry(..) | InitField(..) => Use::Updated,

            Jump(..)
            | JumpIf(..)
            | JumpUnless(..)
            | JumpIfNone(..)
            | JumpIfSome(..)
            | JumpIfEqual(..)
            | JumpIfDifferent(..)
            | JumpIfEqualSmall(..)
            | JumpIfDifferentSmall(..)
            | JumpIfLess(..)
            | JumpIfAtLeast(..)
            | JumpIfLessSmall(..)
            | JumpIfAtLeastSmall(..)
            | JumpIfKind(..)
            | JumpUnlessKind(..)
            | JumpIfFlag(..)
            | JumpUnlessFlag(..)
            | JumpIfContext(..)
            | Call(..)
            | CallMethod(..)
            | CallNative(..)
            | Arguments(..)
            | Return(..)
            | ReturnConst(..)
            | ReturnNothing()
            | Fault(..)
            | SetGlobal(..)
            | SetProperty(..)
            | SetFlag(..)
            | SetContext(..)
            | AppendString(..)
            | AppendText(..)
            | AppendCapital(..)
            | AppendInt(..)
            | Say(..)
            | Probe(..) => Use::Read,
        }
    }

    /// The registers that it may change, if it is not a call.
    #[inline]
    pub fn changed_registers(self) -> [Option<Reg>; 2] {
        let index = if let Op::NextElement(_, _, index, _) = self { Some(index) } else { None };
        [(self.first_use() != Use::Read).then(|| self.first_register()).flatten(), index]
    }

    #[inline]
    pub fn first_register(self) -> Option<Reg> {
        let mut first = None;
        self.for_each_operand(|mut operand| first = first.or(operand.register_mut().copied()));
        first
    }

    pub fn with_first_register(self, register: Reg) -> Op {
        let mut first = Some(register);
        self.map_registers(|old| first.take().unwrap_or(old))
    }

    #[inline]
    pub fn map_registers(self, mut change: impl FnMut(Reg) -> Reg) -> Op {
        self.map_operands(
            #[inline(always)]
            |mut operand| {
                if let Some(register) = operand.register_mut() {
                    *register = change(*register);
                }
                operand
            },
        )
    }

    #[inline]
    pub fn is_call(self) -> bool {
        matches!(self, Op::Call(..) | Op::CallMethod(..) | Op::CallNative(..))
    }

    /// The registers that a call passes, given the instruction after it. Those past its parameters mean nothing.
    #[inline]
    pub fn arguments(self, next: Option<Op>) -> [Reg; PARAMETERS] {
        let (Op::Call(_, a, b, _) | Op::CallMethod(_, a, b, _) | Op::CallNative(_, a, b, _)) = self
        else {
            return [0; PARAMETERS];
        };
        match next {
            Some(Op::Arguments(c, d, e, f, g, h, i)) => [a, b, c, d, e, f, g, h, i],
            _ => [a, b, 0, 0, 0, 0, 0, 0, 0],
        }
    }

    /// The distance that it may jump.
    #[inline]
    pub fn jump(self) -> Option<i32> {
        let mut distance = None;
        self.for_each_operand(|operand| {
            if let Operand::Jump(by) = operand {
                distance = Some(by);
            }
        });
        distance
    }

    #[inline]
    pub fn is_return(self) -> bool {
        matches!(self, Op::Return(_) | Op::ReturnConst(_) | Op::ReturnNothing())
    }

    /// Whether it never goes on to the instruction that follows.
    #[inline]
    pub fn stops(self) -> bool {
        self.is_return() || matches!(self, Op::Jump(_) | Op::Fault(_))
    }
}
