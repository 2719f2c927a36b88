// The query language. docs/manual/search.md specifies it.
import { fold } from "./text.js";

/**
 * @typedef {"code" | "respaced" | "prose" | "titles" | "origins"} Field
 * @typedef {"seed" | "kind" | "lang" | "path" | "sym"} FilterName
 * @typedef {{ needle: string, negated: boolean }} Term a needle is folded, unless the case is exact
 * @typedef {Term & { name: FilterName }} Filter
 * @typedef {object} Query
 * @property {Term[]} terms
 * @property {Filter[]} filters
 * @property {RegExp[]} patterns
 * @property {Field[]} fields where terms and patterns are looked for
 * @property {string} pasted several terms as they would stand in one line, or else empty
 * @property {boolean} exactCase
 * @property {boolean} findsPages
 */

/** A failure whose message is meant for the person who searches. */
export class SearchError extends Error {}

const MAX_LENGTH = 1000;
/** @type {Field[]} */
const ALL_FIELDS = ["code", "respaced", "prose", "titles", "origins"];
/** @type {Record<string, Field[]>} */
const PLACES = { "in:code": ["code", "respaced"], "in:notes": ["prose"] };

const WORD = new RegExp(
  [
    // A pattern ends at its first bare slash. The second form lets an unclosed [ be reported.
    String.raw`/(?!\*)(?<pattern>(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+|(?:\\.|[^/\\])+)/(?!\S)`,
    String.raw`(?<setting>-?(?:case:(?:yes|no)|in:(?:code|notes)))(?!\S)`,
    String.raw`(?<minus>-(?=["\p{L}]))?(?:(?<name>seed|kind|lang|path|sym):|(?=\S))` +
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
  const settings = words.map((word) => word.setting).filter(Boolean);
  const exactCase = settings.findLast((setting) => setting.startsWith("case:")) === "case:yes";
  const places = settings.flatMap((setting) => PLACES[setting] ?? []);

  /** @type {Pick<Query, "terms" | "filters" | "patterns">} */
  const { terms, filters, patterns } = { terms: [], filters: [], patterns: [] };
  for (const { pattern, name, text, negated } of words) {
    const term = { needle: exactCase ? text : fold(text), negated };
    if (pattern) patterns.push(compile(pattern, exactCase));
    else if (name) filters.push({ ...term, name: /** @type {FilterName} */ (name) });
    else if (text) terms.push(term);
  }
  if (!terms.length && !filters.length && !patterns.length) {
    if (settings.length) throw new SearchError("Add something to look for.");
    return null;
  }
  const sought = terms.filter((term) => !term.negated).map((term) => term.needle);
  return {
    terms,
    filters,
    patterns,
    fields: places.length ? [...new Set(places)] : ALL_FIELDS,
    pasted: sought.length > 1 ? sought.join(" ") : "",
    exactCase,
    findsPages: patterns.length + sought.length > 0 && !places.length && !filters.length,
  };
}

/** @param {RegExpExecArray} match */
function readWord(match) {
  const { pattern, setting, minus, name, phrase, bare } = match.groups ?? {};
  // An empty phrase would ask for nothing, so it is Go's empty string.
  const text = /^-?""$/.test(match[0]) ? '""' : phrase ?? bare ?? "";
  const literally = `To find this text, put it in quotes: "${match[0]}".`;
  if (setting?.startsWith("-")) throw new SearchError(`${setting.slice(1)} cannot be negated. ${literally}`);
  if (name && !text) throw new SearchError(`${name}: needs a value right after the colon. ${literally}`);
  return { pattern, setting, name, text, negated: Boolean(minus) };
}

/** @param {string} source @param {boolean} exactCase */
function compile(source, exactCase) {
  let reason = "";
  // Unicode mode knows \p{L}, but refuses the bare braces of interface{}.
  for (const mode of /\\p\{/i.test(source) ? ["u"] : ["u", ""]) {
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
