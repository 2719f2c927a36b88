// Follows a link to a former excerpt, as forward/fates.py does. One table of cases tests both.
import { numbersIn } from "./excerpt.js";

/** @typedef {import("../urls.js").Lines} Lines */
/** @typedef {[successor: string, oldFirst: number, newFirst: number, length: number]} Run */
/** @typedef {{ key: string, length: number, originLine: number | null, successors: string[], runs: Run[] }} Fate */
/** @typedef {"moved" | "changed" | "gone" | "unknown"} Status */

/**
 * Gives the occurrence that has the most of the lines, their numbers there, and whether others stand elsewhere.
 * @param {Fate} fate
 * @param {Lines | null} lines
 * @returns {{ status: Status, key: string | null, numbers: number[], parted?: boolean }}
 */
export function forwarded(fate, lines) {
  const [first, last] = lines ?? [1, fate.length];
  if (first < 1 || last > fate.length) return { status: "unknown", key: null, numbers: [] };
  if (!fate.successors.length) return { status: "gone", key: null, numbers: [] };
  const whole = fate.runs.find(([, old, , length]) => old <= first && last < old + length);
  const survivors = survivorsOf([first, last], whole ? [whole] : fate.runs);
  const [key, found] = [...survivors].sort((a, b) => b[1].length - a[1].length)[0] ?? [nearest(first, fate), []];
  const numbers = [...new Set(found)].sort((a, b) => a - b);
  return { status: whole ? "moved" : "changed", key, numbers, parted: survivors.size > 1 };
}

/**
 * The new numbers of the cited lines, by successor. A line in two runs goes with the one that holds more of the others.
 * @param {Lines} cited
 * @param {Run[]} runs
 */
function survivorsOf([first, last], runs) {
  const parts = runs.map(([successor, old, now, length]) => ({
    successor,
    shift: now - old,
    numbers: numbersIn([Math.max(first, old), Math.min(last, old + length - 1)]),
  }));
  const placed = new Set();
  /** @type {Map<string, number[]>} */
  const survivors = new Map();
  for (const { successor, shift, numbers } of parts.sort((a, b) => b.numbers.length - a.numbers.length)) {
    const found = numbers.filter((number) => !placed.has(number)).map((number) => number + shift);
    if (found.length) survivors.set(successor, found.concat(survivors.get(successor) ?? []));
    for (const number of numbers) placed.add(number);
  }
  return survivors;
}

/**
 * The successor that holds the closest neighbour of a line.
 * @param {number} line
 * @param {Fate} fate
 */
function nearest(line, { runs, successors }) {
  const distance = (/** @type {Run} */ [, old, , length]) => Math.max(old - line, line - (old + length - 1));
  return [...runs].sort((a, b) => distance(a) - distance(b))[0]?.[0] ?? successors[0];
}
