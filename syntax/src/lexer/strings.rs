//! Strings and their insertions, and where a string that lacks its end was meant to stop.

use std::ops::Range;

use memchr::memchr3;

use super::{Lexeme, Lexer};
use crate::grammar::too_deep;
use crate::limits::MAX_NESTING;
use crate::token::is_space;
use crate::{Bracket, Diagnostic, TokenKind, codes};

/// How many are passed in search of a closing single quote, which keeps a long line linear.
const MAX_APOSTROPHES: usize = 32;

/// Why a string could not be read to its end.
#[derive(Clone, Copy)]
enum Trouble {
    Unclosed,
    /// The insertion that opens here has no end.
    UnclosedInsertion(usize),
    TooDeep,
}

impl Lexer<'_> {
    /// Reads a string that is inside no other, from just after its opening mark.
    pub(super) fn outer_string(&mut self, start: usize) {
        let (inside, kept, reported) = (self.at, self.tokens.len(), self.diagnostics.len());
        let (whole, seen_curly_quotes) = (self.text, self.seen_curly_quotes);
        if start < self.searched_to {
            if self.fence <= start {
                self.fence = self.likely_end(inside);
            }
            self.text = &whole[..self.fence];
        }
        let outcome = self.string(start, 1);
        self.text = whole;
        let trouble = match outcome {
            Ok(()) if self.ran_into_next_string(inside) => Trouble::Unclosed,
            Ok(()) => return,
            Err(trouble) => trouble,
        };
        self.searched_to = self.searched_to.max(self.at);
        self.seen_curly_quotes = seen_curly_quotes;
        self.tokens.truncate(kept);
        self.diagnostics.truncate(reported);
        self.broken_string(start..inside, trouble);
    }

    fn string(&mut self, start: usize, depth: usize) -> Result<(), Trouble> {
        let curly = !self.text[start..].starts_with('"');
        if curly {
            self.report_curly_quote(start..self.at);
        }
        self.push(TokenKind::Open(Bracket::Quote), start);
        loop {
            let prose = self.at;
            self.at += prose_length(self.rest(), curly);
            if self.at > prose {
                self.push(TokenKind::Prose, prose);
            }
            let (mark, start) = (self.rest().chars().next().ok_or(Trouble::Unclosed)?, self.at);
            self.at += mark.len_utf8();
            if mark != '{' {
                self.push(TokenKind::Close(Bracket::Quote), start);
                return Ok(());
            }
            self.insertion(start, depth).map_err(|trouble| match trouble {
                Trouble::Unclosed => Trouble::UnclosedInsertion(start),
                known => known,
            })?;
        }
    }

    fn insertion(&mut self, start: usize, depth: usize) -> Result<(), Trouble> {
        if depth > MAX_NESTING {
            return Err(Trouble::TooDeep);
        }
        self.push(TokenKind::Open(Bracket::Insertion), start);
        let first = self.tokens.len();
        self.skip_while(|next| next == ' ');
        if self.rest().starts_with('~') {
            let word = self.at;
            self.skip_while(|next| !(is_space(next) || next.is_control() || "{}\"".contains(next)));
            self.push(TokenKind::Agreement, word);
        }
        let mut braces = 0usize;
        loop {
            let (lexeme, token) = self.lexeme().ok_or(Trouble::Unclosed)?;
            match (lexeme, &self.text[token..self.at]) {
                (Some(Lexeme::Quote | Lexeme::CurlyQuote), _) => self.string(token, depth + 1)?,
                // An insertion may be wrapped, but a brace that ends a line is that of a block.
                (Some(Lexeme::Newline), _) if self.tokens.len() > first => {}
                (Some(Lexeme::Newline | Lexeme::Comment | Lexeme::BlockComment), _) => {
                    return Err(Trouble::Unclosed);
                }
                (Some(Lexeme::HashComment), _) => self.plain_token(None, token),
                (_, "}") if braces == 0 => {
                    self.push(TokenKind::Close(Bracket::Insertion), token);
                    return Ok(());
                }
                (_, text) => {
                    braces = braces + usize::from(text == "{") - usize::from(text == "}");
                    self.plain_token(lexeme, token);
                }
            }
        }
    }

    /// Whether the mark that closed a string looks like the opening of one on a later line.
    fn ran_into_next_string(&self, inside: usize) -> bool {
        let glued = |next: char| !is_space(next) && !")]},;:.+/=!?<>".contains(next);
        self.rest().starts_with(glued)
            && self.text[..self.at].strip_suffix('"').is_some_and(|before| {
                before.ends_with([' ', '\t', '(', '['])
                    && before[inside..].contains('\n')
                    && self.likely_end(inside) < self.at
            })
    }

    /// The end of the last line that is laid out as part of the string that starts at `inside`.
    fn likely_end(&self, inside: usize) -> usize {
        let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let indent = indent_of(&self.text[self.line_start..]);
        let (mut end, mut start) = (inside, inside);
        for line in self.text[inside..].split_inclusive('\n') {
            let written = line.trim_end();
            if !written.is_empty() {
                if start > inside && indent_of(line) <= indent {
                    break;
                }
                end = start + written.len();
            }
            if written.ends_with('{') {
                break;
            }
            start += line.len();
        }
        end
    }

    /// Reports a string that has no end, and steps over what it most likely covers.
    fn broken_string(&mut self, opening: Range<usize>, trouble: Trouble) {
        let inside = opening.end;
        let text = &self.text[inside..self.likely_end(inside)];
        let closing = match (trouble, text.rfind('"'), text.rfind('”')) {
            (Trouble::TooDeep, Some(quote), _) => {
                self.diagnostics.push(too_deep(self.file.span(opening.clone())));
                inside + quote..inside + quote + 1
            }
            (Trouble::UnclosedInsertion(brace), Some(quote), _) if brace < inside + quote => {
                let mistake = codes::UNCLOSED_BRACKET
                    .at(self.file.span(brace..brace + 1), "This insertion has no `}` to end it.")
                    .help("Write `{name}` to insert a value, or `\\{` to show the brace itself.");
                self.diagnostics.push(mistake);
                inside + quote..inside + quote + 1
            }
            (_, _, Some(quote)) if !text.contains('“') => {
                let closing = inside + quote..inside + quote + '”'.len_utf8();
                self.report_curly_quote(closing.clone());
                closing
            }
            _ => {
                let end = inside + self.without_trailing_code(text).len();
                self.diagnostics.push(self.unclosed(opening.clone(), end));
                end..end
            }
        };
        self.opaque_string(opening, closing);
    }

    fn unclosed(&self, opening: Range<usize>, end: usize) -> Diagnostic {
        let end = self.file.span(end..end);
        codes::UNCLOSED_TEXT
            .at(self.file.span(opening), "The text that starts here has no `\"` to end it.")
            .help("End it with `\"`. A quotation mark inside a text is written `\\\"`.")
            .fix(end, "\"")
    }

    /// Leaves out a brace that opens a block, and what closes the brackets before the string.
    fn without_trailing_code<'t>(&self, text: &'t str) -> &'t str {
        let line = self.tokens.iter().rev().take_while(|token| token.kind != TokenKind::Newline);
        let (mut closed, mut unclosed) = (0, Vec::new());
        for token in line {
            match token.kind {
                TokenKind::Close(_) => closed += 1,
                TokenKind::Open(_) if closed > 0 => closed -= 1,
                TokenKind::Open(bracket) => unclosed.push(bracket.marks().1),
                _ => {}
            }
        }
        let block = text.rfind('{').filter(|&brace| {
            let inner = &text[brace + 1..];
            inner.is_empty() || inner.starts_with(' ') && inner.ends_with(" }")
        });
        let text = text[..block.unwrap_or(text.len())].trim_end();
        unclosed.iter().rfold(text, |text, mark| text.strip_suffix(mark).unwrap_or(text).trim_end())
    }

    /// Reads `'text'`, from just after its first mark.
    pub(super) fn single_quoted(&mut self, start: usize) {
        let (inside, rest) = (self.at, self.rest());
        let marks = rest.match_indices(['\'', '’', '`', '\n']);
        let mut ends = marks.take_while(|(_, mark)| *mark != "\n").take(MAX_APOSTROPHES);
        let end = ends.find(|(at, mark)| !rest[at + mark.len()..].starts_with(char::is_alphabetic));
        let in_word = self.text[..start].ends_with(char::is_alphanumeric);
        let Some((length, mark)) = end.filter(|_| !in_word) else {
            return self.plain_token(None, start);
        };
        let closing = inside + length..inside + length + mark.len();
        let span = self.file.span(start..closing.end);
        let mistake = codes::WRONG_QUOTES
            .at(span, "A text goes between double quotation marks.")
            .help("Write `\"` at each end.")
            .fix(span, format!("\"{}\"", rest[..length].replace('"', "\\\"")));
        self.diagnostics.push(mistake);
        self.opaque_string(start..inside, closing);
    }

    /// Adds a string whose contents are not looked into.
    fn opaque_string(&mut self, opening: Range<usize>, closing: Range<usize>) {
        self.at = closing.end;
        self.push_range(TokenKind::Open(Bracket::Quote), opening.clone());
        self.push_range(TokenKind::Invalid, opening.end..closing.start);
        self.push_range(TokenKind::Close(Bracket::Quote), closing);
    }

    /// Says it once a file, since one setting of one editor is behind them all.
    fn report_curly_quote(&mut self, mark: Range<usize>) {
        if !std::mem::replace(&mut self.seen_curly_quotes, true) {
            let message = "This is a curly quotation mark, as a word processor makes them. \
                           A text starts and ends with a straight one.";
            let help = "Write `\"` around each text in this file, and turn off smart quotes.";
            self.diagnostics.push(codes::WRONG_QUOTES.at(self.file.span(mark), message).help(help));
        }
    }
}

/// How many bytes come before the next insertion or closing mark.
fn prose_length(text: &str, curly: bool) -> usize {
    let bytes = text.as_bytes();
    let next_stop = |rest: &[u8]| match curly {
        false => memchr3(b'"', b'{', b'\\', rest),
        true => rest.iter().position(|byte| b"\"{\\\xe2".contains(byte)),
    };
    let mut at = 0;
    while let Some(step) = bytes.get(at..).and_then(next_stop) {
        at += step;
        match bytes[at] {
            b'\\' => at += 2,
            0xe2 if !text[at..].starts_with('”') => at += 1,
            _ => return at,
        }
    }
    text.len()
}
