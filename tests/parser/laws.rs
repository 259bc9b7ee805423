//! What holds for any commands at all, tried on seeded random ones.

use fastrand::Rng;

use crate::support::{HALL, Project};
use crate::{assert_has, project, replies};

const VERBS: [&str; 14] = [
    "take",
    "drop",
    "x",
    "put",
    "open",
    "give",
    "tkae",
    "ann,",
    "oops",
    "look",
    "please take",
    "go",
    "floss",
    "talk",
];
const NOUNS: [&str; 24] = [
    "pen",
    "red pen",
    "pens",
    "two pens",
    "all",
    "it",
    "them",
    "her",
    "box",
    "note",
    "key",
    "urn",
    "locker",
    "door",
    "statue",
    "candle",
    "prince",
    "ann",
    "zebra",
    "my pen",
    "all but pen",
    "pne",
    "desk",
    "blue and small pens",
];
const LINKS: [&str; 8] = ["in", "on", "to", "from", "and", "", "then", "except"];
const WHOLE: [&str; 16] = [
    "n",
    "s",
    "e",
    "w",
    "e",
    "w",
    "g",
    "1",
    "2",
    "both",
    "red",
    "tin",
    "kindle",
    "kiss frog",
    "pronouns",
    "i",
];

fn command(rng: &mut Rng) -> String {
    let pick = |rng: &mut Rng, words: &[&'static str]| words[rng.usize(..words.len())];
    match rng.u8(..10) {
        0..3 => pick(rng, &WHOLE).to_owned(),
        3 => pick(rng, &NOUNS).to_owned(),
        4 => pick(rng, &VERBS).to_owned(),
        5..8 => [pick(rng, &VERBS), pick(rng, &NOUNS)].join(" "),
        _ => [pick(rng, &VERBS), pick(rng, &NOUNS), pick(rng, &LINKS), pick(rng, &NOUNS)].join(" "),
    }
}

fn commands(seed: u64, count: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(|_| command(&mut rng)).collect()
}

fn borrowed(commands: &[String]) -> Vec<&str> {
    commands.iter().map(String::as_str).collect()
}

#[test]
fn any_jumble_gets_a_reply_and_no_fault() {
    let marks = [
        "\"", "'", "’s", ".", ",", "-", "?", "@", "é", "\u{301}", "-5", "1,000", "&", "the", "of",
        "one", "「", "undo",
    ];
    let words: Vec<&str> = [&VERBS[..], &NOUNS, &LINKS, &WHOLE, &marks].concat();
    let mut rng = Rng::with_seed(1);
    let mut jumble = |_| {
        let pieces = (0..rng.usize(1..9))
            .map(|_| [words[rng.usize(..words.len())], if rng.u8(..5) > 0 { " " } else { "" }]);
        pieces.flatten().collect::<String>()
    };
    let lines: Vec<String> = (0..4000).map(&mut jumble).collect();
    for (line, reply) in lines.iter().zip(replies(&project("questions"), &borrowed(&lines))) {
        assert!(!reply.is_empty() && !reply.contains("went wrong"), "{line:?} got {reply:?}");
    }
}

#[test]
fn saving_and_restoring_in_a_new_process_changes_no_later_reply() {
    let game = project("questions");
    game.build();
    let play = |commands: &[&str]| game.play_file("story.advi", commands).succeeded().replies();
    let commands = commands(2, 160);
    let commands = borrowed(&commands);
    let expected = play(&commands);
    let saves: Vec<String> = (0..commands.len()).map(|at| format!("save s{at}")).collect();
    let saving: Vec<&str> =
        saves.iter().zip(&commands).flat_map(|(save, &command)| [save.as_str(), command]).collect();
    play(&saving);
    for at in (0..commands.len()).step_by(5) {
        let restore = format!("restore s{at}");
        let resumed = play(&[&[restore.as_str()], &commands[at..]].concat());
        assert_eq!(resumed[2..], expected[at + 1..], "restoring before {:?}", commands[at]);
    }
}

#[test]
fn acting_and_undoing_changes_no_later_reply() {
    let game = project("questions");
    let commands = commands(3, 600);
    let commands = borrowed(&commands);
    let detoured: Vec<&str> = commands
        .iter()
        .flat_map(|&command| ["wait. take all. e. kiss frog", "undo", command])
        .collect();
    let (expected, actual) = (replies(&game, &commands), replies(&game, &detoured));
    for (at, (expected, actual)) in
        expected.iter().zip(actual.iter().skip(2).step_by(3)).enumerate()
    {
        assert_eq!(actual, expected, "after {:?}", &commands[at.saturating_sub(3)..=at]);
    }
}

#[test]
fn every_printed_name_can_be_typed() {
    let names = "sign saying \"Keep Out\"|Wham! poster|tall, thin man|A/B switch|50% solution|#1 fan|Bed & Breakfast|\
        J. R. Quill|it|all|north|The Who|two pence|one ring|cat's cradle|rock 'n' roll|key to the door|in tray|\
        please note|now and then|but|my hat|some tea|an hourglass|o'clock bell|X|3.5 inch disk|ДВЕРЬ|鍵|naïve ﬁsh|\
        flask (empty)|who's who|take|second hand|off switch|10:30 train|what? card|e-mail|all but one|the the";
    for batch in names.split('|').collect::<Vec<_>>().chunks(8) {
        let declare = |(n, name): (usize, &&str)| {
            format!(
                "object t{n} \"{}\" in hall {{ description: \"Number {n}.\" }}\n",
                name.replace('"', "\\\"")
            )
        };
        let things: String = batch.iter().enumerate().map(declare).collect();
        let commands: Vec<String> = batch.iter().map(|name| format!("examine {name}")).collect();
        let said = replies(&Project::story(&format!("{HALL}{things}")), &borrowed(&commands));
        for (n, reply) in said.iter().enumerate() {
            assert_has(&format!("{}: {reply}", batch[n]), &format!("Number {n}."));
        }
    }
}
