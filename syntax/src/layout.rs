//! Which line breaks end a statement or a declaration.

use crate::{Bracket, Span, Token, TokenKind};

/// How far the grammar may look past any token that is not a line break.
const LOOKAHEAD: usize = 3;

/// A run of `///` lines, and where the token after it starts.
pub(crate) type Docs = (u32, Span);

/// Drops the comments, and the line breaks that end nothing.
pub(crate) fn strip(tokens: &mut Vec<Token<'_>>) -> Vec<Docs> {
    let end = tokens.last().map(|last| last.span.after()).unwrap_or_default();
    let (mut open, mut docs, mut kept) = (Vec::<Bracket>::new(), Vec::new(), 0);
    let (mut line_break, mut doc) = (None, None::<Span>);
    for at in 0..tokens.len() {
        let token = tokens[at];
        match token.kind {
            TokenKind::Newline => line_break = line_break.or(Some(token)),
            TokenKind::Doc if line_break.is_some() || kept == 0 => {
                doc = Some(doc.unwrap_or(token.span).to(token.span));
            }
            TokenKind::Doc | TokenKind::Comment => {}
            _ => {
                if let Some(line_break) = line_break.take()
                    && !open.last().is_some_and(|bracket| bracket.is_light())
                    && !needs_more(&tokens[..kept])
                    && !carries_on(&tokens[at..])
                {
                    tokens[kept] = line_break;
                    kept += 1;
                }
                docs.extend(doc.take().map(|doc| (token.span.start, doc)));
                match token.kind {
                    TokenKind::Open(bracket) => open.push(bracket),
                    TokenKind::Close(_) => drop(open.pop()),
                    _ => {}
                }
                tokens[kept] = token;
                kept += 1;
            }
        }
    }
    tokens.truncate(kept);
    tokens.extend([Token { kind: TokenKind::Newline, text: "", span: end }; LOOKAHEAD]);
    docs
}

/// Whether more must follow these tokens, even on another line.
pub(crate) fn needs_more(before: &[Token<'_>]) -> bool {
    match before {
        // `n++` and `n--` are mistakes that should not take the next line with them.
        [.., earlier, last] if last.is_any(&["+", "-"]) && earlier.is(last.text) => false,
        [.., last] if last.kind == TokenKind::Symbol => !last.is_any(&[".", "?.", "?", ";"]),
        // On its own in a list, such a word is a case of an enum or the id of a verb.
        [.., earlier, last] if last.kind == TokenKind::Reserved => {
            last.is_any(&["and", "or", "not", "in", "is"])
                && !(earlier.is_trivia() || earlier.opens(Bracket::Curly))
                && !earlier.is_any(&[",", ";", "verb"])
        }
        _ => false,
    }
}

/// Whether a line that starts with these tokens is the rest of the one before.
pub(crate) fn carries_on(line: &[Token<'_>]) -> bool {
    match line {
        [first, second, ..] if first.is("else") => second.is("if") || second.opens(Bracket::Curly),
        [first, second, ..] if first.is_any(&["and", "or"]) => {
            !(second.is_trivia() || second.ends_line() || second.is_any(&[",", ":", "->"]))
        }
        [first, ..] => first.opens(Bracket::Curly),
        [] => false,
    }
}
