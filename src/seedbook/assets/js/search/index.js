// Loads an index that render/search/index.py wrote, a part at a time.
import { indexFileUrl } from "../urls.js";
import { readShard } from "./entries.js";
import { SearchError } from "./query.js";
import { drawerFor, sketchesOf } from "./table.js";

/**
 * @typedef {object} Manifest
 * @property {number} format
 * @property {[name: string, entries: number][]} shards
 * @property {string} version
 * @property {Record<string, number[]>} drawers their sizes
 * @property {number[]} unfiled the entries that the table leaves out
 * @property {Record<string, string[]>} values that some filters can take
 */

const FORMAT = 2;
const PATIENCE_MS = 30_000;
/** Half of what a browser asks of one host at once, so that the next search need not wait. */
const SPARE_REQUESTS = 3;

export class LoadError extends SearchError {}

export class Index {
  /** @type {Map<string, Promise<unknown>>} */
  #parts = new Map();
  /** @type {number[]} the shard of each entry */
  #shardOf;
  /** @type {import("./entries.js").Entry[]} by number, those whose shards have come */
  entries;

  /** @param {string} folder @param {Manifest} manifest */
  constructor(folder, manifest) {
    this.folder = folder;
    this.manifest = manifest;
    this.#shardOf = manifest.shards.flatMap(([, count], shard) => Array(count).fill(shard));
    this.entries = Array(this.#shardOf.length).fill(undefined);
  }

  /**
   * The index as it is deployed now: no cache may answer for the manifest.
   * @param {string} folder
   */
  static async open(folder) {
    /** @type {Manifest} */
    const manifest = await loadScript(`${folder}manifest.js?${Date.now()}`);
    if (manifest.format !== FORMAT) throw new SearchError("This site has been updated. Reload the page to search it.");
    return new Index(folder, manifest);
  }

  get shardsNotAskedFor() {
    return this.manifest.shards.filter(([name]) => !this.#parts.has(name)).length;
  }

  /**
   * Entries' numbers, parted by shard.
   * @param {number[]} numbers in order
   */
  byShard(numbers) {
    /** @type {number[][]} */
    const groups = [];
    for (const number of numbers) (groups[this.#shardOf[number]] ??= []).push(number);
    return groups.filter(Boolean);
  }

  /**
   * Loads the shard that has this entry, and gives all its text, folded.
   * @param {number} number
   */
  load(number) {
    const shard = this.#shardOf[number];
    return this.#part(this.manifest.shards[shard][0], (/** @type {Parameters<typeof readShard>[0]} */ stored) => {
      const entries = readShard(stored);
      this.entries.splice(this.#shardOf.indexOf(shard), entries.length, ...entries);
      return entries.flatMap((entry) => Object.values(entry.folded)).join("\n");
    });
  }

  /**
   * Loads the other shards, after which a search needs no network. A failure waits for the search that meets it.
   * @param {AbortSignal} signal
   */
  async loadRest(signal) {
    const firsts = this.byShard([...this.entries.keys()].filter((number) => !this.entries[number])).map(([first]) =>
      first
    );
    while (firsts.length && !signal.aborted) {
      await Promise.all(firsts.splice(0, SPARE_REQUESTS).map((first) => this.load(first))).catch(() =>
        firsts.length = 0
      );
    }
  }

  /** @param {string} needle with no white space at its ends @param {boolean} exactCase */
  async sketches(needle, exactCase) {
    const name = `${this.manifest.version}-${drawerFor(needle, this.manifest.drawers)}`;
    const rows = await this.#part(name, (/** @type {import("./table.js").Row[]} */ rows) => rows);
    return sketchesOf(rows, needle, exactCase);
  }

  /** Each entry's ID or URL. */
  keys() {
    return this.#part(`${this.manifest.version}-keys`, (/** @type {string[]} */ keys) => keys);
  }

  /**
   * Loads each part once, unless that fails.
   * @template Data, Ready
   * @param {string} name
   * @param {(data: Data) => Ready} prepare
   */
  #part(name, prepare) {
    if (!this.#parts.has(name)) {
      const part = /** @type {Promise<Data>} */ (loadScript(`${this.folder}parts/${name}.js`)).then(prepare);
      part.catch(() => this.#parts.delete(name));
      this.#parts.set(name, part);
    }
    return /** @type {Promise<Ready>} */ (this.#parts.get(name));
  }
}

/**
 * Runs a script of the index, which leaves its data on its own element.
 * @template Data
 * @param {string} path
 * @returns {Promise<Data>}
 */
function loadScript(path) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    const settle = () => {
      clearTimeout(timer);
      script.remove();
      if ("payload" in script) resolve(/** @type {Data} */ (script.payload));
      else reject(new LoadError(`The search failed: part of its index could not be loaded (${path.split("?")[0]}).`));
    };
    const timer = setTimeout(settle, PATIENCE_MS);
    script.onload = script.onerror = settle;
    script.src = indexFileUrl(path).href;
    document.head.append(script);
  });
}
