//! Finds each class's kind, and the blocks that extend it.

use advc_syntax::ast::{self, DeclarationKind, Modifier};

use super::collect::{Collected, Extends};
use crate::codes;
use crate::model::{Base, Block, ClassId, Model, Scope};
use crate::wording::offer;

impl<'a> Model<'a> {
    /// It is false if the story is past a limit.
    pub(super) fn build_hierarchy(&mut self, collected: &Collected<'a>) -> bool {
        self.attach_extensions(collected);
        for class in ClassId::all(&self.classes) {
            self.classes[class].parent = self.parent_of(class);
        }
        self.break_cycles();
        let within_limits = self.number_entities(collected);
        if within_limits {
            ClassId::all(&self.classes).for_each(|class| self.check_keyword(class));
        }
        within_limits
    }

    fn attach_extensions(&mut self, collected: &Collected<'a>) {
        for extension in &collected.extensions {
            let mut block = extension.block;
            let class = match extension.extends {
                Extends::Story => Some(self.core.story),
                Extends::Everywhere => Some(self.core.everywhere),
                Extends::Named(path) => self.extended(path, &mut block),
            };
            if let Some(class) = class {
                self.classes[class].blocks.push(block);
            }
            self.has_holes |= class.is_none();
            for nested in &extension.nested {
                self.classes[*nested].owner = class;
            }
        }
        for class in &mut self.classes {
            class.blocks.sort_by_key(|block| block.scope.standing());
        }
    }

    fn extended(&mut self, path: &ast::Path<'a>, block: &mut Block<'a>) -> Option<ClassId> {
        let pick = |model: &Self, symbol| Some((model.class_named_by(symbol)?, symbol));
        if self.find(path, block.scope, pick).is_none()
            && self.verb_names.get(path.name.text, block.scope).is_some()
        {
            let name = path.name.text;
            let is_verb =
                codes::WRONG_SORT.at(path.span(), format!("`{name}` is a verb, not a thing."));
            self.report(
                is_verb
                    .help(format!("Write `extend verb {name}`."))
                    .fix(path.span(), format!("verb {name}")),
            );
            return None;
        }
        let (class, symbol) = self.resolve(path, block.scope, "room, object or kind", pick)?;
        let origin = self.origin(symbol);
        if let DeclarationKind::Variable(variable) = &origin.declaration.kind
            && let Some(ty) = &variable.ty
            && let Base::Class(kind) = self.resolve_type(ty, origin.scope).base
        {
            block.declares_on = Some(kind);
        }
        Some(class)
    }

    fn parent_of(&mut self, class: ClassId) -> Option<ClassId> {
        let origin = self.classes[class].origin;
        let (written, default) = match &origin.declaration.kind {
            DeclarationKind::Kind(_) if origin.declaration.has(Modifier::Root) => return None,
            DeclarationKind::Kind(kind) => (kind.parent, Some(self.core.thing)),
            DeclarationKind::Object(object) => {
                (object.kind, self.keyword_kind(object.keyword.text, origin.scope))
            }
            _ => return Some(self.core.verb),
        };
        let parent = match written {
            Some(path) => self.resolve_kind(&path, origin.scope),
            None => default,
        };
        self.classes[class].broken = parent.is_none();
        parent.or(default).or(Some(self.core.thing))
    }

    pub(super) fn keyword_kind(&self, keyword: &'a str, scope: Scope) -> Option<ClassId> {
        self.keywords.get(keyword, scope).and_then(|symbol| self.class_named_by(symbol))
    }

    fn break_cycles(&mut self) {
        for class in cycle_members(self.classes.len(), |class| self.classes[class].parent) {
            let name = self.classes[class].origin.name;
            let circular = codes::CIRCULAR
                .at(name.span, format!("`{}` would be a kind of itself.", name.text));
            self.report(circular.help("Follow its parents: one of them must end at another kind."));
            self.classes[class].parent = Some(self.core.thing).filter(|thing| *thing != class);
            self.classes[class].broken = true;
        }
    }

    /// Checks that an object's keyword exists and agrees with its kind.
    fn check_keyword(&mut self, class: ClassId) {
        let origin = self.classes[class].origin;
        let DeclarationKind::Object(object) = &origin.declaration.kind else { return };
        let keyword = object.keyword;
        let made_by_lines =
            [self.core.verb, self.classes[self.core.handler].parent.unwrap_or(self.core.handler)];
        match (self.keyword_kind(keyword.text, origin.scope), object.kind) {
            // Inside a block it may be a slip for a property, which is not known yet.
            (None, _) if self.classes[class].owner.is_some() => {}
            (None, _) => {
                let unknown = codes::UNKNOWN_NAME
                    .at(keyword.span, format!("No declaration starts with `{}`.", keyword.text));
                let keywords = self.keywords.visible(origin.scope).map(|(keyword, _)| keyword);
                self.report(offer(
                    unknown,
                    keyword.text,
                    keywords.chain(TOP_LEVEL_WORDS.split(' ')),
                ));
                self.broken.extend(object.id.map(|id| id.text));
                self.has_holes = true;
            }
            (Some(_), Some(path))
                if made_by_lines.iter().any(|kind| self.derives(class, *kind)) =>
            {
                let message = format!(
                    "`{}` is a kind that only the language's own declarations make.",
                    path.name.text
                );
                self.report(codes::WRONG_SORT.at(path.span(), message));
                self.classes[class].broken = true;
            }
            (Some(kind), Some(path))
                if kind != self.core.thing
                    && !self.derives(class, kind)
                    && !self.classes[class].broken =>
            {
                let (written, wanted) = (path.name.text, self.classes[kind].origin.name.text);
                let wrong = codes::WRONG_SORT
                    .at(path.span(), format!("`{written}` is not a kind of `{wanted}`."));
                self.report(wrong.help(format!("Declare it as `kind {written}: {wanted}`.")));
                self.classes[class].broken = true;
            }
            (Some(kind), _) if object.id.is_none() && self.derives(kind, self.core.room) => {
                let unnamed = codes::INCOMPLETE
                    .at(keyword.span, "This has no id, so no exit could lead to it.");
                self.report(unnamed.help(format!(
                    "Write one after the keyword, as in `{} hall \"Hall\"`.",
                    keyword.text
                )));
            }
            _ => {}
        }
    }
}

const TOP_LEVEL_WORDS: &str =
    "story kind verb flag var const enum record message extend command everywhere";

/// One class from each cycle that `next` forms.
pub(super) fn cycle_members(
    count: usize,
    next: impl Fn(ClassId) -> Option<ClassId>,
) -> Vec<ClassId> {
    let mut first_walk = vec![u32::MAX; count];
    let mut found = Vec::new();
    for walk in 0..count as u32 {
        for class in std::iter::successors(Some(ClassId(walk)), |class| next(*class)) {
            match first_walk[class.0 as usize] {
                u32::MAX => first_walk[class.0 as usize] = walk,
                earlier => {
                    found.extend((earlier == walk).then_some(class));
                    break;
                }
            }
        }
    }
    found
}
