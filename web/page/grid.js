// Where the map's rooms and paths go.

/** A step on the grid for each bearing: round the compass, then up, down and any other way. */
export const STEPS = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [1, -1], [-1, 1], [1, 1]];
const OPPOSITES = [4, 5, 6, 7, 0, 1, 2, 3, 9, 8, 10];
export const COMPASS_POINTS = 8;
const UP = 8;
export const CELL = { width: 140, height: 72 };
export const BOX = { width: 108, height: 40, letters: 14 };

/** How far a path may bow aside to miss a room, least first. */
const BOWS = [0, 24, 48, 72, 96, 132, 168, 216].flatMap((bow) => [bow, -bow]);
/** How near a path may come to a room that it does not join. */
const CLEARANCE = 4;
/** Tidying stops when this many rooms have been measured, so that a huge map opens as quickly as any. */
const MOST_MEASURES = 100_000;
/** An axis, a step along it, and how many of them. */
const NUDGES = /** @type {const} */ (["x", "y"]).flatMap((axis) => [1, -1].flatMap((step) => [1, 2].map((times) => /** @type {const} */ ([axis, step, times]))));

/** @param {Point} cell */
function cellKey({ x, y }) {
  return x * 0x8000 + y;
}

/** @param {Point} cell */
function middleOf({ x, y }) {
  return { x: x * CELL.width, y: y * CELL.height };
}

/**
 * Each room's ways to the others: its own, then theirs to it turned round, so that a one-way exit joins both.
 * @param {MapRoom[]} rooms
 */
function waysAmong(rooms) {
  /** @type {Map<Entity, { bearing: number, to: Entity }[]>} */
  const ways = new Map(rooms.map(({ room }) => [room, []]));
  const joins = rooms.flatMap(({ room, paths }) => paths.flatMap(({ bearing, to }) => (to !== null && ways.has(to) ? { room, bearing, to } : [])));
  for (const { room, bearing, to } of joins) ways.get(room)?.push({ bearing, to });
  for (const { room, bearing, to } of joins) ways.get(to)?.push({ bearing: OPPOSITES[bearing], to: room });
  return ways;
}

export class Grid {
  /** @type {Map<Entity, Point>} */
  #cells = new Map();
  /** @type {Map<number, Entity>} */
  #occupants = new Map();
  #ways;

  /**
   * Puts each room a step from one that it is joined to. Compass ways go first, since only they must lie true.
   * @param {MapRoom[]} rooms
   */
  constructor(rooms) {
    this.#ways = waysAmong(rooms);
    for (const { room: first } of rooms) {
      if (this.#cells.has(first)) continue;
      this.#put(first, { x: [...this.#cells.values()].reduce((most, { x }) => Math.max(most, x + 2), 0), y: 0 });
      /** @type {{ from: Entity, bearing: number, to: Entity }[][]} */
      const [level, other] = [[], []];
      const leave = (/** @type {Entity} */ from) =>
        this.#ways.get(from)?.forEach((way) => (way.bearing < COMPASS_POINTS ? level : other).push({ from, ...way }));
      leave(first);
      for (let way; (way = level.shift() ?? other.shift());) {
        if (this.#cells.has(way.to)) continue;
        this.#put(way.to, this.#vacancy(way.from, way.bearing));
        leave(way.to);
      }
    }
  }

  /** Nudges rooms for as long as that shortens the paths or clears them. */
  tidy() {
    let least = this.#untidiness();
    let nudges = MOST_MEASURES / this.#cells.size;
    for (let before = Infinity; least < before;) {
      before = least;
      for (const room of this.#ways.keys()) {
        for (const [axis, step, times] of NUDGES) {
          if (--nudges < 0) return this;
          const [cells, occupants] = [new Map(this.#cells), new Map(this.#occupants)];
          for (let time = 0; time < times; time++) this.#push(this.#cell(room), axis, step);
          const untidiness = this.#untidiness();
          if (untidiness < least) least = untidiness;
          else [this.#cells, this.#occupants] = [cells, occupants];
        }
      }
    }
    return this;
  }

  /**
   * The middle of a room's box, if it is on the map.
   * @param {Entity | null} room
   */
  place(room) {
    const cell = room === null ? undefined : this.#cells.get(room);
    return cell && middleOf(cell);
  }

  /**
   * The control point of a curve between two rooms. One that ran under a third would seem to join it.
   * @param {Point} from
   * @param {Point} to
   */
  bend(from, to) {
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const controls = BOWS.map((bow) => ({
      x: (from.x + to.x) / 2 + (bow * (to.y - from.y)) / length,
      y: (from.y + to.y) / 2 - (bow * (to.x - from.x)) / length,
    }));
    return controls.find((control) => this.#isClear(from, control, to)) ?? controls[0];
  }

  /**
   * @param {Point} from
   * @param {Point | null} bend
   * @param {Point} to
   */
  #isClear(from, bend, to) {
    const control = bend ?? { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
    const stride = (2 * CLEARANCE) / Math.hypot(to.x - from.x, to.y - from.y);
    for (let t = 0; t < 1; t += stride) {
      const along = (/** @type {"x" | "y"} */ axis) => (1 - t) ** 2 * from[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * to[axis];
      const [x, y] = [along("x"), along("y")];
      const cell = { x: Math.round(x / CELL.width), y: Math.round(y / CELL.height) };
      const near = this.place(this.#occupants.get(cellKey(cell)) ?? null);
      if (!near || [from, to].some((end) => end.x === near.x && end.y === near.y)) continue;
      if (Math.abs(x - near.x) < BOX.width / 2 + CLEARANCE && Math.abs(y - near.y) < BOX.height / 2 + CLEARANCE) return false;
    }
    return true;
  }

  /** A long path is bad, and an "up" that does not climb is worse. One with a room in its way is worst. */
  #untidiness() {
    let total = 0;
    for (const [room, from] of this.#cells) {
      for (const { bearing, to: other } of this.#ways.get(room) ?? []) {
        const to = this.#cell(other);
        const steps = Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
        total += steps;
        if (bearing === UP && to.y >= from.y) total += 12;
        if (steps >= 2 && room < other && !this.#isClear(middleOf(from), null, middleOf(to))) total += 20;
      }
    }
    return total;
  }

  /** @param {Entity} room */
  #cell(room) {
    return this.#cells.get(room) ?? { x: 0, y: 0 };
  }

  /**
   * @param {Entity} room
   * @param {Point} cell
   */
  #put(room, cell) {
    this.#cells.set(room, cell);
    this.#occupants.set(cellKey(cell), room);
  }

  /**
   * A free cell beside a room. If the one that is wanted is taken, its room is pushed further off.
   * @param {Entity} from
   * @param {number} bearing
   */
  #vacancy(from, bearing) {
    const start = this.#cell(from);
    const [across, down] = STEPS[bearing];
    const steps = bearing < COMPASS_POINTS ? [] : [[-across, down], [0, down], [across, 0], [-across, 0]];
    const cells = [[across, down], ...steps].map(([x, y]) => ({ x: start.x + x, y: start.y + y }));
    const free = cells.find((cell) => !this.#occupants.has(cellKey(cell)));
    if (free) return free;
    this.#push(cells[0], down === 0 ? "x" : "y", down === 0 ? across : down);
    return cells[0];
  }

  /**
   * Moves the room in a cell one step, with those in its way and those whose bearing from it would change.
   * @param {Point} start
   * @param {"x" | "y"} axis
   * @param {number} step
   */
  #push(start, axis, step) {
    const onward = (/** @type {Point} */ cell) => ({ ...cell, [axis]: cell[axis] + step });
    /** @type {Map<Entity, Point>} */
    const moving = new Map();
    const include = (/** @type {Point} */ cell) => {
      const room = this.#occupants.get(cellKey(cell));
      if (room !== undefined) moving.set(room, cell);
    };
    include(start);
    for (const [room, cell] of moving) {
      include(onward(cell));
      for (const { bearing, to } of this.#ways.get(room) ?? []) {
        const joined = this.#cells.get(to);
        const gaps = bearing < COMPASS_POINTS ? [0, step] : axis === "y" ? [step] : [];
        if (joined && gaps.includes(joined[axis] - cell[axis])) include(joined);
      }
    }
    for (const cell of moving.values()) this.#occupants.delete(cellKey(cell));
    for (const [room, cell] of moving) this.#put(room, onward(cell));
  }
}
