//! Lines of declarations: what stands before each, which rule reads it, and what is kept of a bad one.

use std::cell::OnceCell;
use std::ops::Range;

use chumsky::prelude::*;

use super::expressions::{ExprRule, expression, hole};
use super::forms::Form;
use super::reader::Reader;
use super::recovery::{Parting, lines};
use super::rules::*;
use super::{behaviour, definitions, statements, templates, world};
use crate::ast::{
    Block, Declaration, DeclarationKind, Modifier, Name, Pattern, PatternPart, Prefix,
};
use crate::{Bracket, Diagnostic, Token, TokenKind, codes};

pub type DeclarationRule<'t, 's> = Rule<'t, 's, DeclarationKind<'s>>;

/// The rules that declarations are built from.
pub struct Parts<'t, 's> {
    pub expr: ExprRule<'t, 's>,
    pub text: ExprRule<'t, 's>,
    block: OnceCell<Rule<'t, 's, Block<'s>>>,
    /// Declarations in braces, or none.
    pub members: Rule<'t, 's, Vec<Declaration<'s>>>,
}

impl<'t, 's> Parts<'t, 's> {
    pub fn block(&self) -> Rule<'t, 's, Block<'s>> {
        self.block.get_or_init(|| statements::block(&self.expr)).clone()
    }
}

const MODIFIERS: &[(&str, Modifier)] = &[
    ("private", Modifier::Private),
    ("export", Modifier::Export),
    ("replace", Modifier::Replace),
    ("override", Modifier::Override),
    ("native", Modifier::Native),
    ("root", Modifier::Root),
    ("meta", Modifier::Meta),
];

pub fn declarations<'t, 's>() -> Rule<'t, 's, Vec<Declaration<'s>>> {
    recursive(|inner| {
        let members = within(Bracket::Curly, inner.boxed()).or_not();
        let members = members.map(Option::unwrap_or_default).boxed();
        let expr = expression();
        let (text, block) = (templates::text(&expr), OnceCell::new());
        lines(declaration(Parts { expr, text, block, members }), Parting::Lines, salvage)
    })
    .boxed()
}

fn rule_for<'t, 's>(form: Form, parts: &Parts<'t, 's>) -> DeclarationRule<'t, 's> {
    match form {
        Form::Object => world::object(parts),
        Form::Kind => world::kind(parts),
        Form::Extend => world::extend(parts),
        Form::Setting => world::setting(parts),
        Form::Is => world::is(),
        Form::Exit => world::exit(parts),
        Form::Barrier => world::barrier(parts),
        Form::Flags => definitions::flags(),
        Form::Enum => definitions::enumeration(),
        Form::Record => definitions::record(parts),
        Form::Variable => definitions::variable(parts),
        Form::Function => definitions::function(parts),
        Form::Message => definitions::message(parts),
        Form::Event => definitions::event(parts),
        Form::Rename => definitions::rename(),
        Form::Verb => behaviour::verb(parts).map(DeclarationKind::Verb).boxed(),
        Form::Disable => behaviour::disable(),
        Form::Syntax => behaviour::syntax(),
        Form::Line => behaviour::verb_line(parts),
        Form::Effect => behaviour::effect(),
        Form::Phase => behaviour::phase(parts),
        Form::Handler => behaviour::handler(parts),
        Form::Command => behaviour::command(parts),
        Form::Subscription => behaviour::subscription(),
        Form::Timer => behaviour::timer(parts),
        Form::Resets => behaviour::resets(parts),
        Form::Reaction => behaviour::reaction(parts),
    }
}

fn declaration<'t, 's>(parts: Parts<'t, 's>) -> Rule<'t, 's, Declaration<'s>> {
    // Making every rule would take longer than reading a short file does.
    let rules = [const { OnceCell::new() }; Form::ALL.len()];
    let allowance = allowance();
    steps(move |input| {
        let docs = {
            let first = position(input);
            input.state().docs_before(first)
        };
        let mut prefix = Prefix { docs, ..Prefix::default() };
        while ahead(input)[0].is("@") {
            prefix.allowed.extend(attempt(input, &allowance)?);
        }
        let start = position(input);
        prefix.docs = docs.or_else(|| input.state().docs_before(start));
        while let Some(modifier) = modifier_at(ahead(input)) {
            prefix.modifiers.push((modifier, ahead(input)[0].span));
            input.skip();
        }
        let (keyword, tokens) = (position(input), ahead(input));
        let form = form_at(keyword, input.state())?;
        input.state().example = form.example();
        let rule = rules[form as usize].get_or_init(|| rule_for(form, &parts));
        let kind = match attempt(input, rule)? {
            DeclarationKind::Error(_) => DeclarationKind::Error(declared_name(tokens)),
            kind => kind,
        };
        let end = position(input);
        let prefix = (prefix != Prefix::default()).then(|| Box::new(prefix));
        Some(Declaration { kind, span: input.state().span(start..end), prefix })
    })
}

fn allowance<'t, 's>() -> Rule<'t, 's, Vec<Name<'s>>> {
    let names = within(Bracket::Round, items(need("the name of a warning", word())));
    let before_more = peek(|ahead| ahead.get(1).is_some_and(|next| !next.ends_line()));
    let line_break = before_more.then(kind(TokenKind::Newline)).or_not();
    let allowance =
        group((token("@"), need("`allow`", token("allow")), need("`(`", names), line_break));
    exemplified("@allow(unusedFlag)", allowance.map(|(_, _, names, _)| names).boxed())
}

fn modifier_at(ahead: &[Token]) -> Option<Modifier> {
    let before_word = ahead.get(1).is_some_and(Token::is_word);
    MODIFIERS.iter().find(|(word, _)| before_word && ahead[0].is(word)).map(|(_, found)| *found)
}

fn form_at(position: usize, reader: &mut Reader) -> Option<Form> {
    let ahead = &reader.tokens[position..];
    if let Some(mistake) = misplaced(ahead, reader.depth == 0) {
        reader.give_up(position, mistake);
        return None;
    }
    let form = Form::of(ahead);
    if form.is_none() {
        reader.example = if reader.depth == 0 { Form::Object } else { Form::Setting }.example();
        reader.miss(position, "a declaration");
    }
    form
}

/// Recognises a line that would be right somewhere else.
fn misplaced(ahead: &[Token], at_top: bool) -> Option<Diagnostic> {
    let [first, second, ..] = ahead else { return None };
    let statements = ["say", "if", "while", "for", "return", "do", "instead", "refuse", "fail"];
    let is_statement = first.kind == TokenKind::Reserved && first.is_any(&statements);
    let changes = |token: &Token| token.is_any(&["+=", "-="]);
    let sets_member = second.is(".") && (ahead[3].is("=") || changes(&ahead[3]));
    let (message, help) = if is_statement && !second.is(":") || changes(second) || sets_member {
        (
            "This is a statement, and nothing here says when to run it.",
            "Put it in a handler or a function: `afterTake { … }`",
        )
    } else if first.is("meta") && second.ends_line() {
        (
            "`meta` is not a line of a verb.",
            "Put it before the verb: `meta verb score \"Score\" { … }`",
        )
    } else if first.is("module") && second.is_word() && at_top {
        (
            "A file names its module once, on a line before any declaration.",
            "Start the file like this: `module clocks`",
        )
    } else if at_top && second.is("=") && Form::of(ahead) == Some(Form::Setting) {
        (
            "This gives a value to something, but does not declare it.",
            "Start the line with `var`, or with `const` if the value never changes.",
        )
    } else {
        return None;
    };
    Some(codes::MISPLACED.at(first.span, message).help(help))
}

/// The name that these tokens were going to declare.
fn declared_name<'s>(tokens: &[Token<'s>]) -> Option<Name<'s>> {
    match (Form::of(tokens)?, tokens) {
        (Form::Setting, [name, mark, ..]) if mark.is("=") => Some(name.name()),
        (form, [_, name, ..]) if form.declares_name() && name.is_word() => Some(name.name()),
        _ => None,
    }
}

fn salvage<'s>(
    reader: &Reader<'_, 's>,
    positions: Range<usize>,
    partial: Option<Declaration<'s>>,
) -> Option<Declaration<'s>> {
    use DeclarationKind::*;
    let span = reader.span(positions.clone());
    let mut tokens = &reader.tokens[positions];
    if tokens.first().is_some_and(|first| first.is("@")) {
        let end = tokens.iter().position(|token| token.closes(Bracket::Round));
        tokens = &tokens[end.map_or(0, |end| end + 1)..];
    }
    while tokens.first().is_some_and(Token::is_trivia) || modifier_at(tokens).is_some() {
        tokens = &tokens[1..];
    }
    let kind = match (partial.as_ref().map(|partial| &partial.kind), tokens) {
        (Some(Object(_) | Kind(_) | Extend(..) | Verb(_) | ExtendVerb(_)), _) => return partial,
        (Some(Flags(_) | Enum(..) | Record(..) | Is(_) | Exit(_)), _) => return partial,
        (_, [name, colon, ..]) if name.is_word() && colon.is(":") => {
            Setting(name.name(), vec![hole(span)])
        }
        _ if Form::of(tokens) == Some(Form::Syntax) => {
            Syntax(vec![Pattern { parts: vec![PatternPart::Error], span }])
        }
        _ => Error(declared_name(tokens)),
    };
    Some(Declaration { kind, span, prefix: None })
}
