// What to tell someone whose search found nothing, or little.
import { readQuery, wordsOf } from "./query.js";
import { search } from "./search.js";
import { counted } from "./text.js";

/** @typedef {import("./query.js").Reading} Reading */

/**
 * Habits from other tools, which are plain text here.
 * @type {[RegExp, string][]}
 */
const HABITS = [
  [/(^|\s)-?in:(?!(code|notes)(\s|$))/, "To choose where to look, write in:code or in:notes."],
  [/(^|\s)-?case:(?!(yes|no)(\s|$))/, "To match case exactly, write case:yes."],
  [/(^|\s)\/[^/]+\/[gimsu]+(\s|$)/, "A regular expression takes no flags. It ignores case unless you add case:yes."],
  [/(^|\s)-\/.+\/(\s|$)/, "A regular expression cannot be negated."],
  [/\[:[a-z]+:\]/, "Regular expressions are JavaScript's: for a class such as [:alpha:], write [a-z], \\d or \\s."],
  [/[“”]/, 'A phrase needs straight quotes: "a b".'],
];
/**
 * English plural endings, each with its singular. The singular that loses least comes first.
 * @type {[RegExp, string][]}
 */
const PLURALS = [[/(?<=\p{L}{2})ies\b/giu, "y"], [/(?<=\p{L}{2})(?<!s)s\b/giu, ""], [/(?<=[osxz]|[cs]h)es\b/giu, ""]];
/** With so many results, nobody needs to hear that the singular has more. */
const PLENTY = 20;
const MOST_TRIES = 20;
const SHORTEST_STEM = 4;

/** @param {string} typed @param {import("./index.js").Manifest} manifest */
export function hintsFor(typed, manifest) {
  // A reader has no other way to learn which values these filters can take.
  const listed = Object.entries(manifest.values).filter(([name]) => new RegExp(`(^|\\s)-?${name}:`).test(typed));
  return [
    ...HABITS.filter(([habit]) => habit.test(typed)).map(([, advice]) => advice),
    ...listed.map(([name, values]) =>
      `Here ${name}: ${values.length ? `can be ${values.join(", ")}` : "has no values"}.`
    ),
  ];
}

/**
 * What `import:` cannot know, if a query has that filter.
 * @param {Reading[]} readings @param {number} unknownImports the number of excerpts that it may miss
 */
export function importCaveat(readings, unknownImports) {
  const asksForImports = readings.some(({ terms }) => terms.some(({ fields }) => fields.includes("imports")));
  if (!asksForImports || !unknownImports) return [];
  return [
    `The imports of ${counted(unknownImports, "excerpt")} are not all known, so import: may miss some.`,
    "To be sure, search for the package's name and a dot.",
  ];
}

/**
 * The query nearest to this one that finds more, with how many results and in which index.
 * @param {string} typed @param {number} found the number of excerpts that it found
 * @param {boolean} isEmpty whether it found nothing elsewhere either; if it did, only a singular in excerpts will do
 * @param {import("./index.js").Indexes} indexes @param {AbortSignal} signal
 */
export async function nearestQuery(typed, found, isEmpty, indexes, signal) {
  if (found >= PLENTY) return null;
  const singulars = PLURALS.map(([plural, singular]) => typed.replace(plural, singular));
  const queries = new Set([typed, ...singulars, ...isEmpty ? looserThan(typed) : []]);
  const searched = isEmpty ? [indexes.excerpts, indexes.pages, indexes.explanations] : [indexes.excerpts];
  const negated = negatedIn(readQuery(typed).readings);
  for (const query of [...queries].slice(1, MOST_TRIES)) {
    const { readings, error } = readQuery(query);
    // Without its quotes, a phrase such as "-race" would ask for the opposite.
    const negatesMore = negatedIn(readings).some((needle) => !negated.includes(needle));
    if (error || negatesMore || !asksForText(readings.at(-1))) continue;
    for (const index of searched) {
      const { length: count } = await search(index, readings, signal);
      if (count > found) return { query, count, index };
    }
  }
  return null;
}

/** @param {Reading[]} readings */
function negatedIn(readings) {
  return readings.flatMap(({ terms }) => terms).filter((term) => term.negated).map((term) => term.needle);
}

/**
 * Whether a reading asks for something, and does not only rule things out.
 * @param {Reading | undefined} reading
 */
function asksForText(reading) {
  if (!reading) return false;
  return reading.patterns.length > 0 || reading.terms.some((term) => !term.negated);
}

/**
 * Queries that ask for less than this one, those that change least first: a name loses its end, and others a word.
 * @param {string} typed
 */
function looserThan(typed) {
  const [, filter = "", name] = /^((?:sym|seed|path):)?([\p{L}\p{N}_][\p{L}\p{N}_./-]*)$/u.exec(typed) ?? [];
  const words = name ? name.split(/[_./-]+|(?<=\p{Ll})(?=\p{Lu})/u).filter(Boolean) : wordsOf(typed);
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  if (name) {
    const stemCount = Math.min(name.length - SHORTEST_STEM, name.length / 2, MOST_TRIES / 2);
    const stems = Array.from({ length: stemCount }, (_, at) => filter + name.slice(0, -at - 1));
    return [filter ? name : `seed:${name}`, words.join(" "), ...stems, ...longestFirst.slice(0, 2)];
  }
  return [
    typed.replace(/[“”]/g, '"'),
    words.filter((word) => !/^(case|in):/.test(word)).join(" "),
    typed.replace(/(?<!\S)"(.*?)"(?!\S)/g, "$1"),
    ...words.map((_, at) => words.toSpliced(at, 1).join(" ")).reverse(),
    ...longestFirst,
    typed.replace(/[^\p{L}\p{N}_]+/gu, " ").trim(),
  ];
}
