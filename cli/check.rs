//! `advc check` and `advc build`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::mem;
use std::path::{Path, PathBuf};

use advc_compiler::Options;
use advc_vm::Program;
use advc_vm::image::Image;

use crate::files;
use crate::problem::{Problem, Result};
use crate::report::{self, Format, Place, Record};
use crate::story::{self, Story};
use crate::text::{counted, printable};
use crate::threads::on_deep_stack;
use crate::web;

const WRITE_BYTES: usize = 256 << 10;

// A story, and how to treat what the compiler says of it.
#[derive(clap::Args)]
pub struct Checked {
    #[command(flatten)]
    story: Story,
    /// Fail on warnings as well as on errors
    #[arg(long)]
    deny_warnings: bool,
    /// How to write errors and warnings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Checked {
    fn image(&self) -> Result<Image> {
        let (loaded, compilation) =
            self.story.compile(Options { leaks: true, ..Options::default() })?;
        self.format.emit(&report::render(&loaded, &compilation.diagnostics, self.format))?;
        let image = compilation.image.ok_or(Problem::REPORTED)?;
        if self.deny_warnings && !compilation.diagnostics.is_empty() {
            return Err(Problem::faulty("there are warnings, and --deny-warnings was given"));
        }
        // The process is about to end, and freeing a large story takes time.
        mem::forget(loaded);
        Ok(image)
    }
}

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    checked: Checked,
    /// Fail if a save from this earlier image would lose anything
    #[arg(long, value_name = "OLD.advi")]
    against: Option<PathBuf>,
}

impl Check {
    pub fn run(self) -> Result {
        let image = self.checked.image()?;
        let Some(old) = &self.against else {
            mem::forget(image);
            if self.checked.format == Format::Human && io::stdout().is_terminal() {
                writeln!(io::stdout(), "The story builds.")?;
            }
            return Ok(());
        };
        let losses = story::verify(image)?.losses_since(&story::load_image(old)?);
        let (old, format) = (files::shown(old), self.checked.format);
        for message in losses.iter().map(ToString::to_string) {
            let record =
                Record::error("loss", "old saves lose this", &message, Place::line(&old, 1));
            format.emit(&record.render(format))?;
        }
        match losses.len() {
            0 => Ok(()),
            count => Err(Problem::faulty(format!(
                "a player of {old} could lose progress through {}. \
                 If something only has a new name, declare `rename old -> new`.",
                counted(count, "change")
            ))),
        }
    }
}

#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    checked: Checked,
    /// Where to write it [default: named after the story, in its folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write one HTML page that plays the story in a browser, in place of the image
    #[arg(long)]
    web: bool,
}

impl Build {
    pub fn run(mut self) -> Result {
        self.checked.story.for_page = self.web;
        on_deep_stack(|| self.build())
    }

    fn build(&self) -> Result {
        let (story, image) = (&self.checked.story, self.checked.image()?);
        let extension = if self.web { web::EXTENSION } else { files::IMAGE };
        let named_after_story = || story.folder().join(format!("{}.{extension}", story.name()));
        let path = self.output.clone().unwrap_or_else(named_after_story);
        let size =
            if self.web { self.write_page(image, &path)? } else { write_image(image, &path)? };
        if self.checked.format == Format::Human {
            let (path, size) = (files::shown(&path), size.div_ceil(1024));
            writeln!(io::stdout(), "Wrote {} ({size} KiB).", printable(&path))?;
        }
        Ok(())
    }

    fn write_page(&self, image: Image, path: &Path) -> Result<u64> {
        let encoded = image.encode();
        let page = web::page(&self.checked.story, &story::verify(image)?, &encoded)?;
        if self.output.is_none() && files::read(path).is_ok_and(|old| !web::is_page(&old)) {
            return Err(Problem::file(
                "write",
                path,
                "advc did not write it. Choose a name with -o",
            ));
        }
        files::write_output(path, page.as_bytes())?;
        Ok(page.len() as u64)
    }
}

/// Verifies an image while it writes it, and gives its size. An unsound one replaces nothing.
fn write_image(image: Image, path: &Path) -> Result<u64> {
    let mut size = 0;
    files::write_output_with(path, |file| {
        let open = |length| {
            size = length;
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            crate::linux::allot(file, length);
            BufWriter::with_capacity(WRITE_BYTES, file)
        };
        let (checked, written) =
            rayon::join(|| Program::check(&image), || image.write(open)?.flush());
        checked.map_err(|error| io::Error::other(story::unsound(error)))?;
        written
    })?;
    mem::forget(image);
    Ok(size)
}
