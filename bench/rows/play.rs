//! Everyday play and start-up, beside dfrotz and as the world grows.

use super::{Row, build};
use crate::Result;
use crate::figure::Figure;
use crate::job::{Job, per_step, race};
use crate::lab::Lab;
use crate::walk::wander;
use crate::world::World;

pub const ROWS: &[Row] = &[
    Row::new("play-100", "10,000 commands in 100 rooms", beside_dfrotz),
    Row::new("play-10000", "a turn in 10,000 rooms", large_world),
    Row::new("start-cloak", "start Cloak of Darkness", start_small),
    Row::new("start-10000", "start 10,000 rooms", start_large),
];

pub const WALK: usize = 10_000;

fn beside_dfrotz(lab: &Lab) -> Result<Figure> {
    let world = World::new(100);
    let walk = wander(&world, WALK);
    lab.inform("grid", &world.inform())?.run()?;
    let ours = lab.game("grid", &world.story())?.playing(&walk);
    let [ours, theirs] = race([&ours, &lab.dfrotz("grid").playing(&walk)])?;
    Ok(Figure::Faster { ours, peer: "dfrotz", theirs, at_least: 60.0 })
}

fn large_world(lab: &Lab) -> Result<Figure> {
    let (large, small) = (World::new(10_000), World::new(100));
    let [ours, theirs] = per_step([
        (&lab.game("large", &large.story())?, &wander(&large, WALK)),
        (&lab.game("grid", &small.story())?, &wander(&small, WALK)),
    ])?;
    Ok(Figure::Within { ours, base: "100 rooms", theirs, at_most: Some(1.5) })
}

/// With no input, a game ends at its first prompt.
fn cloak_openings(lab: &Lab) -> Result<[Job; 2]> {
    for build in build::cloaks(lab)? {
        build.run()?;
    }
    Ok([lab.play("cloak"), lab.dfrotz("cloak")]
        .map(|game| game.printing("cloakroom").printing("\n>")))
}

fn start_small(lab: &Lab) -> Result<Figure> {
    let [ours, theirs] = race(cloak_openings(lab)?.each_ref())?;
    Ok(Figure::Within { ours, base: "dfrotz", theirs, at_most: Some(1.5) })
}

fn start_large(lab: &Lab) -> Result<Figure> {
    let world = World::new(10_000);
    let large = lab.game("large", &world.story())?.printing(&world.rooms[0].prose);
    let [ours, theirs] = race([&large, &cloak_openings(lab)?[0]])?;
    Ok(Figure::Within { ours, base: "Cloak of Darkness", theirs, at_most: Some(8.0) })
}
