// Takes the reader to the occurrence that a link's mark means, and from a former excerpt's page to its successor.
import { addressHere, bookPage, excerptUrl, parseFragment, setAddress } from "../urls.js";
import { narrowed } from "./citation.js";
import { asRanges, inWords, numbersIn } from "./excerpt.js";
import { forwarded } from "./fates.js";
import { arrivalHash, arrivalQuery, rememberPermalink, unknownLinesNotice, unknownPlaceNotice } from "./notices.js";

/** @typedef {import("../urls.js").Lines} Lines */

/** Follows the address's `?at=`, and returns whether this page is the one that it means. */
export function followMark() {
  const places = /** @type {HTMLElement | null} */ (document.querySelector(".sb-places"));
  if (!places) return true;
  /** @type {Record<string, string> | null} by mark, the folder of its page, or nothing for this one */
  const pages = JSON.parse(places.dataset.pages ?? "");
  const query = new URLSearchParams(location.search);
  const mark = query.get("at")?.match(/^\w+/)?.[0];
  if (pages && mark && pages[mark] !== "") {
    if (Object.hasOwn(pages, mark)) location.replace(bookPage(pages[mark]) + location.search + location.hash);
    else places.after(unknownPlaceNotice());
    return false;
  }
  // The path of a page under book/o/ does not last.
  const address = addressHere(location.hash);
  for (const [name, value] of query) if (name !== "at") address.searchParams.append(name, value);
  if (!pages) setAddress(address);
  return true;
}

/** @param {HTMLElement} page that of a former excerpt */
export function forward(page) {
  /** @type {import("./fates.js").Fate} */
  const fate = JSON.parse(page.dataset.fate ?? "");
  const asked = parseFragment(location.hash);
  const cited = asked && !asked.prefix ? asked.lines : null;
  const { status, key, numbers, parted = false } = forwarded(fate, cited);
  const gutter = numbersIn([1, fate.length]).map((line) => line + (fate.originLine ?? 1) - 1);
  if (cited && status === "unknown") return page.before(unknownLinesNotice(fate.key, cited, gutter));
  const [first, last] = cited ?? [1, fate.length];
  const pinned = pinTo(page, [gutter[first - 1], gutter[last - 1]]);
  if (!key || new URLSearchParams(location.search).has("stay")) return;

  const kept = asRanges(numbers);
  const url = excerptUrl(key);
  for (const entry of arrivalQuery({ from: fate.key, status, cited, kept, parted })) url.searchParams.set(...entry);
  url.hash = arrivalHash(kept);
  if (pinned) rememberPermalink(fate.key, cited, pinned);
  location.replace(url); // so that Back leads to the review, and not here again
}

/**
 * Points the page's permalink, if it has one, at the very lines that were cited, and returns its URL.
 * @param {HTMLElement} page
 * @param {Lines} upstream
 */
function pinTo(page, upstream) {
  const link = /** @type {HTMLAnchorElement | null} */ (page.querySelector("a.sb-pinned"));
  const { line, path, url } = link?.dataset ?? {};
  if (link && line && url) {
    link.href = narrowed(url, upstream);
    link.textContent = `${path}, ${inWords(upstream)}`;
  }
  return link?.href;
}
