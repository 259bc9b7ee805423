//! The checker's diagnostics. Each file in `cases/` holds small stories, parted by `--- name` lines.
//!
//! A line that must be reported ends in a comment with the code, and nothing else may be reported.

mod limits;
mod prebuilt;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeSet;
use std::fs;

use support::{HALL, Project, repository};

/// Checks every case of a file, and returns all that the author would read.
fn check_cases(file: &str) -> String {
    let text = fs::read_to_string(repository(&format!("tests/checker/cases/{file}.txt"))).unwrap();
    let mut shown = String::new();
    for case in text.split("--- ").skip(1) {
        let (name, source) = case.split_once('\n').unwrap();
        let project = Project::story(source);
        if !name.ends_with("(alone)") {
            project
                .write("hall.adv", format!("{HALL}command \"resign\" {{ lose(\"Resigned.\") }}\n"));
        }
        let expected: Vec<(u64, &str)> = (1..)
            .zip(source.lines())
            .filter_map(|(number, line)| Some((number, line.rsplit_once(" // ")?.1)))
            .flat_map(|(number, codes)| codes.split(' ').map(move |code| (number, code)))
            .collect();
        let diagnostics = project.diagnostics();
        let found: Vec<(u64, &str)> = (diagnostics.iter())
            .map(|found| (found["line"].as_u64().unwrap(), found["code"].as_str().unwrap()))
            // The other files' cases are fragments, which the lints would have much to say about.
            .filter(|(_, code)| code.starts_with('E') || file == "lints")
            .collect();
        if expected.is_empty() {
            assert_eq!(found, expected, "in {file}: {name}\n{}", project.check().stderr);
            project.build();
        } else {
            let report = project.check().stderr;
            assert_eq!(found, expected, "in {file}: {name}\n{report}");
            shown += &format!("--- {name}\n{report}\n");
        }
    }
    shown
}

macro_rules! case_files {
    ($($file:ident)*) => {
        const FILES: &[&str] = &[$(stringify!($file)),*];
        $(#[test]
        fn $file() {
            insta::assert_snapshot!(stringify!($file), check_cases(stringify!($file)));
        })*
    };
}

case_files! { lints names world verbs handlers types narrowing purity }

#[test]
fn every_code_has_a_case() {
    let read =
        |file| fs::read_to_string(repository(&format!("tests/checker/cases/{file}.txt"))).unwrap();
    let text: String = FILES.iter().map(read).collect();
    let uncovered: BTreeSet<_> = advc_compiler::codes::ALL
        .iter()
        .map(|code| code.id)
        .filter(|id| !text.contains(id))
        .collect();
    // These need several files, generated source or another library, and have tests of their own.
    assert_eq!(uncovered, BTreeSet::from(["E0211", "E0212"]));
}

#[test]
fn a_name_that_two_modules_declare_must_be_qualified() {
    let project = Project::story(&format!("{HALL}fn now() -> Int = ticks\n"))
        .with("bells.adv", "module bells\nvar ticks = 1\n")
        .with("clocks.adv", "module clocks\nvar ticks = 2\n");
    insta::assert_snapshot!("ambiguous", project.check().exited(1).stderr);
}
