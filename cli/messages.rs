//! `advc messages`: everything that the library says, as a source file to reword or translate.

use std::collections::BTreeMap;
use std::path::PathBuf;

use advc_compiler::analysis::Sort;
use advc_syntax::Span;

use crate::files;
use crate::problem::{Problem, Result};
use crate::story::Story;

#[derive(clap::Args)]
pub struct Messages {
    /// Write to this new file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(from_global)]
    library: Option<PathBuf>,
}

const HEADING: &str = "// Every message of the library. Put this file in your story's folder, reword what you like,\n// and delete the rest.\n";

impl Messages {
    pub fn run(self) -> Result {
        let (loaded, analysis) =
            Story { path: PathBuf::new(), library: self.library, for_page: false }
                .analyse_library()?;
        let sources = &loaded.sources;
        let mut entries: BTreeMap<Span, String> = BTreeMap::new();
        for message in
            analysis.definitions.iter().filter(|it| it.sort == Sort::Message && !it.is_private)
        {
            let docs: String = message.docs.lines().map(|line| format!("/// {line}\n")).collect();
            entries.insert(
                message.whole,
                format!(
                    "{docs}replace message {}\n",
                    sources.text(Span { start: message.span.start, ..message.whole })
                ),
            );
        }
        for verb in &analysis.verbs {
            let definition = &analysis.definitions[verb.definition];
            let lines: String =
                verb.replies.iter().map(|reply| format!("  {}\n", sources.text(*reply))).collect();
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
