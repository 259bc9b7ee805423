//! Expressions in general, and arithmetic.

use advc_syntax::Span;
use advc_syntax::ast::{Expr, ExprKind, Operator};
use advc_vm::image::{NONE, Op, Value};

use super::conditions::is_condition;
use super::{Builder, Val};
use crate::codes;
use crate::model::{Base, Ty};

impl<'a> Builder<'_, 'a> {
    /// Compiles an expression. `expected` is only a hint, for the likes of `[]` and a bare case.
    pub(super) fn expr(&mut self, expr: &'a Expr<'a>, expected: Option<Ty>) -> Val {
        let mark = self.asm.mark();
        let val = match &expr.kind {
            ExprKind::Int(number) => Val::known(*number, Ty::INT),
            ExprKind::Bool(truth) => Val::known((*truth).into(), Ty::BOOL),
            ExprKind::None => Val::NONE,
            ExprKind::Error => Val::ERROR,
            ExprKind::Text(template) => self.text(template),
            ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::Index(..) => {
                let place = self.place(expr, expected);
                self.load(&place)
            }
            ExprKind::OptionalMember(base, name) => {
                self.optional_chain(base, |builder, receiver| {
                    let place = builder.member(receiver, *name);
                    builder.load(&place)
                })
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, expr.span),
            ExprKind::Do(deed) => self.deed(deed, self.model.core.perform, expr.span),
            ExprKind::List(elements) => self.list(elements, expected, expr.span),
            ExprKind::Map(entries) => self.map(entries, expected, expr.span),
            ExprKind::Collect(element, over, filter) => {
                self.collect(element, over, filter.as_deref(), expected, expr.span)
            }
            ExprKind::If(arms, otherwise) => self.if_value(arms, otherwise, expected),
            ExprKind::Match(subject, arms) => self.match_value(subject, arms, expected),
            ExprKind::Negate(operand) => {
                self.arithmetic(Operator::Subtract, Val::known(0, Ty::INT), operand, expr.span)
            }
            ExprKind::Binary(Operator::OrElse, first, fallback) => {
                self.or_else(first, fallback, expected)
            }
            ExprKind::Binary(operator, left, right) if !is_condition(expr) => {
                let left_val = self.expr(left, expected);
                self.operate(*operator, left_val, left.span, right, expr.span)
            }
            ExprKind::Binary(..) | ExprKind::Not(_) | ExprKind::Is(..) => {
                self.truth(|builder, jump| builder.condition(expr, jump))
            }
        };
        self.asm.release(mark, val.register());
        val
    }

    /// Compiles an expression that must have a type.
    pub(super) fn expr_as(&mut self, expr: &'a Expr<'a>, wanted: Ty) -> Val {
        let val = self.expr(expr, Some(wanted));
        self.coerce(val, wanted, expr.span)
    }

    /// The type that a variable takes from its first value.
    pub(super) fn inferred_type(&mut self, val: Val, span: Span) -> Ty {
        let problem = match val.ty.base {
            Base::None => codes::UNKNOWN_TYPE
                .at(span, "`none` does not say what else this could be.")
                .help("Write the type, as in `who: Actor? = none`."),
            Base::Nothing => codes::TYPE_MISMATCH.at(span, "This gives no value."),
            _ => return self.model.widen(val.ty),
        };
        self.error(problem).ty
    }

    /// `+`, `-`, `*`, `/` or `%`, whose left side has been compiled.
    pub(super) fn operate(
        &mut self,
        operator: Operator,
        left: Val,
        left_span: Span,
        right: &'a Expr<'a>,
        span: Span,
    ) -> Val {
        let left = self.present(left, left_span);
        match (operator, left.ty.base) {
            (_, Base::Error) => {
                self.expr(right, Some(Ty::ERROR));
                Val::ERROR
            }
            (Operator::Add, Base::Text) => self.joined_text(left, right),
            (Operator::Add, Base::List(_)) => self.joined_list(left, right),
            _ => {
                let left = self.coerce(left, Ty::INT, left_span);
                self.arithmetic(operator, left, right, span)
            }
        }
    }

    fn arithmetic(
        &mut self,
        operator: Operator,
        left: Val,
        right: &'a Expr<'a>,
        span: Span,
    ) -> Val {
        let right = self.expr_as(right, if left.ty.is_error() { Ty::ERROR } else { Ty::INT });
        if left.ty.is_error() || right.ty.is_error() {
            return Val::ERROR;
        }
        if let Some((a, b)) = left.value().zip(right.value())
            && let Some(folded) = fold(operator, a, b)
        {
            return Val::known(folded, Ty::INT);
        }
        if self.function.is_none() && left.value().and(right.value()).is_some() {
            let message =
                format!("This divides by zero, or is further from zero than {}.", Value::MAX);
            return self.error(codes::BAD_NUMBER.at(span, message));
        }
        let small = match (operator, left.small(), right.small()) {
            (Operator::Add, _, Some(small)) => Some((left, small)),
            (Operator::Add, Some(small), _) => Some((right, small)),
            (Operator::Subtract, _, Some(small)) => small.checked_neg().map(|small| (left, small)),
            _ => None,
        };
        if let Some((other, small)) = small {
            let other = self.reg(other);
            return self.compute(Ty::INT, |dst| Op::AddSmall(dst, other, small));
        }
        let op = match operator {
            Operator::Add => Op::Add,
            Operator::Subtract => Op::Subtract,
            Operator::Multiply => Op::Multiply,
            Operator::Divide => Op::Divide,
            _ => Op::Remainder,
        };
        let (a, b) = (self.reg(left), self.reg(right));
        self.compute(Ty::INT, |dst| op(dst, a, b))
    }
}

/// The result, unless the VM would fault.
fn fold(operator: Operator, a: Value, b: Value) -> Option<Value> {
    let result = match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => a.checked_div(b),
        _ => a.checked_rem(b),
    };
    result.filter(|result| *result != NONE)
}
