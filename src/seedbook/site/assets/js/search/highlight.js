// Marks on a page the text that a result was opened for. A link names it by `?h=`, as Material's own results do.
// `line=` gives the start of the line that is meant, and `skip=` how many like lines its section has before that one.
import { element } from "../site.js";

const UNMARKED = "script, style, svg, textarea, [data-search-exclude]";

/** Whether the site has Material's feature `search.highlight`, which asks for a mark on every match. */
export function marksEveryMatch() {
  return Boolean(document.getElementById("__config")?.textContent?.includes('"search.highlight"'));
}

/**
 * Marks the first match from the address's anchor on, or all if the site asks for that, and gives that first mark.
 * @param {Element | null} anchor
 */
export function markMatches(anchor) {
  const phrases = soughtPhrases();
  if (!phrases.length || document.querySelector("[data-md-highlight]")) return null;
  const nodes = textNodes(document.querySelector("article") ?? document.querySelector("[role=main]") ?? document.body);
  const text = nodes.map(({ node }) => node.data).join("");
  // Material's links have several words in one `h`.
  const sought = phrases.flatMap((phrase) =>
    marksEveryMatch() && !patternOf([phrase]).test(text) ? phrase.trim().split(/\s+/) : phrase
  );
  const matches = [...text.matchAll(patternOf(sought))];
  const from = startOfLine(text, nodes.find(({ node }) => anchor && isAtOrAfter(node, anchor))?.start ?? 0);
  const first = matches.find((match) => match.index >= from) ?? matches[0];
  let landing = null;
  // From the end, so that marking does not move what is still to be marked.
  for (const match of (marksEveryMatch() || !first ? matches : [first]).reverse()) {
    const marks = markText(nodes, match.index, match.index + match[0].length);
    if (match === first) landing = marks[0];
  }
  return landing;
}

/**
 * The name whose tip holds the text that the address asks for, on the line that it leads to.
 * @param {Element | null} anchor
 * @returns {HTMLElement | undefined}
 */
export function nameWithSoughtTip(anchor) {
  const phrases = soughtPhrases();
  const holder = anchor?.closest("[data-tips]");
  if (!anchor || !holder || !phrases.length) return undefined;
  /** @type {[signature: string, doc: string][]} */
  const tips = JSON.parse(holder.getAttribute("data-tips") ?? "");
  const names = /** @type {HTMLElement[]} */ ([...anchor.querySelectorAll("a[data-tip]")]);
  return names.find((name) => patternOf(phrases).test(tips[Number(name.dataset.tip)].join("\n")));
}

function soughtPhrases() {
  return new URLSearchParams(location.search).getAll("h").filter((phrase) => phrase.trim());
}

/**
 * The offset in a page's text of the line that the address names, or else that of its section.
 * @param {string} text @param {number} section
 */
function startOfLine(text, section) {
  const query = new URLSearchParams(location.search);
  const start = query.get("line");
  if (!start?.trim()) return section;
  const lines = [...text.matchAll(patternOf([start]))].filter((line) => line.index >= section);
  return (lines[Number(query.get("skip"))] ?? lines.at(-1))?.index ?? section;
}

/** @param {Node} node @param {Element} anchor */
function isAtOrAfter(node, anchor) {
  return anchor.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
}

/**
 * Matches any of the phrases, in any case and however the page's source spaces it.
 * @param {string[]} phrases
 */
export function patternOf(phrases) {
  const escaped = phrases.map((phrase) => phrase.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s*"));
  return new RegExp(escaped.join("|"), "giu");
}

/**
 * An element's text nodes, each with its offset in all their text.
 * @param {Element} root
 */
function textNodes(root) {
  const nodes = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let start = 0; walker.nextNode();) {
    const node = /** @type {Text} */ (walker.currentNode);
    if (node.parentElement?.closest(UNMARKED)) continue;
    nodes.push({ node, start, end: start + node.length });
    start += node.length;
  }
  return nodes;
}

/**
 * Marks a stretch of the nodes' text, and gives the marks: one in each node that it touches.
 * @param {ReturnType<typeof textNodes>} nodes @param {number} from @param {number} to
 */
function markText(nodes, from, to) {
  return nodes.filter(({ node, start, end }) => start < to && end > from && node.data.trim()).map(({ node, start }) => {
    const [range, mark] = [new Range(), element("mark", { "data-md-highlight": "" })];
    range.setStart(node, Math.max(from - start, 0));
    range.setEnd(node, Math.min(to - start, node.length));
    range.surroundContents(mark);
    return mark;
  });
}
