// The dialog for slots, downloads and uploads. A file is the same as the terminal's.
import { fromBase64 } from "./bytes.js";
import { button, byId, dialog, download, element, inputById } from "./dom.js";
import { label, reasonFor } from "./labels.js";
/** @import { Session } from "./session.js" */

/** No save is larger, and reading a file that is could take long. */
const MOST_SAVE_BYTES = 256 << 20;

export class SavesDialog {
  #dialog = dialog("saves", () => this.#show(""));
  #session;
  #resume;

  /**
   * @param {Session} session
   * @param {(save: Uint8Array) => void} resume
   */
  constructor(session, resume) {
    this.#session = session;
    this.#resume = resume;
    const upload = inputById("upload");
    byId("save").addEventListener("click", () => this.#save());
    byId("slot-name").addEventListener("keydown", (event) => event.key === "Enter" && this.#save());
    byId("download-save").addEventListener("click", () => download(`${session.name}.advs`, session.machine.save()));
    byId("download-transcript").addEventListener("click", () => session.downloadTranscript());
    byId("upload-save").addEventListener("click", () => upload.click());
    upload.addEventListener("change", async () => {
      const file = upload.files?.[0];
      if (file) await this.#restore(async () => new Uint8Array(await file.slice(0, MOST_SAVE_BYTES + 1).arrayBuffer()));
      upload.value = "";
    });
  }

  #save() {
    try {
      const name = this.#session.keepSlot(inputById("slot-name").value, this.#session.machine.save());
      this.#show(`${label("Saved")}: ${name}`);
    } catch (error) {
      this.#show(`${label("The game was not saved")}: ${reasonFor(error)}.`);
    }
  }

  /** @param {() => Uint8Array | Promise<Uint8Array>} read */
  async #restore(read) {
    try {
      this.#resume(await read());
      this.#dialog.close();
    } catch (error) {
      this.#show(`${label("Nothing was restored")}: ${reasonFor(error)}.`);
    }
  }

  /** @param {string} note */
  #show(note) {
    byId("saves-note").textContent = note;
    byId("slots").replaceChildren(...this.#session.shelf.slots().map((slot) => this.#row(slot)));
  }

  /** @param {Slot} slot */
  #row({ name, place, time, save }) {
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const control = (/** @type {string} */ text, /** @type {() => void} */ press) =>
      button(label(text), press, { "aria-label": `${label(text)} ${name}` });
    const confirm = control("Really delete", () => {
      this.#session.shelf.removeSlot(name);
      this.#show(`${label("Deleted")}: ${name}`);
      byId("slot-name").focus();
    });
    const remove = control("Delete", () => {
      remove.replaceWith(confirm);
      confirm.focus();
    });
    return element("li", {}, [
      element("span", {}, [name, element("small", {}, [`${place} · ${when}`])]),
      control("Restore", () => this.#restore(() => fromBase64(save))),
      control("Download", () => download(`${name}.advs`, fromBase64(save))),
      remove,
    ]);
  }
}
