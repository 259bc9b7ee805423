//! Tests. Each compiles to jumps, and narrows types along each way out.

use advc_syntax::Span;
use advc_syntax::ast::{Expr, ExprKind, Operator, Path};
use advc_vm::image::{NONE, Op};

use super::flow::Fact;
use super::places::Place;
use super::{Builder, Label, Val};
use crate::codes;
use crate::model::*;

/// Whether an expression is more naturally a jump than a value.
pub fn is_condition(expr: &Expr) -> bool {
    use Operator::*;
    match &expr.kind {
        ExprKind::Binary(operator, ..) => {
            !matches!(operator, OrElse | Add | Subtract | Multiply | Divide | Remainder)
        }
        kind => matches!(kind, ExprKind::Not(_) | ExprKind::Is(..)),
    }
}

/// Jump to `label` if a test comes out as `when`, and otherwise go on.
#[derive(Clone, Copy)]
pub struct Jump {
    pub when: bool,
    pub label: Label,
}

impl Jump {
    pub fn unless(label: Label) -> Jump {
        Jump { when: false, label }
    }

    pub fn when(label: Label) -> Jump {
        Jump { when: true, label }
    }

    fn negated(self, negate: bool) -> Jump {
        Jump { when: self.when != negate, ..self }
    }
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn condition(&mut self, test: &'a Expr<'a>, jump: Jump) {
        let mark = self.asm.mark();
        match &test.kind {
            ExprKind::Bool(truth) if *truth == jump.when => self.goto(jump.label),
            ExprKind::Bool(_) => {}
            ExprKind::Not(inner) => self.condition(inner, jump.negated(true)),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                self.any_of(*operator == Operator::Or, 2, jump, |builder, index, jump| {
                    builder.condition([left, right][index], jump)
                });
            }
            ExprKind::Binary(operator, left, right) if is_condition(test) => {
                self.compare(*operator, left, right, jump)
            }
            ExprKind::Is(subject, path, is) => self.is(subject, path, jump.negated(!is)),
            _ => match self.place(test, None) {
                Place::Member(thing, flag, _)
                    if self.model.members[flag].kind == MemberKind::Flag =>
                {
                    self.filter(thing, Filter::Flag(flag), jump)
                }
                Place::Global(global, _) if jump.when && self.is_switch(global) => {
                    let context = self.context(global);
                    self.branch(jump.label, |to| Op::JumpIfContext(context, to));
                }
                Place::IsEmpty(whole) => self.test_empty(whole, jump),
                place => {
                    let val = self.load(&place);
                    let val = self.coerce(val, Ty::BOOL, test.span);
                    self.test_truth(val, jump);
                }
            },
        }
        self.asm.release(mark, None);
    }

    fn is_switch(&mut self, global: GlobalId) -> bool {
        matches!(self.model.globals[global].kind, GlobalKind::Context(_))
            && self.model.global_value(global).1 == Ty::BOOL
    }

    /// Joins `count` tests, of which the first to come out as `decisive` settles the whole.
    pub(super) fn any_of(
        &mut self,
        decisive: bool,
        count: usize,
        jump: Jump,
        mut test: impl FnMut(&mut Self, usize, Jump),
    ) {
        let Some(last) = count.checked_sub(1) else {
            return if jump.when != decisive {
                self.goto(jump.label)
            };
        };
        let skip = (jump.when != decisive && last > 0).then(|| self.label());
        for index in 0..last {
            test(self, index, Jump { when: decisive, label: skip.unwrap_or(jump.label) });
        }
        test(self, last, jump);
        skip.into_iter().for_each(|skip| self.bind(skip));
    }

    /// Emits `if_true` or `if_false`, whichever the jump wants. `facts` hold where the test is true.
    fn fork(
        &mut self,
        jump: Jump,
        facts: [Option<Fact>; 2],
        if_true: impl FnOnce(i32) -> Op,
        if_false: impl FnOnce(i32) -> Op,
    ) {
        let facts = facts.into_iter().flatten();
        if jump.when {
            self.branch_knowing(jump.label, facts, if_true);
        } else {
            self.branch(jump.label, if_false);
            self.narrow(facts);
        }
    }

    pub(super) fn test_truth(&mut self, val: Val, jump: Jump) {
        self.test_truth_knowing(val, [None; 2], jump);
    }

    fn test_truth_knowing(&mut self, val: Val, facts: [Option<Fact>; 2], jump: Jump) {
        let reg = self.reg(val);
        self.fork(jump, facts, |to| Op::JumpIf(reg, to), |to| Op::JumpUnless(reg, to));
    }

    /// Tests that a value is not `none`.
    pub(super) fn test_some(&mut self, val: Val, jump: Jump) {
        let (reg, fact) = (self.reg(val), val.path.map(|path| (path, val.ty.present())));
        self.fork(jump, [fact, None], |to| Op::JumpIfSome(reg, to), |to| Op::JumpIfNone(reg, to));
    }

    /// The value of a test.
    pub(super) fn truth(&mut self, test: impl FnOnce(&mut Self, Jump)) -> Val {
        let (dst, done) = (self.register(Ty::BOOL), self.label());
        self.emit(Op::Const(dst, 0));
        test(self, Jump::unless(done));
        self.emit(Op::Const(dst, 1));
        self.bind(done);
        Val::new(dst, Ty::BOOL)
    }

    fn compare(&mut self, operator: Operator, left: &'a Expr<'a>, right: &'a Expr<'a>, jump: Jump) {
        let a = self.expr(left, None);
        if let Operator::In | Operator::NotIn = operator {
            return self.contains(a, left.span, right, jump.negated(operator == Operator::NotIn));
        }
        let a = self.shared_if(a, a.source == super::Source::Stored);
        let b = self.expr(right, Some(self.model.widen(a.ty)));
        match operator {
            Operator::Equal | Operator::NotEqual => {
                self.test_equal(a, b, right.span, jump.negated(operator == Operator::NotEqual))
            }
            _ => {
                let ordered = if matches!(a.ty.base, Base::Enum(_) | Base::Error) {
                    a.ty.present()
                } else {
                    Ty::INT
                };
                let a = self.coerce(a, ordered, left.span);
                let b = self.coerce(b, if a.ty.is_error() { a.ty } else { ordered }, right.span);
                match operator {
                    Operator::Less => self.test_less(a, b, jump),
                    Operator::GreaterOrEqual => self.test_less(a, b, jump.negated(true)),
                    Operator::Greater => self.test_less(b, a, jump),
                    _ => self.test_less(b, a, jump.negated(true)),
                }
            }
        }
    }

    pub(super) fn test_less(&mut self, a: Val, b: Val, jump: Jump) {
        let (reg, small, jump) = match (b.small(), a.small().and_then(|small| small.checked_add(1)))
        {
            (Some(small), _) => (self.reg(a), small, jump),
            (_, Some(above)) => (self.reg(b), above, jump.negated(true)),
            _ => {
                let (a, b) = (self.reg(a), self.reg(b));
                return self.fork(
                    jump,
                    [None; 2],
                    |to| Op::JumpIfLess(a, b, to),
                    |to| Op::JumpIfAtLeast(a, b, to),
                );
            }
        };
        self.fork(
            jump,
            [None; 2],
            |to| Op::JumpIfLessSmall(reg, small, to),
            |to| Op::JumpIfAtLeastSmall(reg, small, to),
        );
    }

    /// `span` is where `b` was written.
    pub(super) fn test_equal(&mut self, a: Val, b: Val, span: Span, jump: Jump) {
        let joined = self.model.join(a.ty, b.ty).filter(|ty| ty.base != Base::Nothing);
        let Some(joined) = joined else {
            let [a, b] = [a.ty, b.ty].map(|ty| self.model.type_name(ty));
            let message =
                format!("This is `{b}` and the other side is `{a}`, so they can never be equal.");
            self.model.report(codes::TYPE_MISMATCH.at(span, message));
            return self.test_truth(Val::ERROR, jump);
        };
        let (a, b) = if a.value().is_some() && b.value() != Some(NONE) { (b, a) } else { (a, b) };
        if b.value() == Some(NONE) {
            return self.test_some(a, jump.negated(true));
        }
        let facts = [(a, b), (b, a)].map(|(val, other)| {
            let is_narrower = self.model.fits(other.ty, val.ty) && !other.ty.is_error();
            let ty = super::places::narrower(if is_narrower { other.ty } else { val.ty }, val.ty);
            Some((val.path?, Ty { optional: val.ty.optional && other.ty.optional, ..ty }))
        });
        let left = self.reg(a);
        if joined.is_compound() {
            let (right, ty) = (self.reg(b), self.model.shape(joined));
            let same = self.compute(Ty::BOOL, |dst| Op::Same(dst, left, right, ty));
            self.test_truth_knowing(same, facts, jump);
        } else if let Some(small) = b.small() {
            self.fork(
                jump,
                facts,
                |to| Op::JumpIfEqualSmall(left, small, to),
                |to| Op::JumpIfDifferentSmall(left, small, to),
            );
        } else {
            let right = self.reg(b);
            self.fork(
                jump,
                facts,
                |to| Op::JumpIfEqual(left, right, to),
                |to| Op::JumpIfDifferent(left, right, to),
            );
        }
    }

    fn is(&mut self, subject: &'a Expr<'a>, path: &Path<'a>, jump: Jump) {
        let val = self.expr(subject, None);
        let filter =
            self.model.resolve(path, self.scope, "kind or flag", |model, symbol| match symbol {
                Symbol::Class(class) => Some(Filter::Class(class)),
                Symbol::Member(flag) if model.members[flag].kind == MemberKind::Flag => {
                    Some(Filter::Flag(flag))
                }
                _ => None,
            });
        let class =
            if let Some(Filter::Class(class)) = filter { class } else { self.model.core.thing };
        let is_related = self.model.join(val.ty, self.model.class_type(class)).is_some();
        match filter {
            Some(filter) if is_related => return self.filter(val, filter, jump),
            Some(_) => {
                let message = format!(
                    "This is `{}`, which can never be `{}`.",
                    self.model.type_name(val.ty),
                    path.name.text
                );
                self.model.report(codes::TYPE_MISMATCH.at(subject.span, message));
            }
            None => {}
        }
        // What follows may rely on the test that was meant.
        self.test_truth_knowing(Val::ERROR, [val.path.map(|path| (path, Ty::ERROR)), None], jump);
    }

    /// Tests that an entity matches a filter. `none` matches only `nothing`.
    pub(super) fn filter(&mut self, val: Val, filter: Filter, jump: Jump) {
        let fact = val.path.map(|path| (path, self.model.narrowed(val.ty, filter)));
        match filter {
            Filter::Anything => self.test_some(val, jump),
            Filter::Nothing => self.test_some(val, jump.negated(true)),
            Filter::Class(class) if self.model.classes[class].is_kind() => {
                let (entity, kind) = (self.reg(val), self.model.kind_index(class));
                self.fork(
                    jump,
                    [fact, None],
                    |to| Op::JumpIfKind(entity, kind, to),
                    |to| Op::JumpUnlessKind(entity, kind, to),
                );
            }
            Filter::Class(class) => {
                let object = self.object(class);
                self.test_equal(val, object, Span::default(), jump);
            }
            Filter::Held(global) => {
                let held = self.load_global(global, Span::default());
                self.test_equal(val, held, Span::default(), jump);
            }
            Filter::Flag(flag) => {
                let val = Val { at: super::At::Reg(self.reg(val)), ..val };
                let (thing, flag) = (self.reg(val), self.model.members[flag].slot as u16);
                self.any_of(
                    false,
                    1 + usize::from(val.ty.optional),
                    jump,
                    |builder, index, jump| match index {
                        0 if val.ty.optional => builder.test_some(val, jump),
                        _ => builder.fork(
                            jump,
                            [None; 2],
                            |to| Op::JumpIfFlag(thing, flag, to),
                            |to| Op::JumpUnlessFlag(thing, flag, to),
                        ),
                    },
                );
            }
        }
    }

    /// `x in y`, for a holder, a list or a map.
    fn contains(&mut self, element: Val, span: Span, within: &'a Expr<'a>, jump: Jump) {
        let hint = self.model.types.list(self.model.widen(element.ty));
        let whole = self.expr(within, Some(hint));
        if whole.ty.is_collection() {
            let whole = self.present(whole, within.span);
            let found = self.search(whole, element, span);
            return self.test_some(found, jump);
        }
        let thing = Ty::class(self.model.core.thing).or_none();
        let whole = self.coerce(whole, thing, within.span);
        let element =
            self.coerce(element, if whole.ty.is_error() { whole.ty } else { thing }, span);
        let facts = [element, whole].map(|val| Some((val.path?, val.ty.present())));
        let (inner, outer) = (self.reg(element), self.reg(whole));
        let held = self.compute(Ty::BOOL, |dst| Op::Within(dst, inner, outer));
        self.test_truth_knowing(held, facts, jump);
    }
}
