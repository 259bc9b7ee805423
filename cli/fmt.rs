//! `advc fmt`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::TextDiff;

use crate::files::{self, Keep};
use crate::problem::{Problem, Result};
use crate::report::{self, Format};
use crate::story::{Loaded, source_files};
use crate::text::{counted, printable};
use crate::threads::on_deep_stack;

/// After this long, the diff of a huge file settles for a coarser answer.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Fmt {
    /// Any .adv files, or folders of them
    #[arg(default_value = ".", value_name = "STORY")]
    paths: Vec<PathBuf>,
    /// Change nothing, but show what would change, and fail if anything would
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self) -> Result {
        on_deep_stack(|| self.format_files())
    }

    fn format_files(&self) -> Result {
        let (mut broken, mut untidy, mut told) = (0, 0, String::new());
        let found = self.paths.iter().map(|path| source_files(path));
        for file in found.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            let loaded = Loaded::of(&file)?;
            let (source, name) = (&loaded.sources.files()[0], &loaded.paths[0]);
            let formatted = match loaded.unreadable.as_slice() {
                [] => advc_syntax::format(source),
                faults => Err(faults.to_vec()),
            };
            match formatted {
                Ok(text) if text == source.text => {}
                Ok(text) if self.check => {
                    untidy += 1;
                    told += &difference(name, &source.text, &text);
                }
                Ok(text) => {
                    rewrite(&file.path, text)?;
                    told += &format!("Formatted {name}.\n");
                }
                Err(mistakes) => {
                    broken += 1;
                    Format::Human.emit(&report::errors(&loaded, mistakes, Format::Human))?;
                }
            }
        }
        // The verdict comes first, so that a reader who closes the pipe cannot turn it into a pass.
        let written = io::stdout().write_all(printable(&told).as_bytes());
        if broken > 0 {
            Err(Problem::faulty(format!("left {} with errors alone", counted(broken, "file"))))
        } else if untidy > 0 {
            Err(Problem::faulty(format!("`advc fmt` would change {}", counted(untidy, "file"))))
        } else {
            Ok(written?)
        }
    }
}

fn difference(name: &str, old: &str, new: &str) -> String {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
    diff.unified_diff().header(name, name).to_string()
}

/// Replaces a file's text, and keeps to CRLF if that is what it had.
fn rewrite(path: &Path, text: String) -> Result {
    let is_crlf = files::read_input(path)?.windows(2).any(|pair| pair == b"\r\n");
    let text = if is_crlf { text.replace('\n', "\r\n") } else { text };
    files::replace(path, text.as_bytes(), Keep::Durable)
        .map_err(|error| Problem::file("write", path, error))
}
