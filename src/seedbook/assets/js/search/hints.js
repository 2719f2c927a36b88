// What to tell someone whose search found nothing.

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
