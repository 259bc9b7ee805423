// One browser for a file of tests. A test fails if its page reports an error or asks for anything.
import assert from "node:assert/strict";
import { after } from "node:test";
import { launch, Player } from "./browser.js";
/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions } from "playwright-core" */

export const browser = await launch();
after(() => browser.close());

/**
 * @param {TestContext} t
 * @param {string} url
 * @param {BrowserContextOptions & { prepare?: () => void }} options `prepare` runs in the page before its own code.
 */
export async function open(t, url, { prepare, ...options } = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  page.setDefaultTimeout(15_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    if (!request.isNavigationRequest() && !request.url().startsWith("data:")) faults.push(`requested ${request.url()}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (prepare) await page.addInitScript(prepare);
  const player = new Player(page);
  await player.visit(url);
  return player;
}
