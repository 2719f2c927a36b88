// An excerpt or a page as the index holds it (see search/entries.py), made ready for matching.
import { signatureOf } from "./grams.js";
import { fold } from "./text.js";

/**
 * @typedef {{ name: string, fullName: string, line: number, isField: boolean }} Declared
 * @typedef {Record<import("./query.js").Field | "seed" | "kind" | "lang" | "path", string> & { symbols: Declared[] }} Texts
 * @typedef {object} Entry
 * @property {string} id empty for a page
 * @property {string} url empty for an excerpt
 * @property {string} seedTitle
 * @property {string} colours
 * @property {string[]} anchors
 * @property {Texts} exact
 * @property {Texts} folded
 * @typedef {Partial<Omit<Entry & Texts, "symbols">> & { symbols?: [string, number, boolean][] }} Stored
 */

/** @param {Stored[]} stored */
export function readShard(stored) {
  const entries = stored.map(readEntry);
  const texts = entries.flatMap(({ folded: { symbols, ...others } }) => [
    ...Object.values(others),
    ...symbols.map((symbol) => symbol.fullName),
  ]);
  return { entries, hasBit: signatureOf(texts.join("\n")) };
}

/** @param {Stored} stored @returns {Entry} */
function readEntry(stored) {
  const { id = "", url = "", seedTitle = "", colours = "", anchors = [] } = stored;
  return { id, url, seedTitle, colours, anchors, exact: textsOf(stored, String), folded: textsOf(stored, fold) };
}

/** @param {Entry} entry @param {import("./query.js").Query} query */
export function searchedTexts(entry, query) {
  return query.exactCase ? entry.exact : entry.folded;
}

/** @param {Stored} stored @param {(text: string) => string} convert @returns {Texts} */
function textsOf(stored, convert) {
  return {
    code: convert(stored.code ?? ""),
    respaced: convert(stored.respaced ?? ""),
    prose: convert(stored.prose ?? ""),
    titles: convert(stored.titles ?? ""),
    origins: convert(stored.origins ?? ""),
    seed: convert(stored.seed ?? ""),
    kind: convert(stored.kind ?? ""),
    lang: convert(stored.lang ?? ""),
    path: convert(stored.path ?? ""),
    symbols: (stored.symbols ?? []).map(([written, line, isField]) => {
      const fullName = convert(written);
      return { name: fullName.slice(fullName.lastIndexOf(".") + 1), fullName, line, isField };
    }),
  };
}
