// One search, from a query to its ranked hits.
import { requiredBits } from "./grams.js";
import { Index, LoadError } from "./index.js";
import { passes, scoreOf, soughtNeedles } from "./match.js";
import { PatternRunner } from "./patterns.js";

/**
 * @typedef {import("./entries.js").Entry} Entry
 * @typedef {import("./query.js").Query} Query
 * @typedef {{ entry: Entry, score: number, spans: import("./patterns.js").Span[][] }} Hit
 * @typedef {(hits: Hit[]) => void} Progress is given the hits so far, in the book's order
 */

const SHARDS_IN_FLIGHT = 12;

/** @type {Promise<Index> | null} */
let opened = null;

function openIndex() {
  opened = Index.open();
  opened.catch(() => opened = null);
  return opened;
}

/**
 * Every hit in the book's order. It fails rather than leave any out.
 * @param {Query} query @param {AbortSignal} signal @param {Progress} onProgress
 */
export async function search(query, signal, onProgress) {
  const index = await (opened ?? openIndex());
  try {
    return await scan(index, query, signal, onProgress);
  } catch (error) {
    if (!(error instanceof LoadError) || signal.aborted) throw error;
    // A redeploy removes the parts that this page knew of: start again on the new ones.
    const current = await openIndex();
    if (JSON.stringify(current.manifest) === JSON.stringify(index.manifest)) throw error;
    return await scan(current, query, signal, onProgress);
  }
}

/** @param {Index} index @param {Query} query @param {AbortSignal} signal @param {Progress} onProgress */
async function scan(index, query, signal, onProgress) {
  const required = [...query.terms, ...query.filters].filter((term) => !term.negated);
  const bits = requiredBits(required.map((term) => term.needle));
  const names = await index.shardsFor(bits);
  const needles = soughtNeedles(query);
  const runner = query.patterns.length ? new PatternRunner() : null;
  /** @type {Hit[]} */
  const hits = [];
  try {
    for (const [position, name] of names.entries()) {
      signal.throwIfAborted();
      for (const ahead of names.slice(position, position + SHARDS_IN_FLIGHT)) index.shard(ahead);
      const shard = await index.shard(name);
      signal.throwIfAborted();
      if (!bits.every(shard.hasBit)) continue;
      const entries = shard.entries.filter((entry) => passes(entry, query));
      const found = runner && await runner.run(jobFor(entries, query), signal);
      entries.forEach((entry, at) => {
        const spans = found?.[at] ?? [];
        if (spans.every((each) => each.length)) {
          hits.push({ entry, spans, score: scoreOf(entry, query, needles, spans) });
        }
      });
      onProgress(hits);
    }
  } finally {
    runner?.stop();
  }
  return { hits, manifest: index.manifest };
}

/** @param {Entry[]} entries @param {Query} query @returns {import("./patterns.js").Job} */
function jobFor(entries, { patterns, fields }) {
  return { patterns, candidates: entries.map((entry) => fields.map((field) => [field, entry.exact[field]])) };
}
