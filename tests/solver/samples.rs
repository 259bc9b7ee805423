//! The repository's samples can all be won.

use crate::solve;
use crate::support::{Project, repository};

/// Plays the walkthrough that the solver writes, which must end the story.
fn wins(sample: &str) {
    let (project, path) = (Project::empty(), repository(&format!("samples/{sample}")));
    let path = path.to_str().unwrap();
    let solved = solve(&project, &[path, "--walkthrough", "win.txt"]);
    let solved = solved.succeeded().says("Proved: it can be won.");
    let seed = solved.stdout.split_once("--seed ").and_then(|it| it.1.split(':').next());
    let play = ["play", path, "--seed", seed.unwrap_or("1")];
    let replies = project.run_with(&play, project.read("win.txt")).succeeded().replies();
    assert!(replies[replies.len() - 1].contains("RESTART"), "{sample}: {replies:#?}");
}

#[test]
fn the_short_samples_are_won() {
    ["cloak", "ferry", "first", "tour"].into_iter().for_each(wins);
}

#[test]
fn every_recipe_is_won() {
    for recipe in repository("samples/recipes").read_dir().unwrap() {
        wins(&format!("recipes/{}", recipe.unwrap().file_name().display()));
    }
}

#[test]
#[ignore = "it takes minutes in a debug build: cargo test --release --test solver -- --ignored full_length"]
fn the_full_length_sample_is_won() {
    wins("overdue");
}

#[test]
fn scuffing_the_message_is_a_dead_end() {
    solve(&Project::empty(), &[repository("samples/cloak").to_str().unwrap(), "--dead-ends"])
        .exited(1)
        .says("The story can be won in 4 commands:")
        .says("Dead end 1, in 3 commands:\n  south\n")
        .says(": scuffs += 1");
}
