//! The handler names that verbs generate: reading one, and checking that no two collide.

use advc_syntax::ast::Name;

use crate::codes;
use crate::model::*;
use crate::wording::{lower_first, nearest};

impl<'a> Model<'a> {
    /// Every way to read what follows the phase in a handler name, whether or not the verb has that role.
    fn readings(&self, rest: &str, scope: Scope) -> impl Iterator<Item = (VerbId, Form)> {
        Form::ALL.into_iter().flat_map(move |form| {
            let verbs =
                rest.strip_suffix(form.suffix()).and_then(|stem| self.rules.stems.get(stem));
            let is_meant = move |verb: &&VerbId| {
                self.verb_names.get(self.verb_id(**verb), scope) == Some(Symbol::Verb(**verb))
            };
            verbs.into_iter().flatten().filter(is_meant).map(move |verb| (*verb, form))
        })
    }

    /// Reports a verb whose handler names mean something else already.
    pub(super) fn check_handler_names(&mut self, verb: VerbId) {
        let Origin { name, scope, .. } = self.origin(Symbol::Verb(verb));
        let stem = pascal_case(name.text);
        let mut rest = String::new();
        for form in Form::ALL {
            if !self.verbs[verb].has_form(form) {
                continue;
            }
            rest.clone_from(&stem);
            rest.push_str(form.suffix());
            if BUILT_IN_TRIGGERS.iter().any(|(built_in, _)| *built_in == rest) {
                let message = format!(
                    "A verb called `{}` would have the handler `on{rest}`, which is built in.",
                    name.text
                );
                return self.report(codes::RESERVED_VERB.at(name.span, message).help(RENAME));
            }
            // Of two verbs in one scope, the longer id is the one to blame.
            let blames_this = |(other, other_form): &(VerbId, Form)| {
                let theirs = self.origin(Symbol::Verb(*other));
                self.verbs[*other].has_form(*other_form)
                    && (theirs.scope != scope
                        || (theirs.name.text.len(), theirs.name.text)
                            < (name.text.len(), name.text))
            };
            let Some((other, _)) = self.readings(&rest, scope).find(blames_this) else { continue };
            let message = format!(
                "`on{rest}` would be a handler for both `{}` and `{}`.",
                name.text,
                self.verb_id(other)
            );
            let collision = self.with_declaration(
                codes::HANDLER_COLLISION.at(name.span, message),
                Symbol::Verb(other),
            );
            return self.report(collision.help(RENAME));
        }
    }

    /// A handler name's phase, and what it is for.
    pub(super) fn read_handler_name(
        &mut self,
        name: Name<'a>,
        scope: Scope,
    ) -> Option<(&'static str, Trigger)> {
        if name.text == "try moving" {
            return Some(("try", Trigger::Moving));
        }
        let split =
            PHASES.into_iter().find_map(|phase| Some((phase, name.text.strip_prefix(phase)?)));
        if let Some((phase, rest)) = split {
            if let Some((_, trigger)) =
                BUILT_IN_TRIGGERS.iter().find(|(built_in, _)| *built_in == rest)
            {
                return Some((phase, *trigger));
            }
            let reading = self
                .readings(rest, scope)
                .min_by_key(|(verb, form)| !self.verbs[*verb].has_form(*form));
            if let Some((verb, form)) = reading {
                self.refer(name.span, Symbol::Verb(verb));
                if let Some(role) = form.needs().filter(|_| !self.verbs[verb].has_form(form)) {
                    let plain = [phase, &pascal_case(self.verb_id(verb))].concat();
                    let message = format!(
                        "No syntax line of `{}` has `<{}>`.",
                        self.verb_id(verb),
                        role_name(role)
                    );
                    self.report_absence(codes::MISSING_ROLE.at(name.span, message).suggest(&plain));
                    return None;
                }
                return self
                    .check_handled(verb, name.span, scope)
                    .then_some((phase, Trigger::Verb(verb, form)));
            }
        }
        self.report_unknown_handler(name, split, scope);
        None
    }

    fn report_unknown_handler(
        &mut self,
        name: Name<'a>,
        split: Option<(&str, &str)>,
        scope: Scope,
    ) {
        let (phase, rest) = split.unwrap_or_default();
        let forms = Form::ALL.into_iter().rev();
        let (stem, form) = forms
            .filter_map(|form| Some((rest.strip_suffix(form.suffix())?, form)))
            .next()
            .unwrap_or((rest, Form::Plain));
        let id = lower_first(stem);
        if self.broken.contains(id.as_str()) {
            return;
        }
        let message = match stem.starts_with(char::is_uppercase) {
            true => {
                format!("This story has no verb called `{id}`, so `{}` could never run.", name.text)
            }
            false => format!("`{}` is not the name of a handler.", name.text),
        };
        let unknown = codes::UNKNOWN_HANDLER.at(name.span, message);
        let by_synonym = self
            .verb_typed_as(&id, scope)
            .map(|verb| [phase, &pascal_case(verb), form.suffix()].concat());
        let by_spelling = || match stem.starts_with(char::is_uppercase) {
            true => nearest(rest, self.handler_stems(scope)).map(|rest| [phase, &rest].concat()),
            false => nearest(name.text, self.handler_names(scope)),
        };
        self.report(match by_synonym.or_else(by_spelling) {
            Some(near) => unknown.suggest(&near),
            None => unknown.help(
                "A handler's name is a phase and a verb's id, as in `onTake` or `afterOpen`.",
            ),
        });
    }

    /// What can follow a phase in the handler names of a scope.
    fn handler_stems(&self, scope: Scope) -> impl Iterator<Item = String> {
        let verbs = self.verb_names.visible(scope).filter_map(|(id, symbol)| match symbol {
            Symbol::Verb(verb) if self.verbs[verb].typeable && !self.verbs[verb].meta => {
                Some((pascal_case(id), &self.verbs[verb]))
            }
            _ => None,
        });
        let generated = verbs.flat_map(|(stem, verb)| {
            Form::ALL
                .into_iter()
                .filter(|form| verb.has_form(*form))
                .map(move |form| [&stem, form.suffix()].concat())
        });
        generated.chain(BUILT_IN_TRIGGERS.map(|(built_in, _)| built_in.to_owned()))
    }

    pub(super) fn handler_names(&self, scope: Scope) -> impl Iterator<Item = String> {
        let stems = self.handler_stems(scope).filter(|_| self.may_search());
        stems.flat_map(|stem| PHASES.map(|phase| [phase, &stem].concat()))
    }
}

const RENAME: &str =
    "Give the verb another id. What the player types is set by its `syntax`, and can stay.";
