//! How far each line is indented.

use crate::layout::{carries_on, needs_more};
use crate::{Bracket, Token, TokenKind};

pub const STEP: usize = 2;

/// The file, or what lies between a pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The indent of a line that starts something new in it.
    indent: usize,
    /// Commas part its items, where elsewhere they carry a line on.
    is_list: bool,
    /// Its first item is on the line of its bracket, so every later line already carries one on.
    hangs: bool,
}

#[derive(Default)]
pub struct Indenter {
    open: Vec<Level>,
    /// The last line of code left something unfinished, and whether with a comma.
    unfinished: Option<bool>,
    /// The lines are those of a value that started on the line after its `=`.
    in_value: bool,
    /// The last line of code ended in `=`.
    after_equals: bool,
}

impl Indenter {
    /// The indent of the next line.
    pub fn indent(&mut self, line: &[Token]) -> usize {
        let (level, depth, first) = (self.level(), self.open.len(), &line[0]);
        let continues = self.unfinished.is_some_and(|comma| !(comma && level.is_list))
            || carries_on(line) && first.is_any(&["and", "or"])
            || first.kind == TokenKind::Prose && !level.is_list;
        let indent = match first.kind {
            TokenKind::Close(_) => level.indent.saturating_sub(STEP),
            _ if continues && !level.hangs => {
                level.indent + STEP * (1 + usize::from(self.in_value))
            }
            _ => level.indent,
        };
        self.follow_brackets(line, indent);
        let code = &line[..line.iter().position(Token::is_trivia).unwrap_or(line.len())];
        if let Some(last) = code.last() {
            let same_level = self.open.len() == depth;
            self.in_value = continues && same_level && (self.in_value || self.after_equals);
            self.after_equals = last.is("=");
            self.unfinished = needs_more(code).then(|| last.is(","));
        }
        indent
    }

    fn level(&self) -> Level {
        self.open.last().copied().unwrap_or_default()
    }

    fn follow_brackets(&mut self, line: &[Token], mut indent: usize) {
        // A block lines up with the start of its statement, unless it is that of a value.
        let is_value =
            line[0].is_any(&["if", "match"]) || matches!(line[0].kind, TokenKind::Close(_));
        let (mut outermost, mut lists) = (self.open.len(), false);
        for (at, token) in line.iter().enumerate() {
            match token.kind {
                TokenKind::Open(bracket) => {
                    if bracket == Bracket::Curly && !is_value && self.open.len() == outermost {
                        indent = indent.min(self.level().indent);
                    }
                    let is_list = bracket.is_light() || std::mem::take(&mut lists);
                    let hangs = bracket.is_light()
                        && line.get(at + 1).is_some_and(|next| !next.is_trivia());
                    self.open.push(Level { indent: indent + STEP, is_list, hangs });
                }
                TokenKind::Close(_) => {
                    self.open.pop();
                    outermost = outermost.min(self.open.len());
                }
                _ => lists |= token.is_any(&["enum", "record", "match"]) && !line[0].is("object"),
            }
        }
    }
}
