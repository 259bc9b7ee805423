//! `while`, `for`, `break` and `continue`.

use advc_syntax::Span;
use advc_syntax::ast::{Block, Expr, Loop};
use advc_vm::image::{NONE, Op, Value};

use super::conditions::Jump;
use super::flow::Facts;
use super::names::Home;
use super::{Builder, Label, Source, Val};
use crate::codes;
use crate::model::{Base, Scope, Ty};

#[derive(Clone, Copy)]
pub struct Enclosing {
    next: Label,
    exit: Label,
    /// How many `with` blocks were open outside it.
    contexts: usize,
}

/// The instruction that moves a loop on, given where its body starts.
type Advance = Box<dyn FnOnce(i32) -> Op>;

impl<'a> Builder<'_, 'a> {
    pub(super) fn while_loop(&mut self, test: &'a Expr<'a>, body: &'a Block<'a>, span: Span) {
        let (top, next, exit) = (self.label(), self.label(), self.label());
        let assumed = self.enter_loop(span);
        self.asm.bind(top);
        let outer = std::mem::replace(&mut self.counting, true);
        self.condition(test, Jump::unless(exit));
        self.loop_body(next, exit, |builder| builder.block(body));
        self.counting = outer;
        self.leave_loop(span, assumed);
        self.asm.locate(span.start);
        self.goto(top);
        self.bind(exit);
    }

    /// Compiles a `for`. The body is given the label that goes on to the next value.
    pub(super) fn each(
        &mut self,
        header: &'a Loop<'a>,
        span: Span,
        body: impl FnOnce(&mut Self, Label),
    ) {
        let (mark, locals) = (self.asm.mark(), self.locals.len());
        let (top, next, exit) = (self.label(), self.label(), self.label());
        let (variable, advance) = match &header.end {
            Some((end, included)) => self.count_up(&header.over, end, *included, exit),
            None => {
                let started = self.go_through(&header.over);
                self.branch(next, Op::Jump);
                started
            }
        };
        let assumed = self.enter_loop(span);
        self.asm.bind(top);
        self.declare(
            header.name,
            variable.ty,
            Home::Fixed(variable.register().unwrap_or_default()),
        );
        self.note_locals(locals, span);
        let outer = self.counting;
        self.counting |= header.end.is_some();
        self.loop_body(next, exit, |builder| body(builder, next));
        self.counting = outer;
        self.leave_loop(span, assumed);
        self.asm.locate(span.start);
        self.emit(advance(top.0));
        self.bind(exit);
        self.locals.truncate(locals);
        self.asm.release(mark, None);
    }

    fn count_up(
        &mut self,
        start: &'a Expr<'a>,
        end: &'a Expr<'a>,
        included: bool,
        exit: Label,
    ) -> (Val, Advance) {
        let [counter, last] = [start, end].map(|bound| {
            let val = self.expr_as(bound, Ty::INT);
            self.copied(Val { ty: Ty::INT, ..val })
        });
        if included {
            self.branch(exit, |to| Op::JumpIfLess(last, counter, to));
        } else {
            self.branch(exit, |to| Op::JumpIfAtLeast(counter, last, to));
            self.emit(Op::AddSmall(last, last, -1));
        }
        (Val::new(counter, Ty::INT), Box::new(move |to| Op::NextNumber(counter, last, to)))
    }

    fn go_through(&mut self, over: &'a Expr<'a>) -> (Val, Advance) {
        let thing = Ty::class(self.model.core.thing);
        let whole = match self.as_type(over) {
            Some(ty @ Ty { base: Base::Class(kind), .. }) => {
                self.model.rules.loose.extend((self.scope != Scope::LIBRARY).then_some(kind));
                let (entity, kind) =
                    (self.copied(Val::known(NONE, ty)), self.model.kind_index(kind));
                return (
                    Val::new(entity, ty),
                    Box::new(move |to| Op::NextOfKind(entity, kind, to)),
                );
            }
            Some(ty @ Ty { base: Base::Enum(id), .. }) => {
                let (cases, ty) = (
                    (0..self.model.enums[id].cases.len() as Value).collect::<Vec<_>>(),
                    self.model.types.list(ty),
                );
                Val::known(self.model.constant(ty, &cases), ty)
            }
            Some(_) => Val::ERROR,
            None => self.expr(over, None),
        };
        let whole = self.present(whole, over.span);
        // The body may change the variable that the loop began with.
        let source = match whole.source {
            Source::Local => self.copied(whole),
            source => {
                let whole = self.shared_if(whole, source == Source::Stored);
                self.reg(whole)
            }
        };
        if let Some(ty) = self.model.types.element(whole.ty) {
            let (element, index) = (self.register(ty), self.copied(Val::known(0, Ty::INT)));
            return (
                Val::new(element, ty),
                Box::new(move |to| Op::NextElement(element, source, index, to)),
            );
        }
        let mut ty = if whole.ty.is_error() { whole.ty } else { thing };
        if !self.model.fits(whole.ty, thing) {
            let wrong = codes::TYPE_MISMATCH.at(
                over.span,
                format!("`for` cannot go through `{}`.", self.model.type_name(whole.ty)),
            );
            ty = self.error(match whole.ty.base {
                Base::Map(..) => wrong.suggest(&format!("{}.keys", self.source(over.span))),
                Base::Int => wrong.suggest(&format!("1 to {}", self.source(over.span))),
                _ => wrong.help("It goes through a list, a kind, an enum, a range of numbers or what a thing holds."),
            })
            .ty;
        }
        let held = self.copied(Val::known(NONE, thing));
        (Val::new(held, ty), Box::new(move |to| Op::NextHeld(held, source, to)))
    }

    fn loop_body(&mut self, next: Label, exit: Label, body: impl FnOnce(&mut Self)) {
        self.loops.push(Enclosing { next, exit, contexts: self.saved_contexts.len() });
        body(self);
        self.loops.pop();
        self.bind(next);
    }

    /// Keeps of what is known only what an earlier attempt did not find the loop to undo.
    fn enter_loop(&mut self, span: Span) -> Facts {
        if let Some(lasting) = self.loop_facts.get(&span).cloned() {
            let facts = std::mem::take(&mut self.flow.facts);
            self.flow.facts = self.common_facts(facts, &lasting);
        }
        self.flow.facts.clone()
    }

    fn leave_loop(&mut self, span: Span, assumed: Facts) {
        if self.flow.alive && !assumed.is_empty() {
            let lasting = self.common_facts(assumed.clone(), &self.flow.facts.clone());
            if lasting != assumed {
                self.loop_facts.insert(span, lasting);
                self.must_retry = true;
            }
        }
    }

    pub(super) fn break_or_continue(&mut self, is_break: bool, span: Span) {
        match self.loops.last().copied() {
            Some(Enclosing { next, exit, contexts }) => {
                self.restore_contexts(contexts);
                self.goto(if is_break { exit } else { next });
            }
            None => {
                let misplaced = codes::MISPLACED.at(
                    span,
                    format!("`{}` belongs inside a `for` or a `while`.", self.source(span)),
                );
                self.model
                    .report(misplaced.help("To leave a handler or a function, write `return`."));
            }
        }
    }
}
