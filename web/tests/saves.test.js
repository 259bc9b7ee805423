// Reloading, slots, files and storage that fails.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Player } from "./browser.js";
import { open } from "./fixture.js";
import { advc, folder, hall, pageOf, sample } from "./stories.js";

const cloak = pageOf(sample("cloak"));

/**
 * @param {Player} player
 * @param {Buffer} buffer
 */
async function upload(player, buffer) {
  const [chooser] = await Promise.all([player.page.waitForEvent("filechooser"), player.press("Upload a save")]);
  await chooser.setFiles({ name: "any.advs", mimeType: "application/octet-stream", buffer });
}

test("a reload resumes the game, with its text, history, transcript and settings", async (t) => {
  const player = await open(t, cloak);
  const { page } = player;
  await player.press("Settings");
  await page.getByLabel("Text size").fill("150");
  await page.getByLabel("Colours").selectOption("dark");
  await page.keyboard.press("Escape");
  await player.type("w", "hang cloak on hook");
  await player.reload();
  await player.reload();
  assert.match(await player.reply(), /^Cloakroom[^]*On the brass hook is a velvet cloak/u);
  assert.equal(await page.getByText("You put the velvet cloak on the brass hook.").count(), 1);
  assert.equal(await page.locator("#log").evaluate((log) => getComputedStyle(log).fontSize), "28.8px");
  assert.equal(await page.locator("html").evaluate((root) => getComputedStyle(root).colorScheme), "dark");
  await player.input.press("ArrowUp");
  assert.equal(await player.input.inputValue(), "hang cloak on hook");
  assert.match(await player.type("e", "s", "read message"), /a victory/u);
  await player.press("Saves");
  const transcript = await player.download("Download the transcript");
  const replay = folder({ "cloak.adv": readFileSync(sample("cloak/cloak.adv")), "played.transcript": transcript });
  assert.match(advc(["test"], replay), /1 passed/u);
});

test("a reload after a defeat goes back to the moment before it", async (t) => {
  const player = await open(t, pageOf(hall('command "leap" { lose("Splat.") }')));
  await player.type("wait", "leap");
  await player.reload();
  assert.match(await player.reply(), /Bare\./u);
  assert.equal(await player.page.locator("#status-right").textContent(), "Turn 1");
});

test("UNDO takes back a restore from the dialog, and no more", async (t) => {
  const player = await open(t, cloak);
  await player.type("save early", "w", "hang cloak on hook", "e");
  await player.press("Saves");
  await player.press("Restore early");
  assert.match(await player.type("undo"), /Undone: Restore/u);
  assert.match(await player.page.locator("#status-right").innerText(), /turn 3/u);
});

test("the Restart button and a second tab keep the game that they replace", async (t) => {
  const player = await open(t, cloak);
  const other = new Player(await player.page.context().newPage());
  await other.visit(player.page.url());
  await player.type("w", "hang cloak on hook");
  await player.press("Restart");
  await player.type("s");
  await player.reload();
  await other.type("look");
  await other.reload();
  assert.match(await other.type("restore from another tab"), /Darkness|dark/u);
  assert.match(await other.type("restore before restarting"), /On the brass hook/u);
});

test("a save moves from the page to the terminal, and back", async (t) => {
  const player = await open(t, cloak);
  await player.type("w", "hang cloak on hook");
  await player.press("Saves");
  const terminal = folder({ "page.advs": await player.download("Download this game") });
  assert.match(advc(["play", sample("cloak")], terminal, ["restore page", "e", "s", "save back"]), /sawdust/u);
  await upload(player, readFileSync(join(terminal, "back.advs")));
  await player.page.locator("#status-left", { hasText: "Bar" }).waitFor();
  assert.match(await player.type("read message"), /a victory[^]*2 out of 2/u);
});

test("a file that is not this story's save is refused, and the game is as it was", async (t) => {
  const player = await open(t, cloak);
  const other = hall("");
  advc(["play"], other, ["save other"]);
  const foreign = readFileSync(join(other, "other.advs"));
  await player.type("w");
  await player.press("Saves");
  for (const [file, reason] of /** @type {const} */ ([
    [Buffer.from("hello"), "not a saved game"], [foreign, "another story"], [foreign.subarray(0, -3), "damaged"],
  ])) {
    await upload(player, file);
    await player.page.locator("#saves-note", { hasText: reason }).waitFor();
  }
  await player.press("Close");
  assert.match(await player.type("look"), /Cloakroom/u);
});

test("typed saves and the dialog share their slots", async (t) => {
  const player = await open(t, cloak);
  await player.type("save start", "w");
  await player.press("Saves");
  await player.page.getByLabel("Name").fill("hooks");
  await player.press("Save");
  await player.press("Restore start");
  assert.match(await player.reply(), /^Foyer/u);
  await player.reload();
  assert.match(await player.type("restore"), /hooks and start/u);
  assert.match(await player.type("restore hooks"), /Cloakroom/u);
  await player.press("Saves");
  await player.press("Delete hooks");
  await player.press("Really delete hooks");
  await player.press("Close");
  assert.match(await player.type("restore hooks"), /was not found/u);
});

test("when storage is full the game says so once, and plays on", async (t) => {
  const prepare = () => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`${size}`, "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  };
  const player = await open(t, cloak, { prepare });
  const warning = player.page.getByText("storage is full. You can play on");
  await player.type("w");
  await warning.waitFor();
  assert.match(await player.type("save"), /not saved: this browser's storage is full/u);
  assert.match(await player.type("e"), /Foyer/u);
  await player.page.evaluate(() => dispatchEvent(new Event("pagehide")));
  assert.equal(await warning.count(), 1);
});

test("a kept game that cannot be resumed is set aside in a slot", async (t) => {
  const player = await open(t, cloak);
  await player.type("w");
  // Not in `prepare`: Chromium may give a file an empty storage if it is asked for before the page has begun to load.
  await player.page.evaluate(() => {
    dispatchEvent(new Event("pagehide"));
    for (const key of Object.keys(localStorage)) localStorage.setItem(key, localStorage[key].replace(/("save":".{40})./u, "$1/"));
  });
  await player.reload();
  assert.match(await player.page.locator(".notice").innerText(), /could not be resumed: the save is damaged/u);
  assert.match(await player.reply(), /The rain has chased you/u);
  assert.match(await player.type("restore"), /not resumed/u);
});
