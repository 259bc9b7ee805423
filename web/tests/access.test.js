// What a screen reader and a keyboard need.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { PHONE } from "./browser.js";
import { open } from "./fixture.js";
import { pageOf, sample } from "./stories.js";

const cloak = pageOf(sample("cloak"));
const ferry = pageOf(sample("ferry"));

/** @param {import("playwright-core").Page} page */
async function audit(page) {
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const { violations, passes } = await page.evaluate("axe.run()");
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html)}`), []);
  assert(passes.some(({ id }) => id === "color-contrast"));
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  for (const [size, screen] of Object.entries({ desktop: {}, phone: PHONE })) {
    test(`axe finds nothing on a ${colorScheme} ${size}`, async (t) => {
      const bar = await open(t, ferry, { ...screen, colorScheme });
      await bar.type("push barrel", "take key", "n", "save one", "@hold key for Use");
      await audit(bar.page);
      for (const dialog of ["Map", "Saves", "Settings"]) {
        await bar.press(dialog);
        await audit(bar.page);
        await bar.page.keyboard.press("Escape");
      }
      const menus = await open(t, cloak, { ...screen, colorScheme });
      await menus.menu("velvet cloak");
      await audit(menus.page);
      await menus.item("More").click();
      await audit(menus.page);
    });
  }
}

test("each reply is added once to a polite live region, and the input keeps the focus", async (t) => {
  const player = await open(t, cloak);
  const log = player.page.getByRole("log");
  assert.equal(await log.getAttribute("aria-live"), "polite");
  const input = await player.input.elementHandle();
  const changes = await log.evaluateHandle((node) => {
    /** @type {(string | undefined)[]} */
    const added = [];
    const note = (/** @type {MutationRecord} */ record) => added.push(record.addedNodes[0]?.firstChild?.textContent ?? undefined);
    new MutationObserver((records) => records.forEach(note)).observe(node, { childList: true, characterData: true, subtree: true });
    return added;
  });
  await player.page.keyboard.type("w\ne\n");
  assert.deepEqual(await changes.jsonValue(), ["w", "e"]);
  assert(await input?.evaluate((node) => node === document.activeElement));
});

test("a menu is worked by keys, with the focus in sight, and gives the focus back", async (t) => {
  const player = await open(t, cloak);
  const { keyboard } = player.page;
  const focused = player.page.locator(":focus");
  for (let tabs = 0; tabs < 12 && await focused.textContent() !== "velvet cloak"; tabs++) await keyboard.press("Shift+Tab");
  assert.equal(await focused.evaluate((node) => getComputedStyle(node).outlineStyle), "solid");
  for (const key of ["Enter", "ArrowUp"]) await keyboard.press(key);
  assert.equal(await focused.textContent(), "More");
  await keyboard.press("Escape");
  assert.equal(await focused.textContent(), "velvet cloak");
  for (const key of ["Space", "Enter"]) await keyboard.press(key);
  assert.match(await player.reply(), /So black/u);
  await keyboard.type("w\n");
  assert.match(await player.reply(), /Cloakroom/u);
});

test("the largest text on the smallest phone leaves a third of the screen for the story", async (t) => {
  const player = await open(t, ferry, { ...PHONE, viewport: { width: 320, height: 600 } });
  await player.type("push barrel", "take key");
  await player.press("Settings");
  await player.page.getByLabel("Text size").fill("160");
  await player.page.keyboard.press("Escape");
  const log = await player.page.getByRole("log").boundingBox();
  assert(log && log.height > 200, `it has ${log?.height}`);
  await audit(player.page);
});
