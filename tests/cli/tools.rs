//! `advc new`, `inspect` and `completions`.

use crate::STORY;
use crate::support::Project;

fn ifid(project: &Project, story: &str) -> String {
    let summary = project.run(&["inspect", story]).succeeded().stdout;
    summary.lines().find_map(|line| line.strip_prefix("IFID")).unwrap().trim().to_owned()
}

#[test]
fn a_new_story_is_clean_tested_and_unique() {
    let project = Project::empty();
    project.run(&["new", "the-old {mill}"]).succeeded();
    project.run(&["check", "--deny-warnings", "the-old {mill}"]).succeeded();
    project.run(&["test", "the-old {mill}"]).succeeded().says("2 passed");
    project.play_file("the-old {mill}", &[]).says("The Old Mill");
    assert!(project.text("the-old {mill}/.github/workflows/test.yml").contains("advc test"));

    project.run(&["new", "second"]).succeeded();
    let second = ifid(&project, "second");
    assert!(second.len() == 36 && second != ifid(&project, "the-old {mill}"));
    project.run(&["build", "second"]).succeeded();
    let image = project.read("second/second.advi");
    assert!(String::from_utf8_lossy(&image).contains(&format!("UUID://{second}//")));
}

#[test]
fn new_overwrites_nothing() {
    let project = Project::empty().with(".gitignore", "mine");
    project.run(&["new", "."]).succeeded();
    let story = project.text("story.adv");
    project.run(&["new", "."]).exited(2).says("story.adv");
    assert_eq!((project.text("story.adv"), project.text(".gitignore")), (story, "mine".into()));
}

#[test]
fn inspect_shows_metadata_sizes_and_code() {
    let project = Project::story(STORY);
    project.build();
    let summary = project.run(&["inspect", "story.advi"]).succeeded();
    let summary = summary.says("Bell Tower").says("A. Writer").says("total").stdout;
    let listing = project.run(&["inspect", "story.advi", "--code"]).succeeded().says("Peal number");
    assert!(listing.stdout.starts_with(&summary) && !summary.contains("Peal number"));
}

#[test]
fn the_ifiction_record_keeps_a_title_as_text() {
    let ifid = "ifid: \"8A2B6C1E-5D4F-4A3B-9C7D-0E1F2A3B4C5D\"; start:";
    let source = STORY.replace("Bell Tower", "Bells & <Whistles>");
    Project::story(&source).run(&["inspect", "--ifiction"]).exited(1).says("ifid: \"");
    let record = Project::story(&source.replace("start:", ifid)).run(&["inspect", "--ifiction"]);
    record
        .succeeded()
        .says("<title>Bells &amp; &lt;Whistles&gt;</title>")
        .says("<ifid>8A2B6C1E-5D4F-4A3B-9C7D-0E1F2A3B4C5D</ifid>");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Project::empty().run(&["completions", shell]).succeeded().says("deny-warnings");
    }
}
