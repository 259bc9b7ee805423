//! Verbs with the handler names that they generate, and the handlers that the story has.

use advc_syntax::Span;
use advc_syntax::ast::{DeclarationKind, Expr, ExprKind, Part, VerbPhase};
use advc_vm::image::Role;

use super::{Analysis, Definition, DefinitionId, Survey};
use crate::model::{
    BUILT_IN_TRIGGERS, Code, Form, Handler, PHASES, Symbol, Trigger, VerbId, pascal_case,
};
use crate::walk::any_part;

pub struct VerbSummary {
    pub definition: DefinitionId,
    /// Its id as handler names have it.
    pub stem: String,
    pub is_meta: bool,
    pub is_typeable: bool,
    pub help: Option<String>,
    /// Each line, without its quotation marks.
    pub syntax: Vec<String>,
    /// The lines that say how it works, such as `needs target.portable` and `try`.
    pub phases: Vec<String>,
    /// Its `help`, and the `report` and `otherwise` lines that are only a string, with words of its own.
    pub replies: Vec<Span>,
    has_target: bool,
    forms: Vec<Form>,
}

pub struct HandlerUse {
    pub name: Span,
    pub owner: DefinitionId,
    pub verb: Option<DefinitionId>,
    pub phase: &'static str,
    /// When it runs, in a few sentences.
    pub standing: String,
}

impl VerbSummary {
    /// Its handler names, after their phase.
    pub fn endings(&self) -> impl Iterator<Item = String> {
        self.forms.iter().map(|form| [&self.stem, form.suffix()].concat())
    }
}

impl Analysis {
    /// Every handler name that can be written in a class, with its verb.
    pub fn handler_names(&self, class: &Definition) -> Vec<(String, Option<DefinitionId>)> {
        let is_everywhere = class.in_library && class.name == "everywhere";
        let mut endings: Vec<(String, Option<DefinitionId>)> = Vec::new();
        for verb in self.verbs.iter().filter(|verb| verb.is_typeable && class.is_thing) {
            let suits = |(form, _): &(&Form, String)| match form {
                Form::Plain | Form::Item => class.is_place || verb.has_target,
                Form::AsActor => class.is_actor,
                Form::AsItem | Form::AsTool | Form::AsEnclosure => !class.is_place,
            };
            endings.extend(
                verb.forms
                    .iter()
                    .zip(verb.endings())
                    .filter(suits)
                    .map(|(_, ending)| (ending, Some(verb.definition))),
            );
        }
        let built_in = |last| {
            BUILT_IN_TRIGGERS
                .iter()
                .filter(move |(_, it)| class.is_thing && it.is_last_resort() == last)
                .map(|(name, _)| *name)
        };
        endings.extend(built_in(false).map(|ending| (ending.to_owned(), None)));
        let phased = PHASES.iter().flat_map(|phase| {
            endings.iter().map(move |(ending, verb)| (format!("{phase}{ending}"), *verb))
        });
        phased
            .chain(
                built_in(true)
                    .filter(|_| is_everywhere)
                    .map(|ending| (format!("on{ending}"), None)),
            )
            .collect()
    }
}

impl Survey<'_, '_> {
    pub(super) fn list_verbs(&mut self) {
        let model = self.model;
        self.analysis.verbs =
            VerbId::all(&model.verbs).filter_map(|verb| self.verb(verb)).collect();
        let own =
            model.rules.handlers.iter().filter(|handler| !model.in_library(handler.name.span));
        let handlers = own.filter_map(|handler| {
            let (owner, verb) = (
                self.of(Symbol::Class(handler.owner))?,
                handler.verb().and_then(|verb| self.of(Symbol::Verb(verb))),
            );
            Some(HandlerUse {
                name: handler.name.span,
                owner,
                verb,
                phase: handler.phase,
                standing: standing(handler, handler.owner == model.core.everywhere),
            })
        });
        let mut handlers: Vec<_> = handlers.collect();
        handlers.sort_by_key(|handler| handler.name);
        self.analysis.handlers = handlers;
    }

    fn verb(&self, id: VerbId) -> Option<VerbSummary> {
        let (model, verb) = (self.model, &self.model.verbs[id]);
        let unquoted = |span| model.sources.text(span).trim_matches('"').to_owned();
        let mut summary = VerbSummary {
            definition: self.of(Symbol::Verb(id))?,
            stem: pascal_case(model.verb_id(id)),
            is_meta: verb.meta,
            is_typeable: verb.typeable,
            help: None,
            syntax: model.syntax_lines(id).map(|(line, _)| unquoted(line.span)).collect(),
            phases: Vec::new(),
            replies: Vec::new(),
            has_target: verb.slot(Role::Target).is_some(),
            forms: Form::ALL
                .into_iter()
                .filter(|form| !verb.meta && verb.has_form(*form))
                .collect(),
        };
        for line in model.verb_lines(id).map(|line| line.declaration) {
            match &line.kind {
                DeclarationKind::Help(text) => {
                    summary.help = Some(unquoted(text.span));
                    summary.replies.push(line.span);
                }
                DeclarationKind::Needs(_)
                | DeclarationKind::Sets(..)
                | DeclarationKind::Connects(_)
                | DeclarationKind::Takes(_) => {
                    summary.phases.push(
                        model
                            .sources
                            .text(line.span)
                            .split_whitespace()
                            .collect::<Vec<_>>()
                            .join(" "),
                    );
                }
                DeclarationKind::Phase(phase, body) => {
                    summary.phases.push(model.sources.text(model.first_word(line.span)).to_owned());
                    let is_reply = *phase != VerbPhase::Try
                        && has_own_words(model.bodies.whole((&**body).into()));
                    summary.replies.extend(is_reply.then_some(line.span));
                }
                _ => {}
            }
        }
        Some(summary)
    }
}

fn has_own_words(body: Code) -> bool {
    let Code::Value(Expr { kind: ExprKind::Text(template), .. }) = body else { return false };
    any_part(template, &mut |part| match part {
        Part::Prose(text, _) => text.contains(char::is_alphabetic),
        other => matches!(other, Part::Agree(..)),
    })
}

fn standing(handler: &Handler, in_everywhere: bool) -> String {
    let phase = match handler.phase {
        "before" => {
            "Every `before` runs first, and may change things, `fail`, or do something `instead`. They run in the reverse of the order below."
        }
        "try" => {
            "Every `try` runs, after `before`, and may only look and `refuse`. They run in the reverse of the order below."
        }
        "on" => "The first `on` that is found does the work, unless it says `unhandled`.",
        "report" => {
            "The first `report` that is found replaces the usual line, if the verb's own `on` did the work."
        }
        "after" => "Every `after` runs, once the action has succeeded.",
        _ => "Every `failed` runs, after a refusal or a failure.",
    };
    let place = match handler.trigger {
        Trigger::Moving => "It is asked by every action that would move this thing.".to_owned(),
        _ if handler.about.is_some() => "It stands first: a place's handler for one thing comes before all others.".to_owned(),
        Trigger::Verb(..) | Trigger::Item if !in_everywhere => {
            format!("It stands with the {}'s handlers, in the order target, item, tool, actor, enclosure, place, then the verb's own code.", handler.role)
        }
        Trigger::Verb(..) | Trigger::Item => "It stands among the fallbacks: after the verb's own code and the catch-alls, and before the verb's `otherwise`.".to_owned(),
        Trigger::AnyItem | Trigger::AnyVerb if !in_everywhere => "It stands first among the fallbacks, after the verb's own code.".to_owned(),
        _ => "It stands last among the fallbacks, after the verb's `otherwise`.".to_owned(),
    };
    format!("{phase}\n\n{place}")
}
