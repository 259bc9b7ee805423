//! Statements and blocks.

use chumsky::prelude::*;

use super::definitions::ty;
use super::expressions::{ExprRule, arms, branches, deed, repetition, starts_match, subject};
use super::forms::Form;
use super::recovery::{Parting, block_heading, lines};
use super::rules::*;
use crate::ast::{Block, Operator, Statement, StatementKind};
use crate::{Bracket, Diagnostic, Span, Token, TokenKind, codes};

type StatementRule<'t, 's> = Rule<'t, 's, StatementKind<'s>>;

const ASSIGNMENTS: &[(&str, Option<Operator>)] =
    &[("=", None), ("+=", Some(Operator::Add)), ("-=", Some(Operator::Subtract))];

pub fn block<'t, 's>(expr: &ExprRule<'t, 's>) -> Rule<'t, 's, Block<'s>> {
    block_of(recursive(|inner| statement(expr, inner.boxed())).boxed())
}

fn block_of<'t, 's>(statement: Rule<'t, 's, Statement<'s>>) -> Rule<'t, 's, Block<'s>> {
    let statements = lines(statement, Parting::Lines, |reader, positions, _| {
        let declared = match &reader.tokens[positions.clone()] {
            [first, name, ..] if declares_local(first) && name.is_word() => Some(name.name()),
            _ => None,
        };
        Some(Statement { kind: StatementKind::Error(declared), span: reader.span(positions) })
    });
    within(Bracket::Curly, statements)
        .map_with(|statements, found| Block { statements, span: matched(found) })
        .boxed()
}

fn declares_local(first: &Token) -> bool {
    first.is_any(&["let", "var", "const"])
}

fn statement<'t, 's>(
    expr: &ExprRule<'t, 's>,
    inner: Rule<'t, 's, Statement<'s>>,
) -> Rule<'t, 's, Statement<'s>> {
    let block = need("`{`", block_of(inner.clone()));
    let keyed = keyed_statements(expr, &block);
    let (local, with, plain) = (local(expr), with(expr, &block), plain(expr));
    let matching = matching(expr, inner);
    steps(move |input| {
        let (start, ahead) = (position(input), ahead(input));
        let is_reserved = ahead[0].kind == TokenKind::Reserved;
        let before_word = ahead[0].is_word() && ahead[1].kind == TokenKind::Word;
        let (example, rule) = match keyed.iter().find(|(word, ..)| is_reserved && ahead[0].is(word))
        {
            Some((_, example, rule)) => (*example, rule),
            _ if declares_local(&ahead[0]) && (is_reserved || before_word) => ("let n = 0", &local),
            _ if starts_match(ahead) => {
                ("match mood { calm -> say \"…\"; else -> { … } }", &matching)
            }
            _ if before_word && ahead[0].is("with") => ("with actor = cat { … }", &with),
            _ => match not_a_statement(ahead) {
                Some(mistake) => {
                    input.state().give_up(start, mistake);
                    return None;
                }
                None => ("", &plain),
            },
        };
        input.state().example = example;
        let kind = attempt(input, rule)?;
        let end = position(input);
        Some(Statement { kind, span: input.state().span(start..end) })
    })
}

fn not_a_statement(ahead: &[Token]) -> Option<Diagnostic> {
    let Token { text, span, kind } = ahead[0];
    if Form::is_unmistakable(ahead) {
        let message = "This declares something, which cannot be done among statements.";
        let help = "Move it out of this block of code. `let` names a value here.";
        Some(codes::MISPLACED.at(span, message).help(help))
    } else if kind == TokenKind::Word && ahead[1].opens(Bracket::Quote) {
        let help =
            format!("Write `say \"…\"` to show a text, or `{text}(\"…\")` to call a function.");
        Some(codes::UNEXPECTED.at(span, format!("No statement starts with `{text}`.")).help(help))
    } else {
        None
    }
}

/// Each statement that starts with a reserved word, with that word and an example.
fn keyed_statements<'t, 's>(
    expr: &ExprRule<'t, 's>,
    block: &Rule<'t, 's, Block<'s>>,
) -> [(&'static str, &'static str, StatementRule<'t, 's>); 12] {
    use StatementKind::*;
    let after = |word, example, rest: StatementRule<'t, 's>| {
        (word, example, token(word).ignore_then(rest).boxed())
    };
    let bare = |word, kind: StatementKind<'s>| after(word, word, empty().to(kind).boxed());
    let value = |make: fn(_) -> _| expr.clone().map(make).boxed();
    let optional_value = |make: fn(_) -> _| {
        let is_there = peek(|ahead| !ahead[0].ends_line() && !ahead[0].is(","));
        is_there.ignore_then(expr.clone()).or_not().map(make).boxed()
    };
    let choosing = branches(expr, block.clone()).then(clause("else", block.clone()));
    let choosing = choosing.map(|(branches, otherwise)| If(branches, otherwise));
    let looping = subject(expr).then(block.clone()).map(|(test, body)| While(test, body));
    let repeating = block_heading(repetition(expr)).then(block.clone());
    let repeating = repeating.map(|(head, body)| head.map_or(Error(None), |head| For(head, body)));
    [
        after("say", "say \"Hello.\"", value(Say)),
        ("if", "if lamp.lit { … } else { … }", choosing.boxed()),
        after("return", "return n + 1", optional_value(Return)),
        after("refuse", "refuse \"It is stuck.\"", optional_value(Refuse)),
        after("fail", "fail \"It slips.\"", optional_value(Fail)),
        ("for", "for coin in purse { … }`, or `for n in 1 to 10 { … }", repeating.boxed()),
        after("while", "while n > 0 { … }", looping.boxed()),
        after("instead", "instead take(rag)", deed(expr).map(Instead).boxed()),
        after("takes", "takes 2", value(Takes)),
        bare("break", Break),
        bare("continue", Continue),
        bare("unhandled", Unhandled),
    ]
}

fn local<'t, 's>(expr: &ExprRule<'t, 's>) -> StatementRule<'t, 's> {
    let keyword = steps(|input| {
        let Token { text, span, .. } = ahead(input)[0];
        if text != "let" {
            let message = format!("In code a variable is made with `let`, not `{text}`.");
            let help = "Write `let` instead. Its value can still be changed.";
            input.state().report(codes::MISPLACED.at(span, message).help(help).fix(span, "let"));
        }
        input.skip();
        Some(())
    });
    let ty = clause(":", ty().map(Box::new).boxed());
    group((keyword, need("a name", name()), ty, need("`=` and a value", token("=")), expr.clone()))
        .map(|((), name, ty, _, value)| StatementKind::Let(name, ty, value))
        .boxed()
}

fn with<'t, 's>(expr: &ExprRule<'t, 's>, block: &Rule<'t, 's, Block<'s>>) -> StatementRule<'t, 's> {
    let setting = need("a name", word()).then_ignore(need("`=`", token("="))).then(expr.clone());
    token("with")
        .ignore_then(block_heading(list(setting.boxed())))
        .then(block.clone())
        .map(|(settings, body)| match settings {
            Some(settings) => StatementKind::With(settings, body),
            None => StatementKind::Error(None),
        })
        .boxed()
}

fn matching<'t, 's>(
    expr: &ExprRule<'t, 's>,
    statement: Rule<'t, 's, Statement<'s>>,
) -> StatementRule<'t, 's> {
    let lone =
        |statement: Statement<'s>| Block { span: statement.span, statements: vec![statement] };
    let missing = |span: Span| Block {
        statements: vec![Statement { kind: StatementKind::Error(None), span }],
        span,
    };
    let is_there = peek(|ahead| ahead[0].kind != TokenKind::Newline);
    let then = block_of(statement.clone()).or(is_there.ignore_then(statement).map(lone));
    token("match")
        .ignore_then(subject(expr))
        .then(arms(expr, need("a statement", then.boxed()), missing))
        .map(|(subject, arms)| StatementKind::Match(subject, arms))
        .boxed()
}

/// An assignment, or an expression on its own.
fn plain<'t, 's>(expr: &ExprRule<'t, 's>) -> StatementRule<'t, 's> {
    let (expr, change) = (expr.clone(), one_from(ASSIGNMENTS).then(expr.clone()).boxed());
    steps(move |input| {
        input.state().assigning_depth = Some(input.state().depth);
        let first = attempt(input, &expr);
        input.state().assigning_depth = None;
        let first = first?;
        Some(match attempt(input, &change) {
            Some((operator, value)) => StatementKind::Assign(first, operator, value),
            None => StatementKind::Expr(first),
        })
    })
}
