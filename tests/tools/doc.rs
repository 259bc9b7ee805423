use std::fs;

use crate::support::{HALL, Project, repository};

#[test]
fn a_story_is_described_from_its_comments() {
    let source = format!(
        r#"{HALL}
/// It has been wound | today.
flag wound
/// Anything with a spring.
kind Clock {{
  /// Hours of running left.
  var hours = 0
}}
/// Tightens a spring.
verb wind {{
  syntax "wind/crank [up] <target: Clock>", "wind <target: Clock> with <item held>"
  sets wound
}}
/// How long it will go.
fn runsFor(clock: Clock) -> Int = clock.hours
private fn secret() -> Int = 1
"#
    );
    insta::assert_snapshot!(Project::story(&source).run(&["doc"]).succeeded().stdout);
}

#[test]
fn a_story_with_errors_is_not_described() {
    let project = Project::story(&format!("{HALL}object cup in kitchen"));
    assert_eq!(project.run(&["doc"]).exited(1).says("kitchen").stdout, "");
}

#[test]
fn the_manual_has_the_present_library_reference() {
    let written = Project::empty().run(&["doc", "--std"]).succeeded().stdout;
    let kept = fs::read_to_string(repository("docs/library.md")).unwrap().replace("\r\n", "\n");
    assert!(written == kept, "run `cargo run -- doc --std -o docs/library.md`");
}
