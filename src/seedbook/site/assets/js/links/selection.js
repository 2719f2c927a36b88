// Which lines are selected. The address and the page always say the same.
import { addressHere, between, fragment, ownAddress, parseFragment, setAddress } from "../urls.js";
import { selectionBar } from "./buttons.js";
import { excerptAround, linesOf, numberOf, numbersOf, prefixOf, shownLines, within } from "./excerpt.js";
import { arrivalNotice, readArrival, removeNotice, unknownLinesNotice } from "./notices.js";
import { shownView, verdictOn } from "./views.js";

/** @typedef {import("../urls.js").Lines} Lines */

/** @type {{ excerpt: HTMLElement, anchor: number, lines: Lines, byReader: boolean } | null} */
let selected = null;

/** @param {HTMLElement} excerpt */
export function selectedIn(excerpt) {
  return selected?.excerpt === excerpt ? selected : null;
}

/**
 * @param {HTMLElement} excerpt
 * @param {number} line
 * @param {boolean} extend whether to select everything from the line that was chosen first
 */
export function select(excerpt, line, extend) {
  const anchor = (extend && selectedIn(excerpt)?.anchor) || line;
  const lines = between(anchor, line);
  setAddress(addressHere(prefixOf(excerpt) + fragment(lines)));
  unmark();
  selected = { excerpt, anchor, lines, byReader: true };
  mark(excerpt, [lines], anchor);
}

export function clearSelection() {
  if (!selected) return;
  const { excerpt, anchor } = selected;
  if (document.activeElement?.closest(".sb-selection")) numberOf(excerpt, anchor).focus({ preventScroll: true });
  setAddress(addressHere(""));
  unmark();
}

/** @param {Event} event may be the choice of a view, which goes in the address */
export function onViewChosen({ target }) {
  const excerpt = target instanceof Element && target.matches(".sb-views input") && excerptAround(target);
  if (!excerpt) return;
  unmark();
  setAddress(addressHere(shownView(excerpt)?.id ?? ""));
}

/** Shows the lines or the view that the address names. If this page no longer has them, their own says why. */
export function showAddress() {
  unmark();
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLInputElement && target.matches(".sb-views input")) {
    target.checked = true;
    return target.scrollIntoView({ behavior: "instant" });
  }
  const asked = parseFragment(location.hash);
  const excerpt = excerptAround(document.querySelector(`.sb-text[id^="${CSS.escape(asked?.prefix ?? "")}L"]`));
  const [first, last] = excerpt ? shownLines(excerpt) : [1, 0];
  const isShown = asked ? first <= asked.lines[0] && asked.lines[1] <= last : target;
  const elsewhere = !isShown && ownAddress(location.hash);
  if (elsewhere) return location.replace(elsewhere);
  if (!excerpt) return;
  if (asked && !isShown) {
    const gutter = numbersOf(excerpt).map(({ dataset }) => Number(dataset.number ?? 0));
    excerpt.before(unknownLinesNotice(excerpt.dataset.key ?? "", asked.lines, gutter));
    return excerpt.previousElementSibling?.scrollIntoView({ block: "center" });
  }
  const arrival = readArrival();
  if (arrival) excerpt.prepend(arrivalNotice(arrival));
  if (!asked) return;
  for (const input of excerpt.querySelectorAll("input")) if (input.value === "cited") input.checked = true;
  selected = { excerpt, anchor: asked.lines[0], lines: asked.lines, byReader: false };
  mark(excerpt, arrival?.kept ?? [asked.lines], asked.lines[0]);
  excerpt.closest(".sb-embed")?.querySelector(".sb-fold")?.setAttribute("open", "");
  reveal(asked.lines.map((line) => numberOf(excerpt, line)));
}

/**
 * Gives an excerpt one tab stop for all of its line numbers.
 * @param {HTMLElement} excerpt
 * @param {number} line
 */
export function putTabStop(excerpt, line) {
  for (const number of numbersOf(excerpt)) number.tabIndex = Number(number.dataset.line) === line ? 0 : -1;
}

/**
 * @param {HTMLElement} excerpt
 * @param {Lines[]} parts
 * @param {number} anchor
 */
function mark(excerpt, parts, anchor) {
  for (const lines of parts) {
    for (const text of within(excerpt, linesOf, lines)) text.setAttribute("data-selected", "");
    for (const number of within(excerpt, numbersOf, lines)) number.setAttribute("aria-current", "true");
  }
  const verdict = parts.length && verdictOn(excerpt, [parts[0][0], parts[parts.length - 1][1]]);
  if (verdict) numberOf(excerpt, parts[0][0]).parentElement?.before(verdict);
  putTabStop(excerpt, anchor);
  excerpt.append(selectionBar(excerpt, parts, clearSelection));
}

function unmark() {
  selected = null;
  removeNotice();
  for (const added of document.querySelectorAll(".sb-selection, .sb-selected-verdict")) added.remove();
  for (const text of document.querySelectorAll(".sb-text[data-selected]")) text.removeAttribute("data-selected");
  for (const number of document.querySelectorAll(".sb-number[aria-current]")) number.removeAttribute("aria-current");
}

/**
 * Scrolls as little as will show the lines with some room above them, or else their start.
 * @param {HTMLElement[]} ends
 */
function reveal([first, last]) {
  const top = first.getBoundingClientRect().top + scrollY;
  const bottom = last.getBoundingClientRect().bottom + scrollY;
  const notice = document.querySelector(".sb-link-notice")?.clientHeight ?? 0;
  scrollTo({ top: bottom < innerHeight * 0.85 ? 0 : top - notice - innerHeight / 4, behavior: "instant" });
}
