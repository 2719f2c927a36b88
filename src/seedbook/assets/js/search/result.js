// The markup of one result.
import { element } from "../site.js";
import { excerptUrl, sitePageUrl } from "../urls.js";
import { chooseLines } from "./lines.js";

/** @typedef {import("./lines.js").Line} Line */

/** A long line is cut to this many characters, and starts at most this far before its first match. */
const [WIDTH, LEAD] = [220, 70];
const [PLAIN, MARKED] = ["x", "*"];
const LABELS = { respaced: "copy", prose: "note", titles: "title", origins: "origin" };

/**
 * A result that has only its link so far.
 * @param {import("./scan.js").Hit} hit
 * @param {boolean} isExcerpt
 */
export function emptyResult({ key, isExact }, isExcerpt) {
  const href = (isExcerpt ? excerptUrl(key) : sitePageUrl(key)).href;
  return element(
    "li",
    {
      class: isExact ? "sb-hit sb-hit-exact" : "sb-hit",
      "data-key": key,
      "aria-busy": "true",
      ...isExcerpt && { "data-excerpt": key },
    },
    element("a", { class: "sb-hit-head", href }, "…"),
  );
}

/**
 * Gives an empty result its title and lines.
 * @param {HTMLElement} item
 * @param {import("./scan.js").Hit} hit
 * @param {import("./entries.js").Entry} entry
 */
export function fillResult(item, hit, entry) {
  const { title, shown, best, more } = chooseLines(hit, entry);
  const head = /** @type {HTMLAnchorElement} */ (item.firstElementChild);
  const [address, isExcerpt] = [head.href, item.hasAttribute("data-excerpt")];
  /** @param {Line | undefined} line */
  const linkTo = (line) => {
    const anchor = line?.field === "code" ? `L${line.at + 1}` : line?.field === "prose" && entry.anchors[line.at];
    return anchor ? `${address}#${encodeURIComponent(anchor)}` : address;
  };
  const [colours, numbers] = [entry.colours?.split("\n") ?? [], entry.numbers ?? [1]];
  /** @param {Line} line */
  const row = (line) => {
    const isCode = line.field === "code";
    const label = line.field === "code" ? String(numbers[line.at] ?? numbers[0] + line.at) : LABELS[line.field];
    return element(
      "a",
      { class: "sb-hit-line", href: linkTo(line), tabindex: "-1" },
      ...(isExcerpt ? [element("span", { class: "sb-hit-label" }, label, " ")] : []),
      element(
        "span",
        { class: isCode ? "sb-hit-code" : "sb-hit-prose" },
        ...painted(line, isCode ? colours[line.at] : ""),
      ),
    );
  };
  head.href = linkTo(best);
  head.replaceChildren(
    element("span", { class: "sb-hit-title" }, ...painted(title, "")),
    " ",
    element("span", { class: "sb-hit-facts" }, isExcerpt ? factsOf(entry) : ""),
  );
  item.append(
    element("div", { class: "sb-code sb-hit-lines" }, ...shown.map(row)),
    more ? element("div", { class: "sb-hit-facts" }, `${more} more matching ${more > 1 ? "lines" : "line"}`) : "",
  );
  item.removeAttribute("aria-busy");
}

/** @param {import("./entries.js").Entry} entry */
function factsOf({ seedTitle, exact }) {
  const [seed, ...others] = exact.seed.split("\n");
  const elsewhere = others.length ? ` and ${others.length} more` : "";
  return [...new Set([exact.kind.split("\n")[0], exact.path.split("\n")[0], seedTitle, seed])].filter(Boolean).join(
    " · ",
  ) +
    elsewhere;
}

/**
 * The part of a line around its matches, coloured and marked.
 * @param {Line} line
 * @param {string} colours runs such as `1x4k`: a length and a kind of token
 */
function painted({ text, marks }, colours) {
  const firstMark = marks.reduce((first, [start]) => Math.min(first, start), text.length);
  const indent = Math.min(text.length - text.trimStart().length, firstMark);
  const isCut = marks.length > 0 && text.length - indent > WIDTH && firstMark - indent > LEAD;
  const from = isCut ? characterStart(text, firstMark - LEAD) : indent;
  const to = characterStart(text, Math.min(text.length, from + WIDTH));

  const kinds = Array(to - from).fill(PLAIN);
  let at = -from;
  for (const [, length, kind] of colours.matchAll(/(\d+)(\D)/g)) {
    kinds.fill(kind, Math.max(at, 0), Math.max(at += Number(length), 0));
  }
  for (const [start, end] of marks) kinds.fill(MARKED, start - from, end - from);

  const nodes = [...kinds.join("").matchAll(/(.)\1*/g)].map(({ 0: run, 1: kind, index }) => {
    const piece = text.slice(from + index, from + index + run.length);
    if (kind === MARKED) return element("mark", {}, piece);
    return kind === PLAIN ? piece : element("span", { class: kind }, piece);
  });
  return [...(isCut ? ["…"] : []), ...nodes, ...(to < text.length ? ["…"] : [])];
}

/**
 * Steps back from the middle of a surrogate pair.
 * @param {string} text @param {number} at
 */
function characterStart(text, at) {
  return (text.codePointAt(at - 1) ?? 0) > 0xFFFF ? at - 1 : at;
}
