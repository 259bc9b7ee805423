// Text size, colours and sound.
import { dialog, inputById } from "./dom.js";
/** @import { Shelf } from "./shelf.js" */

/** @param {Shelf} shelf */
export function offerSettings(shelf) {
  const controls = ["size", "theme", "sound"].map(inputById);
  const apply = () => {
    document.documentElement.style.setProperty("--size", String(inputById("size").valueAsNumber / 100));
    document.documentElement.dataset.theme = inputById("theme").value;
  };
  const kept = shelf.read("settings");
  for (const control of controls) control.value = kept?.[control.id] ?? control.value;
  apply();
  dialog("settings").addEventListener("input", () => {
    apply();
    try {
      shelf.write("settings", Object.fromEntries(controls.map(({ id, value }) => [id, value])));
    } catch {
      // The setting holds for now, and the game's own saving tells the player what is wrong with storage.
    }
  });
}
