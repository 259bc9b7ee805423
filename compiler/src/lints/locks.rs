//! Locks that nothing opens, and keys that lie behind their own locks.

use rustc_hash::FxHashMap;

use super::Linter;
use super::reach::{Explorer, Marks};
use crate::codes;
use crate::model::{ClassId, Filter, MemberId, Trigger, VerbEffect, VerbId};

/// The keys whose `serves` lines name each class of lock. `None` is for those that could fit any.
type Serving = FxHashMap<Option<ClassId>, Vec<ClassId>>;

impl Linter<'_, '_> {
    pub(super) fn locks(&mut self, in_play: &Marks) {
        let Some(locked) = self.thing_member("locked") else { return };
        let serving = self.serving(locked);
        let mut locks: FxHashMap<ClassId, Vec<ClassId>> = FxHashMap::default();
        for lock in self
            .objects(self.model.core.thing)
            .filter(|class| self.model.initial(locked, *class) == Some(1))
        {
            match self.keys(lock, locked, &serving) {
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

    fn clears(&self, verb: VerbId, flag: MemberId) -> bool {
        self.model.verbs[verb].effect == Some(VerbEffect::Clears(flag))
    }

    fn serving(&self, locked: MemberId) -> Serving {
        let mut serving = Serving::default();
        for line in self.model.rules.serving.iter().filter(|line| self.clears(line.verb, locked)) {
            for filter in line.with.iter().chain(line.with.is_empty().then_some(&Filter::Anything))
            {
                let lock = if let Filter::Class(class) = filter { Some(*class) } else { None };
                serving.entry(lock).or_default().push(line.owner);
            }
        }
        serving
    }

    /// The things that unlock a lock, or `None` if it may open with no key.
    fn keys(&self, lock: ClassId, locked: MemberId, serving: &Serving) -> Option<Vec<ClassId>> {
        let (model, rules) = (self.model, &self.model.rules);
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
            .filter(|line| self.clears(line.verb, locked))
        {
            for filter in line.with.iter().chain(line.with.is_empty().then_some(&Filter::Nothing)) {
                let Filter::Class(class) = filter else { return None };
                keys.extend(self.objects(*class));
            }
        }
        let fitting = model.lineage(lock).map(Some).chain([None]).filter_map(|it| serving.get(&it));
        keys.extend(fitting.flatten().flat_map(|owner| self.objects(*owner)));
        Some(keys)
    }

    fn keys_locked_in(&mut self, mut locks: FxHashMap<ClassId, Vec<ClassId>>, in_play: &Marks) {
        let mut by_key: FxHashMap<ClassId, Vec<ClassId>> = FxHashMap::default();
        for (lock, keys) in &locks {
            keys.iter().for_each(|key| by_key.entry(*key).or_default().push(*lock));
        }
        let mut explorer = Explorer::new(self);
        let mut from = explorer.beginnings();
        // Someone with an agenda may bring a key out.
        from.extend(self.all_of("Agenda").filter_map(|agenda| self.model.classes[agenda].owner));
        locks.retain(|lock, _| !self.starts(*lock, "open"));
        while !from.is_empty() {
            let met = explorer.explore(from, |class| locks.contains_key(&class));
            let fitted = met.iter().filter_map(|key| by_key.remove(key)).flatten();
            let mut opened: Vec<ClassId> = fitted.chain(met.iter().copied()).collect();
            opened.retain(|lock| {
                let has_key = |keys: &Vec<ClassId>| keys.iter().any(|key| explorer.found.has(*key));
                explorer.found.has(*lock)
                    && locks.get(lock).is_some_and(has_key)
                    && locks.remove(lock).is_some()
            });
            let sides = self.model.core_member(self.model.core.door, "sides");
            from = Vec::new();
            for lock in opened {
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
