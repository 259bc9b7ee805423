//! Peak resident memory.

use super::Row;
use super::play::WALK;
use crate::Result;
use crate::figure::Figure;
use crate::lab::Lab;
use crate::sample::Sample;
use crate::walk::wander;
use crate::world::World;

pub const ROWS: &[Row] = &[
    Row::new("memory-sample", "play the largest sample's longest test", largest_sample),
    Row::new("memory-play", "10,000 commands in 10,000 rooms", play),
    Row::new("memory-build", "build 10,000 rooms", build),
];

fn largest_sample(lab: &Lab) -> Result<Figure> {
    let sample = Sample::largest()?;
    lab.build_path("sample", &sample.folder).run()?;
    let game = lab.play("sample").playing(&sample.longest_test());
    Ok(Figure::Megabytes { ours: game.megabytes()?, at_most: 8.0 })
}

fn play(lab: &Lab) -> Result<Figure> {
    let world = World::new(10_000);
    let game = lab.game("large", &world.story())?.playing(&wander(&world, WALK));
    Ok(Figure::Megabytes { ours: game.megabytes()?, at_most: 30.0 })
}

fn build(lab: &Lab) -> Result<Figure> {
    let ours = lab.build("large", &World::new(10_000).story())?.megabytes()?;
    Ok(Figure::Megabytes { ours, at_most: 200.0 })
}
