//! Peak resident memory.

use std::fs;

use super::Row;
use super::play::WALK;
use crate::figure::Figure;
use crate::lab::Lab;
use crate::walk::{Step, wander};
use crate::world::World;
use crate::{Result, repository};

pub const ROWS: &[Row] = &[
    Row::new("memory-sample", "play the largest sample's longest test", largest_sample),
    Row::new("memory-play", "10,000 commands in 10,000 rooms", play),
    Row::new("memory-build", "build 10,000 rooms", build),
];

fn largest_sample(lab: &Lab) -> Result<Figure> {
    let mut samples = Vec::new();
    for entry in fs::read_dir(repository("samples"))? {
        let folder = entry?.path();
        let Ok(files) = fs::read_dir(&folder) else { continue };
        let (mut source_bytes, mut tests) = (0, String::new());
        for file in files {
            let file = file?.path();
            match file.extension().and_then(|extension| extension.to_str()) {
                Some("adv") => source_bytes += file.metadata()?.len(),
                Some("regtest" | "transcript") => {
                    tests += &format!("\n*\n{}", fs::read_to_string(file)?)
                }
                _ => {}
            }
        }
        samples.push((source_bytes, folder, tests));
    }
    let (_, folder, tests) = samples.into_iter().max().ok_or("there is no sample")?;
    let commands = |test: &str| -> Vec<Step> {
        let typed = test.lines().filter_map(|line| line.strip_prefix('>'));
        typed
            .filter(|line| !line.starts_with('{'))
            .map(|line| Step::new(line.trim(), &[]))
            .collect()
    };
    let longest = tests.split("\n*").map(commands).max_by_key(Vec::len).unwrap_or_default();
    lab.advc(&["test", &folder.to_string_lossy()]).run()?;
    lab.build_path("sample", &folder).run()?;
    Ok(Figure::Megabytes { ours: lab.play("sample").playing(&longest).megabytes()?, at_most: 8.0 })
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
