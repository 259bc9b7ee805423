//! `advc lsp`: the language server, with this machine's files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::{self, Keep};
use crate::problem::{Problem, Result};
use crate::text;
use crate::threads::on_deep_stack;

#[derive(clap::Args)]
pub struct Lsp {
    /// Accepted because some editors pass it; the server always uses standard input and output
    #[arg(long, hide = true)]
    stdio: bool,
}

struct Disk {
    library: PathBuf,
}

impl Lsp {
    pub fn run(self) -> Result {
        let cache = dirs::cache_dir().unwrap_or_else(std::env::temp_dir);
        let disk = Disk { library: cache.join("advc").join(env!("CARGO_PKG_VERSION")) };
        on_deep_stack(|| advc_lsp::serve(&disk).map_err(Problem::unusable))
    }
}

impl advc_lsp::Disk for Disk {
    fn sources(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let found = files::find_within(folder, &[files::SOURCE], depth).unwrap_or_default();
        found.into_iter().map(|file| file.path).collect()
    }

    fn read(&self, path: &Path) -> Option<String> {
        let (text, fault) = text::as_typed(files::read(path).ok()?);
        fault.is_none().then_some(text)
    }

    fn library_folder(&self) -> &Path {
        &self.library
    }

    fn put_library_file(&self, path: &Path, text: &str) {
        if self.read(path).as_deref() != Some(text) {
            // If this fails, the editor says that it cannot open the file.
            let _ = fs::create_dir_all(files::folder_of(path))
                .and_then(|()| files::replace(path, text.as_bytes(), Keep::Rebuildable));
        }
    }
}
