// The VM, in WebAssembly. web/player/src/message.rs is the other end.
import { reasonFor } from "./labels.js";

/**
 * @typedef {object} ModuleExports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} advc_reserve
 * @property {(messageLength: number) => number} advc_serve
 */

/** Stands for what a command lacks. The library writes it too. */
export const GAP = "…";

export class Machine {
  #exports;
  #encoder = new TextEncoder();
  #decoder = new TextDecoder();

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.#exports = /** @type {ModuleExports} */ (instance.exports);
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {Uint8Array} image
   * @param {number} seed
   */
  static async load(module, image, seed) {
    const machine = new Machine(await WebAssembly.instantiate(module));
    try {
      machine.#send({ load: { seed } }, image);
    } catch (cause) {
      // advc loaded this very image before it wrote the page.
      const advice = "The advc that wrote this page has a stale web/advc.wasm.gz. Run web/rebuild, and build advc again.";
      throw new Error(`${reasonFor(cause)}. ${advice}`, { cause });
    }
    return machine;
  }

  /**
   * Sends a message that the game replies to.
   * @param {object} message
   * @param {Uint8Array} [save]
   * @returns {Reply}
   */
  tell(message, save) {
    const { value, bytes } = this.#send(message, save);
    return { ...value, save: bytes };
  }

  save() {
    return this.#send({ save: {} }).bytes;
  }

  /** @returns {Status} */
  status() {
    return this.#send({ status: {} }).value;
  }

  /**
   * @template {keyof Inquiries} Name
   * @param {Name} name
   * @param {(Entity | boolean)[]} values
   * @returns {Inquiries[Name]}
   */
  ask(name, ...values) {
    return this.#send({ ask: { name, values: values.map(Number) } }).value;
  }

  /**
   * What a player would type to do this.
   * @param {Action} action
   * @returns {string | null}
   */
  lineFor(action) {
    return this.#send({ line: { action } }).value;
  }

  /**
   * A command as far as it goes, for display.
   * @param {Action} action
   */
  sketch(action) {
    /** @type {string} */
    const text = this.#send({ sketch: { action, gap: GAP } }).value ?? "";
    return text.replace(/^./u, (letter) => letter.toUpperCase());
  }

  /**
   * The answer that picks one of these, if the game has just asked which thing is meant.
   * @param {(Entity | null)[]} things The target, the item and the tool.
   * @returns {string | null}
   */
  choiceOf(things) {
    return this.#send({ choice: { things } }).value;
  }

  /**
   * @param {object} message
   * @param {Uint8Array} bytes
   */
  #send(message, bytes = new Uint8Array()) {
    const { memory, advc_reserve: reserve, advc_serve: serve } = this.#exports;
    // Half of a surrogate pair is not text that the VM could be given.
    const json = JSON.stringify(message, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
    const encoded = this.#encoder.encode(json);
    // Either call may grow the memory, which replaces its buffer.
    const inbox = reserve(encoded.length + bytes.length) >>> 0;
    new Uint8Array(memory.buffer).set(encoded, inbox);
    new Uint8Array(memory.buffer).set(bytes, inbox + encoded.length);
    const outbox = serve(encoded.length) >>> 0;
    const lengths = new DataView(memory.buffer, outbox);
    const text = new Uint8Array(memory.buffer, outbox + 8, lengths.getUint32(0, true));
    const { value, error } = JSON.parse(this.#decoder.decode(text));
    if (error) throw new Error(error);
    return { value, bytes: new Uint8Array(memory.buffer, outbox + 8 + text.length, lengths.getUint32(4, true)).slice() };
  }
}
