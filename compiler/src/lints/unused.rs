//! Flags, variables and functions that nothing uses, and a story that nothing ends.

use advc_syntax::ast::{DeclarationKind, Modifier};
use rustc_hash::FxHashSet;

use super::Linter;
use crate::codes;
use crate::model::{MemberKind, Scope, Symbol};

/// The library's names that end a story.
const ENDINGS: [&str; 4] = ["win", "lose", "finish", "ending"];

impl Linter<'_, '_> {
    pub(super) fn unused(&mut self) {
        let model = self.model;
        let is_use = |(span, symbol): &&(advc_syntax::Span, Symbol)| match symbol {
            Symbol::Class(_) => false,
            // Calling itself does not make a function useful.
            Symbol::Function(_) => !model.origin(*symbol).declaration.span.touches(span.start),
            _ => true,
        };
        let used: FxHashSet<Symbol> =
            model.references.iter().filter(is_use).map(|(_, symbol)| *symbol).collect();
        for symbol in model
            .names
            .symbols()
            .chain(model.member_symbols())
            .filter(|symbol| !matches!(symbol, Symbol::Class(_)))
        {
            let origin = model.origin(symbol);
            // A module is shared between stories, and each may use only some of it.
            let is_offered =
                origin.scope != Scope::STORY && !origin.declaration.has(Modifier::Private);
            let is_checked = match symbol {
                Symbol::Member(_)
                    if let DeclarationKind::Timer(timer) = &origin.declaration.kind =>
                {
                    timer.every.is_none()
                }
                Symbol::Member(member) => matches!(
                    model.members[member].kind,
                    MemberKind::Flag
                        | MemberKind::Method(_)
                        | MemberKind::Stored { .. }
                        | MemberKind::Computed(_)
                ),
                _ => matches!(symbol, Symbol::Global(_) | Symbol::Function(_)),
            };
            if origin.scope != Scope::LIBRARY
                && is_checked
                && !is_offered
                && !used.contains(&symbol)
            {
                let hides = model
                    .names
                    .get(origin.name.text, Scope::LIBRARY)
                    .is_some_and(|_| matches!(symbol, Symbol::Function(_) | Symbol::Global(_)));
                let help = if hides {
                    "To take the place of the library's, write `replace` before it."
                } else if matches!(origin.declaration.kind, DeclarationKind::Timer(_)) {
                    "It fires only after code calls its `start`, with a number of turns."
                } else {
                    "Use it, or take it out."
                };
                let message = format!(
                    "`{}` is {} that nothing uses.",
                    origin.name.text,
                    model.describe(symbol)
                );
                self.warn(codes::UNUSED.at(origin.name.span, message).help(help));
            }
        }
        if !ENDINGS
            .iter()
            .filter_map(|name| model.names.get(name, Scope::LIBRARY))
            .any(|symbol| used.contains(&symbol))
        {
            let endless = codes::NO_ENDING
                .at(self.span(model.core.story), "Nothing in this story can end it.");
            self.warn(endless.help("Call `win(\"…\")` or `lose(\"…\")` from a handler."));
        }
    }
}
