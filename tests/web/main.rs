//! What `advc build --web` writes and refuses. The tests that play the page are in `web/tests/`.

#[path = "../support/mod.rs"]
mod support;

use support::{Project, repository};

const SQUARE: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\"/>";

fn story(settings: &str, declarations: &str) -> String {
    format!("story \"Test\" {{\nstart: hall\n{settings}\n}}\nroom hall \"Hall\"\n{declarations}\n")
}

/// A story in `tale/`, with a file beside that folder which it must not be able to take.
fn tale(settings: &str, declarations: &str) -> Project {
    let project = Project::empty().with("tale/story.adv", story(settings, declarations));
    project.with("tale/art/a.svg", SQUARE).with("tale/b.svg", SQUARE).with("private.svg", SQUARE)
}

fn picture(file: &str) -> String {
    format!("picture view {file:?} {{ alt: \"A view.\" }}")
}

#[track_caller]
fn assert_refused(project: &Project, reason: &str) {
    project.write("tale/tale.html", "the last good page");
    project.run(&["build", "--web", "tale"]).exited(1).says(reason);
    assert_eq!(project.text("tale/tale.html"), "the last good page");
}

#[test]
fn the_page_is_named_after_the_story_and_is_the_same_each_time() {
    let [first, second] = [(); 2].map(|()| {
        let project = tale("", &picture("art/a.svg"));
        project.run(&["build", "--web", "tale"]).succeeded().says("tale.html");
        assert!(!project.path("tale/tale.advi").exists());
        project.text("tale/tale.html")
    });
    assert!(first == second);
    assert!(first.contains("\"art/a.svg\":\"data:image/svg+xml;base64,"));
}

#[test]
fn cloak_of_darkness_fits_in_600_kb() {
    let (project, cloak) = (Project::empty(), repository("samples/cloak"));
    project.run(&["build", "--web", cloak.to_str().unwrap(), "-o", "cloak.html"]).succeeded();
    let size = project.read("cloak.html").len();
    assert!(size <= 600_000, "it takes {size} bytes");
}

#[test]
fn the_head_carries_the_title_and_the_ifid_as_text() {
    let ifid = "6B1F0C52-7D4E-4A39-9C85-2E60D1A7F3B4";
    let source = story(&format!("ifid: \"{ifid}\""), "").replace("Test", "</script><b>&");
    let project = Project::story(&source);
    project.run(&["build", "--web", "-o", "page.html"]).succeeded();
    let page = project.text("page.html");
    let (head, _) = page.split_once("</head>").unwrap();
    assert!(head.contains("<title>&lt;/script&gt;&lt;b&gt;&amp;</title>"));
    assert!(head.contains(&format!("<meta property=\"ifiction:ifid\" content=\"{ifid}\">")));
    assert!(!page.contains("<b>"));
}

#[test]
fn an_image_holds_none_of_the_rules_for_a_page() {
    let image = Project::story(&story("", "")).build();
    let has = |name: &[u8]| image.windows(name.len()).any(|window| window == name);
    assert!(has(b"beginPlay") && !has(b"pageView"));
}

#[test]
fn a_file_cannot_be_outside_the_folder() {
    let absolute = tale("", "");
    let path = absolute.path("private.svg");
    absolute.write("tale/more.adv", picture(path.to_str().unwrap()));
    let sheet = tale("styleSheet: \"../private.css\"", "").with("private.css", "");
    let climbing = ["../private.svg", "art/../../private.svg"].map(|file| tale("", &picture(file)));
    for project in climbing.iter().chain([&absolute, &sheet]) {
        assert_refused(project, "outside the story's folder");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_within_the_folder() {
    let linked = |target| {
        let project = tale("", &picture("link.svg"));
        std::os::unix::fs::symlink(target, project.path("tale/link.svg")).unwrap();
        project
    };
    assert_refused(&linked("../private.svg"), "outside the story's folder");
    linked("art/a.svg").run(&["build", "--web", "tale"]).succeeded();
}

#[test]
fn a_file_that_a_page_cannot_use_is_refused() {
    assert_refused(&tale("", &picture("lost.png")), "\"lost.png\" cannot be read");
    assert_refused(&tale("", &picture("story.adv")), "does not end in .png");
    assert_refused(&tale("", "sound gong \"b.svg\" { alt: \"Gong.\" }"), "does not end in .mp3");
    let folder = tale("", &picture("c.png")).with("tale/c.png/inner", "");
    assert_refused(&folder, "not an ordinary file");
    let huge = tale("", &picture("huge.png"));
    std::fs::File::create(huge.path("tale/huge.png")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_refused(&huge, "past 64 MiB");
}

#[test]
fn alt_text_is_required_and_must_tell_files_apart() {
    tale("", "picture view \"b.svg\"").run(&["check", "tale"]).exited(1).says("`alt`");
    assert_refused(&tale("", "picture view \"b.svg\" { alt: \" \" }"), "is empty");
    let twins = picture("b.svg") + "\n" + &picture("art/a.svg").replacen("view", "other", 1);
    assert_refused(&tale("", &twins), "the same `alt`");
}

#[test]
fn a_profile_can_bind_only_the_verbs_of_the_story() {
    let unknown = tale("input: mine", "profile mine { left: exmine }");
    unknown.run(&["check", "tale"]).exited(1).says("exmine");
    tale("input: mine", "profile mine { right: hall }").run(&["check", "tale"]).exited(1);
    let unlisted = tale("input: twoButtons; verbs: examine, take", "");
    assert_refused(&unlisted, "the verb \"Use\", which cannot be typed");
}

#[test]
fn the_default_name_replaces_only_an_earlier_build() {
    let project = tale("", "");
    project.run(&["build", "--web", "tale"]).succeeded();
    project.run(&["build", "--web", "tale"]).succeeded();
    project.write("tale/tale.html", "<h1>About my game</h1>");
    project.run(&["build", "--web", "tale"]).exited(2).says("-o");
    assert_eq!(project.text("tale/tale.html"), "<h1>About my game</h1>");
}
