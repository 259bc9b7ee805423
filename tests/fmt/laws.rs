//! Whatever the layout, formatting keeps the tree and the comments, and a second pass changes nothing.

use advc_syntax::{TokenKind, format, tokens};
use fastrand::Rng;

use crate::corpus::{corpus, meaning, mistakes, with_file};

const GAPS: &[&str] =
    &["", " ", "   ", "\t", "\u{a0}", "\n", "\n\n\n ", "\r\n", " // note \n", "\n/// doc\n"];

fn formatted(text: &str) -> String {
    with_file(text, format).unwrap()
}

fn comments(text: &str) -> Vec<String> {
    with_file(text, |file| {
        let all = tokens(file).into_iter();
        let comments =
            all.filter(|token| matches!(token.kind, TokenKind::Comment | TokenKind::Doc));
        comments.map(|comment| comment.text.trim_end().to_owned()).collect()
    })
}

/// Changes the white space at some places, inside strings too, which may change the meaning.
fn disturb(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..12 {
        let places: Vec<_> = text.match_indices([' ', '(', ')', '{', '}', '-', '.']).collect();
        let Some(&(at, mark)) = rng.choice(&places) else { break };
        let mut changed = text.clone();
        changed.replace_range(at..at + usize::from(mark == " "), rng.choice(GAPS).unwrap());
        if mistakes(&changed).is_empty() {
            text = changed;
        }
    }
    text
}

#[test]
fn formatting_keeps_meaning_and_comments_and_settles_at_once() {
    let mut rng = Rng::with_seed(1);
    let files = [corpus(), vec![crate::UNTIDY.to_owned(); 10]].concat();
    let paragraphs = files.iter().flat_map(|file| file.split("\n\n"));
    for paragraph in paragraphs.filter(|paragraph| mistakes(*paragraph).is_empty()) {
        let before = disturb(paragraph, &mut rng);
        let after = formatted(&before);
        assert_eq!(meaning(&after), meaning(&before), "{before}\n{after}");
        assert_eq!(comments(&after), comments(&before), "{before}\n{after}");
        assert_eq!(formatted(&after), after, "{before}");
    }
}

#[test]
fn indentation_does_not_depend_on_how_it_was_written() {
    let has_long_string = |file: &String| {
        with_file(file, |file| {
            tokens(file)
                .iter()
                .any(|token| token.kind == TokenKind::Prose && token.text.contains('\n'))
        })
    };
    let files: Vec<_> = corpus().into_iter().filter(|file| !has_long_string(file)).collect();
    assert!(files.len() > 10);
    for file in files {
        let flush: String = file.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
        assert_eq!(formatted(&flush), formatted(&file));
    }
}
