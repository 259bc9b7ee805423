//! Saving, restoring, undoing and long journeys in a large world.

use super::Row;
use crate::Result;
use crate::figure::Figure;
use crate::job::per_step;
use crate::lab::Lab;
use crate::walk::{Step, tour, wander};
use crate::world::World;

pub const ROWS: &[Row] = &[
    Row::new("state-save", "SAVE after 1,000 commands in 10,000 rooms", |lab| {
        after_a_walk(lab, vec![Step::new("save mark", &["mark"]); 100])
    }),
    Row::new("state-restore", "RESTORE it and take a turn, each", |lab| {
        after_a_walk(lab, vec![[Step::new("restore mark", &[]), count(2)]; 100].concat())
    }),
    Row::new("state-undo", "take a turn and UNDO it, each", |lab| {
        after_a_walk(lab, vec![[count(2), Step::new("undo", &[])]; 10_000].concat())
    }),
    Row::new("goto", "GO TO across 10,000 visited rooms, 198 moves", go_to),
];

/// A command whose reply shows whether the last use of it was taken back.
const COUNT: &str =
    "var counted = 0\ncommand \"enumerate\" { counted += 1; say \"Count {counted}.\" }\n";

fn count(expected: usize) -> Step {
    Step::new("enumerate", &[&format!("Count {expected}.")])
}

/// The cost of `steps` in a game that has been played and saved, beside that in a small world.
fn after_a_walk(lab: &Lab, steps: Vec<Step>) -> Result<Figure> {
    let played = |rooms| -> Result<_> {
        let world = World::new(rooms);
        let game = lab.game(&format!("state{rooms}"), &(world.story() + COUNT))?;
        Ok(game
            .playing(&wander(&world, 1000))
            .playing(&[count(1), Step::new("save mark", &["mark"])]))
    };
    let [ours, theirs] = per_step([(&played(10_000)?, &steps), (&played(100)?, &steps)])?;
    Ok(Figure::Within { ours, base: "100 rooms", theirs, at_most: None })
}

fn go_to(lab: &Lab) -> Result<Figure> {
    let world = World::new(10_000);
    let journey = |room: usize| {
        let room = &world.rooms[room];
        Step::new(format!("go to {}", room.name), &[&room.prose])
    };
    let game = lab.game("large", &world.story())?.playing(&tour(&world)).playing(&[journey(0)]);
    let [ours] = per_step([(&game, &vec![[journey(9999), journey(0)]; 20].concat())])?;
    Ok(Figure::Seconds { ours, at_most: None })
}
