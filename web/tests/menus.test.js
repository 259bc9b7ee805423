// Names in the text, menus, questions and the map.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./fixture.js";
import { hall, pageOf, sample } from "./stories.js";

test("Cloak of Darkness is won through links and menus", async (t) => {
  const player = await open(t, pageOf(sample("cloak")));
  await player.button("log", "west").click();
  assert.deepEqual(await player.page.locator("#log [role=button]").allTextContents(), ["hooks", "east"]);
  await player.menu("velvet cloak");
  await player.item("Put velvet cloak on …").click();
  await player.thing("brass hook").click();
  await player.exit("east").click();
  await player.exit("south").click();
  await player.button("log", "message").click();
  await player.page.keyboard.press("Enter");
  assert.match(await player.reply(), /^examine traced message[^]*a victory[^]*2 out of 2/u);
});

test("a menu has what makes sense, and is the same for a thing with a secret as for one without", async (t) => {
  const player = await open(t, pageOf(hall(`
    flag buried
    verb unearth "Unearth" { syntax "unearth <target>"; secret: true; needs target.buried; report "Up it comes." }
    object chest "chest" in hall { is container, openable, locked; accepts unlock with key }
    object loose "loose slab" in hall { is buried; onPush { say "Click." }; tryExamine "Look away." }
    object firm "firm slab" in hall
    object bell "bell" in hall { menuVerbs: push; command "peal" help "ring it" "Dong."; command "hush" "Secret." }
    object key "key" carried by player { is portable }
    object spoon "spoon" carried by player { is portable }
    object coin "coin" under firm`)));
  const whole = async (/** @type {string} */ name) => {
    await player.menu(name);
    await player.item("More").click();
    return (await player.page.getByRole("menuitem").allTextContents()).map((entry) => entry.replace(name, "it"));
  };
  assert.deepEqual(await player.menu("chest"), ["Examine", "Open", "Unlock", "More"]);
  assert.deepEqual(await player.menu("bell"), ["Examine", "Push", "Peal", "More"]);
  assert.deepEqual(await player.menu("loose slab"), ["Examine", "More"]);
  assert.deepEqual(await whole("key"), await whole("spoon"));
  assert.deepEqual(await whole("firm slab"), await whole("loose slab"));
  await player.item("Push").click();
  assert.equal(await player.reply(), "push loose slab\nClick.");
  assert.equal(await player.page.locator("#status-right").textContent(), "Turn 1");
  assert.equal(await player.thing("coin").count(), 0);
});

test("scenery is listed once the text has named it, or on request", async (t) => {
  const player = await open(t, pageOf(hall(`
    object wall "wall" "One brick is loose." in hall
    object brick "loose brick" in hall { is scenery }
    object moss "moss" in hall { is scenery }`)));
  assert.deepEqual(await player.listed("around"), ["wall", "More"]);
  await player.type("x wall");
  assert.deepEqual(await player.listed("around"), ["loose brick", "wall", "More"]);
  await player.button("around", "More").click();
  assert.deepEqual(await player.listed("around"), ["loose brick", "moss", "wall"]);
});

test("a click reaches the very thing clicked, though others have its name", async (t) => {
  const player = await open(t, pageOf(hall(`
    object shelf "shelf" in hall { is surface }
    object a "jar" "First." in hall
    object b "jar" "Second." in hall
    object c "jar" "Third." on shelf
    object d "Dr. Orr's salt and pepper" "Fourth." in hall`, "input: twoButtons")));
  const replies = [];
  for (const thing of await player.page.locator("#around button", { hasNotText: "shelf" }).all()) {
    await thing.click({ button: "right" });
    replies.push((await player.reply()).split("\n").at(-1));
  }
  assert.deepEqual(replies.sort(), ["First.", "Fourth.", "Second.", "Third."]);
});

test("questions, prompts and commands with slots can be answered by clicking", async (t) => {
  const player = await open(t, pageOf(hall(`
    object red "red ball" in hall { is portable }
    object blue "blue ball" in hall { is portable }
    prompt drink: Menu "Which?" { options: ["Tea", "Cocoa"]; when chosen { say "Number {number}." } }
    command "order drink" help "order" { askPlayer(drink) }
    command "dial <n: Int>" help "dial" { say "Dialled {n}." }`)));
  await player.type("take ball");
  await player.thing("red ball").click();
  assert.match(await player.reply(), /You take the red ball/u);
  await player.button("offers", "Order drink").click();
  await player.button("offers", "Cocoa").click();
  assert.match(await player.reply(), /Number 2/u);
  await player.button("offers", "Dial …").click();
  await player.page.keyboard.type("42\n");
  assert.match(await player.reply(), /Dialled 42/u);
});

test("a conversation is clicked through, and a prompt for any line takes no click for its answer", async (t) => {
  const player = await open(t, pageOf(hall(`
    disable verb eat
    object porter: Actor "porter" in hall {
      topic "the weather" "Wet." { suggested: true }
      topic "the trunk" "Heavy."
    }
    prompt word "Password?" { when answered { say "Not {words}." } }
    command "hail gate" help "call out" { askPlayer(word) }`)));
  await player.menu("porter");
  await player.item("Talk to").click();
  assert.deepEqual(await player.listed("offers"), ["Ask the porter about the weather", "Hail gate"]);
  await player.press("Ask the porter about the weather");
  assert.match(await player.reply(), /Wet\./u);
  await player.menu("porter");
  await player.item("Ask porter about …").click();
  await player.page.keyboard.type("trunk\n");
  assert.match(await player.reply(), /Heavy\./u);
  await player.press("Hail gate");
  assert.equal(await player.page.locator("main").getByRole("button").count(), 0);
  assert.match(await player.type("sesame"), /Not sesame/u);
});

test("the map has only the rooms visited, in their places, and leads back to them", async (t) => {
  const player = await open(t, pageOf(hall(`
    extend hall { exit east <-> den; exit west <-> vault }
    room vault "Vault"
    room den "Den" { exit north <-> loft }
    room loft "Loft"`)));
  await player.type("e", "n");
  await player.press("Map");
  const rooms = player.page.locator("#map .room");
  assert.deepEqual(await rooms.locator("title").allTextContents(), ["Loft", "Den", "Hall"]);
  const [loft, den, first] = await rooms.evaluateAll((all) => all.map((room) => room.getBoundingClientRect().toJSON()));
  assert(loft.y < den.y && loft.x === den.x && first.x < den.x && first.y === den.y);
  await player.button("map", "Hall").press("Enter");
  assert.equal(await player.page.locator("#status-left").textContent(), "Hall");
});

test("where rooms would share a place on the map, each way still lies true and runs under no other room", async (t) => {
  const player = await open(t, pageOf(hall(`
    extend hall { exit east <-> quay; exit northeast <-> lane; exit up <-> loft }
    room quay "Quay" { exit north <-> office }
    room lane "Lane" { exit north <-> yard }
    room office "Office"
    room yard "Yard"
    room loft "Loft"`)));
  await player.type("u", "d", "ne", "n", "s", "sw", "e", "n");
  const survey = async () => {
    await player.press("Map");
    const found = await player.page.locator("#map svg").evaluate((map) => {
      const boxes = [...map.querySelectorAll("rect")].map((box) => ({ box, name: box.previousSibling?.textContent ?? "" }));
      const touched = (/** @type {SVGPathElement} */ path) => {
        const points = Array.from({ length: 101 }, (_, step) => path.getPointAtLength((path.getTotalLength() * step) / 100));
        return boxes.filter(({ box }) => points.some((point) => box.isPointInFill(point))).map(({ name }) => name).sort().join(" ");
      };
      const places = boxes.map(({ box, name }) => [name, { x: box.x.baseVal.value, y: box.y.baseVal.value }]);
      return { joined: [...map.querySelectorAll("path")].map(touched).sort(), places: Object.fromEntries(places) };
    });
    await player.page.keyboard.press("Escape");
    return found;
  };
  const { joined, places } = await survey();
  assert.deepEqual(joined, ["Hall Lane", "Hall Loft", "Hall Quay", "Lane Yard", "Office Quay"]);
  const bearing = (/** @type {string} */ from, /** @type {string} */ to) =>
    ["x", "y"].map((axis) => Math.sign(places[to][axis] - places[from][axis]));
  assert.deepEqual([bearing("Quay", "Office"), bearing("Hall", "Lane"), bearing("Lane", "Yard")], [[0, -1], [1, -1], [0, -1]]);
  await player.type("s", "w", "u");
  assert.deepEqual((await survey()).places, places);
});

test("hints can be had by clicking, in a story that has any", async (t) => {
  const plain = await open(t, pageOf(hall("")));
  assert.deepEqual(await plain.listed("tools"), ["Look", "Wait", "Undo", "Restart"]);
  const player = await open(t, pageOf(hall('hint "Why?" { clue "Because." }\nhint "How?" { clue "Slowly." }', 'about: "A test."')));
  await player.button("tools", "Hint").click();
  await player.button("offers", "How?").click();
  assert.match(await player.reply(), /Slowly/u);
  await player.button("tools", "About").click();
  assert.match(await player.reply(), /A test\./u);
});
