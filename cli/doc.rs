//! `advc doc`: a reference, in Markdown, from the declarations and their `///` comments.

use std::collections::BTreeSet;
use std::path::PathBuf;

use advc_compiler::analysis::{Analysis, Definition, Sort, VerbSummary};

use crate::files;
use crate::problem::Result;
use crate::story::Story;

#[derive(clap::Args)]
pub struct Doc {
    #[command(flatten)]
    story: Story,
    /// Describe the library, not a story
    #[arg(long)]
    std: bool,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const SECTIONS: [(&str, &[Sort]); 6] = [
    ("Flags", &[Sort::Flag]),
    ("Rooms and objects", &[Sort::Room, Sort::Door, Sort::Object, Sort::Direction]),
    ("Variables and constants", &[Sort::Variable, Sort::Constant]),
    ("Functions", &[Sort::Function]),
    ("Enums and records", &[Sort::Enum, Sort::Record]),
    ("Messages", &[Sort::Message]),
];

impl Doc {
    pub fn run(self) -> Result {
        let (_, analysis) =
            if self.std { self.story.analyse_library()? } else { self.story.analyse()? };
        let page = Page { analysis: &analysis, of_library: self.std };
        files::write_or_print(self.output.as_deref(), &page.write())
    }
}

struct Page<'a> {
    analysis: &'a Analysis,
    of_library: bool,
}

impl Page<'_> {
    fn lists(&self, definition: &Definition) -> bool {
        definition.in_library == self.of_library && !definition.is_private && definition.is_named
    }

    fn write(&self) -> String {
        let mut page = match self.of_library {
            true => "# Library reference\n\n`advc doc --std` writes this page from the library's `///` comments.\n".to_owned(),
            false => format!("# {}\n", escaped(&self.analysis.world.title)),
        };
        let mut verbs: Vec<_> = self
            .analysis
            .verbs
            .iter()
            .filter(|verb| self.lists(&self.analysis.definitions[verb.definition]))
            .collect();
        verbs.sort_by_key(|verb| &verb.stem);
        if !verbs.is_empty() {
            page += "\n## Verbs\n\nA handler is named by one of `before`, `try`, `on`, `report`, `after` and `failed`; `on` is shown.\n";
            verbs.into_iter().for_each(|verb| page += &self.verb(verb));
        }
        let mut kinds: Vec<_> = self
            .analysis
            .definitions
            .iter()
            .enumerate()
            .filter(|(_, it)| it.sort == Sort::Kind)
            .collect();
        kinds.sort_by_key(|(_, kind)| &kind.name);
        let mut members = vec![Vec::new(); self.analysis.definitions.len()];
        for it in &self.analysis.definitions {
            if let Some(owner) =
                it.owner.filter(|_| it.sort != Sort::Flag && !it.sort.has_members())
            {
                members[owner].push(it);
            }
        }
        let kinds: String =
            kinds.into_iter().filter_map(|(id, kind)| self.kind(kind, &members[id])).collect();
        if !kinds.is_empty() {
            page += &format!("\n## Kinds\n{kinds}");
        }
        for (title, sorts) in SECTIONS {
            let rows =
                self.table(self.analysis.definitions.iter().filter(|it| sorts.contains(&it.sort)));
            if !rows.is_empty() {
                page += &format!("\n## {title}\n{rows}");
            }
            for (owner, members) in self.analysis.definitions.iter().zip(&members) {
                if sorts.contains(&owner.sort) && self.lists(owner) {
                    let rows = self.table(members.iter().copied().filter(|it| !it.docs.is_empty()));
                    page.extend(
                        (!rows.is_empty()).then(|| format!("\n### `{}`\n{rows}", owner.name)),
                    );
                }
            }
        }
        page
    }

    fn verb(&self, verb: &VerbSummary) -> String {
        let definition = &self.analysis.definitions[verb.definition];
        let about = [
            Some(definition.docs.clone()),
            verb.help.as_ref().map(|help| format!("To {}.", escaped(help))),
        ];
        let about: String = about
            .into_iter()
            .flatten()
            .filter(|text| !text.is_empty())
            .map(|text| format!("\n{text}\n"))
            .collect();
        let first_words = verb
            .syntax
            .iter()
            .filter_map(|line| line.split(' ').next())
            .filter(|word| !word.starts_with(['<', '[']));
        let synonyms: BTreeSet<&str> = first_words.flat_map(|words| words.split('/')).collect();
        let rows = [
            ("Syntax", quoted(&verb.syntax)),
            ("Synonyms", synonyms.into_iter().collect::<Vec<_>>().join(", ")),
            ("Phases", quoted(&verb.phases)),
            (
                "Handlers",
                if verb.is_meta {
                    "none: it is a meta verb".to_owned()
                } else {
                    quoted(verb.endings().map(|ending| format!("on{ending}")))
                },
            ),
        ];
        let rows: String = rows
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| format!("- {label}: {text}\n"))
            .collect();
        format!("\n### `{}`\n{about}\n{rows}", definition.signature)
    }

    /// A kind of this page's, or another that it adds members to.
    fn kind(&self, kind: &Definition, members: &[&Definition]) -> Option<String> {
        let members = self.table(members.iter().copied());
        let about = if self.lists(kind) && !kind.docs.is_empty() {
            format!("\n{}\n", kind.docs)
        } else {
            String::new()
        };
        (!kind.is_private && (self.lists(kind) || !members.is_empty()))
            .then(|| format!("\n### `{}`\n{about}{members}", kind.signature))
    }

    fn table<'d>(&self, wanted: impl Iterator<Item = &'d Definition>) -> String {
        let mut rows: Vec<&Definition> = wanted.filter(|it| self.lists(it)).collect();
        rows.sort_by_key(|row| &row.name);
        let row = |it: &&Definition| {
            let cells = [quoted([&it.signature]), it.docs.replace('\n', " ")];
            format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
        };
        if rows.is_empty() {
            String::new()
        } else {
            format!(
                "\n| Declaration | Meaning |\n|---|---|\n{}",
                rows.iter().map(row).collect::<String>()
            )
        }
    }
}

fn quoted<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    items
        .into_iter()
        .map(|item| format!("`{}`", item.as_ref().replace('`', "'")))
        .collect::<Vec<_>>()
        .join(", ")
}

/// A story's text, so that Markdown shows it as it is.
fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|letter| {
            "\\`*_[]<>&".contains(letter).then_some('\\').into_iter().chain([letter])
        })
        .collect()
}
