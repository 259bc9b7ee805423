// Tokenises with the engine that VS Code uses.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const EXTENSION = join(import.meta.dirname, "..");
const REPOSITORY = join(EXTENSION, "../..");

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync(join(EXTENSION, "adv.tmLanguage.json"), "utf8")),
}).loadGrammar("source.adv");

/**
 * Each token with its innermost scope, and whether the text ends inside nothing.
 * @param {string} source
 */
function tokenise(source) {
  assert(grammar);
  let state = textmate.INITIAL;
  const tokens = source.split(/\r?\n/u).flatMap((line) => {
    const found = grammar.tokenizeLine(line, state);
    state = found.ruleStack;
    return found.tokens.map(({ startIndex, endIndex, scopes }) =>
      ({ text: line.slice(startIndex, endIndex).trim(), scope: scopes.at(-1) ?? "", line }));
  });
  return { tokens: tokens.filter(({ text }) => text), closed: state.depth === 1 };
}

/**
 * Source, and the scope of some of its words. A word that is left plain has "source", or "meta" in an insertion.
 * @type {[string, Record<string, string>][]}
 */
const CASES = [
  ['object lamp: Torch "brass lamp" on table { is portable }', {
    object: "storage.type", lamp: "entity.name.tag", Torch: "entity.name.type", brass: "string", on: "keyword", table: "source", is: "keyword",
  }],
  ['object flag "pirate" carried by player', { flag: "entity.name.tag", carried: "keyword", by: "keyword" }],
  ['pet rex { age: 9; when fed "Gone." }', { pet: "storage.type", age: "variable.other.property", 9: "constant.numeric", when: "keyword" }],
  ["exit south <-> porch through door when lit", { exit: "keyword", south: "source", "<->": "keyword.operator", through: "keyword", when: "keyword" }],
  ["export private fn twice(n: Int) -> Int = n * 2", { private: "storage.modifier", fn: "storage.type", twice: "entity.name.function" }],
  ["root kind Pet as pet", { root: "storage.modifier", kind: "storage.type", Pet: "entity.name.type", as: "keyword" }],
  ['extend verb take { syntax "nab <target>", "bag <item>" }', {
    extend: "storage.modifier", take: "entity.name.function", syntax: "keyword", "<target>": "variable.parameter", "<item>": "variable.parameter",
  }],
  ['command "dial <n: Int>" help "a <b>" { say n }', { "<n: Int>": "variable.parameter", help: "keyword", "<b>": "string", say: "keyword" }],
  ['tryPull, tryTake { refuse "No." }', { tryPull: "entity.name.function.handler", tryTake: "entity.name.function.handler" }],
  ["kettle.onPolishItem(rag) { self.shine += 1 }", { onPolishItem: "entity.name.function.handler", self: "variable.language", shine: "variable.other" }],
  ["for exit in exits { let to = exit.to ?? verbs.say }", { exit: "source", to: "variable.other", say: "variable.other.property" }],
  ["room = kind\nverb == none or blocked and message", { room: "source", kind: "source", verb: "source", blocked: "source", none: "constant" }],
  ["match mood {\n  calm -> for n in 1 to 3 { wave(n) }\n}", { match: "keyword.control", mood: "source", to: "keyword", wave: "entity.name.function" }],
  ['say "{The lamp} {~gleam}{if lit} if so{end}"', { The: "entity.name.function", lamp: "meta", "~gleam": "entity.name.function", "if so": "string", end: "keyword" }],
  ['say "{count(if a { 1 } else { 2 }, "turn")} left" + rest', { else: "keyword", turn: "string", left: "string", rest: "source" }],
  ['intro: "one // two\n  room three \\" \\{ \\q" // four', {
    two: "string", room: "string", '\\"': "constant.character.escape", "\\{": "constant.character.escape", "\\q": "invalid", four: "comment.line.double-slash",
  }],
  ['/// Says "so.\n@allow(unusedFlag) flag été', { Says: "comment.line.documentation", "@allow": "storage.modifier" }],
  ["room été", { été: "entity.name.tag" }],
];

for (const [source, expected] of CASES) {
  test(source.split("\n")[0], () => {
    const { tokens, closed } = tokenise(source);
    for (const [word, scope] of Object.entries(expected)) {
      const token = tokens.find(({ text }) => ` ${text} `.includes(` ${word} `));
      assert(token?.scope.startsWith(scope), `${word} is ${token?.scope}, not ${scope}`);
    }
    assert(closed);
  });
}

test("every word that the compiler reserves is coloured", () => {
  const list = /RESERVED: [^=]*=([^;]*);/u.exec(readFileSync(join(REPOSITORY, "syntax/src/token.rs"), "utf8"))?.[1];
  const words = [...list?.match(/\w+/gu) ?? []];
  assert(words.includes("unhandled"));
  for (const word of words) assert.match(tokenise(`(${word})`).tokens[1].scope, /^(keyword|storage|constant)\./u, word);
});

for (const folder of ["samples", "stdlib/library"]) {
  test(`in ${folder}, every string ends and every declaration starts with a keyword`, () => {
    const names = readdirSync(join(REPOSITORY, folder), { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".adv"));
    assert(names.length > 0);
    for (const name of names) {
      const { tokens, closed } = tokenise(readFileSync(join(REPOSITORY, folder, name), "utf8"));
      assert(closed, name);
      tokens.forEach(({ scope, line }, index) => {
        assert.doesNotMatch(scope, /^invalid/u, `${name}: ${line}`);
        if (/^\w+ /u.test(line) && tokens[index - 1]?.line !== line) assert.match(scope, /^(storage|keyword)\./u, `${name}: ${line}`);
      });
    }
  });
}
