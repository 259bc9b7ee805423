//! Parses the library, so that advc carries its trees and need not parse it each time it runs.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use advc_syntax::{Sources, parse, stored};
use walkdir::WalkDir;

const LIBRARY: &str = "library";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={LIBRARY}");
    let mut sources = Sources::default();
    for name in file_names()? {
        // Git may have checked it out with CRLF, which must not change any image.
        let text = fs::read_to_string(Path::new(LIBRARY).join(&name))?.replace("\r\n", "\n");
        sources.add(name, text);
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut table, mut failed) = (String::new(), false);
    for (index, file) in sources.files().iter().enumerate() {
        let (tree, mistakes) = parse(file);
        for mistake in &mistakes {
            let at = file.location(mistake.span.start);
            let place = format!("stdlib/{LIBRARY}/{}:{}:{}", file.name, at.line, at.column);
            println!("cargo::error={place}: {}", mistake.message);
            failed = true;
        }
        let (text_path, tree_path) =
            (out.join(format!("{index}.adv")), out.join(format!("{index}.tree")));
        fs::write(&text_path, file.text.as_bytes())?;
        fs::write(&tree_path, stored::encode(&tree))?;
        let (name, used) = (format!("std/{}", file.name), use_of(&file.name).1);
        writeln!(
            table,
            "LibraryFile {{ name: {name:?}, used: Use::{used}, text: include_str!({text_path:?}), \
             tree: include_bytes!({tree_path:?}) }},"
        )?;
    }
    if failed {
        process::exit(1);
    }
    Ok(fs::write(out.join("files.rs"), format!("&[\n{table}]"))?)
}

/// Each file's path in the library. Those used only at times are last, so that no span depends on them.
fn file_names() -> Result<Vec<String>, Box<dyn Error>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(LIBRARY) {
        let entry = entry?;
        let path = entry.path().strip_prefix(LIBRARY)?;
        if entry.file_type().is_file() && path.extension().is_some_and(|ending| ending == "adv") {
            names
                .push(path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"));
        }
    }
    names.sort_by_key(|name| (use_of(name), name.clone()));
    Ok(names)
}

/// When a file is compiled, as its place in the order of files and its variant of `Use`.
fn use_of(name: &str) -> (u8, &'static str) {
    if name.starts_with("pointing/page/") {
        (2, "Page")
    } else if name.starts_with("debug/") {
        (1, "Debug")
    } else {
        (0, "Always")
    }
}
