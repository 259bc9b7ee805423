//! Values that are fixed when the story is built. They are ordinary expressions that need no code.

use advc_syntax::ast::{Expr, ExprKind};
use advc_vm::image::Value;

use super::{Builder, Val};
use crate::model::{Base, Global, GlobalId, Model, Scope, Ty};
use crate::{codes, limits};

const BROKEN: (Value, Ty) = (0, Ty::ERROR);

impl<'a> Model<'a> {
    /// The value of a constant expression. Without an `expected` type, it has the one that a variable would take.
    pub fn constant_value(
        &mut self,
        expr: &'a Expr<'a>,
        scope: Scope,
        expected: Option<Ty>,
    ) -> (Value, Ty) {
        self.evaluate(expr, scope, |builder| match expected {
            Some(ty) => builder.expr_as(expr, ty),
            None => {
                let val = builder.expr(expr, None);
                Val { ty: builder.inferred_type(val, expr.span), ..val }
            }
        })
    }

    /// A list that is written as its elements, or as one expression for all of it.
    pub fn constant_list(&mut self, values: &'a [Expr<'a>], scope: Scope, ty: Ty) -> Value {
        let element = self.types.element(ty).unwrap_or(Ty::ERROR);
        let mut elements = Vec::new();
        for value in values {
            let mut is_whole = false;
            let (constant, _) = self.evaluate(value, scope, |builder| {
                let is_list = matches!(value.kind, ExprKind::List(_)) && values.len() == 1;
                let val = builder.expr(value, Some(if is_list { ty } else { element }));
                is_whole = values.len() == 1
                    && !builder.model.fits(val.ty, element)
                    && (val.ty.is_collection() || val.ty == Ty::NONE);
                builder.coerce(val, if is_whole { ty } else { element }, value.span)
            });
            if is_whole {
                return constant;
            }
            elements.push(constant);
        }
        self.constant(ty, &elements)
    }

    fn evaluate(
        &mut self,
        expr: &'a Expr<'a>,
        scope: Scope,
        compile: impl FnOnce(&mut Builder<'_, 'a>) -> Val,
    ) -> (Value, Ty) {
        let mut builder = Builder::new(self, scope);
        let val = compile(&mut builder);
        if let Base::Class(kind) = val.ty.base {
            // A variable's type is wider than the object that it starts with.
            let class =
                val.value().and_then(|value| builder.model.object_at(value)).unwrap_or(kind);
            let ty = builder.model.class_type(class);
            builder.hand_on(Val { ty, ..val });
            builder.model.rules.named_in_settings.insert(class);
        }
        match val.value().filter(|_| builder.asm.is_empty()) {
            _ if val.ty.is_error() => BROKEN,
            Some(value) => (value, val.ty),
            None => {
                let help = match expr.kind {
                    ExprKind::Text(_) => {
                        "A string with insertions can be a thing's Text property, a `message` or a `let`."
                    }
                    _ => {
                        "Use a plain value here. For one that is worked out in play, declare a `let` with a type."
                    }
                };
                self.report(
                    codes::NOT_CONSTANT
                        .at(expr.span, "This has to be known when the story is built.")
                        .help(help),
                );
                BROKEN
            }
        }
    }

    /// Like `constant_value`, for one that is asked for many times and may depend on others.
    pub fn settle(
        &mut self,
        expr: &'a Expr<'a>,
        scope: Scope,
        expected: Option<Ty>,
    ) -> (Value, Ty) {
        let settled = match self.settled.get(&expr.span) {
            Some(Some(settled)) => return *settled,
            Some(None) => {
                let circular = codes::CIRCULAR.at(expr.span, "This value depends on itself.");
                self.report(circular.help("Give one of the constants involved a plain value."));
                BROKEN
            }
            None if self.settling == limits::CONSTANT_DEPTH => {
                self.report_too_many(
                    expr.span,
                    "constants that wait on one another",
                    limits::CONSTANT_DEPTH,
                );
                BROKEN
            }
            None => {
                self.settled.insert(expr.span, None);
                self.settling += 1;
                let (value, ty) = self.constant_value(expr, scope, expected);
                self.settling -= 1;
                (value, expected.unwrap_or(ty))
            }
        };
        self.settled.insert(expr.span, Some(settled));
        settled
    }

    /// A global's starting value and its type.
    pub fn global_value(&mut self, id: GlobalId) -> (Value, Ty) {
        let global = &self.globals[id];
        match global.value {
            Some((value, scope)) => self.settle(value, scope, global.ty),
            None => (0, global.ty.unwrap_or(Ty::ERROR)),
        }
    }

    /// A global's type, as far as it has been worked out.
    pub fn known_type(&self, id: GlobalId) -> Ty {
        let Global { ty, value, .. } = self.globals[id];
        let is_text = |value: &Expr| matches!(value.kind, ExprKind::Text(_));
        let inferred =
            value.and_then(|(value, _)| Some(self.settled.get(&value.span)?.as_ref()?.1));
        ty.or(inferred).unwrap_or(if value.is_some_and(|(value, _)| is_text(value)) {
            Ty::TEXT
        } else {
            Ty::ERROR
        })
    }

    /// Gives one of the library's lists or maps the items that the compiler has found for it.
    pub fn fill_global(&mut self, id: GlobalId, items: &[Value]) {
        let ty = self.global_value(id).1;
        let collection = self.constant(ty, items);
        self.give_global(id, collection);
    }

    pub fn give_global(&mut self, id: GlobalId, given: Value) {
        let ty = self.global_value(id).1;
        self.settled
            .extend(self.globals[id].value.map(|(value, _)| (value.span, Some((given, ty)))));
    }
}
