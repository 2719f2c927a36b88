// The parts of an excerpt's markup. It may show any stretch of the excerpt's lines.

/** @typedef {import("../urls.js").Lines} Lines */

/** @param {EventTarget | null} inside */
export function excerptAround(inside) {
  const element = inside instanceof Element ? inside : inside instanceof Node ? inside.parentElement : null;
  return /** @type {HTMLElement | null} */ (element?.closest(".sb-excerpt") ?? null);
}

/** @param {HTMLElement} excerpt */
export function linesOf(excerpt) {
  return /** @type {HTMLElement[]} */ ([...excerpt.querySelectorAll(".sb-line .sb-text")]);
}

/** @param {HTMLElement} excerpt */
export function numbersOf(excerpt) {
  return /** @type {HTMLElement[]} */ ([...excerpt.querySelectorAll(".sb-number[data-line]")]);
}

/**
 * @param {HTMLElement} excerpt
 * @param {number} line
 */
export function numberOf(excerpt, line) {
  return /** @type {HTMLElement} */ (excerpt.querySelector(`.sb-number[data-line="${line}"]`));
}

/**
 * The lines that the page shows.
 * @param {HTMLElement} excerpt
 * @returns {Lines}
 */
export function shownLines(excerpt) {
  const numbers = numbersOf(excerpt);
  return [Number(numbers[0].dataset.line), Number(numbers.at(-1)?.dataset.line)];
}

/**
 * What starts the ids of its lines. That is nothing on the excerpt's own page.
 * @param {HTMLElement} excerpt
 */
export function prefixOf(excerpt) {
  return linesOf(excerpt)[0].id.replace(/L\d+$/, "");
}

/**
 * The elements that `partsOf` gives for these lines.
 * @param {HTMLElement} excerpt
 * @param {(excerpt: HTMLElement) => HTMLElement[]} partsOf
 * @param {Lines | null} lines all that are shown, if null
 */
export function within(excerpt, partsOf, lines) {
  const [first] = shownLines(excerpt);
  return lines ? partsOf(excerpt).slice(lines[0] - first, lines[1] - first + 1) : partsOf(excerpt);
}

/**
 * @param {HTMLElement} excerpt
 * @param {Lines | null} lines
 */
export function textOf(excerpt, lines = null) {
  return within(excerpt, linesOf, lines).map((line) => line.textContent).join("\n");
}

/**
 * Some lines as their file numbers them; null where that is not known.
 * @param {HTMLElement} excerpt
 * @param {Lines | null} lines
 * @returns {Lines | null}
 */
export function upstreamLines(excerpt, lines) {
  const known = within(excerpt, numbersOf, lines)
    .map(({ dataset }) => Number(dataset.number ?? Number(excerpt.dataset.originLine) + Number(dataset.line) - 1))
    .filter(Boolean);
  return known.length ? [known[0], known[known.length - 1]] : null;
}

/** @param {Lines[]} parts */
export function inWords(...parts) {
  const spans = parts.map(([first, last]) => first === last ? `${first}` : `${first}–${last}`).join(", ");
  return `${/\D/.test(spans) ? "lines" : "line"} ${spans}`;
}

/**
 * Line numbers as the fewest ranges.
 * @param {number[]} numbers
 */
export function asRanges(numbers) {
  /** @type {Lines[]} */
  const ranges = [];
  for (const number of [...numbers].sort((a, b) => a - b)) {
    const latest = ranges.at(-1);
    if (latest && number <= latest[1] + 1) latest[1] = number;
    else ranges.push([number, number]);
  }
  return ranges;
}

/** @param {Lines} lines */
export function numbersIn([first, last]) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
