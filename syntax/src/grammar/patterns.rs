//! The patterns of `syntax` lines and commands.

use super::recovery::skip_to;
use super::rules::{Rule, ahead, attempt, kind, need, steps};
use crate::ast::{Name, Path, Pattern, PatternPart};
use crate::token::is_space;
use crate::{Bracket, Diagnostic, Span, Token, TokenKind, codes};

const MARKS: &str = "<>[]/:";

pub fn pattern<'t, 's>() -> Rule<'t, 's, Pattern<'s>> {
    let quote = need("a pattern in quotation marks", kind(TokenKind::Open(Bracket::Quote)));
    steps(move |input| {
        let opening = attempt(input, &quote)?;
        let inside = ahead(input);
        skip_to(input, |_| false);
        let rest = ahead(input);
        input.skip();
        let span = opening.to(rest[0].span);
        let parts = parts(&inside[..inside.len() - rest.len()], span).unwrap_or_else(|mistake| {
            input.state().report(*mistake);
            vec![PatternPart::Error]
        });
        Some(Pattern { parts, span })
    })
}

type Read<T> = Result<T, Box<Diagnostic>>;

fn mistake(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    let help = "A pattern looks like this: `\"wind/crank [up] <target> with <item: Key held>\"`";
    Box::new(codes::BAD_PATTERN.at(span, message).help(help))
}

fn parts<'s>(inside: &[Token<'s>], span: Span) -> Read<Vec<PatternPart<'s>>> {
    let mut scanner = match inside {
        [only] if only.kind == TokenKind::Invalid => return Ok(vec![PatternPart::Error]),
        [only] => Scanner { prose: *only, at: 0 },
        [] => return Err(mistake(span, "This pattern is empty.")),
        _ => {
            return Err(mistake(span, "A slot of a pattern goes between `<` and `>`, not braces."));
        }
    };
    let mut parts = Vec::new();
    while scanner.peek().is_some() {
        parts.push(if let Some(opener) = scanner.mark("<") {
            scanner.slot(opener)?
        } else if let Some(opener) = scanner.mark("[") {
            let choices = scanner.choices()?;
            let message = "`[` and `]` go around one optional word, or a choice such as `[up/on]`.";
            scanner.mark("]").ok_or_else(|| mistake(opener, message))?;
            PatternPart::Words { choices, optional: true }
        } else {
            PatternPart::Words { choices: scanner.choices()?, optional: false }
        });
    }
    if parts.is_empty() { Err(mistake(span, "This pattern is empty.")) } else { Ok(parts) }
}

struct Scanner<'s> {
    prose: Token<'s>,
    at: usize,
}

impl<'s> Scanner<'s> {
    /// The next word or mark.
    fn peek(&mut self) -> Option<Name<'s>> {
        let rest = self.prose.text[self.at..].trim_start_matches(is_space);
        self.at = self.prose.text.len() - rest.len();
        let first = rest.chars().next()?;
        let length = rest.find(ends_word).unwrap_or(rest.len()).max(first.len_utf8());
        Some(Name { text: &rest[..length], span: self.prose.span.part(self.at..self.at + length) })
    }

    fn take(&mut self, test: impl Fn(&str) -> bool) -> Option<Name<'s>> {
        self.peek().filter(|next| test(next.text)).inspect(|next| self.at += next.text.len())
    }

    fn mark(&mut self, mark: &str) -> Option<Span> {
        self.take(|text| text == mark).map(|mark| mark.span)
    }

    fn word(&mut self, wanted: &str) -> Read<Name<'s>> {
        self.take(|text| !text.starts_with(ends_word)).ok_or_else(|| match self.peek() {
            Some(Name { text, span }) => {
                let found = text.escape_default();
                mistake(span, format!("Expected {wanted} here, but found `{found}`."))
            }
            None => {
                mistake(self.prose.span, format!("Expected {wanted} at the end of this pattern."))
            }
        })
    }

    fn choices(&mut self) -> Read<Vec<Name<'s>>> {
        let mut choices = vec![self.word("a word")?];
        while self.mark("/").is_some() {
            choices.push(self.word("another word")?);
        }
        Ok(choices)
    }

    fn slot(&mut self, opener: Span) -> Read<PatternPart<'s>> {
        let name = self.word("the name of a slot")?;
        let ty = self.mark(":").map(|_| self.word("a type")).transpose()?.map(qualified);
        let marks = std::iter::from_fn(|| self.take(|text| !text.starts_with(ends_word))).collect();
        self.mark(">").ok_or_else(|| mistake(opener, "This slot has no `>` to close it."))?;
        Ok(PatternPart::Slot { name, ty, marks })
    }
}

fn ends_word(character: char) -> bool {
    is_space(character) || character.is_control() || character == '\\' || MARKS.contains(character)
}

/// Splits `clocks.Clock` at its dot.
fn qualified(written: Name<'_>) -> Path<'_> {
    let part = |range: std::ops::Range<usize>| Name {
        text: &written.text[range.clone()],
        span: written.span.part(range),
    };
    match written.text.find('.') {
        Some(dot) => Path { module: Some(part(0..dot)), name: part(dot + 1..written.text.len()) },
        None => Path { module: None, name: written },
    }
}
