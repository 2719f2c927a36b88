// Takes the reader from a former excerpt's page to its successor.
import { excerptUrl, parseFragment } from "../urls.js";
import { narrowed } from "./citation.js";
import { asRanges, inWords } from "./excerpt.js";
import { arrivalHash, arrivalQuery, rememberPermalink, unknownLinesNotice } from "./notices.js";

/** @typedef {import("../urls.js").Lines} Lines */
/** @typedef {[successor: string, oldFirst: number, newFirst: number, length: number]} Run */
/** @typedef {{ id: string, length: number, successors: string[], runs: Run[] }} Route */

/**
 * Decides as `judge` in links/fates.py does, from the same runs.
 * @param {HTMLElement} page
 */
export function forward(page) {
  /** @type {Route} */
  const route = JSON.parse(page.dataset.route ?? "");
  const asked = parseFragment(location.hash);
  const cited = asked && !asked.prefix ? asked.lines : null;
  const [first, last] = cited ?? [1, route.length];
  if (first < 1 || last > route.length) return page.before(unknownLinesNotice([first, last], route.length));
  const pinned = pinTo(page, [first, last]);
  if (!route.successors.length || new URLSearchParams(location.search).has("stay")) return;

  const whole = route.runs.find(([, old, , length]) => old <= first && last < old + length);
  const survivors = survivorsOf([first, last], whole ? [whole] : route.runs);
  const [successor, numbers] = [...survivors].sort((a, b) => b[1].length - a[1].length)[0] ??
    [nearest(first, route), []];
  const kept = asRanges(numbers);
  const url = excerptUrl(successor);
  const status = whole ? "moved" : "changed";
  url.search = arrivalQuery({ from: route.id, status, cited, kept, parted: survivors.size > 1 });
  url.hash = arrivalHash(kept);
  if (pinned) rememberPermalink(route.id, cited, pinned);
  location.replace(url); // so that Back leads to the review, and not here again
}

/**
 * Points the page's permalink, if it has one, at the very lines that were cited, and returns its URL.
 * @param {HTMLElement} page
 * @param {Lines} cited
 */
function pinTo(page, cited) {
  const link = /** @type {HTMLAnchorElement | null} */ (page.querySelector("a.sb-pinned"));
  const { line, path, url } = link?.dataset ?? {};
  if (link && line && url) {
    const upstream = /** @type {Lines} */ (cited.map((number) => number + Number(line) - 1));
    link.href = narrowed(url, upstream);
    link.textContent = `${path}, ${inWords(upstream)}`;
  }
  return link?.href;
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
 * @param {Route} route
 */
function nearest(line, { runs, successors }) {
  const distance = (/** @type {Run} */ [, old, , length]) => Math.max(old - line, line - (old + length - 1));
  return [...runs].sort((a, b) => distance(a) - distance(b))[0]?.[0] ?? successors[0];
}

/** @param {Lines} lines */
function numbersIn([first, last]) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
