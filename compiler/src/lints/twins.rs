//! Different things that no typed words can tell apart.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Linter, lowercase};
use crate::codes;
use crate::model::{ClassId, Scope};

impl Linter<'_, '_> {
    pub(super) fn twins(&mut self) {
        let model = self.model;
        let is_plain = |class: &ClassId| {
            !model.derives(*class, model.core.place)
                && model.classes[*class].origin.scope != Scope::LIBRARY
        };
        let articles = self.word_list("proseArticles");
        let words = |class| {
            let words = self.vocabulary(class).flat_map(str::split_whitespace).map(lowercase);
            let mut words: Vec<_> = words.filter(|word| !articles.contains(&**word)).collect();
            words.sort();
            words.dedup();
            words
        };
        let mut hashed: Vec<(u64, ClassId)> = self
            .objects(model.core.thing)
            .filter(is_plain)
            .map(|class| (FxBuildHasher.hash_one(words(class)), class))
            .collect();
        hashed.sort_unstable();

        let (mut outermost, mut pairs) = (None, Vec::new());
        for group in hashed.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
            let outermost = outermost.get_or_insert_with(|| self.outermost());
            let room = |class: ClassId| {
                Some(outermost[class.0 as usize])
                    .filter(|room| model.derives(*room, model.core.room))
            };
            // One that starts out of play or hidden is likely to take the other's place.
            let mut present: Vec<ClassId> = group
                .iter()
                .map(|(_, class)| *class)
                .filter(|class| room(*class).is_some() && !self.starts(*class, "hidden"))
                .collect();
            let portable = present.iter().copied().find(|class| self.starts(*class, "portable"));
            present.sort_by_key(|class| room(*class));
            for together in present.chunk_by(|a, b| room(*a) == room(*b)) {
                let first = portable.unwrap_or(together[0]);
                let differs = |other: &&ClassId| {
                    self.differ(first, **other)
                        && !words(first).is_empty()
                        && words(first) == words(**other)
                };
                pairs.extend(together.iter().filter(differs).map(|other| (first, *other)));
            }
        }
        for (first, second) in pairs {
            let message = format!(
                "`{}` and `{}` can meet, and answer to the same words.",
                self.id(first),
                self.id(second)
            );
            let twins = codes::TWINS
                .at(self.span(second), message)
                .related(self.span(first), "This is the other.");
            self.warn(twins.help("Give one of them a word of its own, in its name or in `words`."));
        }
    }

    /// Things that are declared alike are copies, and any one of them will do.
    fn differ(&self, a: ClassId, b: ClassId) -> bool {
        let written = |class: ClassId| {
            let class = &self.model.classes[class];
            let description = match &class.origin.declaration.kind {
                advc_syntax::ast::DeclarationKind::Object(object) => {
                    object.description.as_ref().map(|text| text.span)
                }
                _ => None,
            };
            let lines = class.blocks.iter().flat_map(|block| block.members).map(|line| line.span);
            description.into_iter().chain(lines).map(|span| self.model.sources.text(span))
        };
        self.model.classes[a].parent != self.model.classes[b].parent || !written(a).eq(written(b))
    }
}
