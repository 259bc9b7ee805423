//! Which declarations, and which modifiers, may stand where.

use advc_syntax::Span;
use advc_syntax::ast::{Declaration, DeclarationKind as Kind, Modifier, Storage};

use crate::codes;
use crate::model::{Model, Scope};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    File,
    Thing,
    Verb,
}

const IN_FILE: &str = "Move it to the top level of a file, outside all braces.";
const IN_THING: &str = "Move it inside the braces of the room, object or kind that it is about.";

/// Where a declaration may stand, and what to tell an author who put it elsewhere.
fn home(kind: &Kind) -> (&'static [Position], &'static str) {
    use Position::*;
    match kind {
        Kind::Kind(_)
        | Kind::Extend(..)
        | Kind::Verb(_)
        | Kind::ExtendVerb(_)
        | Kind::Disable(_) => (&[File], IN_FILE),
        Kind::Flags(_) | Kind::Enum(..) | Kind::Record(..) | Kind::Rename(..) => (&[File], IN_FILE),
        Kind::Variable(variable) if variable.storage == Storage::Context => (&[File], IN_FILE),
        Kind::Variable(variable) if variable.storage == Storage::Gathers => (&[Thing], IN_THING),
        Kind::Variable(_) | Kind::Function(_) | Kind::Error(_) => (&[File, Thing, Verb], ""),
        Kind::Object(_) | Kind::Command(_) | Kind::Timer(_) => (&[File, Thing], IN_FILE),
        Kind::Setting(..) => (&[Thing, Verb], IN_THING),
        Kind::Handler(_) => {
            (&[Thing], "Move it inside a room, an object, a kind or `everywhere { … }`.")
        }
        Kind::Is(_) | Kind::Exit(_) | Kind::Barrier(_) | Kind::Subscription(_) => {
            (&[Thing], IN_THING)
        }
        Kind::Resets(_) | Kind::Event(_) | Kind::Reaction(_) => (&[Thing], IN_THING),
        Kind::Phase(..) => {
            (&[Verb], "On a thing, join the phase to the name of a verb, as in `onTake`.")
        }
        Kind::Syntax(_)
        | Kind::Help(_)
        | Kind::Needs(_)
        | Kind::Takes(_)
        | Kind::Sets(..)
        | Kind::Connects(_) => (&[Verb], "Move it inside a `verb` or an `extend verb`."),
    }
}

/// What is wrong with a modifier on a declaration, if anything.
fn misuse(
    modifier: Modifier,
    kind: &Kind,
    position: Position,
    scope: Scope,
) -> Option<&'static str> {
    let in_file = position == Position::File;
    let is_function = matches!(kind, Kind::Function(_));
    let (allowed, rule) = match modifier {
        Modifier::Private => return None,
        Modifier::Export => (scope == Scope::LIBRARY, "Only the library can export a name."),
        Modifier::Native => {
            (scope == Scope::LIBRARY && is_function, "Only the library declares native functions.")
        }
        Modifier::Override => {
            (!in_file && is_function, "`override` goes before a method, inside an object or kind.")
        }
        Modifier::Root => (
            matches!(kind, Kind::Kind(kind) if kind.parent.is_none()),
            "`root` goes before a kind with no parent.",
        ),
        Modifier::Meta => (matches!(kind, Kind::Verb(_)), "`meta` goes before a verb."),
        Modifier::Replace => (
            in_file && matches!(kind, Kind::Function(_) | Kind::Variable(_) | Kind::Verb(_)),
            "`replace` goes before a function, message, variable or verb at the top level of a file.",
        ),
    };
    (!allowed && !matches!(kind, Kind::Error(_))).then_some(rule)
}

impl<'a> Model<'a> {
    /// Reports a declaration that is out of place, and returns whether it is to be used.
    pub(super) fn check_position(
        &mut self,
        declaration: &Declaration<'a>,
        position: Position,
        scope: Scope,
    ) -> bool {
        let (allowed, help) = home(&declaration.kind);
        if !allowed.contains(&position) {
            let span = self.first_word(declaration.span);
            let place = ["at the top level of a file", "inside a thing", "inside a verb"]
                [position as usize];
            let message = format!("`{}` cannot stand {place}.", self.sources.text(span));
            self.report(codes::MISPLACED.at(span, message).help(help));
            self.broken.extend(declared_names(&declaration.kind));
            self.has_holes = true;
            return false;
        }
        for (modifier, span) in declaration.modifiers() {
            if let Some(rule) = misuse(*modifier, &declaration.kind, position, scope) {
                self.report(
                    codes::MISPLACED.at(*span, rule).help("Take this word out.").fix(*span, ""),
                );
            }
        }
        true
    }

    /// The start of a declaration, for a diagnostic that is about all of it.
    pub fn first_word(&self, span: Span) -> Span {
        let text = self.sources.text(span);
        let length = text
            .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .unwrap_or(text.len());
        Span { start: span.start, end: span.start + length as u32 }
    }
}

fn declared_names<'a>(kind: &Kind<'a>) -> Vec<&'a str> {
    match kind {
        Kind::Kind(kind) => vec![kind.id.text],
        Kind::Verb(verb) => vec![verb.id.text],
        Kind::Flags(names) => names.iter().map(|name| name.text).collect(),
        Kind::Enum(name, cases) => cases.iter().chain([name]).map(|name| name.text).collect(),
        Kind::Record(name, _) => vec![name.text],
        Kind::Variable(variable) => vec![variable.name.text],
        _ => Vec::new(),
    }
}
