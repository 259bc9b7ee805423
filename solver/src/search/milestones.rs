//! What counts as getting somewhere, for a search that has no other idea where the win lies.

use advc_vm::image::Value;
use rustc_hash::FxHashSet;

use crate::model::variables::{TIMERS, Var};
use crate::model::{Model, Step, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Milestone {
    /// One of the story's own instructions has run.
    Code(u32),
    Room(Value),
    /// Something is held, open, unlocked or the like.
    Fact(Var, Value),
    Checkpoint(Value),
}

pub type Milestones = FxHashSet<Milestone>;

/// How a command looks from the model's state.
pub struct Outlook {
    /// It parts with something in the ordinary way, as by dropping it.
    pub puts_away: bool,
    /// It gives something up, or starts a clock, and so is best left until there is nothing else to do.
    pub is_risky: bool,
}

impl Outlook {
    pub fn of(model: &Model, writes: &[Write]) -> Outlook {
        let (player, variables) = (model.player(), &model.lens.variables);
        let mut outlook = Outlook { puts_away: false, is_risky: false };
        for write in writes {
            let is_authored = model.lens.story.code.is_authored(write.at as usize);
            outlook.is_risky |= write.var == TIMERS && is_authored;
            if let Some(thing) = variables.held(write.var)
                && write.value != player
                && !model.view.outwards(player).any(|outer| outer == thing)
            {
                outlook.puts_away |= !is_authored && !model.lens.story.people[thing as usize];
                outlook.is_risky |= write.value == advc_vm::image::NONE || write.old == player;
            }
        }
        outlook
    }
}

/// The milestones that a command's own effect reaches.
pub fn of_action(
    model: &Model,
    writes: &[Write],
    marks: &[u32],
    puts_away: bool,
) -> impl Iterator<Item = Milestone> {
    let (lens, player) = (model.lens, model.player());
    let is_fact = move |write: &&Write| {
        let is_authored = lens.story.code.is_authored(write.at as usize);
        if lens.variables.is_open_ended(write.var)
            || write.value == lens.variables.initial[write.var as usize]
        {
            return false;
        }
        match (lens.variables.held(write.var), lens.variables.name(write.var)) {
            (Some(thing), _) => is_authored || write.value == player || thing == player,
            (_, Some((class, _))) if lens.story.bookkeeping.contains(&class) => false,
            // Of the library's own changes, shutting and switching off seldom help.
            _ => is_authored || (!puts_away && write.value != 0),
        }
    };
    let facts = writes.iter().filter(is_fact).map(|write| Milestone::Fact(write.var, write.value));
    facts.chain(marks.iter().copied().map(Milestone::Code))
}

pub fn of_step(model: &Model, step: &Step, puts_away: bool) -> impl Iterator<Item = Milestone> {
    let later =
        step.turn.marks.iter().copied().map(Milestone::Code).chain([Milestone::Room(step.room)]);
    of_action(model, &step.action.writes, &step.action.marks, puts_away).chain(later)
}
