//! No request on broken source may stop the server.

use serde_json::json;

use crate::editor::{Editor, position_after};
use crate::support::repository;

const AT_A_PLACE: [&str; 7] =
    ["completion", "hover", "definition", "references", "codeAction", "prepareRename", "rename"];
const OF_A_FILE: [&str; 4] = ["documentSymbol", "codeLens", "semanticTokens/full", "formatting"];

fn ask_all(editor: &mut Editor, requests: &[&str]) {
    for request in requests {
        // A refusal is an answer. A server that has stopped fails inside the call.
        let _ = editor.ask_with(request, json!({ "newName": "not a name" }));
    }
}

fn samples() -> Vec<String> {
    let names = [
        "samples/cloak/cloak.adv",
        "samples/tour/world.adv",
        "samples/tour/people.adv",
        "tests/stories/language/collections/story.adv",
    ];
    let texts = names.map(|name| std::fs::read_to_string(repository(name)).unwrap());
    texts.into_iter().chain([crate::SHOP.replace("Quiet", "🕰 é").replace('\n', "\r\n")]).collect()
}

/// `ADVC_EVERY_CUT=1` cuts after every character, which takes minutes.
#[test]
fn at_the_end_of_a_truncated_sample() {
    let step = if std::env::var_os("ADVC_EVERY_CUT").is_some() { 1 } else { 97 };
    let mut editor = Editor::with("");
    for text in samples() {
        for (cut, _) in text.char_indices().step_by(step) {
            editor.write("story.adv", &text[..cut]);
            ask_all(&mut editor, &AT_A_PLACE);
            ask_all(&mut editor, &OF_A_FILE);
        }
    }
    assert!(editor.quit());
}

#[test]
fn at_every_position_of_a_truncated_sample() {
    let mut editor = Editor::with("");
    for text in samples() {
        let text = &text[..text.floor_char_boundary(text.len().min(800) * 9 / 10)];
        editor.write("story.adv", text);
        for (at, _) in text.char_indices() {
            editor.cursor.1 = position_after(&text[..at]);
            ask_all(&mut editor, &AT_A_PLACE);
        }
    }
    assert!(editor.quit());
}

#[test]
fn outside_the_text_or_the_protocol() {
    let mut editor = Editor::with("object a \"🕰\"");
    for position in [
        json!({ "line": 9, "character": 0 }),
        json!({ "line": 0, "character": 11 }),
        json!({ "line": -1 }),
        json!("here"),
    ] {
        editor.cursor.1 = position;
        ask_all(&mut editor, &AT_A_PLACE);
    }
    editor.cursor.0 = "never opened.adv".to_owned();
    ask_all(&mut editor, &OF_A_FILE);
    editor.notify("textDocument/didChange", json!({ "textDocument": 3 }));
    assert!(editor.call("textDocument/unheardOf", json!({})).is_err());
    assert!(editor.quit());
}
