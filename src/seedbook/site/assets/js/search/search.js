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
      if (!(error instanceof LoadError)) throw error;
      const current = await this.#open();
      /** @param {Indexes} all */
      const version = (all) => JSON.stringify(Object.values(all).map((index) => index.manifest));
      if (version(current) === version(indexes)) throw error;
      await task(current);
    }
  }

  #open() {
    this.#opened = openIndexes();
    this.#opened.catch(() => this.#opened = null);
    return this.#opened;
  }
}

/**
 * Every hit, ranked. It fails rather than leave any out.
 * @param {import("./index.js").Index} index
 * @param {import("./query.js").Reading[]} readings the likeliest first; an entry is a hit of the first that it answers
 * @param {AbortSignal} signal
 * @param {(ranked: () => Hit[]) => void} onProgress is told of more hits, and how to rank those so far
 */
export async function search(index, readings, signal, onProgress = () => {}) {
  /** @type {Map<number, Hit>} */
  const hits = new Map();
  /** @param {Hit} hit */
  const rank = (hit) => hit.isExact ? -1 : readings.indexOf(hit.reading) + (hit.isBeside ? readings.length : 0);
  const ranked = () => [...hits.values()].sort((a, b) => rank(a) - rank(b) || b.score - a.score || a.number - b.number);
  /** @param {Hit[]} found */
  const add = (found) => {
    for (const hit of found) {
      const other = hits.get(hit.number);
      if (!other || rank(hit) < rank(other)) hits.set(hit.number, hit);
    }
    if (found.length) onProgress(ranked);
  };
  await Promise.all(readings.map((reading) => scan(index, reading, signal, add)));
  return ranked();
}
