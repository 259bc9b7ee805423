//! Blocks and statements.

use advc_syntax::Span;
use advc_syntax::ast::{
    self, Block, Expr, ExprKind, Name, Operator, Path, Statement, StatementKind,
};
use advc_vm::image::Op;

use super::flow::PathStep;
use super::names::Home;
use super::places::narrower;
use super::{Builder, Val};
use crate::codes;
use crate::effects::Effects;
use crate::model::*;

impl<'a> Builder<'_, 'a> {
    pub(super) fn block(&mut self, block: &'a Block<'a>) {
        let (mark, locals) = (self.asm.mark(), self.locals.len());
        let mut ended = !self.flow.alive;
        for statement in &block.statements {
            if !self.flow.alive && !ended {
                let dead = codes::UNREACHABLE_CODE
                    .at(statement.span, "What comes before this always leaves the block.");
                self.model.report_absence(dead.help("Move this earlier, or take it out."));
            }
            // Code that cannot be reached is still checked as if it could.
            ended |= !std::mem::replace(&mut self.flow.alive, true);
            let before = self.locals.len();
            self.statement(statement, locals);
            if self.locals.len() > before {
                self.note_locals(before, Span { start: statement.span.end, ..block.span });
            }
        }
        self.flow.alive &= !ended;
        self.locals.truncate(locals);
        self.asm.release(mark, None);
    }

    /// `siblings` is where the locals of this block start.
    fn statement(&mut self, statement: &'a Statement<'a>, siblings: usize) {
        let (span, mark) = (statement.span, self.asm.mark());
        self.asm.locate(span.start);
        match &statement.kind {
            StatementKind::Let(name, ty, value) => {
                if let Some(first) =
                    self.local(name.text).filter(|index| *index >= siblings && name.text != "_")
                {
                    let twice = codes::DECLARED_TWICE
                        .at(name.span, format!("This block has a `{}` already.", name.text));
                    let twice =
                        twice.related(self.locals[first].name.span, "It is first declared here.");
                    self.model.report(twice.help("To change it, leave out `let`."));
                }
                return self.local_variable(*name, ty.as_deref(), value);
            }
            StatementKind::Assign(target, operator, value) => {
                self.assign(target, *operator, value, span)
            }
            StatementKind::If(arms, otherwise) => {
                self.branches(arms, otherwise.as_ref(), Self::block)
            }
            StatementKind::Match(subject, arms) => self.arms(subject, arms, false, Self::block),
            StatementKind::While(test, body) => self.while_loop(test, body, span),
            StatementKind::For(header, body) => {
                self.each(header, span, |builder, _| builder.block(body))
            }
            StatementKind::With(settings, body) => self.with(settings, body),
            StatementKind::Break => self.break_or_continue(true, span),
            StatementKind::Continue => self.break_or_continue(false, span),
            StatementKind::Return(value) => self.return_statement(value.as_ref(), span),
            StatementKind::Say(text) => self.say(text, span),
            StatementKind::Refuse(text) => self.refuse(text.as_ref(), Some(span)),
            StatementKind::Fail(text) => self.fail(text.as_ref(), Some(span)),
            StatementKind::Unhandled => self.unhandled(span),
            StatementKind::Instead(deed) => self.instead(deed, span),
            StatementKind::Takes(turns) => {
                let turns = self.expr_as(turns, Ty::INT);
                self.call_function(self.model.core.spend, &[turns], self.model.first_word(span));
            }
            StatementKind::Expr(expr) => self.expression_statement(expr),
            StatementKind::Error(name) => {
                name.iter().for_each(|name| self.declare(*name, Ty::ERROR, Home::Variable(0)))
            }
        }
        self.asm.release(mark, None);
    }

    pub(super) fn say(&mut self, text: &'a Expr<'a>, span: Span) {
        self.show(text, &[self.model.core.unseen]);
        self.does(Effects::SAYS, span);
    }

    pub(super) fn local_variable(
        &mut self,
        name: Name<'a>,
        written: Option<&ast::Type<'a>>,
        value: &'a Expr<'a>,
    ) {
        let mark = self.asm.mark();
        let (val, ty) = match written.map(|written| self.model.resolve_type(written, self.scope)) {
            Some(ty) => (self.expr_as(value, ty), ty),
            None => {
                let val = self.expr(value, None);
                (val, self.inferred_type(val, value.span))
            }
        };
        self.asm.release(mark, None);
        let reg = self.register(ty);
        self.put(reg, val);
        self.declare(name, ty, Home::Variable(reg));
        if val.ty != ty && !val.ty.is_error() && !ty.is_error() {
            let path = self.local_path(self.locals.len() - 1);
            self.narrow(path.map(|path| (path, narrower(val.ty, ty))));
        }
    }

    fn assign(
        &mut self,
        target: &'a Expr<'a>,
        operator: Option<Operator>,
        value: &'a Expr<'a>,
        span: Span,
    ) {
        let place = self.place(target, None);
        if !self.check_assignable(&place, target.span) {
            self.expr(value, Some(Ty::ERROR));
            return;
        }
        let ty = self.declared_type(&place);
        let val = match (operator, ty.base) {
            (None, _) => self.expr(value, Some(ty)),
            (Some(Operator::Add), Base::List(_)) => {
                let ty = self.present_type(&place, target.span);
                let more = self.expr_as(value, ty);
                return self.append(&place, more, span);
            }
            (Some(operator), _) => {
                let old = self.load(&place);
                self.operate(operator, old, target.span, value, span)
            }
        };
        let val = self.coerce(val, ty, value.span);
        self.store(&place, if val.ty.is_error() { Val::known(0, ty) } else { val }, span);
    }

    pub(super) fn expression_statement(&mut self, expr: &'a Expr<'a>) {
        let val = self.expr(expr, None);
        let unused = codes::UNUSED_VALUE
            .at(expr.span, "This works out a value, and then does nothing with it.");
        match &expr.kind {
            _ if val.ty.is_error() => {}
            ExprKind::Call(..) | ExprKind::Do(_) if val.ty != Ty::TEXT => self.pass_on_outcome(val),
            ExprKind::Binary(Operator::Equal, left, right) => {
                let between = Span { start: left.span.end, end: right.span.start };
                self.model
                    .report(unused.help("To assign, write a single `=`.").fix(between, " = "));
            }
            ExprKind::Is(thing, flag, on) if flag.name.text.starts_with(char::is_lowercase) => {
                let cure =
                    format!("{}.{} = {on}", self.model.sources.text(thing.span), flag.name.text);
                self.model.report(
                    unused.help(format!("To set the flag, write `{cure}`.")).fix(expr.span, cure),
                );
            }
            _ if val.ty == Ty::TEXT => {
                let start = Span { start: expr.span.start, end: expr.span.start };
                self.model
                    .report(unused.help("To show it, put `say` before it.").fix(start, "say "));
            }
            _ => self.model.report(unused.help("Use it, or take it out.")),
        }
    }

    fn with(&mut self, settings: &'a [(Name<'a>, Expr<'a>)], body: &'a Block<'a>) {
        let (outer, scope) = (self.saved_contexts.len(), self.scope);
        let mut contexts = Vec::new();
        for (name, value) in settings {
            let global = self.model.resolve(
                &Path { module: None, name: *name },
                scope,
                "context declared here",
                |model, symbol| match symbol {
                    Symbol::Global(id)
                        if matches!(model.globals[id].kind, GlobalKind::Context(_))
                            && model.globals[id].origin.scope == scope =>
                    {
                        Some(id)
                    }
                    _ => None,
                },
            );
            let ty = global.map_or(Ty::ERROR, |global| self.model.global_value(global).1);
            let val = self.expr_as(value, ty);
            let Some(global) = global else { continue };
            let (context, new, old) =
                (self.context(global), self.kept_in_register(val), self.register(ty));
            self.emit(Op::GetContext(old, context));
            self.emit(Op::SetContext(new, context));
            self.saved_contexts.push((context, old));
            self.forget(PathStep::Global(global));
            contexts.push(global);
        }
        self.block(body);
        if self.flow.alive {
            self.restore_contexts(outer);
        }
        self.saved_contexts.truncate(outer);
        contexts.into_iter().for_each(|global| self.forget(PathStep::Global(global)));
    }

    /// Undoes the `with` blocks that a jump leaves: all but the outermost `kept`.
    pub(super) fn restore_contexts(&mut self, kept: usize) {
        for index in (kept..self.saved_contexts.len()).rev() {
            let (context, old) = self.saved_contexts[index];
            self.emit(Op::SetContext(old, context));
        }
    }
}
