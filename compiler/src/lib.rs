//! Checks a story against the library and turns both into an image.
//!
//! The passes: `declare` builds the model of names, kinds, verbs and rules; `body` checks each function
//! as it generates its code; `effects` proves what must be pure; `emit` lays out the tables.

pub mod analysis;
mod body;
pub mod codes;
mod declare;
mod effects;
mod emit;
pub mod limits;
mod lints;
mod model;
mod prebuilt;
mod walk;
mod wording;

use advc_syntax::{Diagnostic, Sources, Span, ast};
use advc_vm::image::Image;
use rayon::prelude::*;

use crate::model::Model;
pub use crate::model::pascal_case;
use crate::prebuilt::Linker;
pub use crate::prebuilt::{Prebuilt, prebuild};
pub use crate::wording::upper_first;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Records where each rule was written, for tracing.
    pub debug: bool,
    /// Marks each handler and passage of the story, to measure coverage.
    pub probes: bool,
    /// Frees nothing, which saves time in a process that is about to end.
    pub leaks: bool,
}

pub struct Input<'s> {
    pub sources: &'s Sources,
    /// How many of the first files are the library's.
    pub library_files: usize,
    /// What has been made of the first files already, if anything.
    pub parsed: Prebuilt<'s>,
    pub options: Options,
}

#[derive(Debug)]
pub struct Compilation {
    /// There is none if any diagnostic is an error.
    pub image: Option<Image>,
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// What each `Probe` instruction stands for.
    pub probes: Vec<Probe>,
}

#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub span: Span,
    pub what: ProbeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbeKind {
    Handler,
    Prose,
}

pub fn compile(input: Input<'_>) -> Compilation {
    check_then(input, false, |model, story| {
        if story.is_some() && !model.has_errors() {
            emit::emit(model);
        }
        let image =
            (story.is_some() && !model.has_errors()).then(|| std::mem::take(&mut model.image));
        Compilation {
            image,
            diagnostics: model.take_diagnostics(),
            probes: std::mem::take(&mut model.probes),
        }
    })
}

/// Checks a story, and hands `finish` the model and, if every pass could run, the story's trees.
fn check_then<T>(
    input: Input<'_>,
    takes_notes: bool,
    finish: impl for<'a> FnOnce(&mut Model<'a>, Option<&'a [ast::File<'a>]>) -> T,
) -> T {
    let Input { sources, library_files, parsed, options } = input;
    let ((trees, mistakes), (bodies, linker)) =
        (read_trees(sources, &parsed.trees), prebuilt::open(parsed.code));
    let mut model = Model::new(sources, library_files, options, mistakes, &bodies);
    model.notes = takes_notes.then(Default::default);
    let story = model.check(&trees, linker).then(|| &trees[library_files..]);
    let finished = finish(&mut model, story);
    if options.leaks {
        std::mem::forget(model);
        std::mem::forget(trees);
    }
    finished
}

/// Every file's tree, decoded if it is one of the first and parsed if not, and the mistakes in them.
fn read_trees<'s>(
    sources: &'s Sources,
    stored: &[&'s [u8]],
) -> (Vec<ast::File<'s>>, Vec<Diagnostic>) {
    let parse = || sources.files()[stored.len()..].par_iter().map(advc_syntax::parse).unzip();
    let decode = || stored.par_iter().map(|bytes| advc_syntax::stored::decode(bytes)).collect();
    let ((parsed, mistakes), mut trees): ((Vec<_>, Vec<_>), Vec<_>) = rayon::join(parse, decode);
    trees.extend(parsed);
    (trees, mistakes.into_iter().flatten().collect())
}

impl<'a> Model<'a> {
    /// Runs the checking passes. It is false if they could not all run.
    fn check(
        &mut self,
        files: &'a [ast::File<'a>],
        open_library: impl FnOnce() -> Linker<'a> + Send,
    ) -> bool {
        let story = &self.sources.files()[self.library_files..];
        let prepare = || {
            let library = open_library();
            story.iter().for_each(|file| _ = file.line_starts());
            library
        };
        let (declared, library) = rayon::join(|| declare::declare(self, files), prepare);
        if declared {
            effects::compile_and_check(self, library);
            lints::lint(self, &files[self.library_files..]);
        }
        declared
    }
}
