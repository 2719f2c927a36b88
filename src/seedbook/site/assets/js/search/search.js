// One search, from the readings of a query to its ranked hits.
import { LoadError, openIndexes } from "./index.js";
import { scan } from "./scan.js";

/**
 * @typedef {import("./scan.js").Hit} Hit
 * @typedef {import("./index.js").Indexes} Indexes
 */

/** The indexes that this page has opened. */
export class Library {
  /** @type {Promise<Indexes> | null} */
  #opened = null;

  /**
   * Runs a task on the indexes. A redeploy removes the parts that this page knew of, so then it starts again.
   * @param {(indexes: Indexes) => Promise<void>} task
   */
  async use(task) {
    const indexes = await (this.#opened ?? this.#open());
    try {
      await task(indexes);
    } catch (error) {
      if (!(error instanceof LoadError && await this.isRedeployed(indexes))) throw error;
      await task(await (this.#opened ?? this.#open()));
    }
  }

  /**
   * Whether the site now has other indexes than these. If so, those are used from now on.
   * @param {Indexes} indexes
   */
  async isRedeployed(indexes) {
    const current = await openIndexes();
    if (versionOf(current) === versionOf(indexes)) return false;
    this.#opened = Promise.resolve(current);
    return true;
  }

  #open() {
    this.#opened = openIndexes();
    this.#opened.catch(() => this.#opened = null);
    return this.#opened;
  }
}

/** @param {Indexes} indexes */
function versionOf(indexes) {
  return JSON.stringify(Object.values(indexes).map((index) => index.manifest));
}

/**
 * Every hit, ranked. It fails rather than leave any out.
 * @param {import("./index.js").Index} index
 * @param {import("./query.js").Reading[]} readings the likeliest first; an entry is a hit of the first that it answers
 * @param {AbortSignal} signal
 * @param {object} watchers
 * @param {(ranked: () => Hit[]) => void} [watchers.onMore] is told of more hits, and how to rank those so far
 * @param {import("./scan.js").Progress} [watchers.progress] is kept up to date
 */
export async function search(index, readings, signal, { onMore, progress = { planned: 0, read: 0 } } = {}) {
  /** @type {Map<number, Hit>} */
  const hits = new Map();
  /** @param {Hit} hit */
  const rank = (hit) => hit.isExact ? -1 : readings.indexOf(hit.reading) + (hit.isBeside ? readings.length : 0);
  const ranked = () => [...hits.values()].sort((a, b) => rank(a) - rank(b) || b.score - a.score || a.number - b.number);
  /** @param {Hit[]} found */
  const onFound = (found) => {
    for (const hit of found) {
      const other = hits.get(hit.number);
      if (!other || rank(hit) < rank(other)) hits.set(hit.number, hit);
    }
    if (found.length) onMore?.(ranked);
  };
  const apt = index.name === "excerpts" ? readings : readings.filter((reading) => reading.findsPages);
  await Promise.all(apt.map((reading) => scan(index, reading, { signal, progress, onFound })));
  return ranked();
}
