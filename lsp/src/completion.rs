//! Completion. It reads the words before the cursor from the text, since the line seldom parses yet.

use advc_compiler::analysis::{Definition, DefinitionId, Receiver, Sort};
use advc_syntax::{Bracket, RESERVED, Span, TokenKind};
use serde_json::{Value, json};

use crate::story::Cursor;

/// An editor asks again as the word grows, so a long list need not be sent whole.
const MOST_ITEMS: usize = 300;

const FILE_WORDS: &str = "story room object kind verb flag var const let fn message enum record extend command everywhere replace";
const THING_WORDS: &str =
    "is exit barrier command accepts serves every timer when resets var const let fn scenery";
const VERB_WORDS: &str = "syntax help needs takes sets clears connects try on report otherwise let";

struct Item<'a> {
    label: String,
    definition: Option<&'a Definition>,
}

pub fn complete(at: &Cursor) -> Value {
    let before = &at.file.text[..(at.offset - at.file.base) as usize];
    let (lead, typed) = last_word(before);
    let line = &lead[lead.rfind(['\n', ';', '{']).map_or(0, |end| end + 1)..];
    let line: Vec<&str> = line
        .split(|letter: char| letter.is_whitespace() || letter == ',')
        .filter(|word| !word.is_empty())
        .collect();
    let mut items = match (setting(at), lead.strip_suffix('.')) {
        (Setting::Prose, _) => Vec::new(),
        (_, Some(receiver)) => after_dot(at, last_word(receiver.trim_end_matches('?')).1),
        (setting, None) => after_words(at, setting == Setting::Insertion, &line),
    };
    let typed = typed.to_lowercase();
    items.retain(|item| {
        item.label.to_lowercase().contains(&typed)
            && item.definition.is_none_or(|it| !(it.is_private && it.in_library))
    });
    items.sort_by_cached_key(|item| {
        (
            !item.label.to_lowercase().starts_with(&typed),
            item.definition.is_some_and(|it| it.in_library),
            item.label.clone(),
        )
    });
    items.dedup_by(|a, b| a.label == b.label);
    let shown = items.iter().take(MOST_ITEMS).enumerate().map(|(rank, Item { label, definition })| {
        let (kind, detail, docs) = definition.map_or((KEYWORD, "", ""), |it| (item_kind(it.sort), &it.signature, &it.docs));
        json!({ "label": label, "kind": kind, "detail": detail, "documentation": docs, "sortText": format!("{rank:03}") })
    });
    json!({ "isIncomplete": true, "items": shown.collect::<Vec<_>>() })
}

/// Splits off the word that a text ends with.
fn last_word(text: &str) -> (&str, &str) {
    text.split_at(
        text.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len(),
    )
}

#[derive(PartialEq)]
enum Setting {
    /// A comment, or a string outside its insertions.
    Prose,
    Insertion,
    Code,
}

fn setting(at: &Cursor) -> Setting {
    let (mut open, tokens) = (Vec::new(), advc_syntax::tokens(at.file));
    let passed = &tokens[..tokens.partition_point(|token| token.span.start < at.offset)];
    for token in passed {
        match token.kind {
            TokenKind::Open(bracket @ (Bracket::Quote | Bracket::Insertion)) => open.push(bracket),
            TokenKind::Close(Bracket::Quote | Bracket::Insertion) => _ = open.pop(),
            _ => {}
        }
    }
    let current = passed.last().filter(|token| at.offset <= token.span.end);
    let typed =
        current.map_or("", |token| at.story.sources.text(Span { end: at.offset, ..token.span }));
    match (current.map(|token| token.kind), open.last()) {
        // What is in a string that lacks its end, or an insertion's, is one token.
        (Some(TokenKind::Invalid), _) if typed.rfind('{') > typed.rfind('}') => Setting::Insertion,
        (Some(TokenKind::Comment | TokenKind::Doc), _) | (_, Some(Bracket::Quote)) => {
            Setting::Prose
        }
        (_, Some(_)) => Setting::Insertion,
        (_, None) => Setting::Code,
    }
}

fn named<'a>(definitions: impl IntoIterator<Item = &'a Definition>) -> Vec<Item<'a>> {
    let named = definitions.into_iter().filter(|it| it.is_named || it.sort == Sort::Local);
    named.map(|it| Item { label: it.name.clone(), definition: Some(it) }).collect()
}

fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = Item<'a>> {
    words.into_iter().map(|word| Item { label: word.to_owned(), definition: None })
}

fn of_sort<'a>(at: &Cursor<'a>, wanted: impl Fn(Sort) -> bool) -> Vec<Item<'a>> {
    named(at.story.analysis.definitions.iter().filter(|it| wanted(it.sort)))
}

/// The innermost class whose braces the cursor is in.
fn enclosing(at: &Cursor) -> Option<(Span, DefinitionId)> {
    let is_inside = |span: Span| {
        let text = at.story.sources.text(span);
        // A block that lacks its closing brace runs on to wherever the author is typing.
        let end = if text.ends_with('}') { span.end } else { at.offset + 1 };
        at.holds(span)
            && text
                .find('{')
                .is_some_and(|open| (span.start + open as u32 + 1..end).contains(&at.offset))
    };
    at.story
        .analysis
        .blocks
        .iter()
        .rev()
        .skip_while(|(span, _)| span.start > at.offset)
        .take(64)
        .copied()
        .find(|(span, _)| is_inside(*span))
}

fn locals<'a>(at: &Cursor<'a>) -> impl Iterator<Item = &'a Definition> {
    let (analysis, offset) = (&at.story.analysis, at.offset);
    analysis
        .locals
        .iter()
        .filter(move |(extent, _)| extent.touches(offset))
        .map(|(_, id)| &analysis.definitions[*id])
}

fn after_dot<'a>(at: &Cursor<'a>, receiver: &str) -> Vec<Item<'a>> {
    let analysis = &at.story.analysis;
    let by_name = || match receiver {
        "self" => enclosing(at).map(|(_, class)| class),
        _ => locals(at)
            .filter(|local| local.name == receiver)
            .last()
            .and_then(|local| local.holds)
            .or_else(|| {
                let is_value = |it: &Definition| {
                    it.sort.is_object()
                        || matches!(it.sort, Sort::Variable | Sort::Constant | Sort::Enum)
                };
                analysis
                    .definitions
                    .iter()
                    .rposition(|it| it.name == receiver && is_value(it))
                    .map(|id| analysis.stands_for(id))
            }),
    };
    let owner = match analysis.receivers.iter().find(|(span, _)| span.touches(at.offset)) {
        _ if receiver == "verbs" => return of_sort(at, |sort| sort == Sort::Verb),
        _ if receiver == "std" => {
            return named(analysis.definitions.iter().filter(|it| it.in_library && is_global(it)));
        }
        Some((_, Receiver::Collection(members))) if !members.is_empty() => {
            return words(members.iter().copied()).collect();
        }
        Some((_, Receiver::Declared(id))) => Some(*id),
        _ => by_name(),
    };
    named(owner.into_iter().flat_map(|owner| analysis.members(owner)))
}

fn after_words<'a>(at: &Cursor<'a>, in_string: bool, line: &[&str]) -> Vec<Item<'a>> {
    let analysis = &at.story.analysis;
    let class = enclosing(at).map(|(_, class)| class);
    let in_code = in_string
        || analysis.code.iter().any(|span| span.start < at.offset && at.offset < span.end);
    let only = |wanted: Sort| of_sort(at, move |sort| sort == wanted);
    match line {
        [.., "do" | "instead"]
        | ["extend" | "replace" | "disable", "verb", ..]
        | ["verbs:", ..]
        | [.., "defaultVerb:"] => only(Sort::Verb),
        ["accepts" | "serves", rest @ ..] if !rest.contains(&"with") => only(Sort::Verb),
        ["replace", "message"] => only(Sort::Message),
        ["replace", "fn"] => only(Sort::Function),
        ["exit" | "barrier"] => only(Sort::Direction),
        [.., "->" | "<->"] if line[0] == "exit" => only(Sort::Room),
        [.., "through"] => only(Sort::Door),
        ["is", ..] | ["sets" | "clears"] => only(Sort::Flag),
        [.., "is"] | [.., "is", "not"] => {
            of_sort(at, |sort| matches!(sort, Sort::Flag | Sort::Kind))
        }
        ["barrier" | "accepts" | "serves", ..] if !line.contains(&"when") => {
            of_sort(at, |sort| sort.is_object() || matches!(sort, Sort::Flag | Sort::Kind))
        }
        ["when"] if !in_code => named(
            class
                .into_iter()
                .flat_map(|class| analysis.members(class))
                .filter(|it| it.sort == Sort::Event),
        ),
        [] if !in_code => class
            .map_or_else(|| words(FILE_WORDS.split(' ')).collect(), |class| lines_of(at, class)),
        _ => {
            let mut items = named(locals(at).chain(analysis.definitions.iter().filter(is_global)));
            items.extend(words(RESERVED.iter().copied()));
            items
        }
    }
}

fn is_global(it: &&Definition) -> bool {
    it.sort.is_object() || (it.owner.is_none() && !matches!(it.sort, Sort::Verb | Sort::Local))
}

/// What can start a line inside a class.
fn lines_of<'a>(at: &Cursor<'a>, class: DefinitionId) -> Vec<Item<'a>> {
    let analysis = &at.story.analysis;
    let definition = &analysis.definitions[class];
    let handlers = analysis.handler_names(definition).into_iter().map(|(label, verb)| Item {
        label,
        definition: verb.map(|verb| &analysis.definitions[verb]),
    });
    let properties = analysis
        .members(class)
        .filter(|it| it.sort == Sort::Property && !it.signature.starts_with("gathers"));
    let own_words = if definition.sort == Sort::Verb { VERB_WORDS } else { THING_WORDS };
    handlers.chain(named(properties)).chain(words(own_words.split(' '))).collect()
}

const KEYWORD: u8 = 14;

/// The protocol's `CompletionItemKind`.
fn item_kind(sort: Sort) -> u8 {
    match sort {
        Sort::Method => 2,
        Sort::Function | Sort::Message => 3,
        Sort::Field => 5,
        Sort::Variable | Sort::Local => 6,
        Sort::Kind => 7,
        Sort::Flag | Sort::Property | Sort::Timer => 10,
        Sort::Room | Sort::Door | Sort::Direction | Sort::Object => 12,
        Sort::Enum => 13,
        Sort::Case => 20,
        Sort::Constant => 21,
        Sort::Record => 22,
        Sort::Verb | Sort::Event => 23,
    }
}
