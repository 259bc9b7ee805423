//! Puts each room on a grid, by the compass directions of its exits.

use std::collections::{HashSet, VecDeque};

use advc_compiler::analysis::World;

/// East, south and up.
pub type Cell = [i32; 3];

/// How far a room is pushed along its direction before it settles for any free cell.
const LONGEST_STRETCH: i32 = 3;

/// Where a direction leads, if it is one that a map can show.
pub fn step(way: &str) -> Option<Cell> {
    Some(match way {
        "north" => [0, -1, 0],
        "northeast" => [1, -1, 0],
        "east" => [1, 0, 0],
        "southeast" => [1, 1, 0],
        "south" => [0, 1, 0],
        "southwest" => [-1, 1, 0],
        "west" => [-1, 0, 0],
        "northwest" => [-1, -1, 0],
        "up" => [0, 0, 1],
        "down" => [0, 0, -1],
        _ => return None,
    })
}

/// Each room's cell. The first room is on level 0.
pub fn place(world: &World) -> Vec<Cell> {
    let mut neighbours: Vec<Vec<(usize, Option<Cell>)>> = vec![Vec::new(); world.rooms.len()];
    for (from, room) in world.rooms.iter().enumerate() {
        neighbours[from].splice(..0, room.exits.iter().map(|exit| (exit.to, step(&exit.way))));
        for exit in &room.exits {
            neighbours[exit.to].push((from, step(&exit.way).map(|step| step.map(|part| -part))));
        }
    }
    let mut cells: Vec<Option<Cell>> = vec![None; world.rooms.len()];
    let (mut taken, mut east_edge) = (HashSet::new(), -2);
    for first in 0..cells.len() {
        // Rooms that no exit joins to the others stand apart, to the east.
        let mut waiting = VecDeque::from([(first, [east_edge + 2, 0, 0], Some([0; 3]))]);
        let mut undirected = VecDeque::new();
        while let Some((room, from, step)) = waiting.pop_front().or_else(|| undirected.pop_front())
        {
            if cells[room].is_some() {
                continue;
            }
            let cell = free_cell(from, step.unwrap_or_default(), &taken);
            cells[room] = Some(cell);
            taken.insert(cell);
            east_edge = east_edge.max(cell[0]);
            for (next, step) in &neighbours[room] {
                // A level is laid out whole before any stairs are followed, since one stair fixes nothing else.
                let queue = if step.is_some_and(|step| step[2] == 0) {
                    &mut waiting
                } else {
                    &mut undirected
                };
                queue.push_back((*next, cell, *step));
            }
        }
    }
    cells.into_iter().flatten().collect()
}

fn free_cell(from: Cell, step: Cell, taken: &HashSet<Cell>) -> Cell {
    let along = |distance: i32| {
        [from[0] + step[0] * distance, from[1] + step[1] * distance, from[2] + step[2]]
    };
    let [x, y, level] = along(1);
    let ring = |reach: i32| {
        (-reach..=reach).flat_map(move |across| {
            [
                [x + reach, y + across, level],
                [x - reach, y + across, level],
                [x + across, y + reach, level],
                [x + across, y - reach, level],
            ]
        })
    };
    // Beside the wanted cell is tried first: beyond it, the line would run through the room in the way.
    let beside =
        ring(1).filter(|cell| (cell[0] - from[0]) * step[0] + (cell[1] - from[1]) * step[1] > 0);
    let mut candidates = [along(1)]
        .into_iter()
        .chain(beside)
        .chain((2..=LONGEST_STRETCH).map(along))
        .chain((1..).flat_map(ring));
    candidates.find(|cell| !taken.contains(cell)).unwrap_or(from)
}
