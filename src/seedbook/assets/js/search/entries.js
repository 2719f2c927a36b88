// An excerpt or a page as the index holds it (see render/search/entries.py), made ready for matching.
import { fold } from "./text.js";

/**
 * @typedef {"code" | "respaced" | "prose" | "titles" | "origins"} Shown the fields whose lines a result may show
 * @typedef {Shown | "seed" | "path" | "kind" | "lang" | "upstream" | "import"} Stored
 * @typedef {Record<Stored | "declared" | "fields" | "qualified", string>} Texts
 * @typedef {[fullName: string, line: number, isField: boolean]} Declared
 * @typedef {{ key: string, anchors: string[], seedTitle?: string, colours?: string, symbols?: Declared[],
 *   numbers?: number[] }} Facts
 * @typedef {Facts & { exact: Texts, folded: Texts }} Entry
 */

/** @param {(Facts & Partial<Record<Stored, string>>)[]} shard @returns {Entry[]} */
export function readShard(shard) {
  return shard.map((stored) => ({ ...stored, exact: textsOf(stored, String), folded: textsOf(stored, fold) }));
}

/** @param {Entry} entry @param {import("./query.js").Reading} reading */
export function searchedTexts(entry, reading) {
  return reading.exactCase ? entry.exact : entry.folded;
}

/** @param {string} fullName such as `Budget.Take` */
export function ownName(fullName) {
  return fullName.slice(fullName.lastIndexOf(".") + 1);
}

/** @param {Facts & Partial<Record<Stored, string>>} stored @param {(text: string) => string} convert @returns {Texts} */
function textsOf(stored, convert) {
  const symbols = stored.symbols ?? [];
  /** @param {boolean} fields */
  const names = (fields) => symbols.filter(([, , isField]) => isField === fields).map(([name]) => ownName(name));
  return {
    code: convert(stored.code ?? ""),
    respaced: convert(stored.respaced ?? ""),
    prose: convert(stored.prose ?? ""),
    titles: convert(stored.titles ?? ""),
    origins: convert(stored.origins ?? ""),
    seed: convert(stored.seed ?? ""),
    path: convert(stored.path ?? ""),
    kind: convert(stored.kind ?? ""),
    lang: convert(stored.lang ?? ""),
    upstream: stored.upstream ?? "",
    import: convert(stored.import ?? ""),
    declared: convert(names(false).join("\n")),
    fields: convert(names(true).join("\n")),
    qualified: convert(symbols.map(([name]) => name).filter((name) => name.includes(".")).join("\n")),
  };
}
