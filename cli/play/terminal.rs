//! A capable terminal: line editing, completion, a status line and paging.

use std::cell::RefCell;
use std::io::{self, Write};

use advc_vm::game::Phrase;
use advc_vm::markup;
use anstream::{AutoStream, ColorChoice};
use anstyle::Effects;
use console::{Key, Term};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::history::MemHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, ExternalPrinter, Helper};

use super::disk::Disk;
use super::layout::Layout;
use super::{Notices, Screen};
use crate::problem::{Problem, Result};
use crate::session::Session;
use crate::text;

const PROMPT: &str = "> ";
const HISTORY: usize = 1000;

/// The rows that a page leaves for the command above it, and for the prompt and status line below.
const MARGIN_ROWS: usize = 5;

pub struct Terminal<'a> {
    editor: Editor<Assistant<'a>, MemHistory>,
    window: Window,
    session: &'a RefCell<Session<Disk>>,
    /// Whether Ctrl-C or Ctrl-D was pressed between pages.
    interrupted: bool,
}

#[derive(Clone)]
struct Window {
    term: Term,
    styled: bool,
}

impl Window {
    /// Measured each time, since the player may resize it.
    fn layout(&self) -> Layout {
        Layout::new(self.term.size().1.into(), self.styled)
    }
}

impl<'a> Terminal<'a> {
    pub fn new(session: &'a RefCell<Session<Disk>>) -> Result<Self> {
        let config = Config::builder()
            .max_history_size(HISTORY)
            .map_err(Problem::unusable)?
            .auto_add_history(true)
            // A list of choices would be printed over the status line.
            .completion_type(CompletionType::Circular)
            // So that each line of a pasted walkthrough is a command.
            .bracketed_paste(false)
            .build();
        let history = MemHistory::with_config(&config);
        let mut editor = Editor::with_history(config, history).map_err(Problem::unusable)?;
        let styled = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let window = Window { term: Term::stdout(), styled };
        editor.set_helper(Some(Assistant { session, window: window.clone() }));
        Ok(Terminal { editor, window, session, interrupted: false })
    }

    /// Waits for a key, and tells whether to go on pausing.
    fn pause(&mut self, more: &str) -> Result<bool> {
        let more = self.window.layout().paint(&markup::plain(more), Effects::INVERT);
        self.window.term.write_str(&more)?;
        let key = self.window.term.read_key_raw()?;
        self.window.term.clear_line()?;
        self.interrupted = matches!(key, Key::CtrlC | Key::Char('\u{4}'));
        Ok(!self.interrupted && key != Key::Escape)
    }
}

impl Screen for Terminal<'_> {
    fn show(&mut self, text: &str) -> Result {
        let text = self.window.layout().fill(text);
        let rows = usize::from(self.window.term.size().0);
        let lines: Vec<&str> = text.lines().collect();
        let mut paging = !self.interrupted;
        for (number, page) in lines.chunks(rows.saturating_sub(MARGIN_ROWS).max(2)).enumerate() {
            if number > 0 && paging {
                let more = self.session.borrow_mut().game.phrase(Phrase::More);
                paging = self.pause(&more)?;
            }
            writeln!(anstream::stdout(), "{}", page.join("\n"))?;
        }
        Ok(())
    }

    fn ask(&mut self, line: &mut String) -> Result<bool> {
        self.window.term.write_line("")?;
        if self.interrupted {
            return Ok(false);
        }
        match self.editor.readline(PROMPT) {
            Ok(typed) => *line = typed,
            Err(ReadlineError::Eof) => return Ok(false),
            Err(ReadlineError::Interrupted) => {
                // This is the one way out on which the editor leaves its hint on the screen.
                if let Some(status) = self.editor.helper().and_then(Assistant::status_line) {
                    self.window.term.clear_last_lines(status.0.matches('\n').count())?;
                }
                return Ok(false);
            }
            Err(error) => return Err(Problem::unusable(format!("cannot read a line: {error}"))),
        }
        text::compose(line);
        Ok(true)
    }

    fn warn(&mut self, problem: Problem) -> Result {
        Ok(self.window.term.write_line(&problem.notice())?)
    }

    fn close(&mut self) -> Result {
        Ok(io::stdout().flush()?)
    }

    fn notices(&mut self) -> Result<Notices> {
        let mut printer = self.editor.create_external_printer().map_err(Problem::unusable)?;
        Ok(Box::new(move |notice| drop(printer.print(notice))))
    }
}

/// Completes words, and keeps the status line under the line being typed.
struct Assistant<'a> {
    session: &'a RefCell<Session<Disk>>,
    window: Window,
}

impl Assistant<'_> {
    fn status_line(&self) -> Option<StatusLine> {
        let session = &mut *self.session.borrow_mut();
        let status = session.begun.then(|| session.game.status())?;
        let blank = status.left.is_empty() && status.right.is_empty();
        (!blank).then(|| StatusLine(format!("\n\n{}", self.window.layout().status(&status))))
    }
}

impl Completer for Assistant<'_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..at].trim_end_matches(char::is_alphanumeric).len();
        let words = self.session.borrow_mut().game.completions(&line[..at]);
        Ok((start, words.iter().map(|word| format!("{} ", markup::plain(word))).collect()))
    }
}

/// As a hint, the status line is erased by the editor, so it stays out of the scrollback and
/// leaves nothing to restore.
struct StatusLine(String);

impl Hint for StatusLine {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant<'_> {
    type Hint = StatusLine;

    fn hint(&self, _: &str, _: usize, _: &Context) -> Option<StatusLine> {
        self.status_line()
    }
}

impl Highlighter for Assistant<'_> {}
impl Validator for Assistant<'_> {}
impl Helper for Assistant<'_> {}
