//! Compiles the library, so that advc carries its trees and its code and need not do so each time it runs.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use advc_syntax::{Diagnostic, Sources, parse, stored};
use walkdir::WalkDir;

const LIBRARY: &str = "library";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={LIBRARY}");
    let (mut all, mut always) = (Sources::default(), Sources::default());
    for name in file_names()? {
        // Git may have checked it out with CRLF, which must not change any image.
        let text = fs::read_to_string(Path::new(LIBRARY).join(&name))?.replace("\r\n", "\n");
        if use_of(&name).1 == "Always" {
            always.add(name.clone(), text.clone());
        }
        all.add(name, text);
    }
    let (mut trees, code) =
        advc_compiler::prebuild(&mut always).unwrap_or_else(|mistakes| fail(&always, &mistakes));
    for file in &all.files()[trees.len()..] {
        match parse(file) {
            (tree, mistakes) if mistakes.is_empty() => trees.push(stored::encode(&tree)),
            (_, mistakes) => fail(&all, &mistakes),
        }
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut table = String::new();
    for (index, (file, tree)) in all.files().iter().zip(trees).enumerate() {
        let (text_path, tree_path) =
            (out.join(format!("{index}.adv")), out.join(format!("{index}.tree")));
        fs::write(&text_path, file.text.as_bytes())?;
        fs::write(&tree_path, tree)?;
        let (name, used) = (format!("std/{}", file.name), use_of(&file.name).1);
        writeln!(
            table,
            "LibraryFile {{ name: {name:?}, used: Use::{used}, text: include_str!({text_path:?}), \
             tree: include_bytes!({tree_path:?}) }},"
        )?;
    }
    fs::write(out.join("code"), code)?;
    Ok(fs::write(out.join("files.rs"), format!("&[\n{table}]"))?)
}

fn fail(sources: &Sources, mistakes: &[Diagnostic]) -> ! {
    for mistake in mistakes {
        let file = sources.file_of(mistake.span);
        let at = file.location(mistake.span.start);
        println!(
            "cargo::error=stdlib/{LIBRARY}/{}:{}:{}: {}",
            file.name, at.line, at.column, mistake.message
        );
    }
    process::exit(1)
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
