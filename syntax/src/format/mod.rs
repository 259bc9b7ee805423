//! The one style. It keeps the author's line breaks, and settles indentation, spacing and blank lines.

mod indentation;
mod spacing;

use crate::token::is_space;
use crate::{Bracket, Diagnostic, SourceFile, Token, TokenKind, parse, tokens};
use indentation::{Indenter, STEP};

/// A guess for a story that is mostly prose, which spares a large one from being copied as it grows.
const BYTES_PER_TOKEN: usize = 8;

/// A file's text in the standard layout, with `\n` line ends, or its syntax errors if it has any.
pub fn format(source: &SourceFile) -> Result<String, Vec<Diagnostic>> {
    let (_, mistakes) = parse(source);
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let tokens = whole_strings(source);
    let mut printer = Printer { source, out: String::with_capacity(source.text.len()) };
    let mut indenter = Indenter::default();
    for line in lines(&tokens) {
        if line.after_blank {
            printer.out.push('\n');
        }
        printer.line(line.tokens, indenter.indent(line.tokens));
    }
    Ok(printer.out)
}

/// The tokens, with each string as one piece of prose, and no line break before a `{`.
fn whole_strings(source: &SourceFile) -> Vec<Token<'_>> {
    let mut merged = Vec::<Token>::with_capacity(source.text.len() / BYTES_PER_TOKEN);
    let mut openings = Vec::new();
    for token in tokens(source) {
        if token.opens(Bracket::Quote) {
            openings.push(token.span);
        } else if let Some(opening) = openings.pop_if(|_| token.closes(Bracket::Quote)) {
            let span = opening.to(token.span);
            let text = &source.text[source.range(span)];
            merged.extend(openings.is_empty().then_some(Token {
                kind: TokenKind::Prose,
                text,
                span,
            }));
        } else if openings.is_empty() {
            if token.opens(Bracket::Curly)
                && let Some(last) = merged.iter().rposition(|last| last.kind != TokenKind::Newline)
                && !merged[last].is_trivia()
            {
                merged.truncate(last + 1);
            }
            merged.push(token);
        }
    }
    merged
}

struct Line<'t, 's> {
    tokens: &'t [Token<'s>],
    after_blank: bool,
}

/// The lines that have tokens. Blank lines come singly, and never just inside brackets.
fn lines<'t, 's>(tokens: &'t [Token<'s>]) -> Vec<Line<'t, 's>> {
    let (mut lines, mut blank) = (Vec::<Line>::new(), false);
    for tokens in tokens.split(|token| token.kind == TokenKind::Newline) {
        if let Some(first) = tokens.first() {
            let before = lines.last().and_then(|line| line.tokens.last());
            let after_blank = blank
                && before.is_some_and(|before| !matches!(before.kind, TokenKind::Open(_)))
                && !matches!(first.kind, TokenKind::Close(_));
            lines.push(Line { tokens, after_blank });
        }
        blank = tokens.is_empty();
    }
    lines
}

struct Printer<'s> {
    source: &'s SourceFile,
    out: String,
}

impl Printer<'_> {
    fn line(&mut self, tokens: &[Token], indent: usize) {
        self.pad(indent);
        for (at, token) in tokens.iter().enumerate() {
            if spacing::is_spaced(tokens, at) {
                self.out.push(' ');
            }
            match token.text.split_once('\n') {
                Some(parts) => self.long_string(token, parts, &tokens[0], indent),
                None => self.out.push_str(token.text.trim_end_matches(is_space)),
            }
        }
        self.out.push('\n');
    }

    /// Moves a string's later lines with its first. White space around their breaks is never shown.
    fn long_string(
        &mut self,
        string: &Token,
        (first, rest): (&str, &str),
        leader: &Token,
        indent: usize,
    ) {
        let written_at =
            |token: &Token| column(&self.source.text[..self.source.range(token.span).start]);
        let (old_quote, old_indent) = (written_at(string), written_at(leader));
        let new_quote = column(&self.out);
        self.out.push_str(first.trim_end_matches(is_space));
        for line in rest.split('\n') {
            self.out.push('\n');
            let words = line.trim_start_matches(is_space);
            let old = column(&line[..line.len() - words.len()]);
            if words.is_empty() {
                continue;
            } else if old == old_quote + 1 {
                self.pad(new_quote + 1);
            } else {
                let least = if words == "\"" { 0 } else { STEP };
                self.pad(indent + old.saturating_sub(old_indent).max(least));
            }
            self.out.push_str(words.trim_end_matches(is_space));
        }
    }

    fn pad(&mut self, width: usize) {
        self.out.extend(std::iter::repeat_n(' ', width));
    }
}

/// How many characters are on the last line of `text`.
fn column(text: &str) -> usize {
    text.chars().rev().take_while(|&character| character != '\n').count()
}
