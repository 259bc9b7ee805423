// The rows of buttons around the text: exits, things, choices and the verb bar.
import { button, byId, element } from "./dom.js";
import { label } from "./labels.js";

/** @type {Map<string, string>} */
const panelContents = new Map();

/**
 * Redraws a panel if what it shows has changed, and keeps the keyboard's place in it.
 * @template Item
 * @param {string} id
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 */
function fillPanel(id, items, draw) {
  const contents = JSON.stringify(items);
  if (panelContents.get(id) === contents) return;
  panelContents.set(id, contents);
  const panel = byId(id);
  const focused = [...panel.children].findIndex((node) => node === document.activeElement);
  const nodes = items.map(draw);
  panel.replaceChildren(...nodes);
  if (focused >= 0) (nodes[focused] ?? nodes.at(-1) ?? byId("log")).focus();
}

/**
 * @param {PageView} view
 * @param {Set<Entity>} named The things that the text has named.
 * @param {(button: Button) => void} press
 * @param {() => void} listAll
 */
export function showPanels(view, named, press, listAll) {
  fillPanel("exits", view.exits, ({ name, beyond }) =>
    element("button", { "data-exit": name }, beyond ? [name, element("small", {}, [` · ${beyond}`])] : [name]));
  const listed = view.things.filter((sight) => !sight.background || named.has(sight.thing));
  const entries = (/** @type {boolean} */ isCarried) => listed.filter((sight) => sight.carried === isCarried)
    .map(({ thing, label: text }) => ({ thing, text, held: thing === view.inHand }));
  const draw = (/** @type {{ thing: Entity, text: string, held: boolean }} */ { thing, text, held }) =>
    element("button", { "data-thing": thing, class: held ? "in-hand" : "" }, [text]);
  // Whatever the text has not named must still be within reach of a player who never types.
  const more = listed.length < view.things.length ? [null] : [];
  fillPanel("around", [...entries(false), ...more], (entry) => (entry ? draw(entry) : button(label("More"), listAll, { class: "more" })));
  fillPanel("carried", entries(true), draw);
  for (const id of /** @type {const} */ (["offers", "tools"])) {
    fillPanel(id, view[id], (offer) => button(offer.attempt ? label(offer.label) : offer.label, () => press(offer)));
  }
}

/**
 * @param {BarVerb[]} bar
 * @param {PageView} view
 * @param {(verb: BarVerb, wasPicked: boolean) => void} press
 */
export function showBar(bar, { picked, clickable }, press) {
  fillPanel("bar", bar.map((verb) => ({ verb, down: verb.verb === picked })), ({ verb, down }) =>
    button(verb.label, () => press(verb, down), { "data-verb": verb.verb, "aria-pressed": String(down) }));
  for (const node of byId("bar").querySelectorAll("button")) node.disabled = !clickable;
}

/** @param {Entity | null} verb */
export function lightVerb(verb) {
  for (const node of byId("bar").querySelectorAll("button")) node.classList.toggle("lit", node.dataset.verb === String(verb));
}
