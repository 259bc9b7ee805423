//! How diagnostics are shown, whatever they say.

use crate::support::{HALL, Project};

fn misspelt() -> Project {
    Project::empty().with(
        "tale/a,b.adv",
        format!("{HALL}object é1 \"café\" in hal {{}}\n").replace("é1", "cup"),
    )
}

#[test]
fn people_get_the_line_and_its_correction() {
    let run = misspelt().run(&["check", "tale"]).exited(1);
    assert_eq!(run.stdout, "");
    assert!(!run.stderr.contains('\u{1b}'));
    run.says("a,b.adv:3:22 ")
        .says("3 │ object cup \"café\" in hal {}")
        .says("Corrected: object cup \"café\" in hall {}")
        .says("Found 1 error.");
}

#[test]
fn json_has_one_object_a_line_on_standard_output() {
    let [error] = &misspelt().diagnostics()[..] else { panic!("expected one diagnostic") };
    assert_eq!(error["severity"], "error");
    assert!(error["code"].as_str().unwrap().starts_with('E'));
    assert!(error["message"].as_str().unwrap().contains("hal"));
    assert!(error["file"].as_str().unwrap().ends_with("a,b.adv"));
    assert_eq!([&error["line"], &error["column"], &error["end_column"]], [3, 22, 25]);
    assert_eq!(error["fix"]["replacement"], "hall");
}

#[test]
fn github_annotations_escape_their_text() {
    let run = misspelt().run(&["check", "--format", "github"]).exited(1);
    assert_eq!(run.stderr.lines().count(), 1);
    assert!(run.stderr.starts_with("::error file=tale"));
    run.says("a%2Cb.adv,line=3,col=22,endColumn=25,title=E").says("%0ADid you mean");
}

#[test]
fn a_related_place_in_another_file_is_shown() {
    let project = Project::story(HALL).with("twin.adv", "\nroom hall \"Other\" {}");
    project.check().exited(1).says("story.adv:2:6").says("twin.adv:2:6");
}

#[test]
fn a_long_line_is_clipped_and_keeps_its_true_column() {
    let prose = "é".repeat(5000);
    let source = format!("{HALL}object cup \"{prose}\" in hal {{ description: \"{prose}\" }}");
    let run = Project::story(&source).check().exited(1).says("story.adv:3:5018 ").says("…");
    assert!(run.stderr.len() < 2000, "{}", run.stderr);
}

#[test]
fn control_codes_in_source_do_not_reach_the_terminal() {
    let project =
        Project::story(&format!("{HALL}object cup \"cup\" in hal {{}} // \u{1b}[2J\u{9b}"));
    for format in ["human", "github"] {
        let run = project.run(&["check", "--format", format]).exited(1);
        assert!(!run.stderr.contains(['\u{1b}', '\u{9b}']));
    }
}

#[test]
fn a_mistake_at_any_point_of_a_file_can_be_drawn() {
    let source = "story \"é\" {\n\tstart: 日本 }\n";
    for (end, _) in source.char_indices() {
        Project::story(&source[..end]).check().exited(1).says("Found ");
    }
}

#[test]
fn colour_follows_the_environment() {
    let project = misspelt();
    let coloured = |variables: &[(&str, &str)]| {
        let output = project.command(&["check"]).envs(variables.iter().copied()).output().unwrap();
        output.stderr.contains(&0x1b)
    };
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_private_name_is_said_to_be_private() {
    let project = Project::story(&format!("{HALL}var count = clocks.ticks"));
    let project = project.with("clocks.adv", "module clocks\nprivate const ticks = 1");
    project.check().exited(1).says("`ticks` is private to its module.");
}
