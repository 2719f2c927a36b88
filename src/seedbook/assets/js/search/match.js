// Whether an entry answers a query, and how well.
import { searchedTexts } from "./entries.js";
import { fold, holdsWholeWord } from "./text.js";

/**
 * @typedef {import("./entries.js").Declared} Declared
 * @typedef {import("./entries.js").Entry} Entry
 * @typedef {import("./entries.js").Texts} Texts
 * @typedef {import("./patterns.js").Span} Span
 * @typedef {import("./query.js").Query} Query
 */

/** What a term scores where it stands. In code and titles, any whole word outweighs any part of one. */
const WEIGHT = { wholeWord: 4, declaration: 6, title: 5, field: 4, code: 3, wordInProse: 2, prose: 1 };
const BEST_WEIGHT = WEIGHT.wholeWord + WEIGHT.declaration;

/**
 * Tests all but the patterns.
 * @param {Entry} entry @param {Query} query
 */
export function passes(entry, query) {
  if (!entry.id && !query.findsPages) return false;
  const texts = searchedTexts(entry, query);
  for (const filter of query.filters) if (meets(texts, filter) === filter.negated) return false;
  for (const { needle, negated } of query.terms) if (holds(texts, query.fields, needle) === negated) return false;
  return true;
}

/** @param {Texts} texts @param {Query["fields"]} fields @param {string} needle */
function holds(texts, fields, needle) {
  for (const field of fields) if (texts[field].includes(needle)) return true;
  return false;
}

/** @param {Texts} texts @param {import("./query.js").Filter} filter */
function meets(texts, { name, needle }) {
  if (name === "sym") return texts.symbols.some((symbol) => nameFor(symbol, needle).includes(needle));
  if (name === "lang") return texts.lang.split("\n").includes(needle);
  return texts[name].includes(needle);
}

/**
 * `Take` and `Budget.Take` name a method of Budget; `Budget` does not.
 * @param {Declared} symbol @param {string} needle
 */
export function nameFor(symbol, needle) {
  return needle.includes(".") ? symbol.fullName : symbol.name;
}

/**
 * The text that a query asks for, in terms and in `sym:`.
 * @param {Query} query
 */
export function soughtNeedles(query) {
  const sought = [...query.terms, ...query.filters.filter((filter) => filter.name === "sym")];
  return sought.filter((term) => !term.negated).map((term) => term.needle);
}

/**
 * @param {Entry} entry
 * @param {Query} query
 * @param {string[]} needles
 * @param {Span[][]} spans where each pattern matched; it scores as its first match would if typed
 */
export function scoreOf(entry, query, needles, spans) {
  const texts = searchedTexts(entry, query);
  let score = 0;
  for (const needle of needles) score += weigh(texts, needle);
  if (query.pasted && texts.code.includes(query.pasted)) score += needles.length * BEST_WEIGHT;
  for (const [{ text }] of spans) score += text ? weigh(entry.folded, fold(text)) : 0;
  return score;
}

/** @param {Texts} texts @param {string} needle */
function weigh(texts, needle) {
  let best = 0;
  for (const symbol of texts.symbols) {
    const name = nameFor(symbol, needle);
    if (!name.includes(needle)) continue;
    const place = symbol.isField ? WEIGHT.field : WEIGHT.declaration;
    best = Math.max(best, name === needle ? WEIGHT.wholeWord + place : place);
  }
  best = better(best, WEIGHT.title, texts.titles, needle);
  best = better(best, WEIGHT.code, texts.code, needle);
  if (best || !texts.prose.includes(needle)) return best;
  return holdsWholeWord(texts.prose, needle) ? WEIGHT.wordInProse : WEIGHT.prose;
}

/** @param {number} best @param {number} place @param {string} text @param {string} needle */
function better(best, place, text, needle) {
  if (best >= WEIGHT.wholeWord + place) return best;
  if (holdsWholeWord(text, needle)) return WEIGHT.wholeWord + place;
  return best < place && text.includes(needle) ? place : best;
}
