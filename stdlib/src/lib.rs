//! The standard library, parsed when advc was built.

use advc_syntax::{Sources, ast, stored};

struct LibraryFile {
    name: &'static str,
    /// It is compiled only when playing from source.
    debug: bool,
    text: &'static str,
    tree: &'static [u8],
}

static FILES: &[LibraryFile] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The library's files and their trees. Those under `debug/` come last, and only if `debug`.
pub fn load(debug: bool) -> (Sources, Vec<ast::File<'static>>) {
    let (mut sources, mut trees) = (Sources::default(), Vec::with_capacity(FILES.len()));
    for file in FILES.iter().filter(|file| debug || !file.debug) {
        sources.add(file.name, file.text);
        trees.push(stored::decode(file.tree));
    }
    (sources, trees)
}
