// The table of words, which render/search/table.py describes.
import { fold } from "./text.js";

/**
 * @typedef {import("./entries.js").Texts} Texts
 * @typedef {[field: keyof Texts, word: string, ...steps: number[]]} Row
 * @typedef {Partial<Texts>} Sketch an entry's texts, cut down to the words that hold a needle
 */

/**
 * The words of a text, as the table parts them.
 * @param {string} text
 * @returns {string[]}
 */
export function wordsOf(text) {
  return text.match(/[^ \t-\r]+/g) ?? [];
}

/**
 * The smallest drawer that has every row that holds a needle.
 * @param {string} needle without white space
 * @param {number[]} sizes of the drawers
 */
export function drawerFor(needle, sizes) {
  const count = sizes.length - 1;
  const codes = [...fold(needle).replace(/\P{ASCII}/gu, "?")].map((character) => character.charCodeAt(0));
  const drawers = codes.slice(1).map((second, at) => (codes[at] << 7 | second) % count);
  return drawers.sort((a, b) => sizes[a] - sizes[b])[0] ?? count;
}

/**
 * The sketch of each entry that holds a needle, by its number. It matches and ranks just as the entry would.
 * @param {Row[]} rows
 * @param {string} needle
 * @param {boolean} exactCase
 */
export function sketchesOf(rows, needle, exactCase) {
  /** @type {Map<number, Sketch>} */
  const sketches = new Map();
  for (const row of rows) {
    const word = exactCase ? row[1] : fold(row[1]);
    if (!word.includes(needle)) continue;
    const [field, , ...steps] = row;
    let number = 0;
    for (const step of steps) {
      const sketch = sketches.get(number += step) ?? {};
      sketch[field] = field in sketch ? `${sketch[field]}\n${word}` : word;
      sketches.set(number, sketch);
    }
  }
  return sketches;
}
