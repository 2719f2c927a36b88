// Finds what one reading of a query matches in one index. It reads no more text than it must.
import { searchedTexts } from "./entries.js";
import { passes, weigh } from "./match.js";
import { PatternRunner } from "./patterns.js";
import { BESIDE_FIELDS, OWN_FIELDS } from "./query.js";
import { GAP } from "./table.js";
import { fold } from "./text.js";

/**
 * @typedef {import("./index.js").Index} Index
 * @typedef {import("./query.js").Reading} Reading
 * @typedef {import("./patterns.js").Span} Span
 * @typedef {object} Hit
 * @property {number} number of its entry, in the book's order
 * @property {Reading} reading
 * @property {boolean} isExact whether a line of its code holds the query as typed
 * @property {boolean} isBeside whether it takes text that a sync added to answer the query
 * @property {number} score
 * @property {Span[][]} spans where each pattern matched
 * @typedef {{ planned: number, read: number }} Progress counts the shards that a search must read, and has
 * @typedef {object} Task
 * @property {AbortSignal} signal
 * @property {Progress} progress
 * @property {(hits: Hit[]) => void} onFound is given the hits, some at a time
 */

/** So few shards cost less than asking the table about them. */
const FEW_SHARDS = 4;
/** So few hits will all be shown, which takes their text anyway. */
const FEW_HITS = 20;
const LOOKUPS_AT_ONCE = 3;
const SHARDS_IN_FLIGHT = 24;

/**
 * @param {Index} index
 * @param {Reading} reading
 * @param {Task} task
 */
export async function scan(index, reading, task) {
  const all = [...index.entries.keys()];
  const { table } = index.manifest;
  if (!table || index.shardsNotAskedFor <= FEW_SHARDS) return read(index, all, reading, task);
  const unindexed = new Set(table.unindexed);
  await Promise.all([
    lookUp(index, table, all.filter((number) => !unindexed.has(number)), reading, task),
    read(index, [...unindexed], reading, task),
  ]);
}

/**
 * Judges entries by the table, and reads those that it cannot settle.
 * @param {Index} index @param {import("./index.js").Table} table @param {number[]} numbers @param {Reading} reading
 * @param {Task} task
 */
async function lookUp(index, table, numbers, reading, task) {
  /** @type {Map<string, Map<number, import("./table.js").Sketch>>} */
  const sketches = new Map();
  /** @param {number} number @returns {import("./match.js").TextsFor} */
  const sketched = (number) => (needle) => sketches.get(needle)?.get(number) ?? {};

  const waiting = toLookUp(reading, "lines" in table.buckets);
  while (waiting.length && (!sketches.size || numbers.length > FEW_HITS)) {
    const terms = waiting.splice(0, LOOKUPS_AT_ONCE);
    const found = await Promise.all(terms.map(({ needle }) => index.sketches(table, needle, reading.exactCase)));
    task.signal.throwIfAborted();
    terms.forEach(({ needle }, at) => sketches.set(needle, found[at]));
    numbers = numbers.filter((number) => passes(terms, sketched(number)));
  }
  const isSettled = !reading.patterns.length && !waiting.length &&
    reading.terms.every((term) => sketches.has(term.needle));
  if (!isSettled || numbers.length <= FEW_HITS) return read(index, numbers, reading, task);
  task.onFound(numbers.map((number) => hitOf(number, reading, sketched(number))));
}

/**
 * The terms that the table can answer, those that tell most first. It does not know the space at a phrase's ends.
 * @param {Reading} reading
 * @param {boolean} hasLines without which it knows only a phrase's words
 */
function toLookUp({ terms }, hasLines) {
  return terms
    .flatMap((term) => {
      const words = term.needle.split(GAP);
      return hasLines || words.length === 1 ? [term] : term.negated ? [] : words.map((needle) => ({ ...term, needle }));
    })
    .map((term) => term.negated ? term : { ...term, needle: term.needle.trim() })
    .filter(({ needle }) => needle && needle === needle.trim())
    .sort((a, b) => Number(a.negated) - Number(b.negated) || b.needle.length - a.needle.length);
}

/**
 * Judges entries by their whole text.
 * @param {Index} index @param {number[]} numbers @param {Reading} reading @param {Task} task
 */
async function read(index, numbers, reading, { signal, progress, onFound }) {
  if (!numbers.length) return;
  const { terms, patterns, fields } = reading;
  const { entries } = index;
  const groups = index.byShard(numbers);
  const required = terms.filter((term) => !term.negated).map((term) => fold(term.needle));
  progress.planned += groups.length;
  let asked = 0;
  const runner = patterns.length ? new PatternRunner() : null;
  try {
    for (const [position, group] of groups.entries()) {
      while (asked < Math.min(position + SHARDS_IN_FLIGHT, groups.length)) index.load(groups[asked++][0]);
      const text = await index.load(group[0]);
      signal.throwIfAborted();
      progress.read++;
      if (!required.every((needle) => text.includes(needle))) continue;
      const passing = group.filter((number) => passes(terms, () => searchedTexts(entries[number], reading)));
      const found = runner && await runner.run({
        patterns,
        candidates: passing.map((number) => fields.map((field) => [field, entries[number].texts[field] ?? ""])),
      }, signal);
      onFound(passing.flatMap((number, at) => {
        const [entry, spans] = [entries[number], found?.[at] ?? []];
        if (!spans.every((each) => each.length)) return [];
        const hit = hitOf(number, reading, () => searchedTexts(entry, reading), spans);
        // A pattern scores as its first match would if typed.
        for (const [{ text }] of spans) hit.score += text ? weigh(entry.folded, fold(text)) : 0;
        return hit;
      }));
    }
  } finally {
    runner?.stop();
  }
}

/**
 * @param {number} number @param {Reading} reading
 * @param {import("./match.js").TextsFor} textsFor @param {Span[][]} spans
 * @returns {Hit}
 */
function hitOf(number, reading, textsFor, spans = []) {
  const { terms, sought, isAsTyped } = reading;
  const isExact = isAsTyped && Boolean(textsFor(sought[0]).code?.includes(sought[0]));
  const score = sought.reduce((sum, needle) => sum + weigh(textsFor(needle), needle), 0);
  const isBeside = spans.some((ofPattern) => ofPattern.every(({ field }) => BESIDE_FIELDS.includes(field))) ||
    terms.some(({ needle, fields }) =>
      fields.includes("now") && !OWN_FIELDS.some((field) => textsFor(needle)[field]?.includes(needle))
    );
  return { number, reading, isExact, isBeside, score, spans };
}
