//! What the solver says of small stories, and how it exits.

use crate::support::{HALL, Project};
use crate::{hall, solve};

const BUN: &str = "object bun \"bun\" in hall { is portable, edible }";
const FEAST: &str = "command \"feast\" when bun in player { win(\"Done.\") }";

#[test]
fn a_win_is_printed_and_written() {
    let project = hall(FEAST, BUN);
    let run = solve(&project, &["--walkthrough", "win.txt"]).succeeded();
    let told =
        "The story can be won in 2 commands:\n  take bun\n  feast\n\nProved: it can be won.\n";
    assert_eq!((&*run.stdout, &*run.stderr), (told, ""));
    assert_eq!(project.text("win.txt"), "take bun\nfeast\n");
}

#[test]
fn a_story_with_no_win_is_refuted_and_has_no_walkthrough() {
    let project = hall(FEAST, "object bun \"bun\" in attic { is portable }\nroom attic \"Attic\"");
    solve(&project, &["--walkthrough", "win.txt"])
        .exited(1)
        .says("The story cannot be won.")
        .says("These can never be reached:\n  room attic\n")
        .says("story.adv:3: command \"feast\"");
    assert!(!project.path("win.txt").exists());
}

#[test]
fn a_story_with_no_dead_end_is_proved() {
    solve(&hall(FEAST, "object bun \"bun\" in hall { is portable }"), &["--dead-ends"])
        .succeeded()
        .says("Proved: it can be won, and it has no dead end.");
}

#[test]
fn each_cause_of_a_dead_end_is_shown_once() {
    let lines = format!("{FEAST}\nexit down -> pit\ncommand \"banish\" {{ remove(bun) }}");
    let run = solve(&hall(&lines, &format!("{BUN}\nroom pit \"Pit\"")), &["--dead-ends"])
        .exited(1)
        .says("until the last \"eat bun\"")
        .says("story.adv:5: command \"banish\" { remove(bun) }")
        .says("It goes through ")
        .says("Refuted");
    assert_eq!(run.stdout.matches("Dead end").count(), 3, "{}", run.stdout);
}

#[test]
fn losing_is_no_dead_end() {
    let lines = "command \"bow\" { win(\"Done.\") }\ncommand \"leap\" { lose(\"Ouch.\") }";
    solve(&hall(lines, ""), &["--dead-ends"]).succeeded();
}

#[test]
fn running_short_of_turns_is_a_dead_end() {
    let rest = "room yard \"Yard\" { command \"bow\" { win(\"Done.\") } }
        object bomb { timer fuse { lose(\"Bang.\") } }
        extend story { when begins { bomb.fuse.start(3) } }";
    solve(&hall("exit north <-> yard", rest), &["--dead-ends"])
        .exited(1)
        .says("Too little time is left. The next timer is ");
}

#[test]
fn an_invariant_is_proved_or_shown_to_fail() {
    let story = |holds| hall(FEAST, &format!("{BUN}\ninvariant \"fed\" {{ holds: {holds} }}"));
    solve(&story("bun not in player or here == hall"), &[])
        .succeeded()
        .says("Proved: it can be won, and it keeps 1 invariant.");
    solve(&story("bun in hall"), &[])
        .exited(1)
        .says("The invariant \"fed\" fails after 1 command:\n  eat bun");
    solve(&story("bun in player"), &[]).exited(1).says("The invariant \"fed\" fails at the start");
}

#[test]
fn bad_luck_is_a_dead_end_with_a_seed() {
    let lines =
        format!("{FEAST}\ncommand \"juggle\" {{ if random(1, 20) == 7 {{ remove(bun) }} }}");
    solve(&hall(&lines, "object bun \"bun\" in hall { is portable }"), &["--dead-ends"])
        .exited(1)
        .says("Dead end 1, in 1 command, played with --seed ");
}

#[test]
fn a_fault_is_reported_beside_the_verdict() {
    let lines = format!("{FEAST}\ncommand \"divide\" {{ share = 1 / share }}");
    let rest = "object bun \"bun\" in hall { is portable }\nvar share = 0
        invariant \"whole\" { holds: share >= 0 }";
    solve(&hall(&lines, rest), &[]).succeeded().says("Some command faults").says("story.adv:4");
}

#[test]
fn what_someone_picks_up_to_obey_an_order_can_be_a_dead_end() {
    let story = "story \"Test\" { start: hall }
        room hall \"Hall\" { command \"feast\" when bun in player { win(\"Done.\") } }
        object bun \"bun\" in hall { is portable }
        object gong \"gong\" in hall { var rung = false; onAttack by anyone { self.rung = true } }
        object page: Actor \"page\" in hall { obeys: action.target == gong }";
    solve(&Project::story(story), &["--dead-ends"])
        .exited(1)
        .says("Dead end 1, in 1 command:\n  page, ");
}

#[test]
fn checkpoints_lead_the_way_through_too_many_states() {
    let lines = "command \"raise red\" { red = (red + 1) % 30 }
        command \"raise green\" { green = (green + 1) % 30 }
        command \"raise blue\" { blue = (blue + 1) % 30 }
        command \"raise grey\" { grey = (grey + 1) % 30 }
        command \"bow\" when red * green * blue * grey == 17 * 17 * 17 * 17 { win(\"Done.\") }";
    let rest = "var red = 0\nvar green = 0\nvar blue = 0\nvar grey = 0
        checkpoint \"one\" { reached: red == 17 }
        checkpoint \"two\" { reached: red == 17 and green == 17 }
        checkpoint \"three\" { reached: red == 17 and green == 17 and blue == 17 }";
    solve(&hall(lines, rest), &["--memory", "8"]).succeeded().says("  bow\n");
}

/// Its states never run out, and none of them wins.
const ENDLESS: &str = "command \"climb\" { height += 2 }
    command \"fall\" { height -= 2 }
    command \"perch\" when height % 2 == 1 { win(\"Done.\") }";

#[test]
fn running_out_of_time_is_undecided() {
    hall(ENDLESS, "var height = 0")
        .run(&["solve", "--time", "1"])
        .exited(3)
        .says("No win was found.")
        .says("Undecided")
        .says("--time gives it more.");
}

#[test]
fn running_out_of_memory_is_undecided() {
    let project = hall(
        &format!("{ENDLESS}\ncommand \"bow\" when height == 0 {{ win(\"Done.\") }}"),
        "var height = 0",
    );
    solve(&project, &["--dead-ends", "--memory", "1"]).exited(3).says("--memory gives it more.");
}

#[test]
fn a_story_with_errors_and_a_bad_call_are_told_apart() {
    solve(&hall("exit north -> nowhere", ""), &[]).exited(1).says("nowhere");
    hall(FEAST, BUN).run(&["solve", "--time", "0"]).exited(2);
}

#[test]
fn it_tries_what_only_other_words_or_a_shorthand_verb_would_reach() {
    for story in [
        r#"object bob: Actor "Bob" in hall {
          topic plain "the key" "Which?"
          topic other "the key" "Ah." { words: "cellar"; when raised { win("Done.") } }
        }"#,
        r#"object gem "gem" in hall { beforeAnyVerb { if action.verb == verbs.use { win("Done.") } } }"#,
    ] {
        let project = Project::story(&format!("{HALL}{story}"));
        solve(&project, &[]).succeeded().says("Proved: it can be won.");
    }
}
