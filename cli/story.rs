//! A story on disk: its source read, and compiled with the library.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use advc_compiler::analysis::{Analysis, analyse};
use advc_compiler::{Compilation, Input, Options, Prebuilt};
use advc_syntax::{Code, Diagnostic, Sources, Span};
use advc_vm::image::Image;
use advc_vm::{LoadError, Program};

use crate::files::{self, Found};
use crate::problem::{Problem, Result};
use crate::report::{self, Format};
use crate::text::{self, SAVE_AS_UTF8};
use crate::threads::on_deep_stack;

const ENCODING: Code = Code { id: "E0001", title: "unreadable encoding" };

// Where a story and its library are.
#[derive(Clone, Default, clap::Args)]
pub struct Story {
    /// An .adv file, or a folder of them
    #[arg(default_value = ".", value_name = "STORY")]
    pub path: PathBuf,
    #[command(flatten)]
    pub library: Library,
    /// Compile the library's rules for a web page too.
    #[arg(skip)]
    pub for_page: bool,
}

#[derive(Clone, Default, clap::Args)]
pub struct Library {
    /// Compile with the library in this folder, in place of the built-in one
    #[arg(long = "library", value_name = "DIR", display_order = 900)]
    pub folder: Option<PathBuf>,
}

/// The text of a story and its library.
#[derive(Default)]
pub struct Loaded {
    pub sources: Sources,
    pub library_files: usize,
    /// For each file of `sources`, the path by which the user would open it.
    pub paths: Vec<String>,
    bytes: u64,
    /// The files that are not text in an encoding that advc reads.
    pub unreadable: Vec<Diagnostic>,
}

impl Story {
    /// Describes the path for a command that takes an image too.
    pub fn or_image(path: clap::Arg) -> clap::Arg {
        path.value_name("IMAGE|STORY").help("An .advi image, an .adv file, or a folder of them")
    }

    /// Whether the path names source rather than an image.
    pub fn is_source(&self) -> bool {
        let has = |extension| files::has_extension(&self.path, &[extension]);
        has(files::SOURCE) || !has(files::IMAGE) && self.path.is_dir()
    }

    /// The name of its file or folder, without an extension.
    pub fn name(&self) -> String {
        let whole = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let name = if whole.is_dir() { whole.file_name() } else { self.path.file_stem() };
        name.map_or("story".into(), |name| name.to_string_lossy().into_owned())
    }

    /// Its own folder, or the one that holds its only file.
    pub fn folder(&self) -> &Path {
        if self.path.is_dir() { &self.path } else { files::folder_of(&self.path) }
    }

    pub fn compile(&self, options: Options) -> Result<(Loaded, Compilation)> {
        on_deep_stack(|| {
            let (mut loaded, parsed) = self.load(source_files(&self.path)?, options)?;
            let compilation = if loaded.unreadable.is_empty() {
                advc_compiler::compile(loaded.input(parsed, options))
            } else {
                let diagnostics = std::mem::take(&mut loaded.unreadable);
                Compilation { image: None, diagnostics, probes: Vec::new() }
            };
            Ok((loaded, compilation))
        })
    }

    /// What the checker learns of the story, whose errors are shown.
    pub fn analyse(&self) -> Result<(Loaded, Analysis)> {
        on_deep_stack(|| analysed(self.load(source_files(&self.path)?, Options::default())?))
    }

    /// What the checker learns of the library alone.
    pub fn analyse_library(&self) -> Result<(Loaded, Analysis)> {
        on_deep_stack(|| {
            let (mut loaded, parsed) = self.load(Vec::new(), Options::default())?;
            loaded.paths.push(String::new());
            loaded.sources.add("", "story \"\" { start: nowhere }\nroom nowhere \"\"");
            analysed((loaded, parsed))
        })
    }

    fn load(&self, own_files: Vec<Found>, options: Options) -> Result<(Loaded, Prebuilt<'static>)> {
        let (sources, parsed) = match self.library.folder {
            None => advc_stdlib::load(options.debug),
            Some(_) => Default::default(),
        };
        let paths = sources.files().iter().map(|file| file.name.clone()).collect();
        let mut loaded =
            Loaded { sources, library_files: 0, paths, bytes: 0, unreadable: Vec::new() };
        if let Some(folder) = &self.library.folder {
            for file in sources_under(folder)? {
                if (options.debug || !file.name.starts_with("debug/"))
                    && (self.for_page || !file.name.starts_with(advc_stdlib::PAGE_FOLDER))
                {
                    loaded.add(format!("std/{}", file.name), &file.path)?;
                }
            }
        } else if self.for_page {
            for (name, text) in advc_stdlib::page_files() {
                loaded.paths.push(name.into());
                loaded.sources.add(name, text);
            }
        }
        loaded.library_files = loaded.paths.len();
        for file in own_files {
            loaded.add(file.name, &file.path)?;
        }
        Ok((loaded, parsed))
    }

    /// The verified program of an image, or of source, whose errors are shown.
    pub fn program(&self, options: Options) -> Result<Arc<Program>> {
        if self.is_source() {
            let (loaded, compilation) = self.compile(options)?;
            return verify(report::image_or_errors(&loaded, compilation)?);
        }
        load_image(&self.path).map(Arc::new)
    }
}

/// The source files that a path names, in order of name.
pub fn source_files(path: &Path) -> Result<Vec<Found>> {
    if files::has_extension(path, &[files::IMAGE]) {
        let cause = "it is a built image, and this command needs the .adv source";
        return Err(Problem::file("use", path, cause));
    }
    if files::has_extension(path, &[files::REGTEST, files::TRANSCRIPT]) {
        let cause = "it is a test. Name its story, as in `advc test STORY --filter FILE`.";
        return Err(Problem::file("use", path, cause));
    }
    if path.is_dir() {
        return sources_under(path);
    }
    let mut name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    text::compose(&mut name);
    Ok(vec![Found { name, path: path.to_owned() }])
}

fn analysed((mut loaded, parsed): (Loaded, Prebuilt<'static>)) -> Result<(Loaded, Analysis)> {
    let mut analysis = analyse(loaded.input(parsed, Options::default()));
    let found = if loaded.unreadable.is_empty() {
        &mut analysis.diagnostics
    } else {
        &mut loaded.unreadable
    };
    let found = std::mem::take(found);
    let errors = report::errors(&loaded, found, Format::Human);
    Format::Human.emit(&errors)?;
    if errors.is_empty() { Ok((loaded, analysis)) } else { Err(Problem::REPORTED) }
}

pub fn load_image(path: &Path) -> Result<Program> {
    let unreadable = |error| Problem::file("read", path, error);
    let mut file = File::open(path).map_err(unreadable)?;
    let about = file.metadata().map_err(unreadable)?;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    crate::linux::make_room(about.len() as usize);
    // A pipe has no length until it has been read.
    let loaded = match about.is_file() {
        true => Program::read(&mut file, about.len()),
        false => Program::load(files::read_open(file).map_err(unreadable)?),
    };
    loaded.map_err(|error| match error {
        LoadError::Unreadable(reason) => Problem::file("read", path, reason),
        error => Problem::faulty(format!("cannot load {}: {error}", path.display())),
    })
}

/// Passes what the compiler made through the verifier, as any image is.
pub fn verify(image: Image) -> Result<Arc<Program>> {
    Program::verify(image).map(Arc::new).map_err(|error| Problem::faulty(unsound(error)))
}

pub fn unsound(error: LoadError) -> String {
    format!("the compiler made an unsound image, which is a bug in advc: {error}")
}

fn sources_under(folder: &Path) -> Result<Vec<Found>> {
    let found = files::find(folder, &[files::SOURCE])?;
    if found.is_empty() {
        let place = match folder == Path::new(".") {
            true => "the current folder".into(),
            false => files::shown(folder),
        };
        return Err(Problem::unusable(format!(
            "there is no .adv file in {place}. Name a story, or start one with `advc new DIR`."
        )));
    }
    Ok(found)
}

impl Loaded {
    /// The text of one file, without the library.
    pub fn of(file: &Found) -> Result<Loaded> {
        let mut loaded = Loaded::default();
        loaded.add(file.name.clone(), &file.path)?;
        Ok(loaded)
    }

    fn input<'s>(&'s self, parsed: Prebuilt<'s>, options: Options) -> Input<'s> {
        Input { sources: &self.sources, library_files: self.library_files, parsed, options }
    }

    fn add(&mut self, name: String, path: &Path) -> Result {
        let bytes = files::read_input(path)?;
        self.bytes += bytes.len() as u64;
        if self.bytes > files::MAX_BYTES {
            let cause = format!("it takes the story past {} MiB of source", files::MAX_BYTES >> 20);
            return Err(Problem::file("read", path, cause));
        }
        self.paths.push(files::shown(path));
        match text::decode(bytes) {
            Ok(text) => self.sources.add(name, text),
            Err(fault) => {
                let offset = fault.before.len() as u32;
                self.sources.add(name, fault.before + "\u{fffd}");
                let start = self.sources.files()[self.paths.len() - 1].base + offset;
                let span = Span { start, end: start + '\u{fffd}'.len_utf8() as u32 };
                self.unreadable.push(ENCODING.at(span, fault.reason).help(SAVE_AS_UTF8));
            }
        }
        Ok(())
    }

    /// The path of the file that holds `span`.
    pub fn path_of(&self, span: Span) -> &str {
        &self.paths[self.sources.index_at(span.start)]
    }
}
