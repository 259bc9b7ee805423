//! Compiles every `adv` block of the README and the manual, and plays every `transcript` block.
//!
//! A block with no `story` line is given one. An `adv continued` block adds to the block before it.
//! A `transcript` block is a regtest, played from the start of the story before it.

mod support;

use std::fs;
use std::path::PathBuf;

use support::{Project, repository};

const EXAMPLE_STORY: &str = "story \"Example\" { start: exampleRoom }\n\
                             room exampleRoom \"Example Room\" { description: \"Nothing much.\" }\n";

struct Block {
    line: usize,
    tag: String,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = (1..).zip(page.lines());
    while let Some((line, opening)) = lines.find(|(_, text)| text.trim_start().starts_with("```")) {
        let tag = opening.trim().trim_start_matches('`');
        let fence = opening.trim().strip_suffix(tag).unwrap();
        let body = lines.by_ref().map(|(_, text)| text).take_while(|text| text.trim() != fence);
        blocks.push(Block {
            line,
            tag: tag.to_owned(),
            text: body.map(|text| format!("{text}\n")).collect(),
        });
    }
    blocks
}

fn project(source: &str) -> Project {
    let project = Project::story(source);
    let has_story =
        source.lines().any(|line| line.starts_with("story ") || line.contains(") story \""));
    if has_story { project } else { project.with("example.adv", EXAMPLE_STORY) }
}

fn pages() -> Vec<PathBuf> {
    let manual = walkdir::WalkDir::new(repository("docs")).sort_by_file_name().into_iter();
    let manual = manual.map(|entry| entry.unwrap().into_path());
    let pages = [repository("README.md")].into_iter().chain(manual);
    pages.filter(|path| path.extension().is_some_and(|it| it == "md") && path.exists()).collect()
}

/// `ADVC_PAGES=verbs` tries only the pages whose path contains `verbs`.
#[test]
fn every_example_works() {
    let only = std::env::var("ADVC_PAGES").unwrap_or_default();
    let (mut tried, mut failures) = (0, String::new());
    for page in pages().iter().filter(|page| page.to_string_lossy().contains(&only)) {
        let mut source = String::new();
        for Block { line, tag, text } in blocks(&fs::read_to_string(page).unwrap()) {
            let run = match tag.as_str() {
                "adv" | "adv continued" => {
                    source = if tag == "adv" { text } else { source + &text };
                    project(&source).run(&["build"])
                }
                "transcript" => project(&source).with("example.regtest", text).run(&["test"]),
                other => {
                    assert!(!other.starts_with("adv"), "{}:{line}: unknown tag", page.display());
                    continue;
                }
            };
            tried += 1;
            if run.status != 0 {
                failures +=
                    &format!("\n=== {}:{line}\n{}{}", page.display(), run.stderr, run.stdout);
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
    assert!(tried > 0, "no example was found");
}
