// Loads the index that search/index.py writes, a part at a time.
import { indexFileUrl } from "../urls.js";
import { readShard } from "./entries.js";
import { probe, probeRounds } from "./grams.js";
import { SearchError } from "./query.js";

/** @typedef {{ format: number, shards: string[], slices: string[], kind: string[], lang: string[] }} Manifest */

const FORMAT = 1;
const PATIENCE_MS = 30_000;
/** So few shards cost less than asking the table which of them to skip. */
const FEW_SHARDS = 4;

export class LoadError extends SearchError {}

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

/**
 * Loads each part once, unless that fails.
 * @template Data, Ready
 * @param {(data: Data) => Ready} prepare
 */
function partCache(prepare) {
  /** @type {Map<string, Promise<Ready>>} */
  const asked = new Map();
  /** @param {string} name */
  const load = (name) => {
    let part = asked.get(name);
    if (!part) {
      part = /** @type {Promise<Data>} */ (loadScript(`parts/${name}.js`)).then(prepare);
      part.catch(() => asked.delete(name));
      asked.set(name, part);
    }
    return part;
  };
  return { asked, load };
}

export class Index {
  #shards = partCache(readShard);
  #slices = partCache(String);

  /** @param {Manifest} manifest */
  constructor(manifest) {
    this.manifest = manifest;
  }

  /** The index as it is deployed now: no cache may answer for the manifest. */
  static async open() {
    /** @type {Manifest} */
    const manifest = await loadScript(`manifest.js?${Date.now()}`);
    if (manifest.format !== FORMAT) throw new SearchError("This site has been updated. Reload the page to search it.");
    return new Index(manifest);
  }

  /** @param {string} name */
  shard(name) {
    return this.#shards.load(name);
  }

  /**
   * Every shard that has all the bits, and perhaps others, in the book's order.
   * @param {number[]} bits
   */
  async shardsFor(bits) {
    const { shards, slices } = this.manifest;
    let left = [...shards.keys()];
    for (const round of probeRounds(bits)) {
      if (left.filter((shard) => !this.#shards.asked.has(shards[shard])).length <= FEW_SHARDS) break;
      const tests = await Promise.all(round.map((bit) => probe(bit, slices, this.#slices.load)));
      left = left.filter((shard) => tests.every((hasBit) => hasBit(shard)));
    }
    return left.map((shard) => shards[shard]);
  }
}
