//! What each instruction reads and writes.

use advc_vm::Native;
use advc_vm::image::{Op, Operand, Reg, Use};

/// A sort of state, for every entity that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Global(u32),
    Flag(u32),
    Property(u32),
    Holders,
    Timers,
    Clock,
    /// The random streams and the text counters.
    Tallies,
    /// How much has been said this turn.
    Said,
}

/// How an instruction touches the state.
#[derive(Clone, Copy)]
pub enum Touch {
    Reads(Class),
    Writes(Class),
}

pub fn touch(op: Op, natives: &[Native]) -> Option<Touch> {
    use Touch::{Reads, Writes};
    Some(match op {
        Op::GetGlobal(_, global) => Reads(Class::Global(global)),
        Op::SetGlobal(_, global) => Writes(Class::Global(global)),
        Op::GetProperty(.., property) => Reads(Class::Property(property)),
        Op::SetProperty(.., property) => Writes(Class::Property(property)),
        Op::GetFlag(.., flag) | Op::JumpIfFlag(_, flag, _) | Op::JumpUnlessFlag(_, flag, _) => {
            Reads(Class::Flag(flag.into()))
        }
        Op::SetFlag(.., flag) => Writes(Class::Flag(flag.into())),
        Op::Holder(..) | Op::Outermost(..) | Op::Within(..) | Op::NextHeld(..) => {
            Reads(Class::Holders)
        }
        Op::Tally(..) | Op::Vary(..) | Op::Draw(..) => Writes(Class::Tallies),
        Op::Say(_) => Writes(Class::Said),
        Op::CallNative(.., native) => match natives[native as usize] {
            Native::Place => Writes(Class::Holders),
            Native::ClockTurns => Reads(Class::Clock),
            Native::TimerTurnsLeft => Reads(Class::Timers),
            Native::ParagraphsSaid => Reads(Class::Said),
            Native::AdvanceClock
            | Native::ScheduleTimer
            | Native::CancelTimer
            | Native::TakeDueTimer => Writes(Class::Timers),
            _ => return None,
        },
        _ => return None,
    })
}

/// The registers of an instruction that is not a call.
#[derive(Default)]
pub struct Registers {
    /// The one that it may change.
    pub target: Option<Reg>,
    /// The index that a loop moves on, besides its target.
    pub index: Option<Reg>,
    sources: [Option<Reg>; 4],
}

impl Registers {
    pub fn of(op: Op) -> Registers {
        let (mut all, mut count) = ([None; 4], 0);
        op.for_each_operand(|operand| {
            use Operand::{Any, Bool, Entity, Int, List, Map, Record, Text};
            if let Any(r) | Bool(r) | Int(r) | Text(r) | Entity(r) | List(r) | Map(r) | Record(r) =
                operand
            {
                all[count] = Some(r);
                count += 1;
            }
        });
        let index = if let Op::NextElement(_, _, index, _) = op { Some(index) } else { None };
        match op.first_use() {
            Use::Read => Registers { target: None, index, sources: all },
            Use::Updated => Registers { target: all[0], index, sources: all },
            Use::Written => Registers { target: all[0].take(), index, sources: all },
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = Reg> {
        self.sources.into_iter().flatten()
    }
}

/// Where an instruction at `at` may jump to.
pub fn jump_target(op: Op, at: usize) -> Option<usize> {
    op.jump().map(|by| (at + 1).wrapping_add_signed(by as isize))
}

pub fn is_return(op: Op) -> bool {
    op.is_return()
}

/// The instructions that may run next in the same function.
pub fn successors(op: Op, at: usize) -> [Option<usize>; 2] {
    [(!op.stops()).then_some(at + 1), jump_target(op, at)]
}
