// Finds the things in view, the exits, and pictures and sounds in the game's text, which has no marks for them.

/** @typedef {{ word: string, start: number, end: number, joined: boolean }} Token */
/** @typedef {{ sight?: Sight, exit?: WayOut, name: string[], words: Set<string>, synonyms: Set<string> }} Nameable */

/**
 * A token is `joined` if only a space, a hyphen or an abbreviation's stop parts it from the last.
 * @param {string} text
 * @returns {Token[]}
 */
function tokensOf(text) {
  let last = 0;
  return Array.from(text.matchAll(/[\p{L}\p{M}\p{N}]+/gu), ({ 0: word, index: start }) => {
    const joined = /^(?:[\s'’-]|\. )$/u.test(text.slice(last, start));
    last = start + word.length;
    return { word: word.toLowerCase(), start, end: last, joined };
  });
}

/** @param {string} text */
function wordsOf(text) {
  return tokensOf(text).map((token) => token.word);
}

/**
 * How many tokens from `at` on name the thing, and how well: 3 for its whole name, 2 for its noun, 1 for a synonym.
 * @param {Nameable} nameable
 * @param {Token[]} tokens
 * @param {number} at
 */
function fitAt({ sight, name, words, synonyms }, tokens, at) {
  const continues = (/** @type {number} */ offset) => offset === 0 || tokens[at + offset]?.joined;
  if (name.length > 0 && name.every((word, offset) => continues(offset) && tokens[at + offset].word === word)) {
    return { length: name.length, rank: 3 };
  }
  let fit = { length: 0, rank: 0 };
  for (let offset = 0; continues(offset) && words.has(tokens[at + offset].word); offset++) {
    const { word } = tokens[at + offset];
    // A lone synonym is often an adjective. It counts for scenery, which the text may name in no other way.
    if (word === name.at(-1)) fit = { length: offset + 1, rank: 2 };
    else if (synonyms.has(word) && (offset > 0 || sight?.background)) fit = { length: offset + 1, rank: 1 };
  }
  return fit;
}

export class Mentions {
  /** @type {Map<string, Nameable[]>} */
  #byWord = new Map();
  #files;
  /** Every thing that a text has named, even where the words would fit another as well. */
  named = /** @type {Set<Entity>} */ (new Set());

  /**
   * @param {PageView} view
   * @param {PageFile[]} files
   */
  constructor(view, files) {
    this.#files = files;
    for (const sight of view.things) this.#learn({ sight }, sight.name, sight.words);
    for (const exit of view.exits) if (exit.inProse) this.#learn({ exit }, exit.name, []);
  }

  /**
   * What a text mentions, in order: each picture and sound, and the best mention of anything else.
   * @param {string} text
   */
  find(text) {
    /** @type {Mention[]} */
    const files = [];
    const overlaps = (/** @type {Mention} */ one) => files.some((other) => one.start < other.end && other.start < one.end);
    for (const file of this.#files.filter(({ caption }) => caption)) {
      for (let start = text.indexOf(file.caption); start >= 0; start = text.indexOf(file.caption, start + 1)) {
        const mention = { start, end: start + file.caption.length, file };
        if (!overlaps(mention)) files.push(mention);
      }
    }
    const tokens = tokensOf(text).filter((token) => !overlaps(token));
    return [...files, ...this.#names(tokens)].sort((one, other) => one.start - other.start);
  }

  /**
   * @param {{ sight?: Sight, exit?: WayOut }} meaning
   * @param {string} fullName
   * @param {string[]} otherNames
   */
  #learn(meaning, fullName, otherNames) {
    const name = wordsOf(fullName);
    const others = otherNames.map(wordsOf);
    // Very short words are mostly links such as "of", and count only within a whole name.
    const words = new Set([...name, ...others.flat()].filter((word) => word.length > 2));
    const nameable = { ...meaning, name, words, synonyms: new Set(others.map((other) => other.at(-1) ?? "")) };
    for (const word of new Set([name[0], ...words])) {
      if (!this.#byWord.get(word)?.push(nameable)) this.#byWord.set(word, [nameable]);
    }
  }

  /** @param {Token[]} tokens */
  #names(tokens) {
    /** @type {Map<Nameable, Mention & { rank: number }>} */
    const best = new Map();
    for (let at = 0; at < tokens.length; at++) {
      const fits = (this.#byWord.get(tokens[at].word) ?? []).map((nameable) => ({ nameable, ...fitAt(nameable, tokens, at) }));
      const [first] = fits.sort((one, other) => other.length - one.length || other.rank - one.rank);
      if (!first?.length) continue;
      const { nameable, length, rank } = first;
      const tied = fits.filter((fit) => fit.length === length && fit.rank === rank);
      for (const { nameable: { sight } } of tied) if (sight) this.named.add(sight.thing);
      if (tied.length === 1 && rank > (best.get(nameable)?.rank ?? 0)) {
        const { sight, exit } = nameable;
        best.set(nameable, { start: tokens[at].start, end: tokens[at + length - 1].end, rank, sight, exit });
      }
      at += length - 1;
    }
    return best.values();
  }
}
