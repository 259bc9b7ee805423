//! Objects of the library's own kinds that are set up so as not to work.

use advc_vm::image::{NONE, Role, Value};

use super::Linter;
use crate::codes;
use crate::model::{ClassId, Scope};

impl<'m, 'a> Linter<'m, 'a> {
    pub(super) fn stock(&mut self) {
        self.scenes();
        self.sentences_as_names();
        self.speeches();
        self.combinations();
        self.lamps();
        self.regions();
    }

    fn lamps(&mut self) {
        for lamp in self.all_of("Lamp") {
            if self.starts(lamp, "lit") && !self.is_assigned(lamp, "lit") {
                let id = self.id(lamp);
                let stuck = codes::MISSING_FLAG.at(
                    self.span(lamp),
                    format!("`{id}` is `lit`, so switching it off would not put it out."),
                );
                self.warn(stuck.help("Write `is switchedOn` in place of `is lit`."));
            }
        }
    }

    fn regions(&mut self) {
        for region in self.all_of("Region") {
            if self.starts(region, "dark") {
                let idle = codes::NEVER_APPLIES
                    .at(self.span(region), "Only a room can be `dark`, so this darkens nothing.");
                self.warn(
                    idle.help("Put `is dark` in each of its rooms, or in a kind that they share."),
                );
            }
        }
    }

    fn scenes(&mut self) {
        let Some(kind) = self.library_class("Scene") else { return };
        let Some(begin) = self.model.member(kind, "begin", Scope::LIBRARY) else { return };
        if self.model.classes[kind].count == 0 || self.uses("activePlaces") {
            return;
        }
        for scene in self.objects(kind) {
            if self.value_of(scene, "beginsWhen") == self.value_of(kind, "beginsWhen")
                && !self.is_touched(scene, begin)
            {
                let id = self.id(scene);
                let idle = codes::NEVER_IN_PLAY
                    .at(self.span(scene), format!("Nothing begins the scene `{id}`."));
                self.warn(idle.help(format!("Give it a `beginsWhen`, or call `{id}.begin()`.")));
            }
        }
    }

    fn sentences_as_names(&mut self) {
        let model = self.model;
        for class in self.all_of("Scene").chain(self.all_of("Agenda")) {
            let name = self.value_of(class, "name").map_or("", |name| model.text_of(name));
            let description = self.thing_member("description");
            let is_described =
                description.is_some_and(|it| model.classes[class].setting(it).is_some());
            if name.ends_with(['.', '!']) && !is_described {
                let unshown = codes::UNUSED.at(
                    self.span(class),
                    "Its first string is only its name, so this sentence is never shown.",
                );
                self.warn(unshown.help("Put a short name in a string before the sentence."));
            }
        }
    }

    fn speeches(&mut self) {
        let (model, fact) = (self.model, self.library_class("Fact"));
        let takes_item = |verb: &Value| {
            let mut verbs = model.verbs.iter().filter(|it| it.slot(Role::Item).is_some());
            verbs.any(|it| model.classes[it.class].value() == *verb)
        };
        for speech in self.all_of("Speech") {
            if fact.is_some_and(|fact| model.derives(speech, fact)) || self.is_handed_on(speech) {
                continue;
            }
            let via = self.list_of(speech, "via");
            let (message, help) = if model.classes[speech].owner.is_none() {
                (
                    "This is inside nobody, so it can never come up.",
                    "Move it inside the person who says it.",
                )
            } else if !via.is_empty()
                && via.iter().all(takes_item)
                && self.list_of(speech, "about").is_empty()
            {
                (
                    "Giving or showing raises a topic by its `about`, and this has none.",
                    "Add `about: …`, with the thing's id.",
                )
            } else {
                continue;
            };
            self.warn(codes::NEVER_APPLIES.at(self.span(speech), message).help(help));
        }
    }

    fn combinations(&mut self) {
        for dial in self.all_of("Dial") {
            let [lowest, highest] = ["lowest", "highest"]
                .map(|name| i64::from(self.value_of(dial, name).unwrap_or(NONE)));
            let labels = self.list_of(dial, "labels").len() as i64;
            let top = if labels == 0 { highest } else { lowest + labels - 1 };
            let mut settings = self.list_of(dial, "combination").iter();
            if let Some(setting) = settings.find(|it| !(lowest..=top).contains(&i64::from(**it))) {
                let message = format!(
                    "The combination has {setting}, and `{}` goes only from {lowest} to {top}.",
                    self.id(dial)
                );
                let never = codes::NEVER_SUCCEEDS.at(self.span(dial), message);
                self.warn(
                    never.help("Change the combination, or the dial's `lowest` or `highest`."),
                );
            }
        }
    }

    pub(super) fn all_of(&self, kind: &'a str) -> impl Iterator<Item = ClassId> + use<'m, 'a> {
        self.library_class(kind).map(|kind| self.objects(kind)).into_iter().flatten()
    }

    /// What a class starts with for one of the library's members.
    fn value_of(&self, class: ClassId, member: &'a str) -> Option<Value> {
        self.model.initial(self.model.member(class, member, Scope::LIBRARY)?, class)
    }

    fn list_of(&self, class: ClassId, member: &'a str) -> &'m [Value] {
        self.value_of(class, member).map_or(&[], |list| self.model.elements_of(list))
    }
}
