//! Prose as written to prose as shown: escapes are undone and white space is folded.

use std::borrow::Cow;

use crate::token::is_space;
use crate::{Diagnostic, Span, Token, codes};

/// Whether a stretch of prose is at the start of its string, and at the end.
#[derive(Clone, Copy)]
pub struct Edges {
    pub start: bool,
    pub end: bool,
}

pub fn fold<'s>(prose: &Token<'s>, edges: Edges, mistakes: &mut Vec<Diagnostic>) -> Cow<'s, str> {
    if is_plain(prose.text.as_bytes()) {
        return Cow::Borrowed(prose.text);
    }
    let (mut shown, mut rest) = (String::with_capacity(prose.text.len()), prose.text);
    while let Some(first) = rest.chars().next() {
        let at = prose.text.len() - rest.len();
        let mut length = first.len_utf8();
        if is_space(first) {
            length = rest.len() - rest.trim_start_matches(is_space).len();
            let at_edge = edges.start && at == 0 || edges.end && length == rest.len();
            match rest[..length].matches('\n').count() {
                1.. if at_edge => {}
                1 if shown.ends_with('\n') => {}
                0 | 1 => shown.push(' '),
                _ => shown.push_str("\n\n"),
            }
        } else if first == '\\' {
            let escaped = rest[1..].chars().next().filter(|next| !next.is_control());
            length += escaped.map_or(0, char::len_utf8);
            match escaped {
                Some('n') => shown.push('\n'),
                Some(mark @ ('"' | '{' | '}' | '\\')) => shown.push(mark),
                _ => {
                    mistakes.push(unknown_escape(prose.span.part(at..at + length), &rest[..length]))
                }
            }
        } else if first.is_control() {
            let span = prose.span.part(at..at + length);
            let message =
                format!("This text holds the invisible character U+{:04X}.", first as u32);
            mistakes
                .push(codes::CONTROL_CHARACTER.at(span, message).help("Remove it.").fix(span, ""));
        } else {
            shown.push(first);
        }
        rest = &rest[length..];
    }
    Cow::Owned(shown)
}

/// Whether it is shown just as written. No test stops early, so that each runs many bytes at a time.
fn is_plain(bytes: &[u8]) -> bool {
    let is_odd = |byte: u8| !(b' '..=b'~').contains(&byte) | (byte == b'\\');
    let pairs = bytes.iter().zip(bytes.iter().skip(1));
    !bytes.iter().fold(false, |odd, &byte| odd | is_odd(byte))
        && !pairs.fold(false, |wide, (&a, &b)| wide | (a == b' ') & (b == b' '))
}

fn unknown_escape(span: Span, written: &str) -> Diagnostic {
    let message = format!("`{}` means nothing in a text.", written.trim_end());
    let mistake = codes::UNKNOWN_ESCAPE.at(span, message);
    if written == "\\'" {
        mistake.help("An apostrophe needs no backslash.").fix(span, "'")
    } else {
        mistake
            .help(
                "The escapes are `\\\"`, `\\{`, `\\}`, `\\n` and, for a backslash itself, `\\\\`.",
            )
            .fix(span, format!("\\{written}"))
    }
}
