//! The small rules that the others are made of. Each is boxed, which keeps compile time low.

use chumsky::extra::{Full, SimpleState};
use chumsky::input::{InputRef, MapExtra};
use chumsky::prelude::*;

use super::reader::Reader;
use crate::ast::{Name, Path};
use crate::{Bracket, Span, Token, TokenKind, codes};

type Tokens<'t, 's> = &'t [Token<'s>];
/// Mistakes go to the reader, so chumsky's own errors are the kind that cost nothing.
type Extra<'t, 's> = Full<EmptyErr, SimpleState<Reader<'t, 's>>, ()>;
pub type Rule<'t, 's, O> = Boxed<'t, 't, Tokens<'t, 's>, O, Extra<'t, 's>>;
pub type Cursor<'t, 's, 'p> = InputRef<'t, 'p, Tokens<'t, 's>, Extra<'t, 's>>;
pub type Match<'t, 's, 'p> = MapExtra<'t, 'p, Tokens<'t, 's>, Extra<'t, 's>>;

pub fn position(input: &Cursor) -> usize {
    *input.cursor().inner()
}

/// The tokens that have not been read yet.
pub fn ahead<'t, 's>(input: &mut Cursor<'t, 's, '_>) -> Tokens<'t, 's> {
    let position = position(input);
    &input.state().tokens[position..]
}

/// The source that a rule has just matched.
pub fn matched(found: &mut Match) -> Span {
    let positions = found.span().into_range();
    found.state().span(positions)
}

/// A rule written out in steps.
pub fn steps<'t, 's, O: 't>(
    read: impl Fn(&mut Cursor<'t, 's, '_>) -> Option<O> + 't,
) -> Rule<'t, 's, O> {
    custom(move |input| read(input).ok_or_else(EmptyErr::default)).boxed()
}

/// Reads a rule, or stays in place.
pub fn attempt<'t, 's, O>(input: &mut Cursor<'t, 's, '_>, rule: &Rule<'t, 's, O>) -> Option<O> {
    let start = input.save();
    input.parse(rule).inspect_err(|_| input.rewind(start)).ok()
}

fn look<'t, 's>(input: &mut Cursor<'t, 's, '_>) -> Option<Tokens<'t, 's>> {
    Some(ahead(input)).filter(|ahead| !ahead.is_empty() && !input.state().is_lost())
}

/// Takes one token, if `choose` makes something of it and those after it.
pub fn pick<'t, 's, O: 't>(choose: impl Fn(&[Token<'s>]) -> Option<O> + 't) -> Rule<'t, 's, O> {
    steps(move |input| choose(look(input)?).inspect(|_| input.skip()))
}

/// Takes nothing, but only matches if the tokens ahead pass `test`.
pub fn peek<'t, 's>(test: impl Fn(&[Token<'s>]) -> bool + 't) -> Rule<'t, 's, ()> {
    steps(move |input| test(look(input)?).then_some(()))
}

pub fn token<'t, 's>(text: &'static str) -> Rule<'t, 's, Span> {
    pick(move |ahead| ahead[0].is(text).then_some(ahead[0].span))
}

pub fn kind<'t, 's>(kind: TokenKind) -> Rule<'t, 's, Span> {
    pick(move |ahead| (ahead[0].kind == kind).then_some(ahead[0].span))
}

/// Takes one of some words or symbols, and gives the value beside it.
pub fn one_from<'t, 's, O: Copy>(table: &'t [(&str, O)]) -> Rule<'t, 's, O> {
    pick(move |ahead| table.iter().find(|(text, _)| ahead[0].is(text)).map(|(_, value)| *value))
}

/// Whether an optional word or symbol is there.
pub fn present<'t, 's>(text: &'static str) -> Rule<'t, 's, bool> {
    token(text).or_not().map(|found| found.is_some()).boxed()
}

/// Reports that `wanted` is missing if the rule does not match.
pub fn need<'t, 's, O: 't>(wanted: &'static str, rule: Rule<'t, 's, O>) -> Rule<'t, 's, O> {
    steps(move |input| {
        let (start, found) = (position(input), attempt(input, &rule));
        if found.is_none() {
            input.state().miss(start, wanted);
        }
        found
    })
}

/// An optional part that starts with a word or a symbol.
pub fn clause<'t, 's, O: 't>(text: &'static str, rule: Rule<'t, 's, O>) -> Rule<'t, 's, Option<O>> {
    token(text).ignore_then(rule).or_not().boxed()
}

/// One or more, with commas between.
pub fn list<'t, 's, O: 't>(item: Rule<'t, 's, O>) -> Rule<'t, 's, Vec<O>> {
    item.separated_by(token(",")).at_least(1).collect().map(snug).boxed()
}

/// Gives back a list's spare room, which in a big story would be most of the tree.
pub fn snug<O>(mut items: Vec<O>) -> Vec<O> {
    items.shrink_to_fit();
    items
}

/// A rule between brackets, one level deeper.
pub fn within<'t, 's, O: 't>(bracket: Bracket, inner: Rule<'t, 's, O>) -> Rule<'t, 's, O> {
    let wanted = match bracket {
        Bracket::Round => "`)`",
        Bracket::Square => "`]`",
        _ => "`}`",
    };
    let closer = need(wanted, kind(TokenKind::Close(bracket)));
    let inner = deeper(inner);
    steps(move |input| {
        look(input).filter(|ahead| ahead[0].opens(bracket))?;
        input.skip();
        attempt(input, &inner).filter(|_| attempt(input, &closer).is_some())
    })
}

/// Reads a rule one level deeper than the token before it, unless that is too deep.
pub fn deeper<'t, 's, O: 't>(inner: Rule<'t, 's, O>) -> Rule<'t, 's, O> {
    steps(move |input| {
        let before = position(input) - 1;
        input.state().descend(before);
        let found = if input.state().is_lost() { None } else { attempt(input, &inner) };
        input.state().depth -= 1;
        found
    })
}

/// Any number up to a closing bracket, with commas between and perhaps after.
pub fn items<'t, 's, O: 't>(item: Rule<'t, 's, O>) -> Rule<'t, 's, Vec<O>> {
    let is_end = |ahead: &[Token]| matches!(ahead[0].kind, TokenKind::Close(_));
    let comma = need("`,` or a closing bracket", token(",").ignored().or(peek(is_end)).boxed());
    let item = peek(move |ahead| !is_end(ahead)).ignore_then(item).then_ignore(comma);
    item.repeated().collect().map(snug).boxed()
}

/// Any word, reserved or not.
pub fn word<'t, 's>() -> Rule<'t, 's, Name<'s>> {
    pick(|ahead| ahead[0].is_word().then(|| ahead[0].name()))
}

/// A word that is being declared as a name. A reserved one is reported, and then let stand.
pub fn name<'t, 's>() -> Rule<'t, 's, Name<'s>> {
    steps(|input| {
        let word = look(input)?.first().filter(|first| first.is_word())?;
        if word.kind == TokenKind::Reserved {
            let message =
                format!("`{}` is a word of the language, so it cannot be a name.", word.text);
            let mistake = codes::RESERVED_WORD.at(word.span, message);
            input.state().report(mistake.help("Choose another name."));
        }
        input.skip();
        Some(word.name())
    })
}

/// `lamp` or `clocks.lamp`
pub fn path<'t, 's>(wanted: &'static str) -> Rule<'t, 's, Path<'s>> {
    let first = pick(|ahead| (ahead[0].kind == TokenKind::Word).then(|| ahead[0].name()));
    let path = first.then(clause(".", need("a name", word()))).map(|parts| match parts {
        (module, Some(name)) => Path { module: Some(module), name },
        (name, None) => Path { module: None, name },
    });
    need(wanted, path.boxed())
}

/// Shows `example` beside any mistake in the rule.
pub fn exemplified<'t, 's, O: 't>(example: &'static str, rule: Rule<'t, 's, O>) -> Rule<'t, 's, O> {
    steps(move |input| {
        let outer = std::mem::replace(&mut input.state().example, example);
        let found = attempt(input, &rule);
        input.state().example = outer;
        found
    })
}

/// The list after a word such as `by`, which is empty if the word is not there.
pub fn paths_after<'t, 's>(
    word: &'static str,
    wanted: &'static str,
) -> Rule<'t, 's, Vec<Path<'s>>> {
    clause(word, list(path(wanted))).map(Option::unwrap_or_default).boxed()
}
