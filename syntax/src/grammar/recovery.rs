//! The places where a lost reader finds its way again: a line's end, a block's start, a closer.

use std::ops::Range;

use chumsky::prelude::*;

use super::reader::Reader;
use super::rules::{Cursor, Rule, ahead, attempt, position, snug, steps};
use crate::{Bracket, Token, TokenKind};

/// Skips past the mistake to a token outside any inner brackets that passes `stop`, or to a closer.
pub fn skip_to(input: &mut Cursor, stop: impl Fn(&Token) -> bool) {
    let (lost_at, mut depth) = (input.state().lost_at.unwrap_or_default(), 0usize);
    while let [token, _, ..] = ahead(input) {
        match token.kind {
            _ if depth == 0 && position(input) >= lost_at && stop(token) => break,
            TokenKind::Close(_) if depth == 0 => break,
            TokenKind::Close(_) => depth -= 1,
            TokenKind::Open(_) => depth += 1,
            _ => {}
        }
        input.skip();
    }
}

/// What may part the lines of a block, besides a line break and `;`.
#[derive(Clone, Copy, PartialEq)]
pub enum Parting {
    Lines,
    LinesOrCommas,
}

/// Lines up to a closing brace or the end of the tokens. A mistake spoils only its own line.
///
/// `salvage` makes a stand-in for such a line, from its tokens' positions and what was read of it.
pub fn lines<'t, 's, O: 't>(
    line: Rule<'t, 's, O>,
    parting: Parting,
    salvage: impl Fn(&Reader<'t, 's>, Range<usize>, Option<O>) -> Option<O> + 't,
) -> Rule<'t, 's, Vec<O>> {
    let ends = move |token: &Token| {
        token.ends_line() || parting == Parting::LinesOrCommas && token.is(",")
    };
    steps(move |input| {
        let (mut lines, example) = (Vec::new(), input.state().example);
        while let Some(first) = ahead(input).first() {
            if matches!(first.kind, TokenKind::Close(_)) {
                break;
            } else if ends(first) {
                input.skip();
                continue;
            }
            let start = position(input);
            let mut found = attempt(input, &line);
            if !ends(&ahead(input)[0]) {
                let end = position(input);
                input.state().miss(end, "the end of the line");
            }
            if input.state().is_lost() {
                skip_to(input, ends);
                let positions = start..position(input);
                input.state().lost_at = None;
                found = salvage(input.state(), positions, found);
            }
            input.state().example = example;
            lines.extend(found);
        }
        Some(snug(lines))
    })
}

/// A heading as written, or what was read of one that has a mistake.
pub type Heading<O> = Result<O, Option<O>>;

/// What stands before a body. After a mistake it skips to a `{`, so that the body is still read.
///
/// `follows` passes what may come next in place of a `{`, and `wanted` describes all of those.
pub fn heading<'t, 's, O: 't>(
    rule: Rule<'t, 's, O>,
    wanted: &'static str,
    follows: fn(&Token) -> bool,
) -> Rule<'t, 's, Heading<O>> {
    steps(move |input| {
        if input.state().is_lost() {
            return None;
        }
        let found = attempt(input, &rule);
        let (end, next) = (position(input), &ahead(input)[0]);
        if !next.opens(Bracket::Curly) && !follows(next) {
            input.state().miss(end, wanted);
        }
        if !input.state().is_lost() {
            return found.map(Ok);
        }
        skip_to(input, |token| token.ends_line() || token.opens(Bracket::Curly));
        ahead(input)[0].opens(Bracket::Curly).then(|| {
            input.state().lost_at = None;
            Err(found)
        })
    })
}

/// A heading that only a block can follow. It gives `None` after a mistake.
pub fn block_heading<'t, 's, O: 't>(rule: Rule<'t, 's, O>) -> Rule<'t, 's, Option<O>> {
    heading(rule, "`{`", |_| false).map(Result::ok).boxed()
}
