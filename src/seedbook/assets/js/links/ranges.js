// Line ranges, as URLs and as words.

/** @typedef {[first: number, last: number]} Lines */

/**
 * Reads `#L3`, `#L3-L7` and, on a seed's page, `#ID-L3-L7`. links/reviews.py reads the same forms.
 * @param {string} hash
 * @returns {{ prefix: string, lines: Lines } | null}
 */
export function parseFragment(hash) {
  const match = /^#([^L]+-)?L(\d{1,15})(?:-L?(\d{1,15}))?$/.exec(hash);
  return match && { prefix: match[1] ?? "", lines: between(Number(match[2]), Number(match[3] ?? match[2])) };
}

/**
 * @param {number} one
 * @param {number} other
 * @returns {Lines}
 */
export function between(one, other) {
  return [Math.min(one, other), Math.max(one, other)];
}

/** @param {Lines} lines */
export function fragment([first, last]) {
  return first === last ? `L${first}` : `L${first}-L${last}`;
}

/** @param {Lines} lines */
export function inWords([first, last]) {
  return first === last ? `line ${first}` : `lines ${first}–${last}`;
}
