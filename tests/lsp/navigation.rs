use serde_json::Value;

use crate::editor::each;
use crate::shop_at;

fn hover(before: &str) -> String {
    shop_at(before).ask("hover")["contents"]["value"].as_str().unwrap().to_owned()
}

#[test]
fn hover_gives_types_and_comments() {
    assert_eq!(hover("self is wo"), "```adv\nflag wound\n```\n\nIts spring is tight.");
    assert_eq!(hover("alarm: Cl"), "```adv\nkind Clock: Thing\n```\n\nAnything with hands.");
    assert!(hover("{vis").contains("var visits: Int"));
    assert!(hover("self.ho").contains("var hours: Int"));
}

#[test]
fn hover_places_a_handler() {
    let text = hover("tryWi");
    for part in ["`try` phase", "the verb `wind`", "the target's handlers"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_handler_leads_to_its_verb() {
    let mut editor = shop_at("afterWi");
    let place = editor.ask("definition");
    assert_eq!(
        (editor.slice("story.adv", &place["range"]), &place["range"]["start"]["line"]),
        ("wind".to_owned(), &5.into())
    );
}

#[cfg(unix)]
#[test]
fn a_definition_in_the_library_can_be_opened() {
    let mut editor = crate::editor::Editor::with(&format!(
        "{}object cup \"cup\" {{ is port‸able }}",
        crate::SHOP
    ));
    let place = editor.ask("definition");
    let path = place["uri"].as_str().unwrap().strip_prefix("file://").unwrap();
    assert_eq!(editor.slice(path, &place["range"]), "portable");
}

#[test]
fn references_reach_into_insertions_and_handler_names() {
    for (before, expected) in
        [("var vis", vec!["visits"; 3]), ("verb wi", vec!["wind", "wind", "afterWind", "tryWind"])]
    {
        let mut editor = shop_at(before);
        let places = editor.ask("references");
        let found: Vec<_> = places
            .as_array()
            .unwrap()
            .iter()
            .map(|it| editor.slice("story.adv", &it["range"]))
            .collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn the_outline_nests() {
    let outline = shop_at("flag").ask("documentSymbol");
    assert_eq!(
        each(&outline, "/name"),
        ["story", "wound", "visits", "Mood", "wind", "Clock", "shop", "alarm"]
    );
    assert_eq!(each(&outline[5]["children"], "/name"), ["hours", "mood", "afterWind"]);
}

#[test]
fn lenses_lead_from_a_thing_to_its_handlers() {
    let mut editor = shop_at("flag");
    let lenses = editor.ask("codeLens");
    let told = |lens: &Value| {
        [&lens["range"], &lens["command"]["arguments"][0]["range"]]
            .map(|range| editor.slice("story.adv", range))
    };
    assert_eq!(each(&lenses, "/command/title"), ["wind", "wind"]);
    assert_eq!(
        lenses.as_array().unwrap().iter().map(told).collect::<Vec<_>>(),
        [["Clock", "afterWind"], ["alarm", "tryWind"]]
    );
}

#[test]
fn semantic_tokens_tell_names_apart() {
    let mut editor = crate::editor::Editor::with(
        &crate::SHOP.replace("Quiet", "🕰\n  Quiet").replace('\n', "\r\n"),
    );
    let data: Vec<u64> =
        serde_json::from_value(editor.ask("semanticTokens/full")["data"].clone()).unwrap();
    let (mut line, mut column, mut found) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) =
            (line + token[0], if token[0] == 0 { column + token[1] } else { token[1] });
        let [start, end] = [column, column + token[2]]
            .map(|character| serde_json::json!({ "line": line, "character": character }));
        found.push((
            editor.slice("story.adv", &serde_json::json!({ "start": start, "end": end })),
            token[3],
        ));
    }
    let types = |text: &str| {
        found.iter().filter(|(own, _)| own == text).map(|(_, kind)| *kind).collect::<Vec<_>>()
    };
    assert_eq!(
        [types("Clock"), types("visits"), types("tryWind"), types("🕰")],
        [vec![4; 2], vec![12; 3], vec![11], vec![2]]
    );
}
