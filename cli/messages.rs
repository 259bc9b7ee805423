//! `advc messages`: everything that the library says, as a source file to reword or translate.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use advc_compiler::analysis::{Analysis, Sort};
use advc_syntax::{Sources, Span, TokenKind};

use crate::files;
use crate::problem::{Problem, Result};
use crate::story::{Library, Story};

#[derive(clap::Args)]
pub struct Messages {
    /// Write to this new file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    library: Library,
}

const HEADING: &str = "// Every message of the library. Put this file in your story's folder, reword what you like,\n// and delete the rest.\n";

impl Messages {
    pub fn run(self) -> Result {
        let (loaded, analysis) =
            Story { library: self.library, ..Story::default() }.analyse_library()?;
        let sources = &loaded.sources;
        let exposed = exposed_names(&analysis, sources);
        let text = |span| qualified(sources, span, &exposed);
        let mut entries: BTreeMap<Span, String> = BTreeMap::new();
        for message in
            analysis.definitions.iter().filter(|it| it.sort == Sort::Message && !it.is_private)
        {
            let docs: String = message.docs.lines().map(|line| format!("/// {line}\n")).collect();
            entries.insert(
                message.whole,
                format!(
                    "{docs}replace message {}\n",
                    text(Span { start: message.span.start, ..message.whole })
                ),
            );
        }
        for verb in &analysis.verbs {
            let definition = &analysis.definitions[verb.definition];
            let lines: String =
                verb.replies.iter().map(|reply| format!("  {}\n", text(*reply))).collect();
            if !lines.is_empty() && !definition.is_private {
                entries.insert(
                    definition.whole,
                    format!("extend verb {} {{\n{lines}}}\n", definition.name),
                );
            }
        }
        let (mut text, mut file) = (HEADING.to_owned(), "");
        for (span, entry) in entries {
            if std::mem::replace(&mut file, &sources.file_of(span).name) != file {
                text += &format!("\n// {file}\n\n");
            }
            text += &entry;
        }
        match &self.output {
            // It may hold a translation by now.
            Some(path) if path.exists() => Err(Problem::file("write", path, "it exists already")),
            Some(path) => files::replace(path, text.as_bytes(), files::Keep::Durable)
                .map_err(|error| Problem::file("write", path, error)),
            None => files::write_or_print(None, &text),
        }
    }
}

/// These are in most messages, and no story would use them for anything else.
const PLAIN: &[&str] =
    &["actor", "action", "player", "here", "story", "it", "Thing", "Actor", "Room"];

/// Where the library's source has a name that a story's own could hide, in order.
fn exposed_names(analysis: &Analysis, sources: &Sources) -> Vec<u32> {
    let public = analysis.definitions.iter().filter(|it| it.owner.is_none() && !it.is_private);
    let sorts: HashMap<&str, Sort> =
        public.filter(|it| it.sort != Sort::Verb).map(|it| (it.name.as_str(), it.sort)).collect();
    let mut places = Vec::new();
    for file in sources.files() {
        // A message's parameters hide the library's names until the next message.
        let mut parameters = Vec::new();
        for [before, word, after] in advc_syntax::tokens(file).array_windows() {
            if word.is("message") || word.is("verb") {
                parameters.clear();
            } else if after.is(":") {
                parameters.push(word.text);
            }
            let is_exposed = match sorts.get(word.text) {
                Some(Sort::Function | Sort::Message) => after.text == "(",
                Some(
                    Sort::Variable
                    | Sort::Constant
                    | Sort::Property
                    | Sort::Kind
                    | Sort::Enum
                    | Sort::Record,
                ) => !PLAIN.contains(&word.text),
                _ => false,
            };
            let is_bare = word.kind == TokenKind::Word
                && ![".", "?.", "message"].iter().any(|it| before.is(it));
            if is_exposed && is_bare && !parameters.contains(&word.text) {
                places.push(word.span.start);
            }
        }
    }
    places
}

/// Some of the library's source, with `std.` at each of `places` in it.
fn qualified(sources: &Sources, span: Span, places: &[u32]) -> String {
    let inner = places.iter().copied().filter(|at| (span.start..span.end).contains(at));
    let cuts: Vec<u32> = [span.start].into_iter().chain(inner).chain([span.end]).collect();
    let pieces = cuts.array_windows().map(|&[start, end]| sources.text(Span { start, end }));
    pieces.collect::<Vec<_>>().join("std.")
}
