// The book's URLs. core/urls.py is their only other home.

/** @typedef {[first: number, last: number]} Lines */

/** The URL of `book/`, found from this script's own, so that any sub-path and file:// work. */
const bookUrl = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/** @type {{ siteUrl: string | null, directoryUrls: boolean, unpublished: string[], transient: string[] }} */
const settings = Reflect.get(globalThis, "seedbookSettings");

/**
 * The lasting URL of an occurrence in this copy of the site.
 * @param {string} key `ID`, or `ID-MARK` where the text stands in several places
 * @param {Lines | null} lines
 */
export function excerptUrl(key, lines = null) {
  const [id, mark] = key.split("-");
  const url = bookPage(`e/${id}/`, lines);
  if (mark) url.searchParams.set("at", mark);
  return url;
}

/**
 * The URL to cite a page of this copy by: under `site_url`, where that is set.
 * @param {URL} url
 */
export function published(url) {
  if (!settings.siteUrl) return url;
  const path = url.pathname.slice(new URL("..", bookUrl).pathname.length).replace(/(?<=^|\/)index\.html$/, "");
  return new URL(`${settings.siteUrl.replace(/\/$/, "")}/${path}${url.search}${url.hash}`);
}

/**
 * This page's lasting address, without the query that spoke of the link that the reader came by.
 * @param {string} hash
 */
export function addressHere(hash) {
  const key = document.querySelector(".sb-places")?.getAttribute("data-key");
  const url = key ? excerptUrl(key) : new URL(location.pathname, location.href);
  url.hash = hash;
  return url;
}

/** @param {URL} url takes the place of this page's address */
export function setAddress(url) {
  // A page from disk may not change its path.
  history.replaceState(
    history.state,
    "",
    location.protocol === "file:" ? location.pathname + url.search + url.hash : url,
  );
}

/**
 * Whether only a preview has shown this excerpt so far, and no build.
 * @param {string} id
 */
export function isUnpublished(id) {
  return settings.unpublished.includes(id);
}

/**
 * Whether only the `repos` option collected this occurrence, so that its address in the book may not last.
 * @param {string} key
 */
export function isTransient(key) {
  return settings.transient.includes(key);
}

export function searchUrl() {
  return bookPage("search/");
}

/** @param {string} name of a file of the search index */
export function indexFileUrl(name) {
  return new URL(`search/${name}`, bookUrl);
}

/** @param {string} url of one of the site's own pages, relative to its root */
export function sitePageUrl(url) {
  const page = new URL(`../${url}`, bookUrl);
  if (page.protocol === "file:" && page.pathname.endsWith("/")) page.pathname += "index.html";
  return page;
}

/**
 * `L3` or `L3-L7`.
 * @param {Lines} lines
 */
export function fragment([first, last]) {
  return first === last ? `L${first}` : `L${first}-L${last}`;
}

/**
 * Reads `#L3`, `#L3-L7` and, on a page with several excerpts, `#PREFIX-L3-L7`.
 * @param {string} hash
 * @returns {{ prefix: string, lines: Lines } | null}
 */
export function parseFragment(hash) {
  const match = /^#([^L]+-)?L(\d{1,15})(?:-L?(\d{1,15}))?$/.exec(hash);
  return match && { prefix: match[1] ?? "", lines: between(Number(match[2]), Number(match[3] ?? match[2])) };
}

/**
 * The excerpt's own address, for one that a page with several gave the address bar: `#ID`, `#ID-L3` or `#ID-e2-now`.
 * @param {string} hash
 */
export function ownAddress(hash) {
  const match = /^#([0-9a-f]{12})(?:-e?\d+)?(?:-(L.*|now|difference))?$/.exec(hash);
  const isCited = match && (match[2] || /\/book\/s\//.test(location.pathname));
  return isCited ? new URL(match[2] ? `#${match[2]}` : "", excerptUrl(match[1])) : null;
}

/**
 * The lines from one to another, in either order.
 * @param {number} one
 * @param {number} other
 * @returns {Lines}
 */
export function between(one, other) {
  return [Math.min(one, other), Math.max(one, other)];
}

/**
 * @param {string} folder relative to `book/`, with its closing slash
 * @param {Lines | null} lines
 */
export function bookPage(folder, lines = null) {
  const file = settings.directoryUrls && location.protocol !== "file:" ? "" : "index.html";
  return new URL(folder + file + (lines ? `#${fragment(lines)}` : ""), bookUrl);
}
