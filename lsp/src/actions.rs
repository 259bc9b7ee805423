//! Edits that the server offers: quick fixes, new handlers and formatting.

use advc_syntax::Span;
use serde_json::{Value, json};

use crate::diagnostics;
use crate::story::Cursor;

/// The library's verbs that a handler is offered for on any thing. The story's own all are.
const COMMON_VERBS: [&str; 8] =
    ["examine", "take", "drop", "open", "push", "pull", "search", "use"];

pub fn actions(at: &Cursor, range: &Value) -> Value {
    let (story, [start, end]) = (
        at.story,
        ["start", "end"].map(|end| at.story.shifts(at.file).offset(at.file, &range[end])),
    );
    let is_selected = |span: Span| span.start <= end && start <= span.end;
    let mut actions = Vec::new();
    for found in story.analysis.diagnostics.iter().filter(|found| is_selected(found.span)) {
        let Some(fix) = &found.fix else { continue };
        let title = match (story.sources.text(fix.span).trim(), fix.replacement.trim()) {
            (old, "") => format!("Take out `{old}`"),
            ("", new) => format!("Add `{new}`"),
            (_, new) => format!("Change to `{new}`"),
        };
        let edit = story.edit([(fix.span, fix.replacement.clone())]);
        actions.push(json!({ "title": title, "kind": "quickfix", "isPreferred": true, "diagnostics": [diagnostics::shown(story, found)], "edit": edit }));
    }
    let newline = at.newline();
    for (_, declaration) in at
        .renames
        .borrow()
        .iter()
        .filter_map(|renamed| renamed.pending(story))
        .filter(|(span, _)| is_selected(*span))
    {
        let end = at.file.base + at.file.text.len() as u32;
        let edit =
            story.edit([(Span { start: end, end }, format!("{newline}{declaration}{newline}"))]);
        actions.push(json!({ "title": format!("Keep old saves working: `{declaration}`"), "kind": "quickfix", "edit": edit }));
    }
    actions.extend(new_handlers(at, start).into_iter().flatten());
    actions.into()
}

/// For the thing whose first line the cursor is on, a handler for each likely verb that it lacks.
fn new_handlers(at: &Cursor, offset: u32) -> Option<Vec<Value>> {
    let (story, analysis, newline) = (at.story, &at.story.analysis, at.newline());
    let line = at.file.line(offset);
    let (block, class) = *analysis
        .blocks
        .iter()
        .find(|(span, _)| at.holds(*span) && at.file.line(span.start) == line)?;
    let text = story.sources.text(block);
    let indent: String = at.file.text[at.file.line_starts()[line as usize - 1] as usize..]
        .chars()
        .take_while(|letter| *letter == ' ')
        .collect();
    let (kept, opening) = match text.strip_suffix('}') {
        Some(open) => (open.trim_end().len(), ""),
        None => (text.len(), " {"),
    };
    let end = Span { start: block.start + kept as u32, ..block };

    let names = analysis.handler_names(&analysis.definitions[class]);
    let offered = analysis.verbs.iter().filter_map(|verb| {
        let (definition, name) = (&analysis.definitions[verb.definition], format!("on{}", verb.stem));
        let is_likely = !definition.in_library || COMMON_VERBS.contains(&definition.name.as_str());
        let is_written = analysis.handlers.iter().any(|handler| handler.owner == class && story.sources.text(handler.name) == name);
        (is_likely && !is_written && names.iter().any(|(valid, _)| *valid == name)).then(|| {
            let edit = story.edit([(end, format!("{opening}{newline}{indent}  {name} {{ say \"…\" }}{newline}{indent}}}"))]);
            json!({ "title": format!("Add a handler for {}", definition.name), "kind": "refactor", "edit": edit })
        })
    });
    Some(offered.collect())
}

pub fn format(at: &Cursor) -> Value {
    let whole = Span { start: at.file.base, end: at.file.base + at.file.text.len() as u32 };
    let formatted = advc_syntax::format(at.file)
        .ok()
        .map(|text| text.replace('\n', at.newline()))
        .filter(|text| *text != at.file.text);
    formatted
        .into_iter()
        .map(|text| json!({ "range": at.story.range(whole), "newText": text }))
        .collect()
}
