//! Scenes that nothing begins.

use super::Linter;
use crate::codes;
use crate::model::Scope;

impl Linter<'_, '_> {
    pub(super) fn scenes(&mut self) {
        let model = self.model;
        let named = model.names.get("Scene", Scope::LIBRARY);
        let Some(kind) = named.and_then(|symbol| model.class_named_by(symbol)) else { return };
        let member = |name| model.member(kind, name, Scope::LIBRARY);
        let (Some(test), Some(begin)) = (member("beginsWhen"), member("begin")) else { return };
        if model.classes[kind].count == 0 || self.uses("activePlaces") {
            return;
        }
        for scene in self.objects(kind) {
            let has_test = model.initial(test, scene) != model.initial(test, kind);
            if !has_test && !self.is_touched(scene, begin) {
                let id = self.id(scene);
                let idle = codes::NEVER_IN_PLAY
                    .at(self.span(scene), format!("Nothing begins the scene `{id}`."));
                self.warn(idle.help(format!("Give it a `beginsWhen`, or call `{id}.begin()`.")));
            }
        }
    }
}
