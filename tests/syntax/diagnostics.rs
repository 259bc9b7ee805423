//! Each file of `cases/` is checked as part of a story, so a snapshot also shows any knock-on error.

use std::fs;

use advc_syntax::limits::{MAX_CHAIN, MAX_NESTING};
use advc_syntax::{codes, parse};

use crate::corpus::{mistakes, with_file};
use crate::support::{HALL, Project, repository};

fn cases() -> Vec<(String, String)> {
    let files = fs::read_dir(repository("tests/syntax/cases")).unwrap();
    let read = |path: std::path::PathBuf| {
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(path).unwrap())
    };
    let deep =
        format!("var n =\n{}1{}\n", "(\n".repeat(MAX_NESTING + 1), ")".repeat(MAX_NESTING + 1));
    let generated = [
        ("control_character", "message bell \"Ding\u{7}.\"\n".to_owned()),
        ("too_deep", deep),
        ("chain_too_long", format!("var n = 1{}\n", " +\n1".repeat(MAX_CHAIN + 1))),
    ];
    let generated = generated.map(|(name, text)| (name.to_owned(), text));
    files.map(|entry| read(entry.unwrap().path())).chain(generated).collect()
}

#[test]
fn each_mistake_is_explained_once() {
    for (name, text) in cases() {
        let project = Project::story(&text).with("hall.adv", HALL);
        insta::assert_snapshot!(name, project.check().exited(1).stderr, "advc check");
    }
}

#[test]
fn every_code_has_a_snapshot() {
    let files = fs::read_dir(repository("tests/syntax/snapshots")).unwrap();
    let all: String =
        files.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let missing: Vec<_> = codes::ALL.iter().filter(|code| !all.contains(code.id)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn a_fix_mends_its_mistake() {
    let mut fixes = 0;
    for (name, text) in cases() {
        let before = mistakes(&text);
        for fix in before.iter().filter_map(|mistake| mistake.fix.as_ref()) {
            let mut mended = text.clone();
            mended.replace_range(with_file(&text, |file| file.range(fix.span)), &fix.replacement);
            assert_eq!(mistakes(&mended).len(), before.len() - 1, "{name}:\n{mended}");
            fixes += 1;
        }
    }
    assert!(fixes > 20);
}

#[test]
fn a_dot_with_no_name_keeps_its_place_in_the_tree() {
    for body in ["lamp.", "move(lamp.", "say \"{lamp.}\"", "if lamp. {}"] {
        let text = format!("fn f() {{\n  {body}\n}}");
        let tree = with_file(text, |file| format!("{:?}", parse(file).0));
        assert!(tree.contains("Member(") && tree.contains("text: \"\""), "{body}: {tree}");
    }
}

#[test]
fn mistakes_far_apart_in_a_long_file_are_all_found() {
    let good = "room r \"Room\" {\n  description: \"Bare.\"\n}\n".repeat(1000);
    let bad = ["}\n", "room a \"A\" {\n  is dark\n", "room b \"B {\n  is dark\n}\n", "var = 1\n"];
    let text: String = bad.iter().flat_map(|bad| [*bad, &good]).collect();
    let found: Vec<_> = mistakes(&text).iter().map(|mistake| mistake.code).collect();
    let (brace, quote) = (codes::UNCLOSED_BRACKET, codes::UNCLOSED_TEXT);
    assert_eq!(found, [codes::UNOPENED_BRACKET, brace, quote, codes::UNEXPECTED]);
    assert_eq!(with_file(text, |file| parse(file).0.declarations.len()), 4003);
}

#[test]
fn a_column_counts_characters_however_long_the_line() {
    let story = format!("{HALL}var t = \"{}\" $", "é𝄞".repeat(1000));
    let found = &Project::story(&story).diagnostics()[0];
    assert_eq!((&found["code"], &found["column"]), (&"E0102".into(), &2012.into()));
}
