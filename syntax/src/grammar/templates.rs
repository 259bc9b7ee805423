//! Strings: prose, insertions, and the sections that `{if}` and its like open and `{end}` closes.

use chumsky::prelude::*;

use super::expressions::{ExprRule, starts_plain_value};
use super::prose::{Edges, fold};
use super::reader::Reader;
use super::recovery::skip_to;
use super::rules::*;
use crate::ast::{Expr, ExprKind, Name, Part, Style, Template, Variation};
use crate::{Bracket, Span, TokenKind, codes};

/// What one pair of braces holds.
enum Insertion<'s> {
    Part(Part<'s>),
    Start(Start<'s>),
    ElseIf(Expr<'s>),
    Else,
    Or,
    End,
}

enum Start<'s> {
    /// The test of each branch so far.
    If(Vec<Expr<'s>>),
    Vary(Variation),
    Styled(Style),
}

/// A section whose `{end}` has not come yet.
struct Section<'s> {
    start: Start<'s>,
    span: Span,
    /// The parts that came before it.
    before: Vec<Part<'s>>,
    /// Its finished branches or choices.
    choices: Vec<Template<'s>>,
}

/// A string as an expression.
pub fn text<'t, 's>(expr: &ExprRule<'t, 's>) -> ExprRule<'t, 's> {
    template(expr)
        .map_with(|template, found| Expr { kind: ExprKind::Text(template), span: matched(found) })
        .boxed()
}

pub fn template<'t, 's>(expr: &ExprRule<'t, 's>) -> Rule<'t, 's, Template<'s>> {
    let quote = kind(TokenKind::Open(Bracket::Quote));
    let insertion = insertion(expr);
    steps(move |input| {
        attempt(input, &quote)?;
        let (first, depth) = (position(input), input.state().depth);
        let mut builder = Builder { parts: Vec::with_capacity(1), ..Builder::default() };
        while let [token, next, ..] = ahead(input)
            && !token.closes(Bracket::Quote)
            && !input.state().is_lost()
        {
            let start = position(input);
            if token.opens(Bracket::Insertion) {
                let found = attempt(input, &insertion).or_else(|| skip_insertion(input));
                let positions = start..position(input);
                builder.insert(found, positions, input.state());
                continue;
            }
            let edges = Edges { start: start == first, end: next.closes(Bracket::Quote) };
            if token.kind == TokenKind::Prose {
                let shown = fold(token, edges, &mut input.state().diagnostics);
                builder.parts.extend((!shown.is_empty()).then_some(Part::Prose(shown, token.span)));
            } else {
                // A string with a wrong end is still a constant, as far as the checker need know.
                builder.parts.push(Part::Prose(token.text.into(), token.span));
            }
            input.skip();
        }
        let closing = ahead(input)[0].span;
        input.skip();
        input.state().depth = depth;
        (!input.state().is_lost()).then(|| builder.finish(closing, input.state()))
    })
}

/// Steps over an insertion with a mistake.
fn skip_insertion<'s>(input: &mut Cursor<'_, 's, '_>) -> Option<Insertion<'s>> {
    input.skip();
    skip_to(input, |_| false);
    input.skip();
    input.state().lost_at = None;
    None
}

fn insertion<'t, 's>(expr: &ExprRule<'t, 's>) -> Rule<'t, 's, Insertion<'s>> {
    let marker = pick(|ahead| {
        let is_alone = ahead[0].is_word() && ahead[1].closes(Bracket::Insertion);
        marker(ahead[0].text).filter(|_| is_alone)
    });
    let agreeing = pick(|ahead| {
        let token = Some(&ahead[0]).filter(|token| token.kind == TokenKind::Agreement)?;
        let text = token.text.strip_prefix('~').filter(|word| !word.is_empty())?;
        Some(Name { text, span: token.span.part(1..token.text.len()) })
    });
    let argument = expr.clone().map(Box::new).boxed();
    let subject = peek(starts_plain_value).ignore_then(argument.clone()).or_not();
    let function = pick(|ahead| {
        let is_applied = ahead[0].kind == TokenKind::Word && starts_plain_value(&ahead[1..]);
        (is_applied && !ahead[0].is("match")).then(|| ahead[0].name())
    });
    let part = choice([
        agreeing.then(subject).map(|(word, subject)| Part::Agree(word, subject)).boxed(),
        function.then(argument).map(|(name, argument)| Part::Apply(name, argument)).boxed(),
        expr.clone().map(Part::Insert).boxed(),
    ]);
    let test = token("if").ignore_then(expr.clone()).boxed();
    let insertion = choice([
        marker,
        test.clone().map(|test| Insertion::Start(Start::If(vec![test]))).boxed(),
        token("else").ignore_then(test).map(Insertion::ElseIf).boxed(),
        part.map(Insertion::Part).boxed(),
    ]);
    let example = "{the lamp}`, `{score}`, `{if lamp.lit}…{end}` or, to show a brace, `\\{";
    exemplified(example, within(Bracket::Insertion, insertion.boxed()))
}

fn marker<'s>(word: &str) -> Option<Insertion<'s>> {
    Some(Insertion::Start(match word {
        "else" => return Some(Insertion::Else),
        "or" => return Some(Insertion::Or),
        "end" => return Some(Insertion::End),
        "cycle" => Start::Vary(Variation::Cycle),
        "sequence" => Start::Vary(Variation::Sequence),
        "random" => Start::Vary(Variation::Random),
        "once" => Start::Vary(Variation::Once),
        "bold" => Start::Styled(Style::Bold),
        "italic" => Start::Styled(Style::Italic),
        "fixed" => Start::Styled(Style::Fixed),
        "heading" => Start::Styled(Style::Heading),
        _ => return None,
    }))
}

#[derive(Default)]
struct Builder<'s> {
    /// The parts so far of the innermost section.
    parts: Vec<Part<'s>>,
    open: Vec<Section<'s>>,
    /// After one mistake, markers that do not pair up are likely its doing.
    spoiled: bool,
}

impl<'s> Builder<'s> {
    fn insert(
        &mut self,
        insertion: Option<Insertion<'s>>,
        positions: std::ops::Range<usize>,
        reader: &mut Reader<'_, 's>,
    ) {
        let span = reader.span(positions.clone());
        let section =
            self.open.last_mut().map(|section| (&mut section.start, section.choices.len()));
        match (insertion, section) {
            (None, _) => self.spoil(),
            (Some(Insertion::Part(part)), _) => self.parts.push(part),
            (Some(Insertion::Start(start)), _) => {
                let before = std::mem::take(&mut self.parts);
                self.open.push(Section { start, span, before, choices: Vec::new() });
                reader.descend(positions.start);
            }
            (Some(Insertion::End), Some(_)) => {
                self.end_section(span);
                reader.depth -= 1;
            }
            (Some(Insertion::ElseIf(test)), Some((Start::If(tests), done)))
                if done < tests.len() =>
            {
                tests.push(test);
                self.end_choice();
            }
            (Some(Insertion::Else), Some((Start::If(tests), done))) if done < tests.len() => {
                self.end_choice();
            }
            (Some(Insertion::Else), Some((Start::Vary(Variation::Once), 0))) => self.end_choice(),
            (Some(Insertion::Or), Some((Start::Vary(how), _))) if *how != Variation::Once => {
                self.end_choice();
            }
            (Some(stray), _) => self.stray(&stray, span, reader),
        }
    }

    fn stray(&mut self, marker: &Insertion, span: Span, reader: &mut Reader) {
        let message = match marker {
            Insertion::End => "There is no `{if}`, style or variation for this `{end}` to end.",
            Insertion::Or => "`{or}` parts the choices of `{cycle}`, `{sequence}` or `{random}`.",
            Insertion::Else => "`{else}` comes once, straight inside an `{if …}` or a `{once}`.",
            _ => "`{else if …}` comes straight inside an `{if …}`, before its `{else}`.",
        };
        if !self.spoiled {
            let mistake = codes::STRAY_MARKER.at(span, message);
            reader.report(match self.open.last() {
                Some(section) => mistake.related(section.span, "It is inside this."),
                None => mistake,
            });
        }
        self.spoil();
    }

    fn spoil(&mut self) {
        self.spoiled = true;
        self.parts.push(Part::Error);
    }

    fn end_choice(&mut self) {
        if let Some(section) = self.open.last_mut() {
            section.choices.push(Template { parts: std::mem::take(&mut self.parts) });
        }
    }

    fn end_section(&mut self, end: Span) {
        let Some(Section { start, span, before, mut choices }) = self.open.pop() else { return };
        let last = Template { parts: std::mem::replace(&mut self.parts, before) };
        self.parts.push(match start {
            Start::Styled(style) => Part::Styled(style, last),
            Start::Vary(how) => {
                choices.push(last);
                Part::Vary(how, choices, span.to(end))
            }
            Start::If(tests) => {
                let mut choices = choices.into_iter().chain([last]);
                Part::If(tests.into_iter().zip(&mut choices).collect(), choices.next())
            }
        });
    }

    fn finish(mut self, closing: Span, reader: &mut Reader) -> Template<'s> {
        while let Some(section) = self.open.last() {
            if !self.spoiled {
                let mistake = codes::UNENDED_SECTION
                    .at(section.span, "This needs an `{end}` before its text ends.")
                    .help("Write `{end}` after the words that it covers.")
                    .fix(closing.part(0..0), "{end}");
                reader.report(mistake);
            }
            self.end_section(closing.part(0..0));
        }
        Template { parts: snug(self.parts) }
    }
}
