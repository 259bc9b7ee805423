//! The standard library, compiled when advc was built.

use advc_compiler::Prebuilt;
use advc_syntax::Sources;

/// The folder of the files that only a web page needs.
pub const PAGE_FOLDER: &str = "pointing/page/";

/// When a file is compiled.
#[derive(PartialEq)]
enum Use {
    Always,
    /// Only when playing from source.
    Debug,
    /// Only into a web page.
    Page,
}

struct LibraryFile {
    name: &'static str,
    used: Use,
    text: &'static str,
    tree: &'static [u8],
}

static FILES: &[LibraryFile] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The library's files, and what was made of them. Those under `debug/` come last, and only if `debug`.
pub fn load(debug: bool) -> (Sources, Prebuilt<'static>) {
    let (mut sources, mut trees) = (Sources::default(), Vec::with_capacity(FILES.len()));
    let is_wanted =
        |file: &&LibraryFile| file.used == Use::Always || debug && file.used == Use::Debug;
    for file in FILES.iter().filter(is_wanted) {
        sources.add(file.name, file.text);
        trees.push(file.tree);
    }
    (sources, Prebuilt { trees, code: include_bytes!(concat!(env!("OUT_DIR"), "/code")) })
}

/// The names and texts of the files in [`PAGE_FOLDER`], which [`load`] leaves out.
pub fn page_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().filter(|file| file.used == Use::Page).map(|file| (file.name, file.text))
}
