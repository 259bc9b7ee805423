//! What the player has typed: every line, for saves, and what each turn did, for UNDO to name.

use std::collections::VecDeque;

use super::Game;
use crate::limits::UNDO_TURNS;

/// The most bytes of typed lines that are kept. Past it, the older half is dropped.
const LOG_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct History {
    log: String,
    /// The commands of this line that have acted. While there are none, there is nothing to undo.
    pub deeds: String,
    /// The same for each line that can be undone.
    turns: VecDeque<String>,
}

impl History {
    pub fn log(&self) -> &str {
        &self.log
    }

    pub fn add_line(&mut self, line: &str) {
        if self.log.len() > LOG_BYTES {
            let middle = self.log.floor_char_boundary(self.log.len() - LOG_BYTES / 2);
            let cut = self.log[middle..].find('\n').map_or(self.log.len(), |end| middle + end + 1);
            self.log.drain(..cut);
        }
        self.log.push_str(line);
        self.log.push('\n');
    }

    pub fn replace_log(&mut self, log: &[u8]) {
        self.log = String::from_utf8_lossy(log).into();
    }

    pub fn add_deed(&mut self, command: &str) {
        self.deeds.push_str(if self.deeds.is_empty() { " " } else { ". " });
        self.deeds.push_str(command.trim());
    }

    pub fn take_turn(&mut self) -> String {
        self.turns.pop_back().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Game {
    /// Makes what the line has done so far one step of UNDO, if it has done anything.
    pub(super) fn keep_for_undo(&mut self) {
        let History { deeds, turns, .. } = &mut self.history;
        if !deeds.is_empty() {
            self.world.machine.keep_for_undo(self.line_start);
            let mut spare = if turns.len() > UNDO_TURNS {
                turns.pop_front().unwrap_or_default()
            } else {
                String::new()
            };
            spare.clear();
            turns.push_back(std::mem::replace(deeds, spare));
        }
    }
}
