// Loads the indexes that render/search/index.py wrote, a part at a time.
import { indexFileUrl } from "../urls.js";
import { foldTexts } from "./entries.js";
import { SearchError } from "./query.js";
import { bucketFor, readBucket, sketchesOf } from "./table.js";

/**
 * @typedef {"excerpts" | "explanations" | "pages"} IndexName
 * @typedef {Record<IndexName, Index>} Indexes
 * @typedef {object} Table
 * @property {string} version
 * @property {Record<string, number[]>} buckets their sizes
 * @property {number[]} unindexed the entries that the table leaves out
 * @typedef {object} Manifest
 * @property {[name: string, entries: number][]} shards
 * @property {Record<string, string[]>} values that some filters can take
 * @property {Table} [table] only a large index has one
 * @property {number} [unknownImports] how many excerpts may use packages that `import:` does not know of
 */

const FORMAT = 3;
const PATIENCE_MS = 30_000;
/** Half of what a browser asks of one host at once, so that the next search need not wait. */
const SPARE_REQUESTS = 3;
/** More would take too much of a reader's memory and bandwidth unasked. */
const MOST_SHARDS_AHEAD = 600;

export class LoadError extends SearchError {}

/**
 * The indexes as they are deployed now: no cache may answer for the manifest.
 * @returns {Promise<Indexes>}
 */
export async function openIndexes() {
  /** @type {Record<IndexName, Manifest> & { format: number }} */
  const { format, excerpts, explanations, pages } = await loadScript(`manifest.js?${Date.now()}`);
  if (format !== FORMAT) throw new SearchError("This site has been updated. Reload the page to search it.");
  return {
    excerpts: new Index("excerpts", excerpts),
    explanations: new Index("explanations", explanations),
    pages: new Index("pages", pages),
  };
}

export class Index {
  /** @type {Map<string, Promise<unknown>>} */
  #parts = new Map();
  /** @type {number[]} the shard of each entry */
  #shardOf;
  /** @type {import("./entries.js").Entry[]} by number, those whose shards have come */
  entries;

  /** @param {IndexName} name @param {Manifest} manifest */
  constructor(name, manifest) {
    this.name = name;
    this.manifest = manifest;
    this.#shardOf = manifest.shards.flatMap(([, count], shard) => Array(count).fill(shard));
    this.entries = Array(this.#shardOf.length).fill(undefined);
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
    return this.#part(this.manifest.shards[shard][0], (/** @type {import("./entries.js").Stored[]} */ stored) => {
      const entries = stored.map((entry) => ({ ...entry, folded: foldTexts(entry.texts) }));
      this.entries.splice(this.#shardOf.indexOf(shard), entries.length, ...entries);
      return entries.flatMap((entry) => Object.values(entry.folded)).join("\n");
    });
  }

  /**
   * Loads the other shards, after which a search needs no network. A failure waits for the search that meets it.
   * @param {AbortSignal} signal
   */
  async loadRest(signal) {
    if (this.manifest.shards.length > MOST_SHARDS_AHEAD) return;
    const waiting = this.byShard([...this.entries.keys()].filter((number) => !this.entries[number]));
    while (waiting.length && !signal.aborted) {
      const loading = waiting.splice(0, SPARE_REQUESTS).map(([first]) => this.load(first));
      await Promise.all(loading).catch(() => waiting.length = 0);
    }
  }

  /** @param {Table} table @param {string} needle with no white space at its ends @param {boolean} exactCase */
  async sketches({ version, buckets }, needle, exactCase) {
    const name = `${version}-${bucketFor(needle, buckets)}`;
    return sketchesOf(await this.#part(name, readBucket), needle, exactCase);
  }

  /**
   * Loads each part once, unless that fails.
   * @template Data, Ready
   * @param {string} name
   * @param {(data: Data) => Ready} prepare
   */
  #part(name, prepare) {
    if (!this.#parts.has(name)) {
      const part = /** @type {Promise<Data>} */ (loadScript(`parts/${name}.js`).then(inflated)).then(prepare);
      part.catch(() => this.#parts.delete(name));
      this.#parts.set(name, part);
    }
    return /** @type {Promise<Ready>} */ (this.#parts.get(name));
  }
}

/**
 * The data of a part. A large index has it as deflated JSON, in base64.
 * @param {unknown} payload
 */
function inflated(payload) {
  if (typeof payload !== "string") return payload;
  const binary = atob(payload);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"))).json();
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
