// The parts of an excerpt's markup.

/** @param {EventTarget | null} inside */
export function excerptAround(inside) {
  const element = inside instanceof Element ? inside : inside instanceof Node ? inside.parentElement : null;
  return /** @type {HTMLElement | null} */ (element?.closest(".sb-excerpt") ?? null);
}

/**
 * Whether a seed's page shows only the start of a very long excerpt.
 * @param {HTMLElement} excerpt
 */
export function isPartial(excerpt) {
  return excerpt.hasAttribute("data-partial");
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
 * @param {import("../urls.js").Lines | null} lines all of them, if null
 */
export function textOf(excerpt, lines = null) {
  return linesOf(excerpt).slice(lines ? lines[0] - 1 : 0, lines?.[1]).map((line) => line.textContent).join("\n");
}

/** @param {import("../urls.js").Lines} lines */
export function inWords([first, last]) {
  return first === last ? `line ${first}` : `lines ${first}–${last}`;
}
