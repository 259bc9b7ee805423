use serde_json::{Value, json};

use crate::editor::{Editor, each};
use crate::support::Project;
use crate::{SHOP, shop_at};

fn rename(editor: &mut Editor, name: &str) -> Result<(), String> {
    editor.ask_with("prepareRename", json!({}))?;
    editor.ask_with("rename", json!({ "newName": name })).map(|edit| editor.apply(&edit))
}

fn choose(editor: &mut Editor, title: &str) {
    let actions = editor.ask("codeAction");
    let index = each(&actions, "/title").iter().position(|own| *own == title);
    editor.apply(&actions[index.unwrap_or_else(|| panic!("no {title} in {actions}"))]["edit"]);
}

fn errors(text: &str) -> Vec<Value> {
    Project::story(text).diagnostics().into_iter().filter(|it| it["severity"] == "error").collect()
}

#[test]
fn renaming_a_verb_renames_its_handlers_in_every_file() {
    let mut editor = Editor::on(
        Project::empty().with("more.adv", "extend shop { afterWind { do wind(alarm) } }"),
    );
    editor.write("story.adv", &SHOP.replace("verb wind", "verb wi‸nd"));
    rename(&mut editor, "crankUp").unwrap();
    assert_eq!(
        editor.text("story.adv"),
        SHOP.replace("verb wind", "verb crankUp")
            .replace("accepts wind", "accepts crankUp")
            .replace("Wind", "CrankUp")
    );
    assert_eq!(editor.text("more.adv"), "extend shop { afterCrankUp { do crankUp(alarm) } }");
}

#[test]
fn renaming_saved_state_offers_the_declaration_that_keeps_saves() {
    let mut editor = shop_at("self.ho");
    rename(&mut editor, "running").unwrap();
    editor.write("story.adv", &editor.text("story.adv").replace("var running", "var run‸ning"));
    choose(&mut editor, "Keep old saves working: `rename Clock.hours -> Clock.running`");

    let project = Project::story(SHOP);
    project.build();
    project.write("story.adv", editor.text("story.adv"));
    project.run(&["check", "--against", "story.advi"]).succeeded();
}

#[test]
fn a_rename_that_would_break_the_story_is_refused() {
    assert!(rename(&mut shop_at("var vis"), "alarm").unwrap_err().contains("taken"));
    assert!(rename(&mut shop_at("var vis"), "while").unwrap_err().contains("cannot be a name"));
    assert!(rename(&mut shop_at("<tar"), "thing").is_err());
    assert!(
        rename(&mut Editor::with(&format!("{SHOP}extend alarm {{ is port‸able }}")), "x")
            .unwrap_err()
            .contains("library")
    );
    let unreadable = format!("{SHOP}fn f() -> Int = vis‸its\nfn g( = visits");
    assert!(rename(&mut Editor::with(&unreadable), "calls").unwrap_err().contains("syntax"));
    let captured = format!("{SHOP}fn f(span: Int) -> Int = span + vis‸its");
    assert!(rename(&mut Editor::with(&captured), "span").is_err());
}

#[test]
fn a_rename_that_would_miss_a_use_or_change_the_text_is_refused() {
    let hidden =
        format!("{SHOP}fn f() -> Int = vis‸its\nextend alarm {{ afterTak {{ visits += 1 }} }}");
    assert!(rename(&mut Editor::with(&hidden), "calls").unwrap_err().contains("errors"));
    let inserted =
        format!("{SHOP}fn tag(it: Thing) -> Text = it.name\nmessage m \"{{ta‸g alarm}}\"");
    assert!(rename(&mut Editor::with(&inserted), "Tag").unwrap_err().contains("capital"));
}

#[test]
fn a_rename_follows_super() {
    let pets = "kind Pet { fn noi‸se() -> Text = \"a\" }
kind Dog: Pet { override fn noise() -> Text = super.noise() }";
    let mut editor = Editor::with(&format!("{SHOP}{pets}"));
    rename(&mut editor, "sound").unwrap();
    assert_eq!(
        editor.text("story.adv"),
        format!("{SHOP}{pets}").replace('‸', "").replace("noise", "sound")
    );
}

#[test]
fn a_rename_edits_a_closed_file_as_it_now_is() {
    let more = "fn count() -> Int = visits";
    let mut editor = Editor::on(Project::empty().with("more.adv", more));
    editor.write("story.adv", &SHOP.replace("var visits", "var vis‸its"));
    editor.ask("hover");
    editor.project.write("more.adv", format!("// Pulled.\n{more}"));
    rename(&mut editor, "calls").unwrap();
    assert_eq!(editor.text("more.adv"), "// Pulled.\nfn count() -> Int = calls");
}

#[test]
fn every_name_of_a_sample_can_be_renamed_without_changing_the_game() {
    let read = |name: &str| std::fs::read_to_string(crate::support::repository(name)).unwrap();
    let mut text =
        ["world", "people", "verbs"].map(|name| read(&format!("samples/tour/{name}.adv"))).concat();
    let (mut editor, mut renamed) = (Editor::with(&text), 0);
    let top_level = editor.ask("documentSymbol").as_array().unwrap().len();
    for index in 0..top_level {
        editor.cursor.1 = editor.ask("documentSymbol")[index]["selectionRange"]["start"].clone();
        let name = editor
            .ask_with("prepareRename", json!({}))
            .map(|it| it["placeholder"].as_str().unwrap().to_owned());
        // A verb's id is also its default name, and ties between things go by id.
        if let Ok(name) = name {
            rename(&mut editor, &format!("{name}Two")).unwrap();
            renamed += 1;
        }
    }
    text = editor.text("story.adv");
    assert!(renamed > 20, "{renamed}");
    Project::story(&text)
        .with("tour.regtest", read("samples/tour/tour.regtest"))
        .run(&["test"])
        .succeeded();
}

#[test]
fn a_suggestion_is_a_quick_fix() {
    let mut editor = Editor::with(&SHOP.replace("tryWind", "try‸Wnid"));
    choose(&mut editor, "Change to `tryWind`");
    assert_eq!(editor.text("story.adv"), SHOP);
}

#[test]
fn a_handler_can_be_added_to_a_thing_with_or_without_a_block() {
    for line in [
        "object tr‸ay \"tray\" in shop",
        "object tr‸ay \"tray\" in shop { is portable }",
        "object tr‸ay \"tray\" in shop {\n  is portable // so far\n}",
    ] {
        let mut editor = Editor::with(&format!("{SHOP}{line}\n"));
        choose(&mut editor, "Add a handler for wind");
        let text = editor.text("story.adv");
        assert_eq!(errors(&text), Vec::<Value>::new(), "{text}");
        assert_eq!(Project::story(&text).play(&["wind tray"]).replies()[1], "…");
    }
}

#[test]
fn formatting_is_that_of_fmt() {
    let mut editor = Editor::with("var  a=1\r\nvar b =2\r\n");
    assert_eq!(editor.ask("formatting")[0]["newText"], "var a = 1\r\nvar b = 2\r\n");
    editor.write("story.adv", "var  a = (");
    assert_eq!(editor.ask("formatting"), json!([]));
}
