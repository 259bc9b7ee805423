//! Renaming, of a verb with its handlers too, and the declaration that keeps old saves working.

use std::collections::HashMap;

use advc_compiler::analysis::{Definition, Sort};
use advc_compiler::{pascal_case, upper_first};
use advc_syntax::{RESERVED, Severity, Span, Token};
use serde_json::{Value, json};

use crate::story::{Cursor, Story};

/// Something that saves know by name, and that has been renamed since the editor started.
pub struct Renamed {
    old: String,
    new: String,
}

impl Renamed {
    /// Where it is declared now, and the declaration that the story still lacks.
    pub fn pending(&self, story: &Story) -> Option<(Span, String)> {
        let definition = story.analysis.definitions.iter().find(|it| {
            !it.in_library && it.is_saved && saved_name(story, it, &it.name) == self.new
        })?;
        let declaration = format!("rename {} -> {}", self.old, self.new);
        let own_files = &story.sources.files()[story.library_files..];
        own_files
            .iter()
            .all(|file| !file.text.contains(&declaration))
            .then_some((definition.span, declaration))
    }
}

/// How a `rename` declaration would write a definition, if it had this name.
fn saved_name(story: &Story, definition: &Definition, name: &str) -> String {
    match (definition.sort, definition.owner) {
        (Sort::Verb, _) => format!("verbs.{name}"),
        (Sort::Property | Sort::Timer | Sort::Case | Sort::Field, Some(owner)) => {
            format!("{}.{name}", story.analysis.definitions[owner].name)
        }
        _ => name.to_owned(),
    }
}

fn is_role(story: &Story, definition: &Definition) -> bool {
    let file = story.sources.file_of(definition.span);
    ["target", "item", "tool"].contains(&definition.name.as_str())
        && file.text[..file.range(definition.span).start].ends_with('<')
}

fn renameable<'w>(at: &Cursor<'w>) -> Result<(Span, usize, &'w Definition), String> {
    if at.story.analysis.diagnostics.iter().any(|found| found.code.id.starts_with("E01")) {
        return Err(
            "Mend the story's syntax errors first: they may hide uses of this name.".to_owned()
        );
    }
    match at.name() {
        Some((_, _, it)) if it.in_library || !it.is_named => {
            Err(format!("`{}` belongs to the language or its library.", it.name))
        }
        Some((_, _, it)) if is_role(at.story, it) => {
            Err(format!("`{}` is a role, which every verb calls the same.", it.name))
        }
        Some(name) => Ok(name),
        None => Err("There is no name here to rename.".to_owned()),
    }
}

pub fn prepare(at: &Cursor) -> Result<Value, String> {
    let (span, _, definition) = renameable(at)?;
    Ok(json!({ "range": at.story.range(span), "placeholder": definition.name }))
}

pub fn rename(at: &Cursor, new: &str) -> Result<Value, String> {
    let (story, (_, id, definition)) = (at.story, renameable(at)?);
    let is_word = new.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && new.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if !is_word || RESERVED.contains(&new) {
        return Err(format!("`{new}` cannot be a name."));
    }
    let uses = story.analysis.names.iter().filter(|(_, named)| *named == id);
    let replacements: Vec<_> = uses
        .map(|(span, _)| (*span, respelled(story.sources.text(*span), definition, new)))
        .collect();
    if has_unread_use(story, &definition.name) {
        return Err("Mend the story's errors first: they hide a use of this name.".to_owned());
    }
    if changes_a_capital(story, &replacements) {
        return Err(format!("In a string, `{{{new} …}}` would gain or lose its capital."));
    }
    if !keeps_meaning(story, &story.edited(&replacements)) {
        return Err(format!("The name `{new}` is taken, or the library needs the old one."));
    }
    if definition.is_saved {
        let [old, new] = [&definition.name, new].map(|name| saved_name(story, definition, name));
        let mut renames = at.renames.borrow_mut();
        // Saves know it by the name that it had before any of these renames.
        let old = renames
            .extract_if(.., |earlier| earlier.new == old)
            .next()
            .map_or(old.clone(), |earlier| earlier.old);
        renames.extend((old != new).then_some(Renamed { old, new }));
    }
    Ok(story.edit(replacements))
}

/// Whether an error has kept the checker from some code that has this word.
fn has_unread_use(story: &Story, name: &str) -> bool {
    let is_unread =
        |token: &Token| token.is(name) && story.analysis.name_at(token.span.start).is_none();
    let own_files = &story.sources.files()[story.library_files..];
    errors(story) > 0
        && own_files.iter().any(|file| advc_syntax::tokens(file).iter().any(is_unread))
}

/// `{The x}` gives a capital, and `{the x}` does not.
fn changes_a_capital(story: &Story, replacements: &[(Span, String)]) -> bool {
    replacements.iter().any(|(span, new)| {
        let file = story.sources.file_of(*span);
        let (before, after) =
            (&file.text[..file.range(*span).start], &file.text[file.range(*span).end..]);
        let [was, is] =
            [story.sources.text(*span), new].map(|it| it.starts_with(char::is_uppercase));
        was != is && before.ends_with('{') && after.starts_with(' ')
    })
}

fn errors(story: &Story) -> usize {
    story.analysis.diagnostics.iter().filter(|it| it.severity() == Severity::Error).count()
}

/// Whether an edit adds no error, and leaves the same names standing for one thing as did before.
fn keeps_meaning(before: &Story, after: &Story) -> bool {
    let pattern = |story: &Story| -> Vec<usize> {
        let mut first_use = HashMap::new();
        story
            .analysis
            .names
            .iter()
            .enumerate()
            .map(|(index, (_, id))| *first_use.entry(*id).or_insert(index))
            .collect()
    };
    // A rename that mends an error brings more names to light.
    errors(after) < errors(before)
        || errors(after) == errors(before) && pattern(after) == pattern(before)
}

/// A use of a name, spelled for the new name: as it is, with a capital as in `{The x}`, or inside a handler's name.
fn respelled(written: &str, definition: &Definition, new: &str) -> String {
    match definition.sort {
        _ if written == definition.name => new.to_owned(),
        Sort::Verb => written.replacen(&pascal_case(&definition.name), &pascal_case(new), 1),
        _ => upper_first(new),
    }
}
