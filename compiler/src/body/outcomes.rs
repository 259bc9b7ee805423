//! The ways out of a body: `return`, `refuse`, `fail`, `unhandled` and `instead`.

use advc_syntax::Span;
use advc_syntax::ast::{Deed, Expr, ExprKind};
use advc_vm::image::{NONE, Op};

use super::conditions::{Jump, is_condition};
use super::{At, Builder, Source, Val};
use crate::codes;
use crate::effects::{Demand, Effects};
use crate::model::{Base, Duty, Ty};

impl<'a> Builder<'_, 'a> {
    fn outcome_type(&self) -> Ty {
        Ty::of(Base::Enum(self.model.core.outcome))
    }

    pub(super) fn outcome(&self, case: &str) -> Val {
        Val::known(self.model.core_case(self.model.core.outcome, case), self.outcome_type())
    }

    pub(super) fn gives_outcome(&self) -> bool {
        self.result == self.outcome_type()
    }

    /// Leaves the function with a value, which is ignored if it has no result.
    pub(super) fn finish(&mut self, val: Val) {
        self.hand_on(val);
        // A local's list has no other holder once the function is gone.
        let val = self.shared_if(val, matches!(val.source, Source::Borrowed | Source::Stored));
        self.restore_contexts(0);
        self.emit(match val.at {
            _ if self.result == Ty::NOTHING => Op::ReturnNothing(),
            At::Known(value) => Op::ReturnConst(value),
            At::Reg(reg) => Op::Return(reg),
        });
        self.flow.alive = false;
    }

    /// Leaves the function as reaching its end does.
    pub(super) fn finish_plainly(&mut self) {
        self.finish(if self.gives_outcome() {
            self.outcome("done")
        } else {
            Val::known(NONE, self.result)
        });
    }

    pub(super) fn return_value(&mut self, value: &'a Expr<'a>) {
        if self.result == Ty::BOOL && is_condition(value) {
            let otherwise = self.label();
            self.condition(value, Jump::unless(otherwise));
            self.finish(Val::known(1, Ty::BOOL));
            self.bind(otherwise);
            return self.finish(Val::known(0, Ty::BOOL));
        }
        let val = self.expr_as(value, self.result);
        self.finish(val);
    }

    pub(super) fn return_statement(&mut self, value: Option<&'a Expr<'a>>, span: Span) {
        let is_function = matches!(self.duty, Duty::Function | Duty::Computed | Duty::Prose);
        let needs_value = is_function && self.result != Ty::NOTHING;
        match (value, self.next_step) {
            (Some(value), _) if needs_value => return self.return_value(value),
            (Some(value), _) => {
                let val = self.expr(value, None);
                let is_call = matches!(value.kind, ExprKind::Call(..));
                if val.ty.is_error()
                    || (is_call && [Ty::NOTHING, self.outcome_type()].contains(&val.ty))
                {
                    self.pass_on_outcome(val);
                    return self.return_statement(None, span);
                }
                let help = match is_function {
                    true => "Write the type of the result after the parameters, as in `-> Int`.",
                    false => "Write `return` alone. To stop the action, use `refuse` or `fail`.",
                };
                self.model.report(
                    codes::TYPE_MISMATCH
                        .at(value.span, "Nothing takes a value from this code.")
                        .help(help),
                );
            }
            (None, _) if needs_value && !self.gives_outcome() && !self.result.is_error() => {
                let message = format!("This has to give `{}`.", self.model.type_name(self.result));
                self.model.report(
                    codes::MISSING_RETURN.at(span, message).help("Write the value after `return`."),
                );
            }
            (None, Some(next_step)) => {
                self.restore_contexts(0);
                return self.goto(next_step);
            }
            (None, None) => {}
        }
        self.finish_plainly();
    }

    /// Returns the outcome of a call that was a statement, unless it is `done`.
    pub(super) fn pass_on_outcome(&mut self, val: Val) {
        if val.ty == self.outcome_type() && self.gives_outcome() {
            let going_on = self.label();
            self.test_equal(val, self.outcome("done"), Span::default(), Jump::when(going_on));
            self.finish(val);
            self.bind(going_on);
        }
    }

    /// `span` is that of the statement, if this is not a bare string.
    pub(super) fn refuse(&mut self, text: Option<&'a Expr<'a>>, span: Option<Span>) {
        if let Some(span) = span {
            self.is_allowed(span, &[Duty::Try, Duty::Command]);
        }
        if let Some(text) = text {
            // It is worked out only when shown, so it may vary even in a `try`.
            let outer = (
                self.demand.replace(Demand::Insertion),
                std::mem::replace(&mut self.in_refusal, true),
            );
            self.show(text, &[self.model.core.hushed, self.model.core.unseen]);
            self.does(Effects::REFUSES, text.span);
            (self.demand, self.in_refusal) = outer;
        }
        self.finish(self.outcome("refused"));
    }

    pub(super) fn fail(&mut self, text: Option<&'a Expr<'a>>, span: Option<Span>) {
        let allowed =
            span.is_none_or(|span| self.is_allowed(span, &[Duty::Before, Duty::On, Duty::Command]));
        if let Some(text) = text {
            self.show(text, &[self.model.core.hushed, self.model.core.unseen]);
            self.does(
                if allowed { Effects::SAYS } else { Effects::NONE },
                span.unwrap_or(text.span),
            );
        }
        self.finish(self.outcome("failed"));
    }

    pub(super) fn unhandled(&mut self, span: Span) {
        self.is_allowed(span, &[Duty::On, Duty::Command]);
        self.finish(self.outcome("unhandled"));
    }

    pub(super) fn instead(&mut self, deed: &'a Deed<'a>, span: Span) {
        let outcome = match self.is_allowed(span, &[Duty::Before, Duty::On, Duty::Command]) {
            true => self.deed(deed, self.model.core.redirect, self.model.first_word(span)),
            false => self.orphans(&deed.arguments),
        };
        self.finish(outcome);
    }

    /// Reports a statement that has no meaning in this phase.
    fn is_allowed(&mut self, statement: Span, duties: &[Duty]) -> bool {
        if duties.contains(&self.duty)
            || self.result.is_error()
            || (self.duty == Duty::Function && self.gives_outcome())
        {
            return true;
        }
        let span = self.model.first_word(statement);
        let word = self.source(span);
        let wrong = |place: &str| {
            codes::WRONG_PHASE.at(span, format!("`{word}` has no meaning in {place}."))
        };
        self.model.report(match (self.duty, word) {
            (Duty::Try, "fail") => wrong("`try`").suggest("refuse"),
            (Duty::Before, "refuse") => wrong("`before`").suggest("fail"),
            (Duty::On, "refuse") => wrong("`on`").suggest("fail"),
            (Duty::Try, "instead") => wrong("`try`").help("Move it into a `before` handler."),
            (Duty::Try | Duty::Before, _) => {
                wrong("a phase where every handler runs").suggest("return")
            }
            (Duty::Reaction(place), _) => wrong(place)
                .help("This code can only react. An action is stopped in `before`, `try` or `on`."),
            _ => wrong("this function")
                .help("A function that can stop an action is declared `-> Outcome`."),
        });
        false
    }
}
