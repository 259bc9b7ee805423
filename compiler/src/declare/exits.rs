//! Exits, their ways back, and the doors between them.

use advc_syntax::ast::{self, Leads};
use advc_vm::image::Value;

use super::Filler;
use super::rule::Rule;
use crate::codes;
use crate::effects::Demand;
use crate::model::*;

impl<'a> Filler<'_, 'a> {
    pub(super) fn exit(&mut self, written: &'a ast::Exit<'a>, origin: Origin<'a>) {
        if !self.admits(self.model.core.exit, origin) {
            return;
        }
        let (model, scope) = (&mut *self.model, origin.scope);
        let core = model.core;
        let way = model.resolve_object(&written.way, scope, core.direction, "direction");
        let (mut to, mut through) = (None, None);
        if let Leads::To { room, door, .. } = &written.leads {
            to = model.resolve_object(room, scope, core.room, "room");
            through = door.and_then(|door| model.resolve_object(&door, scope, core.door, "door"));
        }
        let Some(way) = way.filter(|_| to.is_some() || matches!(written.leads, Leads::Blocked(_)))
        else {
            model.has_holes = true;
            return;
        };
        let (conditional, span) = (written.when.is_some(), written.way.span());
        let exit = Exit {
            entity: 0,
            from: self.class,
            way,
            to,
            door: through,
            conditional,
            implied: false,
            span,
        };
        model.add_exit(exit, written, origin);

        let (Leads::To { both_ways: true, .. }, Some(to)) = (&written.leads, to) else { return };
        let problem =
            match model.core_initial(way, "opposite").and_then(|back| model.object_at(back)) {
                _ if model.classes[self.class].is_kind() => {
                    "A way back has to lead to one room, and this is a kind.".to_owned()
                }
                None => format!("`{}` has no opposite for the way back.", written.way.name.text),
                Some(way) => {
                    return model.add_exit(
                        Exit { from: to, way, to: Some(self.class), implied: true, ..exit },
                        written,
                        origin,
                    );
                }
            };
        model.report(
            codes::BAD_EXIT
                .at(span, problem)
                .help("Use `->`, and give the other room an exit of its own."),
        );
    }
}

impl<'a> Model<'a> {
    fn add_exit(&mut self, exit: Exit, written: &'a ast::Exit<'a>, origin: Origin<'a>) {
        let (kind, scope) = (self.core.exit, origin.scope);
        let way = self.classes[exit.way].origin.name.text;
        // A room can have several exits one way if all but one are conditional or implied.
        let name = match exit.to.filter(|_| exit.conditional || exit.implied) {
            Some(to) => format!(
                "exit {way} {} {}",
                if exit.implied { "<-" } else { "->" },
                self.class_name(to)
            ),
            None => ["exit ", way, if exit.conditional { " blocked" } else { "" }].concat(),
        };
        let rule = Rule { kind, entity: self.next_rule(kind), owner: exit.from, origin };
        self.name_rule(rule, name);
        for (member, object) in [("way", Some(exit.way)), ("to", exit.to), ("door", exit.door)] {
            if let Some(object) = object {
                self.put(rule, member, self.classes[object].value());
            }
        }
        let no_slots = self.tables.no_slots.clone();
        if let Some(test) = &written.when {
            let declaring_room = exit.to.filter(|_| exit.implied).map(Step::Become);
            let steps =
                declaring_room.into_iter().chain([Step::Test(test, Demand::When, scope)]).collect();
            self.put_code(rule, "exists", &no_slots, steps);
        }
        if let Leads::Blocked(text) = &written.leads {
            self.put_code(
                rule,
                "block",
                &no_slots,
                vec![Step::Run(Code::Value(text), Duty::Try, scope)],
            );
        }
        self.rules.exits.push(Exit { entity: rule.entity, ..exit });
    }

    pub(super) fn finish_exits(&mut self) {
        let mut exits = std::mem::take(&mut self.rules.exits);
        exits.sort_by_cached_key(|exit| {
            let to = exit.to.map(|room| self.classes[room].first);
            (exit.from, self.classes[exit.way].first, !exit.conditional, exit.implied, to)
        });
        for same_way in exits.chunk_by(|a, b| (a.from, a.way) == (b.from, b.way)) {
            for (index, exit) in same_way.iter().enumerate() {
                let before = index.checked_sub(1).map(|index| &same_way[index]);
                match before.filter(|before| {
                    !before.conditional || (exit.conditional && before.to == exit.to)
                }) {
                    None => _ = self.gather(exit.from, self.core.exit, 0, exit.entity),
                    Some(first) if !exit.implied => self.report_second_exit(exit, first),
                    // The room's own exit wins over a way back.
                    Some(_) => {}
                }
            }
        }
        self.find_door_sides(&exits);
        self.rules.exits = exits;
    }

    fn report_second_exit(&mut self, a: &Exit, b: &Exit) {
        let (room, way) =
            (self.classes[a.from].origin.name.text, self.classes[a.way].origin.name.text);
        let twice =
            codes::DECLARED_TWICE.at(a.span.max(b.span), format!("`{room}` has two exits {way}."));
        let twice = twice.related(a.span.min(b.span), "The first is here.");
        self.report(twice.help("Keep one, or give one of them a `when`."));
    }

    fn find_door_sides(&mut self, exits: &[Exit]) {
        let mut sides: Vec<_> = (exits.iter().filter(|exit| !self.classes[exit.from].is_kind()))
            .filter_map(|exit| Some((exit.door?, exit.span, exit.from, exit.to?)))
            .collect();
        sides.sort();
        let member = self.core_member(self.core.door, "sides");
        for uses in sides.chunk_by(|a, b| a.0 == b.0) {
            let (door, first, near, far) = uses[0];
            let joins = |room| room == near || room == far;
            if let Some((_, span, ..)) =
                uses.iter().find(|(_, _, from, to)| !joins(*from) || !joins(*to))
            {
                let [door, near, far] =
                    [door, near, far].map(|class| self.classes[class].origin.name.text);
                let third = codes::BAD_EXIT
                    .at(*span, format!("`{door}` stands between `{near}` and `{far}` already."));
                self.report(
                    third
                        .related(first, "That exit is here.")
                        .help("Declare another door for this exit."),
                );
            }
            let mut rooms: Vec<Value> =
                uses.iter().map(|(_, _, from, _)| self.classes[*from].value()).collect();
            rooms.sort();
            rooms.dedup();
            let rooms = self.constant(self.members[member].ty, &rooms);
            self.derive(member, door, rooms);
        }
    }

    /// The exits that are written in a class, or lead back into it.
    pub fn exits_of(&self, room: ClassId) -> &[Exit] {
        let exits = &self.rules.exits;
        &exits[exits.partition_point(|exit| exit.from < room)
            ..exits.partition_point(|exit| exit.from <= room)]
    }
}
