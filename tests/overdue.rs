//! The full-length sample keeps the size and the finish that it is there to prove.

mod support;

use std::fs;

use support::{Project, Run, repository};

const GAME: &str = "samples/overdue";

fn advc(command: &str, options: &[&str], input: &str) -> Run {
    let game = repository(GAME);
    let arguments = [&[command, game.to_str().unwrap()], options].concat();
    Project::empty().run_with(&arguments, input).succeeded()
}

fn source() -> String {
    let files = fs::read_dir(repository(GAME)).unwrap().map(|entry| entry.unwrap().path());
    (files.filter(|path| path.extension().is_some_and(|it| it == "adv")))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn it_is_full_length() {
    let source = source();
    let declared = |keywords: &[&str]| {
        // A wrapped line of prose may start with one of these too, but opens no string.
        (source.lines().filter(|line| line.contains(" \"")))
            .filter(|line| {
                line.split_whitespace().next().is_some_and(|word| keywords.contains(&word))
            })
            .count()
    };
    let people = source.split("\nobject ").filter(|thing| thing.contains("\n  topic ")).count();
    for (what, count, least) in [
        ("rooms", declared(&["room"]), 40),
        ("things", declared(&["object", "scenery", "landmark"]), 200),
        ("people with topics", people, 4),
        ("puzzles with hints", declared(&["hint"]), 21),
        ("verbs", declared(&["verb"]), 1),
        ("endings", source.matches(" win(").count(), 2),
    ] {
        assert!(count >= least, "it has {count} {what}, and needs {least}");
    }
}

#[test]
fn it_is_formatted_and_has_no_warning_even_allowed() {
    advc("check", &["--deny-warnings"], "");
    advc("fmt", &["--check"], "");
    assert!(!source().contains("@allow"));
}

#[test]
fn its_tests_reach_nineteen_twentieths_of_its_prose() {
    let report = advc("test", &["--coverage"], "").stdout;
    let summary = report.lines().find(|line| line.starts_with("Reached ")).unwrap();
    let numbers: Vec<usize> = summary.split(' ').filter_map(|word| word.parse().ok()).collect();
    let [_, _, reached, all] = numbers[..] else { panic!("{summary}") };
    assert!(all > 0 && reached * 100 >= all * 95, "{report}");
}

#[test]
fn a_hint_is_on_offer_at_every_step_of_the_walkthrough() {
    let tests = fs::read_to_string(repository(GAME).join("tests/walkthrough.regtest")).unwrap();
    let walk = tests.split("\n* ").nth(1).unwrap();
    let commands = walk.lines().filter_map(|line| line.strip_prefix("> "));
    let input: String = commands.map(|command| format!("{command}\nhint\n")).collect();
    let replies = advc("play", &[], &input).replies();
    assert!(replies.len() > 300 && replies.concat().contains("How do I bring her back?"));
    let silent = replies.iter().position(|reply| reply.contains("Nothing calls for a hint"));
    assert_eq!(silent.map(|at| &replies[at - 1]), None);
}
