//! What story tests cannot say about reading commands: files, faults, limits and laws.

mod laws;
mod limits;
mod sessions;
#[path = "../support/mod.rs"]
mod support;

use support::{Project, repository};

/// A copy of one of the parser's test stories.
fn project(name: &str) -> Project {
    let source = repository(&format!("tests/stories/parser/{name}/story.adv"));
    Project::empty().with("story.adv", std::fs::read(source).unwrap())
}

/// The reply to each command.
fn replies(project: &Project, commands: &[&str]) -> Vec<String> {
    let replies = project.play(commands).succeeded().replies();
    assert_eq!(replies.len(), commands.len() + 1, "{replies:#?}");
    replies[1..].to_vec()
}

#[track_caller]
fn assert_has(reply: &str, text: &str) {
    assert!(reply.contains(text), "no {text:?} in {reply:?}");
}
