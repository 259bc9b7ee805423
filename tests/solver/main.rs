//! `advc solve`.

mod agreement;
mod large;
mod oracle;
mod random;
mod samples;
mod stories;
#[path = "../support/mod.rs"]
mod support;
mod typed;
#[path = "../../bench/vault.rs"]
mod vault;

use support::{Project, Run};

/// A hall with these lines in it, and then some declarations.
fn hall(lines: &str, rest: &str) -> Project {
    let story = "story \"Test\" { start: hall; verbs: go, take, drop, eat, wait }";
    Project::story(&format!(
        "{story}\nroom hall \"Hall\" {{ description: \"Bare.\"\n{lines}\n}}\n{rest}\n"
    ))
}

/// Solves with time to spare, so that a slow machine gets the same verdict.
fn solve(project: &Project, options: &[&str]) -> Run {
    project.run(&[&["solve", "--time", "3600"], options].concat())
}
