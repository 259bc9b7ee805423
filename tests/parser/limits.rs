//! Long lines, crowded rooms and commands that could be read in very many ways.

use crate::support::{HALL, Project};
use crate::{assert_has, project, replies};

#[test]
fn a_line_may_have_a_thousand_characters() {
    let line = |length: usize| format!("utter {}", "é".repeat(length - 6));
    let said = replies(&project("people"), &[&line(1000), &line(1001), "utter more"]);
    assert_has(&said[0], &"é".repeat(994));
    assert_eq!(said[1..], ["That line is too long to read.", "<more>"]);
}

#[test]
fn control_characters_never_come_back() {
    let said = replies(&project("people"), &["utter a\u{1b}[2J\u{1}b\tc", "x \u{7}\u{9b}z"]);
    assert!(!said.concat().contains(char::is_control), "{said:?}");
}

#[test]
fn a_command_with_countless_layouts_is_refused() {
    let slots: String = ('a'..='h').map(|name| format!(" <{name}{name}: Text>")).collect();
    let game = Project::story(&format!(
        "{HALL}verb blend \"Blend\" {{ syntax \"blend{slots} done\"; on \"Blended.\" }}"
    ));
    let said =
        replies(&game, &["blend a b c d e f g h done", &format!("blend {}done", "a ".repeat(400))]);
    assert_eq!(said[0], "Blended.");
    assert_has(&said[1], "too involved");
}

#[test]
fn a_command_that_retypes_itself_comes_to_an_end() {
    let game = Project::story(&format!(
        "{HALL}meta verb echo \"Echo\" {{ syntax \"echo\"; on {{ retype(\"echo\") }} }}"
    ));
    let said = replies(&game, &["echo", "look"]);
    assert_has(&said[0], "too involved");
    assert_has(&said[1], "Bare.");
}

#[test]
fn a_room_of_a_thousand_similar_things_can_be_played() {
    let beads: String = (0..1000)
        .map(|n| format!("object b{n} \"glass bead {n}\" in hall {{ is portable }}\n"))
        .collect();
    let commands =
        ["take bead", "777", "take glsas baed 5", "take all", "drop all but bead 9", "i"];
    let said = replies(&Project::story(&format!("{HALL}{beads}")), &commands);
    assert_has(&said[0], "one of 988 others");
    assert_eq!(said[1], "You take the glass bead 777.");
    assert_has(&said[2], "You take the glass bead 5.");
    assert_eq!(said[3].matches("You take").count(), 998);
    assert_eq!(said[4].matches("You put down").count(), 999);
    assert_has(&said[5], "glass bead 9.");
}
