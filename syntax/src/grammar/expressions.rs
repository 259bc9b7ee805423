//! Expressions.

use chumsky::pratt::{infix, left, postfix, prefix};
use chumsky::prelude::*;

use super::recovery::{Parting, block_heading, lines};
use super::rules::*;
use super::templates;
use crate::ast::Operator::{self, *};
use crate::ast::{Argument, Arm, Deed, Expr, ExprKind, Loop, Name};
use crate::{Bracket, Span, Token, TokenKind, codes};

pub type ExprRule<'t, 's> = Rule<'t, 's, Expr<'s>>;

const COMPARISONS: &[(&str, Operator)] = &[
    ("==", Equal),
    ("!=", NotEqual),
    ("<", Less),
    ("<=", LessOrEqual),
    (">", Greater),
    (">=", GreaterOrEqual),
    ("in", In),
];

/// An expression, which must be there.
pub fn expression<'t, 's>() -> ExprRule<'t, 's> {
    recursive(|expr| {
        let operand = operand(&expr.boxed());
        let whole = chain(operators(operand.clone()));
        steps(move |input| {
            let rule = if is_lone_value(ahead(input)) { &operand } else { &whole };
            attempt(input, rule)
        })
    })
    .boxed()
}

/// Most expressions are one word or one plain string, and need no search for operators.
fn is_lone_value(ahead: &[Token]) -> bool {
    let after = match ahead {
        [first, after, ..] if matches!(first.kind, TokenKind::Word | TokenKind::Number) => after,
        [first, prose, last, after, ..]
            if first.opens(Bracket::Quote)
                && prose.kind == TokenKind::Prose
                && last.closes(Bracket::Quote) =>
        {
            after
        }
        _ => return false,
    };
    after.ends_line() || after.is(",")
}

/// What stands for an expression that has a mistake.
pub fn hole<'s>(span: Span) -> Expr<'s> {
    Expr { kind: ExprKind::Error, span }
}

/// Whether an expression starts here, other than with a bracket or a minus sign.
pub fn starts_plain_value(ahead: &[Token]) -> bool {
    match ahead[0].kind {
        TokenKind::Word | TokenKind::Number | TokenKind::Open(Bracket::Quote) => true,
        TokenKind::Reserved if ahead[0].is("not") => !ahead[1].is("in"),
        _ => ahead[0].is_any(&["true", "false", "none", "do"]),
    }
}

/// Whether `match` stands here as a keyword, and not as the name of something.
pub fn starts_match(ahead: &[Token]) -> bool {
    let has_gap = |at: usize| ahead[at].is_apart_from(&ahead[at + 1]);
    ahead[0].is("match")
        && match ahead[1].kind {
            TokenKind::Open(Bracket::Round | Bracket::Square) => has_gap(0),
            TokenKind::Open(bracket) => bracket == Bracket::Quote,
            _ if ahead[1].is("-") => has_gap(0) && !has_gap(1),
            _ => starts_plain_value(&ahead[1..]),
        }
}

/// Keeps count of a chain's links, since each makes the tree one deeper.
fn chain<'t, 's>(rule: ExprRule<'t, 's>) -> ExprRule<'t, 's> {
    steps(move |input| {
        let (start, depth) = (position(input), input.state().depth);
        let (own, inner) = std::mem::take(&mut input.state().links);
        let found = attempt(input, &rule);
        let reader = input.state();
        reader.link(0, start);
        let length = if reader.is_lost() { 0 } else { reader.links.0 + reader.links.1 };
        (reader.links, reader.depth) = ((own, inner.max(length)), depth);
        found
    })
}

fn linked<'s>(kind: ExprKind<'s>, found: &mut Match<'_, 's, '_>) -> Expr<'s> {
    let last = found.span().end - 1;
    found.state().link(1, last);
    Expr { kind, span: matched(found) }
}

fn operators<'t, 's>(operand: ExprRule<'t, 's>) -> ExprRule<'t, 's> {
    let binary = |level, operator: Rule<'t, 's, Operator>| {
        infix(left(level), operator, |left, operator, right, found: &mut Match<'t, 's, '_>| {
            linked(ExprKind::Binary(operator, Box::new(left), Box::new(right)), found)
        })
    };
    let unary = |level, text, make: fn(Box<Expr<'s>>) -> ExprKind<'s>| {
        let mark = token(text);
        let operator = steps(move |input| {
            let start = position(input);
            attempt(input, &mark).map(|_| input.state().descend(start))
        });
        prefix(level, operator, move |(), operand, found: &mut Match<'t, 's, '_>| {
            found.state().depth -= 1;
            linked(make(Box::new(operand)), found)
        })
    };
    let not_in = token("not").then(token("in")).to(NotIn);
    let is = token("is").ignore_then(present("not")).then(path("a kind or a flag")).boxed();
    let is =
        postfix(4, is, |subject, (negated, test): (bool, _), found: &mut Match<'t, 's, '_>| {
            linked(ExprKind::Is(Box::new(subject), Box::new(test), !negated), found)
        });
    let operators = (
        unary(3, "not", ExprKind::Not),
        unary(8, "-", ExprKind::Negate),
        is,
        binary(1, one_from(&[("or", Or)])),
        binary(2, one_from(&[("and", And)])),
        binary(4, choice((one_from(COMPARISONS), not_in, lone_equals())).boxed()),
        binary(5, one_from(&[("??", OrElse)])),
        binary(6, one_from(&[("+", Add), ("-", Subtract)])),
        binary(7, one_from(&[("*", Multiply), ("/", Divide), ("%", Remainder)])),
    );
    operand.pratt(operators).boxed()
}

/// `=` where it cannot assign, read as the `==` that was meant.
fn lone_equals<'t, 's>() -> Rule<'t, 's, Operator> {
    let equals = token("=");
    steps(move |input| {
        let reader = input.state();
        if reader.assigning_depth == Some(reader.depth) {
            return None;
        }
        let span = attempt(input, &equals)?;
        let mistake = codes::MISUSED_EQUALS
            .at(span, "One `=` gives something a value, which cannot be done here.")
            .help("Write `==` to compare two values.")
            .fix(span, "==");
        if input.state().diagnostics.last() != Some(&mistake) {
            input.state().report(mistake);
        }
        Some(Equal)
    })
}

fn operand<'t, 's>(expr: &ExprRule<'t, 's>) -> ExprRule<'t, 's> {
    let spanned = |rule: Rule<'t, 's, ExprKind<'s>>| {
        rule.map_with(|kind, found| Expr { kind, span: matched(found) }).boxed()
    };
    let arms = arms(expr, expr.clone(), hole);
    let matching = peek(starts_match).then(token("match")).ignore_then(subject(expr));
    let matching = matching.then(arms);
    let deed = token("do").ignore_then(deed(expr));
    let atom = choice([
        templates::template(expr).map(ExprKind::Text).boxed(),
        matching.map(|(subject, arms)| ExprKind::Match(Box::new(subject), arms)).boxed(),
        pick(literal),
        within(Bracket::Round, expr.clone()).map(|inner| inner.kind).boxed(),
        within(Bracket::Square, collection(expr)),
        conditional(expr),
        deed.map(ExprKind::Do).boxed(),
    ]);
    suffixed(spanned(need("a value", atom.boxed())), expr)
}

fn literal<'s>(ahead: &[Token<'s>]) -> Option<ExprKind<'s>> {
    Some(match (ahead[0].kind, ahead[0].text) {
        (TokenKind::Number, digits) => ExprKind::Int(digits.parse().ok()?),
        (TokenKind::Word, _) | (TokenKind::Reserved, "unhandled") => {
            ExprKind::Name(ahead[0].name())
        }
        (TokenKind::Reserved, "true") => ExprKind::Bool(true),
        (TokenKind::Reserved, "false") => ExprKind::Bool(false),
        (TokenKind::Reserved, "none") => ExprKind::None,
        _ => return None,
    })
}

enum Suffix<'s> {
    Member(Name<'s>),
    OptionalMember(Name<'s>),
    Call(Vec<Argument<'s>>),
    Index(Box<Expr<'s>>),
}

/// Something with any members, calls and indexes after it.
fn suffixed<'t, 's>(atom: ExprRule<'t, 's>, expr: &ExprRule<'t, 's>) -> ExprRule<'t, 's> {
    let suffix = choice([
        member(".").map(Suffix::Member).boxed(),
        member("?.").map(Suffix::OptionalMember).boxed(),
        arguments(expr).map(Suffix::Call).boxed(),
        within(Bracket::Square, expr.clone()).map(|index| Suffix::Index(Box::new(index))).boxed(),
    ]);
    let attach = |subject, suffix, found: &mut Match<'t, 's, '_>| {
        let subject = Box::new(subject);
        let kind = match suffix {
            Suffix::Member(name) => ExprKind::Member(subject, name),
            Suffix::OptionalMember(name) => ExprKind::OptionalMember(subject, name),
            Suffix::Call(arguments) => ExprKind::Call(subject, arguments),
            Suffix::Index(index) => ExprKind::Index(subject, index),
        };
        linked(kind, found)
    };
    atom.foldl_with(suffix.repeated(), attach).boxed()
}

/// A dot and a name. A missing name is left empty, so that an editor can offer some.
fn member<'t, 's>(dot: &'static str) -> Rule<'t, 's, Name<'s>> {
    let complete = |(dot, name): (Span, Option<Name<'s>>), found: &mut Match<'t, 's, '_>| {
        name.unwrap_or_else(|| {
            let message = "Expected the name of a property or a method after this dot.";
            found.state().report(codes::UNEXPECTED.at(dot, message));
            Name { text: "", span: dot.after() }
        })
    };
    token(dot).then(word().or_not()).map_with(complete).boxed()
}

fn arguments<'t, 's>(expr: &ExprRule<'t, 's>) -> Rule<'t, 's, Vec<Argument<'s>>> {
    let label = word().then_ignore(token(":")).or_not();
    let argument = label.then(expr.clone()).map(|(label, value)| Argument { label, value });
    within(Bracket::Round, items(argument.boxed()))
}

/// What follows `do` or `instead`.
pub fn deed<'t, 's>(expr: &ExprRule<'t, 's>) -> Rule<'t, 's, Box<Deed<'s>>> {
    let actor = word().map(|name| Expr { kind: ExprKind::Name(name), span: name.span });
    let actor = suffixed(need("an actor", actor.boxed()), expr);
    group((need("a verb", word()), arguments(expr).or_not(), clause("by", chain(actor))))
        .map(|(name, arguments, by)| Deed { name, arguments: arguments.unwrap_or_default(), by })
        .map(Box::new)
        .boxed()
}

/// `for x in box`, or `for n in 1 to 10`
pub fn repetition<'t, 's>(expr: &ExprRule<'t, 's>) -> Rule<'t, 's, Box<Loop<'s>>> {
    let end = one_from(&[("to", true), ("until", false)]).then(expr.clone());
    let end = end.map(|(included, end)| (end, included)).or_not().boxed();
    let variable = token("for").ignore_then(need("a name", name()));
    group((variable, need("`in`", token("in")), expr.clone(), end))
        .map(|(name, _, over, end)| Box::new(Loop { name, over, end }))
        .boxed()
}

/// What stands between square brackets. The token after the first value shows which sort it is.
fn collection<'t, 's>(expr: &ExprRule<'t, 's>) -> Rule<'t, 's, ExprKind<'s>> {
    let (expr, colon, comma) = (expr.clone(), token(":"), token(","));
    let source = repetition(&expr).then(clause("if", expr.clone().map(Box::new).boxed())).boxed();
    let value = need("`:`", token(":")).ignore_then(expr.clone()).boxed();
    let more_entries = clause(",", items(expr.clone().then(value.clone()).boxed()));
    let more_items = comma.ignore_then(items(expr.clone())).boxed();
    steps(move |input| {
        if ahead(input)[0].closes(Bracket::Square) {
            return Some(ExprKind::List(Vec::new()));
        } else if attempt(input, &colon).is_some() {
            return Some(ExprKind::Map(Vec::new()));
        }
        let first = attempt(input, &expr)?;
        Some(if ahead(input)[0].is(":") {
            let first = (first, attempt(input, &value)?);
            let rest = attempt(input, &more_entries)?.unwrap_or_default();
            ExprKind::Map([first].into_iter().chain(rest).collect())
        } else if let Some((source, test)) = attempt(input, &source) {
            ExprKind::Collect(Box::new(first), source, test)
        } else {
            let rest = attempt(input, &more_items).unwrap_or_default();
            ExprKind::List([first].into_iter().chain(rest).collect())
        })
    })
}

fn conditional<'t, 's>(expr: &ExprRule<'t, 's>) -> Rule<'t, 's, ExprKind<'s>> {
    let value = expr.clone().padded_by(kind(TokenKind::Newline).or_not()).boxed();
    let value = need("`{`", within(Bracket::Curly, value));
    let otherwise = need("`else` and a value", token("else")).ignore_then(value.clone());
    branches(expr, value)
        .then(otherwise)
        .map(|(branches, otherwise)| ExprKind::If(branches, Box::new(otherwise)))
        .boxed()
}

/// An expression before a `{`. It is a level deeper, since it may hold another with no bracket.
pub fn subject<'t, 's>(expr: &ExprRule<'t, 's>) -> ExprRule<'t, 's> {
    let heading = block_heading(deeper(expr.clone()));
    heading.map_with(|subject, found| subject.unwrap_or(hole(matched(found)))).boxed()
}

/// `if a … else if b …`, short of any last `else`.
pub fn branches<'t, 's, O: 't>(
    expr: &ExprRule<'t, 's>,
    then: Rule<'t, 's, O>,
) -> Rule<'t, 's, Vec<(Expr<'s>, O)>> {
    let branch = token("if").ignore_then(subject(expr)).then(then).boxed();
    branch.separated_by(token("else")).at_least(1).collect().map(snug).boxed()
}

/// The braces of a `match`. `missing` stands for the right side of an arm with a mistake.
pub fn arms<'t, 's, O: 't>(
    expr: &ExprRule<'t, 's>,
    then: Rule<'t, 's, O>,
    missing: fn(Span) -> O,
) -> Rule<'t, 's, Vec<Arm<'s, O>>> {
    let reserved_case = pick(|ahead| {
        let is_case = ahead[0].kind == TokenKind::Reserved && ahead[1].is_any(&[",", "->"]);
        let kind = || literal(ahead).unwrap_or(ExprKind::Name(ahead[0].name()));
        is_case.then(|| Expr { kind: kind(), span: ahead[0].span })
    });
    let cases = token("else").map(|_| Vec::new()).or(list(reserved_case.or(expr.clone()).boxed()));
    let arm = cases.then_ignore(need("`->`", token("->"))).boxed().then(then);
    let arm = arm.map(|(cases, then)| Arm { cases, then }).boxed();
    let arms = lines(arm, Parting::LinesOrCommas, move |reader, positions, _| {
        let span = reader.span(positions);
        Some(Arm { cases: vec![hole(span)], then: missing(span) })
    });
    within(Bracket::Curly, arms)
}
