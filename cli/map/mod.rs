//! `advc map`: the world as a picture.

mod dot;
mod layout;
mod svg;

use std::path::PathBuf;

use advc_compiler::analysis::{MapExit, World};

use crate::files;
use crate::problem::{Problem, Result};
use crate::story::Story;

#[derive(clap::Args)]
pub struct Map {
    #[command(flatten)]
    story: Story,
    /// Write Graphviz's DOT, not SVG. An output file that ends in .dot implies it
    #[arg(long)]
    dot: bool,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Map {
    pub fn run(self) -> Result {
        if self
            .output
            .as_ref()
            .is_some_and(|path| files::has_extension(path, &["png", "jpg", "jpeg", "gif", "pdf"]))
        {
            return Err(Problem::unusable(
                "A map is written as SVG or DOT. Give the file a name that ends in .svg or .dot.",
            ));
        }
        let world = self.story.analyse()?.1.world;
        let is_dot = self.dot
            || self.output.as_ref().is_some_and(|path| files::has_extension(path, &["dot"]));
        files::write_or_print(
            self.output.as_deref(),
            &if is_dot { dot::write(&world) } else { svg::write(world) },
        )
    }
}

/// An exit, with the way back if there is one.
struct Passage<'w> {
    from: usize,
    out: &'w MapExit,
    back: Option<&'w MapExit>,
}

/// Every exit, each in one passage.
fn passages(world: &World) -> Vec<Passage<'_>> {
    let mut paired: Vec<Vec<bool>> =
        world.rooms.iter().map(|room| vec![false; room.exits.len()]).collect();
    let mut passages = Vec::new();
    for (from, room) in world.rooms.iter().enumerate() {
        for (index, out) in room.exits.iter().enumerate() {
            if std::mem::replace(&mut paired[from][index], true) {
                continue;
            }
            let returns = world.rooms[out.to].exits.iter().enumerate().filter(|(at, back)| {
                back.to == from && back.door == out.door && !paired[out.to][*at]
            });
            let is_opposite = |back: &MapExit| {
                layout::step(&back.way).map(|step| step.map(|part| -part)) == layout::step(&out.way)
            };
            let back = returns.min_by_key(|(_, back)| !is_opposite(back));
            back.iter().for_each(|(at, _)| paired[out.to][*at] = true);
            passages.push(Passage { from, out, back: back.map(|(_, back)| back) });
        }
    }
    passages
}
