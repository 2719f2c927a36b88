// The query language. docs/manual/search.md specifies it.
import { fold } from "./text.js";

/**
 * @typedef {"code" | "prose" | "titles" | "origins"} Field
 * @typedef {"seed" | "kind" | "lang" | "path" | "sym"} FilterName
 * @typedef {{ needle: string, negated: boolean }} Term a needle is folded, unless the case is exact
 * @typedef {Term & { name: FilterName }} Filter
 * @typedef {object} Query
 * @property {Term[]} terms
 * @property {Filter[]} filters
 * @property {RegExp[]} patterns
 * @property {Field[]} fields where terms and patterns are looked for
 * @property {boolean} exactCase
 * @property {boolean} findsPages
 */

/** A failure whose message is meant for the person who searches. */
export class SearchError extends Error {}

const MAX_LENGTH = 1000;
/** @type {Field[]} */
const ALL_FIELDS = ["code", "prose", "titles", "origins"];
/** @type {Record<string, string[]>} */
const CHOICES = { case: ["yes", "no"], in: ["code", "notes"] };

const WORD = new RegExp(
  [
    // A pattern ends at its first bare slash. The second form lets an unclosed [ be reported.
    String.raw`/(?!\*)(?<pattern>(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+|(?:\\.|[^/\\])+)/(?!\S)`,
    String.raw`(?<minus>-(?=["\p{L}]))?(?:(?<name>case|in|seed|kind|lang|path|sym):|(?=\S))` +
    String.raw`(?:"(?<phrase>.*?)(?:"(?!\S)|$)|(?<bare>\S*))`,
  ].join("|"),
  "gsu",
);

/**
 * @param {string} typed
 * @returns {Query | null} null if there is nothing to look for yet
 */
export function parseQuery(typed) {
  if (typed.length > MAX_LENGTH) throw new SearchError(`A query may have at most ${MAX_LENGTH} characters.`);
  const words = [...typed.normalize("NFC").matchAll(WORD)].map(readWord);
  const chosen = (/** @type {string} */ name) => words.filter((word) => word.name === name).map((word) => word.text);
  const exactCase = chosen("case").at(-1) === "yes";
  const places = chosen("in").map((place) => place === "code" ? "code" : "prose");

  /** @type {Query} */
  const query = { terms: [], filters: [], patterns: [], fields: ALL_FIELDS, exactCase, findsPages: false };
  for (const { name, text, negated, isPattern } of words) {
    const term = { needle: exactCase ? text : fold(text), negated };
    if (isPattern) query.patterns.push(compile(text, exactCase));
    else if (!name && text) query.terms.push(term);
    else if (name && !CHOICES[name]) query.filters.push({ ...term, name: /** @type {FilterName} */ (name) });
  }
  const seeksText = query.patterns.length > 0 || query.terms.some((term) => !term.negated);
  query.findsPages = seeksText && !places.length && !query.filters.length;
  if (places.length) query.fields = [...new Set(places)];

  if (query.terms.length || query.filters.length || query.patterns.length) return query;
  if (words.some((word) => word.name)) throw new SearchError("Add something to look for.");
  return null;
}

/** @param {RegExpExecArray} match */
function readWord(match) {
  const { pattern, minus, name, phrase, bare } = match.groups ?? {};
  const text = pattern ?? phrase ?? bare;
  const choices = CHOICES[name];
  const literally = `To find this text, put it in quotes: "${match[0]}".`;
  if (choices && (minus || !choices.includes(text))) {
    throw new SearchError(`Write ${choices.map((choice) => `${name}:${choice}`).join(" or ")}. ${literally}`);
  }
  if (name && !text) throw new SearchError(`${name}: needs a value right after the colon. ${literally}`);
  return { name, text, negated: Boolean(minus), isPattern: Boolean(pattern) };
}

/** @param {string} source @param {boolean} exactCase */
function compile(source, exactCase) {
  let reason = "";
  // Unicode mode knows \p{L}, but refuses the bare braces of interface{}.
  for (const mode of ["u", ""]) {
    try {
      return new RegExp(source, `gs${mode}${exactCase ? "" : "i"}`);
    } catch (error) {
      reason = String(error).split(": ").at(-1) ?? "";
    }
  }
  throw new SearchError(
    `/${source}/ is not a valid regular expression: ${reason.toLowerCase()}. To find this text, put it in quotes.`,
  );
}
