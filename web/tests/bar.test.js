// The verb bar, two buttons, and the item in hand.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PHONE } from "./browser.js";
import { open } from "./fixture.js";
import { advc, folder, hall, pageOf, sample } from "./stories.js";
/** @import { Locator } from "playwright-core" */

const ferry = pageOf(sample("ferry"));

/** Each step is a verb of the bar, a way out, or a thing. */
const WALK = `Push, herring barrel, Pick up, iron key, Use, iron key, blue door, blue door, dented locker, Pick up,
  flask of tea, boat hook, east, north, Give, flask of tea, ferrywoman, Use, boat hook, bell rope, Pull, bell rope`;

/** @type {Record<string, (button: Locator) => Promise<void>>} */
const HANDS = { mouse: (button) => button.click(), touch: (button) => button.tap(), keyboard: (button) => button.press("Enter") };

for (const [hand, press] of Object.entries(HANDS)) {
  test(`the nine-verb sample is won by ${hand} with nothing typed, and its transcript replays`, async (t) => {
    const player = await open(t, ferry, hand === "touch" ? PHONE : {});
    assert.equal((await player.listed("bar")).length, 9);
    for (const step of WALK.split(/,\s+/u)) await press(player.button("bar", step).or(player.thing(step)).or(player.exit(step)));
    assert.match(await player.reply(), /^pull bell rope[^]*a victory[^]*3 out of 3/u);
    await player.press("Saves");
    const transcript = await player.download("Download the transcript");
    assert.match(advc(["test"], folder({ "a.adv": readFileSync(sample("ferry/ferry.adv")), "a.transcript": transcript })), /1 passed/u);
  });
}

test("a picked verb lasts one click, and a right-click only clears it", async (t) => {
  const player = await open(t, ferry);
  const picked = player.page.locator("#bar [aria-pressed=true]");
  await player.button("bar", "Look at").click();
  assert.deepEqual([await picked.textContent(), await player.sentence()], ["Look at", "Look at …"]);
  await player.thing("herring barrel").click();
  assert.match(await player.reply(), /Empty, by the sound/u);
  assert.equal(await picked.count(), 0);
  await player.button("bar", "Pull").click();
  await player.thing("herring barrel").click({ button: "right" });
  assert.equal(await picked.count(), 0);
  assert.match(await player.reply(), /Empty, by the sound/u);
  await player.thing("herring barrel").click({ button: "right" });
  assert.match(await player.reply(), /grinds aside/u);
});

test("pointing lights the default verb: the thing's, the story's, examining, or the first", async (t) => {
  const things = `profile few { bar: take, open, close }
    object box "box" in hall { defaultVerb: open }
    object rock "rock" in hall`;
  for (const [settings, command] of [["defaultVerb: take", "take"], ["", "examine"], ["verbs: open, take, close", "close"]]) {
    const player = await open(t, pageOf(hall(things, `input: few\n${settings}`)));
    await player.thing("box").hover();
    assert.equal(await player.page.locator("#bar .lit").textContent(), "Open");
    await player.thing("rock").press("Shift+Enter");
    assert.match(await player.reply(), new RegExp(`^${command} rock`, "u"));
  }
});

const WORKSHOP = `profile bench { bar: unlock, use, give }
  object chest "chest" in hall { is container, openable, locked; accepts unlock with key }
  object key "iron key" carried by player { is portable }
  object brush "brush" carried by player { is portable; staysInHand: not story.itemsStayInHand }
  object coal "coal" carried by player { is portable; when takenInHand { putAway(); say "Too hot." } }
  object whistle "whistle" carried by player { is portable; when takenInHand { putAway() }; onUse "Peep." }
  object wall "wall" in hall { onUseItem { say "{pickedVerb?.name ?? ""} {inHand?.name ?? ""}." } }
  object tar "tar" in hall { onUseItem { putInHand(item); say "It sticks." } }
  object pit "pit" in hall { onUseItem { putAway(); say "You flinch." } }
  object lever "lever" in hall { onUse { pickVerb(verbs.give); say "Be generous." } }`;

test("an item goes in hand, the sentence forms, and Escape, a right-click or Cancel puts it away", async (t) => {
  const player = await open(t, pageOf(hall(WORKSHOP, "input: bench")));
  const { page } = player;
  const takeKey = async () => {
    await player.button("bar", "Unlock").click();
    await player.thing("iron key").click();
    assert.equal(await player.sentence(), "Unlock … with iron key");
  };
  for (const away of [() => page.keyboard.press("Escape"), () => page.locator("#status").click({ button: "right" }), () => player.press("Cancel")]) {
    await takeKey();
    await away();
    assert.equal(await player.sentence(), "");
  }
  await takeKey();
  await player.reload();
  await player.thing("chest").hover();
  assert.equal(await page.locator("#sentence").textContent(), "Unlock chest with iron key");
  await player.thing("chest").click();
  assert.equal(await player.reply(), "unlock chest with iron key\nYou unlock the chest with the iron key.");
  assert.equal(await page.locator("#status-right").textContent(), "Turn 1");
});

for (const stays of [false, true]) {
  test(`items and handlers override itemsStayInHand: ${stays}`, async (t) => {
    const player = await open(t, pageOf(hall(WORKSHOP, `input: bench; itemsStayInHand: ${stays}`)));
    const use = async (/** @type {string[]} */ ...things) => {
      await player.page.keyboard.press("Escape");
      await player.button("bar", "Use").click();
      for (const thing of things) await player.thing(thing).click();
      return [(await player.reply()).split("\n").at(-1), await player.sentence()];
    };
    assert.deepEqual(await use("iron key", "wall"), ["Use iron key.", stays ? "Use iron key on …" : ""]);
    assert.deepEqual(await use("brush", "wall"), ["Use brush.", stays ? "" : "Use brush on …"]);
    assert.deepEqual(await use("iron key", "tar"), ["It sticks.", "Use iron key on …"]);
    assert.deepEqual(await use("iron key", "pit"), ["You flinch.", ""]);
    assert.deepEqual(await use("coal"), ["Too hot.", ""]);
    assert.deepEqual(await use("whistle"), ["Peep.", ""]);
    assert.deepEqual(await use("lever"), ["Be generous.", "Give …"]);
  });
}

test("with two buttons a tap uses, and a long press examines", async (t) => {
  const player = await open(t, pageOf(hall(WORKSHOP, "input: twoButtons")), PHONE);
  assert.deepEqual(await player.listed("bar"), []);
  await player.thing("iron key").tap();
  await player.thing("chest").tap();
  assert.match(await player.reply(), /You unlock the chest/u);
  const box = await player.thing("wall").boundingBox();
  assert(box);
  const screen = await player.page.context().newCDPSession(player.page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: box.x + 9, y: box.y + 9 }] });
  await player.page.getByText("examine wall").waitFor();
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await player.type("wait");
  assert.deepEqual(await player.page.locator(".command").allTextContents(), ["use iron key on chest", "examine wall", "wait"]);
});
