//! A whole function, step by step.

use advc_syntax::ast::{Body, Name};
use advc_vm::image::Op;

use super::conditions::Jump;
use super::names::Home;
use super::{Builder, Label, Val};
use crate::effects::Demand;
use crate::model::*;
use crate::{ProbeKind, codes};

impl<'a> Builder<'_, 'a> {
    pub(super) fn function_steps(&mut self, function: FunctionId) {
        let Function { origin, result, .. } = self.model.functions[function];
        let (parameters, slots) = (
            self.model.functions[function].parameters.clone(),
            self.model.functions[function].slots.clone(),
        );
        self.result = result;
        self.asm.locate(origin.name.span.start);
        for slot in slots.iter() {
            self.declare(slot.name, slot.ty, Home::Slot(slot.position));
        }
        let arguments: Vec<Val> = (parameters.iter())
            .map(|parameter| {
                let reg = self.register(parameter.ty);
                self.declare(parameter.name, parameter.ty, Home::Fixed(reg));
                Val::new(reg, parameter.ty)
            })
            .collect();

        let steps = std::mem::take(&mut self.model.functions[function].steps);
        let is_test =
            |step: &Step| matches!(step, Step::Test(..) | Step::Among(..) | Step::Outside(..));
        let failed = steps.iter().any(is_test).then(|| self.label());
        for (index, step) in steps.iter().enumerate() {
            self.next_step =
                (matches!(step, Step::Run(..)) && index + 1 < steps.len()).then(|| self.label());
            // A verb's `report` is still checked when its `on` always fails.
            self.flow.alive = true;
            self.step(step, &arguments, failed.unwrap_or(Label(0)));
            self.next_step.into_iter().for_each(|next| self.bind(next));
        }
        if self.flow.alive {
            match steps.last() {
                Some(Step::Run(Code::Block(block), ..))
                    if result != Ty::NOTHING && !self.gives_outcome() && !result.is_error() =>
                {
                    let end = advc_syntax::Span { start: block.span.end - 1, end: block.span.end };
                    let message = format!(
                        "This has to give `{}`, but can reach its end without a `return`.",
                        self.model.type_name(result)
                    );
                    self.model.report_absence(
                        codes::MISSING_RETURN
                            .at(end, message)
                            .help("End it with `return` and a value."),
                    );
                }
                _ if result == Ty::BOOL => self.finish(Val::known(1, result)),
                _ => self.finish_plainly(),
            }
        }
        self.model.functions[function].steps = steps;
        if let Some(failed) = failed {
            self.bind(failed);
            self.finish(if self.gives_outcome() {
                self.outcome("unhandled")
            } else {
                Val::known(0, result)
            });
        }
        if self.asm.is_open() {
            self.finish_plainly();
        }
    }

    fn step(&mut self, step: &Step<'a>, arguments: &[Val], failed: Label) {
        let span = self
            .function
            .map(|function| self.model.functions[function].origin.name.span)
            .unwrap_or_default();
        match *step {
            Step::Test(test, demand, scope) => {
                self.scope = scope;
                self.asm.locate(test.span.start);
                self.note_locals(0, test.span);
                self.demanding(Some(demand), |builder| {
                    builder.condition(test, Jump::unless(failed))
                });
            }
            Step::Among(subject, ref filters) => {
                self.test_filters(subject, arguments, filters, Jump::unless(failed))
            }
            Step::Outside(subject, ref filters) => {
                self.test_filters(subject, arguments, filters, Jump::when(failed))
            }
            Step::Become(class) => {
                let name = Name { text: "self", span };
                self.declare(
                    name,
                    self.model.class_type(class),
                    Home::Known(self.model.classes[class].value()),
                );
            }
            Step::Let(variable, scope) => {
                self.scope = scope;
                self.asm.locate(variable.name.span.start);
                match &variable.value {
                    Some(Body::Value(value)) => {
                        self.demanding(Some(Demand::Let), |builder| {
                            builder.local_variable(variable.name, variable.ty.as_ref(), value)
                        });
                    }
                    _ => {
                        let empty = codes::INCOMPLETE
                            .at(variable.name.span, "A `let` in a verb names one value.");
                        self.model.report(empty.help("Follow it with `= …`."));
                        self.declare(variable.name, Ty::ERROR, Home::Variable(0));
                    }
                }
            }
            Step::Run(code, duty, scope) => {
                (self.scope, self.duty) = (scope, duty);
                let demand = match duty {
                    Duty::Try => Some(Demand::Try),
                    Duty::Computed => Some(Demand::Let),
                    Duty::Prose => Some(Demand::Insertion),
                    _ => None,
                };
                self.demanding(demand, |builder| builder.run(code));
            }
            Step::Call(function) => {
                let count = self.model.functions[function].parameters.len().min(arguments.len());
                let val = self.call_function(function, &arguments[..count], span);
                self.pass_on_outcome(val);
            }
            Step::StopIf(function) => {
                let (stop, going_on) = (self.call_function(function, &[], span), self.label());
                self.test_truth(stop, Jump::unless(going_on));
                self.finish_plainly();
                self.bind(going_on);
            }
            Step::GetFlag(flag) => {
                let val = self.load_member(arguments[1], flag, span);
                self.finish(val);
            }
            Step::SetFlag(flag) => self.store_member(arguments[1], flag, arguments[2], span),
        }
    }

    fn test_filters(
        &mut self,
        subject: Subject,
        arguments: &[Val],
        filters: &[Filter],
        jump: Jump,
    ) {
        let mark = self.asm.mark();
        let val = match subject {
            Subject::Slot(role) => {
                self.read_slot(Position::Thing(role), Ty::class(self.model.core.thing).or_none())
            }
            Subject::Actor => self.load_global(self.model.core.current_actor, Default::default()),
            Subject::Parameter(index) => arguments[usize::from(index)],
        };
        self.any_of(true, filters.len(), jump, |builder, index, jump| {
            let mark = builder.asm.mark();
            builder.filter(val, filters[index], jump);
            builder.asm.release(mark, None);
        });
        self.asm.release(mark, None);
    }

    fn run(&mut self, code: Code<'a>) {
        let (code, span) = (self.model.bodies.whole(code), code.span());
        self.asm.locate(span.start);
        self.note_locals(0, span);
        let is_handler = !matches!(self.duty, Duty::Function | Duty::Computed | Duty::Prose);
        if let Some(probe) =
            is_handler.then(|| self.model.probe(span, ProbeKind::Handler)).flatten()
        {
            self.emit(Op::Probe(probe));
        }
        match (code, self.duty) {
            (Code::Block(block), _) => self.block(block),
            (Code::Value(text), Duty::Try) => self.refuse(Some(text), None),
            (Code::Value(text), Duty::On) => self.fail(Some(text), None),
            (Code::Value(text), _) if is_handler => self.say(text, span),
            (Code::Value(value), _) if self.result == Ty::NOTHING => {
                let val = self.expr(value, None);
                if val.ty != Ty::NOTHING && !val.ty.is_error() {
                    let untyped = codes::UNKNOWN_TYPE
                        .at(span, "The function does not say that it gives a value.");
                    self.model.report(untyped.help(format!(
                        "Write `-> {}` before the `=`.",
                        self.model.type_name(val.ty)
                    )));
                }
            }
            (Code::Value(value), _) => self.return_value(value),
        }
    }
}
