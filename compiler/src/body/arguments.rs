//! Matching the arguments of a call to its parameters.

use advc_syntax::ast::{Argument, Name};
use advc_vm::image::NONE;

use super::{Builder, Source, Val};
use crate::codes;
use crate::model::{Parameter, Ty};
use crate::wording::{counted, listed, offer};

impl<'a> Builder<'_, 'a> {
    /// A value for each parameter, or `None` after a mistake. `first` is what stood before the dot.
    pub(super) fn arguments(
        &mut self,
        parameters: &[Parameter<'a>],
        first: Option<Val>,
        written: &'a [Argument<'a>],
        name: Name<'a>,
    ) -> Option<Vec<Val>> {
        let given = self.given_arguments(parameters, first, written, name, |parameter| {
            parameter.default.is_some()
        })?;
        let values = given
            .into_iter()
            .zip(parameters)
            .map(|(given, parameter)| given.unwrap_or_else(|| self.default_of(parameter)));
        Some(values.collect())
    }

    pub(super) fn default_of(&mut self, parameter: &Parameter<'a>) -> Val {
        let value = parameter
            .default
            .map_or(NONE, |(value, scope)| self.model.settle(value, scope, Some(parameter.ty)).0);
        Val::known(value, parameter.ty)
    }

    /// What is given for each parameter, of which only those that are `optional` may be left out.
    pub(super) fn given_arguments(
        &mut self,
        parameters: &[Parameter<'a>],
        first: Option<Val>,
        written: &'a [Argument<'a>],
        name: Name<'a>,
        optional: impl Fn(&Parameter) -> bool,
    ) -> Option<Vec<Option<Val>>> {
        let mut given: Vec<Option<Val>> = vec![None; parameters.len()];
        let skipped = usize::from(first.is_some());
        if let Some(val) = first {
            *given.first_mut()? = Some(self.passed(val));
        }
        let visible = &parameters[skipped..];
        let usage = |builder: &Self| {
            format!("It is written `{}`.", builder.model.show_signature(name.text, visible))
        };
        let mut problem = None;
        for (position, Argument { label, value }) in written.iter().enumerate() {
            let index = match label {
                Some(label) => {
                    visible.iter().position(|parameter| parameter.name.text == label.text)
                }
                None => Some(position).filter(|position| *position < visible.len()),
            };
            match (index.map(|index| index + skipped), label) {
                (Some(index), _) if given[index].is_none() => {
                    label.iter().for_each(|label| self.model.link(*label, parameters[index].name));
                    let val = self.expr_as(value, parameters[index].ty);
                    given[index] = Some(self.passed(val));
                    continue;
                }
                _ if problem.is_some() => {}
                (Some(index), _) => {
                    let message = format!("`{}` is given twice.", parameters[index].name.text);
                    problem =
                        Some(codes::WRONG_ARGUMENTS.at(value.span, message).help(usage(self)));
                }
                (None, Some(label)) => {
                    let unknown = codes::WRONG_ARGUMENTS.at(
                        label.span,
                        format!("`{}` takes nothing called `{}`.", name.text, label.text),
                    );
                    problem = Some(offer(
                        unknown,
                        label.text,
                        visible.iter().map(|parameter| parameter.name.text),
                    ));
                }
                (None, None) => {
                    let message = format!(
                        "`{}` takes {}, but is given {}.",
                        name.text,
                        counted(visible.len(), "argument"),
                        written.len()
                    );
                    problem =
                        Some(codes::WRONG_ARGUMENTS.at(value.span, message).help(usage(self)));
                }
            }
            self.expr(value, Some(Ty::ERROR));
        }
        let lacking = parameters
            .iter()
            .zip(&given)
            .filter(|(parameter, given)| given.is_none() && !optional(parameter));
        let lacking: Vec<&str> = lacking.map(|(parameter, _)| parameter.name.text).collect();
        if problem.is_none() && !lacking.is_empty() {
            let message = format!("`{}` is not given its {}.", name.text, listed(&lacking, "and"));
            problem = Some(codes::WRONG_ARGUMENTS.at(name.span, message).help(usage(self)));
        }
        match problem {
            Some(problem) => self.model.report(problem),
            None => return Some(given),
        }
        None
    }

    /// Checks the arguments of a call that is itself a mistake.
    pub(super) fn orphans(&mut self, written: &'a [Argument<'a>]) -> Val {
        for argument in written {
            self.expr(&argument.value, Some(Ty::ERROR));
        }
        Val::ERROR
    }

    /// Prepares an argument. The callee could change a stored list while it holds it.
    fn passed(&mut self, val: Val) -> Val {
        self.hand_on(val);
        self.shared_if(val, val.source == Source::Stored)
    }
}
