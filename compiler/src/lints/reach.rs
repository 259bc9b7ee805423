//! Rooms that cannot be reached, things that never come into play, and exits that disagree.

use std::iter::successors;

use advc_vm::image::Value;
use rustc_hash::FxHashSet;

use super::Linter;
use crate::codes;
use crate::model::{ClassId, Exit, Scope};

/// A set of classes.
pub struct Marks(Vec<bool>);

impl Marks {
    pub fn has(&self, class: ClassId) -> bool {
        self.0[class.0 as usize]
    }

    /// Adds a class, and returns whether it is new.
    fn add(&mut self, class: ClassId) -> bool {
        !std::mem::replace(&mut self.0[class.0 as usize], true)
    }
}

/// Works out where the player can get to and what they can come upon, a step at a time.
pub struct Explorer<'l, 'm, 'a> {
    linter: &'l Linter<'m, 'a>,
    /// Every thing with its holder, in order of holder.
    held: Vec<(ClassId, ClassId)>,
    pub found: Marks,
}

impl<'l, 'm, 'a> Explorer<'l, 'm, 'a> {
    pub fn new(linter: &'l Linter<'m, 'a>) -> Self {
        let classes = &linter.model.classes;
        let mut held: Vec<_> = ClassId::all(classes)
            .filter_map(|class| Some((classes[class].holder?, class)))
            .collect();
        held.sort_unstable();
        Explorer { linter, held, found: Marks(vec![false; classes.len()]) }
    }

    /// What is there from the start, or could be brought in by code that is handed it.
    pub fn beginnings(&self) -> Vec<ClassId> {
        let (linter, model) = (self.linter, self.linter.model);
        let loose = model.rules.loose.iter().flat_map(|class| linter.objects(*class));
        let backdrops = linter
            .objects(model.core.place)
            .filter(|place| !model.derives(*place, model.core.room));
        let mut found: Vec<_> = loose.chain(backdrops).chain(linter.player()).collect();
        // Code may make the player one of these people, put them on one of these seats, or ask where a thing is.
        let asks_where = ["holderOf", "roomOf", "outermost"].iter().any(|name| linter.uses(name));
        let leads_home = |class: &&ClassId| {
            asks_where
                || model.derives(**class, model.core.actor)
                || linter.starts(**class, "enterable")
        };
        let mut homes = Marks(vec![false; model.classes.len()]);
        for class in found.iter().filter(leads_home).copied().collect::<Vec<_>>() {
            let holders =
                successors(model.classes[class].holder, |class| model.classes[*class].holder);
            found.extend(holders.take_while(|holder| homes.add(*holder)));
        }
        // A `known` slot takes whatever the player has seen.
        let seen = linter.thing_member("seen").map_or(&[][..], |flag| &model.members[flag].given);
        let known = seen
            .iter()
            .filter(|given| given.value == 1)
            .flat_map(|given| given.first..given.first + given.count);
        found.extend(known.filter_map(|entity| model.object_at(entity as Value)));
        found
    }

    /// Goes on from some things. A door or container that is `shut` is found, but not what lies beyond it.
    /// It gives all that it went through.
    pub fn explore(
        &mut self,
        mut open: Vec<ClassId>,
        shut: impl Fn(ClassId) -> bool,
    ) -> Vec<ClassId> {
        let model = self.linter.model;
        open.iter().for_each(|class| _ = self.found.add(*class));
        let mut done = 0;
        while let Some(&class) = open.get(done) {
            done += 1;
            let start = self.held.partition_point(|(holder, _)| *holder < class);
            let inside = self.held[start..]
                .iter()
                .take_while(|(holder, _)| *holder == class)
                .map(|(_, thing)| *thing);
            // What is on, under or part of something is at hand whether or not it is shut.
            let inside = inside.filter(|thing| {
                !shut(class)
                    || model.classes[*thing]
                        .setting(model.core_member(*thing, "relation"))
                        .is_some()
            });
            let exits = model
                .derives(class, model.core.room)
                .then(|| model.lineage(class).flat_map(|class| model.exits_of(class)));
            let beyond = exits
                .into_iter()
                .flatten()
                .flat_map(|exit| [exit.door, exit.to.filter(|_| !exit.door.is_some_and(&shut))]);
            open.extend(inside.chain(beyond.flatten()).filter(|next| self.found.add(*next)));
        }
        open
    }
}

impl Linter<'_, '_> {
    /// Returns what can come into play, if no lock stays shut.
    pub(super) fn reach(&mut self) -> Marks {
        let mut explorer = Explorer::new(self);
        explorer.explore(explorer.beginnings(), |_| false);
        let (found, model) = (explorer.found, self.model);
        for class in self.objects(model.core.thing).filter(|class| !found.has(*class)) {
            let id = self.id(class);
            // The library's other kinds, such as topics, have their own ways into the story.
            let library_kind = model
                .lineage(class)
                .find(|kind| model.classes[*kind].origin.scope == Scope::LIBRARY);
            if model.derives(class, model.core.room) {
                let lost = codes::UNREACHABLE_ROOM
                    .at(self.span(class), format!("No way leads from the start to `{id}`."));
                self.warn(lost.help(format!(
                    "Add an exit such as `exit north <-> {id}` to a room that can be reached."
                )));
            } else if model.classes[class].holder.is_none()
                && [model.core.thing, model.core.actor].map(Some).contains(&library_kind)
            {
                let lost = codes::NEVER_IN_PLAY
                    .at(self.span(class), format!("`{id}` starts nowhere, and no code moves it."));
                self.warn(lost.help(format!(
                    "Give it a place such as `in hall`, or bring it in with `move({id}, here)`."
                )));
            }
        }
        self.idle_doors(&found);
        found
    }

    /// A door that is placed in a room may be only for show, unless it has a key.
    fn idle_doors(&mut self, found: &Marks) {
        let model = self.model;
        let used: FxHashSet<ClassId> =
            model.rules.exits.iter().filter_map(|exit| exit.door).collect();
        for door in self.objects(model.core.door).filter(|door| !used.contains(door)) {
            let guards_nothing = !model.subscriptions_of(door).is_empty()
                && model.handlers_of(door).is_empty()
                && model.classes[door]
                    .holder
                    .is_some_and(|holder| model.derives(holder, model.core.room));
            if !found.has(door) || guards_nothing {
                let id = self.id(door);
                let lost = codes::NEVER_IN_PLAY
                    .at(self.span(door), format!("No exit goes through `{id}`."));
                self.warn(lost.help(format!("Add `through {id}` to one.")));
            }
        }
    }

    pub(super) fn contrary_exits(&mut self) {
        let exits =
            self.model.rules.exits.iter().filter(|exit| !exit.conditional).collect::<Vec<_>>();
        for same_way in exits.chunk_by(|a, b| (a.from, a.way) == (b.from, b.way)) {
            let winner = same_way[0];
            for loser in
                same_way.iter().filter(|exit| (exit.to, exit.door) != (winner.to, winner.door))
            {
                let (room, way) = (self.id(loser.from), self.id(loser.way));
                let message = format!(
                    "This makes {way} from `{room}` {}, but another exit makes it {}.",
                    self.leads(loser),
                    self.leads(winner)
                );
                let contrary = codes::CONTRARY_EXITS
                    .at(loser.span, message)
                    .related(winner.span, "This is the one that counts.");
                self.warn(contrary.help(
                    "Change one of the directions, or use `->` for an exit that goes one way.",
                ));
            }
        }
    }

    fn leads(&self, exit: &Exit) -> String {
        let through =
            exit.door.map_or(String::new(), |door| format!(" through `{}`", self.id(door)));
        exit.to.map_or("blocked".to_owned(), |room| format!("lead to `{}`{through}", self.id(room)))
    }
}
