//! Pairs up brackets before the grammar sees them. Where one is missing, indentation shows where.

use crate::{Bracket, Diagnostic, Span, Token, TokenKind, codes};

/// Adds and drops brackets until all are paired, and reports each change.
pub(crate) fn mend(tokens: &mut Vec<Token<'_>>, diagnostics: &mut Vec<Diagnostic>) {
    if pair_up(tokens, |_, _| {}) {
        return;
    }
    let mut partners = vec![None; tokens.len()];
    pair_up(tokens, |opener, closer| partners[opener] = Some(closer));
    let lines = lines_of(tokens);
    let mut mender =
        Mender { mended: Vec::new(), open: Vec::new(), heads: Vec::new(), diagnostics };
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let line = lines[at];
        let first = line.first == at && !token.is_trivia();
        if first {
            mender.start_line(token, line);
        } else if at == line.first + 1 && token.is("else") {
            mender.start_head(line);
        }
        // What is whole by itself is left alone, however it is laid out inside.
        let whole = partners[at]
            .filter(|&closer| mender.open.is_empty() && lines[closer].indent == line.indent);
        match (whole, token.kind) {
            (Some(closer), _) => mender.mended.extend(&tokens[at..=closer]),
            (_, TokenKind::Open(bracket)) => {
                let next = (at + 1..tokens.len()).find(|&next| !tokens[next].is_trivia());
                let below = next.map(|next| lines[next]).filter(|next| next.first != line.first);
                let flush = below.is_some_and(|below| below.indent == line.indent);
                let (span, spread) = (token.span, below.is_some());
                mender.open.push(Opener { bracket, span, line, spread, flush });
                mender.mended.push(token);
            }
            (_, TokenKind::Close(bracket)) => mender.close(token, bracket, line, first),
            _ => mender.mended.push(token),
        }
        at = whole.unwrap_or(at) + 1;
    }
    while !mender.open.is_empty() {
        mender.supply_closer();
    }
    *tokens = mender.mended;
}

/// Tells `paired` of each pair that has only pairs inside it, and says whether that was all of them.
fn pair_up(tokens: &[Token<'_>], mut paired: impl FnMut(usize, usize)) -> bool {
    let (mut open, mut all) = (Vec::new(), true);
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Open(_) => open.push(at),
            TokenKind::Close(bracket) => match open.pop() {
                Some(opener) if tokens[opener].opens(bracket) => paired(opener, at),
                _ => {
                    open.clear();
                    all = false;
                }
            },
            _ => {}
        }
    }
    all && open.is_empty()
}

#[derive(Clone, Copy)]
struct Line {
    /// The position of its first token.
    first: usize,
    indent: u32,
}

/// The line of each token.
fn lines_of(tokens: &[Token<'_>]) -> Vec<Line> {
    let mut lines = vec![Line { first: 0, indent: 0 }];
    for (before, pair) in tokens.windows(2).enumerate() {
        lines.push(match pair[0].kind {
            TokenKind::Newline => {
                Line { first: before + 1, indent: pair[1].span.start - pair[0].span.end }
            }
            _ => lines[before],
        });
    }
    lines
}

struct Opener {
    bracket: Bracket,
    span: Span,
    line: Line,
    /// It ends its line.
    spread: bool,
    /// What it holds is not indented, so indentation cannot show where it ends.
    flush: bool,
}

struct Mender<'s, 'd> {
    mended: Vec<Token<'s>>,
    open: Vec<Opener>,
    /// The indent, and the start in `mended`, of this line and each that it is indented under.
    heads: Vec<(u32, usize)>,
    diagnostics: &'d mut Vec<Diagnostic>,
}

impl<'s> Mender<'s, '_> {
    /// Closes whatever this line's indentation has left behind.
    fn start_line(&mut self, first: Token<'s>, line: Line) {
        let is_closer = matches!(first.kind, TokenKind::Close(_));
        let left_behind = |opener: &Opener| {
            line.indent < opener.line.indent
                || line.indent == opener.line.indent && !is_closer && !opener.flush
        };
        while self.open.last().is_some_and(left_behind) {
            let span = self.supply_closer();
            self.mended.push(Token { kind: TokenKind::Newline, text: "", span });
        }
        if !is_closer {
            self.start_head(line);
        }
    }

    fn start_head(&mut self, line: Line) {
        let outer = self.heads.partition_point(|&(indent, _)| indent < line.indent);
        self.heads.truncate(outer);
        self.heads.push((line.indent, self.mended.len()));
    }

    fn close(&mut self, closer: Token<'s>, bracket: Bracket, line: Line, first: bool) {
        // A brace closes round and square brackets that were left open, but not the reverse.
        let yields = |opener: &Opener| opener.bracket.is_light() && !bracket.is_light();
        while self.open.last().is_some_and(yields) {
            self.supply_closer();
        }
        let fits = |opener: &Opener| {
            let in_place = first && line.indent <= opener.line.indent;
            opener.bracket == bracket
                && (bracket != Bracket::Curly || in_place || !opener.spread || opener.flush)
        };
        let same_line = |opener: &Opener| opener.line.first == line.first;
        if self.open.pop_if(|opener| fits(opener)).is_some() {
            self.mended.push(closer);
        } else if let Some(opener) =
            self.open.pop_if(|opener| same_line(opener) && opener.bracket.is_light())
        {
            self.swap_closer(closer, &opener);
        } else if first && bracket == Bracket::Curly && self.supply_opener(line) {
            self.mended.push(closer);
        } else {
            let (open, close) = bracket.marks();
            let mistake = codes::UNOPENED_BRACKET
                .at(closer.span, format!("This `{close}` has no `{open}` before it."))
                .help(format!("Remove it, or add the missing `{open}`."));
            self.diagnostics.push(mistake);
            // What came before it on its line cannot be trusted.
            self.mended.extend((!first).then_some(Token { kind: TokenKind::Invalid, ..closer }));
        }
    }

    fn swap_closer(&mut self, closer: Token<'s>, opener: &Opener) {
        let ((open, close), span) = (opener.bracket.marks(), closer.span);
        let message = format!("`{open}` is closed by `{close}`, not `{}`.", closer.text);
        self.diagnostics.push(codes::UNOPENED_BRACKET.at(span, message).suggest(close));
        self.mended.push(Token { kind: TokenKind::Close(opener.bracket), text: close, span });
    }

    /// Closes the innermost bracket after the last token, and gives that place.
    fn supply_closer(&mut self) -> Span {
        let last = self.mended.iter().rfind(|token| !token.is_trivia());
        let span = last.map(|last| last.span.after()).unwrap_or_default();
        let Some(opener) = self.open.pop() else { return span };
        let (open, close) = opener.bracket.marks();
        let gap = match opener.bracket {
            _ if opener.spread => format!("\n{}", " ".repeat(opener.line.indent.min(128) as usize)),
            Bracket::Curly => " ".into(),
            _ => String::new(),
        };
        let mistake = codes::UNCLOSED_BRACKET
            .at(opener.span, format!("This `{open}` has no `{close}` to close it."))
            .related(span, format!("The `{close}` seems to belong after this."))
            .fix(span, gap + close);
        self.diagnostics.push(mistake);
        self.mended.push(Token { kind: TokenKind::Close(opener.bracket), text: close, span });
        span
    }

    /// Opens a block at the end of the line that the lines above a `}` are indented under.
    fn supply_opener(&mut self, line: Line) -> bool {
        let outer = self.heads.partition_point(|&(indent, _)| indent < line.indent);
        let [(indent, head), (_, _), ..] = self.heads[outer..] else { return false };
        self.heads.truncate(outer);
        let Some(length) = self.mended[head..].iter().position(Token::is_trivia) else {
            return false;
        };
        let written = &self.mended[head..head + length];
        let is_whole = written.first().is_some_and(Token::is_word) && pair_up(written, |_, _| {});
        let Some(last) = written.last().filter(|_| is_whole && indent == line.indent) else {
            return false;
        };
        let span = last.span.after();
        let mistake = codes::UNOPENED_BRACKET
            .at(written[0].span.to(last.span), "The block under this line has no `{` to open it.")
            .help("End the line with `{`.")
            .fix(span, " {");
        self.diagnostics.push(mistake);
        let opener = Token { kind: TokenKind::Open(Bracket::Curly), text: "{", span };
        self.mended.insert(head + length, opener);
        true
    }
}
