//! `advc new`: a small story to start from.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use crate::files;
use crate::problem::{Problem, Result};
use crate::text::printable;

const FILES: [(&str, &str); 4] = [
    ("story.adv", include_str!("story.adv.in")),
    ("story.regtest", include_str!("story.regtest.in")),
    (".gitignore", "*.advi\n*.advs\n"),
    (".github/workflows/test.yml", include_str!("test.yml.in")),
];

#[derive(clap::Args)]
pub struct New {
    /// A folder that is new or has no story in it, whose name becomes the title
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn fresh_ifid() -> String {
    format!("{:X}", uuid::Uuid::new_v4())
}

impl New {
    pub fn run(self) -> Result {
        let folder = &self.folder;
        let cannot_use = |error| Problem::file("create", folder, error);
        fs::create_dir_all(folder).map_err(cannot_use)?;
        if let Some(file) = files::find(folder, &[files::SOURCE, files::REGTEST])?.first() {
            return Err(Problem::file("start a story in", folder, format!("it has {}", file.name)));
        }
        let name = folder.canonicalize().map_err(cannot_use)?;
        let title = title(&name.file_name().unwrap_or_default().to_string_lossy());
        for (name, template) in FILES {
            let path = folder.join(name);
            let text = template.replace("@IFID@", &fresh_ifid()).replace("@TITLE@", &title);
            let written = fs::create_dir_all(files::folder_of(&path))
                .and_then(|()| File::create_new(&path)?.write_all(text.as_bytes()));
            match written {
                // A repository's own settings stay as they are.
                Err(error)
                    if error.kind() == io::ErrorKind::AlreadyExists && name.starts_with('.') => {}
                written => written.map_err(|error| Problem::file("create", &path, error))?,
            }
        }
        let story = files::shown(&folder.join(FILES[0].0));
        let advice = format!("Created {story}. In its folder, try `advc play` and `advc test`.");
        Ok(writeln!(io::stdout(), "{}", printable(&advice))?)
    }
}

/// "the-old-mill" as "The Old Mill", with nothing that a string would need escaped.
fn title(name: &str) -> String {
    let mut name = name.to_owned();
    crate::text::compose(&mut name);
    let parts = |c: char| c.is_whitespace() || c.is_control() || "-_\"\\{}".contains(c);
    let capitalised = name.split(parts).filter_map(|word| {
        let mut letters = word.chars();
        Some(letters.next()?.to_uppercase().chain(letters).collect())
    });
    let words: Vec<String> = capitalised.collect();
    if words.is_empty() { "Untitled".into() } else { words.join(" ") }
}
