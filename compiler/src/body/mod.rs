//! Checks the types of a function and generates its code, in one walk.

mod actions;
mod arguments;
mod assembler;
mod calls;
mod choices;
pub mod collections;
mod conditions;
mod constants;
mod expressions;
mod flow;
mod loops;
mod names;
mod outcomes;
mod places;
mod statements;
mod steps;
mod text;
mod values;

use advc_syntax::{Diagnostic, Span};
use advc_vm::image::{Instruction, Line, Op, Reg, TypeId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use self::assembler::{Assembler, Label};
use self::flow::{Facts, Flow, PathId, Paths};
use self::names::Local;
use self::values::{At, Source, Val};
use crate::effects::{Callee, Demand, Effects, Known, Use};
use crate::limits;
use crate::model::*;

/// A function's code, and what the later passes need to know of it.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Compiled {
    pub code: Vec<Instruction>,
    pub lines: Vec<Line>,
    pub registers: Vec<TypeId>,
    pub uses: Vec<Use>,
    /// The calls that a narrowed type was kept across, before their effects were known.
    pub trusted: Vec<Callee>,
    #[serde(skip)]
    pub awards: Vec<Award>,
}

pub struct Award {
    pub points: Value,
    pub reason: Value,
    /// The class of `self`.
    pub giver: Option<ClassId>,
    pub span: Span,
}

struct Builder<'m, 'a> {
    model: &'m mut Model<'a>,
    known: Option<&'m Known>,
    /// There is none for a constant.
    function: Option<FunctionId>,
    scope: Scope,
    duty: Duty,
    result: Ty,
    /// What the code being compiled must not do.
    demand: Option<Demand>,
    in_refusal: bool,

    asm: Assembler,
    out: Compiled,
    locals: Vec<Local<'a>>,
    flow: Flow,
    /// What is known at each label, from the jumps to it so far.
    arrivals: Vec<Option<Flow>>,
    paths: Paths,
    /// The paths that have been reported for lacking a test.
    untested: FxHashSet<PathId>,
    loops: Vec<loops::Enclosing>,
    /// This is inside a `while` or a range, which may run many times.
    counting: bool,
    /// What still holds each time round a loop, where that is less than held before it.
    loop_facts: FxHashMap<Span, Facts>,
    /// A loop relied on something that its own body undoes.
    must_retry: bool,
    /// The contexts that `with` blocks have set, and the registers that hold their old values.
    saved_contexts: Vec<(u16, Reg)>,
    /// Where a bare `return` goes, if more steps follow.
    next_step: Option<Label>,
    /// How many text counters and random streams there are so far.
    sites: [u32; 2],
}

impl<'m, 'a> Builder<'m, 'a> {
    fn new(model: &'m mut Model<'a>, scope: Scope) -> Self {
        Builder {
            model,
            known: None,
            function: None,
            scope,
            duty: Duty::Function,
            result: Ty::NOTHING,
            demand: None,
            in_refusal: false,
            asm: Assembler::default(),
            out: Compiled::default(),
            locals: Vec::new(),
            flow: Flow { facts: Facts::new(), alive: true },
            arrivals: Vec::new(),
            paths: Paths::default(),
            untested: FxHashSet::default(),
            loops: Vec::new(),
            counting: false,
            loop_facts: FxHashMap::default(),
            must_retry: false,
            saved_contexts: Vec::new(),
            next_step: None,
            sites: [0; 2],
        }
    }

    fn emit(&mut self, op: Op) {
        self.asm.emit(op);
    }

    /// Reports a mistake, and gives the value that stands for it.
    fn error(&mut self, diagnostic: Diagnostic) -> Val {
        self.model.report(diagnostic);
        Val::ERROR
    }

    fn source(&self, span: Span) -> &'a str {
        self.model.sources.text(span)
    }

    /// Notes something that the code itself does.
    fn does(&mut self, effects: Effects, span: Span) {
        self.note_use(effects, None, span);
    }

    fn note_use(&mut self, effects: Effects, callee: Option<Callee>, span: Span) {
        self.out.uses.push(Use {
            span,
            effects,
            callee,
            demand: self.demand,
            in_refusal: self.in_refusal,
        });
    }

    /// Compiles something under a demand, unless it is under one already.
    fn demanding<T>(&mut self, demand: Option<Demand>, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.demand;
        self.demand = outer.or(demand);
        let compiled = compile(self);
        self.demand = outer;
        compiled
    }
}

/// Compiles a function. Until effects are `known`, calls are trusted to change nothing.
pub fn compile(model: &mut Model<'_>, function: FunctionId, known: Option<&Known>) -> Compiled {
    let origin = model.functions[function].origin;
    let mut loop_facts = FxHashMap::default();
    loop {
        let mut builder = Builder {
            known,
            function: Some(function),
            loop_facts,
            ..Builder::new(model, origin.scope)
        };
        builder.function_steps(function);
        if builder.must_retry {
            loop_facts = builder.loop_facts;
            continue;
        }
        let Builder { asm, mut out, .. } = builder;
        if !asm.finish(model.sources, &mut out) {
            let span = model.first_word(origin.name.span);
            model.report_too_many(
                span,
                "values in use at once in one body; move some of it into functions",
                limits::REGISTERS,
            );
        }
        return out;
    }
}
