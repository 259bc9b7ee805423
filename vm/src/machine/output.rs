//! The paragraphs that have been said.

use crate::markup::{find_suspect, is_blank, is_hidden, is_mark, starts_control};

#[derive(Default)]
pub(crate) struct Output {
    text: String,
    /// What goes before the next paragraph.
    pub prefix: String,
    /// How many times something has been said this turn.
    pub said: i32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    bytes: usize,
    said: i32,
}

impl Output {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn clear(&mut self) {
        self.text.clear();
    }

    pub(super) fn extent(&self) -> Extent {
        Extent { bytes: self.text.len(), said: self.said }
    }

    pub(super) fn cut_to(&mut self, extent: Extent) {
        self.text.truncate(self.text.floor_char_boundary(extent.bytes));
        self.said = extent.said;
        self.prefix.clear();
    }

    pub fn say(&mut self, text: &str) {
        if is_blank(text) {
            return;
        }
        self.said = self.said.saturating_add(1);
        let is_odd = |byte| starts_control(byte) & !is_mark(byte.into());
        if find_suspect(text.as_bytes(), is_odd).is_none() {
            return self.paragraph(text);
        }
        let cleaned = without_controls(text);
        for piece in cleaned.split("\n\n") {
            if is_blank(piece) {
                // A style may open or close between paragraphs.
                self.text.extend(piece.chars().filter(|&c| is_mark(c)));
            } else {
                self.paragraph(piece);
            }
        }
    }

    fn paragraph(&mut self, text: &str) {
        if !self.prefix.is_empty() {
            if !text.contains(self.prefix.trim_end_matches(|c: char| !c.is_alphanumeric())) {
                self.text.push_str(&without_controls(&self.prefix));
            }
            self.prefix.clear();
        }
        self.text.push_str(text.trim());
        self.text.push_str("\n\n");
    }
}

/// The text with no control character but style marks and line breaks.
fn without_controls(text: &str) -> std::borrow::Cow<'_, str> {
    let is_unwanted = |c| is_hidden(c) && !is_mark(c);
    if text.contains(is_unwanted) {
        text.replace('\t', " ").replace(is_unwanted, "").into()
    } else {
        text.into()
    }
}
