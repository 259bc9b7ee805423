// Making and finding elements. Text only ever goes in as text nodes and attribute values.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {Element} E
 * @param {E} node
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) node.append(child);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} text
 * @param {(event: MouseEvent) => void} press
 * @param {Record<string, string | number>} attributes
 */
export function button(text, press, attributes = {}) {
  const node = element("button", attributes, [text]);
  node.addEventListener("click", press);
  return node;
}

/**
 * Wires a dialog to the button that opens it.
 * @param {string} name
 * @param {() => void} opened
 */
export function dialog(name, opened = () => {}) {
  const node = /** @type {HTMLDialogElement} */ (byId(`${name}-dialog`));
  byId(`open-${name}`).addEventListener("click", () => {
    node.showModal();
    opened();
  });
  node.querySelector(".close")?.addEventListener("click", () => node.close());
  return node;
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
