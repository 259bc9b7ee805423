//! `advc test`: finding tests, and its reports.

use crate::STORY;
use crate::support::{HALL, Project};

const PASSING: &str = "* good\n> peal\nnumber 1\n";
const FAILING: &str = "* a <b> & c, d\n> peal\n100% wrong\n";

#[test]
fn finding_no_test_is_a_failure() {
    Project::story(STORY).run(&["test"]).exited(1).says("has no test");
    Project::story(STORY)
        .with("a.regtest", "# Later.\n")
        .run(&["test"])
        .exited(1)
        .says("has no test");
}

#[test]
fn a_story_with_errors_runs_no_test() {
    Project::story("room").with("a.regtest", PASSING).run(&["test"]).exited(1).says("story.adv:1");
}

#[test]
fn tests_are_found_in_subfolders_and_can_be_filtered() {
    let project = Project::story(STORY).with("tests/a.regtest", PASSING).with("b.regtest", FAILING);
    project.run(&["test"]).exited(1).says("1 passed, 1 failed");
    project.run(&["test", "--filter", "good"]).succeeded().says("1 passed, 0 failed");
    project.run(&["test", "--filter", "b.regtest"]).exited(1).says("0 passed, 1 failed");
    project.run(&["test", "--filter", "zzz"]).exited(1).says("zzz");
}

#[test]
fn a_file_among_other_stories_runs_only_its_namesakes() {
    let project =
        Project::story(STORY).with("story.regtest", PASSING).with("other.regtest", FAILING);
    project.run(&["test", "story.adv"]).exited(1).says("1 passed, 1 failed");
    project.with("other.adv", HALL).run(&["test", "story.adv"]).succeeded().says("1 passed");
}

#[test]
fn failures_are_reported_to_github_and_junit() {
    let project = Project::story(STORY).with("a.regtest", [PASSING, FAILING].concat());
    let run = project.run(&["test", "--format", "github", "--junit", "out.xml"]).exited(1);
    assert_eq!(run.stderr.lines().count(), 1);
    run.says("::error file=a.regtest,line=6,").says("c%2C d::> peal%0A").says("100%25 wrong");
    let junit = project.text("out.xml");
    assert!(junit.contains("<testsuite name=\"a.regtest\" tests=\"2\" failures=\"1\">"), "{junit}");
    assert!(junit.contains("name=\"a &lt;b&gt; &amp; c, d\""), "{junit}");
    assert_eq!(junit.matches("<failure ").count(), 1);
}

#[test]
fn coverage_lists_what_no_test_reached() {
    let source = format!(
        "{HALL}object gong \"gong\" in hall {{\n  description: \"Cracked.\"\n  onTake \"Too heavy.\"\n  \
         onOpen {{ say \"It swings.\" }}\n}}\n"
    );
    let project = Project::story(&source).with("a.regtest", "* a\n> take gong\n");
    let report = project.run(&["test", "--coverage", "--lcov", "out.info"]).succeeded().stdout;
    assert!(report.contains("story.adv:4: prose not reached: description: \"Cracked"), "{report}");
    assert!(report.contains("story.adv:6: handler not reached: onOpen"), "{report}");
    assert!(!report.contains("story.adv:5") && !report.contains("story.adv:2"), "{report}");
    assert!(report.contains("Reached 1 of 2 handlers") && !report.contains("std/"), "{report}");
    let lcov = project.text("out.info");
    assert!(
        lcov.starts_with("SF:story.adv\n") && lcov.contains("DA:4,0\nDA:5,1\nDA:6,0\n"),
        "{lcov}"
    );
}
