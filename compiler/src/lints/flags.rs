//! Flags that do nothing without another, and hidden things that stay so.

use advc_vm::image::NONE;

use super::Linter;
use super::reach::Marks;
use crate::codes;
use crate::model::{ClassId, MemberId};

impl<'a> Linter<'_, 'a> {
    pub(super) fn flags(&mut self, in_play: &Marks) {
        let model = self.model;
        let reveals = self.uses("reveal");
        let [hidden, locked, resets, vehicle, wearable] =
            ["hidden", "locked", "resetDelay", "vehicle", "wearable"]
                .map(|name| self.thing_member(name));
        for class in self.objects(model.core.thing).filter(|class| in_play.has(*class)) {
            let starts =
                |flag: Option<_>| flag.is_some_and(|flag| model.initial(flag, class) == Some(1));
            let (id, span) = (self.id(class), self.span(class));
            if starts(locked)
                && self.starts(class, "container")
                && self.never_has(class, "openable")
            {
                let open = codes::MISSING_FLAG.at(
                    span,
                    format!("`{id}` is locked, but it cannot be shut, so anyone can reach in."),
                );
                self.warn(open.help("Add `is openable`."));
            }
            if starts(vehicle) && self.never_has(class, "enterable") && !self.is_handed_on(class) {
                let shut = codes::MISSING_FLAG
                    .at(span, format!("`{id}` is a vehicle, but nobody can get into it."));
                self.warn(shut.help("Add `is enterable`."));
            }
            if resets.and_then(|it| model.initial(it, class)).is_some_and(|delay| delay != NONE)
                && self.never_has(class, "openable")
                && !self.is_assigned(class, "open")
            {
                let idle = codes::MISSING_FLAG.at(
                    span,
                    format!("`resets` only opens or shuts, and `{id}` is not `openable`."),
                );
                self.warn(
                    idle.help("To undo anything else, start a `timer` from an `after` handler."),
                );
            }
            if starts(wearable) && self.is_never_held(class) {
                let stuck = codes::MISSING_FLAG
                    .at(span, format!("`{id}` is wearable, but it cannot be picked up."));
                self.warn(stuck.help("Add `is portable`."));
            }
            if starts(hidden)
                && !reveals
                && !self.is_assigned(class, "hidden")
                && !self.is_handed_on(class)
            {
                let lost = codes::NEVER_IN_PLAY
                    .at(span, format!("`{id}` is hidden, and no code reveals it."));
                self.warn(lost.help(format!("Call `reveal({id})` from a handler.")));
            }
        }
    }

    /// Whether nothing could bring a thing into anyone's hands.
    pub(super) fn is_never_held(&self, class: ClassId) -> bool {
        let model = self.model;
        let is_carried = model.classes[class]
            .holder
            .is_some_and(|holder| model.derives(holder, model.core.actor));
        let mut handlers = model.lineage(class).flat_map(|class| model.handlers_of(class));
        self.never_has(class, "portable")
            && !is_carried
            && !self.is_handed_on(class)
            && handlers.all(|it| it.only_speaks)
    }

    fn never_has(&self, class: ClassId, flag: &'a str) -> bool {
        !self.starts(class, flag) && !self.is_assigned(class, flag)
    }

    /// Whether the story's code could assign one of the library's flags on an object.
    pub(super) fn is_assigned(&self, class: ClassId, flag: &'a str) -> bool {
        self.thing_member(flag).is_some_and(|flag| self.is_touched(class, flag))
    }

    /// Whether the story's code could assign or call a member on an object.
    pub(super) fn is_touched(&self, class: ClassId, member: MemberId) -> bool {
        self.model.lineage(class).any(|class| self.model.rules.touched.contains(&(member, class)))
    }

    /// Whether code or a property has hold of an object, and so could do anything with it.
    pub(super) fn is_handed_on(&self, class: ClassId) -> bool {
        let rules = &self.model.rules;
        rules.named_in_settings.contains(&class)
            || self.model.lineage(class).any(|class| rules.loose.contains(&class))
    }
}
