//! Runs `advc test` on every story under `samples/` and `tests/stories/`.

mod support;

use std::fs;
use std::path::{Path, PathBuf};

use support::{Project, repository};

/// The outermost folders that hold source or tests.
fn find_stories(folder: &Path, stories: &mut Vec<PathBuf>) {
    let mut entries: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    let is_ours = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "adv" || it == "regtest" || it == "transcript")
    };
    if entries.iter().any(is_ours) {
        return stories.push(folder.to_owned());
    }
    entries.iter().filter(|path| path.is_dir()).for_each(|inner| find_stories(inner, stories));
}

/// `ADVC_STORIES=parser` runs only the stories whose path contains `parser`.
fn run_all(root: &str) {
    let mut stories = Vec::new();
    find_stories(&repository(root), &mut stories);
    assert!(!stories.is_empty(), "{root} has no story");
    let only = std::env::var("ADVC_STORIES").unwrap_or_default();
    let mut failures = String::new();
    for story in stories.iter().map(|story| story.to_str().unwrap()).filter(|it| it.contains(&only))
    {
        let output = Project::empty().command(&["test", story]).output().unwrap();
        if !output.status.success() {
            let said = [output.stderr, output.stdout].concat();
            failures +=
                &format!("\n=== {story}: {}\n{}", output.status, String::from_utf8_lossy(&said));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn samples_pass_their_tests() {
    run_all("samples");
}

#[test]
fn test_stories_pass_their_tests() {
    run_all("tests/stories");
}
