//! Types, variables, functions and the other declarations that name something for code to use.

use chumsky::prelude::*;

use super::behaviour::text_body;
use super::declarations::{DeclarationRule, Parts};
use super::recovery::{Heading, Parting, heading, lines};
use super::rules::*;
use crate::ast::{
    Body, DeclarationKind, Event, Function, Name, Parameter, Storage, Type, TypeKind, Variable,
};
use crate::{Bracket, TokenKind};

const STORAGES: &[(&str, Storage)] = &[
    ("var", Storage::Var),
    ("const", Storage::Const),
    ("let", Storage::Let),
    ("context", Storage::Context),
    ("gathers", Storage::Gathers),
];

pub fn ty<'t, 's>() -> Rule<'t, 's, Type<'s>> {
    recursive(|ty| {
        let inner = ty.map(Box::new).boxed();
        let collection = inner.clone().then(clause(":", inner)).map(|types| match types {
            (key, Some(value)) => TypeKind::Map(key, value),
            (item, None) => TypeKind::List(item),
        });
        within(Bracket::Square, collection.boxed())
            .or(path("a type").map(TypeKind::Named))
            .map_with(|kind, found| Type { kind, span: matched(found) })
            .then(token("?").or_not())
            .map(|(ty, mark)| match mark {
                Some(mark) => {
                    Type { span: ty.span.to(mark), kind: TypeKind::Optional(Box::new(ty)) }
                }
                None => ty,
            })
            .boxed()
    })
    .boxed()
}

/// A member is only ever named after a dot, so it may be any word.
fn member_or_global<'t, 's>() -> Rule<'t, 's, Name<'s>> {
    let (global, member) = (name(), word());
    let either = steps(move |input| {
        let rule = if input.state().depth == 0 { &global } else { &member };
        attempt(input, rule)
    });
    need("a name", either)
}

pub fn flags<'t, 's>() -> DeclarationRule<'t, 's> {
    token("flag").ignore_then(list(need("a name", name()))).map(DeclarationKind::Flags).boxed()
}

/// A name, and braces that hold items parted by lines or commas.
fn named_items<'t, 's, O: 't>(item: Rule<'t, 's, O>) -> Rule<'t, 's, (Name<'s>, Option<Vec<O>>)> {
    let items = lines(item.map(Some).boxed(), Parting::LinesOrCommas, |_, _, _| Some(None));
    let all = items.map(|items| items.into_iter().collect()).boxed();
    word()
        .ignore_then(need("a name", name()))
        .then(need("`{`", within(Bracket::Curly, all)))
        .boxed()
}

pub fn enumeration<'t, 's>() -> DeclarationRule<'t, 's> {
    named_items(need("the name of a case", word()))
        .map(|(name, cases)| {
            cases.map_or(DeclarationKind::Error(None), |cases| DeclarationKind::Enum(name, cases))
        })
        .boxed()
}

pub fn record<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    named_items(parameter(need("the name of a field", word()), parts))
        .map(|(name, fields)| {
            fields.map_or(DeclarationKind::Error(None), |fields| {
                DeclarationKind::Record(name, fields)
            })
        })
        .boxed()
}

fn parameter<'t, 's>(
    name: Rule<'t, 's, Name<'s>>,
    parts: &Parts<'t, 's>,
) -> Rule<'t, 's, Parameter<'s>> {
    group((name, clause(":", ty()), clause("=", parts.expr.clone())))
        .map(|(name, ty, default)| Parameter { name, ty, default })
        .boxed()
}

fn parameters<'t, 's>(parts: &Parts<'t, 's>) -> Rule<'t, 's, Vec<Parameter<'s>>> {
    within(Bracket::Round, items(parameter(need("the name of a parameter", name()), parts)))
}

fn optional_parameters<'t, 's>(parts: &Parts<'t, 's>) -> Rule<'t, 's, Vec<Parameter<'s>>> {
    parameters(parts).or_not().map(Option::unwrap_or_default).boxed()
}

/// `= value`, or a block.
fn definition<'t, 's>(parts: &Parts<'t, 's>) -> Rule<'t, 's, Body<'s>> {
    let value = token("=").ignore_then(parts.expr.clone()).map(Body::Value);
    value.or(parts.block().map(Body::Block)).boxed()
}

pub fn variable<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let head = group((one_from(STORAGES), member_or_global(), clause(":", ty()))).boxed();
    let definition = definition(parts);
    steps(move |input| {
        let (storage, name, ty) = attempt(input, &head)?;
        let (end, next) = (position(input), &ahead(input)[0]);
        if !(next.is("=")
            || next.ends_line()
            || storage == Storage::Let && next.opens(Bracket::Curly))
        {
            input.state().miss(end, "`=` and a value");
        }
        let value = attempt(input, &definition);
        Some(DeclarationKind::Variable(Box::new(Variable { storage, name, ty, value })))
    })
}

type Signature<'s> = (Name<'s>, Vec<Parameter<'s>>, Option<Type<'s>>);

fn defined<'s>(
    is_message: bool,
    head: Heading<Signature<'s>>,
    body: Option<Body<'s>>,
) -> DeclarationKind<'s> {
    let Ok((name, parameters, result)) = head else { return DeclarationKind::Error(None) };
    DeclarationKind::Function(Box::new(Function { is_message, name, parameters, result, body }))
}

pub fn function<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let head = group((member_or_global(), need("`(`", parameters(parts)), clause("->", ty())));
    token("fn")
        .ignore_then(heading(head.boxed(), "`->`, `=` or `{`", |next| {
            next.is("=") || next.ends_line()
        }))
        .then(definition(parts).or_not())
        .map(|(head, body)| defined(false, head, body))
        .boxed()
}

pub fn message<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let head = group((member_or_global(), optional_parameters(parts), empty().map(|()| None)));
    let follows = |next: &crate::Token| {
        next.is("=") || next.opens(Bracket::Quote) || next.kind == TokenKind::Newline
    };
    token("message")
        .ignore_then(heading(head.boxed(), "a text", follows))
        .then(need("a text", text_body(parts).or(definition(parts)).boxed()))
        .map(|(head, body)| defined(true, head, Some(body)))
        .boxed()
}

pub fn event<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let by = paths_after("by", "an actor, a kind or `anyone`");
    group((token("event"), need("a name", word()), optional_parameters(parts), by))
        .map(|(_, name, parameters, by)| {
            DeclarationKind::Event(Box::new(Event { name, parameters, by }))
        })
        .boxed()
}

pub fn rename<'t, 's>() -> DeclarationRule<'t, 's> {
    let dotted = need("a name", word()).separated_by(token(".")).at_least(1).collect().boxed();
    group((token("rename"), dotted.clone(), need("`->`", token("->")), dotted))
        .map(|(_, old, _, new)| DeclarationKind::Rename(old, new))
        .boxed()
}
