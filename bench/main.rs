//! The benchmark: `cargo bench -p advc-bench -- [--advc PATH] [--list] [ROW…]`.

mod figure;
mod job;
mod lab;
mod rows;
mod sample;
mod vault;
mod walk;
mod world;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use crate::lab::Lab;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn main() -> Result<ExitCode> {
    let mut arguments = pico_args::Arguments::from_env();
    // Cargo passes this to every benchmark.
    arguments.contains("--bench");
    let only_list = arguments.contains("--list");
    let advc: Option<PathBuf> = arguments.opt_value_from_str("--advc")?;
    let keep: Option<PathBuf> = arguments.opt_value_from_str("--keep")?;
    let wanted: Vec<String> =
        arguments.finish().iter().map(|name| name.display().to_string()).collect();

    let mut rows = rows::all();
    if let Some(unknown) = wanted.iter().find(|want| !rows.iter().any(|row| row.is_called(want))) {
        return Err(format!("no row is called {unknown}; --list names them").into());
    }
    rows.retain(|row| wanted.is_empty() || wanted.iter().any(|want| row.is_called(want)));
    if only_list {
        rows.iter().for_each(|row| println!("{:<22}{}", row.name, row.work));
        return Ok(ExitCode::SUCCESS);
    }

    // Cargo runs a benchmark in its package's folder, so relative paths start from the repository.
    let in_repository = |path: PathBuf| repository("").join(path);
    let advc = advc.map(in_repository).map_or_else(build_advc, Ok)?;
    let scratch = tempfile::tempdir()?;
    let lab = Lab::new(advc, keep.map_or(scratch.path().to_owned(), in_repository))?;
    println!("| row | work | advc | beside | ratio | target |\n|---|---|---|---|---|---|");
    let mut status = ExitCode::SUCCESS;
    for row in rows {
        match (row.measure)(&lab) {
            Ok(figure) => println!("| {} | {} | {figure} |", row.name, row.work),
            Err(error) => {
                eprintln!("{} went wrong: {error}", row.name);
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

fn build_advc() -> Result<PathBuf> {
    let target = repository("target");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "advc", "--target-dir"]).arg(&target);
    if !cargo.status()?.success() {
        return Err("advc did not build".into());
    }
    Ok(target.join("release/advc").with_extension(std::env::consts::EXE_EXTENSION))
}
