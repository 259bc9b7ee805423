//! The types of functions, records and variables.

use advc_syntax::ast::{self, DeclarationKind, Modifier, Name, Storage};

use super::collect::Collected;
use crate::model::*;
use crate::{codes, limits};

impl<'a> Model<'a> {
    pub(super) fn declare_signatures(&mut self, collected: &Collected<'a>) {
        for id in EnumId::all(&self.enums) {
            self.check_distinct(self.enums[id].cases.iter().copied());
        }
        RecordId::all(&self.records).for_each(|id| self.record_fields(id));
        self.check_record_depths();
        for id in FunctionId::all(&self.functions) {
            let origin = self.functions[id].origin;
            let DeclarationKind::Function(written) = &origin.declaration.kind else { continue };
            let (parameters, result) = self.signature(written, None, origin.scope);
            (self.functions[id].parameters, self.functions[id].result) = (parameters, result);
            self.functions[id].steps = self.function_steps(written, origin.scope);
        }
        NativeId::all(&self.natives).for_each(|id| self.native_signature(id));
        let mut counts = (0, 0);
        GlobalId::all(&self.globals).for_each(|id| self.global(id, &mut counts));
        self.make_replacements(collected);
    }

    /// `receiver` is the class of `self`, for a method.
    pub(super) fn parameters(
        &mut self,
        written: &'a [ast::Parameter<'a>],
        receiver: Option<ClassId>,
        scope: Scope,
        limit: usize,
    ) -> Parameters<'a> {
        if let Some(extra) = written.get(limit) {
            self.report_too_many(
                extra.name.span,
                if limit == limits::FIELDS { "fields" } else { "parameters" },
                limit,
            );
        }
        self.check_distinct(written.iter().map(|parameter| parameter.name));
        let receiver = receiver.map(|class| Parameter::implicit("self", self.class_type(class)));
        let written = written.iter().take(limit).map(|parameter| Parameter {
            name: parameter.name,
            ty: self.required_type(parameter.ty.as_ref(), parameter.name, scope),
            default: parameter.default.as_ref().map(|value| (value, scope)),
        });
        receiver.into_iter().chain(written).collect()
    }

    pub(super) fn required_type(
        &mut self,
        written: Option<&ast::Type<'a>>,
        name: Name<'a>,
        scope: Scope,
    ) -> Ty {
        let Some(written) = written else {
            let untyped =
                codes::UNKNOWN_TYPE.at(name.span, format!("`{}` needs a type.", name.text));
            self.report(
                untyped.help(format!("Write it after the name, as in `{}: Int`.", name.text)),
            );
            return Ty::ERROR;
        };
        self.resolve_type(written, scope)
    }

    pub(super) fn signature(
        &mut self,
        written: &'a ast::Function<'a>,
        receiver: Option<ClassId>,
        scope: Scope,
    ) -> (Parameters<'a>, Ty) {
        let result = match &written.result {
            Some(result) => self.resolve_type(result, scope),
            None if written.is_message => Ty::TEXT,
            None => Ty::NOTHING,
        };
        (self.parameters(&written.parameters, receiver, scope, limits::PARAMETERS), result)
    }

    pub(super) fn function_steps(
        &mut self,
        written: &'a ast::Function<'a>,
        scope: Scope,
    ) -> Vec<Step<'a>> {
        let duty = if written.is_message { Duty::Prose } else { Duty::Function };
        self.body_steps(written.body.as_ref(), duty, written.name, scope)
    }

    pub(super) fn body_steps(
        &mut self,
        body: Option<&'a ast::Body<'a>>,
        duty: Duty,
        name: Name<'a>,
        scope: Scope,
    ) -> Vec<Step<'a>> {
        if body.is_none() {
            let empty = codes::INCOMPLETE.at(name.span, format!("`{}` has no body.", name.text));
            self.report_absence(empty.help("Follow it with `= …` or with `{ … }`."));
        }
        body.map(|body| Step::Run(body.into(), duty, scope)).into_iter().collect()
    }

    /// The parameters of code that takes the place of `original`, which it may name but not retype.
    pub(super) fn same_signature(
        &mut self,
        written: &'a ast::Function<'a>,
        original: FunctionId,
        scope: Scope,
    ) -> Parameters<'a> {
        let mut parameters = self.functions[original].parameters.to_vec();
        let result = self.functions[original].result;
        let receivers =
            parameters.iter().take_while(|parameter| parameter.name.text == "self").count();
        let mut agrees = written.parameters.len() == parameters.len() - receivers;
        let mut same = |model: &mut Self, written: Option<&ast::Type<'a>>, wanted: Ty| {
            let ty = written.map_or(wanted, |written| model.resolve_type(written, scope));
            agrees &= model.fits(ty, wanted) && model.fits(wanted, ty);
        };
        same(self, written.result.as_ref(), result);
        let labels: Vec<&str> = parameters.iter().map(|parameter| parameter.name.text).collect();
        let mut keeps_calls = true;
        for (parameter, own) in parameters[receivers..].iter_mut().zip(&written.parameters) {
            same(self, own.ty.as_ref(), parameter.ty);
            // Callers are given the original's labels and defaults.
            let given = |value: &ast::Expr| self.sources.text(value.span);
            keeps_calls &= (own.name.text == parameter.name.text
                || !labels.contains(&own.name.text))
                && own.default.as_ref().is_none_or(|own| {
                    parameter.default.is_some_and(|(value, _)| given(value) == given(own))
                });
            parameter.name = own.name;
        }
        self.check_distinct(written.parameters.iter().map(|parameter| parameter.name));
        if !agrees || !keeps_calls {
            let name = written.name;
            let wanted =
                self.show_signature(name.text, &self.functions[original].parameters[receivers..]);
            let arrow = if result == Ty::NOTHING || written.is_message {
                String::new()
            } else {
                format!(" -> {}", self.type_name(result))
            };
            let same = if agrees {
                "have the same order of parameters and the same defaults"
            } else {
                "take and return the same"
            };
            let message = format!("This must {same} as the `{}` whose place it takes.", name.text);
            self.report(
                codes::BAD_REPLACEMENT
                    .at(name.span, message)
                    .help(format!("Write `{wanted}{arrow}`.")),
            );
            self.broken.extend(written.parameters.iter().map(|parameter| parameter.name.text));
            parameters[receivers..].iter_mut().for_each(|parameter| parameter.ty = Ty::ERROR);
        }
        parameters.into()
    }

    /// `name(a: Int, b: Text)`
    pub fn show_signature(&self, name: &str, parameters: &[Parameter]) -> String {
        let shown = parameters.iter().map(|it| {
            let default =
                it.default.map(|(value, _)| format!(" = {}", self.sources.text(value.span)));
            format!("{}: {}{}", it.name.text, self.type_name(it.ty), default.unwrap_or_default())
        });
        format!("{name}({})", shown.collect::<Vec<_>>().join(", "))
    }

    fn record_fields(&mut self, id: RecordId) {
        let origin = self.records[id].origin;
        if let DeclarationKind::Record(_, fields) = &origin.declaration.kind {
            self.records[id].fields = self.parameters(fields, None, origin.scope, limits::FIELDS);
        }
    }

    /// Records are compared and saved by recursion, so none may contain itself or be too deep.
    fn check_record_depths(&mut self) {
        let mut depths = vec![0; self.records.len()];
        for _ in 0..=limits::TYPE_DEPTH {
            let before = depths.clone();
            for (depth, record) in depths.iter_mut().zip(&self.records) {
                *depth = 1 + record
                    .fields
                    .iter()
                    .map(|field| self.type_depth(field.ty, &before))
                    .max()
                    .unwrap_or(0);
            }
            if depths == before {
                break;
            }
        }
        if let Some(deep) = depths.iter().position(|depth| *depth > limits::TYPE_DEPTH) {
            let name = self.records[deep].origin.name;
            let message = format!(
                "`{}` contains itself, or more than {} layers of other values.",
                name.text,
                limits::TYPE_DEPTH
            );
            self.report(
                codes::CIRCULAR
                    .at(name.span, message)
                    .help("Objects of a kind can refer to one another: use those."),
            );
        }
    }

    fn type_depth(&self, ty: Ty, records: &[u32]) -> u32 {
        match ty.base {
            Base::List(inner) | Base::Map(_, inner) => {
                1 + self.type_depth(self.types[inner], records)
            }
            Base::Record(id) => records[id.0 as usize],
            _ => 0,
        }
    }

    fn native_signature(&mut self, id: NativeId) {
        let origin = self.natives[id].origin;
        let DeclarationKind::Function(written) = &origin.declaration.kind else { return };
        (self.natives[id].parameters, self.natives[id].result) =
            self.signature(written, None, origin.scope);
        let takes = |count| written.parameters.len() == count;
        self.natives[id].lowering = match origin.name.text {
            "award" if takes(2) => Lowering::Award,
            "random" if takes(2) => Lowering::Random,
            "fault" if takes(1) => Lowering::Fault,
            "holderOf" if takes(1) => Lowering::Holder,
            "outermost" if takes(1) => Lowering::Outermost,
            name => match advc_vm::Native::named(name) {
                Some(native) => Lowering::Call(native.effect()),
                None => {
                    let message = format!("The VM has no function called `{name}`.");
                    return self.report(codes::BROKEN_LIBRARY.at(origin.name.span, message));
                }
            },
        };
    }

    /// `counts` are the variables and the contexts so far.
    fn global(&mut self, id: GlobalId, counts: &mut (u32, u16)) {
        let origin = self.globals[id].origin;
        let DeclarationKind::Variable(variable) = &origin.declaration.kind else { return };
        let mut ty = variable.ty.as_ref().map(|ty| self.resolve_type(ty, origin.scope));
        self.globals[id].kind = match variable.storage {
            Storage::Let => {
                let result =
                    *ty.get_or_insert_with(|| self.required_type(None, origin.name, origin.scope));
                let steps = self.body_steps(
                    variable.value.as_ref(),
                    Duty::Computed,
                    origin.name,
                    origin.scope,
                );
                let name = self.qualified(origin.scope, &[origin.name.text]);
                GlobalKind::Computed(self.add_function(
                    origin,
                    name,
                    Parameters::default(),
                    result,
                    steps,
                ))
            }
            Storage::Var => GlobalKind::Var(post_increment(&mut counts.0)),
            Storage::Context if usize::from(counts.1) < limits::CONTEXTS => {
                GlobalKind::Context(post_increment(&mut counts.1))
            }
            Storage::Context => {
                return self.report_too_many(origin.name.span, "contexts", limits::CONTEXTS);
            }
            Storage::Const | Storage::Gathers => GlobalKind::Const,
        };
        if variable.storage != Storage::Let && variable.value.is_none() {
            let name = origin.name.text;
            let empty = codes::INCOMPLETE
                .at(origin.name.span, format!("`{name}` needs a value to start with."));
            self.report_absence(empty.help(format!(
                "Write one, as in `var {name} = 0` or `var {name}: Thing? = none`."
            )));
            ty = ty.or(Some(Ty::ERROR));
        }
        self.globals[id].ty = ty;
    }

    /// Checks the constants that nothing may have used yet.
    pub(super) fn settle_defaults(&mut self) {
        // The library's constants are left out of the image unless code uses them.
        for id in GlobalId::all(&self.globals) {
            let Global { origin, kind, .. } = self.globals[id];
            if origin.scope != Scope::LIBRARY
                || kind != GlobalKind::Const
                || origin.declaration.has(Modifier::Export)
            {
                self.global_value(id);
            }
        }
        let records = self.records.iter().map(|record| &record.fields);
        let functions = self.functions.iter().map(|function| &function.parameters);
        let with_defaults = records.chain(functions).flat_map(|parameters| parameters.iter());
        let defaults: Vec<_> = with_defaults.filter_map(|it| Some((it.default?, it.ty))).collect();
        for ((value, scope), ty) in defaults {
            self.settle(value, scope, Some(ty));
        }
    }
}

pub(super) fn post_increment<T: Copy + From<u8> + std::ops::AddAssign>(count: &mut T) -> T {
    let before = *count;
    *count += 1.into();
    before
}
