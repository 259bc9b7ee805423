//! The map as an SVG picture, with a panel for each level, highest first.

use std::collections::BTreeMap;

use advc_compiler::analysis::{MapExit, World};

use super::layout::{self, Cell};
use super::{Passage, passages};
use crate::text::xml;

type Point = [f32; 2];

const PITCH: Point = [200.0, 130.0];
const HALF_ROOM: Point = [62.0, 26.0];
const MARGIN: f32 = 24.0;
const LEGEND_WIDTH: f32 = 730.0;
const NAME_COLUMNS: usize = 15;

const STYLE: &str = "text{font:13px sans-serif;fill:#222;text-anchor:middle}.title{font-size:20px}.title,.level,.key{text-anchor:start}\
.level{font-weight:bold;fill:#666}.note,.key{font-size:11px;fill:#555}.note{paint-order:stroke;stroke:#fff;stroke-width:3px}\
.room{fill:#f6f1e4;stroke:#555}.dark{fill:#c5c8d0}.start{stroke-width:3}.way{fill:none;stroke:#555;stroke-width:1.5}\
.when{stroke-dasharray:5 4}.one{marker-end:url(#arrow)}.door{fill:#fff;stroke:#8a5a22;stroke-width:2}.locked{fill:#8a5a22}.barrier{fill:#c0392b}";

struct Picture<'w> {
    world: &'w World,
    cells: Vec<Cell>,
    centres: Vec<Point>,
    /// How many notes of other levels stand above and below each room.
    notes: Vec<[f32; 2]>,
    body: String,
}

pub fn write(mut world: World) -> String {
    // IN, OUT, UP and DOWN often repeat a compass exit, and would only be drawn over it.
    for room in &mut world.rooms {
        let is_flat = |exit: &MapExit| layout::flat_step(&exit.way).is_some();
        let beside: Vec<usize> =
            room.exits.iter().filter(|exit| is_flat(exit)).map(|exit| exit.to).collect();
        room.exits.retain(|exit| is_flat(exit) || !beside.contains(&exit.to));
    }
    let (world, cells) = (&world, layout::place(&world));
    let mut levels: BTreeMap<i32, i32> = BTreeMap::new();
    for [_, y, level] in &cells {
        levels.entry(*level).and_modify(|rows| *rows = (y + 1).max(*rows)).or_insert(y + 1);
    }
    let mut body =
        format!("<text class=\"title\" x=\"{MARGIN}\" y=\"36\">{}</text>\n", xml(&world.title));
    let (mut height, mut tops) = (60.0, BTreeMap::new());
    for (level, rows) in levels.iter().rev() {
        if levels.len() > 1 {
            body += &format!(
                "<text class=\"level\" x=\"{MARGIN}\" y=\"{}\">Level {level}</text>\n",
                height + 14.0
            );
        }
        tops.insert(*level, height + 10.0);
        height += *rows as f32 * PITCH[1] + 20.0;
    }
    let centre = |&[x, y, level]: &Cell| {
        [MARGIN + (x as f32 + 0.5) * PITCH[0], tops[&level] + (y as f32 + 0.5) * PITCH[1]]
    };
    let centres: Vec<Point> = cells.iter().map(centre).collect();
    let width =
        centres.iter().map(|[x, _]| x + PITCH[0] / 2.0 + MARGIN).fold(LEGEND_WIDTH, f32::max);

    let mut picture = Picture { world, notes: vec![[0.0; 2]; cells.len()], cells, centres, body };
    passages(world).iter().for_each(|passage| picture.passage(passage));
    (0..world.rooms.len()).for_each(|room| picture.room(room));
    picture.legend(height + 10.0);
    let (height, body) = (height + 40.0, picture.body);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n<style>{STYLE}</style>\n\
         <marker id=\"arrow\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"7\" markerHeight=\"7\" orient=\"auto\"><path d=\"M0 0L8 4L0 8z\" fill=\"#555\"/></marker>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}

impl Picture<'_> {
    fn text(&mut self, class: &str, [x, y]: Point, text: &str) {
        self.body += &format!("<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{}</text>\n", xml(text));
    }

    fn rectangle(&mut self, class: &str, [x, y]: Point, [across, down]: Point) {
        let (x, y, width, height) = (x - across, y - down, across * 2.0, down * 2.0);
        self.body += &format!(
            "<rect class=\"{class}\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"3\"/>\n"
        );
    }

    fn barrier(&mut self, [x, y]: Point) {
        self.body += &format!("<path class=\"barrier\" d=\"M{x} {y}m-6 0l6-6 6 6-6 6z\"/>\n");
    }

    fn room(&mut self, index: usize) {
        let (room, [x, y]) = (&self.world.rooms[index], self.centres[index]);
        let class = [
            "room",
            if room.is_dark { " dark" } else { "" },
            if index == 0 { " start" } else { "" },
        ]
        .concat();
        self.rectangle(&class, [x, y], HALF_ROOM);
        let lines = textwrap::wrap(&room.name, NAME_COLUMNS);
        let shown = &lines[..lines.len().min(3)];
        for (line, row) in shown.iter().zip(0u8..) {
            self.text(
                "name",
                [x, y + 4.5 + (f32::from(row) - (shown.len() - 1) as f32 / 2.0) * 15.0],
                line,
            );
        }
    }

    fn passage(&mut self, &Passage { from, out, back }: &Passage) {
        if self.cells[from][2] != self.cells[out.to][2] {
            self.stairs(from, out, back.is_none());
            return back.into_iter().for_each(|back| self.stairs(out.to, back, false));
        }
        let heading =
            |exit: &MapExit| layout::flat_step(&exit.way).map(|[x, y, _]| [x as f32, y as f32]);
        let towards = |from: usize, to: usize| {
            [0, 1].map(|axis| (self.cells[to][axis] - self.cells[from][axis]).signum() as f32)
        };
        let leaving = heading(out)
            .unwrap_or_else(|| if from == out.to { [1.0, -1.0] } else { towards(from, out.to) });
        let returning = back.and_then(heading).unwrap_or_else(|| {
            if from == out.to { [leaving[1], -leaving[0]] } else { towards(out.to, from) }
        });
        let beyond = |room: usize, heading: Point, reach: f32| {
            [0, 1].map(|axis| self.centres[room][axis] + heading[axis] * (HALF_ROOM[axis] + reach))
        };
        let points = [
            beyond(from, leaving, 0.0),
            beyond(from, leaving, 34.0),
            beyond(out.to, returning, 34.0),
            beyond(out.to, returning, 0.0),
        ];
        let ends = [
            (Some(out), beyond(from, leaving, 12.0), points[1]),
            (back, beyond(out.to, returning, 12.0), points[2]),
        ];

        let class = [
            "way",
            if out.is_conditional || back.is_some_and(|it| it.is_conditional) {
                " when"
            } else {
                ""
            },
            if back.is_none() { " one" } else { "" },
        ];
        let [a, b, c, d] = points.map(|[x, y]| format!("{x} {y}"));
        self.body += &format!("<path class=\"{}\" d=\"M{a}C{b} {c} {d}\"/>\n", class.concat());
        let middle = [0, 1].map(|axis| {
            (points[0][axis] + 3.0 * (points[1][axis] + points[2][axis]) + points[3][axis]) / 8.0
        });
        if let Some(door) = &out.door {
            self.rectangle(if out.is_locked { "door locked" } else { "door" }, middle, [5.0; 2]);
            let lines = textwrap::wrap(door, 12);
            for (line, row) in lines.iter().rev().zip(0u8..) {
                self.text("note", [middle[0], middle[1] - 9.0 - f32::from(row) * 11.0], line);
            }
        }
        for (exit, near, far) in ends {
            let Some(exit) = exit else { continue };
            if exit.has_barrier {
                self.barrier(near);
            }
            if heading(exit).is_none() {
                self.text(
                    "note",
                    [(near[0] + far[0]) / 2.0, (near[1] + far[1]) / 2.0 + 13.0],
                    &exit.way,
                );
            }
        }
    }

    /// An exit to another level is a note above or below its room.
    fn stairs(&mut self, from: usize, exit: &MapExit, is_one_way: bool) {
        let is_down = self.cells[exit.to][2] < self.cells[from][2];
        let ([x, y], count) = (self.centres[from], &mut self.notes[from][usize::from(is_down)]);
        let y = if is_down {
            y + HALF_ROOM[1] + 14.0 + *count * 12.0
        } else {
            y - HALF_ROOM[1] - 6.0 - *count * 12.0
        };
        *count += 1.0;
        let remarks = [
            exit.door.as_deref(),
            exit.has_barrier.then_some("barrier"),
            exit.is_conditional.then_some("at times"),
            is_one_way.then_some("one way"),
        ];
        let remarks: String =
            remarks.into_iter().flatten().map(|remark| format!(", {remark}")).collect();
        self.text(
            "note",
            [x, y],
            &format!("{} to {}{remarks}", exit.way, self.world.rooms[exit.to].name),
        );
    }

    fn legend(&mut self, y: f32) {
        let keys = ["start", "dark", "door", "locked door", "barrier", "one way", "at times"];
        for (key, place) in keys.into_iter().zip(0u8..) {
            let x = MARGIN + 12.0 + f32::from(place) * 100.0;
            match key {
                "start" | "dark" => self.rectangle(&format!("room {key}"), [x, y], [10.0, 6.0]),
                "door" | "locked door" => self.rectangle(key, [x, y], [5.0; 2]),
                "barrier" => self.barrier([x, y]),
                _ => {
                    self.body += &format!(
                        "<path class=\"way {}\" d=\"M{x} {y}m-12 0h24\"/>\n",
                        if key == "one way" { "one" } else { "when" }
                    )
                }
            }
            self.text("key", [x + 16.0, y + 4.0], key);
        }
    }
}
