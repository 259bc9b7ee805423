// Keeps the game in progress, so that it resumes after a reload.
import { fromBase64, toBase64 } from "./bytes.js";
import { label, reasonFor } from "./labels.js";
/** @import { Session } from "./session.js" */

/** Storage is slow, so it is written after a pause, and when the page is hidden. */
const PAUSE_MS = 100;
const KEPT_TURNS = 30;
const KEPT_COMMANDS = 100;
/** A browser gives one site about five million characters in all. */
const KEPT_TRANSCRIPT = 500_000;

export class Autosave {
  /** @type {Turn[]} */
  recent = [];
  /** @type {(() => Kept) | null} */
  #unwritten = null;
  /** The save that this page last read or wrote. Any other is another tab's. */
  #known = "";
  #timer = 0;
  #failing = false;
  #session;
  #warn;

  /**
   * @param {Session} session
   * @param {(text: string) => void} warn
   */
  constructor(session, warn) {
    this.#session = session;
    this.#warn = warn;
    addEventListener("pagehide", () => this.#write());
    document.addEventListener("visibilitychange", () => this.#write());
  }

  read() {
    /** @type {Kept | null} */
    const kept = this.#session.shelf.read("game");
    this.#known = kept?.save ?? "";
    return kept;
  }

  /**
   * Puts in a slot a game that is about to be written over.
   * @param {string} name
   * @param {Uint8Array} save
   */
  setAside(name, save) {
    try {
      this.#session.shelf.putSlot(name, save, "");
    } catch (error) {
      this.#warn(`${label("The game was not saved")}: ${reasonFor(error)}.`);
    }
  }

  /**
   * Notes the game as it stands after a turn.
   * @param {Turn} turn
   * @param {string[]} typed
   */
  note(turn, typed) {
    const { machine, transcript } = this.#session;
    const recent = [...this.recent.slice(1 - KEPT_TURNS), turn];
    this.recent = recent;
    // The moment before a sad end is the one worth coming back to.
    if (machine.status().ending === "lost") return;
    const save = machine.save();
    this.#unwritten = () => ({
      save: toBase64(save),
      transcript: transcript.slice(-KEPT_TRANSCRIPT),
      recent,
      typed: typed.slice(-KEPT_COMMANDS),
    });
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#write(), PAUSE_MS);
  }

  /** Reports only the first of a run of failures. */
  #write() {
    const unwritten = this.#unwritten;
    if (!unwritten) return;
    this.#unwritten = null;
    try {
      const [known, stored, kept] = [this.#known, this.read()?.save, unwritten()];
      if (stored && stored !== known) this.setAside(label("from another tab"), fromBase64(stored));
      this.#session.shelf.write("game", kept);
      this.#known = kept.save;
      this.#failing = false;
    } catch (error) {
      const advice = label("You can play on, and download the game from Saves.");
      if (!this.#failing) this.#warn(`${label("This game will not outlast the page")}: ${reasonFor(error)}. ${advice}`);
      this.#failing = true;
    }
  }
}
