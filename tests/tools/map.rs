use std::collections::HashSet;

use quick_xml::events::Event;

use crate::support::{Project, repository};

const HOUSE: &str = r#"
story "A <b> & \"C\"" { start: hall }
flag heavy
var tideOut = false
room hall "Hall" {
  exit north <-> study through oak
  exit east -> chute
  exit up <-> attic
  exit west <-> beach when tideOut
  barrier up deny heavy "Too heavy."
}
room study "Study</text><script>"
room chute "Chute" { is dark }
room attic "Attic" { regions: loft }
region loft { barrier down deny heavy "It would drag you after it." }
room beach "Beach"
object oak: Door "oak door" { is locked }
"#;

/// Each element's class, position and text. The picture must be well-formed XML.
fn elements(svg: &str) -> Vec<(String, [f32; 2], String)> {
    let (mut reader, mut found) = (quick_xml::Reader::from_str(svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                let value = |name: &str| {
                    tag.try_get_attribute(name)
                        .unwrap()
                        .map(|it| it.value.to_string())
                        .unwrap_or_default()
                };
                found.push((
                    value("class"),
                    ["x", "y"].map(|axis| value(axis).parse().unwrap_or_default()),
                    String::new(),
                ));
            }
            Event::Text(text) => {
                found.last_mut().into_iter().for_each(|last| last.2 += text.trim())
            }
            Event::Eof => return found,
            _ => {}
        }
    }
}

#[test]
fn rooms_lie_where_their_exits_point() {
    let svg = Project::story(HOUSE).run(&["map"]).succeeded().stdout;
    let all = elements(&svg);
    let at = |name: &str| {
        all.iter().find(|(class, _, text)| class == "name" && text.starts_with(name)).unwrap().1
    };
    let [x, y] = at("Hall");
    assert!(at("Study")[0] == x && at("Study")[1] < y);
    assert!(at("Chute")[0] > x && at("Chute")[1] == y);
    assert!(at("Beach")[0] < x && at("Beach")[1] == y);
    assert!(at("Attic")[1] < at("Study")[1]);

    // The legend has one of each.
    for class in ["door locked", "way one", "way when", "room dark"] {
        let is_it = |own: &str| class.split(' ').all(|part| own.split(' ').any(|it| it == part));
        assert_eq!(all.iter().filter(|(own, ..)| is_it(own)).count(), 2, "{class}");
    }
    assert!(svg.contains("up to Attic, barrier") && svg.contains("Level 1"));
    assert!(!svg.contains("<script>") && !svg.contains("<b>"));
}

#[test]
fn rooms_that_want_one_place_both_keep_their_bearings() {
    let source = r#"story "S" { start: a }
room a "A" { exit north <-> b; exit east <-> c; exit inside -> c }
room b "B" { exit east <-> d }
room c "C" { exit north <-> e }
room d "D"
room e "E""#;
    let all = elements(&Project::story(source).run(&["map"]).succeeded().stdout);
    let [b, c, d, e] =
        ["B", "C", "D", "E"].map(|name| all.iter().find(|(_, _, text)| text == name).unwrap().1);
    assert!(d != e && d[0] > b[0] && d[1] == b[1] && e[0] == c[0] && e[1] < c[1]);
    assert_eq!(all.iter().filter(|(class, ..)| class == "way one").count(), 1, "only the legend's");
}

#[test]
fn dot_is_written_on_request_or_by_the_file_name() {
    let project = Project::story(HOUSE);
    let dot = project.run(&["map", "--dot"]).succeeded().stdout;
    project.run(&["map", "-o", "house.dot"]).succeeded();
    assert_eq!(project.text("house.dot"), dot);
    insta::assert_snapshot!(dot);
}

#[test]
fn no_two_rooms_of_a_sample_share_a_place() {
    let recipes = std::fs::read_dir(repository("samples/recipes")).unwrap();
    let samples = std::fs::read_dir(repository("samples"))
        .unwrap()
        .chain(recipes)
        .map(|entry| entry.unwrap().path());
    for sample in samples.filter(|path| !path.ends_with("recipes")) {
        let svg = Project::empty().run(&["map", sample.to_str().unwrap()]).succeeded().stdout;
        let rooms: Vec<_> =
            elements(&svg).into_iter().filter(|(class, ..)| class.starts_with("room")).collect();
        let places: HashSet<_> =
            rooms.iter().map(|(_, place, _)| place.map(f32::to_bits)).collect();
        assert!(rooms.len() > 2 && places.len() == rooms.len(), "{}", sample.display());
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let project = Project::story(HOUSE);
    let run = project.run(&["map", "-o", "map.png"]);
    assert!(run.stderr.contains("SVG or DOT") && !project.path("map.png").exists());
}
