//! Says which line of the story makes a step fatal.

use advc_vm::Machine;
use advc_vm::image::{FunctionId, Value};

use crate::Cause;
use crate::model::focus::Lens;
use crate::model::state::{Hash, scramble};
use crate::model::variables::{CLOCK, TIMERS, Variables};
use crate::model::{Model, Step, Write};
use crate::story::consult;

/// The sort of a step that only lets time pass.
pub const TIME: u32 = 0;

/// The write that best stands for a command: the story's own, or else the library's first move of something.
fn main_write<'a>(lens: &Lens, writes: impl Iterator<Item = &'a Write>) -> Option<&'a Write> {
    let is_books = |write: &Write| lens.is_bookkeeping(write.var);
    let rank = |write: &&Write| {
        (!lens.story.code.is_authored(write.at as usize), lens.variables.held(write.var).is_none())
    };
    writes.filter(|write| !is_books(write)).min_by_key(rank)
}

/// A number that is the same for steps with the same cause: one line of the story, or one verb on one thing.
pub fn sort(lens: &Lens, step: &Step) -> u32 {
    let Some(write) = main_write(lens, step.deeds()) else { return TIME };
    let detail = match lens.variables.held(write.var) {
        _ if lens.story.code.is_authored(write.at as usize) => 0,
        Some(_) if write.value == step.room && lens.story.rooms.contains(&write.old) => {
            (write.old as u64) << 32 | write.value as u64
        }
        _ => u64::from(write.var),
    };
    scramble(scramble(detail) ^ u64::from(write.at)) as u32 | 1
}

/// The cause of a fatal step from the model's state. `is_winnable` may know of states that differ by one write.
pub fn cause(
    model: &mut Model,
    step: &Step,
    is_late: bool,
    is_winnable: impl Fn(Hash) -> bool,
) -> Cause {
    let (lens, room, start) = (model.lens, model.room(), model.view.mark());
    let describe = |function: FunctionId, arguments: &[Value]| {
        let mut machine = Machine::new(lens.story.program().clone(), 0);
        let text = consult(&mut machine, function, arguments).map(|text| machine.text(text));
        text.filter(|text| !text.is_empty()).map(String::from)
    };
    let timers = lens.values.items(model.view.get(TIMERS));
    model.take(step);
    let mut is_fatal = |write: &&Write| {
        let mark = model.view.mark();
        model.view.set(write.var, write.old);
        let is_fatal = is_winnable(model.view.hash());
        model.view.revert(mark);
        is_fatal
    };
    let fatal = main_write(lens, step.deeds().filter(&mut is_fatal));
    let travellers: Vec<_> = model.view.outwards(model.player()).map(Variables::holder).collect();
    model.view.revert(start);

    let line = |write: &Write| lens.story.code.source(write.at as usize);
    let is_authored = |write: &&Write| lens.story.code.is_authored(write.at as usize);
    match fatal.or_else(|| main_write(lens, step.deeds())).filter(|_| !is_late) {
        Some(write)
            if !is_authored(&write) && travellers.contains(&write.var) && room != step.room =>
        {
            describe(lens.story.aids.exit_source, &[room, step.room])
                .map_or(Cause::Line(line(write)), Cause::Exit)
        }
        Some(write) => Cause::Line(line(write)),
        None => match step.turn.writes.iter().filter(is_authored).find(|write| write.var > CLOCK) {
            Some(write) => Cause::Line(line(write)),
            None => {
                let sources = timers.as_chunks::<3>().0.iter().filter_map(|row| {
                    Some((describe(lens.story.aids.timer_source, &row[..1])?, row[2]))
                });
                // The story's own timer says more than the library's.
                Cause::Time(
                    sources
                        .min_by_key(|(source, left)| (source.contains("(std/"), *left))
                        .map(|it| it.0),
                )
            }
        },
    }
}
