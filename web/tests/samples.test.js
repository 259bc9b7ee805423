// Every test of every sample gives the same text in WebAssembly as in the terminal.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { open } from "./fixture.js";
import { advc, folder, pageOf, sample } from "./stories.js";

const SEED = "7";

/**
 * The commands of each test in a .regtest or .transcript file, as far as QUIT, which ends only a terminal.
 * @param {string} path
 */
function walksIn(path) {
  const sections = readFileSync(path, "utf8").split(path.endsWith(".regtest") ? /^\* (?=\S)/mu : /\0/u);
  const byName = new Map(sections.map((section) => [section.split("\n")[0].trim(), section]));
  /** @type {(section: string) => string[]} */
  const commands = (section) => [...section.matchAll(/^>(\{include\})? *(.*)$/gmu)]
    .flatMap(([, include, rest]) => (include ? commands(byName.get(rest.trim()) ?? "") : [rest.trim()]));
  const untilQuit = (/** @type {string[]} */ walk) => walk.slice(0, [...walk, "quit"].indexOf("quit"));
  return sections.map(commands).map(untilQuit).filter((walk) => walk.length > 0);
}

/** @param {string} text */
function replies(text) {
  return text.split("\n>").map((reply) => reply.trim());
}

const files = readdirSync(sample("."), { recursive: true, encoding: "utf8" }).map(sample);
const stories = new Set(files.filter((path) => path.endsWith(".adv")).map(dirname));

for (const story of [...stories].filter((path) => !stories.has(dirname(path)))) {
  test(`${basename(story)} reads the same`, async (t) => {
    const tests = files.filter((path) => path.startsWith(join(story, "/")) && /\.(regtest|transcript)$/u.test(path));
    const walks = tests.flatMap(walksIn);
    assert(walks.length > 0);
    const image = join(folder(), `${basename(story)}.advi`);
    advc(["build", story, "-o", image], story);
    const player = await open(t, `${pageOf(story)}#seed=${SEED}`, { prepare: () => localStorage.clear() });
    for (const walk of walks) {
      await player.rattle(walk);
      await player.press("Saves");
      const transcript = String(await player.download("Download the transcript"));
      const terminal = advc(["play", image, "--seed", SEED, "--echo"], folder(), walk);
      assert.deepEqual(replies(`${transcript}\n>`), replies(`${transcript.slice(0, transcript.indexOf("\n\n"))}\n\n${terminal}`));
      await player.reload();
    }
  });
}
