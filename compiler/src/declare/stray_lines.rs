//! Advice on a line in a block that sets nothing and declares nothing.

use advc_syntax::ast::{self, Name};

use super::Filler;
use crate::codes;
use crate::model::*;
use crate::wording::nearest;

const THING_WORDS: &str =
    "is exit barrier command accepts serves every timer when resets var const let fn";
const VERB_WORDS: &str = "syntax help needs takes sets clears connects try on report otherwise let";

impl<'a> Filler<'_, 'a> {
    /// What a line was meant to be, if it has a colon but sets no property.
    pub(super) fn without_colon(&self, Origin { name, scope, .. }: Origin<'a>) -> Option<String> {
        let (model, word) = (&*self.model, name.text);
        let is_way = matches!(model.names.get(word, scope), Some(Symbol::Class(way)) if model.derives(way, model.core.direction));
        if is_way {
            return Some(format!("A way out is written `exit {word} <-> …`."));
        }
        (model.keywords.get(word, scope).is_some()
            || model.handler_names(scope).any(|it| it == word))
        .then(|| format!("Leave out the colon: `{word} \"…\"`."))
    }

    /// Explains a line that starts with a word that declares nothing.
    pub(super) fn unknown_line(&mut self, object: &ast::Object<'a>, scope: Scope) {
        let Name { text, span } = object.keyword;
        let model = &mut *self.model;
        let unknown = codes::UNKNOWN_NAME.at(span, format!("No line starts with `{text}`."));
        let diagnostic = match model
            .member(self.class, text, scope)
            .map(|member| model.members[member].kind)
        {
            Some(MemberKind::Flag) => unknown.suggest(&format!("is {text}")),
            Some(_) => unknown
                .help(format!("To set the property, write `{text}:`, with a colon."))
                .fix(span, format!("{text}:")),
            None if let Some(id) = object.id.filter(|_| PHASES.contains(&text)) => {
                let joined = format!("{text}{}", pascal_case(id.text));
                unknown.help("A handler's name is one word.").fix(span.to(id.span), joined)
            }
            None => {
                let words = if self.is_verb() { VERB_WORDS } else { THING_WORDS };
                let model = &*self.model;
                let keywords = model
                    .keywords
                    .visible(scope)
                    .map(|(keyword, _)| keyword)
                    .chain(words.split(' '));
                let properties = model
                    .members_of(self.class, scope)
                    .map(|member| format!("{}:", member.origin.name.text));
                match nearest(
                    text,
                    keywords.map(str::to_owned).chain(properties).chain(model.handler_names(scope)),
                ) {
                    Some(near) => unknown.suggest(&near),
                    None => {
                        unknown.help("A property is set with a colon, as in `description: \"…\"`.")
                    }
                }
            }
        };
        self.model.report(diagnostic);
        self.model.has_holes = true;
    }
}
