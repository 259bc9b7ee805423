//! Text to tokens. A slip that has one plain meaning is reported, then read as it was meant.

mod lexeme;
mod strings;

use std::ops::Range;

use logos::Logos;
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::token::is_space;
use crate::{Bracket, Diagnostic, RESERVED, SourceFile, Span, Token, TokenKind, codes};
use lexeme::Lexeme;

/// Tokens are parsed this many at a time, or a few more, so that a huge file needs little memory.
const BATCH_TOKENS: usize = 8192;

/// Every token of a file in order, with its comments and what stands inside its strings.
pub fn tokens(file: &SourceFile) -> Vec<Token<'_>> {
    let mut lexer = Lexer::new(file);
    while lexer.advance().is_some() {}
    lexer.tokens
}

pub(crate) struct Lexer<'s> {
    file: &'s SourceFile,
    text: &'s str,
    at: usize,
    /// Where the line starts that the current string, or else the current token, began on.
    line_start: usize,
    /// How far a string has run on in vain. No string is followed over that ground again.
    searched_to: usize,
    /// On that ground, where the strings of the current line must end.
    fence: usize,
    seen_curly_quotes: bool,
    tokens: Vec<Token<'s>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'s> Lexer<'s> {
    pub fn new(file: &'s SourceFile) -> Self {
        Lexer {
            file,
            text: &file.text,
            at: 0,
            line_start: 0,
            searched_to: 0,
            fence: 0,
            seen_curly_quotes: false,
            tokens: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    /// The tokens of the next few declarations.
    pub fn next_batch(&mut self) -> Option<Vec<Token<'s>>> {
        self.tokens.reserve((self.rest().len() / 4).min(BATCH_TOKENS * 9 / 8));
        let (mut depth, mut complete) = (0usize, false);
        while let Some(kind) = self.advance() {
            match kind {
                TokenKind::Newline => {
                    let full = self.tokens.len() >= BATCH_TOKENS;
                    if full && complete && self.declaration_may_start() {
                        break;
                    }
                    continue;
                }
                TokenKind::Comment => continue,
                TokenKind::Open(_) => depth += 1,
                TokenKind::Close(Bracket::Quote) => {}
                TokenKind::Close(_) => depth = depth.saturating_sub(1),
                _ => {}
            }
            complete =
                depth == 0 && matches!(kind, TokenKind::Close(Bracket::Curly | Bracket::Quote));
        }
        Some(std::mem::take(&mut self.tokens)).filter(|batch| !batch.is_empty())
    }

    fn declaration_may_start(&self) -> bool {
        let rest = self.rest();
        rest.starts_with(|first: char| first.is_ascii_alphabetic()) && !rest.starts_with("else")
            || rest.starts_with("///")
    }

    /// Reads a token or a whole string, and gives the last token's kind.
    fn advance(&mut self) -> Option<TokenKind> {
        let (lexeme, start) = self.lexeme()?;
        match lexeme {
            Some(Lexeme::Quote | Lexeme::CurlyQuote) => self.outer_string(start),
            Some(Lexeme::Newline) => {
                self.push(TokenKind::Newline, start);
                self.line_start = self.at;
            }
            _ => self.plain_token(lexeme, start),
        }
        self.tokens.last().map(|token| token.kind)
    }

    /// Steps over the next lexeme, and gives its start. It is `None` for a stray character.
    fn lexeme(&mut self) -> Option<(Option<Lexeme>, usize)> {
        loop {
            let mut scanner = Lexeme::lexer(self.rest());
            let scanned = scanner.next()?.ok();
            let start = self.at + scanner.span().start;
            let lexeme = if scanned.is_some() {
                self.at += scanner.span().end;
                scanned
            } else {
                let character = self.text[start..].chars().next()?;
                self.at = start + character.len_utf8();
                if is_space(character) {
                    continue;
                }
                is_xid_start(character).then_some(Lexeme::Word)
            };
            if lexeme == Some(Lexeme::Word) {
                self.skip_while(is_xid_continue);
            }
            return Some((lexeme, start));
        }
    }

    fn plain_token(&mut self, lexeme: Option<Lexeme>, start: usize) {
        let text = &self.text[start..self.at];
        let bracket = || match text {
            "(" | ")" => Bracket::Round,
            "[" | "]" => Bracket::Square,
            _ => Bracket::Curly,
        };
        let kind = match lexeme {
            Some(Lexeme::Word) => self.word_kind(text),
            Some(Lexeme::Number) => self.number_kind(start),
            Some(Lexeme::Symbol) => TokenKind::Symbol,
            Some(Lexeme::Open) => TokenKind::Open(bracket()),
            Some(Lexeme::Close) => TokenKind::Close(bracket()),
            Some(Lexeme::Comment) => self.comment_kind(),
            Some(Lexeme::HashComment | Lexeme::BlockComment) => self.foreign_comment_kind(start),
            Some(Lexeme::Foreign(meant)) => return self.foreign_operator(meant, start),
            Some(Lexeme::SingleQuote) => return self.single_quoted(start),
            _ => self.stray_kind(start),
        };
        self.push(kind, start);
    }

    fn word_kind(&self, word: &str) -> TokenKind {
        let is_dot = |token: &Token| token.is(".") || token.is("?.");
        if RESERVED.contains(&word) && !self.tokens.last().is_some_and(is_dot) {
            TokenKind::Reserved
        } else {
            TokenKind::Word
        }
    }

    fn number_kind(&mut self, start: usize) -> TokenKind {
        let text = &self.text[start..self.at];
        if text.parse::<i32>().is_ok() {
            return TokenKind::Number;
        }
        let (message, help) = if text.bytes().all(|byte| byte.is_ascii_digit()) {
            ("This number is too large.", "The largest is 2147483647.")
        } else if text.contains('.') {
            ("Numbers are whole, with no decimal point.", "Count in a smaller unit: 150 for 1.5.")
        } else {
            ("This is neither a number nor a name.", "A name cannot start with a digit.")
        };
        self.diagnostics.push(codes::BAD_NUMBER.at(self.span_from(start), message).help(help));
        TokenKind::Invalid
    }

    fn comment_kind(&mut self) -> TokenKind {
        let is_doc = self.rest().starts_with('/') && !self.rest().starts_with("//");
        self.at += self.rest_of_line().len();
        if is_doc { TokenKind::Doc } else { TokenKind::Comment }
    }

    fn foreign_comment_kind(&mut self, start: usize) -> TokenKind {
        let (mark, span) = (&self.text[start..self.at], self.span_from(start));
        let message = format!("A comment starts with `//`, not `{mark}`.");
        let mistake = codes::FOREIGN_SPELLING.at(span, message);
        self.diagnostics.push(if mark == "/*" {
            self.at += self.rest().find("*/").map_or(self.rest().len(), |end| end + 2);
            mistake.help("Put `//` at the start of each line of the comment.")
        } else {
            self.at += self.rest_of_line().len();
            mistake.help("Write `//` instead.").fix(span, "//")
        });
        TokenKind::Comment
    }

    fn foreign_operator(&mut self, meant: &'static str, start: usize) {
        let (written, span) = (&self.text[start..self.at], self.span_from(start));
        let follows_name = self.tokens.last().is_some_and(|last| last.kind == TokenKind::Word);
        let is_infix = follows_name && self.rest().starts_with(' ');
        let meant = if meant == "not" && is_infix { "!=" } else { meant };
        let is_word = RESERVED.contains(&meant);
        let gap = |beside: Option<char>| match beside {
            Some(beside) if is_word && !is_space(beside) && beside != '(' => " ",
            _ => "",
        };
        let (before, after) = (self.text[..start].chars().next_back(), self.rest().chars().next());
        let mistake = codes::FOREIGN_SPELLING
            .at(span, format!("`{written}` is not an operator in this language."))
            .help(format!("Write `{meant}` instead."))
            .fix(span, [gap(before), meant, gap(after)].concat());
        self.diagnostics.push(mistake);
        let kind = if is_word { TokenKind::Reserved } else { TokenKind::Symbol };
        self.tokens.push(Token { kind, text: meant, span });
    }

    fn stray_kind(&mut self, start: usize) -> TokenKind {
        let stray = self.text[start..].chars().next().unwrap_or_default();
        self.skip_while(|next| next == stray);
        let shown = match stray {
            '!'..='~' => format!("`{stray}`"),
            _ => format!("The character U+{:04X}", stray as u32),
        };
        let message = format!("{shown} means nothing outside a text or a comment.");
        self.diagnostics.push(codes::STRAY_CHARACTER.at(self.span_from(start), message));
        TokenKind::Invalid
    }

    fn rest(&self) -> &'s str {
        &self.text[self.at..]
    }

    fn rest_of_line(&self) -> &'s str {
        self.rest().lines().next().unwrap_or_default()
    }

    fn skip_while(&mut self, test: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(test).len();
    }

    fn span_from(&self, start: usize) -> Span {
        self.file.span(start..self.at)
    }

    /// Adds the token that runs from `start` to here.
    fn push(&mut self, kind: TokenKind, start: usize) {
        self.push_range(kind, start..self.at);
    }

    fn push_range(&mut self, kind: TokenKind, range: Range<usize>) {
        let (text, span) = (&self.text[range.clone()], self.file.span(range));
        self.tokens.push(Token { kind, text, span });
    }
}
