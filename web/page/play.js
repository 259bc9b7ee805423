// One turn after another: sends a line, and brings the whole page up to date.
import { Autosave } from "./autosave.js";
import { fromBase64 } from "./bytes.js";
import { Clicks } from "./clicks.js";
import { byId } from "./dom.js";
import { label, reasonFor } from "./labels.js";
import { Log } from "./log.js";
import { Mentions } from "./mentions.js";
import { Prompt } from "./prompt.js";
import { SavesDialog } from "./saves.js";
/** @import { Session } from "./session.js" */

/** @type {PageView} */
const NOTHING_IN_VIEW = {
  room: -1, clickable: false, things: [], exits: [], offers: [], tools: [], picked: null, pickedLabel: "",
  inHand: null, sentence: null,
};

export class Play {
  view = NOTHING_IN_VIEW;
  /** The things that the text has named, and so may be listed though they are scenery. */
  named = /** @type {Set<Entity>} */ (new Set());
  prompt = new Prompt((line) => this.enter(line));
  #session;
  #log;
  #autosave;
  #clicks;

  /**
   * @param {Session} session
   * @param {PageSetup} setup
   * @param {Record<string, string>} files
   */
  constructor(session, setup, files) {
    this.machine = session.machine;
    this.setup = setup;
    this.#session = session;
    this.#log = new Log(files);
    this.#autosave = new Autosave(session, (text) => this.#log.notice(text));
    this.#clicks = new Clicks(this);
    addEventListener("error", ({ error }) => this.#log.notice(`${label("The page went wrong")}: ${reasonFor(error)}`));
    new SavesDialog(session, (save) => this.#finishTurn({ line: null, paragraphs: session.restore(save) }));
  }

  /** Resumes the game that was kept, or else starts one. */
  begin() {
    const kept = this.#autosave.read();
    if (!kept || !this.#resume(kept)) {
      const opening = { line: null, paragraphs: this.#session.start() };
      this.#autosave.recent = [opening];
      this.#show(opening, kept ? "latest" : "opening");
    }
    this.prompt.open();
  }

  /**
   * @param {string} line
   * @param {boolean} echoed
   */
  enter(line, echoed = true) {
    this.#finishTurn({ line: echoed ? line : null, paragraphs: this.#session.input(line) });
  }

  /** @param {Kept} kept */
  #resume({ save, transcript, recent, typed }) {
    let paragraphs;
    try {
      paragraphs = this.#session.resume(fromBase64(save));
    } catch (error) {
      this.#log.notice(`${label("The last game could not be resumed")}: ${reasonFor(error)}.`);
      this.#autosave.setAside(label("not resumed"), fromBase64(save));
      return false;
    }
    this.#session.transcript = transcript;
    this.#autosave.recent = recent;
    this.prompt.typed = typed;
    const media = new Mentions(NOTHING_IN_VIEW, this.setup.media);
    for (const turn of recent) this.#log.add(turn, media, "earlier");
    this.#log.notice(label("The game goes on from where you left it."));
    this.#show({ line: null, paragraphs }, "latest");
    return true;
  }

  /** Keeps the game as it stands, since UNDO does not outlast a reload. */
  keepBeforeRestart() {
    this.#autosave.setAside(label("before restarting"), this.machine.save());
  }

  /** @param {Turn} turn */
  #finishTurn(turn) {
    this.#show(turn, "latest");
    this.#autosave.note(turn, this.prompt.typed);
  }

  /**
   * @param {Turn} turn
   * @param {"opening" | "latest"} age
   */
  #show(turn, age) {
    const { machine } = this;
    const { left, right } = machine.status();
    byId("status-left").textContent = left;
    byId("status-right").textContent = right;
    // A story can go wrong in a name or an exit's test. Its text must still be shown, and typing still work.
    try {
      this.view = machine.ask("pageView");
    } catch (error) {
      console.error(error);
      this.view = NOTHING_IN_VIEW;
    }
    const mentions = new Mentions(this.view, this.setup.media.length > 0 ? machine.ask("pageMedia") : []);
    this.#log.retire(this.view);
    this.#log.add(turn, mentions, age);
    for (const thing of mentions.named) this.named.add(thing);
    this.#clicks.show();
    this.#log.scroll();
  }
}
