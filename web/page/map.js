// Draws the visited rooms.
import { filled } from "./dom.js";
import { BOX, CELL, COMPASS_POINTS, Grid, STEPS } from "./grid.js";

/** How far a way that leads off the map sticks out from its room. */
const STUB = 10;

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A name on two lines at most.
 * @param {string} name
 */
function nameLines(name) {
  const first = new RegExp(`^.{1,${BOX.letters}}(?= |$)`, "su").exec(name)?.[0] ?? name;
  const shorten = (/** @type {string[]} */ letters) =>
    letters.length > BOX.letters ? `${letters.slice(0, BOX.letters - 1).join("")}…` : letters.join("");
  return [first, name.slice(first.length).trim()].filter(Boolean).map((line) => shorten([...line]));
}

/**
 * @param {MapRoom} room
 * @param {Point} at
 */
function drawRoom({ name }, { x, y }) {
  const { width, height } = BOX;
  const text = nameLines(name).map((line, row, lines) => shape("text", { x, y: y + (row - (lines.length - 1) / 2) * 15 }, [line]));
  const box = shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 });
  return shape("g", { class: "room" }, [shape("title", {}, [name]), box, ...text]);
}

/**
 * One path for each pair of rooms that are joined, dashed unless a compass way joins them, and a stub for each other way.
 * @param {MapRoom[]} rooms
 * @param {Grid} grid
 */
function drawPaths(rooms, grid) {
  const ways = rooms.flatMap(({ room, paths }) => paths.map((path) => ({ room, ...path })));
  const drawn = new Set();
  return ways.sort((one, other) => one.bearing - other.bearing).flatMap(({ room, bearing, to }) => {
    const [from, end] = [grid.place(room), to === room ? undefined : grid.place(to)];
    const pair = [room, to].sort().join();
    if (!from || (end && drawn.has(pair))) return [];
    drawn.add(pair);
    const [across, down] = STEPS[bearing];
    const bend = end && grid.bend(from, end);
    const rest = bend ? `Q${bend.x} ${bend.y} ${end.x} ${end.y}` : `l${across * (BOX.width / 2 + STUB)} ${down * (BOX.height / 2 + STUB)}`;
    return shape("path", { d: `M${from.x} ${from.y}${rest}`, class: bearing < COMPASS_POINTS ? "way" : "way climb" });
  });
}

/**
 * @param {MapRoom[]} rooms The player's is first.
 * @param {(attempt: Action) => void} go
 * @param {boolean} whole Whether it is all to be seen and used by keyboard, or is a glance around the player.
 */
export function drawMap(rooms, go, whole) {
  // Laid out in the same order each time, the whole map keeps its shape as the player moves.
  const grid = whole ? new Grid(rooms.toSorted((one, other) => one.room - other.room)).tidy() : new Grid(rooms);
  const placeOf = (/** @type {Entity} */ room) => grid.place(room) ?? { x: 0, y: 0 };
  const boxes = rooms.map((room, index) => {
    const box = drawRoom(room, placeOf(room.room));
    const { attempt } = room;
    if (index === 0) filled(box, { class: "room here", role: "img", "aria-current": "location" }, []);
    if (!attempt) return box;
    box.addEventListener("click", () => go(attempt));
    box.addEventListener("keyup", (event) => event instanceof KeyboardEvent && ["Enter", " "].includes(event.key) && go(attempt));
    return filled(box, whole ? { class: "room reachable", role: "button", tabindex: 0 } : { class: "room reachable" }, []);
  });
  const places = rooms.map(({ room }) => placeOf(room));
  const [left, width] = extent(places.map(({ x }) => x), CELL.width);
  const [top, height] = extent(places.map(({ y }) => y), CELL.height);
  return shape("svg", { viewBox: `${left} ${top} ${width} ${height}`, width, height }, [...drawPaths(rooms, grid), ...boxes]);
}

/**
 * Where the drawing starts along one axis, and how long it is.
 * @param {number[]} positions
 * @param {number} cell
 */
function extent(positions, cell) {
  const low = positions.reduce((one, other) => Math.min(one, other));
  const high = positions.reduce((one, other) => Math.max(one, other));
  const length = Math.max(high - low + cell, 2 * cell);
  return [(low + high - length) / 2, length];
}
