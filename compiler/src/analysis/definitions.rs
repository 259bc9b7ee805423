//! Everything that has a name, with its type and its documentation.

use advc_syntax::Span;
use advc_syntax::ast::{DeclarationKind, Modifier, Name};

use super::{DefinitionId, Survey};
use crate::model::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Kind,
    Room,
    Door,
    Direction,
    Object,
    Verb,
    Flag,
    Property,
    Method,
    Event,
    Timer,
    Variable,
    Constant,
    Function,
    Message,
    Enum,
    Case,
    Record,
    Field,
    Local,
}

impl Sort {
    pub fn is_object(self) -> bool {
        matches!(self, Sort::Room | Sort::Door | Sort::Direction | Sort::Object)
    }

    pub fn has_members(self) -> bool {
        self.is_object() || matches!(self, Sort::Kind | Sort::Verb)
    }
}

pub struct Definition {
    pub name: String,
    pub sort: Sort,
    /// Where its name is written.
    pub span: Span,
    pub whole: Span,
    /// Its declaration in one line, with its types.
    pub signature: String,
    /// Its `///` comment, without the slashes.
    pub docs: String,
    /// What it is declared in.
    pub owner: Option<DefinitionId>,
    /// A class's kind.
    pub parent: Option<DefinitionId>,
    /// The class, record or enum of a variable's value.
    pub holds: Option<DefinitionId>,
    pub in_library: bool,
    pub is_private: bool,
    /// It has an id of its own, written at `span`.
    pub is_named: bool,
    /// Saves know it by its name.
    pub is_saved: bool,
    /// For a class: which handlers it can have.
    pub is_thing: bool,
    pub is_place: bool,
    pub is_actor: bool,
}

impl<'a> Survey<'_, 'a> {
    fn define(
        &mut self,
        name: Name<'a>,
        sort: Sort,
        signature: String,
        origin: Option<Origin<'a>>,
    ) -> &mut Definition {
        let declaration = origin.map(|origin| origin.declaration);
        let docs = declaration
            .filter(|_| origin.is_some_and(|it| it.name == name))
            .and_then(|it| it.prefix.as_ref()?.docs);
        let docs = docs
            .map_or("", |span| self.model.sources.text(span))
            .lines()
            .map(|line| line.trim().trim_start_matches('/').trim_start());
        let id = self.analysis.definitions.len();
        self.by_span.insert(name.span, id);
        self.analysis.definitions.push(Definition {
            name: name.text.to_owned(),
            sort,
            span: name.span,
            whole: declaration.map_or(name.span, |it| it.span),
            signature,
            docs: docs.collect::<Vec<_>>().join("\n"),
            owner: None,
            parent: None,
            holds: None,
            in_library: self.model.in_library(name.span),
            is_private: declaration.is_some_and(|it| it.has(Modifier::Private)),
            is_named: true,
            is_saved: !matches!(
                sort,
                Sort::Method
                    | Sort::Event
                    | Sort::Constant
                    | Sort::Function
                    | Sort::Message
                    | Sort::Local
            ),
            is_thing: false,
            is_place: false,
            is_actor: false,
        });
        &mut self.analysis.definitions[id]
    }

    pub(super) fn define_local(&mut self, name: Name<'a>, ty: Ty) -> DefinitionId {
        // A name that no source declares, such as `self`, has another type in each place.
        let is_written =
            name.span != Span::default() && self.model.sources.text(name.span) == name.text;
        if let Some(known) = self.by_span.get(&name.span).filter(|_| is_written) {
            return *known;
        }
        let (holds, earlier) = (self.of_type(ty), self.by_span.get(&name.span).copied());
        let local = self.define(
            name,
            Sort::Local,
            format!("{}: {}", name.text, self.model.type_name(ty)),
            None,
        );
        (local.holds, local.is_named) = (holds, is_written);
        self.by_span.extend(earlier.map(|earlier| (name.span, earlier)));
        self.analysis.definitions.len() - 1
    }

    pub(super) fn define_all(&mut self) {
        let model = self.model;
        model.class_order.iter().for_each(|class| self.define_class(*class));
        for class in &model.class_order {
            let of = |class: Option<ClassId>| self.of(Symbol::Class(class?));
            if let (Some(id), parent, owner) = (
                of(Some(*class)),
                of(model.classes[*class].parent),
                of(model.classes[*class].owner),
            ) {
                (self.analysis.definitions[id].parent, self.analysis.definitions[id].owner) =
                    (parent, owner);
            }
        }
        for Enum { origin, cases, .. } in &model.enums {
            let names: Vec<&str> = cases.iter().map(|case| case.text).collect();
            let parts =
                cases.iter().map(|case| (*case, format!("{}.{}", origin.name.text, case.text)));
            self.define_with_parts(
                *origin,
                Sort::Enum,
                format!("enum {} {{ {} }}", origin.name.text, names.join(", ")),
                Sort::Case,
                parts,
            );
        }
        for Record { origin, fields } in &model.records {
            let parts = fields.iter().map(|field| {
                (field.name, format!("{}: {}", field.name.text, model.type_name(field.ty)))
            });
            self.define_with_parts(
                *origin,
                Sort::Record,
                format!("record {}", model.show_signature(origin.name.text, fields)),
                Sort::Field,
                parts,
            );
        }
        let symbols = model.names.symbols().chain(model.member_symbols());
        for symbol in symbols.filter(|symbol| !matches!(symbol, Symbol::Class(_))) {
            if self.of(symbol).is_none() {
                self.define_symbol(symbol);
            }
        }
    }

    fn define_with_parts(
        &mut self,
        origin: Origin<'a>,
        sort: Sort,
        signature: String,
        part: Sort,
        parts: impl Iterator<Item = (Name<'a>, String)>,
    ) {
        let owner = Some(self.analysis.definitions.len());
        self.define(origin.name, sort, signature, Some(origin));
        for (name, signature) in parts {
            let part = self.define(name, part, signature, Some(origin));
            (part.owner, part.whole) = (owner, name.span);
        }
    }

    fn define_class(&mut self, id: ClassId) {
        let (model, core) = (self.model, self.model.core);
        let class = &model.classes[id];
        let (name, parent) = (
            class.origin.name.text,
            class.parent.map_or("", |parent| model.classes[parent].origin.name.text),
        );
        let objects =
            [(core.room, Sort::Room), (core.door, Sort::Door), (core.direction, Sort::Direction)];
        let (sort, signature) = match (class.sort, &class.origin.declaration.kind) {
            (model::Sort::Verb(verb), _) => (Sort::Verb, {
                let slots = model.verbs[verb].slots.iter().map(|slot| Parameter {
                    name: slot.name,
                    ty: slot.ty,
                    default: None,
                });
                format!("verb {}", model.show_signature(name, &slots.collect::<Vec<_>>()))
            }),
            (_, DeclarationKind::Kind(kind)) => {
                let head = if parent.is_empty() {
                    format!("root kind {name}")
                } else {
                    format!("kind {name}: {parent}")
                };
                (
                    Sort::Kind,
                    head + &kind
                        .keyword
                        .map_or(String::new(), |keyword| format!(" as {}", keyword.text)),
                )
            }
            _ => (
                objects
                    .iter()
                    .find(|(kind, _)| model.derives(id, *kind))
                    .map_or(Sort::Object, |(_, sort)| *sort),
                format!("{name}: {parent}"),
            ),
        };
        let definition = self.define(class.origin.name, sort, signature, Some(class.origin));
        // The story's own `story` line stands for the library's object.
        definition.in_library = class.origin.scope == Scope::LIBRARY;
        definition.is_named = class.sort != model::Sort::Anonymous && id != core.story;
        [definition.is_thing, definition.is_place, definition.is_actor] =
            [core.thing, core.place, core.actor].map(|kind| model.derives(id, kind));
    }

    fn define_symbol(&mut self, symbol: Symbol) {
        let model = self.model;
        let origin = model.origin(symbol);
        let name = origin.name.text;
        let callable = |word: &str, parameters: &[Parameter], result: Ty| {
            let parameters = &parameters
                [usize::from(parameters.first().is_some_and(|first| first.name.text == "self"))..];
            let arrow = if result == Ty::NOTHING || word == "message" {
                String::new()
            } else {
                format!(" -> {}", model.type_name(result))
            };
            format!("{word} {}{arrow}", model.show_signature(name, parameters))
        };
        let of_function = |word, id: FunctionId| {
            callable(word, &model.functions[id].parameters, model.functions[id].result)
        };
        let storage = match &origin.declaration.kind {
            DeclarationKind::Variable(variable) => format!("{:?}", variable.storage).to_lowercase(),
            _ => String::new(),
        };
        let variable = |ty| format!("{storage} {name}: {}", model.type_name(ty));
        let (sort, signature, ty, owner) = match symbol {
            Symbol::Function(id) if model.describe(symbol) == "a message" => {
                (Sort::Message, of_function("message", id), None, None)
            }
            Symbol::Function(id) => (Sort::Function, of_function("fn", id), None, None),
            Symbol::Native(id) => (
                Sort::Function,
                callable("fn", &model.natives[id].parameters, model.natives[id].result),
                None,
                None,
            ),
            Symbol::Global(id) => {
                let ty = model.known_type(id);
                (
                    if storage == "const" { Sort::Constant } else { Sort::Variable },
                    variable(ty),
                    Some(ty),
                    None,
                )
            }
            Symbol::Member(id) => {
                let Member { kind, ty, class, .. } = model.members[id];
                let (sort, signature) = match kind {
                    MemberKind::Flag => (Sort::Flag, format!("flag {name}")),
                    MemberKind::Method(id) => (Sort::Method, of_function("fn", id)),
                    MemberKind::Event(id) => (Sort::Event, of_function("event", id)),
                    MemberKind::Timer(_) => (Sort::Timer, format!("timer {name}")),
                    _ => (Sort::Property, variable(ty)),
                };
                (sort, signature, Some(ty), self.of(Symbol::Class(class)))
            }
            _ => return,
        };
        let holds = ty.and_then(|ty| self.of_type(ty));
        let definition = self.define(origin.name, sort, signature, Some(origin));
        (definition.holds, definition.owner) = (holds, owner);
        definition.is_saved &= matches!(storage.as_str(), "" | "var");
    }
}
