// What every script needs to know about the site that it runs in.

/** The URL of `book/`, found from this script's own, so that any sub-path and file:// work. */
export const bookUrl = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/** @type {{ siteUrl: string | null, directoryUrls: boolean }} */
export const settings = Reflect.get(globalThis, "seedbookSettings");

/**
 * The URL of a page of the book.
 * @param {string} folder relative to `book/`, with its closing slash
 */
export function pageUrl(folder) {
  return new URL(folder + (settings.directoryUrls && location.protocol !== "file:" ? "" : "index.html"), bookUrl);
}

/**
 * Runs `mount` for this page, and for each later one that Material's instant navigation swaps in.
 * @param {() => void} mount
 */
export function onEveryPage(mount) {
  const pages = Reflect.get(globalThis, "document$");
  // From disk, instant navigation never starts.
  if (pages && location.protocol !== "file:") pages.subscribe(mount);
  else mount();
}

/**
 * Makes an element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}
