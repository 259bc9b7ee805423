use serde_json::json;

use crate::SHOP;
use crate::editor::Editor;
use crate::support::{HALL, Project};

#[test]
fn they_come_and_go_with_unsaved_edits() {
    let mut editor = Editor::with(&SHOP.replace("in shop", "in shpo"));
    let found = editor.diagnostics("story.adv");
    assert_eq!(
        (found.len(), &found[0]["code"], &found[0]["severity"]),
        (1, &json!("E0201"), &json!(1))
    );
    assert_eq!(editor.slice("story.adv", &found[0]["range"]), "shpo");
    editor.write("story.adv", SHOP);
    assert_eq!(editor.diagnostics("story.adv"), Vec::<serde_json::Value>::new());
    assert!(editor.quit());
}

#[test]
fn an_edit_in_one_file_is_felt_in_a_closed_one() {
    let project = Project::story(HALL).with("parts/cup.adv", "object cup \"cup\" in hall");
    let mut editor = Editor::on(project);
    editor.write("story.adv", &HALL.replace("hall", "lobby"));
    assert_eq!(editor.diagnostics("parts/cup.adv").len(), 1);
    editor.write("story.adv", HALL);
    assert!(editor.diagnostics("parts/cup.adv").is_empty());
}

#[test]
fn a_file_in_a_subfolder_belongs_to_the_story_above() {
    let mut editor = Editor::on(Project::story(HALL));
    editor.write("the parts/cup.adv", "object cup \"cup\" in hall");
    assert!(editor.diagnostics("the parts/cup.adv").is_empty());
}

#[test]
fn stories_of_one_file_can_share_a_folder() {
    let mut editor = Editor::on(Project::story(HALL).with("other.adv", HALL));
    editor.write("story.adv", HALL);
    assert!(editor.diagnostics("story.adv").is_empty());
}

#[test]
fn positions_hold_with_crlf_and_wide_characters() {
    let text = format!("{HALL}// 🕰\nobject cup \"🍵 é 🍵\" in hal\n").replace('\n', "\r\n");
    let mut editor = Editor::with(&text);
    let range = editor.diagnostics("story.adv")[0]["range"].clone();
    assert_eq!(range["start"], json!({ "line": 3, "character": 24 }));
    assert_eq!(editor.slice("story.adv", &range), "hal");
    editor.write("story.adv", &text.replace("in hal\r", "in h‸all\r"));
    let hover = editor.ask("hover");
    assert_eq!(editor.slice("story.adv", &hover["range"]), "hall");
}

#[test]
fn positions_hold_with_decomposed_accents_in_a_closed_file() {
    let cup = "object cup \"cafe\u{301} \u{1112}\u{1161}\u{11ab}\" in hal\r\n";
    let mut editor = Editor::on(Project::story(HALL).with("cup.adv", cup));
    editor.write("story.adv", HALL);
    let range = editor.diagnostics("cup.adv")[0]["range"].clone();
    assert_eq!(editor.slice("cup.adv", &range), "hal");
}

#[test]
fn they_are_what_check_reports_however_the_text_is_spelled() {
    let plain = format!("{HALL}object café \"café\" in hall {{ description: \"{{the café}}\" }}\n");
    let decomposed = plain.replacen('é', "e\u{301}", 1);
    for text in [format!("\u{feff}{plain}"), decomposed, plain.replace(" in ", "\u{a0}in\t")] {
        assert!(Project::story(&text).diagnostics().is_empty());
        assert_eq!(
            Editor::with(&text).diagnostics("story.adv"),
            Vec::<serde_json::Value>::new(),
            "{text}"
        );
    }
}
