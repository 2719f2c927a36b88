// What every script needs in order to put something on a page.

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
