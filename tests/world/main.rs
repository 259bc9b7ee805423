//! Plays every sample, and every story that tests the library, at random.

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use support::{Project, repository};

const GAMES: u64 = 2;
const COMMANDS: usize = 120;

/// `#` stands for a word from the story's source.
const PHRASINGS: &str = "n|s|e|w|u|d|in|out|n|s|e|w|look|i|z|undo|take all|drop all|go back|exits|stand|\
    take #|take #|drop #|x #|open #|close #|enter #|wear #|eat #|use #|search #|empty #|go to #|lock #|\
    unlock #|turn on #|turn off #|untie #|push # north|put # in #|put # on #|give # to #|use # on #|\
    tie # to #|#, take #|#|# #";

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn is_story(folder: &Path) -> bool {
    folder.is_dir()
        && entries(folder).iter().any(|path| path.extension().is_some_and(|it| it == "adv"))
}

/// A copy of a story with the monkey added, and the last word of each name in it.
fn with_monkey(story: &Path) -> (Project, Vec<String>) {
    let project = Project::empty().with("monkey.adv", include_str!("monkey.adv"));
    let names = regex_lite::Regex::new(r#"(?:object|room|scenery|kind) [^"\n]*"[^"]*?(\w+)""#);
    let names = names.unwrap();
    let mut nouns = vec!["me".to_owned(), "it".to_owned()];
    for file in walkdir::WalkDir::new(story).sort_by_file_name() {
        let path = file.unwrap().into_path();
        if path.extension().is_some_and(|it| it == "adv") {
            let source = fs::read_to_string(&path).unwrap();
            nouns.extend(names.captures_iter(&source).map(|found| found[1].to_owned()));
            project.write(path.strip_prefix(story).unwrap().to_str().unwrap(), source);
        }
    }
    (project, nouns)
}

fn random_command(random: &mut fastrand::Rng, nouns: &[String]) -> String {
    if random.u8(..3) == 0 {
        return "monkey".to_owned();
    }
    let phrasings: Vec<_> = PHRASINGS.split('|').collect();
    let mut command = random.choice(phrasings).unwrap().to_owned();
    while command.contains('#') {
        command = command.replacen('#', random.choice(nouns).unwrap(), 1);
    }
    command
}

fn play_at_random(folder: &str) {
    let mut everything = String::new();
    for story in entries(&repository(folder)).iter().filter(|path| is_story(path)) {
        let (project, nouns) = with_monkey(story);
        project.build();
        for seed in 1..=GAMES {
            let mut random = fastrand::Rng::with_seed(seed);
            let commands: Vec<_> =
                (0..COMMANDS).map(|_| random_command(&mut random, &nouns)).collect();
            let arguments = ["play", "story.advi", "--seed", &seed.to_string()];
            let run = project.run_with(&arguments, commands.join("\n") + "\n").succeeded();
            let replies = run.replies();
            assert_eq!(replies.len(), COMMANDS + 1, "{}", story.display());
            for (index, reply) in replies[1..].iter().enumerate() {
                // A fault names the source line that led to it.
                let is_sound =
                    !reply.is_empty() && !reply.contains("BROKEN") && !reply.contains(".adv:");
                let so_far = &commands[..=index];
                assert!(is_sound, "{}, seed {seed}: {so_far:?}\n{reply}", story.display());
            }
            assert!(!run.stderr.contains("fault"), "{}: {}", story.display(), run.stderr);
            everything += &run.stdout;
        }
    }
    for answer in ["no", "maybe", "yes"] {
        assert!(everything.contains(&format!("Dry run said {answer}.")), "never said {answer}");
    }
}

#[test]
fn samples_survive_random_play() {
    play_at_random("samples");
}

#[test]
fn recipes_survive_random_play() {
    play_at_random("samples/recipes");
}

#[test]
fn the_world_model_survives_random_play() {
    play_at_random("tests/stories/world");
}

#[test]
fn the_verb_system_survives_random_play() {
    play_at_random("tests/stories/verbs");
}

#[test]
fn a_built_image_lacks_the_authors_commands() {
    let project = Project::story(&format!("{}object gem \"gem\"", support::HALL));
    project.play(&["@fetch gem"]).says("Fetched gem.");
    project.build();
    let run = project.play_file("story.advi", &["@fetch gem", "i"]).says("nothing in your hands");
    assert!(!run.stdout.contains("Fetched"));
}
