// Times a page in Chromium for the benchmark: `node web/bench.js start|turn PAGE`. It prints seconds.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { launch, Player } from "./tests/browser.js";

const ROUNDS = 5;
const LONG_GAME = 2000;
/** A round of Cloak of Darkness that ends where it began. */
const ROUND = ["w", "x hook", "take off cloak", "i", "wear cloak", "e", "look", "n", "x cloak", "wait"];
/** Turns are timed this many at once. */
const STRETCH = 100;

const [what, file] = process.argv.slice(2);
const browser = await launch();

async function newGame() {
  const player = new Player(await (await browser.newContext()).newPage());
  await player.visit(pathToFileURL(file).href);
  assert.match(await player.reply(), /Foyer/u);
  return player;
}

/** From the start of navigation to the prompt, in a browser profile that has never seen the page. */
async function start() {
  const { page } = await newGame();
  const time = await page.evaluate(() => performance.getEntriesByName("prompt")[0].startTime);
  await page.context().close();
  return [time];
}

/**
 * The mean time of a turn, from Enter to the end of layout.
 * @param {Player} player
 * @param {number} turns
 */
async function play(player, turns) {
  const times = await player.rattle(Array.from({ length: turns }, (_, turn) => ROUND[turn % ROUND.length]));
  assert.match(await player.reply(), /a moment go by/u);
  return times.reduce((sum, time) => sum + time) / turns;
}

/** Late in a game, and at the start of one. */
async function turn() {
  const player = await newGame();
  const early = await play(player, STRETCH);
  await play(player, LONG_GAME - STRETCH);
  const late = await play(player, STRETCH);
  await player.page.context().close();
  return [late, early];
}

/** @type {number[]} */
let best = [];
for (let round = 0; round < ROUNDS; round++) {
  const times = await (what === "start" ? start() : turn());
  best = times.map((time, index) => Math.min(time, best[index] ?? time));
}
await browser.close();
console.log(best.map((milliseconds) => milliseconds / 1000).join(" "));
