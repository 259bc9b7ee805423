//! A save from one release under the next, and what `advc check --against` says of the pair.

use crate::support::{Project, Run};

const HEAD: &str = r#"
room hall "Hall" { exit north <-> loft }
room loft "Loft" { }
"#;

/// The second release of a story, beside the first's image and a save from it.
struct Upgrade(Project);

impl Upgrade {
    /// Plays the first release and saves. The second has each of `edits` made to it.
    fn new(first: &str, commands: &[&str], edits: &[(&str, &str)]) -> Upgrade {
        let first = format!("story \"Test\" {{ start: hall; release: 1 }}{HEAD}{first}\n// end");
        let project = Project::story(&first);
        project.build();
        let played =
            project.play_file("story.advi", &[commands, &["save old"]].concat()).says("Saved");
        assert!(!played.stdout.contains(".adv:"), "{}", played.stdout);
        let second =
            edits.iter().fold(first.replace("release: 1", "release: 2"), |source, (old, new)| {
                assert!(source.contains(old), "no {old:?} to edit");
                source.replace(old, new)
            });
        project.write("story.adv", second);
        Upgrade(project)
    }

    #[track_caller]
    fn plays(self, script: &[(&str, &str)]) -> Upgrade {
        let commands: Vec<_> =
            ["restore old"].into_iter().chain(script.iter().map(|(command, _)| *command)).collect();
        let replies = self.0.play(&commands).succeeded().replies();
        for ((command, expected), reply) in script.iter().zip(&replies[2..]) {
            let holds = expected
                .strip_prefix('!')
                .map_or(reply.contains(expected), |unwanted| !reply.contains(unwanted));
            assert!(holds, "{command}: expected {expected:?} in {replies:#?}");
        }
        self
    }

    fn compare(&self) -> Run {
        self.0.run(&["check", "--against", "story.advi"])
    }

    #[track_caller]
    fn loses_nothing(self) {
        self.compare().succeeded();
    }

    #[track_caller]
    fn loses(self, reports: &[&str]) {
        reports.iter().fold(self.compare().exited(1), |run, report| run.says(report));
    }
}

const LAMP: &str = r#"
object lamp "lamp" in hall { is portable, switchable; description: "It is dul."; var oil = 5 }
object rug "rug" in hall { is portable }
var rubs = 0
command "buff" { lamp.oil -= 1; rubs += 1; say "Oil {lamp.oil}, rubs {rubs}." }
"#;

#[test]
fn progress_is_kept_and_what_was_untouched_follows_the_source() {
    let new = "object aaa \"anvil\" in loft\nflag aardvark\nvar able = 9\nextend Thing { var age = 1 }\n// end";
    let edits = [("dul.", "dull."), ("\"rug\" in hall", "\"rug\" in loft"), ("// end", new)];
    Upgrade::new(LAMP, &["take lamp", "turn on lamp", "buff", "north"], &edits)
        .plays(&[
            ("look", "anvil"),
            ("look", "rug"),
            ("x lamp", "dull."),
            ("turn on lamp", "already"),
            ("buff", "Oil 3, rubs 2."),
        ])
        .loses_nothing();
}

#[test]
fn a_vessel_that_was_left_alone_follows_the_source() {
    let cellar = r#"
liquid wine "wine" { drinkable: true }
liquid ale "ale"
object cask: Vessel "cask" in hall { holds: wine; volume: 9 }
object keg: Vessel "keg" in hall { holds: wine; volume: 9 }"#;
    Upgrade::new(cellar, &["drink from keg"], &[("holds: wine", "holds: ale")]).plays(&[
        ("x ale", "The cask holds 9 measures of ale."),
        ("x wine", "The keg holds 8 measures of wine."),
    ]);
}

#[test]
fn what_holds_a_thing_and_how_are_kept_together() {
    let things = r#"
object hat "hat" carried by player { is portable, wearable }
object desk "desk" in hall { is surface }
object shelf "shelf" in hall { is surface }
object cup "cup" on desk { is portable }"#;
    let edits = [("\"hat\" carried by player", "\"hat\" in loft"), ("on desk", "in loft")];
    Upgrade::new(things, &["wear hat", "put cup on shelf"], &edits)
        .plays(&[("i", "wearing a hat"), ("find cup", "The cup is on the shelf.")]);
}

#[test]
fn a_scene_and_a_dial_in_progress_follow_the_source() {
    let story = r#"
scene rain "rain" { beginsWhen: true; lasts: 4; when ends "It clears." }
scene wind "wind" { beginsWhen: true; when ends "It drops." }
object dial: Dial "dial" in hall { combination: 1, 2, 3, 4; when accepted "Clunk." }"#;
    let edits = [
        (" lasts: 4;", ""),
        ("when ends \"It drops", "lasts: 2; when ends \"It drops"),
        (", 3, 4", ""),
    ];
    Upgrade::new(story, &["set dial to 1 2 3"], &edits).plays(&[
        ("set dial to 1 2", "Clunk."),
        ("z", "It drops."),
        ("z", "!It clears."),
        ("z", "!It clears."),
    ]);
}

#[test]
fn a_new_synonym_loses_nothing_and_a_renamed_giver_does_not_pay_twice() {
    let story = r#"
object gem "gem" in hall { is portable; afterTake { award(5, "the gem") } }
command "dig" "Dust.""#;
    let edits = [
        ("object gem", "rename gem -> ruby\nobject ruby"),
        ("the gem", "the ruby"),
        ("\"dig\"", "\"dig\", \"delve\""),
    ];
    Upgrade::new(story, &["take gem", "dig"], &edits)
        .plays(&[("drop gem", "put down"), ("take gem", "!gained")])
        .loses_nothing();
}

#[test]
fn what_was_removed_is_dropped() {
    let edits = [("object rug \"rug\" in hall { is portable }", ""), ("rubs", "strokes")];
    Upgrade::new(LAMP, &["take all", "buff"], &edits)
        .plays(&[("i", "lamp"), ("i", "!rug"), ("buff", "Oil 3, strokes 1.")])
        .loses(&["`rug` is gone", "the variable `rubs` is gone"]);
}

#[test]
fn what_changed_type_returns_to_its_start() {
    let edits = [("var rubs = 0", "var rubs = \"x\""), ("rubs += 1", "rubs = rubs + \"y\"")];
    Upgrade::new(LAMP, &["buff"], &edits)
        .plays(&[("buff", "Oil 3, rubs xy.")])
        .loses(&["`rubs` cannot hold"]);
}

#[test]
fn a_variable_may_become_optional_or_move_to_a_kind() {
    let edits = [
        ("var rubs = 0", "var rubs: Int? = none"),
        ("rubs += 1", "rubs = (rubs ?? 0) + 1"),
        ("{rubs}", "{rubs ?? 0}"),
        ("; var oil = 5", ""),
        ("object lamp", "kind Light { var oil = 5 }\nobject lamp: Light"),
    ];
    Upgrade::new(LAMP, &["buff"], &edits).plays(&[("buff", "Oil 3, rubs 2.")]).loses_nothing();
}

const BOXES: &str = r#"
object shelf "shelf" in hall { is surface }
object chest "chest" in hall { is portable, container, open }
object pouch "pouch" in hall { is portable, container, open }
object coin "coin" in loft { is portable }
command "vanish" { remove(chest); say "Gone." }
"#;
const FILL: [&str; 5] = ["north", "take coin", "south", "put coin in pouch", "put pouch in chest"];
const NO_CHEST: [(&str, &str); 2] = [
    ("object chest \"chest\" in hall { is portable, container, open }", ""),
    ("remove(chest); ", ""),
];

#[test]
fn what_was_in_a_removed_thing_is_where_that_was() {
    Upgrade::new(BOXES, &FILL, &NO_CHEST).plays(&[("look", "pouch"), ("look in pouch", "coin")]);
    Upgrade::new(BOXES, &[&FILL[..], &["take chest", "north"]].concat(), &NO_CHEST)
        .plays(&[("i", "pouch"), ("drop pouch", "You ")]);
    Upgrade::new(BOXES, &[&FILL[..], &["put chest on shelf"]].concat(), &NO_CHEST)
        .plays(&[("x shelf", "pouch")]);
    Upgrade::new(BOXES, &[&FILL[..], &["vanish"]].concat(), &NO_CHEST).plays(&[("look", "!pouch")]);
}

#[test]
fn a_removed_room_gives_up_the_player_and_its_things() {
    let edits = [
        ("exit north <-> loft", ""),
        ("room loft \"Loft\" { }", ""),
        ("\"coin\" in loft", "\"coin\""),
        ("\"pouch\" in hall", "\"pouch\""),
    ];
    Upgrade::new(BOXES, &["take pouch", "north", "take coin", "drop pouch"], &edits)
        .plays(&[("look", "Hall"), ("look", "pouch"), ("i", "coin")])
        .loses(&["`loft` is gone"]);
}

#[test]
fn a_thing_is_never_restored_into_itself() {
    Upgrade::new(BOXES, &["put pouch in chest"], &[("\"chest\" in hall", "\"chest\" in pouch")])
        .plays(&[("take pouch", "You take"), ("look in pouch", "chest")]);
}

const NAMES: &str = r#"
enum Mood { calm, cross, sad }
record Note { about: Thing; words: Text }
flag petted
kind Beast { var mood: Mood = calm; var meals = 0; timer nap { say "It wakes." } }
object cat: Beast "tabby" in hall { scenery "collar" "Red." }
var notes: [Note] = []
var feelings: [Mood: Int] = [:]
command "fuss" {
  cat.petted = true; cat.mood = Mood.cross; cat.meals += 2; cat.nap.start(2)
  notes.add(Note(cat, "purred")); feelings[Mood.cross] = 4; feelings[Mood.sad] = 5
  say "{cycle}First.{or}Second.{end}"
}
command "report" {
  say "{if cat.petted}Fussed{end} {cat.mood} {cat.meals} {feelings[Mood.cross] ?? 0} {feelings.count}."
  for note in notes { say "{The note.about} {note.words}." }
}
"#;

#[test]
fn renames_carry_everything_over() {
    let renames = "rename cat -> puss\nrename Beast -> Pet\nrename Beast.meals -> Pet.dinners\nrename petted -> stroked
        rename notes -> diary\nrename Mood -> Temper\nrename Mood.cross -> Temper.angry\nrename Note -> Memo
        rename Note.words -> Memo.remark";
    let names = [
        ("cat", "puss"),
        ("Beast", "Pet"),
        ("meals", "dinners"),
        ("petted", "stroked"),
        ("notes", "diary"),
    ];
    let types = [
        ("Mood", "Temper"),
        ("cross", "angry"),
        ("Note", "Memo"),
        ("words", "remark"),
        ("// end", renames),
    ];
    Upgrade::new(NAMES, &["fuss"], &[&names[..], &types].concat())
        .plays(&[
            ("report", "Fussed angry 2 4 2.\n\nThe tabby purred."),
            ("wait", "It wakes."),
            ("fuss", "Second."),
        ])
        .loses_nothing();
}

#[test]
fn cases_and_fields_go_by_name() {
    let edits = [
        ("calm, cross, sad", "sad, glad, cross, calm"),
        ("{ about: Thing; words: Text }", "{ about: Thing; words: Text; page: Int = 1 }"),
    ];
    Upgrade::new(NAMES, &["fuss"], &edits)
        .plays(&[("report", "Fussed cross 2 4 2.\n\nThe tabby purred.")])
        .loses_nothing();
}

#[test]
fn a_collection_does_without_what_was_removed() {
    let edits = [(", sad", ""), ("; feelings[Mood.sad] = 5", "")];
    Upgrade::new(NAMES, &["fuss"], &edits)
        .plays(&[("report", "cross 2 4 1.")])
        .loses(&["the case `Mood.sad` is gone"]);
    Upgrade::new(NAMES, &["fuss"], &[("cat", "puss")])
        .plays(&[("report", "!purred"), ("wait", "!wakes")])
        .loses(&["`cat` is gone"]);
    Upgrade::new(NAMES, &["fuss"], &[("petted", "stroked")])
        .plays(&[("report", "!Fussed")])
        .loses(&["the flag `petted` is gone"]);
}

#[test]
fn a_new_timer_starts_and_a_stopped_one_stays_stopped() {
    let first = "extend hall { timer drip every turn { say \"Drip.\" } }\ncommand \"plug\" { hall.drip.stop(); say \"Done.\" }";
    Upgrade::new(
        first,
        &["plug"],
        &[("// end", "object clock \"clock\" in hall { every turn \"Tick.\" }")],
    )
    .plays(&[("wait", "Tick."), ("wait", "!Drip.")])
    .loses_nothing();
}

#[test]
fn upgrade_code_runs_only_for_a_save_from_an_earlier_release() {
    let code = "release: 2; when upgraded { rubs += 100 * from } }";
    Upgrade::new(LAMP, &["buff"], &[("release: 2 }", code)]).plays(&[
        ("buff", "rubs 102."),
        ("save new", "Saved"),
        ("restore new", "Hall"),
        ("buff", "rubs 103."),
    ]);
}

#[test]
fn a_fault_in_upgrade_code_leaves_the_game_in_progress() {
    let code = "release: 2; when upgraded { rubs = rubs / (from - 1) } }";
    Upgrade::new(LAMP, &["buff", "buff"], &[("release: 2 }", code)])
        .plays(&[("buff", "Oil 4, rubs 1.")]);
}

#[test]
fn changing_the_title_without_an_ifid_strands_every_save() {
    Upgrade::new(LAMP, &["buff"], &[("\"Test\"", "\"Toast\"")])
        .plays(&[("buff", "rubs 1.")])
        .loses(&["are refused"]);
}

#[test]
fn a_reworded_award_is_not_paid_again() {
    let ring = r#"object ring "ring" in hall { is portable; afterTake { award(5, "the rnig") } }"#;
    Upgrade::new(ring, &["take ring"], &[("rnig", "ring")])
        .plays(&[
            ("drop ring. take ring", "!gained"),
            ("full score", "the ring"),
            ("score", "5 out of 5"),
        ])
        .loses_nothing();
}

#[test]
fn renamed_timers_keep_running() {
    let timers = r#"
object keg "keg" in hall { timer fuse { say "Boom." } }
timer bomb { say "Bang." }
command "arm" { keg.fuse.start(2); bomb.start(2) }
"#;
    let renames = "rename keg.fuse -> keg.wick\nrename bomb -> charge";
    Upgrade::new(timers, &["arm"], &[("fuse", "wick"), ("bomb", "charge"), ("// end", renames)])
        .plays(&[("z. z", "Boom."), ("undo", ""), ("z. z", "Bang.")])
        .loses_nothing();
}

#[test]
fn a_renamed_verb_takes_its_rules_along() {
    let story = r#"
flag taut
verb wind "Turn up" { syntax "coil <target>"; sets taut; report "Coiled." }
command "relax" { clock.taut = false; mouse.taut = false }
kind Toy { afterWind "{once}It stirs.{else}It whirrs.{end}" }
object clock "clock" in hall { accepts wind once }
object mouse: Toy "mouse" in hall { accepts wind }
"#;
    let edits =
        [("wind", "crank"), ("Wind", "Crank"), ("// end", "rename verbs.wind -> verbs.crank")];
    Upgrade::new(story, &["coil clock", "coil mouse", "relax"], &edits)
        .plays(&[("coil clock", "!Coiled"), ("coil mouse", "It whirrs.")])
        .loses_nothing();
}

#[test]
fn a_question_that_was_removed_no_longer_insists() {
    let question = r#"remark tea "Tea?" { insists: true; yes "Good."; no "Oh." }"#;
    let story = format!(
        r#"object ann: Actor "Ann" in hall {{ choice "Nice day." "It is."; {question} }}
command "linger" {{ let _ = ann.bringUp(tea) }}"#
    );
    Upgrade::new(&story, &["linger"], &[(question, ""), ("let _ = ann.bringUp(tea)", "")])
        .plays(&[("wait", "a moment")]);
}

#[test]
fn a_renamed_room_takes_its_exits_along() {
    Upgrade::new("", &["n"], &[("hall", "lobby"), ("// end", "rename hall -> lobby")])
        .plays(&[("go back", "Hall")])
        .loses_nothing();
}

#[test]
fn a_reworded_hint_with_no_id_is_reported() {
    Upgrade::new(r#"hint "How to pya?" { clue "Coins." }"#, &["hint"], &[("pya", "pay")])
        .loses(&["pya"]);
}

#[test]
fn a_save_may_be_named_like_an_article() {
    Upgrade::new("", &["n", "save a"], &[]).plays(&[("restore a", "Restored a")]);
}
