//! Finds each class's kind, and numbers the entities so that every kind is one range.

use advc_syntax::Span;
use advc_syntax::ast::{self, DeclarationKind, Modifier};
use advc_vm::image::{self, NONE};
use rayon::slice::ParallelSliceMut;

use super::collect::{Collected, Extends};
use crate::model::{Base, Block, ClassId, Model, Scope, Sort};
use crate::wording::offer;
use crate::{codes, limits};

/// Objects come before kinds, and each in order of name, so that the order of the source is no matter.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    parent: Option<ClassId>,
    follows_things: bool,
    is_kind: bool,
    /// The name's first bytes, which settle most comparisons without a look at the source.
    start: u64,
    name: &'a str,
    /// For an object with no id: its name, with its owner's.
    whole_name: Option<Box<str>>,
    scope: Scope,
    class: ClassId,
}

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

    fn number_entities(&mut self, collected: &Collected<'a>) -> bool {
        let (core, counts) = (self.core, &collected.counts);
        let reserved = [
            (core.exit, counts.exits),
            (core.barrier, counts.barriers),
            (core.handler, counts.handlers),
            (core.command, counts.commands),
            (core.pattern, counts.patterns.len()),
            (core.subscription, counts.subscriptions),
            (core.timer, counts.timers),
        ];
        let last = self.classes.last().map_or(Span::default(), |class| class.origin.name.span);
        let kinds = self.classes.iter().filter(|class| class.is_kind()).count();
        if kinds > limits::KINDS {
            self.report_too_many(last, "kinds", limits::KINDS);
            return false;
        }
        if self.classes.len() - kinds + reserved.iter().map(|(_, count)| count).sum::<usize>()
            > limits::ENTITIES
        {
            self.report_too_many(last, "things, verbs and rules", limits::ENTITIES);
            return false;
        }

        let mut sorted: Vec<_> = ClassId::all(&self.classes).map(|id| self.rank(id)).collect();
        sorted.par_sort_unstable();
        for [first, second] in sorted.array_windows() {
            if first.whole_name.is_some() && first.whole_name == second.whole_name {
                self.report_namesakes(first.class, second.class);
            }
        }
        let sorted: Vec<_> = sorted.into_iter().map(|rank| (rank.parent, rank.class)).collect();
        self.number_children(None, &sorted, &reserved)
    }

    fn rank(&self, id: ClassId) -> Rank<'a> {
        let class = &self.classes[id];
        let name = class.origin.name.text;
        let mut start = [0; 8];
        start.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
        Rank {
            parent: class.parent,
            follows_things: id != self.core.thing,
            is_kind: class.is_kind(),
            start: u64::from_be_bytes(start),
            name,
            whole_name: (class.sort == Sort::Anonymous).then(|| self.class_name(id).into()),
            scope: class.origin.scope,
            class: id,
        }
    }

    fn report_namesakes(&mut self, first: ClassId, second: ClassId) {
        if !self.classes[second].broken {
            let message = "Another of these in the same place has the same name, so a save could not tell them apart.";
            let twice = codes::DECLARED_TWICE.at(self.classes[second].origin.name.span, message);
            let twice = twice.related(self.classes[first].origin.name.span, "The other is here.");
            self.report(twice.help("Give one of them an id, between its keyword and its name."));
        }
    }

    fn number_children(
        &mut self,
        parent: Option<ClassId>,
        sorted: &[(Option<ClassId>, ClassId)],
        reserved: &[(ClassId, usize)],
    ) -> bool {
        let start = sorted.partition_point(|(of, _)| *of < parent);
        let depth = parent.map_or(0, |parent| self.classes[parent].depth + 1);
        for (_, id) in sorted[start..].iter().copied().take_while(|(of, _)| *of == parent) {
            let (first, position) =
                (self.image.entities.len() as u32, self.class_order.len() as u32);
            self.class_order.push(id);
            self.classes[id].depth = depth;
            self.classes[id].broken |= parent.is_some_and(|parent| self.classes[parent].broken);
            let name = self.stable_class_name(id);
            let name = self.image.strings.push(&name);
            if self.classes[id].is_kind() {
                if depth > limits::KIND_DEPTH {
                    let span = self.classes[id].origin.name.span;
                    self.report_too_many(
                        span,
                        "kinds between a kind and `Thing`",
                        limits::KIND_DEPTH as usize,
                    );
                    return false;
                }
                let index = self.image.kinds.len();
                self.classes[id].sort = Sort::Kind(index as u16);
                self.image.kinds.push(image::Kind { name, first, count: 0 });
                if !self.number_children(Some(id), sorted, reserved) {
                    return false;
                }
                if let Some((_, count)) = reserved.iter().find(|(kind, _)| *kind == id) {
                    let next = self.image.entities.len();
                    self.rules.next.insert(id, next as u32);
                    self.image.entities.resize(next + count, image::Entity { name, owner: NONE });
                }
                self.image.kinds[index].count = self.image.entities.len() as u32 - first;
            } else {
                self.image.entities.push(image::Entity { name, owner: NONE });
            }
            let class = &mut self.classes[id];
            (class.first, class.count) = (first, self.image.entities.len() as u32 - first);
            class.order = position..self.class_order.len() as u32;
        }
        true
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
