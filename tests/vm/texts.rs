//! The native functions on text, and what may reach the player.

use crate::replies;

#[test]
fn natives_give_what_they_document() {
    let cases = [
        (r#"length("naïve")"#, "5"),
        (r#"slice("naïve", 2, 4)"#, "ïv"),
        (r#"slice("abc", -5, 99)"#, "abc"),
        (r#"slice("abc", 2, 1)"#, ""),
        (r#"dropLast("café", 1)"#, "caf"),
        (r#"dropLast("ab", 5)"#, ""),
        (r#"dropLast("ab", 0)"#, "ab"),
        (r#"lowercase("ÉCLAIR Two")"#, "éclair two"),
        (r#"uppercase("straße")"#, "STRASSE"),
        (r#"capitalised("(éclair) two")"#, "(Éclair) two"),
        (r#"capitalised("3rd floor")"#, "3rd floor"),
        (r#"trimmed("{" "}a b{" "}")"#, "a b"),
        (r#"join(split("a,b,,c", ","), "+")"#, "a+b++c"),
        (r#"join(split("añb", ""), "+")"#, "a+ñ+b"),
        (r#"split("", ",").count"#, "1"),
        (r#"replace("banana", "an", "o")"#, "booa"),
        (r#"replace("abc", "", "o")"#, "abc"),
        (r#"parseInt("-12") ?? 0"#, "-12"),
        (r#"parseInt("12a") ?? 7"#, "7"),
        (r#"parseInt("2147483648") ?? 7"#, "7"),
        (r#"parseInt("-2147483648") ?? 7"#, "7"),
        (r#"firstWord("an old key")"#, "an"),
        (r#"afterFirstWord("an old key")"#, "old key"),
        (r#"afterFirstWord("key")"#, ""),
        (r#"lastWord("an old key")"#, "key"),
        (r#"firstLetter("'Élan'")"#, "e"),
        (r#"lastLetter("café!")"#, "e"),
        (r#"firstLetter("...")"#, ""),
        (r#"withoutPrefix("an owl", ["a ", "an ", "an o"])"#, "owl"),
        (r#"withoutPrefix("owl", ["a "])"#, "owl"),
        (r#"yn(startsWith("owl", "ow")) + yn(startsWith("owl", "wl"))"#, "yn"),
        (r#"yn(endsWith("owl", "wl")) + yn(endsWith("owl", "howl"))"#, "yn"),
        (r#"yn(startsWithAny("owl", ["x", "o"])) + yn(startsWithAny("owl", ["owls"]))"#, "yn"),
        (r#"yn(endsWithAny("owl", ["x", "l"])) + yn(endsWithAny("owl", ["fowl"]))"#, "yn"),
        (r#"yn(containsText("owl", "w")) + yn(containsText("owl", "W"))"#, "yn"),
    ];
    let says: String = cases.iter().map(|(code, _)| format!("say \"<{{{code}}}>\"\n")).collect();
    let source = format!(
        "fn yn(test: Bool) -> Text = \"{{if test}}y{{else}}n{{end}}\"\ncommand \"all\" {{\n{says}}}"
    );
    let reply = replies(&source, &["all"]).remove(0);
    let found: Vec<_> = reply.split("\n\n").collect();
    assert_eq!(found.len(), cases.len(), "{reply}");
    for ((code, expected), found) in cases.iter().zip(found) {
        assert_eq!(found, format!("<{expected}>"), "{code}");
    }
}

#[test]
fn blank_text_makes_no_paragraph() {
    let source = r#"var never = false
        command "speak" { say "One."; say "{if never}No.{end}"; say " "; say "Two.\n\n{if never}No.{end}\n\nThree.\nFour." }"#;
    assert_eq!(replies(source, &["speak"]), ["One.\n\nTwo.\n\nThree.\nFour."]);
}

#[test]
fn a_new_source_of_chance_leaves_the_others_alone() {
    let die = r#"command "roll" { let n = random(1, 1000000); say "{n}" }"#;
    let alone = replies(die, &["roll", "roll", "roll"]);
    let coin = "object aardvark \"aardvark\"\ncommand \"flip\" { let n = random(1, 1000000); say \"{n}\" }\n";
    let mixed = replies(&format!("{coin}{die}"), &["flip", "roll", "flip", "roll", "roll"]);
    assert_eq!(alone, [1, 3, 4].map(|at| mixed[at].clone()));
    assert!(alone[0] != alone[1] && mixed[0] != mixed[1], "{mixed:?}");
}

#[test]
fn chance_is_even() {
    let source = r#"command "roll" {
        let counts = [0, 0, 0, 0, 0, 0]
        for _ in 1 to 6000 { let face = random(0, 5); counts[face] += 1 }
        say join(["{count}" for count in counts], " ")
    }"#;
    let reply = replies(source, &["roll"]).remove(0);
    assert!(
        reply.split(' ').all(|count| (900..1100).contains(&count.parse::<i32>().unwrap())),
        "{reply}"
    );
}
