//! The build script. It lays the program out by `order.ld`, if the linker reads such scripts: mold and gold do not.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

const SCRIPT: &str = "cli/linux/order.ld";

fn main() {
    println!("cargo::rerun-if-changed={SCRIPT}");
    let script = Path::new(&setting("CARGO_MANIFEST_DIR")).join(SCRIPT);
    let argument = format!("-T{}", script.display());
    if setting("TARGET").ends_with("-linux-gnu") && links_with(&argument) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

/// Tries it on this very file, with the linker and the flags that cargo would use.
fn links_with(argument: &str) -> bool {
    let flags = setting("CARGO_ENCODED_RUSTFLAGS");
    Command::new(setting("RUSTC"))
        .args([file!(), "--edition=2024", "--target", &setting("TARGET")])
        .args(["--out-dir", &setting("OUT_DIR"), &format!("-Clink-arg={argument}")])
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(flags.split_terminator('\x1f'))
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
