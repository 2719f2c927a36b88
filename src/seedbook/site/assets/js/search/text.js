// Finding text without regard to case, and saying where in the original it stands.

/** @typedef {[start: number, end: number]} Stretch */

const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

/**
 * As `_normal` in render/search/entries.py makes the index's text.
 * @param {string} text
 */
export function normal(text) {
  return text.normalize("NFC").replaceAll("\xa0", " ");
}

/**
 * Lower case, with one sigma for both, since a part of a word may end in either.
 * @param {string} text
 */
export function fold(text) {
  return text.toLowerCase().replaceAll("ς", "σ");
}

/** @param {string} text @param {number} at */
function isWordCharacter(text, at) {
  if (at < 0 || at >= text.length) return false;
  const code = text.charCodeAt(at);
  if (code > 127) return WORD_CHARACTER.test(text[at]);
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code === 95;
}

/** @param {string} text @param {number} at */
function splitsWord(text, at) {
  return isWordCharacter(text, at - 1) && isWordCharacter(text, at);
}

/** @param {string} text @param {number} start @param {number} end */
export function isWholeWord(text, start, end) {
  return !splitsWord(text, start) && !splitsWord(text, end);
}

/** @param {string} text @param {string} needle */
export function holdsWholeWord(text, needle) {
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) {
    if (isWholeWord(text, at, at + needle.length)) return true;
  }
  return false;
}

/**
 * Where a needle stands in a line.
 * @param {string} line
 * @param {string} needle folded, unless the case is exact
 * @param {boolean} exactCase
 * @returns {Stretch[]}
 */
export function stretchesOf(line, needle, exactCase) {
  const searched = exactCase ? line : fold(line);
  /** @type {Stretch[]} */
  const found = [];
  for (let at = searched.indexOf(needle); at >= 0; at = searched.indexOf(needle, at + needle.length)) {
    found.push([at, at + needle.length]);
  }
  if (searched.length === line.length) return found;
  // İ grows when it is lower-cased, which shifts all that follows.
  const source = line.split("").flatMap((unit, at) => Array(fold(unit).length).fill(at));
  return found.map(([start, end]) => [source[start], source[end - 1] + 1]);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count || "No"} ${noun}${count === 1 ? "" : "s"}`;
}
