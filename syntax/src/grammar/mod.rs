//! Tokens to trees.
//!
//! No rule backtracks. At a mistake the reader reports it and is *lost*: no token matches, so every
//! rule gives up at once, as far out as the nearest line, block or insertion that can find its way.

mod advice;
mod behaviour;
mod declarations;
mod definitions;
mod expressions;
mod forms;
mod patterns;
mod prose;
mod reader;
mod recovery;
mod rules;
mod statements;
mod templates;
mod world;

use chumsky::prelude::*;

use crate::ast::File;
use crate::layout::Docs;
use crate::{Diagnostic, Token, TokenKind};
use reader::Reader;
pub(crate) use reader::too_deep;
use rules::{kind, name, peek, token};

/// Adds to `file` what some tokens declare. Their brackets must be paired.
pub(crate) fn read<'s>(
    tokens: &[Token<'s>],
    docs: &[Docs],
    file: &mut File<'s>,
) -> Vec<Diagnostic> {
    let is_first = file.module.is_none() && file.declarations.is_empty();
    let heading = peek(move |ahead| {
        is_first && ahead[0].is("module") && ahead[1].is_word() && ahead[2].ends_line()
    });
    let module =
        group((kind(TokenKind::Newline).or_not(), heading, token("module"))).ignore_then(name());
    let grammar = module.or_not().then(declarations::declarations()).lazy();
    let mut reader = Reader::new(tokens, docs).into();
    if let Some((module, declared)) = grammar.parse_with_state(tokens, &mut reader).into_output() {
        file.module = file.module.or(module);
        file.declarations.extend(declared);
    }
    reader.0.diagnostics
}
