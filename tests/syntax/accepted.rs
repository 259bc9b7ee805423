//! Different ways to write one thing, and what strings show.

use crate::corpus::meaning;
use crate::support::{HALL, play};

#[track_caller]
fn assert_alike(one: &str, other: &str) {
    assert_eq!(meaning(one), meaning(other));
}

#[test]
fn operators_bind_in_order() {
    for (bare, grouped) in [
        ("a or b and not c == d", "a or (b and (not (c == d)))"),
        ("a < b ?? c + d * -e.f", "a < (b ?? (c + (d * (-(e.f)))))"),
        ("a - b - c", "(a - b) - c"),
        ("not a is Coin and b not in c", "(not (a is Coin)) and (b not in c)"),
        ("not do go(east) by a.b and c", "(not (do go(east) by a.b)) and c"),
    ] {
        assert_alike(&format!("var v = {bare}"), &format!("var v = {grouped}"));
    }
}

#[test]
fn a_gap_tells_the_keyword_match_from_a_name() {
    for (bare, grouped) in [
        ("match -a { else -> 1 }", "match (-a) { else -> 1 }"),
        ("match [a][0] { else -> 1 }", "match ([a][0]) { else -> 1 }"),
        ("match - a + match[0]", "((match) - a) + (match)[0]"),
    ] {
        assert_alike(&format!("var v = {bare}"), &format!("var v = {grouped}"));
    }
}

#[test]
fn a_line_carries_on_where_more_must_follow() {
    for text in [
        "var v =¶1 +¶2",
        "var v = a and¶b¶or c",
        "var v = f(¶a¶,¶[¶b¶]¶)",
        "flag a,¶b",
        "object a { words:¶\"x\",¶\"y\" }",
        "fn f()¶{ if a {}¶else if b {}¶else {} }",
        "message m¶\"Text.\"",
        "@allow(unusedFlag)¶flag a",
        "var v = if a {¶1¶}¶else {¶2¶}",
    ] {
        assert_alike(&text.replace('¶', " // why\n"), &text.replace('¶', " "));
    }
}

#[test]
fn a_line_break_parts_what_is_complete() {
    for text in [
        "fn f() { a¶(b)¶-c¶return¶[d] }",
        "fn f() { match a { b -> if c {}¶else -> d } }",
        "enum E { in¶or¶not¶unhandled }",
        "record R { a: Int?¶by: Int }",
    ] {
        assert_alike(&text.replace('¶', "\n"), &text.replace('¶', "; "));
    }
}

#[test]
fn any_white_space_will_do() {
    let text = "room a \"A b\" {\n  description: \"One\n  two.\n\n  Three.\"\n} // end\n";
    assert_alike(text, &text.replace('\n', "\r\n"));
    assert_alike(text, &text.replace(' ', "\t"));
    assert_alike(text, &text.replace(' ', "\u{a0}"));
}

#[test]
fn declaration_words_and_other_scripts_can_be_names() {
    let story = r#"
        object match "match" in hall { is portable; var by = 2 }
        object flag "pirate flag" in hall
        var größe = 1
        var 数 = 2
        enum Way { in, out }
        command "probe" {
          match.lit = true
          let with = match.by + größe + 数
          match with { 5 -> say "{The match}, {a flag}, {Way.in}."; else -> say "Wrong." }
        }"#;
    assert_eq!(play(&format!("{HALL}{story}"), &["probe"])[1], "The match, a pirate flag, in.");
}

#[test]
fn white_space_folds_and_escapes_are_undone() {
    let story = r#"command "probe" {
      say "
        One   two
        three.

        \"Four\" \{five\} \\ six\n
        seven." + " Eight {if true}{"ni{"n"}e"}{end}.
      "
    }"#;
    let shown = "One two three.\n\n\"Four\" {five} \\ six\nseven. Eight nine.";
    assert_eq!(play(&format!("{HALL}{story}"), &["probe"])[1], shown);
}
