//! Runs the `advc` binary on source text in a temporary folder.
#![allow(dead_code, reason = "each test binary uses only some of these")]

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// The least that a story needs: append declarations to it, or `extend hall { … }`.
pub const HALL: &str = "@allow(noEnding) story \"Test\" { start: hall }\nroom hall \"Hall\" { description: \"Bare.\" }\n";

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Plays a story from source, and returns the opening text and then the reply to each command.
pub fn play(source: &str, commands: &[&str]) -> Vec<String> {
    Project::story(source).play(commands).succeeded().replies()
}

/// A folder that is removed at the end of the test.
pub struct Project {
    folder: TempDir,
}

impl Project {
    pub fn empty() -> Project {
        Project { folder: tempfile::Builder::new().prefix("advc").tempdir().unwrap() }
    }

    /// A folder that holds `story.adv`.
    pub fn story(source: &str) -> Project {
        Project::empty().with("story.adv", source)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Project {
        self.write(name, contents);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The binary, set to run in this folder and to keep its data there too.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_advc"));
        command.args(arguments).current_dir(self.folder.path());
        command
            .env("HOME", self.path(".home"))
            .env_remove("XDG_DATA_HOME")
            .env_remove("XDG_CACHE_HOME");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_with(arguments, "")
    }

    /// Runs with `input` as standard input.
    pub fn run_with(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        let output = self.command(arguments).stdin(file).output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        let status = output.status.code().unwrap_or_else(|| panic!("advc was killed:\n{stderr}"));
        assert!(status <= 3, "advc crashed:\n{stderr}");
        Run { status, stdout, stderr }
    }

    pub fn check(&self) -> Run {
        self.run(&["check"])
    }

    /// What `check --format json` reports.
    pub fn diagnostics(&self) -> Vec<serde_json::Value> {
        let run = self.run(&["check", "--format", "json"]);
        assert!(run.status <= 1, "{}", run.stderr);
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Builds `story.advi`, which must succeed, and returns its bytes.
    pub fn build(&self) -> Vec<u8> {
        self.run(&["build", "-o", "story.advi"]).succeeded();
        self.read("story.advi")
    }

    /// Plays from source, with a fixed seed.
    pub fn play(&self, commands: &[&str]) -> Run {
        self.play_file(".", commands)
    }

    /// Plays an image, file or folder, with a fixed seed.
    pub fn play_file(&self, name: &str, commands: &[&str]) -> Run {
        let input: String = commands.iter().map(|command| format!("{command}\n")).collect();
        self.run_with(&["play", name, "--seed", "1"], input)
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exited(self, status: i32) -> Run {
        assert_eq!(self.status, status, "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeded(self) -> Run {
        self.exited(0)
    }

    /// Asserts that `text` is on standard output or standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        let Run { stdout, stderr, .. } = &self;
        assert!(
            stdout.contains(text) || stderr.contains(text),
            "no {text:?} in:\n{stdout}{stderr}"
        );
        self
    }

    /// The opening text of a piped game, then the reply to each command.
    pub fn replies(&self) -> Vec<String> {
        let answered = self.stdout.strip_suffix("\n>").unwrap_or(&self.stdout);
        answered.split("\n>").map(|reply| reply.trim().to_owned()).collect()
    }
}
