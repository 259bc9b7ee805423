// The story so far. Each turn is added in one step, so that a screen reader reads it once.
import { byId, element, inputById } from "./dom.js";
/** @import { Mentions } from "./mentions.js" */

/** Older turns leave the page, so that a turn costs the same however long the game. The transcript has them. */
const SHOWN_TURNS = 100;

export class Log {
  #node = byId("log");
  /** @type {HTMLElement[]} */
  #links = [];
  /** @type {Entity | null} */
  #room = null;
  #files;

  /** @param {Record<string, string>} files */
  constructor(files) {
    this.#files = files;
    // A picture has no height until it has loaded.
    this.#node.addEventListener("load", () => this.scroll(), true);
    byId("size").addEventListener("change", () => this.scroll());
  }

  /**
   * @param {Turn} turn
   * @param {Mentions} mentions
   * @param {"opening" | "earlier" | "latest"} age
   */
  add({ line, paragraphs }, mentions, age) {
    if (line === null && paragraphs.length === 0) return;
    for (const link of this.#links) link.tabIndex = -1;
    const shown = paragraphs.map((spans) => element("p", {}, spans.map((span) => this.#span(span, mentions))));
    const echo = line === null ? [] : [element("p", { class: "command" }, [line])];
    const turn = element("div", { class: age === "opening" ? "turn opening" : "turn" }, [...echo, ...shown]);
    if (age === "earlier") turn.ariaLive = "off";
    this.#node.append(turn);
    while (this.#node.childElementCount > SHOWN_TURNS) this.#node.firstElementChild?.remove();
    this.#links = this.#links.filter((link) => link.isConnected);
    // A browser refuses to play before the player's first key or click, and the controls are there for that.
    if (age !== "earlier" && inputById("sound").value === "on") {
      for (const audio of turn.querySelectorAll("audio")) audio.play().catch(() => {});
    }
  }

  /**
   * Says something that is the page's, and not the story's.
   * @param {string} text
   */
  notice(text) {
    this.#node.append(element("div", {}, [element("p", { class: "notice" }, [text])]));
    this.#node.scrollTop = this.#node.scrollHeight;
  }

  /**
   * Turns the names of whatever has gone from view back into plain text.
   * @param {PageView} view
   */
  retire(view) {
    const things = new Set(view.things.map((sight) => String(sight.thing)));
    const exits = new Set(view.room === this.#room ? view.exits.map((exit) => exit.name) : []);
    this.#room = view.room;
    this.#links = this.#links.filter((link) => {
      const { thing, exit } = link.dataset;
      if (thing === undefined ? exits.has(exit ?? "") : things.has(thing)) return true;
      if (link === document.activeElement) this.#node.focus();
      for (const name of link.getAttributeNames()) link.removeAttribute(name);
      return false;
    });
  }

  /** Shows the end, or the start of the last turn if it is too long to show whole. */
  scroll() {
    const last = this.#node.lastElementChild;
    if (last instanceof HTMLElement) this.#node.scrollTop = last.matches(".opening") ? 0 : last.offsetTop - 12;
  }

  /**
   * @param {Span} span
   * @param {Mentions} mentions
   */
  #span({ text, styles }, mentions) {
    const node = element("span", styles.length > 0 ? { class: styles.join(" ") } : {});
    let done = 0;
    for (const mention of styles.includes("heading") ? [] : mentions.find(text)) {
      const { start, end, file } = mention;
      node.append(text.slice(done, start), file ? this.#medium(file) : this.#link(text.slice(start, end), mention));
      done = file && /\s/u.test(text.charAt(end)) ? end + 1 : end;
    }
    node.append(text.slice(done));
    return node;
  }

  /**
   * @param {string} text
   * @param {Mention} mention
   */
  #link(text, { sight, exit }) {
    // A button element would not wrap with its line.
    const link = element("span", { class: "mention", role: "button", tabindex: 0 }, [text]);
    if (sight) link.dataset.thing = String(sight.thing);
    if (exit) link.dataset.exit = exit.name;
    this.#links.push(link);
    return link;
  }

  /** @param {PageFile} file */
  #medium({ file, alt, isSound }) {
    const src = this.#files[file];
    if (!isSound) return element("img", { src, alt });
    return element("span", { class: "sound" }, [alt, element("audio", { src, controls: "", "aria-label": alt })]);
  }
}
