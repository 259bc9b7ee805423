//! Each of the checker's limits, from both sides.

use advc_compiler::limits;

use crate::support::{HALL, Project};

fn numbered(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

#[track_caller]
fn holds_at(limit: usize, story: impl Fn(usize) -> String) {
    Project::story(&format!("{HALL}{}", story(limit))).build();
    Project::story(&format!("{HALL}{}", story(limit + 1))).check().exited(1).says("E0211");
}

#[test]
fn parameters() {
    holds_at(limits::PARAMETERS, |count| {
        format!("extend hall {{ fn f({}) {{}} }}", numbered(count, ", ", |n| format!("p{n}: Int")))
    });
}

#[test]
fn fields() {
    holds_at(limits::FIELDS, |count| {
        format!("record Wide {{ {} }}", numbered(count, "; ", |n| format!("f{n}: Int")))
    });
}

#[test]
fn kinds_within_kinds() {
    holds_at(limits::KIND_DEPTH as usize, |count| {
        format!("kind K0\n{}", numbered(count - 1, "\n", |n| format!("kind K{}: K{n}", n + 1)))
    });
}

#[test]
fn constants_that_wait_on_one_another() {
    holds_at(limits::CONSTANT_DEPTH, |count| {
        format!(
            "{}\nconst c{} = 1",
            numbered(count - 1, "\n", |n| format!("const c{n} = c{}", n + 1)),
            count - 1
        )
    });
}

#[test]
fn lists_within_lists() {
    holds_at(limits::TYPE_DEPTH as usize, |count| {
        format!("var deep: {}Int{} = []", "[".repeat(count), "]".repeat(count))
    });
}

#[test]
fn value_slots() {
    holds_at(limits::VALUE_SLOTS, |count| {
        format!("command \"set {}\" {{}}", numbered(count, " ", |n| format!("<n{n}: Int>")))
    });
}

#[test]
fn values_in_use_at_once() {
    holds_at(limits::REGISTERS, |count| {
        format!("fn f() {{ {} }}", numbered(count, "; ", |n| format!("let v{n} = {n}")))
    });
}

#[test]
fn the_message_names_the_limit() {
    let source = format!("{HALL}fn f({}) {{}}", numbered(9, ", ", |n| format!("p{n}: Int")));
    insta::assert_snapshot!("too_large", Project::story(&source).check().exited(1).stderr);
}

#[test]
fn a_library_that_lacks_a_core_name_is_named_as_the_cause() {
    let project = Project::empty()
        .with("story/story.adv", HALL)
        .with("library/core.adv", "root kind Thing as object\n");
    let run = project.run(&["check", "story", "--library", "library"]).exited(1);
    insta::assert_snapshot!("broken_library", run.stderr);
}
