//! What tests and assignments have shown about types, at each point of a function.
//!
//! Each jump carries what is known to its label, so `and`, `or`, early returns and loops need no rules of
//! their own.

use advc_syntax::Span;
use advc_vm::image::{Op, Value};
use rustc_hash::FxHashMap;

use super::{Builder, Label, Val};
use crate::effects::{Callee, Effects};
use crate::model::{Base, GlobalId, MemberId, Position, Ty};

/// A variable, or a chain of properties from one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PathId(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PathStep {
    /// By where it was declared, and its place among the locals.
    Local(u32, usize),
    Slot(Position),
    Entity(Value),
    Global(GlobalId),
    Member(MemberId),
    Field(u8),
}

/// What can change the value at a path, besides an assignment to one of its steps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifetime {
    Fixed,
    UntilCall,
    /// It is computed, and so may follow any change.
    UntilChange,
}

#[derive(Default)]
pub struct Paths {
    all: Vec<(Option<PathId>, PathStep, Lifetime)>,
    known: FxHashMap<(Option<PathId>, PathStep), PathId>,
}

impl Paths {
    pub fn path(&mut self, parent: Option<PathId>, step: PathStep, lifetime: Lifetime) -> PathId {
        let lifetime = parent.map_or(lifetime, |parent| self.lifetime(parent).max(lifetime));
        *self.known.entry((parent, step)).or_insert_with(|| {
            self.all.push((parent, step, lifetime));
            PathId(self.all.len() as u32 - 1)
        })
    }

    fn lifetime(&self, path: PathId) -> Lifetime {
        self.all[path.0 as usize].2
    }

    pub fn is_volatile(&self, path: PathId) -> bool {
        self.lifetime(path) != Lifetime::Fixed
    }

    /// As in `a.next.next`, where assigning the last step can change where the path leads.
    pub fn passes_through_twice(&self, path: PathId, step: PathStep) -> bool {
        self.all[path.0 as usize].0.is_some_and(|parent| {
            self.passes_through(parent, step) || self.lifetime(parent) == Lifetime::UntilChange
        })
    }

    fn passes_through(&self, path: PathId, step: PathStep) -> bool {
        let mut steps = std::iter::successors(Some(path), |path| self.all[path.0 as usize].0);
        steps.any(|path| self.all[path.0 as usize].1 == step)
    }
}

/// A path, and the narrower type that it is known to have.
pub type Fact = (PathId, Ty);
pub type Facts = Vec<Fact>;

#[derive(Clone)]
pub struct Flow {
    pub facts: Facts,
    /// Control can get here.
    pub alive: bool,
}

impl Builder<'_, '_> {
    /// The path of a value, if a test could narrow its type.
    pub(super) fn path(
        &mut self,
        ty: Ty,
        parent: Option<PathId>,
        step: PathStep,
        lifetime: Lifetime,
    ) -> Option<PathId> {
        let can_narrow = ty.optional || matches!(ty.base, Base::Class(_) | Base::Record(_));
        can_narrow.then(|| self.paths.path(parent, step, lifetime))
    }

    /// A value read from a path, with the type that it is known to have here.
    pub(super) fn at_path(&self, val: Val, path: Option<PathId>) -> Val {
        let fact = self.flow.facts.iter().find(|(known, _)| Some(*known) == path);
        Val { ty: fact.map_or(val.ty, |(_, ty)| *ty), path, ..val }
    }

    pub(super) fn narrow(&mut self, facts: impl IntoIterator<Item = Fact>) {
        add_facts(&mut self.flow.facts, facts);
    }

    /// Forgets what an assignment to `step` may have changed.
    pub(super) fn forget(&mut self, step: PathStep) {
        let is_local = matches!(step, PathStep::Local(..));
        let paths = &self.paths;
        let changed = |path| {
            paths.passes_through(path, step)
                || (!is_local && paths.lifetime(path) == Lifetime::UntilChange)
        };
        self.flow.facts.retain(|(path, _)| !changed(*path));
    }

    /// Notes a call, and forgets what it may have changed.
    pub(super) fn after_call(&mut self, callee: Option<Callee>, effects: Effects, span: Span) {
        self.note_use(effects, callee, span);
        if !self.flow.facts.iter().any(|(path, _)| self.paths.is_volatile(*path)) {
            return;
        }
        let changes = match callee.zip(self.known) {
            Some((callee, known)) => known.of(callee).has(Effects::CHANGES),
            None => effects.has(Effects::CHANGES),
        };
        self.out.trusted.extend(callee);
        if changes {
            self.flow.facts.retain(|(path, _)| !self.paths.is_volatile(*path));
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.arrivals.push(None);
        self.asm.label()
    }

    /// Emits a conditional jump.
    pub(super) fn branch(&mut self, label: Label, op: impl FnOnce(i32) -> Op) {
        self.branch_knowing(label, None, op);
    }

    /// Emits a conditional jump, after which more is known at the label.
    pub(super) fn branch_knowing(
        &mut self,
        label: Label,
        facts: impl IntoIterator<Item = Fact>,
        op: impl FnOnce(i32) -> Op,
    ) {
        self.emit(op(label.0));
        let mut flow = self.flow.clone();
        add_facts(&mut flow.facts, facts);
        let arrived = self.arrivals[label.0 as usize].take();
        self.arrivals[label.0 as usize] = Some(self.merge(flow, arrived));
    }

    pub(super) fn goto(&mut self, label: Label) {
        if self.flow.alive {
            self.branch(label, Op::Jump);
            self.flow.alive = false;
        }
    }

    pub(super) fn bind(&mut self, label: Label) {
        self.asm.bind(label);
        let falling = Flow { facts: std::mem::take(&mut self.flow.facts), alive: self.flow.alive };
        let arrived = self.arrivals[label.0 as usize].take();
        self.flow = self.merge(falling, arrived);
    }

    fn merge(&mut self, flow: Flow, other: Option<Flow>) -> Flow {
        match other {
            Some(other) if other.alive && !flow.alive => other,
            Some(other) if other.alive == flow.alive => {
                Flow { facts: self.common_facts(flow.facts, &other.facts), ..flow }
            }
            _ => flow,
        }
    }

    pub(super) fn common_facts(&mut self, mut facts: Facts, others: &[Fact]) -> Facts {
        facts.retain_mut(|(path, ty)| {
            let other = others.iter().find(|(other, _)| other == path);
            other
                .and_then(|(_, other)| self.model.join(*ty, *other))
                .map(|joined| *ty = joined)
                .is_some()
        });
        facts
    }
}

fn add_facts(facts: &mut Facts, more: impl IntoIterator<Item = Fact>) {
    for fact in more {
        match facts.iter_mut().find(|(path, _)| *path == fact.0) {
            Some(known) => *known = fact,
            None => facts.push(fact),
        }
    }
}
