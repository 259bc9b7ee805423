//! Playing in a real pseudo-terminal, read through a terminal emulator.

use std::io::Write;
use std::process::Child;
use std::sync::mpsc::Receiver;

use pty_process::blocking::{Command, Pty};

use crate::STORY;
use crate::live::{PATIENCE, listen};
use crate::support::{HALL, Project};

const ROWS: u16 = 20;
const COLUMNS: u16 = 40;
const CTRL_C: &str = "\u{3}";
const CTRL_D: &str = "\u{4}";
const UP: &str = "\u{1b}[A";

/// Plays, and succeeds only if the terminal's modes are afterwards as they were.
const RESTORED: &str = r#"modes=$(stty -g) && "$0" play "$@" && [ "$modes" = "$(stty -g)" ]"#;

struct Terminal {
    pty: Pty,
    child: Child,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    raw: Vec<u8>,
}

impl Terminal {
    fn play(project: &Project, options: &[&str], variables: &[(&str, &str)]) -> Terminal {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(ROWS, COLUMNS)).unwrap();
        let command =
            Command::new("sh").args(["-c", RESTORED, env!("CARGO_BIN_EXE_advc")]).args(options);
        let command = command
            .current_dir(project.path(""))
            .env_clear()
            .env("TERM", "xterm")
            .env("PATH", std::env::var_os("PATH").unwrap());
        let command = command.env("HOME", project.path(".home")).envs(variables.iter().copied());
        let child = command.spawn(pts).unwrap();
        let reader = std::os::fd::AsFd::as_fd(&pty).try_clone_to_owned().unwrap();
        let output = listen(std::fs::File::from(reader));
        Terminal {
            pty,
            child,
            output,
            emulator: vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0),
            raw: Vec::new(),
        }
    }

    fn screen(&self) -> String {
        self.emulator.screen().contents()
    }

    fn cursor_line(&self) -> String {
        let screen = self.emulator.screen();
        let row = screen.rows(0, COLUMNS).nth(screen.cursor_position().0.into());
        row.unwrap().trim_end().to_owned()
    }

    #[track_caller]
    fn wait(&mut self, done: impl Fn(&Terminal) -> bool) {
        while !done(self) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else { panic!("{}", self.screen()) };
            self.emulator.process(&bytes);
            self.raw.extend(bytes);
        }
    }

    /// Types, and waits for `expected` and then for an empty prompt.
    #[track_caller]
    fn expect(&mut self, keys: &str, expected: &str) {
        self.press(keys);
        self.wait(|it| it.screen().contains(expected) && it.cursor_line() == ">");
    }

    fn press(&mut self, keys: &str) {
        self.pty.write_all(keys.as_bytes()).unwrap();
    }

    fn leave(mut self, keys: &str) -> Terminal {
        self.press(keys);
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.emulator.process(&bytes);
        }
        assert!(self.child.wait().unwrap().success());
        self
    }

    fn has_cell(&self, test: fn(&vt100::Cell) -> bool) -> bool {
        let screen = self.emulator.screen();
        (0..ROWS).any(|row| (0..COLUMNS).any(|column| screen.cell(row, column).is_some_and(test)))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn started(project: &Project) -> Terminal {
    let mut terminal = Terminal::play(project, &[], &[]);
    terminal.expect("", "A rope hangs here.");
    terminal
}

#[test]
fn lines_can_be_edited_recalled_and_pasted() {
    let project = Project::story(STORY);
    let mut terminal = started(&project);
    terminal.expect("eal\u{1}p\r", "Peal number 1.");
    terminal.expect(&format!("{UP}\r"), "Peal number 2.");
    terminal.expect("peal\rpeal\r", "Peal number 4.");
}

#[test]
fn completion_offers_only_what_is_in_view() {
    let project = Project::story(STORY);
    let mut terminal = started(&project);
    terminal.press("exami\tpastr\tzir\t exami\t. exami\t!");
    terminal.wait(|it| it.cursor_line().ends_with('!'));
    assert_eq!(terminal.cursor_line(), "> examine pastry zir exami. examine !");
}

#[test]
fn the_status_line_follows_the_game_and_leaves_no_trace() {
    let project = Project::story(STORY);
    let mut terminal = started(&project);
    terminal.expect("up\r", "Pigeons");
    terminal.wait(|it| it.screen().lines().last().unwrap().starts_with(" Belfry"));
    assert!(!terminal.screen().contains(" Hall "), "{}", terminal.screen());
    assert!(terminal.has_cell(vt100::Cell::inverse) && terminal.has_cell(vt100::Cell::bold));
    assert!(!terminal.leave(CTRL_C).has_cell(vt100::Cell::inverse));
}

#[test]
fn no_color_turns_styles_off() {
    let project = Project::story(STORY);
    let mut terminal = Terminal::play(&project, &[], &[("NO_COLOR", "1")]);
    terminal.expect("", "\n Hall");
    assert!(!terminal.has_cell(|cell| cell.bold() || cell.inverse()));
}

#[test]
fn text_wraps_between_words_by_display_width() {
    let project = Project::story(&HALL.replace("Bare.", &"灯台守 été ".repeat(7)));
    let mut terminal = Terminal::play(&project, &[], &[]);
    terminal.expect(
        "",
        "\n灯台守 été 灯台守 été 灯台守 été 灯台守\nété 灯台守 été 灯台守 été 灯台守 été\n",
    );
}

#[test]
fn long_text_waits_for_a_key() {
    let source =
        format!("{STORY}command \"recite\" {{ for n in 1 to 12 {{ say \"Verse {{n}}.\" }} }}");
    let project = Project::story(&source);
    let mut terminal = started(&project);
    terminal.press("recite\r");
    terminal.wait(|it| {
        it.screen().contains("Verse 8.") && !["", "Verse 8."].contains(&&*it.cursor_line())
    });
    assert!(terminal.screen().contains("Verse 1.") && !terminal.screen().contains("Verse 12."));
    terminal.expect(" ", "Verse 12.");
}

#[test]
fn plain_mode_sends_no_control_sequence() {
    let project = Project::story(STORY);
    let mut terminal = Terminal::play(&project, &["--plain"], &[]);
    terminal.expect("", "A rope hangs here.");
    terminal.expect("peal\r", "Peal number 1.");
    assert!(!terminal.raw.contains(&0x1b));
    terminal.leave(CTRL_D);
}

fn offered(project: &Project) -> Terminal {
    let mut terminal = Terminal::play(project, &[], &[]);
    terminal.expect("", "?");
    assert!(!terminal.screen().contains("It is noon."));
    terminal
}

#[test]
fn leaving_loses_nothing() {
    for keys in [CTRL_C, CTRL_D, "quit\r"] {
        let project = Project::story(STORY);
        let mut terminal = started(&project);
        terminal.expect("peal\r", "Peal number 1.");
        terminal.leave(keys);
        assert_eq!(project.play(&["peal"]).replies()[1], "Peal number 1.", "a pipe starts afresh");

        let mut terminal = offered(&project);
        terminal.expect("yes\r", "A rope hangs here.");
        terminal.expect("peal\r", "Peal number 2.");
    }
}

/// The one save that has been set aside, played on from with a command.
fn set_aside(project: &Project, command: &str) -> String {
    let mut files = walkdir::WalkDir::new(project.path(".home")).into_iter().flatten();
    let old = files.find(|file| file.path().to_string_lossy().ends_with(".old.advs"));
    project.write("old.advs", std::fs::read(old.unwrap().path()).unwrap());
    project.play(&["restore old", command]).replies().remove(2)
}

#[test]
fn a_second_terminal_keeps_the_game_that_it_writes_over() {
    let project = Project::story(STORY);
    let (mut first, second) = (started(&project), started(&project));
    first.expect("peal\r", "Peal number 1.");
    first.leave(CTRL_D);
    second.leave("quit\r");
    assert_eq!(set_aside(&project, "peal"), "Peal number 2.");
}

#[test]
fn a_game_whose_upgrade_faults_is_kept_and_not_resumed() {
    let project = Project::story(STORY);
    let mut terminal = started(&project);
    terminal.expect("peal\r", "Peal number 1.");
    terminal.leave(CTRL_D);
    let faulty = "\nvar zero = 0\nextend story { when restored { zero = 1 / zero } }";
    project.write("story.adv", format!("{STORY}{faulty}"));
    let mut terminal = offered(&project);
    terminal.expect("yes\r", "cannot resume");
    terminal.expect("peal\r", "Peal number 1.");
    project.write("story.adv", STORY);
    assert_eq!(set_aside(&project, "peal"), "Peal number 2.");
}

#[test]
fn the_offer_to_resume_can_be_declined() {
    let project = Project::story(STORY);
    started(&project).expect("peal\r", "Peal number 1.");
    let mut terminal = offered(&project);
    terminal.expect("no\r", "It is noon.");
    terminal.expect("peal\r", "Peal number 1.");
}

#[test]
fn a_command_does_not_decline_the_offer_to_resume() {
    let project = Project::story(STORY);
    started(&project).expect("peal\r", "Peal number 1.");
    offered(&project).expect("look\ryes\rpeal\r", "Peal number 2.");
}

#[test]
fn a_game_that_was_won_is_not_offered() {
    let project = Project::story(STORY);
    let mut terminal = started(&project);
    terminal.expect("peal\r", "Peal number 1.");
    terminal.expect("retire\r", "Well rung.");
    terminal.leave(CTRL_D);
    started(&project);
}

#[test]
fn a_data_folder_that_cannot_be_written_is_reported_and_play_goes_on() {
    let project = Project::story(STORY).with(".home", "a file");
    let mut terminal = started(&project);
    terminal.expect("peal\r", "cannot keep the game");
    terminal.expect("peal\r", "Peal number 2.");
}
