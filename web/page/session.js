// A game and the host that carries out its requests, taken a whole command at a time.
import { download } from "./dom.js";
import { label, reasonFor } from "./labels.js";
/** @import { Machine } from "./machine.js" */
/** @import { Shelf } from "./shelf.js" */

/** Chained commands may make several requests, but a story may not make them for ever. */
const MOST_REQUESTS = 32;

/** @param {Paragraph[]} paragraphs */
export function plainText(paragraphs) {
  return paragraphs.map((spans) => spans.map((span) => span.text).join("")).join("\n\n");
}

export class Session {
  /** Everything so far, in the form that `advc test` replays. */
  transcript;
  #transcribing = false;

  /**
   * @param {Machine} machine
   * @param {Shelf} shelf
   * @param {string} name
   * @param {number} seed
   */
  constructor(machine, shelf, name, seed) {
    this.machine = machine;
    this.shelf = shelf;
    this.name = name;
    this.transcript = `# seed: ${seed}\n# name: ${name}\n`;
  }

  start() {
    return this.#record("", this.#serve(this.machine.tell({ start: {} })));
  }

  /**
   * Throws, and changes nothing, if the save is refused.
   * @param {Uint8Array} save
   */
  resume(save) {
    return this.#serve(this.machine.tell({ resume: {} }, save));
  }

  /**
   * The same in the middle of a game, as a step that UNDO takes back.
   * @param {Uint8Array} save
   */
  restore(save) {
    return this.#serve(this.machine.tell({ restore: { deed: label("Restore") } }, save));
  }

  /** @param {string} line */
  input(line) {
    return this.#record(`>${line}\n`, this.#serve(this.machine.tell({ input: { line } })));
  }

  /**
   * Keeps a save under a name as the player gave it, and gives the slot's own.
   * @param {string} given
   * @param {Uint8Array} save
   */
  keepSlot(given, save) {
    const { left, right } = this.machine.status();
    const name = this.#slotName(given);
    this.shelf.putSlot(name, save, [left, right].filter(Boolean).join(" · "));
    return name;
  }

  downloadTranscript() {
    download(`${this.name}.txt`, this.transcript);
  }

  /** @param {string} given */
  #slotName(given) {
    return given.trim().replace(/\.advs$/iu, "") || this.name;
  }

  /**
   * @param {string} heading
   * @param {Paragraph[]} paragraphs
   */
  #record(heading, paragraphs) {
    this.transcript += `\n${heading}${plainText(paragraphs).replace(/^>/gmu, " >")}\n`;
    return paragraphs;
  }

  /** @param {Reply} first */
  #serve(first) {
    let reply = first;
    let paragraphs = first.paragraphs;
    for (let served = 0; served < MOST_REQUESTS && reply.request && reply.request.kind !== "quit"; served++) {
      reply = this.#answer(reply.request, reply.save);
      paragraphs = paragraphs.concat(reply.paragraphs);
    }
    return paragraphs;
  }

  /**
   * @param {HostRequest} request
   * @param {Uint8Array} save
   */
  #answer({ kind, name }, save) {
    const { machine, shelf } = this;
    try {
      if (kind === "save") return machine.tell({ done: { name: `${this.keepSlot(name, save)}.advs` } });
      if (kind === "listSaves") return machine.tell({ saves: { names: shelf.slots().map((slot) => slot.name) } });
      if (kind === "restore") {
        const found = shelf.slot(this.#slotName(name));
        return found ? machine.tell({ loaded: {} }, found) : machine.tell({ notFound: {} });
      }
    } catch (error) {
      return machine.tell({ failed: { reason: reasonFor(error) } });
    }
    // The page always keeps a transcript, so stopping one only hands it over.
    if (kind === "stopTranscript" && !this.#transcribing) return machine.tell({ unsupported: {} });
    this.#transcribing = kind === "startTranscript";
    if (!this.#transcribing) this.downloadTranscript();
    return machine.tell({ done: { name: `${this.name}.txt` } });
  }
}
