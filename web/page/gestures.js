// Reads the mouse, touch and the keyboard as the same few gestures.

const LONG_PRESS_MS = 500;

/**
 * @typedef {object} Gestures
 * @property {(node: HTMLElement, secondary: boolean) => void} press On a thing or an exit.
 * @property {(node: HTMLElement | null) => void} point
 * @property {() => boolean} cancel Tells whether there was anything to cancel.
 */

/** @param {Event} event */
function pressable({ target }) {
  const node = target instanceof Element ? target.closest("[data-thing], [data-exit]") : null;
  return node instanceof HTMLElement ? node : null;
}

/** @param {Gestures} gestures */
export function listenFor({ press, point, cancel }) {
  let timer = 0;
  // A long press is timed here, since not every phone reports one. What the phone does report of it is then ignored.
  let touching = false;
  let pressedLong = false;

  document.addEventListener("pointerdown", (event) => {
    const node = pressable(event);
    touching = event.pointerType === "touch";
    pressedLong = false;
    clearTimeout(timer);
    if (!node || !touching) return;
    timer = window.setTimeout(() => {
      pressedLong = true;
      press(node, true);
    }, LONG_PRESS_MS);
  });
  for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => clearTimeout(timer));

  document.addEventListener("click", (event) => {
    const node = pressable(event);
    if (pressedLong) event.stopPropagation();
    else if (node) press(node, event.shiftKey);
    pressedLong = false;
  }, true);
  document.addEventListener("contextmenu", (event) => {
    const node = pressable(event);
    if (node && !touching) press(node, true);
    if (node || (!touching && cancel())) event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    const node = pressable(event);
    touching = pressedLong = false;
    if (event.key === "Escape" && !document.querySelector("dialog[open]")) cancel();
    if (!node || (event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    press(node, event.shiftKey);
  });
  for (const type of ["pointerover", "focusin"]) document.addEventListener(type, (event) => point(pressable(event)));
}
