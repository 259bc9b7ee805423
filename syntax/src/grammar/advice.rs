//! What to tell an author whose next token is not one that fits.

use crate::{Bracket, Diagnostic, Token, TokenKind, codes};

/// Says that `wanted` should be at `position`, unless the lexer has already spoken of that token.
pub fn explain(
    tokens: &[Token<'_>],
    position: usize,
    wanted: &str,
    example: &str,
) -> Option<Diagnostic> {
    let found = &tokens[position];
    let before = position.checked_sub(1).map(|before| &tokens[before]);
    if found.kind == TokenKind::Invalid {
        return None;
    }
    let mistake = match before {
        Some(before) if found.kind == TokenKind::Newline || found.closes(Bracket::Curly) => {
            codes::UNEXPECTED.at(before.span, format!("Expected {wanted} after this."))
        }
        _ => {
            let message = format!("Expected {wanted} here, but found {}.", describe(found));
            codes::UNEXPECTED.at(found.span, message)
        }
    };
    let opens_line = example.is_empty()
        && tokens[..position]
            .iter()
            .nth_back(1)
            .is_some_and(|it| it.ends_line() || it.opens(Bracket::Curly));
    Some(match before.and_then(|before| known_slip(before, &tokens[position..], opens_line)) {
        Some(help) => mistake.help(help),
        None if example.is_empty() => mistake,
        None => mistake.help(format!("It is written like this: `{example}`")),
    })
}

fn describe(token: &Token<'_>) -> String {
    match token.kind {
        TokenKind::Open(Bracket::Quote) => "a text".into(),
        TokenKind::Reserved => format!("the reserved word `{}`", token.text),
        _ => format!("`{}`", token.text.escape_debug()),
    }
}

/// `opens_line` says whether `before` starts a statement that no keyword does.
fn known_slip(before: &Token<'_>, ahead: &[Token<'_>], opens_line: bool) -> Option<&'static str> {
    let found = &ahead[0];
    let glued = before.span.end == found.span.start;
    let starts_line = before.kind == TokenKind::Newline;
    Some(match (before.text, found.text) {
        (_, ":") if before.closes(Bracket::Quote) => "Leave out the colon.",
        _ if before.closes(Bracket::Quote) && glued && !found.ends_line() => {
            "A quotation mark inside a text is written `\\\"`."
        }
        _ if before.closes(Bracket::Quote) && found.opens(Bracket::Quote) => {
            "Put `,` between the texts of a list, or `+` to join two texts."
        }
        _ if starts_line && found.is_any(&["+", "??", ".", "?.", ","]) => {
            "To carry on from the line above, put this at the end of that line."
        }
        _ if starts_line && found.opens(Bracket::Quote) => {
            "A text starts on the line that it belongs to, and may run on from there."
        }
        (_, "-") if glued && before.is_word() && ahead[1].is_word() => {
            "A name has no hyphens. Start each later word with a capital: `brassLamp`."
        }
        ("exit" | "barrier", "in") => "That direction is called `inside`.",
        (_, "turn" | "turns") if before.kind == TokenKind::Number => "Write only the number.",
        ("after", _) if found.kind == TokenKind::Number => {
            "For something that happens later, write `timer fuse { … }`, and call `fuse.start(3)`."
        }
        (_, "has" | "holds" | "carries") => {
            "Write `gem in player` to ask whether one thing has another."
        }
        (_, "on") if before.is_word() => {
            "Write `loaf in counter`, which holds whether it is in, on or under it."
        }
        _ if before.is_word() && found.is_word() && ahead[1].opens(Bracket::Quote) => {
            "An id is one word. Start each later part with a capital: `ironKey`."
        }
        _ if before.kind == TokenKind::Word
            && found.kind == TokenKind::Word
            && ahead[1].ends_line()
            && opens_line =>
        {
            "What a function works on goes in brackets: `remove(lamp)`."
        }
        ("+", "+") => "Write `count += 1` to add one.",
        ("-", _) if found.ends_line() => "Write `count -= 1` to take one away.",
        ("*" | "/" | "%", "=") => "Only `+=` and `-=` are shorthands. Write `n = n * 2`.",
        (_, "elif" | "elsif" | "elseif") => "Write `else if`.",
        (_, "else") => "`else` comes straight after the `}` of an `if`, and has braces of its own.",
        (_, "then") => "Write `if test { … }`, with braces and no `then`.",
        (_, "?") => "To choose between two values, write `if test { a } else { b }`.",
        _ => return None,
    })
}
