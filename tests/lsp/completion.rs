use crate::SHOP;
use crate::editor::{Editor, each};

/// Adds a line to the shop, and checks what is offered at its cursor.
#[track_caller]
fn offers(line: &str, wanted: &[&str], unwanted: &[&str]) {
    let list = Editor::with(&format!("{SHOP}{line}")).ask("completion");
    let labels = each(&list["items"], "/label");
    for label in wanted {
        assert!(labels.contains(label), "no {label} in {labels:?}");
    }
    for label in unwanted {
        assert!(!labels.contains(label), "{label} in {labels:?}");
    }
}

#[test]
fn a_verb_just_typed_offers_its_handlers() {
    let verb = "verb polish { syntax \"polish <target> with <item held>\" }\n";
    offers(
        &format!("{verb}object tray \"tray\" {{\n  onPol‸\n}}"),
        &["onPolish", "onPolishAsItem"],
        &["onPolishAsActor", "onWind"],
    );
    offers(
        &format!("{verb}object maid: Actor \"maid\" {{\n  tryPol‸\n}}"),
        &["tryPolish", "tryPolishAsActor"],
        &[],
    );
    offers(&format!("{verb}extend shop {{ afterPol‸ }}"), &["afterPolish"], &["afterPolishAsItem"]);
}

#[test]
fn a_file_that_does_not_parse_still_completes() {
    offers("object tray \"tray\" {\n  onWi‸", &["onWind"], &[]);
    offers("object tray \"tray\" {\n  onTake { if alarm.‸", &["hours", "wound"], &["visits"]);
    offers("object tray \"tray\" {\n  description: \"Seen {vis‸", &["visits"], &[]);
}

#[test]
fn each_place_offers_what_can_stand_there() {
    offers("object tray \"tray\" { is ‸ }", &["wound", "portable"], &["visits", "shop"]);
    offers("object tray: Clock \"tray\" {\n  ho‸\n}", &["hours"], &["shop"]);
    offers("object tray \"tray\" in sh‸", &["shop"], &[]);
    offers("room yard \"Yard\" { exit ‸ }", &["north", "down"], &["shop"]);
    offers("room yard \"Yard\" { exit north -> ‸ }", &["shop"], &["alarm", "north"]);
    offers("object key \"key\" { serves ‸ }", &["wind", "unlock"], &["shop"]);
    offers("fn f() { do wi‸ }", &["wind"], &[]);
    offers("replace message ‸", &["takesNoNotice"], &["wind", "move"]);
    offers("fn f(span: Int) -> Int = sp‸", &["span"], &[]);
    offers("fn f(clocks: [Clock]) { clocks.‸ }", &["count", "first"], &["hours"]);
    offers("fn f() -> Mood = Mood.‸", &["calm", "cross"], &["hours"]);
}

#[test]
fn insertions_complete_and_prose_does_not() {
    offers("object tray \"tray\" { description: \"It says {alarm.ho‸}.\" }", &["hours"], &[]);
    offers("object tray \"tray\" { description: \"{if alarm is wo‸}Yes{end}\" }", &["wound"], &[]);
    offers("object tray \"tray\" { description: \"Two vis‸\" }", &[], &["visits"]);
    offers("object tray \"tray\" { description: \"Ask the alarm.‸\" }", &[], &["hours"]);
    offers("// vis‸", &[], &["visits"]);
    offers("// a 12\" rule\nfn f() -> Int = vis‸", &["visits"], &[]);
}
