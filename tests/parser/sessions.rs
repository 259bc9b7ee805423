//! Saving, restoring, transcripts, quitting and faults.

use crate::support::{HALL, Project};
use crate::{assert_has, project, replies};

#[test]
fn a_failed_restore_says_why_and_changes_nothing() {
    let game = project("session").with("notes.advs", "shopping list");
    replies(&game, &["save good"]);
    let mut damaged = game.read("good.advs");
    *damaged.last_mut().unwrap() ^= 1;
    game.write("damaged.advs", damaged);
    let other = Project::story(HALL);
    replies(&other, &["save other"]);
    game.write("other.advs", other.read("other.advs"));

    for (name, reason) in [
        ("absent", "\"absent\" was not found"),
        ("notes", "\"notes\" is not a saved game"),
        ("damaged", "the save is damaged"),
        ("other", "another story, \"Test\""),
    ] {
        let said = replies(&game, &["count", &format!("restore {name}. east"), "g"]);
        assert_has(&said[1], reason);
        assert_has(&said[1], "Left undone: east");
        assert_eq!(said[2], "Count: 2.");
    }
}

#[test]
fn a_line_goes_on_after_saving_and_restoring() {
    let said = replies(
        &project("session"),
        &["count. save One. count", "restore One then count", "undo", "count"],
    );
    assert_has(&said[0], "Count: 2.");
    assert_has(&said[1], "Count: 2.");
    assert_has(&said[3], "Count: 3.");
}

#[test]
fn a_name_is_used_as_typed() {
    let game = project("session").with("old saves/keep", "");
    replies(&game, &["save ./old saves/Day-1.advs", "save as \"Then. Again\"", "save v1.2"]);
    for name in ["old saves/Day-1.advs", "Then. Again.advs", "v1.2.advs"] {
        assert!(game.path(name).is_file(), "no {name}");
    }
    assert_has(&replies(&game, &["restore"])[0], "v1.2");
}

#[test]
fn a_save_keeps_the_commands_typed() {
    let game = project("session");
    replies(&game, &["take gem", "east", "save first"]);
    replies(&game, &["west", "restore first", "north", "save second"]);
    assert_has(
        &String::from_utf8_lossy(&game.read("second.advs")),
        "take gem\neast\nsave first\nnorth\n",
    );
}

#[test]
fn a_transcript_outlives_a_restart() {
    let game = project("session");
    let said = replies(
        &game,
        &[
            "transcript off",
            "transcript log.txt",
            "* too easy",
            "restart",
            "east",
            "script off",
            "north",
        ],
    );
    assert_has(&said[0], "No transcript");
    let transcript = game.text("log.txt");
    assert_has(&transcript, "* too easy");
    assert_has(&transcript, "Weeds.");
    assert!(!transcript.contains("Spades."));
}

#[test]
fn quitting_ends_the_line_and_the_game() {
    let run =
        project("session").play(&["count. quit. count", "count"]).succeeded().says("Goodbye.");
    assert!(!run.stdout.contains("Count: 2."));
}

#[test]
fn upgrade_code_runs_only_for_an_earlier_release() {
    let story = |release: u32| {
        format!(
            "story \"Test\" {{ start: hall; release: {release}
               when upgraded {{ say \"From {{from}}.\" }}
               when restored {{ say \"Welcome back.\" }} }}
             room hall \"Hall\""
        )
    };
    let game = Project::story(&story(2));
    let same = replies(&game, &["save old", "restore old"]).remove(1);
    assert!(same.contains("Welcome back.") && !same.contains("From"), "{same}");
    game.write("story.adv", story(3));
    assert_has(&replies(&game, &["restore old"])[0], "From 2.\n\nWelcome back.");
}

#[test]
fn a_fault_takes_back_its_own_command_and_no_other() {
    let source = format!(
        "{HALL}var count = 0
         command \"count\" {{ count += 1; say \"Count: {{count}}.\" }}
         command \"crash\" {{ count += 100; say \"Half done.\"; say \"{{1 / (count - count)}}\" }}"
    );
    let run =
        Project::story(&source).play(&["count. crash. count", "count", "undo", "undo", "count"]);
    let said = run.replies();
    assert_has(&said[1], "story.adv:5: division by zero");
    assert!(!said[1].contains("Half done."));
    assert_eq!(said[2], "Count: 2.");
    assert_eq!(said[5], "Count: 1.");
}
