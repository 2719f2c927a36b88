// What the box keeps with an entry of the browser's history, to be as the reader left it when Back leads there.

/**
 * @typedef {object} Memory
 * @property {boolean} [isOwnEntry] whether opening the results made this entry, so that Back closes them
 * @property {{ query: string, key: string, scrolled: number }} [opened] the result by which the reader left
 */

/**
 * By address, a copy of what was kept when a result was opened. Material's instant navigation overwrites the state of
 * the entry that it leaves, but keeps this script running.
 * @type {Map<string, Memory>}
 */
const leftBehind = new Map();

/** @returns {Memory} */
export function recall() {
  return history.state?.search ?? leftBehind.get(location.href) ?? {};
}

/** @param {Memory} changes */
export function remember(changes) {
  const search = { ...recall(), ...changes };
  history.replaceState({ ...history.state, search }, "");
  if (changes.opened) leftBehind.set(location.href, search);
}
