// Marks on a page the text that a result was opened for. A link names it by `?h=`, as Material's own results do.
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
  const phrases = new URLSearchParams(location.search).getAll("h").filter((phrase) => phrase.trim());
  if (!phrases.length || document.querySelector("[data-md-highlight]")) return null;
  const nodes = textNodes(document.querySelector("article") ?? document.querySelector("[role=main]") ?? document.body);
  const text = nodes.map(({ node }) => node.data).join("");
  // Material's links have several words in one `h`.
  const sought = phrases.flatMap((phrase) =>
    marksEveryMatch() && !patternOf([phrase]).test(text) ? phrase.trim().split(/\s+/) : phrase
  );
  const matches = [...text.matchAll(patternOf(sought))];
  const from = nodes.find(({ node }) => anchor && isAtOrAfter(node, anchor))?.start ?? 0;
  const first = matches.find((match) => match.index >= from) ?? matches[0];
  let landing = null;
  // From the end, so that marking does not move what is still to be marked.
  for (const match of (marksEveryMatch() || !first ? matches : [first]).reverse()) {
    const marks = markText(nodes, match.index, match.index + match[0].length);
    if (match === first) landing = marks[0];
  }
  return landing;
}

/** @param {Node} node @param {Element} anchor */
function isAtOrAfter(node, anchor) {
  return anchor.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
}

/**
 * Matches any of the phrases, in any case and however the page's source spaces it.
 * @param {string[]} phrases
 */
function patternOf(phrases) {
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
