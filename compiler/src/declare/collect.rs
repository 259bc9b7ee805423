//! The first walk over the files: gives every top-level name a symbol, and counts the rules.

use advc_syntax::ast::{self, Declaration, DeclarationKind, ExprKind, Modifier, Name, Storage};
use advc_vm::image::Effect;
use rustc_hash::FxHashSet;

use super::positions::Position;
use crate::codes;
use crate::model::*;

/// The declarations that have to wait until every name is known.
#[derive(Default)]
pub struct Collected<'a> {
    pub extensions: Vec<Extension<'a>>,
    /// `replace` and `extend verb`, `disable` and `rename`.
    pub amendments: Vec<Origin<'a>>,
    pub stories: Vec<Origin<'a>>,
    pub counts: RuleCounts<'a>,
}

pub struct Extension<'a> {
    pub extends: Extends<'a>,
    pub block: Block<'a>,
    pub nested: Vec<ClassId>,
}

pub enum Extends<'a> {
    Named(&'a ast::Path<'a>),
    Story,
    Everywhere,
}

/// Rules are entities, and entities are numbered before any rule is made.
#[derive(Default)]
pub struct RuleCounts<'a> {
    pub exits: usize,
    pub barriers: usize,
    pub handlers: usize,
    pub commands: usize,
    pub subscriptions: usize,
    pub timers: usize,
    pub patterns: FxHashSet<(Scope, &'a str)>,
}

const RESERVED: [&str; 9] =
    ["self", "action", "actor", "target", "item", "tool", "Bool", "Int", "Text"];

pub fn collect<'a>(model: &mut Model<'a>, files: &'a [ast::File<'a>]) -> Collected<'a> {
    let declarations = files.iter().map(|file| file.declarations.len()).sum();
    model.reserve_strings(declarations);
    model.names.reserve(declarations);
    model.classes.reserve(declarations);
    let mut collector = Collector {
        model,
        scope: Scope::LIBRARY,
        found: Collected::default(),
        clashes: Vec::new(),
    };
    for (index, file) in files.iter().enumerate() {
        collector.scope = match file.module {
            _ if index < collector.model.library_files => Scope::LIBRARY,
            Some(module) => collector.module(module),
            None => Scope::STORY,
        };
        file.declarations.iter().for_each(|declaration| collector.top_level(declaration));
    }
    collector.report_clashes();
    collector.found
}

struct Collector<'m, 'a> {
    model: &'m mut Model<'a>,
    scope: Scope,
    found: Collected<'a>,
    /// Each pair of declarations of one name.
    clashes: Vec<(Origin<'a>, Origin<'a>)>,
}

impl<'a> Collector<'_, 'a> {
    fn module(&mut self, name: Name<'a>) -> Scope {
        match self.model.module(name.text) {
            Some(Scope::LIBRARY) => {
                let reserved =
                    codes::RESERVED_NAME.at(name.span, "`std` is the name of the library.");
                self.model.report(reserved.help("Give the module another name."));
                Scope::STORY
            }
            Some(scope) => scope,
            None => {
                self.model.modules.push(name.text);
                Scope(self.model.modules.len() as u32 - 1)
            }
        }
    }

    fn top_level(&mut self, declaration: &'a Declaration<'a>) {
        let scope = self.scope;
        let origin = |name| Origin { name, scope, declaration };
        let unnamed = origin(Name { text: "", span: declaration.span });
        if !self.model.check_position(declaration, Position::File, scope) {
            return;
        }
        match &declaration.kind {
            _ if declaration.has(Modifier::Replace) => self.found.amendments.push(unnamed),
            DeclarationKind::Object(object) if object.keyword.text == "story" => {
                self.found.stories.push(origin(object.keyword));
                self.extension(Extends::Story, &object.members);
            }
            DeclarationKind::Object(object) if object.keyword.text == "everywhere" => {
                self.extension(Extends::Everywhere, &object.members);
            }
            DeclarationKind::Object(object) => _ = self.object(object, declaration),
            DeclarationKind::Kind(kind) => {
                let class = self.class(origin(kind.id), Sort::Kind(0), &kind.members);
                self.bind(origin(kind.id), Symbol::Class(class));
                if let Some(keyword) = kind.keyword {
                    let bound =
                        self.model.keywords.bind(keyword.text, scope, false, Symbol::Class(class));
                    self.model.check_bound(bound, keyword);
                }
            }
            DeclarationKind::Extend(path, members) => self.extension(Extends::Named(path), members),
            DeclarationKind::Command(_) | DeclarationKind::Timer(_) => {
                self.extension(Extends::Everywhere, std::slice::from_ref(declaration));
            }
            DeclarationKind::Verb(verb) => self.verb(verb, origin(verb.id)),
            DeclarationKind::Flags(names) => names.iter().for_each(|name| self.flag(origin(*name))),
            DeclarationKind::Enum(name, cases) => {
                let id = EnumId::push(&mut self.model.enums, Enum::new(origin(*name), cases));
                self.bind(origin(*name), Symbol::Enum(id));
            }
            DeclarationKind::Record(name, _) => {
                let record = Record { origin: origin(*name), fields: Default::default() };
                let id = RecordId::push(&mut self.model.records, record);
                self.bind(origin(*name), Symbol::Record(id));
            }
            DeclarationKind::Variable(variable) => self.variable(variable, origin(variable.name)),
            DeclarationKind::Function(function) => self.function(origin(function.name)),
            DeclarationKind::Error(name) => self.model.broken.extend(name.map(|name| name.text)),
            _ => self.found.amendments.push(unnamed),
        }
    }

    fn bind(&mut self, origin: Origin<'a>, symbol: Symbol) {
        let Name { text, span } = origin.name;
        if self.scope != Scope::LIBRARY && RESERVED.contains(&text) {
            let reserved = codes::RESERVED_NAME
                .at(span, format!("`{text}` has a meaning of its own in code."));
            self.model.report(
                reserved.help("Choose another name. What the player sees and types can stay."),
            );
            self.model.broken.insert(text);
        }
        let bound = self.model.names.bind(
            text,
            self.scope,
            origin.declaration.has(Modifier::Private),
            symbol,
        );
        self.clashes.extend(bound.err().map(|first| (self.model.origin(first), origin)));
    }

    /// A line such as `start hall` reads as an object. Its unknown keyword is the one mistake to report.
    fn report_clashes(&mut self) {
        for (first, second) in std::mem::take(&mut self.clashes) {
            if self.model.has_unknown_keyword(first) || self.model.has_unknown_keyword(second) {
                self.model.broken.insert(second.name.text);
            } else {
                self.model.report_twice(second.name, first.name);
            }
        }
    }

    fn class(&mut self, origin: Origin<'a>, sort: Sort, members: &'a [Declaration<'a>]) -> ClassId {
        let blocks = vec![Block { scope: self.scope, members, declares_on: None }];
        let class = Class {
            origin,
            sort,
            parent: None,
            owner: None,
            broken: false,
            settings: Vec::new(),
            blocks,
            first: 0,
            count: 0,
            order: 0..0,
            depth: 0,
            holder: None,
        };
        let class = ClassId::push(&mut self.model.classes, class);
        for nested in self.block(members) {
            self.model.classes[nested].owner = Some(class);
        }
        class
    }

    fn object(&mut self, object: &'a ast::Object<'a>, declaration: &'a Declaration<'a>) -> ClassId {
        let shown = object.name.as_ref().and_then(|name| match &name.kind {
            ExprKind::Text(text) => text.as_plain(),
            _ => None,
        });
        let name =
            object.id.unwrap_or(Name { text: shown.unwrap_or(""), span: object.keyword.span });
        let origin = Origin { name, scope: self.scope, declaration };
        let sort = if object.id.is_some() { Sort::Object } else { Sort::Anonymous };
        let class = self.class(origin, sort, &object.members);
        if object.id.is_some() {
            self.bind(origin, Symbol::Class(class));
        }
        class
    }

    fn extension(&mut self, extends: Extends<'a>, members: &'a [Declaration<'a>]) {
        let nested = self.block(members);
        let block = Block { scope: self.scope, members, declares_on: None };
        self.found.extensions.push(Extension { extends, block, nested });
    }

    /// Counts a block's rules, and returns the objects declared in it.
    fn block(&mut self, members: &'a [Declaration<'a>]) -> Vec<ClassId> {
        let mut nested = Vec::new();
        for member in members {
            let counts = &mut self.found.counts;
            match &member.kind {
                DeclarationKind::Object(object) => nested.push(self.object(object, member)),
                DeclarationKind::Exit(exit) => {
                    counts.exits +=
                        1 + matches!(exit.leads, ast::Leads::To { both_ways: true, .. }) as usize;
                }
                DeclarationKind::Barrier(_) => counts.barriers += 1,
                DeclarationKind::Handler(handler) => counts.handlers += handler.heads.len(),
                DeclarationKind::Subscription(line) => counts.subscriptions += line.verbs.len(),
                DeclarationKind::Timer(_) => counts.timers += 1,
                DeclarationKind::Command(command) => {
                    counts.commands += 1;
                    counts.patterns.insert((self.scope, self.model.patterns_text(command)));
                }
                DeclarationKind::Error(name) => {
                    self.model.broken.extend(name.map(|name| name.text))
                }
                _ => {}
            }
        }
        nested
    }

    fn verb(&mut self, verb: &'a ast::Verb<'a>, origin: Origin<'a>) {
        let id = VerbId(self.model.verbs.len() as u32);
        let class = self.class(origin, Sort::Verb(id), &verb.members);
        let meta = origin.declaration.has(Modifier::Meta);
        self.model.verbs.push(Verb {
            class,
            slots: Default::default(),
            meta,
            typeable: true,
            effect: None,
            works: false,
        });
        let private = origin.declaration.has(Modifier::Private);
        let bound = self.model.verb_names.bind(verb.id.text, self.scope, private, Symbol::Verb(id));
        self.model.check_bound(bound, verb.id);
    }

    fn flag(&mut self, origin: Origin<'a>) {
        let flag = Member::new(origin, ClassId::default(), Ty::BOOL, MemberKind::Flag);
        let flag = MemberId::push(&mut self.model.members, flag);
        self.bind(origin, Symbol::Member(flag));
    }

    fn variable(&mut self, variable: &'a ast::Variable<'a>, origin: Origin<'a>) {
        let value = match &variable.value {
            Some(ast::Body::Value(value)) if variable.storage != Storage::Let => {
                Some((value, self.scope))
            }
            _ => None,
        };
        let kind =
            if variable.storage == Storage::Var { GlobalKind::Var(0) } else { GlobalKind::Const };
        let global =
            GlobalId::push(&mut self.model.globals, Global { origin, ty: None, value, kind });
        self.bind(origin, Symbol::Global(global));
    }

    fn function(&mut self, origin: Origin<'a>) {
        let (parameters, result) = (Parameters::default(), Ty::NOTHING);
        let symbol = if origin.declaration.has(Modifier::Native) {
            let native =
                Native { origin, parameters, result, lowering: Lowering::Call(Effect::Pure) };
            Symbol::Native(NativeId::push(&mut self.model.natives, native))
        } else {
            let name = self.model.qualified(self.scope, &[origin.name.text]);
            Symbol::Function(self.model.add_function(origin, name, parameters, result, Vec::new()))
        };
        self.bind(origin, symbol);
    }
}

impl<'a> Model<'a> {
    /// Reports a name that its scope had bound already.
    pub(super) fn check_bound(&mut self, bound: Result<(), Symbol>, name: Name<'a>) {
        if let Err(first) = bound {
            self.report_twice(name, self.origin(first).name);
        }
    }

    pub fn report_twice(&mut self, second: Name<'a>, first: Name<'a>) {
        let twice =
            codes::DECLARED_TWICE.at(second.span, format!("The name `{}` is taken.", second.text));
        self.report(
            twice.related(first.span, "It is first declared here.").help("Rename one of the two."),
        );
        self.broken.insert(second.text);
    }

    /// Reports any name that stands twice in a list.
    pub(super) fn check_distinct(&mut self, names: impl IntoIterator<Item = Name<'a>>) {
        let mut names: Vec<Name> = names.into_iter().collect();
        names.sort_by_key(|name| name.text);
        for pair in names.windows(2).filter(|pair| pair[0].text == pair[1].text) {
            self.report_twice(pair[1], pair[0]);
        }
    }
}
