// The Markdown that cites an excerpt's lines in a review, or quotes them in a notes file.
import { publishedUrl } from "../urls.js";
import { inWords, shownLines, textOf, upstreamLines } from "./excerpt.js";

/** @typedef {import("../urls.js").Lines} Lines */

/** As in reading/spaces.py. */
const ODD_SPACE = /[\u00a0\u2002-\u200a\u202f]/g;

/**
 * The link, the origin and the code. `check --fix` knows the words that follow the link.
 * @param {HTMLElement} excerpt
 * @param {Lines | null} lines
 */
export function citation(excerpt, lines) {
  const { id = "", title = "", language = "", origin, originUrl } = excerpt.dataset;
  const code = textOf(excerpt, lines);
  const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length + 1), 3));
  const upstream = upstreamLines(excerpt, lines);
  const heading = [link(title, publishedUrl(id, lines, excerpt.dataset.place).href)];
  if (origin && upstream) {
    const place = `${origin}:${[...new Set(upstream)].join("-")}`;
    heading.push(`from ${link(place, originUrl && narrowed(originUrl, upstream))}`);
  } else {
    // A diff's removed lines have neither the numbers nor the link of its new side.
    const isRemoved = language === "diff" && origin && code.split("\n").every((line) => line.startsWith("-"));
    if (lines && !isRemoved) heading.push(inWords(lines));
    if (origin) heading.push(isRemoved ? `removed from ${link(origin, undefined)}` : `from ${link(origin, originUrl)}`);
  }
  return `${heading.join(", ")}:\n\n${fence}${language.replace(/[^\w+#.-]/g, "")}\n${code}\n${fence}\n`;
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
  const all = textOf(whole).split("\n").map((line) => line.normalize().replace(ODD_SPACE, " ").trim());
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

/**
 * In how many places a quote matches, as reading/notes/quotes.py counts them.
 * @param {string[]} lines
 * @param {string[]} quoted
 */
function matches(lines, quoted) {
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
