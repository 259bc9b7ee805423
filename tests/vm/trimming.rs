//! A built image leaves out the code that its story cannot run, and plays as the source does.

use crate::support::{HALL, Project, repository};

const JUG: &str = r#"
liquid milk "milk" { drinkable: true }
object jug: Vessel "jug" in hall { is portable; holds: milk }
"#;

/// Nothing is a Ghost, so every path that needs one is dropped.
const HAUNTED: &str = r#"
kind Ghost { var wails = 0; fn haunt(a: Int, b: Int, c: Int) -> Int = a + b + c + self.wails }
var ghosts: [Ghost] = []
var zero = 0
fn noise(thing: Thing) -> Int {
  let total = 1
  for ghost in ghosts { total += ghost.haunt(1, 2, 3); ghost.wails += 1 }
  if thing is Ghost { return thing.wails }
  if thing is not Ghost { total += 10 }
  for ghost in Ghost { total += 100 }
  return total
}
fn firstWails() -> Int = ghosts[0].wails
command "count" { let heard = noise(hall); say "{heard}" }
command "first" { say "{firstWails()}" }
command "break" {
  if player is Ghost { say "Boo." }
  say "{1 / zero}"
}
"#;

#[test]
fn the_rules_of_liquids_come_only_with_a_vessel() {
    let has_rules = |declarations: &str| {
        let project = Project::story(&format!("{HALL}{declarations}"));
        project.build();
        project.run(&["inspect", "--code", "story.advi"]).succeeded().stdout.contains("std.blend(")
    };
    assert_eq!([has_rules(""), has_rules(JUG)], [false, true]);
}

#[test]
fn what_is_left_runs_and_faults_on_its_own_lines() {
    let source = format!("{HALL}{HAUNTED}");
    let line_of = |text| source.lines().position(|line| line.contains(text)).unwrap() + 1;
    let project = Project::story(&source);
    project.build();
    let replies = project.play_file("story.advi", &["count", "first", "break"]).replies();
    assert_eq!(replies[1], "11");
    assert!(replies[2].contains(&format!("story.adv:{}", line_of("ghosts[0]"))), "{}", replies[2]);
    assert!(replies[3].contains(&format!("story.adv:{}", line_of("1 / zero"))), "{}", replies[3]);
}

#[test]
fn a_small_story_answers_every_stock_verb_alike_from_its_image() {
    let tests = repository("tests/stories/everyday/phrasings");
    let script = std::fs::read_to_string(tests.join("story.regtest")).unwrap();
    let commands: Vec<_> = script.lines().filter_map(|line| line.strip_prefix("> ")).collect();
    let project = Project::story(&std::fs::read_to_string(tests.join("story.adv")).unwrap());
    project.build();
    let [built, source] = ["story.advi", "."].map(|it| project.play_file(it, &commands).replies());
    assert!(built.len() > 300, "the game ended after {} commands", built.len());
    built.iter().zip(&source).for_each(|(built, source)| assert_eq!(built, source));
}
