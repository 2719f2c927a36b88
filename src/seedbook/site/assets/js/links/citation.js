// What cites an excerpt's lines in a review, or quotes them in a notes file.
import { element } from "../site.js";
import { excerptUrl, isTransient, published } from "../urls.js";
import { inWords, shownLines, textOf, upstreamLines } from "./excerpt.js";

/** @typedef {import("../urls.js").Lines} Lines */
/** @typedef {{ heading: [text: string, url?: string][], language: string, code: string }} Citation */

const ODD_SPACE = /[\u00a0\u2002-\u200a\u202f]/g;

/**
 * Whether an excerpt is cited by its permalink, since its address in the book may not last.
 * @param {HTMLElement} excerpt
 */
export function linksToTheForge({ dataset }) {
  return Boolean(dataset.originUrl) && isTransient(dataset.key ?? "");
}

/**
 * The address to cite some lines of an excerpt by.
 * @param {HTMLElement} excerpt
 * @param {Lines | null} lines null for all
 */
export function linkTo(excerpt, lines) {
  const { key = "", originUrl = "" } = excerpt.dataset;
  if (!linksToTheForge(excerpt)) return published(excerptUrl(key, lines)).href;
  const upstream = lines && upstreamLines(excerpt, lines);
  return upstream ? narrowed(originUrl, upstream) : originUrl;
}

/**
 * The link, the origin and the code. `check --fix` knows the words that follow the link.
 * @param {HTMLElement} excerpt
 * @param {Lines | null} lines
 * @returns {Citation}
 */
export function citation(excerpt, lines) {
  const { title = "", language = "", origin, originUrl } = excerpt.dataset;
  const code = textOf(excerpt, lines);
  const upstream = upstreamLines(excerpt, lines);
  /** @type {Citation["heading"]} */
  const heading = [[title, linkTo(excerpt, lines)]];
  if (origin && upstream) {
    const place = `${origin}:${[...new Set(upstream)].join("-")}`;
    const permalink = originUrl && narrowed(originUrl, upstream);
    // Two links to the forge would be two citations of the same lines.
    heading.push([", from "], [place, linksToTheForge(excerpt) ? undefined : permalink]);
  } else {
    // A diff's removed lines have neither the numbers nor the link of its new side.
    const isRemoved = language === "diff" && origin && code.split("\n").every((line) => line.startsWith("-"));
    if (lines && !isRemoved) heading.push([`, ${inWords(lines)}`]);
    if (isRemoved) heading.push([`, removed from ${origin}`]);
    else if (origin) heading.push([", from "], [origin, originUrl]);
  }
  return { heading, language, code };
}

/** @param {Citation} citation */
export function asMarkdown({ heading, language, code }) {
  const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length + 1), 3));
  const words = heading.map(([text, url]) => link(text, url)).join("");
  return `${words}:\n\n${fence}${language.replace(/[^\w+#.-]/g, "")}\n${code}\n${fence}\n`;
}

/**
 * For an editor of rich text, which keeps only the styles that an element carries itself.
 * @param {Citation} citation
 */
export function asHtml({ heading, code }) {
  const words = heading.map(([text, href]) => href ? element("a", { href }, text) : text);
  const style = "font-family: 'Courier New', monospace; white-space: pre";
  return element("p", {}, ...words, ":").outerHTML + element("pre", { style }, element("code", {}, code)).outerHTML;
}

/**
 * A forge's link to a range, pointed at other lines. Each forge's own spelling is kept.
 * @param {string} url
 * @param {Lines} lines
 */
export function narrowed(url, [first, last]) {
  return url.replace(
    /#(L|lines-|)\d+(?:C\d+)?(?:(-L|-|:)\d+(?:C\d+)?)?$/,
    (_, start, dash) => `#${start}${first}${dash && last > first ? dash + last : ""}`,
  );
}

/**
 * A heading, a quote that picks the excerpt in its seed, and one that picks the lines.
 * @param {HTMLElement} whole shows all of the excerpt
 * @param {Lines} lines
 */
export function note(whole, lines) {
  const all = textOf(whole).split("\n").map(comparable);
  let [first, last] = lines;
  // Lines that stand twice take in their neighbours, until they stand once.
  while (matches(all, all.slice(first - 1, last)) !== 1 && last - first + 1 < shownLines(whole)[1]) {
    if (first > 1) first--;
    else last++;
  }
  const quote = (/** @type {string[]} */ parts) => parts.map((part) => `> ${part}`.trimEnd()).join("\n");
  const { title = "", quote: telling } = whole.dataset;
  const picking = telling ? [all[Number(telling) - 1]] : all;
  const text = `\n## ${title}${title.endsWith("#") ? " #" : ""}\n\n${quote(picking)}\n\n${
    quote(all.slice(first - 1, last))
  }\n\n`;
  return { text, isWider: last - first > lines[1] - lines[0] };
}

/** @param {string} line as a quote is compared with it */
export function comparable(line) {
  return line.normalize().replace(ODD_SPACE, " ").trim();
}

/**
 * In how many places a quote matches, as reading/notes/quotes.py counts them.
 * @param {string[]} lines
 * @param {string[]} quoted
 */
export function matches(lines, quoted) {
  const parts = quoted.join("\n").trim().split("\n");
  const fits = (/** @type {string} */ part, /** @type {number} */ at) =>
    part ? lines[at]?.includes(part) : lines[at] === "";
  return parts[0] ? lines.filter((_, start) => parts.every((part, index) => fits(part, start + index))).length : 0;
}

/**
 * @param {string} text
 * @param {string | undefined} url
 */
function link(text, url) {
  const label = text.replace(/[\\`*[\]<>&~|$]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
  const target = url?.replace(/[()<> ]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
  return target ? `[${label}](${target})` : label;
}
