//! `advc build` and `advc check`.

use crate::STORY;
use crate::support::Project;

#[test]
fn an_image_plays_without_its_source() {
    let image = Project::story(STORY).build();
    let elsewhere = Project::empty().with("game.advi", image);
    elsewhere.play_file("game.advi", &["peal"]).succeeded().says("Peal number 1.");
}

#[test]
fn the_image_does_not_depend_on_where_the_story_is() {
    let project = Project::empty().with("deep/tale/story.adv", STORY);
    project.run(&["build", "deep/tale"]).succeeded().says("tale.advi");
    project.run(&["build", "deep/tale/story.adv"]).succeeded();
    let expected = Project::story(STORY).build();
    assert!(project.read("deep/tale/tale.advi") == expected);
    assert!(project.read("deep/tale/story.advi") == expected);
}

#[test]
fn check_writes_nothing() {
    let project = Project::story(STORY);
    project.check().succeeded();
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 1);
}

#[test]
fn a_failed_build_leaves_the_old_image() {
    let project = Project::story(STORY);
    let old = project.build();
    project.write("story.adv", STORY.replace("start: hall", "start: hal"));
    project.run(&["build", "-o", "story.advi"]).exited(1);
    assert!(project.read("story.advi") == old);
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[test]
fn source_is_never_overwritten() {
    let project = Project::story(STORY);
    project.run(&["build", "-o", "story.adv"]).exited(2).says("source");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("story.adv", project.path("link.advi")).unwrap();
        project.run(&["build", "-o", "link.advi"]).exited(2);
    }
    assert_eq!(project.text("story.adv"), STORY);
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let project = Project::story(STORY).with("folder/note.txt", "");
    project.run(&["build", "-o", "nowhere/a.advi"]).exited(2).says("cannot write nowhere/a.advi");
    project.run(&["build", "-o", "folder"]).exited(2).says("not an ordinary file");
}

#[test]
fn a_damaged_image_is_refused() {
    let project = Project::story(STORY);
    let image = project.build();
    project.write("story.advi", &image[..image.len() / 2]);
    project.play_file("story.advi", &[]).exited(1).says("cannot load story.advi");
}

#[test]
fn warnings_fail_only_when_denied() {
    let project =
        Project::story(&format!("{STORY}room attic \"Attic\" {{ description: \"Far.\" }}"));
    project.check().succeeded().says("warning");
    project.run(&["build", "--deny-warnings", "-o", "story.advi"]).exited(1);
    assert!(!project.path("story.advi").exists());
}

#[test]
fn check_against_tells_what_a_player_would_lose() {
    let project = Project::story(STORY);
    project.build();
    project.write("story.adv", STORY.replace("Pigeons", "Doves"));
    project.run(&["check", "--against", "story.advi"]).succeeded();
    project.write("story.adv", STORY.replace("peals", "chimes"));
    project.run(&["check", "--against", "story.advi"]).exited(1).says("peals");
    let json = project.run(&["check", "--against", "story.advi", "--format", "json"]).exited(1);
    assert!(json.stdout.lines().any(|line| line.starts_with('{') && line.contains("peals")));
}
