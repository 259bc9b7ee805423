//! Warnings about a story that compiles but cannot be what its author meant.
//!
//! A false warning costs more than a missed one, so each lint gives way wherever code could make it wrong.

mod dead_rules;
mod flags;
mod handlers;
mod locks;
mod nouns;
mod reach;
mod stock;
mod twins;
mod unused;

use std::borrow::Cow;
use std::cell::OnceCell;

use advc_syntax::ast::{self, Declaration, DeclarationKind};
use advc_syntax::{Code, Diagnostic, Severity, Span};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::codes;
use crate::model::{ClassId, MemberId, Model, Scope};
use crate::wording::offer;

/// Each warning, under the name that `@allow` knows it by.
pub const NAMES: &[(&str, Code)] = &[
    ("unreachableCode", codes::UNREACHABLE_CODE),
    ("unreachableRoom", codes::UNREACHABLE_ROOM),
    ("neverInPlay", codes::NEVER_IN_PLAY),
    ("contraryExits", codes::CONTRARY_EXITS),
    ("noKey", codes::NO_KEY),
    ("keyLockedIn", codes::KEY_LOCKED_IN),
    ("neverApplies", codes::NEVER_APPLIES),
    ("neverSucceeds", codes::NEVER_SUCCEEDS),
    ("unused", codes::UNUSED),
    ("twins", codes::TWINS),
    ("missingScenery", codes::MISSING_SCENERY),
    ("likelyItem", codes::LIKELY_ITEM),
    ("noEnding", codes::NO_ENDING),
    ("missingFlag", codes::MISSING_FLAG),
    ("onlyTalks", codes::ONLY_TALKS),
];

/// Runs the lints, unless the story has errors, and takes back the warnings that it allows.
pub fn lint<'a>(model: &mut Model<'a>, story: &'a [ast::File<'a>]) {
    if !model.has_errors() {
        let lints: [fn(&mut Linter<'_, 'a>); 6] = [
            |linter| linter.nouns(),
            |linter| linter.handlers(),
            |linter| linter.dead_rules(),
            |linter| linter.twins(),
            |linter| linter.unused(),
            |linter| {
                let in_play = linter.reach();
                linter.contrary_exits();
                linter.locks(&in_play);
                linter.flags(&in_play);
                linter.stock();
            },
        ];
        let run = |lint: fn(&mut Linter<'_, 'a>)| {
            let mut linter = Linter { model, warnings: Vec::new(), library_flags: OnceCell::new() };
            lint(&mut linter);
            linter.warnings
        };
        let mut warnings: Vec<_> = lints.into_par_iter().flat_map_iter(run).collect();
        warnings.retain(|warning| !model.in_library(warning.span));
        warnings.into_iter().for_each(|warning| model.report(warning));
    }
    let mut allowed = Vec::new();
    let sources = &model.sources.files()[model.library_files..];
    for (file, _) in story.iter().zip(sources).filter(|(_, source)| source.text.contains('@')) {
        find_allowed(model, &file.declarations, &mut allowed);
    }
    allowed.sort_by_key(|(span, code)| (code.id, *span));
    model.amend_diagnostics(|found| {
        found.severity() == Severity::Error || keep_warning(found, &allowed)
    });
}

/// Whether a warning stands. If so, it gains the way to allow it.
fn keep_warning(warning: &mut Diagnostic, allowed: &[(Span, Code)]) -> bool {
    let before = allowed.partition_point(|(span, code)| {
        (code.id, span.start) <= (warning.code.id, warning.span.start)
    });
    let mut earlier = allowed[..before].iter().rev().take_while(|(_, code)| *code == warning.code);
    if let Some((name, _)) = NAMES.iter().find(|(_, code)| *code == warning.code) {
        let cure = warning.help.take().unwrap_or_default();
        warning.help =
            Some(format!("{cure} If it is meant, write `@allow({name})` before the declaration."));
    }
    !earlier.any(|(span, _)| warning.span.end <= span.end)
}

fn find_allowed<'a>(
    model: &mut Model<'a>,
    declarations: &'a [Declaration<'a>],
    allowed: &mut Vec<(Span, Code)>,
) {
    for declaration in declarations {
        for name in declaration.prefix.iter().flat_map(|prefix| &prefix.allowed) {
            match NAMES.iter().find(|(known, code)| *known == name.text || code.id == name.text) {
                Some((_, code)) => allowed.push((declaration.span, *code)),
                None => {
                    let unknown = codes::UNKNOWN_NAME
                        .at(name.span, format!("There is no warning called `{}`.", name.text));
                    model.report(offer(unknown, name.text, NAMES.iter().map(|(known, _)| *known)));
                }
            }
        }
        find_allowed(model, members_of(declaration), allowed);
    }
}

/// The declarations inside a declaration's braces.
pub fn members_of<'a>(declaration: &'a Declaration<'a>) -> &'a [Declaration<'a>] {
    match &declaration.kind {
        DeclarationKind::Object(object) => &object.members,
        DeclarationKind::Kind(kind) => &kind.members,
        DeclarationKind::Extend(_, members) => members,
        DeclarationKind::Verb(verb) | DeclarationKind::ExtendVerb(verb) => &verb.members,
        _ => &[],
    }
}

fn lowercase(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        word.into()
    } else {
        word.to_lowercase().into()
    }
}

struct Linter<'m, 'a> {
    model: &'m Model<'a>,
    warnings: Vec<Diagnostic>,
    /// The flags that the library's code assigns.
    library_flags: OnceCell<FxHashSet<u16>>,
}

impl<'m, 'a> Linter<'m, 'a> {
    fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning);
    }

    fn id(&self, class: ClassId) -> &'a str {
        self.model.classes[class].origin.name.text
    }

    fn span(&self, class: ClassId) -> Span {
        self.model.classes[class].origin.name.span
    }

    /// The objects of a class.
    fn objects(&self, class: ClassId) -> impl Iterator<Item = ClassId> + use<'m, 'a> {
        let model = self.model;
        model.derived_from(class).iter().copied().filter(|class| !model.classes[*class].is_kind())
    }

    /// Whether the story's code names something of the library's.
    fn uses(&self, name: &'a str) -> bool {
        let wanted = self.model.names.get(name, Scope::LIBRARY);
        self.model.references.iter().any(|(_, symbol)| Some(*symbol) == wanted)
    }

    /// One of the library's members of `Thing`.
    fn thing_member(&self, name: &'a str) -> Option<MemberId> {
        self.model.member(self.model.core.thing, name, Scope::LIBRARY)
    }

    /// Whether a class starts with one of the library's flags.
    fn starts(&self, class: ClassId, flag: &'a str) -> bool {
        self.thing_member(flag).is_some_and(|flag| self.model.initial(flag, class) == Some(1))
    }

    /// The object that the player starts as.
    fn player(&self) -> Option<ClassId> {
        self.library_class("player")
    }

    fn library_class(&self, name: &'a str) -> Option<ClassId> {
        self.model.class_named_by(self.model.names.get(name, Scope::LIBRARY)?)
    }

    /// The last of a thing's holders at the start, for every class.
    fn outermost(&self) -> Vec<ClassId> {
        let mut roots: Vec<Option<ClassId>> = vec![None; self.model.classes.len()];
        let mut chain = Vec::new();
        for class in ClassId::all(&self.model.classes) {
            let holders =
                std::iter::successors(Some(class), |class| self.model.classes[*class].holder);
            chain.extend(holders.take_while(|class| roots[class.0 as usize].is_none()));
            let Some(last) = chain.last().copied() else { continue };
            let root = self.model.classes[last]
                .holder
                .map_or(Some(last), |holder| roots[holder.0 as usize]);
            chain.drain(..).for_each(|class| roots[class.0 as usize] = root);
        }
        roots.into_iter().flatten().collect()
    }

    /// A thing's name, then its other words, as it starts.
    fn vocabulary(&self, class: ClassId) -> impl Iterator<Item = &'m str> + use<'m, 'a> {
        let model = self.model;
        let value = |name| self.thing_member(name).and_then(|member| model.initial(member, class));
        let words = value("words").map_or(&[][..], |list| model.elements_of(list));
        value("name").into_iter().chain(words.iter().copied()).map(|text| model.text_of(text))
    }
}
