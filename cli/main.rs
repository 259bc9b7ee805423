//! The `advc` command: the hosts that give the compiler and the VM their files and their terminal.

#![cfg_attr(all(target_os = "linux", target_env = "gnu"), no_main)]

mod check;
mod doc;
mod files;
mod fmt;
mod inspect;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod linux;
mod lsp;
mod map;
mod messages;
mod new;
mod play;
mod problem;
mod report;
mod session;
mod solve;
mod story;
mod test;
mod text;
mod threads;
mod web;

use std::env;
use std::io::{self, Write};

use clap::{CommandFactory, Parser, Subcommand};

use crate::problem::Result;

/// Builds, plays and tests text adventures.
#[derive(Parser)]
#[command(name = "advc", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the chosen command's options are built. A doc comment on a struct of them would then replace its summary.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Start a playable story, with an IFID, a test and a CI workflow
    New(new::New),
    /// Report errors and warnings, and write nothing
    Check(check::Check),
    /// Write the story's image
    Build(check::Build),
    /// Play an image, or a story from its source
    Play(play::Play),
    /// Run the story's .regtest and .transcript files
    Test(test::Test),
    /// Lay out the story's source in the standard style
    Fmt(fmt::Fmt),
    /// Find a win, and the states from which there is none
    Solve(solve::Solve),
    /// Draw the rooms and the ways between them
    Map(map::Map),
    /// Write a reference to a story or the library, from its /// comments
    Doc(doc::Doc),
    /// Write every message of the library as a source file, to reword or translate
    Messages(messages::Messages),
    /// Serve an editor, on standard input and output
    Lsp(lsp::Lsp),
    /// Show what an image holds
    Inspect(inspect::Inspect),
    /// Print a script that completes advc's commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn main() -> std::process::ExitCode {
    run().into()
}

/// Gives the exit status.
fn run() -> u8 {
    let outcome = match command() {
        Command::New(new) => new.run(),
        Command::Check(check) => check.run(),
        Command::Build(build) => build.run(),
        Command::Play(play) => play.run(),
        Command::Test(test) => test.run(),
        Command::Fmt(fmt) => fmt.run(),
        Command::Solve(solve) => solve.run(),
        Command::Map(map) => map.run(),
        Command::Doc(doc) => doc.run(),
        Command::Messages(messages) => messages.run(),
        Command::Lsp(lsp) => lsp.run(),
        Command::Inspect(inspect) => inspect.run(),
        Command::Completions { shell } => completions(shell),
    };
    let Err(problem) = outcome else { return 0 };
    // With standard error gone, the status is all that is left to report with.
    let _ = io::stderr().write_all(problem.notice().as_bytes());
    problem.status
}

/// `play PATH` has no option to parse, and a small game starts the sooner for not building the parser.
fn command() -> Command {
    let words: Vec<_> = env::args_os().collect();
    match &words[..] {
        [_, play, path]
            if play == "play"
                && matches!(path.as_encoded_bytes(), [first, ..] if *first != b'-') =>
        {
            Command::Play(play::Play::of(path.into()))
        }
        _ => Cli::parse_from(words).command,
    }
}

fn completions(shell: clap_complete::Shell) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "advc", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
