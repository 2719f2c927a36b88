// The table that render/search/table.py describes.
import { fold } from "./text.js";

/**
 * @typedef {import("./entries.js").Texts} Texts
 * @typedef {[field: keyof Texts, piece: string, ...steps: number[]]} Row
 * @typedef {Partial<Texts>} Sketch an entry's texts, cut down to the pieces that hold a needle
 */

const GAP = /[ \t-\r]+/;

/**
 * The name of the smallest drawer that has every row that holds a needle.
 * @param {string} needle with no white space at its ends
 * @param {Record<string, number[]>} sizes of the drawers of each sort
 */
export function drawerFor(needle, sizes) {
  const [sort, keys] = keysOf(fold(needle).replace(/\P{ASCII}/gu, "?"));
  const drawers = keys.map((key) => (key.charCodeAt(0) << 7 | key.charCodeAt(1)) % sizes[sort].length);
  return `${sort}-${drawers.reduce((best, each) => sizes[sort][each] < sizes[sort][best] ? each : best)}`;
}

/** @param {string} text in ASCII @returns {[sort: string, keys: string[]]} */
function keysOf(text) {
  if (text.length === 1) return ["characters", [`\0${text}`]];
  const [sort, parts] = GAP.test(text) ? ["lines", text.split(GAP)] : ["words", [...text]];
  return [sort, parts.slice(1).map((part, at) => parts[at].slice(-1) + part[0])];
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
    const piece = exactCase ? row[1] : fold(row[1]);
    if (!piece.includes(needle)) continue;
    const [field, , ...steps] = row;
    let number = 0;
    for (const step of steps) {
      const sketch = sketches.get(number += step) ?? {};
      sketch[field] = field in sketch ? `${sketch[field]}\n${piece}` : piece;
      sketches.set(number, sketch);
    }
  }
  return sketches;
}
