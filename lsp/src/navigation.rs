//! Finding one's way about: hover, definitions, references, the outline and the verbs above a thing.

use std::collections::BTreeMap;

use advc_compiler::analysis::{Definition, DefinitionId, Sort};
use advc_syntax::Span;
use serde_json::{Value, json};

use crate::story::Cursor;

pub fn hover(at: &Cursor) -> Value {
    let analysis = &at.story.analysis;
    let handler = analysis.handlers.iter().find(|handler| handler.name.touches(at.offset));
    let (span, text) = match (handler, at.name()) {
        (Some(handler), _) => {
            let verb = handler.verb.map_or("any verb".to_owned(), |verb| {
                format!("the verb `{}`", analysis.definitions[verb].name)
            });
            (
                handler.name,
                format!("The `{}` phase of {verb}.\n\n{}", handler.phase, handler.standing),
            )
        }
        (None, Some((span, id, definition))) => {
            let syntax = analysis
                .verbs
                .iter()
                .filter(|verb| verb.definition == id)
                .flat_map(|verb| &verb.syntax);
            let syntax: String = syntax.map(|line| format!("\nsyntax \"{line}\"")).collect();
            (span, format!("```adv\n{}{syntax}\n```\n\n{}", definition.signature, definition.docs))
        }
        (None, None) => return Value::Null,
    };
    json!({ "contents": { "kind": "markdown", "value": text.trim_end() }, "range": at.story.range(span) })
}

pub fn definition(at: &Cursor) -> Value {
    at.name()
        .filter(|(_, _, definition)| definition.span != Span::default())
        .map_or(Value::Null, |(_, _, definition)| opened(at, definition.span))
}

/// A location, in a file that the editor can open.
fn opened(at: &Cursor, span: Span) -> Value {
    if at.story.in_library(span) {
        let index = at.story.sources.index_at(span.start);
        at.disk.put_library_file(&at.story.paths[index], &at.story.sources.files()[index].text);
    }
    at.story.location(span)
}

pub fn references(at: &Cursor, with_declaration: bool) -> Value {
    let Some((_, id, definition)) = at.name() else { return Value::Null };
    let uses = at
        .story
        .analysis
        .names
        .iter()
        .filter(|(span, named)| *named == id && *span != definition.span);
    let declaration = (with_declaration && definition.span != Span::default())
        .then(|| opened(at, definition.span));
    declaration.into_iter().chain(uses.map(|(span, _)| at.story.location(*span))).collect()
}

pub fn outline(at: &Cursor) -> Value {
    let analysis = &at.story.analysis;
    let is_listed =
        |it: &&Definition| at.holds(it.whole) && it.sort != Sort::Local && !it.name.is_empty();
    let declared = analysis
        .definitions
        .iter()
        .filter(is_listed)
        .map(|it| (it.whole, it.span, it.name.clone(), symbol_kind(it.sort)));
    let extended = analysis
        .blocks
        .iter()
        .filter(|(span, id)| at.holds(*span) && analysis.definitions[*id].whole != *span)
        .map(|(span, id)| {
            let definition = &analysis.definitions[*id];
            (
                *span,
                Span { end: span.start, ..*span },
                definition.name.clone(),
                symbol_kind(definition.sort),
            )
        });
    let handlers = analysis.handlers.iter().filter(|handler| at.holds(handler.name));
    let handlers = handlers.map(|it| {
        (it.name, it.name, at.story.sources.text(it.name).to_owned(), symbol_kind(Sort::Event))
    });
    let mut entries: Vec<_> = declared.chain(extended).chain(handlers).collect();
    entries.sort_by_key(|(whole, name, ..)| (whole.start, std::cmp::Reverse(whole.end), *name));
    nested(at, &mut entries.into_iter().peekable(), None)
}

type Entry = (Span, Span, String, u8);

/// The entries that lie strictly inside `outer`, each with its own.
fn nested(
    at: &Cursor,
    entries: &mut std::iter::Peekable<std::vec::IntoIter<Entry>>,
    outer: Option<Span>,
) -> Value {
    let mut level = Vec::new();
    let is_inside =
        |(whole, ..): &Entry| outer.is_none_or(|outer| whole.end <= outer.end && *whole != outer);
    while let Some((whole, name_span, name, kind)) = entries.next_if(is_inside) {
        let (range, selection) = (at.story.range(whole), at.story.range(name_span));
        level.push(json!({ "name": name, "kind": kind, "range": range, "selectionRange": selection, "children": nested(at, entries, Some(whole)) }));
    }
    level.into()
}

/// The protocol's `SymbolKind`.
fn symbol_kind(sort: Sort) -> u8 {
    match sort {
        Sort::Kind => 5,
        Sort::Method => 6,
        Sort::Property | Sort::Timer => 7,
        Sort::Field => 8,
        Sort::Enum => 10,
        Sort::Verb | Sort::Function => 12,
        Sort::Variable | Sort::Local => 13,
        Sort::Constant => 14,
        Sort::Message => 15,
        Sort::Flag => 17,
        Sort::Room | Sort::Door | Sort::Direction | Sort::Object => 19,
        Sort::Case => 22,
        Sort::Record => 23,
        Sort::Event => 24,
    }
}

/// Above each thing, a lens for each verb that it or its kinds handle.
pub fn handled_verbs(at: &Cursor) -> Value {
    let analysis = &at.story.analysis;
    let mut by_owner: BTreeMap<DefinitionId, Vec<(&str, Span)>> = BTreeMap::new();
    for handler in &analysis.handlers {
        let title = handler
            .verb
            .map_or(at.story.sources.text(handler.name), |verb| &analysis.definitions[verb].name);
        by_owner.entry(handler.owner).or_default().push((title, handler.name));
    }
    let things =
        analysis.definitions.iter().enumerate().filter(|(_, it)| it.is_thing && at.holds(it.whole));
    let lenses = things.flat_map(|(id, thing)| {
        let mut verbs: Vec<_> = analysis.lineage(id).filter_map(|class| by_owner.get(&class)).flatten().collect();
        verbs.sort_by_key(|(title, _)| *title);
        verbs.dedup_by_key(|(title, _)| *title);
        verbs.into_iter().map(|(title, span)| {
            json!({ "range": at.story.range(thing.span), "command": { "title": title, "command": "advc.show", "arguments": [at.story.location(*span)] } })
        })
    });
    lenses.collect()
}
