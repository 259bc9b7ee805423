//! Many actors, many timers, and many things with similar names.

use super::Row;
use super::play::WALK;
use crate::Result;
use crate::figure::Figure;
use crate::job::per_step;
use crate::lab::Lab;
use crate::walk::{Step, wander};
use crate::world::{World, word};

pub const ROWS: &[Row] = &[
    Row::new("actors", "a turn in which 1,000 actors each move", actors),
    Row::new("timers", "a turn with 5,000 idle timers", |lab| walk_beside(lab, &idle_timers())),
    Row::new("similar-ambiguous", "an ambiguous noun among 1,000 similar things", |lab| {
        among_pebbles(lab, &[Step::new("take pebble", &["?"])])
    }),
    Row::new("similar-typo", "a typo among them", |lab| {
        let typo = format!("examine {} pebbel", pebble(567));
        among_pebbles(lab, &[Step::new(typo, &["Number 567."])])
    }),
    Row::new("similar-all", "TAKE ALL or DROP ALL of them", |lab| {
        let all = |verb| Step::new(verb, &[&pebble(0), &pebble(999)]);
        among_pebbles(lab, &[all("take all"), all("drop all")])
    }),
    Row::new("similar-walk", "a turn elsewhere in that world", |lab| walk_beside(lab, &beach())),
];

/// An ordinary turn in 100 rooms with `more` declared, beside one without.
fn walk_beside(lab: &Lab, more: &str) -> Result<Figure> {
    let world = World::new(100);
    let walk = wander(&world, WALK);
    let crowded = lab.game("crowded", &(world.story() + more))?;
    let [ours, theirs] =
        per_step([(&crowded, &walk), (&lab.game("grid", &world.story())?, &walk)])?;
    Ok(Figure::Within { ours, base: "without them", theirs, at_most: Some(1.1) })
}

/// A room below the first, where the ordinary walk never goes.
fn cellar() -> String {
    "room cellar \"Cellar\" { description: \"Crowded.\"; exit up <-> r0 }\n".to_owned()
}

fn idle_timers() -> String {
    let alarm = |n: usize| {
        let (name, delay) = (word(5000 + n), 1_000_000 + n);
        format!(
            "object alarm{n} \"{name}\" in cellar {{ every {delay} turns {{ rattles += 1 }} }}\n"
        )
    };
    cellar() + &(0..5000).map(alarm).collect::<String>()
}

/// The two adjectives that set a pebble apart.
fn pebble(number: usize) -> String {
    format!("{} {}", word(5000 + number / 32), word(5100 + number % 32))
}

fn beach() -> String {
    let declare = |n| {
        let name = pebble(n);
        format!(
            "object p{n} \"{name} pebble\" in cellar {{ is portable; description: \"Number {n}.\" }}\n"
        )
    };
    cellar() + &(0..1000).map(declare).collect::<String>()
}

fn among_pebbles(lab: &Lab, steps: &[Step]) -> Result<Figure> {
    let game = lab.game("crowded", &(World::new(100).story() + &beach()))?;
    let game = game.playing(&[Step::new("down", &["Crowded."])]);
    let [ours] = per_step([(&game, &vec![steps; 20].concat())])?;
    Ok(Figure::Seconds { ours, at_most: Some(5e-3) })
}

fn actors(lab: &Lab) -> Result<Figure> {
    const TURNS: usize = 200;
    let mut story = World::new(1024).story() + include_str!("../stories/rovers.adv");
    story.extend(
        (0..1000).map(|n| format!("object rover{n}: Rover \"{}\" in r{n} {{}}\n", word(5000 + n))),
    );
    let mut steps = vec![Step::new("wait", &[]); TURNS];
    steps.push(Step::new("census", &[&format!("Moves {}.", TURNS * 1000)]));
    let [ours] = per_step([(&lab.game("rovers", &story)?, &steps)])?;
    Ok(Figure::Seconds { ours, at_most: None })
}
