// Opens a built page in Chromium, and plays it as a person would.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
/** @import { Page } from "playwright-core" */

export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

/** `CHROMIUM` names the browser, if it is not `chromium` on the path. */
export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? onPath;
  assert(executablePath, "Install chromium, or set CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Player {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.input = page.getByRole("textbox", { name: "Command" });
  }

  /** @param {string} url */
  async visit(url) {
    await this.page.goto(url);
    await this.ready();
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** Waits for the prompt, and fails with the page's own words if it will not come. */
  async ready() {
    await this.page.locator("#command:enabled, #log > .notice").waitFor();
    assert(await this.input.isEnabled(), await this.page.locator("#log").innerText());
  }

  /**
   * Types each line, and gives the last reply.
   * @param {string[]} lines
   */
  async type(...lines) {
    for (const line of lines) {
      await this.input.fill(line);
      await this.input.press("Enter");
    }
    return this.reply();
  }

  /**
   * Enters lines from within the page, which is quicker than typing them. Gives the milliseconds that each took to lay out.
   * @param {string[]} lines
   */
  rattle(lines) {
    return this.input.evaluate((/** @type {HTMLInputElement} */ input, all) => all.map((line) => {
      const began = performance.now();
      input.value = line;
      input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
      document.body.getBoundingClientRect();
      return performance.now() - began;
    }), lines);
  }

  /** The last turn as text, with its command first. */
  async reply() {
    return (await this.page.locator("#log .turn").last().locator("p").allTextContents()).join("\n");
  }

  /**
   * A button in a panel, by the panel's id.
   * @param {string} panel
   * @param {string | RegExp} name
   */
  button(panel, name) {
    return this.page.locator(`#${panel}`).getByRole("button", { name, exact: true });
  }

  /** @param {string} name */
  thing(name) {
    return this.page.locator("#around, #carried").getByRole("button", { name, exact: true }).first();
  }

  /** @param {string} way */
  exit(way) {
    return this.button("exits", new RegExp(`^${way}\\b`, "u"));
  }

  /** @param {string} name */
  item(name) {
    return this.page.getByRole("menuitem", { name, exact: true });
  }

  /**
   * Opens a thing's menu, and gives its entries.
   * @param {string} name
   */
  async menu(name) {
    await this.page.locator("#status").click();
    await this.thing(name).click();
    return this.page.getByRole("menuitem").allTextContents();
  }

  /** @param {string} panel */
  listed(panel) {
    return this.page.locator(`#${panel} button`).allTextContents();
  }

  sentence() {
    return this.page.locator("#sentence-read").textContent();
  }

  /** @param {string} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /**
   * Presses a button, and gives the file that it downloads.
   * @param {string} name
   */
  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFile(await file.path());
  }
}
