// The table that render/search/table.py describes.
import { fold } from "./text.js";

/**
 * @typedef {import("./entries.js").Texts} Texts
 * @typedef {Record<keyof Texts, [pieces: string, steps: string]>} StoredBucket
 * @typedef {{ field: keyof Texts, pieces: string[], folded: string[], steps: string[] }[]} Bucket
 * @typedef {Texts} Sketch an entry's texts, cut down to the pieces that hold a needle
 */

export const GAP = /[ \t-\r]+/;

/**
 * The name of the smallest bucket that has every row that holds a needle.
 * @param {string} needle with no white space at its ends
 * @param {Record<string, number[]>} sizes of the buckets of each sort
 */
export function bucketFor(needle, sizes) {
  const [sort, keys] = keysOf(fold(needle).replace(/\P{ASCII}/gu, "?"));
  const buckets = keys.map((key) => (key.charCodeAt(0) << 7 | key.charCodeAt(1)) % sizes[sort].length);
  return `${sort}-${buckets.reduce((best, each) => sizes[sort][each] < sizes[sort][best] ? each : best)}`;
}

/** @param {string} text in ASCII @returns {[sort: string, keys: string[]]} */
function keysOf(text) {
  if (text.length === 1) return ["characters", [`\0${text}`]];
  const [sort, parts] = GAP.test(text) ? ["lines", text.split(GAP)] : ["words", [...text]];
  return [sort, parts.slice(1).map((part, at) => parts[at].slice(-1) + part[0])];
}

/** @param {StoredBucket} stored @returns {Bucket} */
export function readBucket(stored) {
  return Object.entries(stored).map(([field, [pieces, steps]]) => ({
    field: /** @type {keyof Texts} */ (field),
    pieces: pieces.split("\n"),
    folded: fold(pieces).split("\n"),
    steps: steps.split("\n"),
  }));
}

/**
 * The sketch of each entry that holds a needle, by its number. It matches and ranks just as the entry would.
 * @param {Bucket} bucket
 * @param {string} needle
 * @param {boolean} exactCase
 */
export function sketchesOf(bucket, needle, exactCase) {
  /** @type {Map<number, Sketch>} */
  const sketches = new Map();
  for (const { field, pieces, folded, steps } of bucket) {
    (exactCase ? pieces : folded).forEach((piece, row) => {
      if (!piece.includes(needle)) return;
      let number = 0;
      for (const step of steps[row].split(",")) {
        const sketch = sketches.get(number += Number(step)) ?? {};
        sketch[field] = field in sketch ? `${sketch[field]}\n${piece}` : piece;
        sketches.set(number, sketch);
      }
    });
  }
  return sketches;
}
