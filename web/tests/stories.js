// Runs the advc binary on stories in temporary folders. `ADVC` names it, if it is not the debug build.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
const ADVC = resolve(REPOSITORY, process.env.ADVC ?? "target/debug/advc");

const scratch = mkdtempSync(join(tmpdir(), "advc-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** @param {string} name */
export function sample(name) {
  return join(REPOSITORY, "samples", name);
}

/**
 * A new folder that holds these files.
 * @param {Record<string, string | Uint8Array>} files
 */
export function folder(files = {}) {
  const path = join(mkdtempSync(join(scratch, "case-")), "story");
  mkdirSync(path);
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(path, name), contents);
  return path;
}

/**
 * A story that starts in a bare hall.
 * @param {string} declarations
 * @param {string} settings
 */
export function hall(declarations, settings = "") {
  return folder({ "story.adv": `story "Test" {\nstart: hall\n${settings}\n}\nroom hall "Hall" { description: "Bare." }\n${declarations}\n` });
}

/**
 * Gives standard output, and throws if it fails.
 * @param {string[]} words
 * @param {string} cwd
 * @param {string[]} lines
 */
export function advc(words, cwd, lines = []) {
  const input = lines.map((line) => `${line}\n`).join("");
  return execFileSync(ADVC, words, { cwd, input, encoding: "utf8", stdio: "pipe" });
}

/**
 * Builds a story's page, and gives its address.
 * @param {string} story
 */
export function pageOf(story) {
  const cwd = folder();
  advc(["build", "--web", story, "-o", "page.html"], cwd);
  return pathToFileURL(join(cwd, "page.html")).href;
}
