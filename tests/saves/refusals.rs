//! A save that cannot be used is refused with the reason, and the game in progress goes on.

use crate::APIARY;
use crate::support::{HALL, Project};

fn save_of(source: &str) -> Vec<u8> {
    let project = Project::story(source);
    project.play(&["wait", "save made"]).succeeded();
    project.read("made.advs")
}

#[test]
fn each_bad_save_is_refused_and_changes_nothing() {
    let save = save_of(APIARY);
    let changed = |at: usize| [&save[..at], &[save[at] ^ 2], &save[at + 1..]].concat();
    let cases = [
        (b"dear diary".to_vec(), "not a save"),
        (Vec::new(), "not a save"),
        (changed(8), "version"),
        (changed(save.len() - 3), "damaged"),
        (save[..save.len() - 1].to_vec(), "damaged"),
        (save_of(HALL), "Test"),
        (save_of(&APIARY.replace("6F1D2C54", "00000000")), "The Apiary"),
    ];
    let project = Project::story(APIARY);
    project.build();
    let after = ["ledger", "look", "undo", "undo", "undo", "ledger"];
    let play = |command| {
        project
            .play_file("story.advi", &[&["rob white hive", command], &after[..]].concat())
            .replies()
    };
    let expected = play("score");
    for (file, reason) in cases {
        project.write("bad.advs", file);
        let replies = play("restore bad");
        assert!(replies[2].contains(reason), "{reason}: {}", replies[2]);
        assert_eq!(replies[3..], expected[3..]);
    }
}

#[test]
fn a_story_with_an_ifid_may_change_its_title() {
    let project = Project::story(APIARY);
    project.play(&["rob straw hive", "save here"]).succeeded();
    project.write("story.adv", APIARY.replace("The Apiary", "Bees"));
    project.play(&["restore here", "ledger"]).says("Last robbed: the straw hive.");
}
