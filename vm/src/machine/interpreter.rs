//! The loop that runs steps. Those that allocate or take long are left to the [`State`].
//!
//! Fuel is paid for a whole function on entry. A return or a jump forwards is refunded what it skips, and a
//! jump backwards pays for what it will repeat, so other steps need no accounting.

use super::observer::{Moment, Observer};
use super::stack::{Frame, Stack, window};
use super::state::State;
use crate::fault::{FaultKind, Faulting, OrBad};
use crate::image::{FunctionId, NONE, Value};
use crate::limits::{CALL_DEPTH, PARAMETERS, REGISTERS};
use crate::program::Program;
use crate::program::layout::Cell;
use crate::steps::{Code, Step};

/// The fuel for a jump, besides its distance, so that an empty loop does not outlast the rest.
const JUMP_FUEL: i64 = 2;
/// The fuel for any step that is left to the state, besides what depends on the size of its operands.
const SLOW_FUEL: i64 = 12;

#[inline(never)]
pub(super) fn run<O: Observer>(
    program: &Program,
    code: &mut Code,
    stack: &mut Stack,
    state: &mut State,
    (function, arguments): (FunctionId, &[Value]),
    observer: &mut O,
) -> Faulting<Value> {
    let Stack { registers, frames } = stack;
    frames.clear();
    let declared = program.image.functions.get(function as usize);
    declared.filter(|it| usize::from(it.parameters) == arguments.len()).or_bad()?;
    let entry = code.entry(program, function).or_bad()?;
    let mut steps = &code.steps[..];
    let mut pc = entry.start as usize;
    // The running function's registers start at `base`.
    let (mut base, mut depth) = (0, 0);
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
        // Gives a register a value, and then tests that.
        macro_rules! load {
            ($dst:expr, $value:expr, $test:expr) => {{
                let value = $value;
                r!($dst) = value;
                jump_if!($test.passes(value), $test.by);
            }};
        }
        macro_rules! number {
            ($checked:expr) => {
                or_fault!($checked.filter(|&number| number != NONE), FaultKind::Overflow)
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
        macro_rules! field {
            ($record:expr, $field:expr) => {
                *or_fault!(items!($record).get(usize::from($field)))
            };
        }
        macro_rules! context {
            ($context:expr) => {
                *or_fault!(state.contexts.get_mut(usize::from($context)))
            };
        }
        macro_rules! call {
            ($call:expr, $entry:expr) => {{
                let (call, entry) = ($call, $entry);
                spend!(entry.length);
                let caller = Frame { resume_at: pc as u32, base, depth, dst: call.dst };
                depth += u32::from(call.depth);
                or_fault!((depth as usize <= CALL_DEPTH).then_some(()), FaultKind::CallDepth);
                let [a, b, c] = call.arguments;
                let (a, b, c) = (r!(a), r!(b), r!(c));
                base += u32::from(call.registers);
                if call.has_more
                    && let Some(&Step::Arguments { more }) = steps.get(pc)
                {
                    std::hint::cold_path();
                    let more = more.map(|register| r!(register));
                    frame = window(registers, base);
                    frame[3..PARAMETERS].copy_from_slice(&more);
                } else {
                    frame = window(registers, base);
                }
                (frame[0], frame[1], frame[2]) = (a, b, c);
                frames.push(caller);
                pc = entry.start as usize;
            }};
        }
        // Finds a function's steps, which may move all the others.
        macro_rules! translated {
            ($find:expr) => {{
                let entry = $find;
                steps = &code.steps;
                or_fault!(entry)
            }};
        }
        // Returns to the caller, and gives the register that is to take the result.
        macro_rules! leave {
            ($result:expr, $unused:expr) => {{
                fuel += i64::from($unused);
                let Some(caller) = frames.pop() else {
                    state.fuel = fuel;
                    return Ok($result);
                };
                (base, depth, pc) = (caller.base, caller.depth, caller.resume_at as usize);
                frame = window(registers, base);
                caller.dst
            }};
        }
        // Has the state do something, and then collects the garbage if it is time to.
        macro_rules! slowly {
            ($work:expr) => {
                slowly!($work, |()| {})
            };
            ($work:expr, |$result:pat_param| $keep:expr) => {{
                spend!(SLOW_FUEL);
                state.fuel = fuel;
                let outcome = $work;
                fuel = state.fuel;
                match outcome {
                    Ok($result) => $keep,
                    Err(fault) => {
                        std::hint::cold_path();
                        break 'run fault;
                    }
                }
                if state.store.heap.wants_collecting() {
                    std::hint::cold_path();
                    let outcome = state.collect(&registers[..base as usize + REGISTERS]);
                    (frame, fuel) = (window(registers, base), state.fuel);
                    if let Err(fault) = outcome {
                        break 'run fault;
                    }
                }
            }};
        }
        // Runs the next step without choosing among them all, if it is one that often follows in arithmetic.
        macro_rules! then {
            ($name:ident $($field:ident)*) => {
                if !O::SEES_ALL && let Some(&Step::$name { $($field),* }) = steps.get(pc) {
                    pc += 1;
                    step!($name $($field)*);
                    continue 'run;
                }
            };
        }
        // Runs a step and then the next in that way, again and again if the two are the whole of a loop.
        // The second writes only numbers and entities, so a list need be looked up only once.
        macro_rules! repeating {
            ($first:block $name:ident $($field:ident)*) => {
                if !O::SEES_ALL && let Some(&Step::$name { $($field,)* by: -2 }) = steps.get(pc) {
                    let (second, by) = (pc, -2);
                    loop {
                        $first
                        pc += 1;
                        step!($name $($field)* by);
                        if pc + 1 != second {
                            continue 'run;
                        }
                        pc = second;
                    }
                } else {
                    $first
                    then!($name $($field)* by);
                }
            };
        }
        // The steps that can follow another in that way.
        macro_rules! step {
            (AddIfLess $dst:ident $a:ident $b:ident $less:ident $more:ident $when:ident $by:ident) => {{
                r!($dst) = number!(r!($a).checked_add(r!($b)));
                jump_if!((r!($less) < r!($more)) == $when, $by)
            }};
            (NextNumber $counter:ident $last:ident $by:ident) => {
                if r!($counter) < r!($last) {
                    r!($counter) += 1;
                    jump_if!(true, $by);
                }
            };
            (NextOfKind $entity:ident $first:ident $end:ident $by:ident) => {{
                let next = r!($entity).wrapping_add(1).max($first);
                if next < $end {
                    r!($entity) = next;
                    jump_if!(true, $by);
                }
            }};
            (Branch $value:ident $test:ident) => {
                jump_if!($test.passes(r!($value)), $test.by)
            };
        }

        if O::SEES_ALL {
            let at = code.instruction(pc);
            let chosen = observer.steer(at, Moment { registers: frame, frames, code, state });
            pc = pc.wrapping_add(chosen).wrapping_sub(at);
        }
        let step = or_fault!(steps.get(pc));
        pc += 1;
        match *step {
            Step::Const { dst, value, by } => {
                r!(dst) = value;
                jump_if!(by != 0, by);
            }
            Step::Move { dst, from, by } => {
                r!(dst) = r!(from);
                jump_if!(by != 0, by);
            }
            Step::Jump { by } => jump_if!(true, by),
            Step::Branch { value, ref test } => step!(Branch value test),
            Step::IfEqual { a, b, when, by } => jump_if!((r!(a) == r!(b)) == when, by),
            Step::IfLess { a, b, when, by } => jump_if!((r!(a) < r!(b)) == when, by),
            Step::IfFlag { thing, when, flag, by } => {
                let bit = or_fault!(program.layout.flag(r!(thing), flag));
                jump_if!(state.store.flag(bit) == when, by)
            }
            Step::IfContext { when, context, by } => jump_if!((context!(context) != 0) == when, by),

            Step::GetGlobal { dst, global, ref test } => {
                load!(dst, state.store.get(Cell::global(global)), test)
            }
            Step::IfGlobal { dst, other, when, global, by } => {
                let value = state.store.get(Cell::global(global));
                r!(dst) = value;
                jump_if!((value == r!(other)) == when, by)
            }
            Step::SetGlobal { value, global } => state.store.set(Cell::global(global), r!(value)),
            Step::GetProperty { dst, entity, property, ref test } => {
                load!(dst, state.store.get(property!(entity, property)), test)
            }
            Step::SetProperty { value, entity, property } => {
                state.store.set(property!(entity, property), r!(value))
            }
            Step::SetFlag { value, thing, flag } => state
                .store
                .set_flag(or_fault!(program.layout.flag(r!(thing), flag)), r!(value) != 0),
            Step::Increase { old, new, entity, property, amount } => repeating!({
                let cell = property!(entity, property);
                r!(old) = state.store.get(cell);
                r!(new) = number!(r!(old).checked_add(amount));
                state.store.set(cell, r!(new));
            } NextOfKind entity first end),
            Step::GetContext { dst, context, ref test } => load!(dst, context!(context), test),
            Step::GetContextField { dst, field, context, ref test } => {
                load!(dst, field!(context!(context), field), test)
            }
            Step::SetContext { value, context } => context!(context) = r!(value),
            Step::SwapContext { dst, value, context } => {
                let context = &mut context!(context);
                r!(dst) = *context;
                *context = r!(value);
            }

            Step::Holder { dst, thing, ref test } => {
                load!(dst, state.store.tree.holder(r!(thing)), test)
            }
            Step::Outermost { dst, thing } => {
                let outermost = state.store.tree.holders(r!(thing)).inspect(|_| fuel -= 1).last();
                r!(dst) = outermost.unwrap_or(r!(thing));
                spend!(0);
            }
            Step::Within { dst, thing, holder, ref test } => {
                let (within, climbed) = state.store.tree.within(r!(thing), r!(holder));
                spend!(climbed);
                load!(dst, within.into(), test)
            }

            Step::FirstHeld { thing, holder, by } => {
                let (first, _) = state.store.tree.next_held(NONE, r!(holder));
                r!(thing) = first;
                jump_if!(first == NONE, by)
            }
            Step::NextHeld { thing, holder, by } => {
                let (next, passed) = state.store.tree.next_held(r!(thing), r!(holder));
                spend!(passed);
                if next != NONE {
                    r!(thing) = next;
                    jump_if!(true, by);
                }
            }
            Step::FirstElement { dst, list, index, by } => match items!(r!(list)).first() {
                Some(&element) => (r!(index), r!(dst)) = (1, element),
                None => {
                    r!(index) = 0;
                    jump_if!(true, by);
                }
            },
            Step::NextElement { dst, list, index, by } => {
                if let Some(&element) = items!(r!(list)).get(r!(index) as u32 as usize) {
                    r!(index) += 1;
                    r!(dst) = element;
                    jump_if!(true, by);
                }
            }
            Step::NextNumber { counter, last, by } => step!(NextNumber counter last by),
            Step::NextOfKind { entity, first, end, by } => step!(NextOfKind entity first end by),

            Step::Call { call, entry } => call!(
                call,
                match entry.length {
                    0 => translated!(code.link(program, pc - 1, entry.start)),
                    _ => entry,
                }
            ),
            Step::CallMethod { call, method } => {
                let function = or_fault!(program.dispatch.function(method, r!(call.arguments[0])));
                call!(call, translated!(code.entry(program, function)))
            }
            Step::Arguments { .. } => std::hint::cold_path(),
            Step::Return { value, unused } => {
                let result = r!(value);
                let dst = leave!(result, unused);
                r!(dst) = result;
            }
            Step::ReturnConst { gives, value, unused } => {
                let dst = leave!(value, unused);
                if gives {
                    r!(dst) = value;
                }
            }

            Step::Add { dst, a, b } => r!(dst) = number!(r!(a).checked_add(r!(b))),
            Step::AddIfLess { dst, a, b, less, more, when, by } => {
                step!(AddIfLess dst a b less more when by)
            }
            Step::AddSmall { dst, a, b } => {
                r!(dst) = number!(r!(a).checked_add(b));
                then!(Branch value test);
            }
            Step::Subtract { dst, a, b } => r!(dst) = number!(r!(a).checked_sub(r!(b))),
            Step::Multiply { dst, a, b } => r!(dst) = number!(r!(a).checked_mul(r!(b))),
            Step::Divide { dst, a, b } => {
                r!(dst) = or_fault!(r!(a).checked_div(r!(b)), FaultKind::DivisionByZero)
            }
            Step::Remainder { dst, a, b } => {
                r!(dst) = or_fault!(r!(a).checked_rem(r!(b)), FaultKind::DivisionByZero)
            }

            Step::Share { collection } => state.store.heap.share(r!(collection)),
            Step::Count { dst, collection, shift, ref test } => {
                load!(dst, (items!(r!(collection)).len() >> shift) as Value, test)
            }
            Step::GetElement { dst, list, index, ref test } => {
                let (items, index) = (items!(r!(list)), r!(index));
                let out_of_range = || FaultKind::IndexOutOfRange { index, count: items.len() };
                load!(dst, *or_fault!(items.get(index as u32 as usize), out_of_range()), test);
                then!(NextNumber counter last by);
            }
            Step::SetElement { list, index, value } => {
                let items = state.store.heap.fresh(r!(list)).map_or(&mut [][..], |items| items);
                repeating!({
                    let Some(element) = items.get_mut(r!(index) as u32 as usize) else {
                        std::hint::cold_path();
                        slowly!(state.edit_list(r!(list), r!(index), 1, &[r!(value)]), |changed| {
                            r!(list) = changed
                        });
                        continue 'run;
                    };
                    *element = r!(value);
                } AddIfLess dst a b less more when)
            }
            Step::Push { list, value } => {
                let mut items = state.store.heap.fresh(r!(list));
                repeating!({
                    let Some(items) = items.as_mut().filter(|it| it.len() < it.capacity()) else {
                        slowly!(state.push(r!(list), &[r!(value)]), |longer| r!(list) = longer);
                        continue 'run;
                    };
                    items.push(r!(value));
                } NextNumber counter last)
            }
            Step::InitField { record, field, value } => {
                let fields = or_fault!(state.store.heap.fresh(r!(record)));
                *or_fault!(fields.get_mut(usize::from(field))) = r!(value);
            }
            Step::GetField { dst, record, field, ref test } => {
                load!(dst, field!(r!(record), field), test)
            }

            Step::BeginText { mark } => r!(mark) = state.building.len() as Value,
            Step::AppendString { string } => slowly!(state.append(string)),
            Step::AppendText { text } => slowly!(state.append(r!(text))),
            Step::EndText { dst, mark } => {
                slowly!(state.end_text(r!(mark) as usize), |text| r!(dst) = text)
            }
            Step::Native { dst, arguments: [a, b, c], native, ref test } => {
                slowly!(state.native(program, native, [r!(a), r!(b), r!(c)]), |result| {
                    r!(dst) = result.unwrap_or(r!(dst))
                });
                jump_if!(test.passes(r!(dst)), test.by)
            }
            Step::ChangesMade { dst } => r!(dst) = state.changes_made(),
            Step::ParagraphsSaid { dst } => r!(dst) = state.output.said,
            Step::Same { dst, a, b, ty, ref test } => {
                slowly!(state.same(program, r!(a), r!(b), ty.into()), |same| r!(dst) = same.into());
                jump_if!(test.passes(r!(dst)), test.by)
            }
            Step::Perform { op } => slowly!(state.perform(program, op, frame)),
        }
    };
    state.fuel = fuel;
    frames.push(Frame { resume_at: pc as u32, base, depth, dst: 0 });
    Err(fault)
}
