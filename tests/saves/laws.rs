//! What holds at any point of a random game.

use advc_vm::{Machine, Program};
use fastrand::Rng;

use crate::APIARY;
use crate::support::Project;

const GAMES: u64 = 8;

fn apiary() -> Project {
    let project = Project::story(APIARY);
    project.build();
    project
}

fn random_commands(random: &mut Rng, most: usize) -> Vec<&'static str> {
    let all: Vec<_> = include_str!("../fixtures/commands.txt").lines().collect();
    (0..random.usize(most / 4..most)).map(|_| *random.choice(&all).unwrap()).collect()
}

/// The replies to the last of the parts.
fn play(project: &Project, seed: u64, parts: &[&[&str]]) -> Vec<String> {
    let input = parts.concat().join("\n") + "\n";
    let run =
        project.run_with(&["play", "story.advi", "--seed", &seed.to_string()], input).succeeded();
    assert!(!run.stdout.contains(".adv:"), "{}", run.stdout);
    let mut replies = run.replies();
    replies.split_off(replies.len() - parts[parts.len() - 1].len())
}

/// A save without its log of commands.
fn state_in(project: &Project, save: &str) -> Vec<u8> {
    let mut machine = Machine::new(Program::load(project.read("story.advi")).unwrap().into(), 0);
    machine.restore(&project.read(save)).unwrap();
    machine.save(&[]).unwrap()
}

#[test]
fn saving_and_restoring_changes_no_later_output() {
    let project = apiary();
    for seed in 0..GAMES {
        let mut random = Rng::with_seed(seed);
        let [before, detour, after] = [60, 30, 80].map(|most| random_commands(&mut random, most));
        let expected = play(&project, seed, &[&before, &after]);
        assert_eq!(
            play(&project, seed, &[&before, &["save here"], &after]),
            expected,
            "{before:?}"
        );
        let elsewhere = play(&project, seed + 1, &[&detour, &["restore here"], &after]);
        assert_eq!(elsewhere, expected, "{before:?} {detour:?} {after:?}");
    }
}

#[test]
fn undo_restores_the_state_exactly() {
    let project = apiary();
    for seed in 0..GAMES {
        let mut random = Rng::with_seed(seed);
        let [before, detour, after] = [60, 20, 60].map(|most| random_commands(&mut random, most));
        // Each line takes a turn, whatever becomes of its second command.
        let detour: Vec<_> = detour.iter().map(|command| format!("wait. {command}")).collect();
        let detour: Vec<_> = detour.iter().map(String::as_str).collect();
        let expected = play(&project, seed, &[&before, &["save straight"], &after]);
        let undone = play(
            &project,
            seed,
            &[&before, &detour, &vec!["undo"; detour.len()], &["save undone"], &after],
        );
        assert_eq!(undone, expected, "{before:?} {detour:?} {after:?}");
        assert!(
            state_in(&project, "undone.advs") == state_in(&project, "straight.advs"),
            "{before:?} {detour:?}"
        );
    }
}

#[test]
fn restarting_plays_as_a_new_game_does() {
    let project = apiary();
    let mut random = Rng::with_seed(0);
    let [before, after] = [80, 80].map(|most| random_commands(&mut random, most));
    assert_eq!(play(&project, 5, &[&before, &["restart"], &after]), play(&project, 5, &[&after]));
}

#[test]
fn a_save_holds_only_what_has_changed() {
    let size = |things: usize| {
        let more: String = (0..things)
            .map(|n| format!("object zz{n} \"pebble\" in shed {{ is portable }}\n"))
            .collect();
        let project = Project::story(&format!("{APIARY}{more}"));
        project.play(&["rob white hive", "take smoker", "save here"]).succeeded();
        project.read("here.advs").len()
    };
    let (small, large) = (size(0), size(2000));
    assert!(large < small + 100, "{small} and {large} bytes");
}
