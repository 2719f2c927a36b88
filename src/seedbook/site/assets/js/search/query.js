// The query language. docs/manual/search.md specifies it.
import { fold, normal } from "./text.js";

/**
 * @typedef {import("./entries.js").Shown} Shown
 * @typedef {object} Term
 * @property {string} needle folded, unless the case is exact
 * @property {(keyof import("./entries.js").Texts)[]} fields where it is looked for
 * @property {boolean} negated
 * @typedef {object} Reading one way to take a query
 * @property {Term[]} terms filters included
 * @property {string[]} sought the text that it asks for, in terms and in `sym:`
 * @property {string[]} excluded its negated words and phrases, as typed
 * @property {RegExp[]} patterns
 * @property {Shown[]} fields where its plain terms and patterns are looked for
 * @property {boolean} exactCase
 * @property {boolean} findsPages
 * @property {boolean} isAsTyped whether it takes the whole query for literal text
 */

/** A failure whose message is meant for the person who searches. */
export class SearchError extends Error {}

const MAX_LENGTH = 1000;
/** @type {Shown[]} An excerpt's own text. */
export const OWN_FIELDS = ["code", "respaced", "prose", "titles", "origins"];
/** @type {Shown[]} What its page shows beside that since a sync. */
export const BESIDE_FIELDS = ["now", "context", "patches", "history"];
const ALL_FIELDS = [...OWN_FIELDS, ...BESIDE_FIELDS];
/** @type {Record<string, Shown[]>} */
const PLACES = { "in:code": ["code", "respaced"], "in:notes": ["prose"] };
const WHOLE_VALUES = ["lang", "import", "upstream"];

const WORD = new RegExp(
  [
    // A pattern ends at its first bare slash. The second form lets an unclosed [ be reported.
    String.raw`/(?!\*)(?<pattern>(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+|(?:\\.|[^/\\])+)/(?!\S)`,
    String.raw`(?<setting>-?(?:case:(?:yes|no)|in:(?:code|notes)))(?!\S)`,
    String.raw`(?<minus>-(?=["\p{L}]))?(?:(?<name>seed|kind|lang|path|sym|import|upstream):|(?=\S))` +
    String.raw`(?:"(?<phrase>.*?)(?:"(?!\S)|$)|(?<bare>\S*))`,
  ].join("|"),
  "gsu",
);

/**
 * The ways to take a query, the likeliest first, and what is wrong with its syntax. An empty query has no reading.
 * @param {string} typed
 * @returns {{ readings: Reading[], error?: SearchError }}
 */
export function readQuery(typed) {
  const text = normal(typed).trim();
  if (!text) return { readings: [] };
  const readings = [literally(text, true)];
  // A line that was put in quotes may have quotes of its own, which would end a phrase early.
  if (/^".*"\s.*"$/s.test(text)) readings.push(literally(text.slice(1, -1), false));
  try {
    const parsed = parse(normal(typed));
    const isOneWord = parsed.terms.length === 1 && parsed.terms[0].needle === fold(text);
    return { readings: isOneWord ? readings : [...readings, parsed] };
  } catch (error) {
    if (error instanceof SearchError) return { readings, error };
    throw error;
  }
}

/**
 * A query's terms, filters and settings, each as it was typed.
 * @param {string} typed
 */
export function wordsOf(typed) {
  return [...typed.match(WORD) ?? []];
}

/** @param {string} text @param {boolean} isAsTyped @returns {Reading} */
function literally(text, isAsTyped) {
  const [needle, fields] = [fold(text), ALL_FIELDS];
  const terms = [{ needle, fields, negated: false }];
  return { terms, sought: [needle], excluded: [], patterns: [], fields, exactCase: false, findsPages: true, isAsTyped };
}

/** @param {string} text @returns {Reading} */
function parse(text) {
  if (text.length > MAX_LENGTH) throw new SearchError(`A query may have at most ${MAX_LENGTH} characters.`);
  const words = [...text.matchAll(WORD)].map(readWord);
  const settings = words.map((word) => word.setting).filter(Boolean);
  const exactCase = settings.findLast((setting) => setting.startsWith("case:")) === "case:yes";
  const places = settings.flatMap((setting) => PLACES[setting] ?? []);
  const fields = places.length ? [...new Set(places)] : ALL_FIELDS;
  // Only its own text can rule an excerpt out.
  const own = fields.filter((field) => OWN_FIELDS.includes(field));

  /** @type {Pick<Reading, "terms" | "sought" | "patterns">} */
  const { terms, sought, patterns } = { terms: [], sought: [], patterns: [] };
  for (const { pattern, name, text, negated } of words) {
    const needle = exactCase ? text : fold(text);
    if (pattern) patterns.push(compile(pattern, exactCase));
    else if (text) terms.push({ needle, fields: negated ? own : fields, negated, ...name && filter(name, needle) });
    if (text && !negated && (!name || name === "sym")) sought.push(needle);
  }
  if (!terms.length && !patterns.length) throw new SearchError("Add something to look for.");
  const findsPages = patterns.length + sought.length > 0 && !places.length && !words.some((word) => word.name);
  const excluded = words.filter((word) => word.negated && !word.name).map((word) => word.text);
  return { terms, sought, excluded, patterns, fields, exactCase, findsPages, isAsTyped: false };
}

/** @param {string} name @param {string} value @returns {Omit<Term, "negated">} */
function filter(name, value) {
  // `Take` and `Budget.Take` name a method of Budget; `Budget` does not.
  if (name === "sym") return { needle: value, fields: value.includes(".") ? ["qualified"] : ["declared", "fields"] };
  const field = /** @type {import("./entries.js").Filtered} */ (name === "import" ? "imports" : name);
  return { needle: WHOLE_VALUES.includes(name) ? `<${value}>` : value, fields: [field] };
}

/** @param {RegExpExecArray} match */
function readWord(match) {
  const { pattern, setting, minus, name, phrase, bare } = match.groups ?? {};
  // An empty phrase would ask for nothing, so it is Go's empty string.
  const text = /^-?""$/.test(match[0]) ? '""' : phrase ?? bare ?? "";
  const advice = `To find this text, put it in quotes: "${match[0]}".`;
  if (setting?.startsWith("-")) throw new SearchError(`${setting.slice(1)} cannot be negated. ${advice}`);
  if (name && !text) throw new SearchError(`${name}: needs a value right after the colon. ${advice}`);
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
