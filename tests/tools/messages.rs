use crate::support::{Project, repository};

const COMMANDS: &[&str] = &[
    "look",
    "inventory",
    "take all",
    "x me",
    "north",
    "open door",
    "sing",
    "help",
    "xyzzy",
    "drop all",
    "score",
    "undo",
];

fn tour() -> Project {
    let files = ["world.adv", "people.adv", "verbs.adv"];
    let read = |name: &str| std::fs::read(repository("samples/tour").join(name)).unwrap();
    files.iter().fold(Project::empty(), |project, name| project.with(name, read(name)))
}

#[test]
fn the_file_compiles_in_a_story_and_changes_nothing() {
    let project = tour();
    let before = project.play(COMMANDS).succeeded().stdout;
    project.run(&["messages", "-o", "messages.adv"]).succeeded();
    assert_eq!(project.play(COMMANDS).succeeded().stdout, before);
    project.run(&["fmt", "--check", "messages.adv"]).succeeded();
}

#[test]
fn rewording_the_file_rewords_the_game() {
    let project = tour();
    let messages = project.run(&["messages"]).succeeded().stdout;
    project.write("messages.adv", messages.replace("carrying", "lugging").replace("~take", "~nab"));
    project.play(&["take all", "inventory"]).succeeded().says("lugging").says("You nab");
}

#[test]
fn the_built_in_library_gives_the_same_file_as_its_source() {
    let library = repository("stdlib/library");
    let [built_in, read] = [&[][..], &["--library", library.to_str().unwrap()]]
        .map(|option| Project::empty().run(&[&["messages"], option].concat()).succeeded().stdout);
    assert_eq!(built_in, read);
}

#[test]
fn a_translation_is_never_overwritten() {
    let project = Project::empty().with("messages.adv", "// weeks of work");
    project.run(&["messages", "-o", "messages.adv"]).exited(2).says("exists");
    assert_eq!(project.text("messages.adv"), "// weeks of work");
}

#[test]
fn a_storys_own_names_do_not_capture_the_messages() {
    let own = "kind Link\nkind Liquid\nenum Relation { friend }\nvar turns = 7\nobject time \"time machine\"\nfn quoted(_words: Text) -> Text = \"\"";
    let project = tour().with("own.adv", own);
    let commands = [COMMANDS, &["frobnicate"]].concat();
    let before = project.play(&commands).succeeded().stdout;
    project.run(&["messages", "-o", "messages.adv"]).succeeded();
    assert_eq!(project.play(&commands).succeeded().stdout, before);
}
