//! Finding, reading and writing files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::problem::{Problem, Result};
use crate::text::compose;

pub const SOURCE: &str = "adv";
pub const IMAGE: &str = "advi";
pub const SAVE: &str = "advs";
pub const REGTEST: &str = "regtest";
pub const TEXT: &str = "txt";
pub const TRANSCRIPT: &str = "transcript";

/// The most bytes in one file, or in all the source of one story.
pub const MAX_BYTES: u64 = advc_syntax::limits::MAX_SOURCE_BYTES as u64;

/// A file under a folder.
pub struct Found {
    /// The way from that folder, with `/` between its parts.
    pub name: String,
    pub path: PathBuf,
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

/// Whether a name is hidden, or is an editor's lock or backup.
pub fn is_clutter(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    matches!(name.first(), Some(b'.' | b'~' | b'#')) || name == b"__MACOSX"
}

/// The folder that holds `file`, in a form that can be opened.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// A path as messages give it.
pub fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).display().to_string()
}

/// The files at any depth under `folder` that have one of `extensions`, in order of name.
pub fn find(folder: &Path, extensions: &[&str]) -> Result<Vec<Found>> {
    find_within(folder, extensions, usize::MAX)
}

pub fn find_within(folder: &Path, extensions: &[&str], depth: usize) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    let walk = WalkDir::new(folder).max_depth(depth).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && has_extension(entry.path(), extensions) => {
                let parts = entry.path().strip_prefix(folder).unwrap_or(entry.path()).iter();
                let mut name = parts.map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/");
                compose(&mut name);
                found.push(Found { name, path: entry.into_path() });
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                // A link in a loop has no I/O error, and leads only to files that are found anyway.
                let Some(cause) = error.io_error() else { continue };
                let unwanted = path.file_name().is_some_and(is_clutter)
                    || (path.is_symlink() && !has_extension(path, extensions));
                if error.depth() == 0 || !unwanted {
                    return Err(Problem::file("read", path, cause));
                }
            }
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

/// A whole file of at most [`MAX_BYTES`].
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_open(File::open(path)?)
}

pub fn read_open(file: File) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    let mut bytes = Vec::new();
    if size <= MAX_BYTES {
        bytes.reserve_exact(size as usize);
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}

/// A file that a command cannot do without.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    read(path).map_err(|error| Problem::file("read", path, error))
}

/// Whether a file has to outlast a power cut, which costs a wait for the disk.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Rebuildable,
    Durable,
}

/// Replaces a file in one step, so that a failure leaves the old one whole.
pub fn replace(path: &Path, bytes: &[u8], keep: Keep) -> io::Result<()> {
    replace_with(path, keep, |file| file.write_all(bytes))
}

fn replace_with(
    path: &Path,
    keep: Keep,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let mut new = tempfile::Builder::new().make_in(folder_of(&path), |at| File::create_new(at))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    fill(new.as_file_mut())?;
    if keep == Keep::Durable {
        new.as_file().sync_all()?;
    }
    new.persist(&path)?;
    Ok(())
}

/// Writes something that advc has made, anywhere but over a source, test or save.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result {
    write_output_with(path, |file| file.write_all(bytes))
}

pub fn write_output_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result {
    let is_precious = |path: &Path| has_extension(path, &[SOURCE, REGTEST, TRANSCRIPT, SAVE]);
    if is_precious(path) || fs::canonicalize(path).is_ok_and(|real| is_precious(&real)) {
        return Err(Problem::file("write", path, "that is the name of a source, test or save"));
    }
    replace_with(path, Keep::Rebuildable, fill).map_err(|error| Problem::file("write", path, error))
}

/// Writes a text to the file that `-o` named, or else to standard output.
pub fn write_or_print(path: Option<&Path>, text: &str) -> Result {
    match path {
        Some(path) => write_output(path, text.as_bytes()),
        None => Ok(io::stdout().write_all(text.as_bytes())?),
    }
}
