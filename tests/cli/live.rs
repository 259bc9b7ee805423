//! A game driven one line at a time, as regtest.py and `--watch` need.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::STORY;
use crate::support::Project;

/// Only a test that is failing waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Passes on a stream's bytes, so that they can be awaited with a time limit.
pub fn listen(stream: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut stream = BufReader::new(stream);
        while let Ok(bytes @ [_, ..]) = stream.fill_buf().map(<[u8]>::to_vec).as_deref() {
            stream.consume(bytes.len());
            if sender.send(bytes.to_vec()).is_err() {
                break;
            }
        }
    });
    receiver
}

fn read_until(stream: &Receiver<Vec<u8>>, sought: &str) -> String {
    let mut bytes = Vec::new();
    loop {
        let text = String::from_utf8_lossy(&bytes).into_owned();
        if text.contains(sought) {
            return text;
        }
        bytes.extend(
            stream.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {sought:?} in {text}")),
        );
    }
}

struct Game {
    child: Child,
    output: Receiver<Vec<u8>>,
    notices: Receiver<Vec<u8>>,
}

impl Game {
    fn start(project: &Project, arguments: &[&str]) -> Game {
        let mut command = project.command(arguments);
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let (output, notices) =
            (listen(child.stdout.take().unwrap()), listen(child.stderr.take().unwrap()));
        assert!(read_until(&output, "\n>").ends_with("\n>"));
        Game { child, output, notices }
    }

    #[track_caller]
    fn expect(&mut self, command: &str, expected: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{command}").unwrap();
        let reply = read_until(&self.output, "\n>");
        assert!(reply.contains(expected) && reply.ends_with("\n>"), "{reply}");
    }

    fn finish(mut self) {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success());
    }
}

#[test]
fn each_prompt_is_flushed_before_the_game_waits() {
    let project = Project::story(STORY);
    let mut game = Game::start(&project, &["play"]);
    game.expect("peal", "Peal number 1.");
    game.expect("peal", "Peal number 2.");
    game.finish();
}

#[test]
fn watch_carries_the_state_into_each_new_build() {
    for story in [".", "story.adv"] {
        let project = Project::story(STORY);
        // As editors do it, so that the watcher never sees half a file.
        let save = |source: &str| {
            project.write(".draft", source);
            std::fs::rename(project.path(".draft"), project.path("story.adv")).unwrap();
        };
        let mut game = Game::start(&project, &["play", story, "--watch"]);
        game.expect("peal", "Peal number 1.");
        game.expect("up", "Pigeons");

        let edited = STORY.replace("Peal number", "Chime").replace("Pigeons", "Doves");
        let edited = edited.replace("Bell Tower", "Campanile");
        save(&edited);
        read_until(&game.notices, "Rebuilt");
        game.expect("peal", "Chime 2.");
        game.expect("look", "Doves");

        save(&edited.replace("start: hall", "start: hal"));
        assert!(read_until(&game.notices, "last good build").contains("story.adv:1:"));
        game.expect("peal", "Chime 3.");
        game.finish();
    }
}

#[test]
fn an_image_cannot_be_watched() {
    Project::empty().run(&["play", "story.advi", "--watch"]).exited(2).says("source");
}
