//! `advc inspect`: an image's metadata, sizes, code and iFiction record.

use std::io::{self, Write};

use advc_compiler::Options;
use advc_vm::Program;
use advc_vm::image::{About, FORMAT_VERSION};

use crate::problem::{Problem, Result};
use crate::story::Story;
use crate::text::{printable, xml};

#[derive(clap::Args)]
#[command(mut_arg("path", Story::or_image))]
pub struct Inspect {
    #[command(flatten)]
    story: Story,
    /// Also list the instructions of every function
    #[arg(long, visible_alias = "disassemble")]
    code: bool,
    /// Print only the story's iFiction record, for catalogues
    #[arg(long, conflicts_with = "code")]
    ifiction: bool,
}

impl Inspect {
    pub fn run(self) -> Result {
        let program = self.story.program(Options::default())?;
        let mut text = match self.ifiction {
            true => ifiction(&program.image().about)?,
            false => summary(&program),
        };
        if self.code {
            text += &format!("\n{}", program.disassemble());
        }
        Ok(io::stdout().write_all(printable(&text).as_bytes())?)
    }
}

fn summary(program: &Program) -> String {
    let image = program.image();
    let About { title, author, release, ifid } = &image.about;
    let facts = [
        ("title", title.clone()),
        ("author", author.clone()),
        ("release", release.to_string()),
        ("IFID", ifid.clone().unwrap_or("none".into())),
        ("format", FORMAT_VERSION.to_string()),
        ("things", image.kinds.first().map_or(0, |things| things.count).to_string()),
        ("entities", image.entities.len().to_string()),
        ("functions", image.functions.len().to_string()),
        ("instructions", image.code.len().to_string()),
    ];
    let mut text = String::new();
    text.extend(
        facts.iter().map(|(name, value)| format!("{name:<14}{}\n", value.replace('\n', " "))),
    );
    let mut sizes = image.section_sizes();
    sizes.push(("total", sizes.iter().map(|(_, size)| size).sum()));
    text += &format!("\n{:<14}{:>10}\n", "section", "bytes");
    text.extend(sizes.iter().map(|(name, size)| format!("{name:<14}{size:>10}\n")));
    text
}

/// The record that the Treaty of Babel defines.
fn ifiction(about: &About) -> Result<String> {
    let Some(ifid) = &about.ifid else {
        let fresh = crate::new::fresh_ifid();
        return Err(Problem::faulty(format!(
            "an iFiction record needs an IFID. Add `ifid: \"{fresh}\"` to the `story` block."
        )));
    };
    let author = if about.author.is_empty() { "Anonymous" } else { &about.author };
    let (ifid, title, author) = (xml(ifid), xml(&about.title), xml(author));
    Ok(format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<ifindex version="1.0" xmlns="http://babel.ifarchive.org/protocol/iFiction/">
  <story>
    <identification>
      <ifid>{ifid}</ifid>
      <format>advc</format>
    </identification>
    <bibliographic>
      <title>{title}</title>
      <author>{author}</author>
    </bibliographic>
  </story>
</ifindex>
"#
    ))
}
