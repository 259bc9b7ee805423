// The menu of verbs that opens beside a thing.
import { button, byId, element } from "./dom.js";
import { label } from "./labels.js";

/** @typedef {{ text: string, choose: () => void }} MenuEntry */

export class Menu {
  #node = byId("menu");
  /** @type {HTMLElement | null} */
  #anchor = null;

  constructor() {
    this.#node.addEventListener("keydown", (event) => this.#steer(event));
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, ({ target }) => {
        if (!(target instanceof Node && this.#node.contains(target))) this.#hide();
      });
    }
  }

  /**
   * @param {HTMLElement} anchor
   * @param {MenuEntry[]} entries
   * @param {MenuEntry[]} more Those that wait behind "More".
   */
  open(anchor, entries, more) {
    const item = (/** @type {string} */ text, /** @type {() => void} */ press, className = "") =>
      button(text, press, { role: "menuitem", tabindex: -1, class: className });
    const itemFor = (/** @type {MenuEntry} */ { text, choose }) => item(text, () => {
      this.#close();
      choose();
    });
    const items = entries.map(itemFor);
    const showMore = () => {
      const rest = more.toSorted((one, other) => one.text.localeCompare(other.text)).map(itemFor);
      items.at(-1)?.replaceWith(element("div", { role: "group", "aria-label": label("More") }, rest));
      this.#placeBeside(anchor.getBoundingClientRect());
      rest[0].focus();
    };
    if (more.length > 0) items.push(item(label("More"), showMore, "more"));
    if (items.length === 0) return;
    this.#anchor = anchor;
    this.#node.ariaLabel = anchor.textContent;
    this.#node.replaceChildren(...items);
    this.#node.hidden = false;
    this.#placeBeside(anchor.getBoundingClientRect());
    items[0].focus();
  }

  /** @param {DOMRect} anchor */
  #placeBeside(anchor) {
    const { offsetWidth: width, offsetHeight: height, style } = this.#node;
    const margin = 6;
    const fitsBelow = anchor.bottom + height + 2 * margin <= innerHeight;
    style.top = `${Math.max(margin, fitsBelow ? anchor.bottom + margin : anchor.top - height - margin)}px`;
    style.left = `${Math.max(margin, Math.min(anchor.left, innerWidth - width - margin))}px`;
  }

  #items() {
    return [...this.#node.querySelectorAll("button")];
  }

  #hide() {
    this.#node.hidden = true;
  }

  #close() {
    this.#anchor?.focus();
    this.#hide();
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const items = this.#items();
    const at = items.findIndex((item) => item === document.activeElement);
    const next = new Map([["ArrowDown", at + 1], ["ArrowUp", at - 1], ["Home", 0], ["End", -1]]).get(event.key);
    if (next !== undefined) items.at(next % items.length)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") this.#close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
