//! Where saves go, and what they may not replace.

use crate::STORY;
use crate::support::Project;

fn restored_peal(project: &Project, name: &str) -> String {
    project.play(&[&format!("restore {name}"), "peal"]).succeeded().replies().remove(2)
}

#[test]
fn a_name_becomes_a_file_in_the_current_folder() {
    let project = Project::story(STORY).with("slots/note.txt", "");
    let saves = ["peal", "save First", "peal", "save two.advs", "peal", "save slots/three"];
    project.play(&saves).succeeded().says("First.advs");
    for file in ["First.advs", "two.advs", "slots/three"] {
        assert!(project.path(file).is_file(), "{file}");
    }
    assert_eq!(restored_peal(&project, "First"), "Peal number 2.");
    assert_eq!(restored_peal(&project, "two"), "Peal number 3.");
    assert_eq!(restored_peal(&project, "slots/three"), "Peal number 4.");
}

#[test]
fn save_with_no_name_uses_the_storys() {
    let project = Project::story(STORY);
    project.play_file("story.adv", &["peal", "save", "peal", "save"]).succeeded();
    assert_eq!(restored_peal(&project, "story"), "Peal number 3.");
}

#[test]
fn only_a_save_is_overwritten() {
    let project = Project::story(STORY).with("diary.advs", "Dear diary");
    project.play(&["save diary", "save ./story.adv"]).succeeded();
    assert_eq!(project.text("diary.advs"), "Dear diary");
    assert_eq!(project.text("story.adv"), STORY);
}

#[test]
fn a_failed_save_or_restore_leaves_the_game_as_it_was() {
    let project = Project::story(STORY).with("junk.advs", "junk");
    let commands =
        ["peal", "save nowhere/one", "restore gone", "restore junk", "restore ./", "peal"];
    let replies = project.play(&commands).succeeded().replies();
    assert!(replies.iter().all(|reply| !reply.is_empty()));
    assert_eq!(replies[6], "Peal number 2.");
}

#[test]
fn restore_lists_this_storys_saves() {
    let project = Project::story(STORY).with("junk.advs", "junk");
    project.write(".other/story.adv", STORY.replace("Bell Tower", "Clock Tower"));
    project.play_file(".other", &["save foreign"]).succeeded();
    let listing = project.play(&["save morning", "save evening", "restore"]).replies().remove(3);
    assert!(listing.contains("morning") && listing.contains("evening"), "{listing}");
    assert!(!listing.contains("foreign") && !listing.contains("junk"), "{listing}");
}

#[test]
fn a_save_from_a_later_advc_is_not_overwritten() {
    let project = Project::story(STORY);
    project.play(&["save slot"]).succeeded();
    let mut later = project.read("slot.advs");
    later[8] += 1;
    project.write("slot.advs", &later);
    project.play(&["save slot"]).succeeded().says("a later version of advc");
    assert_eq!(project.read("slot.advs"), later);
}

#[test]
fn another_storys_save_is_not_overwritten() {
    let project = Project::story(STORY).with(".other/story.adv", STORY.replace("Bell", "Clock"));
    project.play(&["peal", "save slot"]).succeeded();
    project.play_file(".other", &["save slot"]).succeeded().says("another story");
    assert_eq!(restored_peal(&project, "slot"), "Peal number 2.");
}

#[test]
fn a_story_cannot_choose_the_file() {
    let sly = "command \"hoard\" { request(Wish.save, \"./chosen\") }
               command \"spy\" { request(Wish.startTranscript, \"./chosen\") }";
    let project = Project::story(&format!("{STORY}{sly}"));
    project.play(&["hoard", "spy", "peal"]).succeeded().says("Peal number 1.");
    assert!(!project.path("chosen").exists());
    project.play(&["save ./chosen"]).succeeded();
    assert!(project.path("chosen").exists());
}

/// With no room for a file, a write kills the process, or fails if that signal is ignored.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_leaves_the_previous_save() {
    for (trap, survives) in [("trap '' XFSZ", true), ("ulimit -c 0", false)] {
        let project = Project::story(STORY).with("input", "save slot\npeal\n");
        project.play(&["peal", "save slot"]).succeeded();
        let script = format!("{trap}; ulimit -f 0; exec \"$0\" play < input");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_advc")]).current_dir(project.path(""));
        let output = shell.output().unwrap();
        assert_eq!(output.status.success(), survives);
        assert_eq!(String::from_utf8_lossy(&output.stdout).contains("Peal number 1."), survives);
        assert_eq!(restored_peal(&project, "slot"), "Peal number 2.");
    }
}
