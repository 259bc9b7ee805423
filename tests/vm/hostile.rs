//! A quick, seeded run of each fuzz target. Each asserts that its input got deep enough to matter.

use fastrand::Rng;

use crate::harness;
use crate::support::repository;

const COMMANDS: &str = include_str!("../fixtures/commands.txt");

/// Overwrites, removes or repeats a few stretches, after the first `spared` bytes.
fn mutated(original: &[u8], spared: usize, random: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(1..3) {
        let start = random.usize(spared..bytes.len());
        let end = bytes.len().min(start + random.usize(1..12));
        match random.u8(..6) {
            0 => _ = bytes.drain(start..end),
            1 => _ = bytes.splice(start..start, bytes[start..end].to_vec()),
            2 => bytes[start] = random.u8(..),
            _ => bytes[start] = original[random.usize(spared..original.len())],
        }
    }
    bytes
}

#[track_caller]
fn assert_some_pass(runs: usize, mut attempt: impl FnMut(&mut Rng) -> bool) {
    let passed = (0..runs as u64).filter(|&seed| attempt(&mut Rng::with_seed(seed))).count();
    assert!((runs / 20..runs).contains(&passed), "{passed} of {runs} passed");
}

#[test]
fn mutated_source() {
    let story = include_bytes!("../fixtures/apiary.adv");
    assert_some_pass(60, |random| harness::source(&mutated(story, 0, random)));
}

#[test]
fn mutated_images() {
    assert_some_pass(120, |random| {
        let edits: Vec<_> = (0..random.usize(6..48)).map(|_| random.u8(..)).collect();
        harness::image(&edits)
    });
}

#[test]
fn images_that_read_unset_registers() {
    for seed in 0..30 {
        let mut random = Rng::with_seed(seed);
        let edits: Vec<_> =
            (0..6 * 12).map(|at| if at % 6 == 0 { 0 } else { random.u8(..) }).collect();
        harness::image(&edits);
    }
}

#[test]
fn mutated_saves() {
    let save = std::fs::read(repository("tests/fixtures/apiary-1.advs")).unwrap();
    assert_some_pass(300, |random| harness::save(&mutated(&save, 16, random)));
}

#[test]
fn mutated_commands() {
    let words: Vec<_> = COMMANDS
        .split_whitespace()
        .chain("all it them and but , . then again oops undo me goat 3 \" \u{1b} é".split(' '))
        .collect();
    for seed in 0..20 {
        let mut random = Rng::with_seed(seed);
        let mut line = || {
            Vec::from_iter((0..random.usize(1..7)).map(|_| *random.choice(&words).unwrap()))
                .join(" ")
        };
        let lines = Vec::from_iter((0..40).map(|_| line())).join("\n");
        harness::commands(&mutated(lines.as_bytes(), 0, &mut random));
    }
}

#[test]
fn every_short_line_of_joining_words() {
    let words = ["", ".", ",", "and", "then", "but", "all", "it", "\"", "again", "take", "goat"];
    for [first, second] in words.iter().flat_map(|first| words.map(|second| [first, second])) {
        let lines = words.map(|third| format!("{first} {second} {third}"));
        harness::commands(lines.join("\n").as_bytes());
    }
}
