//! Semantic tokens: the lexer's tokens, with each name coloured by what it stands for.

use advc_compiler::analysis::Sort;
use advc_syntax::{Bracket, Token, TokenKind};
use serde_json::{Value, json};

use crate::story::Cursor;

pub const TYPES: [&str; 14] = [
    "keyword",
    "comment",
    "string",
    "number",
    "class",
    "enum",
    "enumMember",
    "struct",
    "property",
    "method",
    "function",
    "event",
    "variable",
    "parameter",
];

pub fn tokens(at: &Cursor) -> Value {
    let (mut data, text, shifts) = (Vec::new(), &at.file.text, at.story.shifts(at.file));
    // Lines and columns are counted as the tokens go by, so that one long line is not measured over and over.
    let (mut reached, mut line, mut column, mut last) = (0, 0, 0, (0, 0));
    for token in advc_syntax::tokens(at.file) {
        let range = at.file.range(token.span);
        let Some(kind) = type_of(at, &token)
            .and_then(|kind| TYPES.iter().position(|known| *known == kind))
            .filter(|_| range.start >= reached)
        else {
            continue;
        };
        for (stretch, kind) in [(reached..range.start, None), (range.clone(), Some(kind))] {
            let mut start = stretch.start;
            for (index, piece) in text[stretch].split('\n').enumerate() {
                if index > 0 {
                    (line, column) = (line + 1, 0);
                }
                let length = shifts.units(text, start..start + piece.trim_end_matches('\r').len());
                start += piece.len() + 1;
                if let Some(kind) = kind.filter(|_| length > 0) {
                    data.extend([
                        line - last.0,
                        if line == last.0 { column - last.1 } else { column },
                        length,
                        kind,
                        0,
                    ]);
                    last = (line, column);
                }
                column += length;
            }
        }
        reached = range.end;
    }
    json!({ "data": data })
}

fn type_of(at: &Cursor, token: &Token) -> Option<&'static str> {
    let analysis = &at.story.analysis;
    let is_handler =
        || analysis.handlers.binary_search_by_key(&token.span, |handler| handler.name).is_ok();
    Some(match token.kind {
        TokenKind::Reserved => "keyword",
        TokenKind::Comment | TokenKind::Doc => "comment",
        TokenKind::Prose
        | TokenKind::Agreement
        | TokenKind::Open(Bracket::Quote)
        | TokenKind::Close(Bracket::Quote) => "string",
        TokenKind::Number => "number",
        TokenKind::Word if is_handler() => "event",
        TokenKind::Word => {
            match analysis.name_at(token.span.start).filter(|(span, _)| *span == token.span) {
                // A word that names nothing is one of the language's own, such as `exit` or `syntax`.
                None if matches!(token.text, "Bool" | "Int" | "Text") => "class",
                None => "keyword",
                Some((_, id)) => match analysis.definitions[id].sort {
                    Sort::Kind => "class",
                    Sort::Enum => "enum",
                    Sort::Case | Sort::Direction => "enumMember",
                    Sort::Record => "struct",
                    Sort::Flag | Sort::Property | Sort::Field | Sort::Timer => "property",
                    Sort::Method => "method",
                    Sort::Verb | Sort::Function | Sort::Message => "function",
                    Sort::Event => "event",
                    Sort::Local => "parameter",
                    Sort::Room | Sort::Door | Sort::Object | Sort::Variable | Sort::Constant => {
                        "variable"
                    }
                },
            }
        }
        _ => return None,
    })
}
