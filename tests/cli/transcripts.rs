//! Exact transcripts: recorded in play, compared, and blessed.

use crate::STORY;
use crate::support::Project;

#[test]
fn bless_fills_in_the_replies_as_echo_prints_them() {
    let project = Project::story(STORY).with("a.transcript", "> peal\n>gamble\n");
    project.run(&["test"]).exited(1).says("--bless");
    project.run(&["test", "--bless"]).succeeded().says("Updated a.transcript");
    let echoed = project.run_with(&["play", "--echo", "--seed", "1"], "peal\ngamble\n").stdout;
    assert_eq!(project.text("a.transcript") + "\n>", echoed);
    project.write("b.transcript", echoed);
    assert_eq!(project.run(&["test", "--bless"]).succeeded().stdout, "2 passed, 0 failed\n");
}

#[test]
fn a_change_is_shown_word_by_word_and_can_be_blessed() {
    let project = Project::story(STORY).with("a.transcript", "# Kept.\n>peal\n");
    project.run(&["test", "--bless"]).succeeded();
    let line = project.text("a.transcript").lines().position(|line| line == ">peal").unwrap() + 1;
    project.write("story.adv", STORY.replace("Peal number", "Toll the"));
    let run = project.run(&["test"]).exited(1);
    run.says(&format!("a.transcript:{line}:")).says("[-Peal number-]{+Toll the+} 1.");
    project.run(&["test", "--bless"]).succeeded();
    project.run(&["test"]).succeeded();
    assert!(project.text("a.transcript").starts_with("# Kept.\n"));
}

#[test]
fn bless_records_no_fault_and_loses_no_command() {
    for script in [">stumble\n>peal\n", "peal\npeal\n", ">quit\n>peal\n"] {
        let project = Project::story(STORY).with("a.transcript", script);
        project.run(&["test", "--bless"]).exited(1);
        assert_eq!(project.text("a.transcript"), script);
    }
}

#[test]
fn a_transcript_made_in_play_becomes_a_test() {
    let project = Project::story(STORY);
    let commands = "gamble\npeal\ntranscript on\ngamble\npeal\ntranscript off\npeal\n";
    project.run_with(&["play", "story.adv"], commands).succeeded().says("story.txt");
    let transcript = project.text("story.txt");
    assert!(transcript.contains(">peal\nPeal number 2.\n"), "{transcript}");
    assert!(!transcript.contains("number 1") && !transcript.contains("number 3"), "{transcript}");
    project.write("story.transcript", transcript);
    project.run(&["test"]).succeeded();
}

#[test]
fn the_transcript_option_records_a_whole_game() {
    let project = Project::story(STORY);
    let arguments = ["play", "--transcript", "a.transcript"];
    project.run_with(&arguments, "gamble\n* A tester's note.\nsave\n").succeeded();
    let transcript = project.text("a.transcript");
    assert!(transcript.contains("It is noon.") && transcript.contains(">* A tester's note."));
    project.run(&["test"]).succeeded();
    project.run(&arguments).exited(2).says("cannot create a.transcript");
}

#[test]
fn a_transcript_never_overwrites_a_file() {
    let project = Project::story(STORY).with("notes.txt", "Mine.");
    project.play(&["transcript on notes", "peal"]).succeeded().says("notes-2.txt");
    assert_eq!(project.text("notes.txt"), "Mine.");
    assert!(project.text("notes-2.txt").contains("Peal number 1."));
}

#[test]
fn a_title_that_looks_like_a_comment_can_be_blessed() {
    let story = "story \"#1 Fan\" { start: hall }\nroom hall \"Hall\"";
    let project = Project::story(story).with("a.transcript", ">look\n");
    project.run(&["test", "--bless"]).succeeded();
    project.run(&["test"]).succeeded();
}
