//! Building, beside Inform 6. What was built is then played, to show that it is right.

use super::Row;
use crate::figure::Figure;
use crate::job::{Job, race};
use crate::lab::Lab;
use crate::walk::{Step, wander};
use crate::world::World;
use crate::{Result, repository};

pub const ROWS: &[Row] = &[
    Row::new("build-cloak", "build Cloak of Darkness", cloak),
    Row::new("build-100", "build 100 rooms", with_library),
    Row::new("build-1000", "build 1,000 rooms", |lab| beside_bare(lab, 1000)),
    Row::new("build-10000", "build 10,000 rooms", |lab| beside_bare(lab, 10_000)),
    Row::new("build-100000", "build 100,000 rooms, per room", linear),
    Row::new("build-files", "build 1,000 rooms from 1,001 files", many_files),
    Row::new("build-errors", "report 1,000 errors in 1,000 rooms", many_errors),
];

const PROOF_STEPS: usize = 300;

/// The jobs that build Cloak of Darkness with advc and with Inform.
pub fn cloaks(lab: &Lab) -> Result<[Job; 2]> {
    let ours = lab.build_path("cloak", &repository("samples/cloak"));
    Ok([ours, lab.inform("cloak", include_str!("../peers/cloak.inf"))?])
}

fn cloak(lab: &Lab) -> Result<Figure> {
    let [ours, theirs] = race(cloaks(lab)?.each_ref())?;
    let mut win =
        ["west", "hang cloak on hook", "east", "south"].map(|it| Step::new(it, &[])).to_vec();
    win.push(Step::new("read message", &["The letters are still", "2 "]));
    lab.play("cloak").playing(&win).run()?;
    lab.dfrotz("cloak").playing(&win).run()?;
    Ok(Figure::Faster { ours, peer: "Inform 6", theirs, at_least: 2.0 })
}

fn with_library(lab: &Lab) -> Result<Figure> {
    let world = World::new(100);
    let [ours, theirs] =
        race([&lab.build("grid", &world.story())?, &lab.inform("grid", &world.inform())?])?;
    prove(lab.play("grid"), &world)?;
    prove(lab.dfrotz("grid"), &world)?;
    Ok(Figure::Faster { ours, peer: "Inform 6", theirs, at_least: 2.0 })
}

fn beside_bare(lab: &Lab, rooms: usize) -> Result<Figure> {
    let world = World::new(rooms);
    let inform = lab.bare_inform("bare", &world.bare_inform())?;
    let [ours, theirs] = race([&lab.build("grid", &world.story())?, &inform])?;
    prove(lab.play("grid"), &world)?;
    Ok(Figure::Faster { ours, peer: "Inform 6 without its library", theirs, at_least: 2.0 })
}

fn linear(lab: &Lab) -> Result<Figure> {
    let world = World::new(100_000);
    let tenth = lab.build("grid", &World::new(10_000).story())?;
    let [ours, theirs] = race([&lab.build("huge", &world.story())?, &tenth])?;
    prove(lab.play("huge"), &world)?;
    Ok(Figure::Within {
        ours: ours / 1e5,
        base: "10,000 rooms",
        theirs: theirs / 1e4,
        at_most: Some(1.25),
    })
}

fn many_files(lab: &Lab) -> Result<Figure> {
    let world = World::new(1000);
    for (number, part) in world.story_parts().enumerate() {
        lab.write(&format!("parts/{number}.adv"), &part)?;
    }
    let parts = lab.build_path("parts", "parts".as_ref());
    let [ours, theirs] = race([&parts, &lab.build("grid", &world.story())?])?;
    prove(lab.play("parts"), &world)?;
    Ok(Figure::Within { ours, base: "one file", theirs, at_most: None })
}

fn many_errors(lab: &Lab) -> Result<Figure> {
    let story = World::new(1000).story();
    let mistaken = lab.build("mistaken", &story.replace("n0 \"", "n0: Thingg \""))?;
    let mistaken = mistaken.exiting(1).printing("Found 1000 errors");
    let [ours, theirs] = race([&mistaken, &lab.build("grid", &story)?])?;
    Ok(Figure::Within { ours, base: "a clean build", theirs, at_most: None })
}

fn prove(game: Job, world: &World) -> Result {
    game.playing(&wander(world, PROOF_STEPS)).run().map(drop)
}
