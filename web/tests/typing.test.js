// Reading and typing.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { PHONE, Player } from "./browser.js";
import { browser, open } from "./fixture.js";
import { folder, hall, pageOf, sample } from "./stories.js";

const cloak = pageOf(sample("cloak"));

test("Cloak of Darkness is won by typing, offline", async (t) => {
  const player = await open(t, cloak, { offline: true });
  assert.match(await player.reply(), /The rain has chased you/u);
  await player.page.keyboard.type("w\n");
  assert.equal(await player.page.locator("#status").textContent(), "Cloakroom Score 0, turn 1");
  assert.match(await player.type("hang cloak on hook", "e", "s", "read message"), /THE HOUSE IS YOURS[^]*a victory/u);
  await player.button("offers", "Restart").click();
  assert.match(await player.reply(), /The rain has chased you/u);
});

test("the arrows go through the history, and back to the draft", async (t) => {
  const player = await open(t, cloak);
  await player.type("look", "i");
  await player.input.fill("x cl");
  const seen = [];
  for (const key of ["ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown", "ArrowDown"]) {
    await player.input.press(key);
    seen.push(await player.input.inputValue());
  }
  assert.deepEqual(seen, ["i", "look", "look", "i", "x cl"]);
});

test("markup in a title, a name, a text, a style sheet or a command stays text", async (t) => {
  const markup = "</title></script><!--<script><img src=x onerror=alert(1)>&amp;";
  const player = await open(t, pageOf(folder({
    "story.adv": `story "${markup}" { start: hall; author: "\\"><b>"; styleSheet: "look.css" }
      room hall "${markup}" { description: "${markup}" }
      object odd "<b>odd</b> thing" in hall { is portable }`,
    "look.css": "/* </style></script><b> */ :root { --accent: rgb(1, 2, 3) }",
  })));
  const { page } = player;
  assert.equal(await page.title(), markup);
  assert.equal(await page.locator("meta[name=author]").getAttribute("content"), '"><b>');
  assert((await player.reply()).includes(markup));
  assert((await player.type(markup)).startsWith(markup));
  await player.menu("<b>odd</b> thing");
  await player.item("Take").click();
  assert.match(await player.reply(), /You take the <b>odd<\/b> thing/u);
  await player.press("Map");
  assert.equal(await page.locator("img, b").count(), 0);
  assert.equal(await page.locator("#map .here rect").evaluate((box) => getComputedStyle(box).fill), "rgb(1, 2, 3)");
});

test("it plays from a static host, in a frame that is refused storage", async (t) => {
  const pages = new Map([
    ["/", '<link rel="icon" href="data:,"><iframe sandbox="allow-scripts" src="/cloak" width="600" height="500"></iframe>'],
    ["/cloak", readFileSync(new URL(cloak), "utf8")],
  ]);
  const server = createServer((request, response) => response.setHeader("Content-Type", "text/html").end(pages.get(request.url ?? "")));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const { page } = await open(t, `http://127.0.0.1:${port}/cloak`);
  await page.goto(`http://127.0.0.1:${port}/`);
  const frame = page.frameLocator("iframe");
  const input = frame.getByRole("textbox", { name: "Command" });
  await input.fill("w");
  await input.press("Enter");
  await frame.getByText("this browser refuses storage. You can play on").waitFor();
  await input.fill("save");
  await input.press("Enter");
  await frame.getByText("The game was not saved: this browser refuses storage.").waitFor();
  assert.equal(await frame.locator("#status-left").textContent(), "Cloakroom");
});

test("pictures and sounds take the place of their captions, and labels can be translated", async (t) => {
  const silence = Buffer.from("RIFF&\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0@\x1f\0\0\x01\0\b\0data\x02\0\0\0\x80\x80", "latin1");
  const player = await open(t, pageOf(folder({
    "story.adv": `story "Test" { start: hall; language: "fr"; pageLabels: ["Saves": "Parties"] }
      room hall "Hall" { description: "Before. {shown view} After." }
      picture view "view.svg" { alt: "A <red> square." }
      sound gong "gong.wav" { alt: "A gong." }
      command "strike" { say shown(gong) }`,
    "view.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30"/>',
    "gong.wav": silence,
  })));
  const { page } = player;
  assert.equal(await page.getByAltText("A <red> square.").evaluate((img) => img instanceof HTMLImageElement && img.naturalWidth), 30);
  assert.match(await player.reply(), /Before\. After\./u);
  assert.equal(await player.type("strike"), "strike\nA gong.");
  await page.waitForFunction(() => document.querySelector("audio")?.ended);
  assert.equal(await page.locator("html").getAttribute("lang"), "fr");
  assert.equal(await page.locator("#open-saves").textContent(), "Parties");
});

test("a fault takes the turn back, and play goes on", async (t) => {
  const player = await open(t, pageOf(hall('fn dive(n: Int) -> Int = dive(n + 1) + 1\ncommand "dive" { say "{dive(0)}" }')));
  assert.match(await player.type("dive"), /has been taken back/u);
  assert.match(await player.type("look"), /Bare\./u);
});

test("a long game keeps only its last turns on the page, and all of them in the transcript", async (t) => {
  const player = await open(t, cloak);
  await player.rattle(Array(250).fill("wait"));
  assert.equal(await player.page.locator("#log .turn").count(), 100);
  await player.press("Saves");
  assert.equal(String(await player.download("Download the transcript")).split("\n>wait\n").length, 251);
});

test("the panels make way for a phone's keyboard", async (t) => {
  const player = await open(t, cloak, PHONE);
  await player.input.tap();
  assert(await player.exit("west").isVisible());
  await player.page.setViewportSize({ ...PHONE.viewport, height: 420 });
  assert(await player.exit("west").isHidden());
  await player.page.locator("#status").tap();
  assert(await player.exit("west").isVisible());
});

test("a module that cannot read the image is said to be stale", async (t) => {
  const page = new URL(pageOf(hall("")));
  writeFileSync(page, readFileSync(page, "utf8").replace(/"image":\{"digits":"[^"]*","length":\d+\}(.*"script":(\{"digits":"[^"]*","length":\d+\}))/u, '"image":$2$1'));
  const player = new Player(await browser.newPage());
  t.after(() => player.page.close());
  await assert.rejects(player.visit(page.href), /could not start.*stale.*Run web\/rebuild/u);
});
