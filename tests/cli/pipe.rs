//! Playing through a pipe.

use std::io::Write;
use std::process::Stdio;

use crate::support::{HALL, Project, play};
use crate::{STORY, encodings, latin1};

#[test]
fn replies_are_plain_and_each_ends_in_a_prompt() {
    let run = Project::story(STORY).play(&["peal", "peal"]).succeeded();
    assert!(run.stdout.ends_with("\n\n>\nPeal number 1.\n\n>\nPeal number 2.\n\n>"), "{run:?}");
    assert!(!run.stdout.contains(|c: char| c.is_control() && c != '\n'));
    assert_eq!(run.stderr, "");
}

#[test]
fn echo_shows_each_command() {
    let run = Project::story(STORY).run_with(&["play", "--echo"], "peal\n").succeeded();
    assert!(run.stdout.ends_with("\n\n>peal\nPeal number 1.\n\n>"), "{run:?}");
}

#[test]
fn a_paragraph_is_one_line_and_never_looks_like_a_prompt() {
    let long = "word ".repeat(100) + "end.";
    let source =
        format!("{HALL}command \"recite\" {{ say \"> quoted\\n>again\"; say \"{long}\" }}");
    let replies = play(&source, &["recite"]);
    assert_eq!(replies[1..], [format!("> quoted\n >again\n\n{long}")]);
}

#[test]
fn commands_may_come_in_any_usual_encoding() {
    let (project, commands) = (Project::story(STORY), "examine café\npeal\n");
    let expected = project.run_with(&["play", "--echo"], commands).says("Flaky").stdout;
    for (name, bytes) in encodings(commands) {
        assert_eq!(project.run_with(&["play", "--echo"], bytes).stdout, expected, "{name}");
    }
}

#[test]
fn a_command_in_an_older_encoding_is_explained_and_skipped() {
    let run = Project::story(STORY).run_with(&["play"], latin1("examine café\npeal\n"));
    run.succeeded().says("Windows-1252").says("Peal number 1.");
}

#[test]
fn an_endless_line_is_refused_whole() {
    let replies = play(STORY, &[&"peal. ".repeat(500_000), "peal"]);
    assert!(!replies[1].contains("Peal"));
    assert_eq!(replies[2], "Peal number 1.");
}

#[test]
fn a_seed_replays_exactly() {
    let project = Project::story(STORY);
    let roll = |seed| project.run_with(&["play", "--seed", seed], "gamble\ngamble\n").stdout;
    assert_eq!(roll("7"), roll("7"));
    assert_ne!(roll("7"), roll("8"));
}

#[test]
fn quit_ends_the_game() {
    assert!(!Project::story(STORY).play(&["quit", "peal"]).succeeded().stdout.contains("Peal"));
}

#[test]
fn a_fault_names_its_line_and_play_goes_on() {
    let replies = play(STORY, &["stumble", "peal"]);
    assert!(replies[1].contains("story.adv:10"), "{replies:?}");
    assert_eq!(replies[2], "Peal number 1.");
}

#[test]
fn piped_play_writes_no_file() {
    let project = Project::story(STORY);
    project.play(&["peal", "up"]).succeeded();
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_is_not_a_crash() {
    let project = Project::story(STORY);
    let mut command = project.command(&["play"]);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    drop(child.stdout.take());
    // The game may have left already.
    let _ = child.stdin.take().unwrap().write_all(b"peal\npeal\n");
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
#[test]
fn a_file_never_takes_the_place_of_a_closed_stream() {
    let project = Project::story(HALL);
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        "echo look | \"$0\" play --transcript log.txt >&- 2>&-",
        env!("CARGO_BIN_EXE_advc"),
    ]);
    assert!(shell.current_dir(project.path("")).status().unwrap().success());
    assert_eq!(project.text("log.txt").matches("Bare.").count(), 2);
}
