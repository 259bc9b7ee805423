//! Files from earlier versions of advc, which every later one must open. They are never regenerated.

use crate::APIARY;
use crate::support::{Project, repository};

fn assert_restores(story: &str) {
    let fixture = |name: &str| std::fs::read(repository("tests/fixtures").join(name)).unwrap();
    let project = Project::story(APIARY)
        .with("old.advi", fixture("apiary-1.advi"))
        .with("old.advs", fixture("apiary-1.advs"));
    let run =
        project.play_file(story, &["restore old", "ledger", "examine heather jar", "inventory"]);
    let run = run
        .succeeded()
        .says("3 ounces from the white hive on turn 3.")
        .says("Labelled heather 1 times.");
    run.says("The straw hive stung you").says("a heather jar").says("The smoker goes out.");
}

#[test]
fn the_first_image_plays_its_save() {
    assert_restores("old.advi");
}

#[test]
fn the_first_save_restores_under_the_present_library() {
    assert_restores("story.adv");
}
