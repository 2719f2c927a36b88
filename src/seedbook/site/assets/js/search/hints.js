// What to tell someone whose search found nothing, or little.
import { readQuery, wordsOf } from "./query.js";
import { search } from "./search.js";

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
 * The query nearest to this one that finds more excerpts, and how many.
 * @param {string} typed @param {number} found
 * @param {boolean} isEmpty whether it found nothing on other pages either; if it did, only a singular will do
 * @param {import("./index.js").Index} index @param {AbortSignal} signal
 */
export async function nearestQuery(typed, found, isEmpty, index, signal) {
  if (found >= PLENTY) return null;
  const singulars = PLURALS.map(([plural, singular]) => typed.replace(plural, singular));
  const queries = new Set([typed, ...singulars, ...isEmpty ? looserThan(typed) : []]);
  for (const query of [...queries].slice(1, MOST_TRIES)) {
    const { readings, error } = readQuery(query);
    const asksForText = readings.at(-1)?.terms.some((term) => !term.negated) || readings.at(-1)?.patterns.length;
    const count = asksForText && !error ? (await search(index, readings, signal)).length : 0;
    if (count > found) return { query, count };
  }
  return null;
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
