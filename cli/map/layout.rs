//! Puts each room on a grid, by the compass directions of its exits.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use advc_compiler::analysis::World;

/// East, south and up.
pub type Cell = [i32; 3];

/// Making room moves every room, so a huge tangle settles for the nearest free cells after this many moves.
const MOST_MOVES: usize = 2_000_000;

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

/// Where a direction leads, if it stays on one level.
pub fn flat_step(way: &str) -> Option<Cell> {
    step(way).filter(|step| step[2] == 0)
}

#[derive(Default)]
struct Grid {
    cells: HashMap<usize, Cell>,
    /// The pairs of rooms that were placed one from the other.
    links: Vec<[usize; 2]>,
    /// The cells with a room, or with a straight link running through.
    taken: HashSet<Cell>,
    /// Each room with each step that has been taken from it.
    steps: HashSet<(usize, Cell)>,
    /// For each wanted cell, the ring around it and the place along that where a free one was last found.
    searches: HashMap<Cell, (i32, i32)>,
    moves: usize,
}

/// Each room's cell. The first room is on level 0, and no level has an empty row or column.
pub fn place(world: &World) -> Vec<Cell> {
    let mut neighbours: Vec<Vec<(usize, Option<Cell>)>> = vec![Vec::new(); world.rooms.len()];
    for (from, room) in world.rooms.iter().enumerate() {
        neighbours[from].splice(..0, room.exits.iter().map(|exit| (exit.to, step(&exit.way))));
        for exit in &room.exits {
            neighbours[exit.to].push((from, step(&exit.way).map(|step| step.map(|part| -part))));
        }
    }
    let (mut grid, mut east_edge) = (Grid::default(), -1);
    for first in 0..world.rooms.len() {
        let mut waiting = VecDeque::from([(first, None, None)]);
        let mut later = VecDeque::new();
        while let Some((room, from, step)) = waiting.pop_front().or_else(|| later.pop_front()) {
            if grid.cells.contains_key(&room) {
                continue;
            }
            let cell = match from {
                Some(from) => grid.cell_beside(from, step),
                // Rooms that no exit joins to the others stand apart, to the east.
                None => grid.nearest_free([east_edge + 1, 0, 0]),
            };
            grid.cells.insert(room, cell);
            grid.taken.insert(cell);
            grid.links.extend(from.map(|from| [from, room]));
            east_edge = east_edge.max(cell[0]);
            for (next, step) in &neighbours[room] {
                // A level is laid out whole before any stairs are followed, since one stair fixes nothing else.
                let queue =
                    if step.is_some_and(|step| step[2] == 0) { &mut waiting } else { &mut later };
                queue.push_back((*next, Some(room), *step));
            }
        }
    }
    compacted((0..world.rooms.len()).map(|room| grid.cells[&room]).collect())
}

impl Grid {
    /// A free cell that lies the right way from a room, made by adding a row or a column if need be.
    fn cell_beside(&mut self, from: usize, step: Option<Cell>) -> Cell {
        let (origin, step) = (self.cells[&from], step.unwrap_or_default());
        let wanted = [0, 1, 2].map(|axis| origin[axis] + step[axis]);
        // A second exit the same way cannot have a straight line too.
        let is_first = self.steps.insert((from, step));
        for axis in [1, 0].into_iter().filter(|axis| is_first && step[*axis] != 0) {
            if self.taken.contains(&wanted) && self.moves < MOST_MOVES {
                self.part(origin, axis, step[axis]);
            }
        }
        self.nearest_free(wanted)
    }

    /// Moves every room beyond `origin` on its level one cell further.
    fn part(&mut self, origin: Cell, axis: usize, way: i32) {
        let is_beyond =
            |cell: &&mut Cell| cell[2] == origin[2] && (cell[axis] - origin[axis]) * way > 0;
        self.cells.values_mut().filter(is_beyond).for_each(|cell| cell[axis] += way);
        self.taken = self.cells.values().copied().collect();
        for [a, b] in self.links.iter().map(|link| link.map(|room| self.cells[&room])) {
            if a[2] == b[2] && (a[0] == b[0] || a[1] == b[1]) {
                let [across, down] = [0, 1].map(|axis| a[axis].min(b[axis])..=a[axis].max(b[axis]));
                self.taken.extend(across.flat_map(|x| down.clone().map(move |y| [x, y, a[2]])));
            }
        }
        self.searches.clear();
        self.moves += self.taken.len();
    }

    fn nearest_free(&mut self, wanted @ [x, y, level]: Cell) -> Cell {
        let (reach, along) = self.searches.entry(wanted).or_default();
        loop {
            let mut cells = [*along, -*along]
                .into_iter()
                .flat_map(|it| [[*reach, it], [-*reach, it], [it, *reach], [it, -*reach]])
                .map(|[east, south]| [x + east, y + south, level]);
            if let Some(free) = cells.find(|cell| !self.taken.contains(cell)) {
                return free;
            }
            (*reach, *along) = if along < reach { (*reach, *along + 1) } else { (*reach + 1, 0) };
        }
    }
}

/// Numbers the rows and the columns of each level from 0.
fn compacted(mut cells: Vec<Cell>) -> Vec<Cell> {
    for axis in [0, 1] {
        let lines: Vec<_> = cells
            .iter()
            .map(|cell| (cell[2], cell[axis]))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let rank = |line| lines.partition_point(|other| *other < line) as i32;
        cells
            .iter_mut()
            .for_each(|cell| cell[axis] = rank((cell[2], cell[axis])) - rank((cell[2], i32::MIN)));
    }
    cells
}
