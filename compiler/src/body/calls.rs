//! Calls of functions, methods and natives, and the making of records.

use advc_syntax::Span;
use advc_syntax::ast::{Argument, Expr, ExprKind, Name, Path};
use advc_vm::image::{Effect, NONE, Op, Reg, Value};

use super::collections::{is_method_of, members_of};
use super::places::Place;
use super::{Award, Builder, Val};
use crate::codes;
use crate::effects::{Callee, Effects};
use crate::model::*;

impl<'a> Builder<'_, 'a> {
    pub(super) fn call(
        &mut self,
        callee: &'a Expr<'a>,
        arguments: &'a [Argument<'a>],
        span: Span,
    ) -> Val {
        if let Some(path) = self.as_path(callee) {
            return self.call_named(&path, arguments, span);
        }
        match &callee.kind {
            ExprKind::Member(base, name) => {
                match self.qualifier(base).map(|qualifier| qualifier.text) {
                    Some("verbs") => self.action_named(*name, arguments),
                    Some("super") => self.call_inherited(*name, arguments),
                    _ => {
                        let receiver = self.place(base, None);
                        self.call_on(&receiver, base.span, *name, arguments, span)
                    }
                }
            }
            ExprKind::OptionalMember(base, name) => {
                self.optional_chain(base, |builder, receiver| {
                    builder.call_on(&Place::Value(receiver), base.span, *name, arguments, span)
                })
            }
            _ if self.expr(callee, None).ty.is_error() => self.orphans(arguments),
            _ => self.error(
                codes::WRONG_SORT
                    .at(callee.span, "Only a function can be called, and this is a value."),
            ),
        }
    }

    fn call_named(&mut self, path: &Path<'a>, arguments: &'a [Argument<'a>], span: Span) -> Val {
        let name = path.name;
        let is_callable = |_: &Model, symbol| {
            matches!(symbol, Symbol::Function(_) | Symbol::Native(_) | Symbol::Record(_))
        };
        if let Some(symbol) = self
            .model
            .find(path, self.scope, |model, symbol| is_callable(model, symbol).then_some(symbol))
        {
            return self.call_symbol(symbol, None, arguments, name, span);
        }
        let unknown = codes::UNKNOWN_NAME
            .at(name.span, format!("There is no function called `{}`.", name.text));
        let own_class = self.local("self").map(|index| self.locals[index].ty.base);
        if matches!(own_class, Some(Base::Class(class)) if self.model.member(class, name.text, self.scope).and_then(|it| self.model.members[it].declared_function()).is_some())
        {
            self.model.report(unknown.suggest(&format!("self.{}", name.text)));
        } else if self.model.verb_names.get(name.text, self.scope).is_some() {
            self.model.report(unknown.suggest(&format!("do {}", name.text)));
        } else {
            self.model.report_unresolved(path, self.scope, "function", &[], is_callable);
        }
        self.orphans(arguments)
    }

    pub(super) fn call_symbol(
        &mut self,
        symbol: Symbol,
        first: Option<Val>,
        arguments: &'a [Argument<'a>],
        name: Name<'a>,
        span: Span,
    ) -> Val {
        match symbol {
            Symbol::Function(function) => self.call_written(function, first, arguments, name),
            Symbol::Native(native) => self.call_native(native, first, arguments, name, span),
            Symbol::Record(record) => {
                let fields = self.model.records[record].fields.clone();
                let given = self.given_arguments(&fields, first, arguments, name, |field| {
                    field.default.is_some()
                });
                given.map_or(Val::ERROR, |given| self.record(record, &given))
            }
            _ => Val::ERROR,
        }
    }

    pub(super) fn call_written(
        &mut self,
        function: FunctionId,
        first: Option<Val>,
        arguments: &'a [Argument<'a>],
        name: Name<'a>,
    ) -> Val {
        let parameters = self.model.functions[function].parameters.clone();
        let values = self.arguments(&parameters, first, arguments, name);
        values.map_or(Val::ERROR, |values| self.call_function(function, &values, name.span))
    }

    /// `receiver.name(…)`: a method, or else a function whose first parameter takes the receiver.
    fn call_on(
        &mut self,
        place: &Place,
        receiver: Span,
        name: Name<'a>,
        arguments: &'a [Argument<'a>],
        span: Span,
    ) -> Val {
        let declared = self.declared_type(place);
        self.note_receiver(name, declared);
        if is_method_of(declared, name.text) {
            let ty = self.present_type(place, receiver);
            return self.collection_method(place, ty, receiver, name, arguments, span);
        }
        let val = self.load(place);
        let member = if let Base::Class(class) = val.ty.base {
            self.model.member(class, name.text, self.scope)
        } else {
            None
        };
        if let Some(member) = member
            && let MemberKind::Method(declared) | MemberKind::Event(declared) =
                self.model.members[member].kind
        {
            self.model.refer(name.span, Symbol::Member(member));
            let (parameters, val) =
                (self.model.functions[declared].parameters.clone(), self.present(val, receiver));
            let values = self.arguments(&parameters, Some(val), arguments, name);
            return values
                .map_or(Val::ERROR, |values| self.call_member(member, &values, name.span));
        }
        if let Some((symbol, first)) = self.function_taking(val.ty, name) {
            let val = self.coerce(val, first, receiver);
            return self.call_symbol(symbol, Some(val), arguments, name, span);
        }
        match val.ty.base {
            Base::Class(class) if member.is_none() => {
                self.model.resolve_member(class, name, self.scope);
            }
            _ if member.is_some() || members_of(val.ty).contains(&name.text) => {
                let parentheses = Span { start: name.span.end, end: span.end };
                let wrong = codes::WRONG_SORT
                    .at(name.span, format!("`{}` is a property, not a method.", name.text));
                self.model.report(wrong.help("Take out the parentheses.").fix(parentheses, ""));
            }
            _ => _ = self.no_such_part(val.ty, name, members_of(val.ty)),
        }
        self.orphans(arguments)
    }

    /// The function of a name whose first parameter could take a value of a type, and that parameter's type.
    pub(super) fn function_taking(&mut self, ty: Ty, name: Name<'a>) -> Option<(Symbol, Ty)> {
        self.model.find(&Path { module: None, name }, self.scope, |model, symbol| {
            let first = match symbol {
                Symbol::Function(id) => model.functions[id].parameters.first()?.ty,
                Symbol::Native(id) => model.natives[id].parameters.first()?.ty,
                _ => return None,
            };
            (model.fits(ty.present(), first) || model.fits(first.present(), ty))
                .then_some((symbol, first))
        })
    }

    fn call_inherited(&mut self, name: Name<'a>, arguments: &'a [Argument<'a>]) -> Val {
        let inherited = self.function.and_then(|function| self.model.functions[function].inherited);
        match inherited
            .filter(|(member, _)| self.model.members[*member].origin.name.text == name.text)
        {
            Some((member, function)) => {
                self.model.refer(name.span, Symbol::Member(member));
                let this = self.this();
                self.call_written(function, this, arguments, name)
            }
            None => {
                let message = format!(
                    "`super.{0}` can only be called from the code that overrides `{0}`.",
                    name.text
                );
                self.error(codes::MISPLACED.at(name.span, message))
            }
        }
    }

    pub(super) fn call_function(
        &mut self,
        function: FunctionId,
        values: &[Val],
        span: Span,
    ) -> Val {
        let val = self.emit_call(self.model.functions[function].result, values, |dst, a, b| {
            Op::Call(dst, a, b, function.0)
        });
        self.after_call(Some(Callee::Function(function)), Effects::NONE, span);
        val
    }

    /// Calls a member that has code. The first value is the receiver.
    pub(super) fn call_member(&mut self, member: MemberId, values: &[Val], span: Span) -> Val {
        self.touch(values[0], member);
        let Member { ty, slot, kind, .. } = self.model.members[member];
        let val = self.emit_call(ty, values, |dst, a, b| Op::CallMethod(dst, a, b, slot));
        // An event with no reaction today may have one tomorrow, and should not start to fail checks then.
        let effects =
            if matches!(kind, MemberKind::Event(_)) { Effects::CHANGES } else { Effects::NONE };
        self.after_call(Some(Callee::Method(member)), effects, span);
        val
    }

    fn emit_call(
        &mut self,
        result: Ty,
        values: &[Val],
        op: impl FnOnce(Reg, Reg, Reg) -> Op,
    ) -> Val {
        let mut registers = [0; 9];
        for (register, val) in registers.iter_mut().zip(values) {
            *register = self.reg(*val);
        }
        let [a, b, c, d, e, f, g, h, i] = registers;
        let val = if result == Ty::NOTHING {
            self.emit(op(0, a, b));
            Val::NOTHING
        } else {
            self.compute(result, |dst| op(dst, a, b))
        };
        if values.len() > 2 {
            self.emit(Op::Arguments(c, d, e, f, g, h, i));
        }
        val
    }

    fn call_native(
        &mut self,
        native: NativeId,
        first: Option<Val>,
        arguments: &'a [Argument<'a>],
        name: Name<'a>,
        span: Span,
    ) -> Val {
        let Native { result, lowering, origin, .. } = self.model.natives[native];
        let parameters = self.model.natives[native].parameters.clone();
        let Some(values) = self.arguments(&parameters, first, arguments, name) else {
            return Val::ERROR;
        };
        match lowering {
            Lowering::Award => self.award(values[0], values[1], span),
            Lowering::Random => self.random(values[0], values[1], span),
            Lowering::Fault => {
                let reason = self.reg(values[0]);
                self.emit(Op::Fault(reason));
                self.flow.alive = false;
                Val::NOTHING
            }
            Lowering::Holder | Lowering::Outermost => {
                let (thing, op) = (
                    self.reg(values[0]),
                    if matches!(lowering, Lowering::Holder) { Op::Holder } else { Op::Outermost },
                );
                self.compute(result, |dst| op(dst, thing))
            }
            Lowering::Call(effect) => {
                let index = self.model.native(origin.name.text);
                let val =
                    self.emit_call(result, &values, |dst, a, b| Op::CallNative(dst, a, b, index));
                let effects = match effect {
                    Effect::Pure => Effects::NONE,
                    Effect::Shows => Effects::SAYS,
                    Effect::Changes => Effects::CHANGES,
                };
                self.after_call(None, effects, span);
                val
            }
        }
    }

    fn award(&mut self, points: Val, reason: Val, span: Span) -> Val {
        let thing = Ty::class(self.model.core.thing);
        let this = self.this().filter(|this| self.model.fits(this.ty, thing));
        let giver = self.local("self").and_then(|index| match self.locals[index].ty.base {
            Base::Class(class) => this.map(|_| class),
            _ => None,
        });
        match points.value().zip(reason.value()) {
            _ if points.ty.is_error() || reason.ty.is_error() => {}
            Some((points, reason)) => self.out.awards.push(Award { points, reason, giver, span }),
            None => {
                let message = "An award's points and text have to be constants, so that the maximum score is known.";
                self.model.report(
                    codes::NOT_CONSTANT
                        .at(span, message)
                        .help("Write them out, as in `award(1, \"finding the key\")`."),
                );
            }
        }
        self.call_function(
            self.model.core.grant,
            &[points, reason, this.unwrap_or(Val::known(NONE, thing))],
            span,
        )
    }

    fn random(&mut self, low: Val, high: Val, span: Span) -> Val {
        let (low, high) = (self.reg(low), self.reg(high));
        let bound = self.register(Ty::INT);
        self.emit(Op::Subtract(bound, high, low));
        self.emit(Op::AddSmall(bound, bound, 1));
        let drawn = self.draw(bound, Effects::DRAWS, span);
        let drawn = self.reg(drawn);
        self.compute(Ty::INT, |dst| Op::Add(dst, drawn, low))
    }

    /// A random number below `bound`, for the story (`DRAWS`) or for a wording (`VARIES`).
    pub(super) fn draw(&mut self, bound: Reg, effects: Effects, span: Span) -> Val {
        let (owner, site) = self.site(effects, span);
        let op = if effects == Effects::DRAWS { Op::Draw } else { Op::Vary };
        self.compute(Ty::INT, |dst| op(dst, bound, owner, site))
    }

    /// A new counter or stream, and the register of the `self` that it is kept for.
    pub(super) fn site(&mut self, effects: Effects, span: Span) -> (Reg, u32) {
        self.does(effects, span);
        let is_chance = effects == Effects::DRAWS;
        let count = &mut self.sites[usize::from(is_chance)];
        *count += 1;
        let function =
            self.function.map_or("", |function| &self.model.functions[function].stable_name);
        let site = self
            .model
            .site(format!("{function}#{} {count}", if is_chance { "chance" } else { "text" }));
        let owner = self.this().unwrap_or(Val::NONE);
        (self.reg(owner), site)
    }

    /// One of the library's records, with the other fields at their defaults.
    pub(super) fn core_record(&mut self, record: RecordId, fields: &[(&str, Val)]) -> Val {
        let given = |field: &Parameter| {
            fields.iter().find(|(name, _)| *name == field.name.text).map(|(_, val)| *val)
        };
        let given: Vec<_> = self.model.records[record].fields.iter().map(given).collect();
        self.record(record, &given)
    }

    fn record(&mut self, record: RecordId, given: &[Option<Val>]) -> Val {
        let (ty, fields) =
            (Ty::of(Base::Record(record)), self.model.records[record].fields.clone());
        if given.iter().flatten().all(|val| val.value().is_some()) {
            let values = given
                .iter()
                .zip(fields.iter())
                .filter_map(|(val, field)| val.unwrap_or_else(|| self.default_of(field)).value());
            let values: Vec<Value> = values.collect();
            return Val::known(self.model.constant(ty, &values), ty);
        }
        let (dst, shape) = (self.register(ty), self.model.shape(ty));
        self.emit(Op::NewRecord(dst, shape));
        for (field, val) in
            given.iter().enumerate().filter_map(|(field, val)| Some((field as u8, (*val)?)))
        {
            let mark = self.asm.mark();
            let value = self.kept_in_register(val);
            self.emit(Op::InitField(dst, field, value));
            self.asm.release(mark, None);
        }
        Val::new(dst, ty)
    }
}
