//! Damaged source never panics the parser, and everything that it points at is really there.

use advc_syntax::{SourceFile, Span, parse, tokens};
use fastrand::Rng;

use crate::corpus::{corpus, split_spans, with_file};

const SPLINTERS: &[&str] = &[
    "\"",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\n",
    "\\",
    "“",
    "”",
    "'",
    "é",
    "𝄞",
    "\u{a0}",
    "\r",
    "\0",
    ".",
    ",",
    ":",
    ";",
    "=",
    "@",
    "~",
    "<",
    "//",
    "///",
    "/*",
    "#",
    " if ",
    " else ",
    " match ",
    " not ",
    "{end}",
    "{or}",
    "{if ",
    "{~",
    "99999999999",
    " private ",
    "module a\n",
    "->",
    "!",
];

fn mutate(text: &str, rng: &mut Rng) -> String {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let first = rng.usize(..lines.len());
    let mut text = lines[first..lines.len().min(first + 12)].concat();
    for _ in 0..rng.usize(1..6) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let removed = [0, 0, 1, 1, 8, text.len()][rng.usize(..6)];
        let end = text.floor_char_boundary(start + removed);
        text.replace_range(
            start..end,
            if rng.bool() { rng.choice(SPLINTERS).unwrap() } else { "" },
        );
    }
    text
}

fn assert_inside(file: &SourceFile, span: Span) {
    assert!(file.text.get(file.range(span)).is_some(), "{span:?} in {:?}", file.text);
}

#[test]
fn damaged_source_parses_with_sound_spans() {
    let rounds = std::env::var("ADVC_MUTATIONS").map_or(2000, |rounds| rounds.parse().unwrap());
    let (corpus, mut rng) = (corpus(), Rng::with_seed(1));
    for _ in 0..rounds {
        let text = mutate(rng.choice(&corpus).unwrap(), &mut rng);
        let check = |file: &SourceFile| {
            tokens(file).iter().for_each(|token| assert_inside(file, token.span));
            let (_, spans) = split_spans(&format!("{:?}", parse(file)));
            spans.into_iter().for_each(|span| assert_inside(file, span));
        };
        assert!(std::panic::catch_unwind(|| with_file(&text, check)).is_ok(), "{text:?}");
    }
}
