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

/// What some tokens declare. Their brackets must be paired, and only a file's first can name its module.
pub(crate) fn read<'s>(
    tokens: &[Token<'s>],
    docs: &[Docs],
    is_first: bool,
) -> (File<'s>, Vec<Diagnostic>) {
    let heading = peek(move |ahead| {
        is_first && ahead[0].is("module") && ahead[1].is_word() && ahead[2].ends_line()
    });
    let module =
        group((kind(TokenKind::Newline).or_not(), heading, token("module"))).ignore_then(name());
    let grammar = module.or_not().then(declarations::declarations()).lazy();
    let mut reader = Reader::new(tokens, docs).into();
    let (module, declarations) =
        grammar.parse_with_state(tokens, &mut reader).into_output().unwrap_or_default();
    (File { module, declarations }, reader.0.diagnostics)
}
