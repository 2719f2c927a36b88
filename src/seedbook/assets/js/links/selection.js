// Which lines are selected. The address and the page always say the same.
import { between, excerptUrl, fragment, parseFragment } from "../urls.js";
import { selectionBar } from "./buttons.js";
import { excerptAround, isPartial, linesOf, numbersOf } from "./excerpt.js";
import { arrivalNotice, readArrival, removeNotice, unknownLinesNotice } from "./notices.js";

/** @typedef {import("../urls.js").Lines} Lines */

/** @type {{ excerpt: HTMLElement, anchor: number, lines: Lines } | null} */
let selected = null;

/** @param {HTMLElement} excerpt */
export function selectedIn(excerpt) {
  return selected?.excerpt === excerpt ? selected.lines : null;
}

/**
 * @param {HTMLElement} excerpt
 * @param {number} line
 * @param {boolean} extend whether to select everything from the line that was chosen first
 */
export function select(excerpt, line, extend) {
  const anchor = extend && selected?.excerpt === excerpt ? selected.anchor : line;
  const lines = between(anchor, line);
  const prefix = linesOf(excerpt)[0].id.replace(/L1$/, "");
  setAddress(`#${prefix}${fragment(lines)}`);
  unmark();
  mark(excerpt, lines, anchor);
}

export function clearSelection() {
  if (!selected) return;
  const { excerpt, anchor } = selected;
  if (document.activeElement?.closest(".sb-selection")) numbersOf(excerpt)[anchor - 1].focus({ preventScroll: true });
  setAddress("");
  unmark();
}

/** Marks and shows the lines that the address names. */
export function showAddress() {
  unmark();
  const asked = parseFragment(location.hash);
  const excerpt = excerptAround(document.getElementById(`${asked?.prefix ?? ""}L1`));
  if (!excerpt) return;
  const lines = linesOf(excerpt);
  if (asked && (asked.lines[0] < 1 || asked.lines[1] > lines.length)) {
    if (isPartial(excerpt)) return location.replace(excerptUrl(excerpt.dataset.id ?? "", asked.lines));
    excerpt.before(unknownLinesNotice(asked.lines, lines.length));
    return excerpt.previousElementSibling?.scrollIntoView({ block: "center" });
  }
  const arrival = readArrival();
  if (arrival) excerpt.prepend(arrivalNotice(arrival));
  if (!asked) return;
  const [first, last] = asked.lines;
  mark(excerpt, asked.lines, first, arrival?.kept);
  reveal(lines[first - 1], lines[last - 1]);
}

/**
 * Gives an excerpt one tab stop for all of its line numbers.
 * @param {HTMLElement} excerpt
 * @param {number} line
 */
export function putTabStop(excerpt, line) {
  numbersOf(excerpt).forEach((number, index) => number.tabIndex = index + 1 === line ? 0 : -1);
}

/**
 * @param {HTMLElement} excerpt
 * @param {Lines} lines
 * @param {number} anchor
 * @param {Lines[]} parts those of the lines to mark
 */
function mark(excerpt, lines, anchor, parts = [lines]) {
  selected = { excerpt, anchor, lines };
  const [texts, numbers] = [linesOf(excerpt), numbersOf(excerpt)];
  for (const [first, last] of parts) {
    for (const text of texts.slice(first - 1, last)) text.setAttribute("data-selected", "");
    for (const number of numbers.slice(first - 1, last)) number.setAttribute("aria-current", "true");
  }
  putTabStop(excerpt, anchor);
  excerpt.append(selectionBar(excerpt, lines, clearSelection));
}

function unmark() {
  selected = null;
  removeNotice();
  document.querySelector(".sb-selection")?.remove();
  for (const text of document.querySelectorAll(".sb-text[data-selected]")) text.removeAttribute("data-selected");
  for (const number of document.querySelectorAll(".sb-number[aria-current]")) number.removeAttribute("aria-current");
}

/**
 * The reader's own choice also drops the query, which spoke of the link that they came by.
 * @param {string} hash
 */
function setAddress(hash) {
  history.replaceState(history.state, "", new URL(location.pathname + hash, location.href));
}

/**
 * Scrolls as little as will show the lines with some room above them, or else their start.
 * @param {HTMLElement} first
 * @param {HTMLElement} last
 */
function reveal(first, last) {
  const top = first.getBoundingClientRect().top + scrollY;
  const bottom = last.getBoundingClientRect().bottom + scrollY;
  const notice = document.querySelector(".sb-link-notice")?.clientHeight ?? 0;
  scrollTo({ top: bottom < innerHeight * 0.85 ? 0 : top - notice - innerHeight / 4, behavior: "instant" });
}
