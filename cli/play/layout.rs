//! The game's text as lines of a terminal.

use std::fmt::Write;

use advc_vm::game::Status;
use advc_vm::markup::{self, Style};
use anstyle::Effects;
use console::{measure_text_width, truncate_str};
use textwrap::WordSplitter;

/// Longer lines are tiring to read, however wide the window.
const WIDEST: usize = 100;

const EFFECTS: [(Style, Effects); 3] = [
    (Style::Bold, Effects::BOLD),
    (Style::Italic, Effects::ITALIC),
    (Style::Heading, Effects::BOLD),
];

#[derive(Clone, Copy)]
pub struct Layout {
    width: usize,
    styled: bool,
}

impl Layout {
    pub fn new(columns: usize, styled: bool) -> Layout {
        // Some terminals break the line as soon as the last column is filled.
        Layout { width: columns.saturating_sub(1).clamp(1, WIDEST), styled }
    }

    /// Marked-up text, styled and wrapped.
    pub fn fill(self, marked: &str) -> String {
        let mut text = String::new();
        for span in markup::spans(marked) {
            let present = EFFECTS.iter().filter(|(style, _)| span.styles.has(*style));
            let effects = present.fold(Effects::new(), |all, (_, one)| all | *one);
            text += &self.paint(span.text, effects);
        }
        let options =
            textwrap::Options::new(self.width).word_splitter(WordSplitter::HyphenSplitter);
        textwrap::fill(&text, options)
    }

    /// One full line, in which the right side gives way to the left.
    pub fn status(self, status: &Status) -> String {
        let side = |text: &str| format!(" {} ", markup::plain(text).replace('\n', " "));
        let mut line = truncate_str(&side(&status.left), self.width, "…").into_owned();
        let room = self.width.saturating_sub(measure_text_width(&line));
        let right = Some(side(&status.right)).filter(|right| measure_text_width(right) <= room);
        let right = right.unwrap_or_default();
        let gap = room - measure_text_width(&right);
        let _ = write!(line, "{:gap$}{right}", "");
        self.paint(&line, Effects::INVERT)
    }

    pub fn paint(self, text: &str, effects: Effects) -> String {
        let style = anstyle::Style::from(if self.styled { effects } else { Effects::new() });
        format!("{style}{text}{style:#}")
    }
}
