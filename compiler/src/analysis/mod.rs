//! What the checker learned about a story, as plain data for editors, references and maps.

mod definitions;
mod verbs;
mod world;

use advc_syntax::ast::{self, DeclarationKind};
use advc_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

pub use self::definitions::{Definition, Sort};
pub use self::verbs::{HandlerUse, VerbSummary};
pub use self::world::{MapExit, MapRoom, World};
use crate::body::collections::members_of;
use crate::model::{Base, Model, Symbol, Ty};
use crate::{Input, check_then};

/// An index into [`Analysis::definitions`].
pub type DefinitionId = usize;

#[derive(Default)]
pub struct Analysis {
    pub diagnostics: Vec<Diagnostic>,
    pub definitions: Vec<Definition>,
    /// Every name in the story, those being declared included, in order.
    pub names: Vec<(Span, DefinitionId)>,
    /// What stands before the dot, for each name after one.
    pub receivers: Vec<(Span, Receiver)>,
    /// Each local, with the stretch of code that can name it.
    pub locals: Vec<(Span, DefinitionId)>,
    /// The bodies and tests.
    pub code: Vec<Span>,
    /// Each declaration with members in braces, and what they are members of.
    pub blocks: Vec<(Span, DefinitionId)>,
    pub verbs: Vec<VerbSummary>,
    pub handlers: Vec<HandlerUse>,
    pub world: World,
}

pub enum Receiver {
    /// A class, a record or an enum.
    Declared(DefinitionId),
    /// A list or a map, with its members.
    Collection(Vec<&'static str>),
}

/// What the checker notes as it goes, for an analysis only.
#[derive(Default)]
pub(crate) struct Notes<'a> {
    /// Each use of a local, a field or a case, with where it is declared.
    pub links: Vec<(Span, Span)>,
    pub receivers: Vec<(Span, Ty)>,
    pub locals: Vec<(ast::Name<'a>, Ty, Span)>,
    pub code: Vec<Span>,
}

/// Checks a story, whether or not it has errors.
pub fn analyse(input: Input<'_>) -> Analysis {
    check_then(input, true, |model, story| {
        let mut analysis = story.map(|story| survey(model, story)).unwrap_or_default();
        analysis.diagnostics = model.take_diagnostics();
        analysis
    })
}

struct Survey<'m, 'a> {
    model: &'m Model<'a>,
    analysis: Analysis,
    by_span: FxHashMap<Span, DefinitionId>,
}

fn survey<'a>(model: &mut Model<'a>, story: &'a [ast::File<'a>]) -> Analysis {
    let notes = model.notes.take().unwrap_or_default();
    let mut survey = Survey {
        model,
        analysis: Analysis { code: notes.code, ..Analysis::default() },
        by_span: FxHashMap::default(),
    };
    survey.define_all();
    for (name, ty, extent) in notes.locals {
        let local = survey.define_local(name, ty);
        survey.analysis.locals.push((extent, local));
    }
    survey.list_names(&notes.links);
    for (span, ty) in notes.receivers {
        let receiver = survey
            .of_type(ty)
            .map_or_else(|| Receiver::Collection(members_of(ty)), Receiver::Declared);
        survey.analysis.receivers.push((span, receiver));
    }
    survey.list_blocks(story);
    survey.list_verbs();
    survey.analysis.world = world::world(survey.model);
    survey.analysis
}

impl<'a> Survey<'_, 'a> {
    fn of(&self, symbol: Symbol) -> Option<DefinitionId> {
        self.by_span.get(&self.model.origin(symbol).name.span).copied()
    }

    fn of_type(&self, ty: Ty) -> Option<DefinitionId> {
        self.of(match ty.base {
            Base::Class(class) => Symbol::Class(class),
            Base::Record(id) => Symbol::Record(id),
            Base::Enum(id) => Symbol::Enum(id),
            _ => return None,
        })
    }

    fn list_names(&mut self, links: &[(Span, Span)]) {
        let model = self.model;
        let symbols =
            model.references.iter().map(|(span, symbol)| (*span, model.origin(*symbol).name.span));
        let declared =
            self.analysis.definitions.iter().filter(|it| it.is_named).map(|it| (it.span, it.span));
        let all = symbols
            .chain(links.iter().copied())
            .chain(declared)
            .filter(|(span, _)| !model.in_library(*span));
        let mut names: Vec<_> = all
            .filter_map(|(span, declared)| Some((span, *self.by_span.get(&declared)?)))
            .collect();
        names.sort_by_key(|(span, _)| *span);
        names.dedup_by_key(|(span, _)| *span);
        self.analysis.names = names;
    }

    fn list_blocks(&mut self, story: &'a [ast::File<'a>]) {
        let core = self.model.core;
        let definitions = self.analysis.definitions.iter().enumerate();
        let mut blocks: Vec<_> = definitions
            .filter(|(_, it)| !it.in_library && it.sort.has_members())
            .map(|(id, it)| (it.whole, id))
            .collect();
        for declaration in story.iter().flat_map(|file| &file.declarations) {
            let extended = match &declaration.kind {
                DeclarationKind::Object(object) if object.keyword.text == "story" => {
                    self.of(Symbol::Class(core.story))
                }
                DeclarationKind::Object(object) if object.keyword.text == "everywhere" => {
                    self.of(Symbol::Class(core.everywhere))
                }
                DeclarationKind::Extend(path, _) => self
                    .analysis
                    .name_at(path.name.span.start)
                    .map(|(_, id)| self.analysis.stands_for(id)),
                DeclarationKind::ExtendVerb(verb) => {
                    self.analysis.name_at(verb.id.span.start).map(|(_, id)| id)
                }
                _ => None,
            };
            blocks.extend(extended.map(|id| (declaration.span, id)));
        }
        blocks.sort();
        self.analysis.blocks = blocks;
    }
}

impl Analysis {
    /// The name that a cursor touches.
    pub fn name_at(&self, offset: u32) -> Option<(Span, DefinitionId)> {
        let after = self.names.partition_point(|(span, _)| span.start <= offset);
        self.names[..after].last().copied().filter(|(span, _)| span.touches(offset))
    }

    /// A class itself, or the class of what a variable holds.
    pub fn stands_for(&self, id: DefinitionId) -> DefinitionId {
        self.definitions[id].holds.unwrap_or(id)
    }

    /// A class, then its kinds.
    pub fn lineage(&self, id: DefinitionId) -> impl Iterator<Item = DefinitionId> {
        std::iter::successors(Some(id), |id| self.definitions[*id].parent)
    }

    /// The members, fields or cases of something, its kinds' included.
    pub fn members(&self, id: DefinitionId) -> impl Iterator<Item = &Definition> {
        let lineage: Vec<_> = self.lineage(id).collect();
        self.definitions.iter().filter(move |it| {
            !it.sort.has_members() && it.owner.is_some_and(|owner| lineage.contains(&owner))
        })
    }
}
