// The page's own words, which a story may replace with `pageLabels`.

/** @type {Map<string, string>} */
let translations = new Map();

/** @param {string} english */
export function label(english) {
  return translations.get(english) ?? english;
}

/** @param {[string, string][]} labels */
export function translate(labels) {
  translations = new Map(labels);
  for (const node of document.querySelectorAll("[data-label]")) node.textContent = label(node.textContent ?? "");
  for (const node of document.querySelectorAll("[aria-label]")) node.ariaLabel = label(node.ariaLabel ?? "");
}

/** @param {unknown} error */
export function reasonFor(error) {
  return label(error instanceof Error ? error.message : String(error));
}
