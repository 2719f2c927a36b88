// A result as the index holds it (see render/search/entries.py), made ready for matching.
import { fold } from "./text.js";

/**
 * @typedef {"now" | "context" | "patches" | "history"} Beside what a sync adds beside an excerpt's own text
 * @typedef {Beside | "code" | "respaced" | "prose" | "titles" | "origins"} Shown those whose lines a result may show
 * @typedef {"seed" | "path" | "kind" | "lang" | "upstream" | "imports" | "declared" | "fields" | "qualified"} Filtered
 * @typedef {Partial<Record<Shown | Filtered, string>>} Texts
 * @typedef {{ texts: Texts, mark?: string, page?: string, seedTitle?: string, numbers?: number[] }} Copy an occurrence
 * @typedef {Copy & { key: string, anchors: string[], caption?: string, colours?: string,
 *   symbols?: [fullName: string, line: number][], copies?: Copy[] }} Stored
 * @typedef {Stored & { folded: Texts }} Entry
 */

/** @param {Texts} texts @returns {Texts} */
export function foldTexts(texts) {
  return Object.fromEntries(Object.entries(texts).map(([field, text]) => [field, fold(text)]));
}

/** @param {Entry} entry @param {import("./query.js").Reading} reading */
export function searchedTexts(entry, reading) {
  return reading.exactCase ? entry.texts : entry.folded;
}

/** @param {string} fullName such as `Budget.Take` */
export function ownName(fullName) {
  return fullName.slice(fullName.lastIndexOf(".") + 1);
}
