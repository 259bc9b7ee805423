//! Objects, kinds, and the members that describe and connect them.

use chumsky::prelude::*;

use super::behaviour;
use super::declarations::{DeclarationRule, Parts};
use super::recovery::{block_heading, heading};
use super::rules::*;
use crate::ast::{Barrier, DeclarationKind, Exit, Kind, Leads, Object, Relation};
use crate::{Token, TokenKind, codes};

pub fn object<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let starts_place = |ahead: &[Token]| {
        let pair = |first, second| ahead[0].is(first) && ahead[1].is(second);
        ahead[0].is_any(&["in", "on", "under", "behind"])
            && ahead[1].kind == TokenKind::Word
            && !ahead[1].is_any(&["on", "under", "behind", "part", "carried", "worn"])
            || pair("part", "of")
            || pair("carried", "by")
            || pair("worn", "by")
    };
    let id = peek(move |ahead| !starts_place(ahead)).ignore_then(name()).or_not().boxed();
    let text = parts.text.clone().or_not().boxed();
    let place = relation().then(path("the name of what holds it")).or_not().boxed();
    let head = group((word(), id, clause(":", path("a kind")), text.clone(), text, place)).map(
        |(keyword, id, kind, name, description, place)| {
            Box::new(Object { keyword, id, kind, name, description, place, members: Vec::new() })
        },
    );
    heading(head.boxed(), "a name in quotation marks, a place or `{`", |next| next.ends_line())
        .then(parts.members.clone())
        .map(|(head, members)| {
            // A mistake before the name may hide the kind, without which the members make no sense.
            let head = head.or_else(|partial| partial.filter(|head| head.name.is_some()).ok_or(()));
            head.map_or(DeclarationKind::Error(None), |mut object| {
                object.members = members;
                DeclarationKind::Object(object)
            })
        })
        .boxed()
}

fn relation<'t, 's>() -> Rule<'t, 's, Relation> {
    use Relation::*;
    let by = one_from(&[("carried", CarriedBy), ("worn", WornBy)]);
    choice((
        one_from(&[("in", In), ("on", On), ("under", Under), ("behind", Behind)]),
        by.then_ignore(need("`by`", token("by"))),
        token("part").then(need("`of`", token("of"))).to(PartOf),
    ))
    .boxed()
}

pub fn kind<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let id = token("kind").ignore_then(need("a name", name()));
    let keyword = clause("as", need("a keyword", name()));
    let head = group((id, clause(":", path("a kind")), parts.text.clone().or_not(), keyword));
    heading(head.boxed(), "`{`", |next| next.ends_line())
        .then(parts.members.clone())
        .map(|(head, members)| match head {
            Ok((id, parent, name, keyword)) => {
                DeclarationKind::Kind(Box::new(Kind { id, parent, name, keyword, members }))
            }
            Err(_) => DeclarationKind::Error(None),
        })
        .boxed()
}

pub fn extend<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let is_verb = peek(|ahead| ahead[0].is("verb") && ahead[1].is_word());
    let verb = is_verb.ignore_then(behaviour::verb(parts)).map(DeclarationKind::ExtendVerb);
    let other = block_heading(path("the name of what it extends")).then(parts.members.clone()).map(
        |(subject, members)| match subject {
            Some(subject) => DeclarationKind::Extend(Box::new(subject), members),
            None => DeclarationKind::Error(None),
        },
    );
    token("extend").ignore_then(verb.or(other)).boxed()
}

pub fn setting<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let equals = token("=");
    let slip = steps(move |input| {
        let span = attempt(input, &equals)?;
        let mistake = codes::MISUSED_EQUALS
            .at(span, "A property is given its value with `:`, not `=`.")
            .help("Write `name: value`, or `var name = value` to declare a new property.")
            .fix(span, ":");
        input.state().report(mistake);
        Some(span)
    });
    group((word(), token(":").or(slip), list(parts.expr.clone())))
        .map(|(name, _, values)| DeclarationKind::Setting(name, values))
        .boxed()
}

pub fn is<'t, 's>() -> DeclarationRule<'t, 's> {
    let flag = present("not").then(path("a flag")).map(|(cleared, flag)| (flag, !cleared));
    token("is").ignore_then(list(flag.boxed())).map(DeclarationKind::Is).boxed()
}

pub fn exit<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let arrow = one_from(&[("->", false), ("<->", true)]);
    let to = group((arrow, path("a room"), clause("through", path("a door"))))
        .map(|(both_ways, room, door)| Leads::To { room, both_ways, door });
    let reason = need("a text that says why", parts.text.clone());
    let blocked = token("blocked").ignore_then(reason).map(Leads::Blocked);
    let leads = need("`->`, `<->` or `blocked`", to.or(blocked).boxed());
    group((token("exit"), path("a direction"), leads, clause("when", parts.expr.clone())))
        .map(|(_, way, leads, when)| DeclarationKind::Exit(Box::new(Exit { way, leads, when })))
        .boxed()
}

pub fn barrier<'t, 's>(parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    let (when, text) = (clause("when", parts.expr.clone()), parts.text.clone().or_not());
    let entries = |word| paths_after(word, "an object, a kind or a flag");
    group((token("barrier"), path("a direction"), entries("deny"), entries("allow"), when, text))
        .map(|(_, way, deny, allow, when, text)| Barrier { way, deny, allow, when, text })
        .map(|barrier| DeclarationKind::Barrier(Box::new(barrier)))
        .boxed()
}
