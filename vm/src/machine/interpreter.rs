//! The loop that runs instructions. Those that allocate or take long are left to [`State::perform`].
//!
//! Fuel is paid for a whole function on entry. A return or a jump forwards is refunded what it skips, and a
//! jump backwards pays for what it will repeat, so other instructions need no accounting.

use super::observer::{Moment, Observer};
use super::stack::{Frame, Stack, window};
use super::state::State;
use crate::fault::{FaultKind, Faulting, OrBad};
use crate::image::{FunctionId, NONE, Op, Value};
use crate::limits::{CALL_DEPTH, REGISTERS};
use crate::program::Program;
use crate::program::layout::Cell;

/// The fuel for a jump, besides its distance, so that an empty loop does not outlast the rest.
const JUMP_FUEL: i64 = 2;

pub(super) fn run<O: Observer>(
    program: &Program,
    stack: &mut Stack,
    state: &mut State,
    function: FunctionId,
    arguments: &[Value],
    observer: &mut O,
) -> Faulting<Value> {
    let Stack { registers, frames } = stack;
    frames.clear();
    let entry = program
        .routines
        .get(function as usize)
        .filter(|it| it.parameters as usize == arguments.len())
        .or_bad()?;
    let code = &program.image.code[..];
    let mut pc = entry.start as usize;
    // The running function's registers are `base..top`.
    let (mut base, mut top) = (0, entry.registers);
    let mut fuel = state.fuel - i64::from(entry.length);
    let mut frame = window(registers, base);
    frame[..arguments.len()].copy_from_slice(arguments);

    let fault = 'run: loop {
        macro_rules! r {
            ($register:expr) => {
                frame[usize::from($register)]
            };
        }
        macro_rules! or_fault {
            ($option:expr) => {
                or_fault!($option, FaultKind::BadValue)
            };
            ($option:expr, $fault:expr) => {
                match $option {
                    Some(value) => value,
                    None => {
                        std::hint::cold_path();
                        break 'run $fault;
                    }
                }
            };
        }
        macro_rules! spend {
            ($amount:expr) => {{
                fuel -= $amount as i64;
                or_fault!((fuel >= 0).then_some(()), FaultKind::Fuel)
            }};
        }
        macro_rules! jump_if {
            ($test:expr, $by:expr) => {
                if $test {
                    spend!(JUMP_FUEL - i64::from($by));
                    pc = pc.wrapping_add_signed($by as isize);
                }
            };
        }
        macro_rules! number {
            ($checked:expr) => {
                or_fault!($checked.filter(|&number| number != NONE), FaultKind::Overflow)
            };
        }
        macro_rules! flag {
            ($thing:expr, $flag:expr) => {
                or_fault!(program.layout.flag(r!($thing), $flag.into()))
            };
        }
        macro_rules! property {
            ($entity:expr, $property:expr) => {
                or_fault!(program.layout.property(r!($entity), $property))
            };
        }
        macro_rules! items {
            ($value:expr) => {
                or_fault!(state.store.heap.items($value))
            };
        }
        macro_rules! call {
            ($dst:expr, $a:expr, $b:expr, $function:expr) => {{
                let routine = or_fault!(program.routines.get($function as usize));
                spend!(routine.length);
                or_fault!((frames.len() < CALL_DEPTH).then_some(()), FaultKind::CallDepth);
                let (a, b) = (r!($a), r!($b));
                let caller = Frame {
                    resume_at: pc as u32,
                    base,
                    callee_end: routine.start + routine.length,
                    dst: $dst,
                };
                if routine.parameters > 2
                    && let Op::Arguments(c, d, e, f, g, h, i) = code[pc]
                {
                    let rest = [r!(c), r!(d), r!(e), r!(f), r!(g), r!(h), r!(i)];
                    frame = window(registers, top);
                    frame[2..9].copy_from_slice(&rest);
                } else {
                    frame = window(registers, top);
                }
                (frame[0], frame[1]) = (a, b);
                frames.push(caller);
                (base, top, pc) = (top, top + routine.registers, routine.start as usize);
            }};
        }
        // Returns to the caller, and gives the register that is to take the result.
        macro_rules! leave {
            ($result:expr) => {{
                let Some(caller) = frames.pop() else {
                    state.fuel = fuel;
                    return Ok($result);
                };
                fuel += i64::from(caller.callee_end) - pc as i64;
                (top, base, pc) = (base, caller.base, caller.resume_at as usize);
                frame = window(registers, base);
                caller.dst
            }};
        }
        macro_rules! perform {
            () => {{
                state.fuel = fuel;
                let mut outcome = state.perform(program, pc - 1, frame);
                if outcome.is_ok() && state.store.heap.wants_collecting() {
                    outcome = state.collect(&registers[..base as usize + REGISTERS]);
                    frame = window(registers, base);
                }
                fuel = state.fuel;
                if let Err(fault) = outcome {
                    break 'run fault;
                }
            }};
        }
        // Runs the next instruction without a dispatch, if it is the one that usually follows.
        macro_rules! then {
            ($name:ident($($operand:ident),*)) => {
                if !O::SEES_ALL && let Some(&Op::$name($($operand),*)) = code.get(pc) {
                    pc += 1;
                    step!($name $($operand)*);
                    continue 'run;
                }
            };
        }
        // The instructions that can follow another in that way.
        macro_rules! step {
            (Add $dst:ident $a:ident $b:ident) => {{
                r!($dst) = number!(r!($a).checked_add(r!($b)));
                then!(JumpIfAtLeast(a, b, by));
                then!(Return(value));
            }};
            (AddSmall $dst:ident $a:ident $b:ident) => {{
                r!($dst) = number!(r!($a).checked_add($b.into()));
                then!(Call(dst, a, b, function));
                then!(SetProperty(value, entity, property));
            }};
            (JumpUnless $test:ident $by:ident) => {
                jump_if!(r!($test) == 0, $by)
            };
            (JumpIfAtLeast $a:ident $b:ident $by:ident) => {
                jump_if!(r!($a) >= r!($b), $by)
            };
            (NextNumber $counter:ident $last:ident $by:ident) => {
                if r!($counter) < r!($last) {
                    r!($counter) += 1;
                    jump_if!(true, $by);
                }
            };
            (Call $dst:ident $a:ident $b:ident $function:ident) => {
                call!($dst, $a, $b, $function)
            };
            (Return $value:ident) => {{
                let result = r!($value);
                let dst = leave!(result);
                r!(dst) = result;
            }};
            (SetProperty $value:ident $entity:ident $property:ident) => {
                state.store.set(property!($entity, $property), r!($value))
            };
        }

        pc = observer.steer(pc, Moment { registers: frame, frames, state });
        let op = or_fault!(code.get(pc));
        pc += 1;
        match *op {
            Op::Const(dst, value) => r!(dst) = value,
            Op::Move(dst, from) => r!(dst) = r!(from),

            Op::Add(dst, a, b) => step!(Add dst a b),
            Op::AddSmall(dst, a, b) => step!(AddSmall dst a b),
            Op::Subtract(dst, a, b) => r!(dst) = number!(r!(a).checked_sub(r!(b))),
            Op::Multiply(dst, a, b) => r!(dst) = number!(r!(a).checked_mul(r!(b))),
            Op::Divide(dst, a, b) => {
                r!(dst) = or_fault!(r!(a).checked_div(r!(b)), FaultKind::DivisionByZero)
            }
            Op::Remainder(dst, a, b) => {
                r!(dst) = or_fault!(r!(a).checked_rem(r!(b)), FaultKind::DivisionByZero)
            }

            Op::Jump(by) => jump_if!(true, by),
            Op::JumpIf(test, by) => jump_if!(r!(test) != 0, by),
            Op::JumpUnless(test, by) => step!(JumpUnless test by),
            Op::JumpIfNone(value, by) => jump_if!(r!(value) == NONE, by),
            Op::JumpIfSome(value, by) => jump_if!(r!(value) != NONE, by),
            Op::JumpIfEqual(a, b, by) => jump_if!(r!(a) == r!(b), by),
            Op::JumpIfDifferent(a, b, by) => jump_if!(r!(a) != r!(b), by),
            Op::JumpIfEqualSmall(a, b, by) => jump_if!(r!(a) == b.into(), by),
            Op::JumpIfDifferentSmall(a, b, by) => jump_if!(r!(a) != b.into(), by),
            Op::JumpIfLess(a, b, by) => jump_if!(r!(a) < r!(b), by),
            Op::JumpIfAtLeast(a, b, by) => step!(JumpIfAtLeast a b by),
            Op::JumpIfLessSmall(a, b, by) => jump_if!(r!(a) < b.into(), by),
            Op::JumpIfAtLeastSmall(a, b, by) => {
                jump_if!(r!(a) >= b.into(), by);
                then!(Return(value));
            }
            Op::JumpIfKind(entity, kind, by) => jump_if!(program.is_a(r!(entity), kind.into()), by),
            Op::JumpUnlessKind(entity, kind, by) => {
                jump_if!(!program.is_a(r!(entity), kind.into()), by)
            }
            Op::JumpIfFlag(thing, flag, by) => jump_if!(state.store.flag(flag!(thing, flag)), by),
            Op::JumpUnlessFlag(thing, flag, by) => {
                jump_if!(!state.store.flag(flag!(thing, flag)), by)
            }
            Op::JumpIfContext(context, by) => {
                jump_if!(state.contexts[usize::from(context)] != 0, by)
            }

            Op::NextNumber(counter, last, by) => step!(NextNumber counter last by),
            Op::NextElement(dst, list, index, by) => {
                if let Some(&element) = items!(r!(list)).get(r!(index) as u32 as usize) {
                    r!(index) += 1;
                    r!(dst) = element;
                    jump_if!(true, by);
                }
            }
            Op::NextHeld(thing, holder, by) => {
                let (next, steps) = state.store.tree.next_held(r!(thing), r!(holder));
                spend!(steps);
                if next != NONE {
                    r!(thing) = next;
                    jump_if!(true, by);
                }
            }
            Op::NextOfKind(entity, kind, by) => {
                let all = program.entities(kind.into());
                let next = r!(entity).wrapping_add(1).max(all.start);
                if next < all.end {
                    r!(entity) = next;
                    jump_if!(true, by);
                }
            }

            Op::Call(dst, a, b, function) => step!(Call dst a b function),
            Op::CallMethod(dst, a, b, method) => {
                call!(dst, a, b, or_fault!(program.dispatch.function(method, r!(a))))
            }
            Op::Arguments(..) => {}
            Op::Return(value) => step!(Return value),
            Op::ReturnConst(result) => {
                let dst = leave!(result);
                r!(dst) = result;
            }
            Op::ReturnNothing() => _ = leave!(NONE),

            Op::GetGlobal(dst, global) => r!(dst) = state.store.get(Cell::global(global)),
            Op::SetGlobal(value, global) => state.store.set(Cell::global(global), r!(value)),
            Op::GetProperty(dst, entity, property) => {
                r!(dst) = state.store.get(property!(entity, property));
                then!(AddSmall(dst, a, b));
            }
            Op::SetProperty(value, entity, property) => step!(SetProperty value entity property),
            Op::GetFlag(dst, thing, flag) => r!(dst) = state.store.flag(flag!(thing, flag)).into(),
            Op::SetFlag(value, thing, flag) => {
                state.store.set_flag(flag!(thing, flag), r!(value) != 0)
            }
            Op::GetContext(dst, context) => r!(dst) = state.contexts[usize::from(context)],
            Op::SetContext(value, context) => state.contexts[usize::from(context)] = r!(value),
            Op::GetContextField(dst, context, field) => {
                r!(dst) = *or_fault!(
                    items!(state.contexts[usize::from(context)]).get(usize::from(field))
                );
            }

            Op::Holder(dst, thing) => r!(dst) = state.store.tree.holder(r!(thing)),
            Op::Outermost(dst, thing) => {
                let outermost = state.store.tree.holders(r!(thing)).inspect(|_| fuel -= 1).last();
                r!(dst) = outermost.unwrap_or(r!(thing));
                spend!(0);
            }
            Op::Within(dst, thing, holder) => {
                let (within, steps) = state.store.tree.within(r!(thing), r!(holder));
                r!(dst) = within.into();
                spend!(steps);
            }

            Op::Share(collection) => state.store.heap.share(r!(collection)),
            Op::Count(dst, list) => r!(dst) = items!(r!(list)).len() as Value,
            Op::CountKeys(dst, map) => r!(dst) = items!(r!(map)).len() as Value / 2,
            Op::GetElement(dst, list, index) => {
                let (items, index) = (items!(r!(list)), r!(index));
                let out_of_range = || FaultKind::IndexOutOfRange { index, count: items.len() };
                r!(dst) = *or_fault!(items.get(index as u32 as usize), out_of_range());
                then!(JumpUnless(test, by));
            }
            Op::SetElement(list, index, value) => {
                let items = state.store.heap.fresh(r!(list));
                match items.and_then(|items| items.get_mut(r!(index) as u32 as usize)) {
                    Some(element) => *element = r!(value),
                    None => perform!(),
                }
                then!(Add(dst, a, b));
            }
            Op::Push(list, value, _) => match state.store.heap.fresh(r!(list)) {
                Some(items) if items.len() < items.capacity() => {
                    items.push(r!(value));
                    then!(NextNumber(counter, last, by));
                }
                _ => perform!(),
            },
            Op::InitField(record, field, value) => {
                let fields = or_fault!(state.store.heap.fresh(r!(record)));
                *or_fault!(fields.get_mut(usize::from(field))) = r!(value);
            }
            Op::GetField(dst, record, field) => {
                r!(dst) = *or_fault!(items!(r!(record)).get(usize::from(field)))
            }

            Op::BeginText(mark) => r!(mark) = state.building.len() as Value,

            _ => perform!(),
        }
    };
    state.fuel = fuel;
    frames.push(Frame { resume_at: pc as u32, base, callee_end: 0, dst: 0 });
    Err(fault)
}
