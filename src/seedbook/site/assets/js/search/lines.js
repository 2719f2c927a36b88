// Chooses the few lines that show why an entry was found.
import { ownName, searchedTexts } from "./entries.js";
import { BESIDE_FIELDS } from "./query.js";
import { fold, isWholeWord, stretchesOf } from "./text.js";

/**
 * @typedef {object} Line
 * @property {import("./entries.js").Shown} field
 * @property {number} at counted from 0 within the field
 * @property {string} text
 * @property {import("./text.js").Stretch[]} marks
 * @property {Set<string | number>} answers the needles and patterns that it matches
 * @property {boolean} declares whether it declares something that was asked for
 */

const SHOWN = 4;
const PREVIEW = 2;

/**
 * @param {import("./scan.js").Hit} hit
 * @param {import("./entries.js").Entry} entry
 * @returns {{ titles: Line[], shown: Line[], best: Line | undefined, more: number }}
 */
export function chooseLines(hit, entry) {
  const titles = linesOf("titles", hit, entry);
  const [code, prose] = [linesOf("code", hit, entry), linesOf("prose", hit, entry)];
  const respaced = code.some(isMatch) ? [] : linesOf("respaced", hit, entry);
  const own = [...code, ...respaced, ...prose, ...titles.slice(1), ...linesOf("origins", hit, entry)];
  const beside = hit.isBeside ? BESIDE_FIELDS.flatMap((field) => linesOf(field, hit, entry)) : [];
  const matching = [...own, ...beside].filter(isMatch);

  const byMerit = matching.toSorted((a, b) => merit(b) - merit(a));
  const answered = new Set();
  const telling = byMerit.filter((line) => {
    const before = answered.size;
    for (const answer of line.answers) answered.add(answer);
    return answered.size > before;
  });
  const chosen = [...new Set([...telling, ...byMerit])].slice(0, SHOWN);
  const preview = [...code, ...prose, ...beside].some(isMatch)
    ? []
    : [...code, ...prose].filter((line) => line.text.trim()).slice(0, PREVIEW);
  const shown = [...preview, ...matching.filter((line) => chosen.includes(line))];
  return { titles, shown, best: byMerit[0], more: matching.length - chosen.length };
}

/** @param {Line} line */
function isMatch(line) {
  return line.answers.size > 0;
}

/**
 * Code first; then the line that answers most of the query; then a match of the whole line; a whole word; a declaration.
 * @param {Line} line
 */
function merit({ field, text, marks, answers, declares }) {
  const isLine = marks.some(([start, end]) =>
    end - start === text.trim().length && text.slice(start, end).includes(" ")
  );
  const isWord = marks.some(([start, end]) => isWholeWord(text, start, end));
  return (field === "code" ? 1000 : 0) + 8 * answers.size + 4 * Number(isLine) + 2 * Number(isWord) + Number(declares);
}

/**
 * @param {Line["field"]} field
 * @param {import("./scan.js").Hit} hit
 * @param {import("./entries.js").Entry} entry
 */
function linesOf(field, { reading, spans }, entry) {
  /** @type {Line[]} */
  const lines = (entry.texts[field]?.split("\n") ?? []).map((text, at) => (
    { field, at, text, marks: [], answers: new Set(), declares: false }
  ));
  /** @param {Line} line @param {string | number} answer @param {Line["marks"]} marks */
  const mark = (line, answer, marks) => {
    if (marks.length) line.answers.add(answer);
    line.marks = line.marks.concat(marks);
  };
  for (const { needle, fields, negated } of reading.terms) {
    if (negated || !fields.includes(field) || !searchedTexts(entry, reading)[field]?.includes(needle)) continue;
    for (const line of lines) mark(line, needle, stretchesOf(line.text, needle, reading.exactCase));
  }
  spans.forEach((ofPattern, pattern) => {
    for (const span of ofPattern) if (span.field === field) mark(lines[span.line], pattern, [[span.start, span.end]]);
  });
  // A name that only its owner's name completes would draw an exact hit away from the line that holds the text.
  const completes = !(reading.isAsTyped && lines.some(isMatch));
  for (const needle of field === "code" && reading.fields.includes("code") ? reading.sought : []) {
    for (const [written, number] of entry.symbols ?? []) {
      const [fullName, line] = [reading.exactCase ? written : fold(written), lines[number - 1]];
      if (!(needle.includes(".") ? fullName : ownName(fullName)).includes(needle)) continue;
      line.declares = true;
      if (completes) {
        mark(line, needle, stretchesOf(line.text, ownName(needle) || ownName(fullName), reading.exactCase));
      }
    }
  }
  return lines;
}
