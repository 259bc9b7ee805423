//! Stories with so much text that their images hold it packed.

use advc_vm::image::{Strings, Symbol};
use advc_vm::{LoadError, Program};
use fastrand::Rng;

use crate::harness::compile;
use crate::support::{HALL, Project};

const PAGES: usize = 90;
const PAGE_BYTES: usize = 50_000;

/// A story that shows any one of some pages, and notes the last that it showed.
fn library_of(pages: &[String]) -> String {
    let commands = pages.iter().enumerate().map(|(number, page)| {
        format!("command \"leaf{number}\" {{ last = \"{page}\"; say last }}\n")
    });
    let commands: String = commands.collect();
    format!("{HALL}var last = \"\"\ncommand \"reread\" {{ say last }}\n{commands}")
}

fn pages(mut word: impl FnMut(&mut Rng) -> String) -> Vec<String> {
    let mut random = Rng::with_seed(1);
    let mut page = |_| {
        let mut page = String::from("Here");
        while page.len() < PAGE_BYTES {
            page.extend([" ", &word(&mut random)]);
        }
        page
    };
    (0..PAGES).map(&mut page).collect()
}

/// Builds and plays the pages, and gives the size of their image.
fn assert_read_back(pages: &[String]) -> usize {
    let project = Project::story(&library_of(pages));
    let image = project.build();
    let project = project.with("built.advi", &image);
    let shown =
        project.play_file("built.advi", &["leaf0", "leaf89", "leaf41", "save mark"]).succeeded();
    assert!(shown.replies()[1..4] == [0, 89, 41].map(|page| pages[page].as_str()));
    // A later release, too small to be packed, takes the save.
    project.write("story.adv", library_of(&[]));
    assert!(project.play(&["restore mark", "reread"]).succeeded().replies()[2] == pages[41]);
    image.len()
}

#[test]
fn much_prose_takes_half_the_room_and_reads_the_same() {
    let words = ["the", "harbour", "café", "of", "lantern", "море", "tide,", "灯台", "🦀", "and"];
    let pages = pages(|random| match random.u8(..50) {
        0 => random.char('a'..='z').to_string(),
        _ => random.choice(words).unwrap().into(),
    });
    assert!(assert_read_back(&pages) < PAGES * PAGE_BYTES / 2);
}

#[test]
fn prose_with_no_repeats_takes_no_more_room() {
    let pages = pages(|random| (0..40).map(|_| random.char('\u{4e00}'..'\u{9fa5}')).collect());
    let least = Project::story(&library_of(&[])).build().len();
    let prose: usize = pages.iter().map(String::len).sum();
    assert!(assert_read_back(&pages) < least + prose + prose / 100);
}

#[test]
fn any_codes_give_some_text() {
    let mut random = Rng::with_seed(1);
    for _ in 0..200 {
        let mut strings = Strings::default();
        let symbol = |_| Symbol { bytes: random.u64(..).to_le_bytes(), length: random.u8(..12) };
        strings.packed.symbols = (0..100).map(symbol).collect();
        strings.packed.codes = (0..40).map(|_| random.u8(..)).collect();
        strings.ends = (1..=40).collect();
        for (id, &code) in (0..).zip(&strings.packed.codes) {
            let symbol = strings.packed.symbols.get(usize::from(code));
            assert_eq!(strings.get(id).is_empty(), symbol.is_none_or(|it| it.length == 0));
        }
    }
}

#[test]
fn text_cannot_be_both_plain_and_packed() {
    let mut image = compile(HALL).unwrap();
    image.strings.packed.codes.push(0);
    let refusal = LoadError::Invalid("the text is both plain and packed".into());
    assert_eq!(Program::load(image.encode()).err(), Some(refusal));
}
