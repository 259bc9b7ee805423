//! Numbers and free text in commands.

use crate::{hall, solve};

#[test]
fn a_number_that_is_compared_is_found() {
    let lines = "command \"guess <n: Int>\" { if n > 1065 and n < 1067 { win(\"Done.\") } }";
    solve(&hall(lines, ""), &["--dead-ends"]).succeeded().says("  guess 1066\n");
}

#[test]
fn a_word_that_is_compared_is_found() {
    let lines = "command \"chant <spell: Text>\" { if spell == \"sesame\" { win(\"Done.\") } }";
    solve(&hall(lines, ""), &["--dead-ends"]).succeeded().says("  chant sesame\n");
}

const RIDDLE: &str =
    "command \"guess <n: Int>\" { if n % 1999 == 5 and n / 1999 == 4 { win(\"Done.\") } }";

#[test]
fn a_number_that_is_worked_on_is_undecided_until_the_author_gives_it() {
    solve(&hall(RIDDLE, ""), &[])
        .exited(3)
        .says("A typed number is kept or worked on")
        .says("story.adv:3");
    let advised = hall(RIDDLE, "candidates \"guesses\" { numbers: 3000, 8001 }");
    solve(&advised, &[]).succeeded().says("  guess 8001\n");
}

#[test]
fn text_that_is_taken_apart_allows_a_win_but_no_proof() {
    let lines =
        "command \"chant <spell: Text>\" { if firstWord(spell) == \"open\" { win(\"Done.\") } }";
    let advised = hall(lines, "candidates \"guesses\" { words: \"open sesame\" }");
    solve(&advised, &[]).succeeded().says("  chant open sesame\n");
    solve(&advised, &["--dead-ends"]).exited(3).says("Typed text is kept or taken apart");
}
