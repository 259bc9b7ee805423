//! Where a line has a space between two tokens.

use crate::{Bracket, Token, TokenKind};

/// Words that may be names, or may stand before a value. Only the author's spacing tells which.
const BEFORE_VALUES: &[&str] = &[
    "after",
    "every",
    "help",
    "jitter",
    "match",
    "needs",
    "on",
    "otherwise",
    "priority",
    "report",
    "to",
    "try",
    "until",
    "when",
];

/// Whether a space goes before the token at `at`.
pub fn is_spaced(line: &[Token], at: usize) -> bool {
    let [.., left, right] = &line[..=at] else { return false };
    match (left.kind, right.kind) {
        (_, TokenKind::Comment | TokenKind::Doc) => true,
        (TokenKind::Open(Bracket::Curly), _) => !right.closes(Bracket::Curly),
        (_, TokenKind::Close(bracket)) => bracket == Bracket::Curly,
        (TokenKind::Open(_), _) => false,
        _ if right.is_any(&[",", ";", ":", ".", "?.", "?"]) || left.is_any(&[".", "?.", "@"]) => {
            false
        }
        _ if left.is("-") => !is_negation(line, at - 1),
        (_, TokenKind::Open(Bracket::Round | Bracket::Square)) => {
            if left.is_any(BEFORE_VALUES) {
                left.is_apart_from(right)
            } else {
                !ends_value(&line[..at])
            }
        }
        _ => true,
    }
}

fn is_negation(line: &[Token], at: usize) -> bool {
    match &line[..at] {
        [.., word] if word.is_any(BEFORE_VALUES) => {
            word.is_apart_from(&line[at]) && !line[at].is_apart_from(&line[at + 1])
        }
        before => !ends_value(before),
    }
}

/// Whether the last of these tokens ends a value or a name.
fn ends_value(tokens: &[Token]) -> bool {
    match tokens {
        [.., before, last] if last.is_word() && before.is_any(&["do", "instead", "fn"]) => true,
        [.., last] if last.kind == TokenKind::Reserved => last.is_any(&["true", "false", "none"]),
        [.., last] => !matches!(last.kind, TokenKind::Symbol | TokenKind::Open(_)),
        [] => false,
    }
}
