//! Locks that nothing opens, and keys that lie behind their own locks.

use rustc_hash::FxHashMap;

use super::Linter;
use super::reach::{Explorer, Marks};
use crate::codes;
use crate::model::{ClassId, Filter, MemberId, Trigger, VerbEffect, VerbId};

impl Linter<'_, '_> {
    pub(super) fn locks(&mut self, in_play: &Marks) {
        let Some(locked) = self.thing_member("locked") else { return };
        let mut locks: FxHashMap<ClassId, Vec<ClassId>> = FxHashMap::default();
        for lock in self
            .objects(self.model.core.thing)
            .filter(|class| self.model.initial(locked, *class) == Some(1))
        {
            match self.keys(lock, locked) {
                Some(keys) if keys.is_empty() && in_play.has(lock) => {
                    let message = format!("`{}` is locked, and nothing unlocks it.", self.id(lock));
                    let help = "Give it a line such as `accepts lock, unlock with ironKey`, or set `locked = false` in a handler.";
                    self.warn(codes::NO_KEY.at(self.span(lock), message).help(help));
                }
                Some(keys) if !keys.is_empty() => {
                    if keys.iter().all(|key| in_play.has(*key) && self.is_never_held(*key)) {
                        let message = format!(
                            "`{}` opens `{}`, but it cannot be picked up.",
                            self.id(keys[0]),
                            self.id(lock)
                        );
                        self.warn(
                            codes::MISSING_FLAG
                                .at(self.span(keys[0]), message)
                                .help("Add `is portable`."),
                        );
                    }
                    locks.insert(lock, keys);
                }
                _ => {}
            }
        }
        if !locks.is_empty() {
            self.keys_locked_in(locks, in_play);
        }
    }

    /// The things that unlock a lock, or `None` if it may open with no key.
    fn keys(&self, lock: ClassId, locked: MemberId) -> Option<Vec<ClassId>> {
        let (model, rules) = (self.model, &self.model.rules);
        let unlocks = |verb: VerbId| model.verbs[verb].effect == Some(VerbEffect::Clears(locked));
        // A handler may let the player through without touching the flag.
        let has_handler = || {
            let mut own = model.lineage(lock).flat_map(|class| model.handlers_of(class));
            own.any(|it| {
                !it.only_speaks
                    && matches!(it.phase, "on" | "before")
                    && !matches!(it.trigger, Trigger::Moving)
            })
        };
        if self.is_assigned(lock, "locked")
            || has_handler()
            || rules.named_in_settings.contains(&lock)
        {
            return None;
        }
        let mut keys = Vec::new();
        for line in model
            .lineage(lock)
            .flat_map(|class| model.subscriptions_of(class))
            .filter(|line| unlocks(line.verb))
        {
            for filter in line.with.iter().chain(line.with.is_empty().then_some(&Filter::Nothing)) {
                let Filter::Class(class) = filter else { return None };
                keys.extend(self.objects(*class));
            }
        }
        for line in rules.serving.iter().filter(|line| unlocks(line.verb)) {
            if line.with.is_empty() || line.with.iter().any(|filter| !matches!(filter, Filter::Class(class) if !model.derives(lock, *class))) {
                keys.extend(self.objects(line.owner));
            }
        }
        Some(keys)
    }

    fn keys_locked_in(&mut self, mut locks: FxHashMap<ClassId, Vec<ClassId>>, in_play: &Marks) {
        let mut explorer = Explorer::new(self);
        let mut from = explorer.beginnings();
        while !from.is_empty() {
            explorer.explore(from, |class| locks.contains_key(&class));
            let opened = locks.extract_if(|lock, keys| {
                explorer.found.has(*lock) && keys.iter().any(|key| explorer.found.has(*key))
            });
            let sides = self.model.core_member(self.model.core.door, "sides");
            from = Vec::new();
            for (lock, _) in opened {
                let rooms = self
                    .model
                    .initial(sides, lock)
                    .map_or(&[][..], |list| self.model.elements_of(list));
                from.extend(
                    rooms
                        .iter()
                        .filter_map(|room| self.model.object_at(*room))
                        .filter(|room| explorer.found.has(*room))
                        .chain([lock]),
                );
            }
        }
        let found = explorer.found;
        for (lock, keys) in locks.into_iter().filter(|(lock, _)| found.has(*lock)) {
            let Some(key) = keys.into_iter().find(|key| in_play.has(*key)) else { continue };
            let message = format!(
                "`{}` opens `{}`, but lies behind it, or behind another lock that never opens.",
                self.id(key),
                self.id(lock)
            );
            let stuck = codes::KEY_LOCKED_IN
                .at(self.span(key), message)
                .related(self.span(lock), "This is the lock.");
            self.warn(stuck.help("Put the key somewhere that the player can get to first."));
        }
    }
}
