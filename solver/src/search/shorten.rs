//! Leaves out the steps that a line of play can do without. It needs chance to follow a seed.

use crate::budget::Halt;
use crate::model::state::State;
use crate::model::{Model, Step};

/// How many of the later returns to a room are tried as the end of a needless trip.
const RETURNS: usize = 3;

/// Gives fewer steps from `start`, if it can, whose last still passes `is_goal`.
pub fn shorten(
    model: &mut Model,
    start: &State,
    mut steps: Vec<Step>,
    is_goal: impl Fn(&Step) -> bool,
) -> Result<Vec<Step>, Halt> {
    loop {
        let before = steps.len();
        model.view.load(start);
        let mut marks = Vec::new();
        for step in &steps {
            marks.push(model.view.mark());
            model.take(step);
        }
        for at in (0..before.saturating_sub(1)).rev() {
            model.view.revert(marks[at]);
            if steps[at].action.by.is_none() {
                continue;
            }
            let room = model.room();
            let returns: Vec<_> = (at..steps.len() - 1)
                .filter(|&end| steps[end].room == room)
                .take(RETURNS)
                .collect();
            for end in returns {
                let rest = replay(model, &steps[end + 1..])?
                    .filter(|rest| rest.last().is_some_and(&is_goal));
                model.view.revert(marks[at]);
                if let Some(rest) = rest {
                    steps.splice(at.., rest);
                    break;
                }
            }
        }
        if steps.len() == before {
            return Ok(steps);
        }
    }
}

/// Makes the same moves from the model's state, as long as they lead through the same rooms.
fn replay(model: &mut Model, steps: &[Step]) -> Result<Option<Vec<Step>>, Halt> {
    let mut done = Vec::new();
    for (index, old) in steps.iter().enumerate() {
        let step = model.repeat(old)?.pop().filter(|step| step.room == old.room);
        let Some(step) = step else { return Ok(None) };
        let is_last = index + 1 == steps.len() || step.ending.is_some();
        if step.is_idle() && !old.is_idle() {
            // What it did is no longer needed, or can no longer be done.
            if is_last { return Ok(None) } else { continue }
        }
        model.take(&step);
        done.push(step);
        if is_last {
            break;
        }
    }
    Ok(Some(done))
}
