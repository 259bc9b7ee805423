//! The rooms and the exits between them, as they are at the start.

use rustc_hash::FxHashMap;

use crate::model::{ClassId, Model};

#[derive(Default)]
pub struct World {
    pub title: String,
    /// The starting room is first.
    pub rooms: Vec<MapRoom>,
}

pub struct MapRoom {
    pub id: String,
    pub name: String,
    pub is_dark: bool,
    pub exits: Vec<MapExit>,
}

pub struct MapExit {
    /// The direction's id.
    pub way: String,
    /// An index into the rooms.
    pub to: usize,
    /// The door's name.
    pub door: Option<String>,
    pub is_locked: bool,
    pub is_conditional: bool,
    pub has_barrier: bool,
}

pub(super) fn world(model: &Model) -> World {
    let id = |class: ClassId| model.classes[class].origin.name.text;
    let value = |class, name| {
        model.initial(model.member(class, name, crate::model::Scope::LIBRARY)?, class)
    };
    let name = |class| {
        value(class, "name")
            .map(|name| model.text_of(name))
            .filter(|name| !name.is_empty())
            .unwrap_or(id(class))
            .to_owned()
    };
    let start = value(model.core.story, "start").and_then(|room| model.object_at(room));
    let mut rooms: Vec<ClassId> = model
        .derived_from(model.core.room)
        .iter()
        .copied()
        .filter(|class| !model.classes[*class].is_kind())
        .collect();
    rooms.sort_by_key(|room| Some(*room) != start);
    let indexes: FxHashMap<ClassId, usize> = rooms.iter().copied().zip(0..).collect();
    let outermost = |class: ClassId| {
        std::iter::successors(Some(class), |class| model.classes[*class].holder).last()
    };
    let barriers: rustc_hash::FxHashSet<_> = model
        .rules
        .barriers
        .iter()
        .map(|barrier| (outermost(barrier.owner), barrier.way))
        .collect();

    let rooms = rooms.iter().map(|room| {
        let regions = value(*room, "regions").map_or(&[][..], |list| model.elements_of(list));
        let regions = regions.iter().filter_map(|region| model.object_at(*region));
        let guards: Vec<_> = model.lineage(*room).chain(regions).collect();
        let mut settled = Vec::new();
        let exits = model.lineage(*room).flat_map(|class| model.exits_of(class)).filter(|exit| {
            let counts = !settled.contains(&exit.way);
            settled.extend((!exit.conditional).then_some(exit.way));
            counts
        });
        let exits = exits.filter_map(|exit| {
            Some(MapExit {
                way: id(exit.way).to_owned(),
                to: *indexes.get(&exit.to?)?,
                door: exit.door.map(name),
                is_locked: exit.door.is_some_and(|door| value(door, "locked") == Some(1)),
                is_conditional: exit.conditional,
                has_barrier: (guards.iter().copied().chain(exit.door))
                    .any(|guard| barriers.contains(&(Some(guard), exit.way))),
            })
        });
        MapRoom {
            id: id(*room).to_owned(),
            name: name(*room),
            is_dark: value(*room, "dark") == Some(1),
            exits: exits.collect(),
        }
    });
    World { title: name(model.core.story), rooms: rooms.collect() }
}
