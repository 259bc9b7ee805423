// The one input, and its history.
import { inputById } from "./dom.js";

export class Prompt {
  /** @type {string[]} */
  typed = [];
  #input = inputById("command");
  /** How far back in the history the input is, and what it held before it went there. */
  #back = 0;
  #draft = "";

  /** @param {(line: string) => void} enter */
  constructor(enter) {
    this.#input.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter") enter(this.#take());
      else if (event.key === "ArrowUp") this.#recall(1);
      else if (event.key === "ArrowDown") this.#recall(-1);
      else return;
      event.preventDefault();
    });
    document.addEventListener("keydown", (event) => {
      const isLetter = /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
      if (isLetter && !document.querySelector("dialog[open]")) this.#input.focus();
    });
  }

  open() {
    this.#input.disabled = false;
    // Focus would raise a phone's keyboard over the opening text, or scroll the page that holds this one.
    if (matchMedia("(pointer: coarse)").matches || window.top !== window) return;
    this.#input.focus();
  }

  /**
   * Begins a command for the player to finish.
   * @param {string} line
   * @param {number} gap The place of the character that typing is to replace.
   */
  begin(line, gap) {
    this.#input.value = line;
    this.#input.focus();
    this.#input.setSelectionRange(gap, gap + 1);
  }

  #take() {
    const line = this.#input.value.trim();
    if (line !== "" && line !== this.typed.at(-1)) this.typed.push(line);
    this.#input.value = "";
    this.#back = 0;
    return line;
  }

  /** @param {number} step */
  #recall(step) {
    if (this.#back === 0) this.#draft = this.#input.value;
    this.#back = Math.min(Math.max(this.#back + step, 0), this.typed.length);
    this.#input.value = this.#back === 0 ? this.#draft : this.typed[this.typed.length - this.#back];
  }
}
