// Whether an entry answers a reading of the query, and how well.
import { holdsWholeWord } from "./text.js";

/**
 * @typedef {import("./query.js").Term} Term
 * @typedef {import("./table.js").Sketch} Sketch
 * @typedef {(needle: string) => Sketch} TextsFor gives an entry's texts, or at least their words that hold the needle
 */

/** What a term scores where it stands. In code and titles, any whole word outweighs any part of one. */
const WEIGHT = { wholeLine: 11, wholeWord: 4, declaration: 6, title: 5, field: 4, code: 3, wordInProse: 2, prose: 1 };

/** @param {Term[]} terms @param {TextsFor} textsFor */
export function passes(terms, textsFor) {
  return terms.every(({ needle, fields, negated }) => {
    const texts = textsFor(needle);
    return fields.some((field) => texts[field]?.includes(needle)) !== negated;
  });
}

/** @param {Sketch} texts @param {string} needle */
export function weigh(texts, needle) {
  if (needle.includes(" ") && texts.code?.split("\n").some((line) => line.trim() === needle)) return WEIGHT.wholeLine;
  let best = better(0, WEIGHT.declaration, needle.includes(".") ? texts.qualified : texts.declared, needle);
  best = better(best, WEIGHT.title, texts.titles, needle);
  best = better(best, WEIGHT.field, texts.fields, needle);
  best = better(best, WEIGHT.code, texts.code, needle);
  if (best || !texts.prose?.includes(needle)) return best;
  return holdsWholeWord(texts.prose, needle) ? WEIGHT.wordInProse : WEIGHT.prose;
}

/** @param {number} best @param {number} place @param {string | undefined} text @param {string} needle */
function better(best, place, text, needle) {
  if (!text || best >= WEIGHT.wholeWord + place) return best;
  if (holdsWholeWord(text, needle)) return WEIGHT.wholeWord + place;
  return best < place && text.includes(needle) ? place : best;
}
