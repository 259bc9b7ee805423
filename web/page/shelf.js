// What the browser keeps for one story: saves in slots, the game in progress, and settings.
import { fromBase64, toBase64 } from "./bytes.js";
import { label } from "./labels.js";

export class Shelf {
  #prefix;

  /** @param {string} identity */
  constructor(identity) {
    this.#prefix = `advc/${encodeURIComponent(identity)}/`;
  }

  /**
   * Gives `null` if there is nothing that can be read.
   * @param {string} key
   */
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(this.#prefix + key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * Throws an error that says why, if the browser will not keep it.
   * @param {string} key
   * @param {unknown} value
   */
  write(key, value) {
    try {
      localStorage.setItem(this.#prefix + key, JSON.stringify(value));
    } catch (cause) {
      const full = cause instanceof DOMException && cause.name === "QuotaExceededError";
      throw new Error(label(full ? "this browser's storage is full" : "this browser refuses storage"), { cause });
    }
  }

  /**
   * @param {string} name
   * @param {Uint8Array} save
   * @param {string} place
   */
  putSlot(name, save, place) {
    this.write(`slot/${name}`, { name, place, time: Date.now(), save: toBase64(save) });
  }

  /** @param {string} name */
  slot(name) {
    /** @type {Slot | null} */
    const slot = this.read(`slot/${name}`);
    return slot && fromBase64(slot.save);
  }

  /** @param {string} name */
  removeSlot(name) {
    localStorage.removeItem(`${this.#prefix}slot/${name}`);
  }

  /** @returns {Slot[]} */
  slots() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${this.#prefix}slot/`));
      return keys.sort().flatMap((key) => this.read(key.slice(this.#prefix.length)) ?? []);
    } catch {
      return [];
    }
  }
}
