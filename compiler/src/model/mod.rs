//! What a story and its library declare, resolved. Every pass reads and adds to this.

mod classes;
mod core;
mod functions;
mod inherited;
mod lookup;
mod members;
mod names;
mod rules;
mod slips;
mod tables;
mod types;
mod verbs;

pub use self::slips::plain_text;

use advc_syntax::ast::{Declaration, Expr, Modifier, Name};
use advc_syntax::{Diagnostic, Severity, Sources, Span};
use advc_vm::image::{Image, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::classes::*;
pub use self::core::Core;
pub use self::functions::*;
pub use self::inherited::Inherited;
pub use self::members::*;
pub use self::names::*;
pub use self::rules::*;
pub use self::tables::index_of;
pub use self::types::*;
pub use self::verbs::*;
use crate::analysis::Notes;
use crate::body::Compiled;
use crate::effects::Known;
use crate::prebuilt::Bodies;
use crate::{Options, Probe, codes};

/// Declares an index type for each table.
macro_rules! ids {
    ($($id:ident $item:ident)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $id(pub u32);

        impl $id {
            pub fn push<'a>(table: &mut Vec<$item<'a>>, item: $item<'a>) -> $id {
                table.push(item);
                $id(table.len() as u32 - 1)
            }

            pub fn all(table: &[$item<'_>]) -> impl DoubleEndedIterator<Item = $id> + use<> {
                (0..table.len() as u32).map($id)
            }
        }

        impl<'a> std::ops::Index<$id> for Vec<$item<'a>> {
            type Output = $item<'a>;
            fn index(&self, id: $id) -> &$item<'a> {
                &self[id.0 as usize]
            }
        }

        impl<'a> std::ops::IndexMut<$id> for Vec<$item<'a>> {
            fn index_mut(&mut self, id: $id) -> &mut $item<'a> {
                &mut self[id.0 as usize]
            }
        }
    )*};
}

ids! {
    ClassId Class
    MemberId Member
    GlobalId Global
    FunctionId Function
    NativeId Native
    VerbId Verb
    EnumId Enum
    RecordId Record
}

/// Where something was declared.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub name: Name<'a>,
    pub scope: Scope,
    pub declaration: &'a Declaration<'a>,
}

impl Origin<'_> {
    /// How strongly code in `from` prefers what was declared here, if it can see it at all.
    pub fn preference(&self, from: Scope) -> Option<u8> {
        self.scope.preference(from, || self.declaration.has(Modifier::Private))
    }
}

pub struct Enum<'a> {
    pub origin: Origin<'a>,
    pub cases: &'a [Name<'a>],
    positions: FxHashMap<&'a str, Value>,
}

impl<'a> Enum<'a> {
    pub fn new(origin: Origin<'a>, cases: &'a [Name<'a>]) -> Self {
        let positions = cases.iter().map(|case| case.text).zip(0..).collect();
        Enum { origin, cases, positions }
    }
}

pub struct Record<'a> {
    pub origin: Origin<'a>,
    pub fields: Parameters<'a>,
}

pub struct Global<'a> {
    pub origin: Origin<'a>,
    /// As written. Without it the type is that of the value.
    pub ty: Option<Ty>,
    pub value: Option<(&'a Expr<'a>, Scope)>,
    pub kind: GlobalKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GlobalKind {
    Var(u32),
    Context(u16),
    Const,
    Computed(FunctionId),
}

pub struct Model<'a> {
    pub sources: &'a Sources,
    pub library_files: usize,
    pub options: Options,
    pub bodies: &'a Bodies<'a>,
    diagnostics: Vec<Diagnostic>,
    /// Something did not parse, so whatever seems to be missing may be in it.
    pub has_holes: bool,
    /// Names whose declarations have been reported already.
    pub broken: FxHashSet<&'a str>,
    /// Each use of a name, with what it stands for.
    pub references: Vec<(Span, Symbol)>,
    pub notes: Option<Notes<'a>>,

    pub modules: Vec<&'a str>,
    pub names: Names<&'a str>,
    pub verb_names: Names<&'a str>,
    pub keywords: Names<&'a str>,
    pub member_names: FxHashMap<&'a str, Inherited<MemberId>>,
    /// The members that have been given their names, in that order.
    pub named_members: Vec<MemberId>,
    pub core: Core,

    pub classes: Vec<Class<'a>>,
    /// Every class, each before those derived from it.
    pub class_order: Vec<ClassId>,
    pub members: Vec<Member<'a>>,
    pub globals: Vec<Global<'a>>,
    pub enums: Vec<Enum<'a>>,
    pub records: Vec<Record<'a>>,
    pub functions: Vec<Function<'a>>,
    pub natives: Vec<Native<'a>>,
    pub verbs: Vec<Verb<'a>>,
    pub rules: Rules<'a>,
    pub types: Types,
    /// The constants that are named or are defaults. One that is being worked out is `None`.
    pub settled: FxHashMap<Span, Option<(Value, Ty)>>,
    pub settling: usize,

    pub compiled: Vec<Compiled>,
    pub effects: Known,
    pub probes: Vec<Probe>,
    pub tables: tables::Tables<'a>,
    pub image: Image,
}

impl<'a> Model<'a> {
    pub fn new(
        sources: &'a Sources,
        library_files: usize,
        options: Options,
        syntax_errors: Vec<Diagnostic>,
        bodies: &'a Bodies<'a>,
    ) -> Self {
        let mut model = Model {
            sources,
            library_files,
            options,
            bodies,
            has_holes: !syntax_errors.is_empty(),
            diagnostics: syntax_errors,
            broken: Default::default(),
            references: Vec::new(),
            notes: None,
            modules: vec!["std", ""],
            names: Names::default(),
            verb_names: Names::default(),
            keywords: Names::default(),
            member_names: Default::default(),
            named_members: Vec::new(),
            core: Core::default(),
            classes: Vec::new(),
            class_order: Vec::new(),
            members: Vec::new(),
            globals: Vec::new(),
            enums: Vec::new(),
            records: Vec::new(),
            functions: Vec::new(),
            natives: Vec::new(),
            verbs: Vec::new(),
            rules: Rules::default(),
            types: Types::default(),
            settled: Default::default(),
            settling: 0,
            compiled: Vec::new(),
            effects: Known::default(),
            probes: Vec::new(),
            tables: Default::default(),
            image: Image::default(),
        };
        model.start_tables();
        model
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports something left out, unless it may be in a part that did not parse.
    pub fn report_absence(&mut self, diagnostic: Diagnostic) {
        if !self.has_holes {
            self.report(diagnostic);
        }
    }

    pub fn report_too_many(&mut self, span: Span, what: &str, limit: usize) {
        self.report(codes::TOO_LARGE.at(span, format!("There can be at most {limit} {what}.")));
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|found| found.severity() == Severity::Error)
    }

    /// Lets `keep` change each diagnostic, or drop it.
    pub fn amend_diagnostics(&mut self, keep: impl FnMut(&mut Diagnostic) -> bool) {
        self.diagnostics.retain_mut(keep);
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The diagnostics in order. A shared body is checked once for each name, but reported once.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let mut all = std::mem::take(&mut self.diagnostics);
        // A stray copy of the story would have every one of its names reported too.
        if all.iter().any(|found| found.code == codes::TWO_STORIES) {
            all.retain(|found| found.code == codes::TWO_STORIES);
        }
        let mut seen = FxHashSet::default();
        all.retain(|found| seen.insert((found.span, found.code.id)));
        all.sort_by_key(|found| found.span.start);
        all
    }

    pub fn in_library(&self, span: Span) -> bool {
        self.sources.files().get(self.library_files).is_none_or(|first| span.start < first.base)
    }

    /// Notes that the name at `span` stands for `symbol`.
    pub fn refer(&mut self, span: Span, symbol: Symbol) {
        if !self.in_library(span) {
            self.references.push((span, symbol));
        }
    }

    /// Takes a note about a place in the story, if this is an analysis.
    pub fn note(&mut self, span: Span, take: impl FnOnce(&mut Notes<'a>)) {
        let is_wanted = self.notes.is_some() && !self.in_library(span);
        if let Some(notes) = self.notes.as_mut().filter(|_| is_wanted) {
            take(notes);
        }
    }

    /// Notes that a name stands for a local, a field or a case.
    pub fn link(&mut self, used: Name<'a>, declared: Name<'a>) {
        self.note(used.span, |notes| notes.links.push((used.span, declared.span)));
    }

    /// A name as saves and faults know it, which tells the library's and the modules' from the story's.
    pub fn qualified(&self, scope: Scope, parts: &[&str]) -> String {
        let module = self.modules[scope.0 as usize];
        let parts = [&[module, if module.is_empty() { "" } else { "." }], parts];
        let mut name = String::with_capacity(parts.into_iter().flatten().map(|it| it.len()).sum());
        name.extend(parts.into_iter().flatten().copied());
        name
    }

    pub fn member_symbols(&self) -> impl Iterator<Item = Symbol> {
        self.named_members.iter().copied().map(Symbol::Member)
    }

    pub fn origin(&self, symbol: Symbol) -> Origin<'a> {
        match symbol {
            Symbol::Class(id) => self.classes[id].origin,
            Symbol::Member(id) => self.members[id].origin,
            Symbol::Global(id) => self.globals[id].origin,
            Symbol::Function(id) => self.functions[id].origin,
            Symbol::Native(id) => self.natives[id].origin,
            Symbol::Verb(id) => self.classes[self.verbs[id].class].origin,
            Symbol::Enum(id) => self.enums[id].origin,
            Symbol::Record(id) => self.records[id].origin,
        }
    }
}
