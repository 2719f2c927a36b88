// Tells the reader when a link does not lead to exactly what it was made for.
import { element } from "../site.js";
import { excerptUrl, fragment, parseFragment } from "../urls.js";
import { inWords } from "./excerpt.js";

/** @typedef {import("../urls.js").Lines} Lines */

/**
 * How the reader came to a successor. It travels in the query, so a reload keeps it.
 * @typedef {object} Arrival
 * @property {string} from the former occurrence's key
 * @property {import("./fates.js").Status} status
 * @property {Lines | null} cited
 * @property {Lines[]} kept the lines here that were among the cited ones
 * @property {boolean} parted whether others of them stand in another excerpt
 */

/** @param {Arrival} arrival */
export function arrivalQuery({ from, status, cited, kept, parted }) {
  const query = new URLSearchParams({ from, status });
  if (cited) query.set("cited", fragment(cited));
  if (kept.length) query.set("kept", kept.map(fragment).join("."));
  if (parted) query.set("parted", "yes");
  return query;
}

/**
 * The fragment that spans the kept lines.
 * @param {Lines[]} kept
 */
export function arrivalHash(kept) {
  return kept.length ? `#${fragment([kept[0][0], kept[kept.length - 1][1]])}` : "";
}

/** @returns {Arrival | null} null also if the address has since been pointed at other lines */
export function readArrival() {
  const query = new URLSearchParams(location.search);
  const from = query.get("from") ?? "";
  const status = query.get("status");
  if (!/^[0-9a-f-]+$/.test(from) || (status !== "moved" && status !== "changed")) return null;
  const cited = parseFragment(`#${query.get("cited")}`)?.lines ?? null;
  const kept = (query.get("kept") ?? "").split(".").map((part) => parseFragment(`#${part}`)?.lines).filter((lines) =>
    !!lines
  );
  const isStale = parseFragment(location.hash) && location.hash !== arrivalHash(kept);
  return isStale ? null : { from, status, cited, kept, parted: query.has("parted") };
}

/**
 * Keeps a permalink for the notice. In the query, anyone could pass off another address as what was cited.
 * @param {string} from
 * @param {Lines | null} cited
 * @param {string} url
 */
export function rememberPermalink(from, cited, url) {
  storage()?.setItem(`seedbook ${from} ${cited}`, url);
}

function storage() {
  try {
    return globalThis.sessionStorage;
  } catch {
    return null; // the reader has turned it off
  }
}

/** @param {Arrival} arrival */
export function arrivalNotice({ from, status, cited, kept, parted }) {
  const former = excerptUrl(from, cited);
  former.searchParams.set("stay", "");
  const details = element("a", { href: former.href }, "See where each line went");
  const pinned = storage()?.getItem(`seedbook ${from} ${cited}`);
  const asCited = pinned ? [element("a", { href: pinned }, "Read them as they were cited"), ". "] : [];
  if (status === "moved") {
    const text = "The selected lines are the ones that were cited. The excerpt has changed around them. ";
    return notice(status, "These lines have moved.", text, details);
  }
  const madeFor = "This link was made for an earlier form of this excerpt. ";
  const left = kept.length ? "What survives here is selected. " : "Nothing that was cited survives here. ";
  const elsewhere = parted ? "More of it stands in another excerpt. " : "";
  return notice(status, "The cited lines have changed.", madeFor, left, elsewhere, ...asCited, details);
}

/**
 * For a link past an excerpt's end. If it was typed from the numbers beside the lines, the right one is offered.
 * @param {string} key
 * @param {Lines} asked
 * @param {number[]} gutter the number beside each line, or 0
 */
export function unknownLinesNotice(key, asked, gutter) {
  const length = `${gutter.length} line${gutter.length === 1 ? "" : "s"}`;
  const text = `A link counts from the excerpt’s first line, and this excerpt only ever had ${length}. `;
  const meant = linesNumbered(asked, gutter);
  const offer = meant ? [element("a", { href: excerptUrl(key, meant).href }, `Open ${inWords(asked)}`)] : [];
  return notice("unknown", "Unknown lines.", text, ...offer, meant ? `, whose link ends in #${fragment(meant)}.` : "");
}

/**
 * The excerpt's own numbers for the lines that have these beside them, if it has both ends.
 * @param {Lines} shown
 * @param {number[]} gutter
 * @returns {Lines | null}
 */
export function linesNumbered(shown, gutter) {
  const [first, last] = shown.map((number) => number && gutter.indexOf(number) + 1);
  return first && last ? [first, last] : null;
}

export function unknownPlaceNotice() {
  const text = "This text has stood in several places, and the link names none of them. This page is only the first’s.";
  return notice("unknown", "Unknown place.", text);
}

export function removeNotice() {
  document.querySelector(".sb-link-notice")?.remove();
}

/**
 * @param {string} status
 * @param {string} headline
 * @param {(Node | string)[]} text
 */
function notice(status, headline, ...text) {
  const attributes = { class: "sb-notice sb-link-notice", role: "status", "data-status": status };
  return element("p", attributes, element("strong", {}, headline), " ", ...text);
}
