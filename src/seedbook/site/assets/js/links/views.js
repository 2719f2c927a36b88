// The views of an excerpt that has changed upstream, and the verdict on its selected lines.
import { element } from "../site.js";
import { narrowed } from "./citation.js";
import { inWords, upstreamLines } from "./excerpt.js";

/** @typedef {import("../urls.js").Lines} Lines */
/** @typedef {{ lines: Lines, headline: string, now: { path: string, lines: Lines, url: string | null } | null }} Answer */

/**
 * The switch of the Now or the Difference view, if one of them shows. Its id is that view's address.
 * @param {HTMLElement} excerpt
 * @returns {HTMLInputElement | null}
 */
export function shownView(excerpt) {
  return excerpt.querySelector('.sb-views :checked:not([value="cited"])');
}

/**
 * The code as it is now, or the difference with its signs.
 * @param {HTMLElement} excerpt
 * @param {string} view
 */
export function textOfView(excerpt, view) {
  return [...excerpt.querySelectorAll(".sb-view > code")].flatMap((row) => {
    const sign = row.matches(".sb-added") ? "+" : row.matches(".sb-removed") ? "-" : " ";
    return view === "difference" ? sign + row.textContent : sign === "-" ? [] : row.textContent;
  }).join("\n");
}

/**
 * Cites the new lines by their permalink.
 * @param {HTMLElement} excerpt
 * @param {string} view
 * @returns {import("./citation.js").Citation}
 */
export function viewCitation(excerpt, view) {
  const caption = /** @type {HTMLElement} */ (excerpt.querySelector(".sb-view > p"));
  const language = view === "difference" ? "diff" : caption.parentElement?.dataset.language ?? "";
  return {
    heading: [[caption.textContent, caption.querySelector("a")?.href]],
    language,
    code: textOfView(excerpt, view),
  };
}

/**
 * Says what upstream has done with some lines, from the answers that the build left in the page.
 * @param {HTMLElement} excerpt
 * @param {Lines} lines
 */
export function verdictOn(excerpt, lines) {
  /** @type {Answer[]} */
  const answers = JSON.parse(excerpt.dataset.answers ?? "[]");
  const cited = upstreamLines(excerpt, lines);
  const answer = cited && answers.find(({ lines: [first, last] }) => first <= cited[0] && cited[1] <= last);
  if (!answer) return null;
  const { headline, now } = answer;
  const verdict = element("p", { class: "sb-selected-verdict", role: "status" }, `Selected ${inWords(cited)}. `);
  if (now) {
    const there = /** @type {Lines} */ (cited.map((number) => number + now.lines[0] - answer.lines[0]));
    const place = (now.path === excerpt.dataset.origin ? "" : `${now.path}, `) + inWords(there);
    const link = now.url ? element("a", { href: narrowed(now.url, there) }, place) : place;
    verdict.append("The same text is now at ", link, ". ");
  }
  verdict.append(`${headline}.`);
  return verdict;
}
