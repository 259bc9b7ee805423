//! Where each thing starts, and which class each nested declaration belongs to.

use advc_syntax::Span;
use advc_syntax::ast::{self, DeclarationKind, Relation};

use super::Filler;
use super::hierarchy::cycle_members;
use crate::codes;
use crate::model::{Base, ClassId, MemberKind, Model, Scope};

impl<'a> Filler<'_, 'a> {
    pub(super) fn place(&mut self, object: &'a ast::Object<'a>, scope: Scope) {
        let (model, class) = (&mut *self.model, self.class);
        let mut holder = None;
        if let Some(owner) = model.classes[class].owner {
            let gathered = model.gather(owner, class, 0, model.classes[class].value());
            let told = model.tell_owner(class, owner, scope);
            if model.can_be_held(class)
                && model.derives(owner, model.core.thing)
                && !model.classes[owner].is_kind()
            {
                holder = Some((Relation::In, owner));
            } else if !gathered && !told && !model.classes[class].broken {
                match model.kind_that_gathers(class).filter(|_| !model.classes[owner].broken) {
                    Some(kind) => {
                        let could_be_one = model.can_be_held(owner);
                        let [owner, kind] =
                            [owner, kind].map(|it| model.classes[it].origin.name.text);
                        let message = format!(
                            "This `{}` belongs inside something of the kind `{kind}`, which `{owner}` is not.",
                            object.keyword.text
                        );
                        let help = match could_be_one {
                            true => format!("Declare it as `{owner}: {kind}`, or move this line."),
                            false => format!("Move it out of `{owner}`."),
                        };
                        model.report(codes::MISPLACED.at(object.keyword.span, message).help(help));
                        model.classes[class].broken = true;
                    }
                    None => model.report_unfit(owner, object.keyword.span),
                }
            }
        }
        if let Some((relation, path)) = &object.place {
            let found = model.resolve_object(path, scope, model.core.thing, "room or object");
            holder = found
                .filter(|found| model.check_place(class, *relation, *found, path.span()))
                .map(|it| (*relation, it));
        }
        let Some((relation, holder)) = holder else { return };
        model.classes[class].holder = Some(holder);
        let case = match relation {
            Relation::In if model.derives(holder, model.core.actor) => "carried",
            Relation::In => return,
            Relation::On => "on",
            Relation::PartOf => "part",
            Relation::CarriedBy => "carried",
            Relation::WornBy => "worn",
            Relation::Under => "under",
            Relation::Behind => "behind",
        };
        model.derive(
            model.core_member(class, "relation"),
            class,
            model.core_case(model.core.relation, case),
        );
    }
}

impl<'a> Model<'a> {
    fn can_be_held(&self, class: ClassId) -> bool {
        self.derives(class, self.core.thing) && !self.derives(class, self.core.place)
    }

    /// Fills in the `owner` of a nested declaration, if its kind has one that fits.
    fn tell_owner(&mut self, class: ClassId, owner: ClassId, scope: Scope) -> bool {
        let member = self
            .member(class, "owner", scope)
            .or(self.member(class, "owner", Scope::LIBRARY))
            .filter(|member| {
                let member = &self.members[*member];
                matches!(member.kind, MemberKind::Stored { mutable: false, .. })
                    && matches!(member.ty.base, Base::Class(kind) if self.derives(owner, kind))
                    && !self.classes[owner].is_kind()
            });
        member.inspect(|member| self.derive(*member, class, self.classes[owner].value())).is_some()
    }

    fn check_place(
        &mut self,
        class: ClassId,
        relation: Relation,
        holder: ClassId,
        span: Span,
    ) -> bool {
        let (name, holder_name) =
            (self.classes[class].origin.name.text, self.classes[holder].origin.name.text);
        let is_actor = self.derives(holder, self.core.actor) || self.classes[holder].broken;
        let problem = if !self.can_be_held(class) {
            codes::BAD_PLACE
                .at(span, format!("`{name}` is not something that can be put anywhere."))
                .help("Take out its place.")
        } else if matches!(relation, Relation::CarriedBy | Relation::WornBy) && !is_actor {
            let wrong = codes::BAD_PLACE.at(
                span,
                format!("Only an actor can carry or wear things, and `{holder_name}` is none."),
            );
            wrong.help(format!("Declare it as `{holder_name}: Actor`, or use `in` or `on`."))
        } else if relation != Relation::In && self.derives(holder, self.core.place) {
            let wrong =
                codes::BAD_PLACE.at(span, format!("Things can only be `in` `{holder_name}`."));
            wrong.help(format!("Write `in {holder_name}`."))
        } else {
            return true;
        };
        self.report(problem);
        false
    }

    pub(super) fn check_holders(&mut self) {
        for class in cycle_members(self.classes.len(), |class| self.classes[class].holder) {
            let origin = self.classes[class].origin;
            let span = match &origin.declaration.kind {
                DeclarationKind::Object(object) => {
                    object.place.map_or(origin.name.span, |(_, path)| path.span())
                }
                _ => origin.name.span,
            };
            let circular = codes::BAD_PLACE
                .at(span, format!("`{}` would be inside itself.", origin.name.text));
            self.report(
                circular.help("Follow what holds it: one of those must be somewhere else."),
            );
            self.classes[class].holder = None;
        }
    }

    /// Reports a line that means nothing inside a class.
    pub(super) fn report_unfit(&mut self, class: ClassId, line: Span) {
        if self.classes[class].broken {
            return;
        }
        let span = self.first_word(line);
        let (word, name) = (self.sources.text(span), self.classes[class].origin.name.text);
        let help = match word {
            "exit" => {
                "Only a room has exits. For a door, add `through` and its id to the room's exit."
            }
            _ if self.classes[class].is_kind() => {
                "Move it inside one room or object, or out to the top level."
            }
            _ => "Move it inside the room or object that it is about, or out to the top level.",
        };
        self.report(
            codes::MISPLACED.at(span, format!("`{word}` cannot stand inside `{name}`.")).help(help),
        );
    }
}
