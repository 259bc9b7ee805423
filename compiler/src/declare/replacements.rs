//! The story's replacements for the library's functions, messages and variables.

use advc_syntax::ast::{self, DeclarationKind, Modifier, Name};

use super::collect::Collected;
use crate::codes;
use crate::model::*;

impl<'a> Model<'a> {
    pub(super) fn make_replacements(&mut self, collected: &Collected<'a>) {
        let mut replaced = rustc_hash::FxHashMap::default();
        let mut replacements: Vec<_> = collected
            .amendments
            .iter()
            .filter(|it| it.declaration.has(Modifier::Replace))
            .collect();
        replacements.sort_by_key(|origin| origin.scope.standing());
        for origin in replacements {
            if let Some((symbol, name)) = self.replace(*origin)
                && let Some(first) = replaced.insert((symbol, origin.scope.standing()), name.span)
            {
                let twice = codes::DECLARED_TWICE
                    .at(name.span, format!("`{}` is replaced twice.", name.text));
                self.report(
                    twice.related(first, "It is first replaced here.").help("Keep one of the two."),
                );
            }
        }
    }

    /// Puts a story's function or variable in the place of the library's, and returns which.
    fn replace(&mut self, origin: Origin<'a>) -> Option<(Symbol, Name<'a>)> {
        let scope = origin.scope;
        let path = |name| ast::Path { module: None, name };
        match &origin.declaration.kind {
            DeclarationKind::Function(written) => {
                let what =
                    if written.is_message { "message to replace" } else { "function to replace" };
                let id =
                    self.resolve(&path(written.name), scope, what, |model, symbol| match symbol {
                        Symbol::Function(id) if model.functions[id].origin.scope != scope => {
                            Some(id)
                        }
                        _ => None,
                    })?;
                self.functions[id].parameters = self.same_signature(written, id, scope);
                self.functions[id].steps = self.function_steps(written, scope);
                Some((Symbol::Function(id), written.name))
            }
            DeclarationKind::Variable(written) => {
                let id = self.resolve(
                    &path(written.name),
                    scope,
                    "variable to replace",
                    |model, symbol| match symbol {
                        Symbol::Global(id) if model.globals[id].origin.scope != scope => Some(id),
                        _ => None,
                    },
                )?;
                self.replace_global(id, written, scope);
                Some((Symbol::Global(id), written.name))
            }
            _ => None,
        }
    }

    fn replace_global(&mut self, id: GlobalId, written: &'a ast::Variable<'a>, scope: Scope) {
        match (self.globals[id].kind, &written.value) {
            (GlobalKind::Computed(function), body) => {
                self.functions[function].steps =
                    self.body_steps(body.as_ref(), Duty::Computed, written.name, scope);
            }
            (_, Some(ast::Body::Value(value))) => {
                // The original's value settles the type if nothing else does.
                self.globals[id].ty = Some(self.global_value(id).1);
                self.globals[id].value = Some((value, scope));
                self.global_value(id);
            }
            _ => {
                let message = format!("`{}` needs a constant in its place.", written.name.text);
                self.report(
                    codes::BAD_REPLACEMENT
                        .at(written.name.span, message)
                        .help("Follow it with `= …`."),
                );
            }
        }
    }
}
