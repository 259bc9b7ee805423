//! Actions in code: `do`, `instead` and `verbs.take(rag)`.

use advc_syntax::Span;
use advc_syntax::ast::{Argument, Deed, Name, Path};
use advc_vm::image::NONE;

use super::{Builder, Val};
use crate::model::*;

impl<'a> Builder<'_, 'a> {
    /// Hands an action and its actor to one of the library's functions.
    pub(super) fn deed(&mut self, deed: &'a Deed<'a>, function: FunctionId, span: Span) -> Val {
        let core = self.model.core;
        let actor = match &deed.by {
            Some(by) => self.expr_as(by, Ty::class(core.actor)),
            None => self.load_global(core.current_actor, span),
        };
        let (action_type, name) = (Ty::of(Base::Record(core.action)), deed.name);
        let holds_action =
            match (self.local(name.text), self.model.names.get(name.text, self.scope)) {
                (Some(index), _) => self.locals[index].ty.base == action_type.base,
                (None, Some(Symbol::Global(global))) => {
                    self.model.global_value(global).1.base == action_type.base
                }
                _ => false,
            };
        let action = if holds_action && deed.arguments.is_empty() {
            let place = self.named(&Path { module: None, name }, None);
            let action = self.load(&place);
            self.coerce(action, action_type, name.span)
        } else {
            self.action(name, &deed.arguments, actor)
        };
        self.call_function(function, &[action, actor], span)
    }

    pub(super) fn action_named(&mut self, name: Name<'a>, arguments: &'a [Argument<'a>]) -> Val {
        let actor = self.load_global(self.model.core.current_actor, name.span);
        self.action(name, arguments, actor)
    }

    fn action(&mut self, name: Name<'a>, arguments: &'a [Argument<'a>], actor: Val) -> Val {
        let Some(verb) = self.model.resolve_verb(name, self.scope) else {
            return self.orphans(arguments);
        };
        let slots = self.model.verbs[verb].slots.clone();
        let parameters: Vec<Parameter> = slots
            .iter()
            .map(|slot| Parameter { name: slot.name, ty: slot.ty, default: None })
            .collect();
        let Some(given) =
            self.given_arguments(&parameters, None, arguments, name, |slot| slot.ty.optional)
        else {
            return Val::ERROR;
        };

        let record = self.model.core.action;
        let mut fields =
            vec![("verb", self.object(self.model.verbs[verb].class)), ("actor", actor)];
        let in_field = |field: &'static str| {
            slots.iter().zip(&given).filter(move |(slot, _)| slot.position.field().0 == field)
        };
        for role in ROLES.map(role_name) {
            fields.extend(in_field(role).find_map(|(_, val)| Some((role, (*val)?))));
        }
        for field in ["numbers", "texts", "ways"] {
            let values: Vec<Val> = in_field(field)
                .map(|(slot, val)| val.unwrap_or(Val::known(NONE, slot.ty)))
                .collect();
            if !values.is_empty() {
                let ty = self.model.records[record].fields
                    [usize::from(self.model.core_field(record, field))]
                .ty;
                fields.push((field, self.list_of_values(ty, &values)));
            }
        }
        self.core_record(record, &fields)
    }
}
