// Chooses the few lines that show why an entry was found.
import { searchedTexts } from "./entries.js";
import { nameFor, soughtNeedles } from "./match.js";
import { isWholeWord, stretchesOf } from "./text.js";

/**
 * @typedef {object} Line
 * @property {import("./query.js").Field} field
 * @property {number} at counted from 0 within the field
 * @property {string} text
 * @property {import("./text.js").Stretch[]} marks
 * @property {Set<string | number>} answers the needles and patterns that it matches
 * @property {boolean} declares whether it declares something that was asked for
 */

const SHOWN = 4;
const PREVIEW = 2;

/**
 * @param {import("./search.js").Hit} hit
 * @param {import("./query.js").Query} query
 * @returns {{ title: Line, shown: Line[], best: Line | undefined, more: number }}
 */
export function chooseLines(hit, query) {
  const [title, ...otherTitles] = linesOf("titles", hit, query);
  const [code, prose] = [linesOf("code", hit, query), linesOf("prose", hit, query)];
  const respaced = code.some(isMatch) ? [] : linesOf("respaced", hit, query);
  const matching = [...code, ...respaced, ...prose, ...otherTitles, ...linesOf("origins", hit, query)].filter(isMatch);

  const byMerit = matching.toSorted((a, b) => merit(b) - merit(a));
  const answered = new Set();
  const telling = byMerit.filter((line) => {
    const before = answered.size;
    for (const answer of line.answers) answered.add(answer);
    return answered.size > before;
  });
  const chosen = [...new Set([...telling, ...byMerit])].slice(0, SHOWN);
  const preview = code.some(isMatch) || prose.some(isMatch)
    ? []
    : [...code, ...prose].filter((line) => line.text.trim()).slice(0, PREVIEW);
  const shown = [...preview, ...matching.filter((line) => chosen.includes(line))];
  return { title, shown, best: byMerit[0], more: matching.length - chosen.length };
}

/** @param {Line} line */
function isMatch(line) {
  return line.answers.size > 0;
}

/**
 * Code first; then the line that answers most of the query; then a whole word; then a declaration.
 * @param {Line} line
 */
function merit({ field, text, marks, answers, declares }) {
  const whole = marks.some(([start, end]) => isWholeWord(text, start, end));
  return (field === "code" ? 1000 : 0) + 4 * answers.size + 2 * Number(whole) + Number(declares);
}

/**
 * @param {Line["field"]} field
 * @param {import("./search.js").Hit} hit
 * @param {import("./query.js").Query} query
 */
function linesOf(field, { entry, spans }, query) {
  /** @type {Line[]} */
  const lines = entry.exact[field].split("\n").map((text, at) => (
    { field, at, text, marks: [], answers: new Set(), declares: false }
  ));
  /** @param {Line} line @param {string | number} answer @param {Line["marks"]} marks */
  const mark = (line, answer, marks) => {
    if (marks.length) line.answers.add(answer);
    line.marks = line.marks.concat(marks);
  };
  const texts = searchedTexts(entry, query);
  for (const { needle } of query.fields.includes(field) ? query.terms : []) {
    if (!texts[field].includes(needle)) continue;
    for (const line of lines) mark(line, needle, stretchesOf(line.text, needle, query.exactCase));
  }
  spans.forEach((ofPattern, pattern) => {
    for (const span of ofPattern) if (span.field === field) mark(lines[span.line], pattern, [[span.start, span.end]]);
  });
  for (const needle of field === "code" && query.fields.includes("code") ? soughtNeedles(query) : []) {
    for (const symbol of texts.symbols.filter((symbol) => nameFor(symbol, needle).includes(needle))) {
      const line = lines[symbol.line - 1];
      line.declares = true;
      mark(line, needle, stretchesOf(line.text, needle.split(".").at(-1) || symbol.name, query.exactCase));
    }
  }
  return lines;
}
