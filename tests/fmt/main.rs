//! `advc fmt`: its style, its laws, and what it does to files.

#[path = "../syntax/corpus.rs"]
mod corpus;
mod laws;
#[path = "../support/mod.rs"]
mod support;

use support::{Project, repository};

const UNTIDY: &str = include_str!("untidy.txt");
const TIDY: &str = include_str!("tidy.txt");

#[test]
fn lays_a_file_out_in_the_one_style() {
    let project = Project::story(UNTIDY);
    project.run(&["fmt"]).succeeded().says("Formatted story.adv.");
    assert_eq!(project.text("story.adv"), TIDY);
    assert_eq!(project.run(&["fmt"]).succeeded().stdout, "");
}

#[test]
fn check_shows_the_change_and_does_not_make_it() {
    let project = Project::story("var  n=1\n").with("tidy.adv", TIDY);
    project.run(&["fmt", "--check"]).exited(1).says("-var  n=1\n+var n = 1\n").says("1 file");
    assert_eq!(project.text("story.adv"), "var  n=1\n");
    project.run(&["fmt", "--check", "tidy.adv"]).succeeded();
}

#[test]
fn leaves_alone_only_the_files_that_it_cannot_read() {
    let project =
        Project::story("var  n=\n").with("latin.adv", b"//  caf\xe9").with("z.adv", "var  z=1");
    project.run(&["fmt"]).exited(1).says("E0101").says("E0001").says("2 files");
    assert_eq!(project.text("story.adv"), "var  n=\n");
    assert_eq!(project.read("latin.adv"), b"//  caf\xe9");
    assert_eq!(project.text("z.adv"), "var z = 1\n");
}

#[test]
fn takes_several_paths_as_a_shell_or_a_commit_hook_gives_them() {
    let project = Project::story("var  n=1").with("b/b.adv", "var  b=1").with("c.adv", "var  c=1");
    project.run(&["fmt", "story.adv", "story.advi"]).exited(2).says("built image");
    assert_eq!(project.text("story.adv"), "var  n=1");
    project.run(&["fmt", "story.adv", "b"]).succeeded();
    let texts = ["story.adv", "b/b.adv", "c.adv"].map(|name| project.text(name));
    assert_eq!(texts, ["var n = 1\n", "var b = 1\n", "var  c=1"]);
}

#[test]
fn keeps_windows_line_ends() {
    let project = Project::story(&UNTIDY.replace('\n', "\r\n"));
    project.run(&["fmt"]).succeeded();
    assert_eq!(project.text("story.adv"), TIDY.replace('\n', "\r\n"));
    project.run(&["fmt", "--check"]).succeeded();
}

#[test]
fn a_missing_story_is_a_bad_call() {
    Project::empty().run(&["fmt", "nowhere.adv"]).exited(2).says("nowhere.adv");
}

#[test]
fn the_library_and_the_samples_are_formatted() {
    for folder in ["stdlib/library", "samples"] {
        Project::empty().run(&["fmt", "--check", repository(folder).to_str().unwrap()]).succeeded();
    }
}
