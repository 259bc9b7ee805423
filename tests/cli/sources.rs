//! Source as authors save it.

use crate::support::{HALL, Project};
use crate::{STORY, encodings, latin1};

#[test]
fn every_usual_encoding_gives_the_same_image() {
    let expected = Project::story(STORY).build();
    for (name, bytes) in encodings(STORY) {
        assert!(Project::empty().with("story.adv", bytes).build() == expected, "{name}");
    }
}

#[test]
fn an_older_encoding_is_named_with_its_place() {
    let project = Project::empty().with("story.adv", latin1(STORY));
    project.check().exited(1).says("story.adv:6:19").says("Windows-1252").says("UTF-8");
    assert_eq!(project.diagnostics().len(), 1);
}

#[test]
fn utf16_without_its_mark_is_named() {
    let bytes: Vec<u8> = STORY.encode_utf16().flat_map(u16::to_le_bytes).collect();
    Project::empty().with("story.adv", bytes).check().exited(1).says("without a byte order mark");
}

#[test]
fn backups_locks_and_hidden_folders_are_ignored() {
    let project = Project::story(STORY);
    let expected = project.build();
    let clutter = ["story.adv~", "#story.adv#", "._story.adv", "~$story.adv", "story.adv.bak"];
    for name in clutter.into_iter().chain([".git/old.adv", "__MACOSX/story.adv"]) {
        project.write(name, "not source");
    }
    #[cfg(unix)]
    for (target, link) in [("nobody.123", ".#story.adv"), (".", "loop"), ("gone", "notes.txt")] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert!(project.build() == expected);
}

#[test]
fn subfolders_with_any_name_are_part_of_the_story() {
    let project = Project::empty()
        .with("my tale/story.adv", HALL)
        .with("my tale/глава 1/More.ADV", "command \"peal\" { say \"Dong.\" }");
    project.play_file("my tale", &["peal"]).succeeded().says("Dong.");
}

#[test]
fn a_file_is_a_story_without_its_neighbours() {
    Project::story(HALL).with("other.adv", "not source").run(&["check", "story.adv"]).succeeded();
}

#[test]
fn what_cannot_be_used_is_explained() {
    let project = Project::empty().with("notes.txt", "Not a game.");
    project.check().exited(2).says("no .adv file").says("advc new");
    for command in ["check", "build", "play", "test", "inspect"] {
        project.run(&[command, "gone.adv"]).exited(2).says("cannot read gone.adv");
    }
    project.run(&["play", "gone.advi"]).exited(2).says("cannot read gone.advi");
    project.run(&["play", "notes.txt"]).exited(1).says("cannot load notes.txt");
    project.run(&["check", "story.advi"]).exited(2).says("needs the .adv source");
    project.run(&["test", "a.regtest"]).exited(2).says("--filter");
    project.run(&["check", "--no-such-option"]).exited(2);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let project = Project::empty();
    std::fs::File::create(project.path("huge.adv")).unwrap().set_len((512 << 20) + 1).unwrap();
    project.check().exited(2).says("512 MiB");
}

#[test]
fn a_library_on_disk_takes_the_place_of_the_built_in_one() {
    let project = Project::story(STORY);
    let library = crate::support::repository("stdlib/library");
    let library = library.to_str().unwrap();
    project.run(&["build", "-o", "own.advi", "--library", library]).succeeded();
    project.build();
    let play = |arguments: &[&str]| {
        let arguments = [&["play", "--seed", "1"], arguments].concat();
        project.run_with(&arguments, "take pastry\ngamble\nup\n@trace\n").succeeded().stdout
    };
    assert_eq!(play(&["own.advi"]), play(&["story.advi"]));
    assert_eq!(play(&["--library", library]), play(&[]));
    assert_ne!(play(&["own.advi"]), play(&[]), "only source has the debugging commands");

    project.write(".library/broken.adv", "}");
    project.run(&["check", "--library", ".library"]).exited(1).says("broken.adv:1:1");
}
