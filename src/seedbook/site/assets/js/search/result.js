// The markup of one result.
import { element } from "../site.js";
import { bookPage, excerptUrl, sitePageUrl } from "../urls.js";
import { foldTexts, searchedTexts } from "./entries.js";
import { marksEveryMatch, patternOf } from "./highlight.js";
import { chooseLines } from "./lines.js";
import { passes } from "./match.js";
import { BESIDE_FIELDS } from "./query.js";

/**
 * @typedef {import("./lines.js").Line} Line
 * @typedef {import("./scan.js").Hit} Hit
 * @typedef {import("./entries.js").Entry} Entry
 * @typedef {import("./entries.js").Copy} Copy
 */

/** A long line is cut to this many characters, and starts at most this far before its first match. */
const [WIDTH, LEAD] = [220, 70];
/** A link tells a line from the others in its section by so many of its first characters. */
const LINE_START = 60;
const [PLAIN, MARKED] = ["x", "*"];
const LABELS = {
  respaced: "copy",
  prose: "note",
  titles: "title",
  origins: "origin",
  now: "Now",
  context: "context",
  patches: "diff",
  history: "commit",
};
const CODE_FIELDS = ["code", "now", "context", "patches"];

/**
 * What tells a result from all others in the panel.
 * @param {Hit} hit @param {import("./index.js").Index} index
 */
export function keyOf(hit, index) {
  return `${index.name}-${hit.number}`;
}

/**
 * A result whose text is still to come.
 * @param {Hit} hit @param {import("./index.js").Index} index
 */
export function emptyResult(hit, index) {
  const entry = index.entries[hit.number];
  const item = element(
    "li",
    { class: "sb-hit", "data-key": keyOf(hit, index), "aria-busy": "true" },
    element("a", { class: "sb-hit-head", href: "" }, "…"),
  );
  item.classList.toggle("sb-hit-exact", hit.isExact);
  item.classList.toggle("sb-hit-beside", hit.isBeside);
  if (index.name === "excerpts" && entry) item.dataset.excerpt = entry.key;
  return item;
}

/**
 * Gives an empty result its title, its lines and their links.
 * @param {HTMLElement} item @param {Hit} hit @param {import("./index.js").Index} index
 */
export function fillResult(item, hit, { name, entries }) {
  const entry = entries[hit.number];
  const { titles, shown, best, more } = chooseLines(hit, entry);
  const copy = copyFor(hit, entry, best);
  const title = titles.find((line) => line.text === copy.texts.titles) ?? titles[0];
  const [colours, numbers] = [entry.colours?.split("\n") ?? [], copy.numbers ?? [1]];
  /** @param {Line | undefined} line */
  const linkTo = (line) =>
    (name === "excerpts" ? excerptLink(entry, copyFor(hit, entry, line), line) : pageLink(entry, line ?? title)).href;
  /** @param {Line} line */
  const row = (line) => {
    const label = line.field === "code" ? String(numbers[line.at] ?? numbers[0] + line.at) : LABELS[line.field];
    return element(
      "a",
      { class: "sb-hit-line", href: linkTo(line), tabindex: "-1" },
      ...(name === "excerpts" ? [element("span", { class: "sb-hit-label" }, label, " ")] : []),
      element(
        "span",
        { class: CODE_FIELDS.includes(line.field) ? "sb-hit-code" : "sb-hit-prose" },
        ...painted(line, line.field === "code" ? colours[line.at] : ""),
      ),
    );
  };
  const head = /** @type {HTMLAnchorElement} */ (item.firstElementChild);
  head.href = linkTo(best);
  head.replaceChildren(
    element("span", { class: "sb-hit-title" }, ...title ? painted(title, "") : [entry.key]),
    " ",
    element("span", { class: "sb-hit-facts" }, name === "excerpts" ? factsOf(entry, copy) : entry.caption ?? ""),
  );
  item.append(
    element("div", { class: "sb-code sb-hit-lines" }, ...shown.filter((line) => line !== title).map(row)),
    more ? element("div", { class: "sb-hit-facts" }, `${more} more matching ${more > 1 ? "lines" : "line"}`) : "",
  );
  if (name === "excerpts") item.dataset.excerpt = entry.key;
  item.removeAttribute("aria-busy");
}

/**
 * The occurrence that a line of a result opens: the one that answers most terms, and then one that has the line.
 * @param {Hit} hit @param {Entry} entry @param {Line | undefined} line
 * @returns {Copy}
 */
function copyFor({ reading }, entry, line) {
  const { code } = searchedTexts(entry, reading);
  /** @param {Copy} copy */
  const merit = ({ texts }) => {
    const searched = { ...reading.exactCase ? texts : foldTexts(texts), code };
    const hasLine = line && texts[line.field]?.split("\n").includes(line.text);
    return reading.terms.filter((term) => passes([term], () => searched)).length + (hasLine ? 0.5 : 0);
  };
  return entry.copies?.reduce((best, copy) => merit(copy) > merit(best) ? copy : best) ?? entry;
}

/**
 * The address of a line of an excerpt's page.
 * @param {Entry} entry @param {Copy} copy @param {Line | undefined} line
 */
function excerptLink(entry, { mark, page }, line) {
  const url = page ? bookPage(page) : excerptUrl(entry.key);
  if (mark && !page) url.searchParams.set("at", mark);
  if (!line) return url;
  if (line.field === "code") url.hash = `L${line.at + 1}`;
  if (line.field === "prose") url.hash = entry.anchors[line.at];
  const needsMark = !url.hash && ["prose", ...BESIDE_FIELDS].includes(line.field);
  if (needsMark) url.searchParams.set("h", startOf(line.text, WIDTH));
  else if (marksEveryMatch()) nameMatches(url, line);
  return url;
}

/**
 * The address of a line of a page or an explanation. It names the text to show, unless an anchor does.
 * @param {Entry} entry @param {Line | undefined} line
 */
function pageLink({ key, anchors, caption, texts }, line) {
  const url = sitePageUrl(key);
  if (line && caption) url.searchParams.set("h", startOf(line.text, WIDTH));
  if (line?.field !== "prose" || caption) return url;
  const anchor = anchors[line.at];
  url.hash = encodeURIComponent(anchor).replaceAll("%3A", ":");
  const isAtAnchor = anchors[line.at - 2] !== anchor && (line.marks[0]?.[0] ?? 0) < WIDTH;
  if (isAtAnchor && !marksEveryMatch()) return url;
  nameMatches(url, line);
  const earlierInSection = (texts.prose ?? "").split("\n").slice(anchors.indexOf(anchor), line.at).join("\n");
  nameLine(url, line, earlierInSection);
  return url;
}

/**
 * Adds to an address the text that matched in a line, for the page to mark.
 * @param {URL} url @param {Line} line
 */
function nameMatches(url, { text, marks }) {
  const matches = new Set(marks.map(([start, end]) => startOf(text.slice(start, end), WIDTH)));
  for (const match of matches) if (match.trim()) url.searchParams.append("h", match);
}

/**
 * Adds to an address which line it means, if its matches also stand earlier in the section.
 * @param {URL} url @param {Line} line @param {string} earlier the section's text above the line
 */
function nameLine(url, line, earlier) {
  const matches = url.searchParams.getAll("h");
  if (!matches.length || !patternOf(matches).test(earlier)) return;
  const start = startOf(line.text.trim(), LINE_START);
  url.searchParams.set("line", start);
  const twins = earlier.match(patternOf([start]))?.length;
  if (twins) url.searchParams.set("skip", String(twins));
}

/** @param {string} text @param {number} length */
function startOf(text, length) {
  return text.slice(0, characterStart(text, length));
}

/** @param {Entry} entry @param {Copy} copy */
function factsOf(entry, { seedTitle, texts }) {
  const otherSeeds = (entry.texts.seed ?? "").split("\n").length - 1;
  const facts = [...new Set([texts.kind, texts.path, seedTitle, texts.seed])].filter(Boolean).join(" · ");
  return otherSeeds ? `${facts} and ${otherSeeds} more` : facts;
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
