// Lays the visited rooms out on a grid, and draws them.
import { filled } from "./dom.js";

/** A step on the grid for each bearing: round the compass, then up, down and any other way. */
const STEPS = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [1, -1], [-1, 1], [1, 1]];
const COMPASS_POINTS = 8;
const CELL = { width: 136, height: 68 };
const BOX = { width: 108, height: 40, letters: 14 };

/** @typedef {{ x: number, y: number }} Point */

/**
 * Puts each room a step from the one that leads to it, or further that way if the cell is taken.
 * @param {MapRoom[]} rooms Each comes after one that leads to it, if any does.
 */
function layOut(rooms) {
  /** @type {Map<Entity, Point>} */
  const cells = new Map();
  const taken = new Set();
  const shown = new Set(rooms.map(({ room }) => room));
  let rightmost = -2;
  const place = (/** @type {Entity} */ room, /** @type {Point} */ { x, y }, /** @type {number[]} */ [across, down]) => {
    let distance = 1;
    while (taken.has(`${x + across * distance} ${y + down * distance}`)) distance++;
    const cell = { x: x + across * distance, y: y + down * distance };
    taken.add(`${cell.x} ${cell.y}`);
    cells.set(room, cell);
    rightmost = Math.max(rightmost, cell.x);
    return cell;
  };
  for (const { room, paths } of rooms) {
    const cell = cells.get(room) ?? place(room, { x: rightmost, y: 0 }, [2, 0]);
    for (const { bearing, to } of paths.toSorted((one, other) => one.bearing - other.bearing)) {
      if (to !== null && shown.has(to) && !cells.has(to)) place(to, cell, STEPS[bearing]);
    }
  }
  return new Map([...cells].map(([room, { x, y }]) => [room, { x: x * CELL.width, y: y * CELL.height }]));
}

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
 * @param {MapRoom[]} rooms The player's is first.
 * @param {(attempt: Action) => void} go
 * @param {boolean} whole Whether it is all to be seen and used by keyboard, or is a glance around the player.
 */
export function drawMap(rooms, go, whole) {
  const places = layOut(rooms);
  const placeOf = (/** @type {Entity} */ room) => places.get(room) ?? { x: 0, y: 0 };
  const lines = rooms.flatMap(({ room, paths }) => paths.map(({ bearing, to }) => {
    const { x, y } = placeOf(room);
    const [across, down] = STEPS[bearing];
    const stub = { x: x + across * (BOX.width / 2 + 10), y: y + down * (BOX.height / 2 + 10) };
    const end = (to !== null && places.get(to)) || stub;
    // Dashes drawn from both ends would fill each other's gaps.
    const [from, until] = end.y < y || (end.y === y && end.x < x) ? [end, { x, y }] : [{ x, y }, end];
    return shape("line", { x1: from.x, y1: from.y, x2: until.x, y2: until.y, class: bearing < COMPASS_POINTS ? "" : "climb" });
  }));
  const boxes = rooms.map((room, index) => {
    const box = drawRoom(room, placeOf(room.room));
    const { attempt } = room;
    if (index === 0) filled(box, { class: "room here", role: "img", "aria-current": "location" }, []);
    if (!attempt) return box;
    box.addEventListener("click", () => go(attempt));
    box.addEventListener("keyup", (event) => event instanceof KeyboardEvent && ["Enter", " "].includes(event.key) && go(attempt));
    return filled(box, whole ? { class: "room reachable", role: "button", tabindex: 0 } : { class: "room reachable" }, []);
  });
  const [left, width] = extent([...places.values()].map(({ x }) => x), CELL.width, whole);
  const [top, height] = extent([...places.values()].map(({ y }) => y), CELL.height, whole);
  return shape("svg", { viewBox: `${left} ${top} ${width} ${height}`, width, height }, [...lines, ...boxes]);
}

/**
 * Where the drawing starts along one axis, and how long it is. A glance reaches one cell from the first room.
 * @param {number[]} positions
 * @param {number} cell
 * @param {boolean} whole
 */
function extent(positions, cell, whole) {
  const seen = whole ? positions : positions.filter((position) => Math.abs(position - positions[0]) <= cell);
  const low = seen.reduce((one, other) => Math.min(one, other));
  const high = seen.reduce((one, other) => Math.max(one, other));
  const length = Math.max(high - low + cell, whole ? 0 : 2 * cell);
  return [(low + high - length) / 2, length];
}
