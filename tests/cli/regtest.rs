//! The format of `.regtest` files.

use crate::support::{Project, Run};
use crate::{STORY, encodings, latin1};

fn test(script: impl AsRef<[u8]>) -> Run {
    Project::story(STORY).with("story.regtest", script).run(&["test"])
}

#[test]
fn each_kind_of_check_passes_and_fails() {
    let pairs = [
        ("number 1", "number 2"),
        ("!number 2", "! number 1"),
        ("{invert} number 2", "{invert}number 1"),
        (r"/^Peal \w+ \d\.$", "/^number"),
        ("!/^number", "!/^Peal"),
        ("{count=2} e", "{count=3} e"),
        ("{count=2} /[Pb]e", "!{count=2} /[Pb]e"),
        ("{status} Hall", "{status} Peal"),
        ("{vital} !{status} Belfry", "Hall"),
    ];
    let script = |pick: fn((&'static str, &'static str)) -> &'static str| -> String {
        pairs.iter().map(|pair| format!("* {0}\n> peal\n{0}\n", pick(*pair))).collect()
    };
    test(script(|pair| pair.0)).succeeded().says("9 passed, 0 failed");
    test(script(|pair| pair.1)).exited(1).says("0 passed, 9 failed");
}

#[test]
fn a_failure_shows_its_place_and_the_words_that_differ() {
    let run = test("* tour\nIt is noon.\n\n> look\nA chain hangs here.\n").exited(1);
    run.says("FAIL story.regtest:5: tour").says("> look").says("A [-chain-]{+rope+} hangs here.");
}

#[test]
fn only_a_vital_failure_ends_a_test() {
    let failures = |first| {
        test(format!("* a\n> peal\n{first}\n> peal\nnope\n")).stdout.matches("FAIL").count()
    };
    assert_eq!((failures("nope"), failures("{vital} nope")), (2, 1));
}

#[test]
fn tests_start_afresh_and_may_include_each_other() {
    let script = "** game: story.advi\n** precommand: peal\n# A comment.\n\
                  * _twice\n> peal\n> peal\nPeal number\n\
                  * one\nIt is noon.\n> peal\nnumber 2.\n\
                  * two\n>{include} _twice\n>{include} _twice\n> peal\nnumber 6.\n";
    test(script).succeeded().says("2 passed, 0 failed");
    test("* _part\n> peal\nnope\n* whole\n>{include} _part\n")
        .exited(1)
        .says("story.regtest:3: whole");
}

#[test]
fn mistakes_in_a_test_are_explained() {
    let mistakes = [
        ("* a\n>{include} b\n", "no test called `b`"),
        ("* a\n>{include} b\n* b\n>{include} a\n", "includes itself"),
        ("* _a\nnoon\n> peal\n", "would never be made"),
        ("* a\n* a\n", "already has a test"),
        ("* a\n/(unclosed\n", "regular expression"),
        ("* a\n{count=none} x\n", "{count=N}"),
        ("* a\n!\n", "nothing to look for"),
        ("* a\n>{char} x\n", "not `{char}`"),
        ("\n** seed: many\n", "whole number"),
        ("* a\n*** You win ***\n", "asterisks"),
    ];
    for (script, message) in mistakes {
        test(script).exited(1).says("story.regtest:2").says(message);
    }
}

#[test]
fn a_fault_fails_a_test() {
    test("* a\n> stumble\n").exited(1).says("story.regtest:2").says("faulted at story.adv:10");
}

#[test]
fn a_command_after_quit_fails_a_test() {
    test("* a\n> quit\n> peal\n").exited(1).says("had quit");
}

#[test]
fn saves_stay_within_their_test() {
    let script = "* a\n> save slot\n> peal\n> restore slot\n> peal\nnumber 1.\n";
    let project = Project::story(STORY).with("story.regtest", script);
    project.run(&["test"]).succeeded();
    assert!(!project.path("slot.advs").exists());
}

#[test]
fn a_test_may_come_in_any_usual_encoding() {
    let script = "* a\n> take café\n> inventory\ncafé pastry\n";
    for (_, bytes) in encodings(script) {
        test(bytes).succeeded().says("1 passed");
    }
    test(script.replace(' ', "\u{a0}")).succeeded().says("1 passed");
    test(latin1(script)).exited(1).says("story.regtest:2").says("Windows-1252");
}
