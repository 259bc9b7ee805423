//! Verbs, and what answers them or the clock: handlers, commands, subscriptions, timers and reactions.

use chumsky::prelude::*;

use super::declarations::{DeclarationRule, Parts};
use super::patterns::pattern;
use super::recovery::heading;
use super::rules::*;
use crate::ast::{
    Body, Command, DeclarationKind, Expr, ExprKind, Handler, HandlerHead, Name, Path, Period,
    Reaction, Subscription, Timer, Verb, VerbPhase,
};
use crate::{Bracket, Token, TokenKind, codes};

/// A string as a body. It may start the next line, since a body must follow.
pub fn text_body<'t, 's>(parts: &Parts<'t, 's>) -> Rule<'t, 's, Body<'s>> {
    kind(TokenKind::Newline).or_not().ignore_then(parts.text.clone()).map(Body::Value).boxed()
}

/// A heading, and then a block or a string.
fn with_body<'t, 's, H: 't>(
    head: Rule<'t, 's, H>,
    parts: &Parts<'t, 's>,
    make: fn(H, Body<'s>) -> DeclarationKind<'s>,
) -> DeclarationRule<'t, 's> {
    let wanted = "`{` or a text";
    let follows = |next: &Token| next.opens(Bracket::Quote) || next.kind == TokenKind::Newline;
    let body = parts.block().map(Body::Block).or(text_body(parts)).boxed();
    heading(head, wanted, follows)
        .then(need(wanted, body))
        .map(move |(head, body)| head.map_or(DeclarationKind::Error(None), |head| make(head, body)))
        .boxed()
}

fn verb_id<'t, 's>() -> Rule<'t, 's, Name<'s>> {
    need("the id of a verb", word())
}

fn actors<'t, 's>() -> Rule<'t, 's, Vec<Path<'s>>> {
    paths_after("by", "an actor, a kind or `anyone`")
}

pub fn verb<'t, 's>(parts: &Parts<'t, 's>) -> Rule<'t, 's, Box<Verb<'s>>> {
    let label = heading(parts.text.clone().or_not().boxed(), "`{`", |_| false);
    group((token("verb"), verb_id(), label, parts.members.clone()))
        .map(|(_, id, label, members)| {
            Box::new(Verb { id, label: label.unwrap_or_else(Option::flatten), members })
        })
        .boxed()
}

pub fn disable<'t, 's>() -> DeclarationRule<'t, 's> {
    let keywords = token("disable").then(need("`verb`", token("verb")));
    keywords.ignore_then(list(verb_id())).map(DeclarationKind::Disable).boxed()
}

pub fn syntax<'t, 's>() -> DeclarationRule<'t, 's> {
    token("syntax").ignore_then(list(pattern())).map(DeclarationKind::Syntax).boxed()
}

pub fn verb_line<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let line = |word, make: fn(_) -> _| token(word).ignore_then(parts.expr.clone()).map(make);
    use DeclarationKind::{Help, Needs, Takes};
    choice([line("help", Help), line("needs", Needs), line("takes", Takes)]).boxed()
}

pub fn effect<'t, 's>() -> DeclarationRule<'t, 's> {
    let flag = one_from(&[("sets", true), ("clears", false)]).then(path("a flag"));
    let undone = need("`undone by`", token("undone")).then(need("`by`", token("by")));
    let connects = token("connects").then(undone).ignore_then(verb_id());
    flag.map(|(sets, flag)| DeclarationKind::Sets(Box::new(flag), sets))
        .or(connects.map(DeclarationKind::Connects))
        .boxed()
}

pub fn phase<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    use VerbPhase::*;
    let phase = one_from(&[("try", Try), ("on", On), ("report", Report), ("otherwise", Otherwise)]);
    let on_next_line =
        peek(|ahead| ahead[0].kind == TokenKind::Newline).ignore_then(text_body(parts));
    let body =
        choice((parts.block().map(Body::Block), on_next_line, parts.expr.clone().map(Body::Value)));
    phase.then(body).map(|(phase, body)| DeclarationKind::Phase(phase, Box::new(body))).boxed()
}

pub fn handler<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let moving = token("try").then(token("moving"));
    let moving =
        moving.map(|(first, last)| vec![Name { text: "try moving", span: first.to(last) }]);
    let dotted =
        need("the name of a handler", word()).separated_by(token(".")).at_least(1).at_most(3);
    let filter = within(Bracket::Round, path("an object, a kind or a flag")).or_not();
    let head = moving.or(dotted.collect()).boxed().then(filter).map(|(names, filter)| {
        let (about, name) = match names[..] {
            [module, name, last] => (Some(Path { module: Some(module), name }), last),
            [name, last] => (Some(Path { module: None, name }), last),
            _ => (None, names[0]),
        };
        HandlerHead { about, name, filter }
    });
    with_body(list(head.boxed()).then(actors()).boxed(), parts, |(heads, by), body| {
        DeclarationKind::Handler(Box::new(Handler { heads, by, body }))
    })
}

pub fn command<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    const CLAUSES: [&str; 4] = ["when", "priority", "takes", "help"];
    let keyword =
        pick(|ahead| Some((CLAUSES.iter().position(|word| ahead[0].is(word))?, ahead[0].name())));
    let clause = keyword.then(parts.expr.clone()).boxed();
    let clauses = steps(move |input| {
        let mut values: [Option<Expr>; 4] = Default::default();
        while let Some(((index, keyword), value)) = attempt(input, &clause) {
            if let Some(earlier) = values[index].replace(value) {
                let message = format!("This command already has its `{}`.", keyword.text);
                let mistake = codes::REPEATED.at(keyword.span, message).help("Keep only one.");
                input.state().report(mistake.related(earlier.span, "It is given here."));
            }
        }
        Some(values)
    });
    let head = token("command").ignore_then(list(pattern())).then(clauses);
    with_body(head.boxed(), parts, |(patterns, [when, priority, takes, help]), body| {
        DeclarationKind::Command(Box::new(Command { patterns, when, priority, takes, help, body }))
    })
}

pub fn subscription<'t, 's>() -> DeclarationRule<'t, 's> {
    let side = one_from(&[("accepts", false), ("serves", true)]);
    let with = paths_after("with", "an object, a kind or a flag");
    group((side, list(verb_id()), with, present("once"), present("learned"), present("once")))
        .map(|(serves, verbs, with, once, learned, once_last)| {
            let subscription =
                Subscription { serves, verbs, with, once: once || once_last, learned };
            DeclarationKind::Subscription(Box::new(subscription))
        })
        .boxed()
}

fn period<'t, 's>(parts: &Parts<'t, 's>) -> Rule<'t, 's, Period<'s>> {
    let unit = one_from(&[("turn", ()), ("turns", ())]);
    let each = token("turn").map(|span| Expr { kind: ExprKind::Int(1), span });
    each.or(parts.expr.clone().then_ignore(unit.or_not()))
        .then(clause("jitter", parts.expr.clone()))
        .map(|(turns, jitter)| Period { turns, jitter })
        .boxed()
}

pub fn timer<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let name = clause("timer", need("a name", word()));
    let head = group((name, clause("every", period(parts)), clause("when", parts.expr.clone())));
    with_body(head.boxed(), parts, |(name, every, when), body| {
        DeclarationKind::Timer(Box::new(Timer { name, every, when, body }))
    })
}

pub fn resets<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let keywords = token("resets").then(need("`after`", token("after")));
    keywords
        .ignore_then(period(parts))
        .map(|period| DeclarationKind::Resets(Box::new(period)))
        .boxed()
}

pub fn reaction<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let head = token("when").ignore_then(need("the name of an event", word())).then(actors());
    with_body(head.boxed(), parts, |(event, by), body| {
        DeclarationKind::Reaction(Box::new(Reaction { event, by, body }))
    })
}
