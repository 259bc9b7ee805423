//! The library's stored code behaves as the library does when it is compiled from source.

use crate::support::{Project, repository};

const WORLD: &str = r#"
story "Twice" { start: hall }
room hall "Hall" { exit north <-> attic through door }
room attic "Attic" { is dark }
object door: Door "door" { resets after 2 }
object box "box" in hall { is container, openable }
object lamp "lamp" in box { is portable, lit }
"#;

const COMMANDS: &str = "x lamp\nopen box\ntake all\nnab lamp\ntake lamp with box\nx it\nn\ni\ndrop lamp\ns\nz\nscore\nhelp\n";

/// Each of these changes what some of the library's code compiles to.
const CHANGES: [&str; 8] = [
    "",
    "flag aardvark\nkind Aardvark { var a = 1; fn f() {} }\nobject aa: Aardvark \"aardvark\" in hall",
    "object rag \"{if self in player}held{else}loose{end} rag\" in hall { is portable }\nextend lamp { description: \"{once}New.{end} Lit.\" }",
    "replace message banner \"Another banner.\"\nreplace fn isShut(thing) -> Bool = false",
    "extend verb take { syntax \"nab <target>\"; report \"Nabbed.\" }",
    "extend verb take { syntax \"take <target> with <item>\" }",
    "extend Thing { when moved \"It moves.\" }\nextend Room { when entered \"In.\" }",
    "replace verb wait { syntax \"z\"; report \"Tick.\" }",
];

#[test]
fn stories_play_alike_either_way() {
    let library = repository("stdlib/library");
    let mut transcripts = Vec::new();
    for change in CHANGES {
        let project = Project::story(&format!("{WORLD}{change}"));
        let [stored, compiled] =
            [&[][..], &["--library", library.to_str().unwrap()]].map(|option| {
                project.run(&[&["build", "-o", "story.advi"], option].concat()).succeeded();
                project
                    .run_with(&["play", "story.advi", "--seed", "1"], COMMANDS)
                    .succeeded()
                    .stdout
            });
        assert_eq!(stored, compiled, "with {change}");
        assert!(!transcripts.contains(&stored), "{change} makes no difference to these commands");
        transcripts.push(stored);
    }
}
