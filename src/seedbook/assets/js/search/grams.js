// Which shards may hold some text? search/grams.py describes the signatures that tell.

const GRAM = 4;
const HASH_BITS = 16;
const MULTIPLIER = 0x9E3779B1;
/** As many requests as a browser makes at once over HTTP/1.1. */
const PROBES_AT_ONCE = 6;

/** @param {string} text @param {(bit: number) => void} visit */
function eachBit(text, visit) {
  for (let at = 0, gram = 0; at < text.length; at++) {
    gram = gram >>> 8 | text.charCodeAt(at) << 24;
    if (at >= GRAM - 1) visit(Math.imul(gram, MULTIPLIER) >>> (32 - HASH_BITS));
  }
}

/**
 * Bits that are set in the signature of any shard that holds all the needles.
 * @param {string[]} needles
 */
export function requiredBits(needles) {
  /** @type {Set<number>} */
  const bits = new Set();
  const asciiRuns = needles.join("\n").toLowerCase().match(/[\t -~]+/g) ?? [];
  for (const run of asciiRuns) eachBit(run, (bit) => bits.add(bit));
  return [...bits];
}

/**
 * Works out the signature of a shard at hand, which is quicker than fetching it, and gives a test for its bits.
 * @param {string} text folded
 * @returns {(bit: number) => boolean}
 */
export function signatureOf(text) {
  const bytes = new Uint8Array(2 ** HASH_BITS / 8);
  eachBit(text, (bit) => bytes[bit >> 3] |= 1 << bit % 8);
  return (bit) => Boolean(bytes[bit >> 3] >> bit % 8 & 1);
}

/**
 * Each bit costs a request, so a long query asks for a sample from end to end, and then perhaps for another.
 * @param {number[]} bits
 */
export function probeRounds(bits) {
  /** @param {number[]} among */
  const sample = (among) => {
    const count = Math.min(among.length, PROBES_AT_ONCE);
    return Array.from({ length: count }, (_, turn) => among[Math.floor((turn + 0.5) * among.length / count)]);
  };
  const first = sample(bits);
  return [first, sample(bits.filter((bit) => !first.includes(bit)))];
}

/**
 * Fetches the slice that holds a bit, and gives a test of whether a shard has that bit.
 * @param {number} bit
 * @param {string[]} slices
 * @param {(name: string) => Promise<string>} load gives a slice in base64
 * @returns {Promise<(shard: number) => boolean>}
 */
export async function probe(bit, slices, load) {
  const width = 2 ** HASH_BITS / slices.length;
  const bytes = atob(await load(slices[Math.floor(bit / width)]));
  return (shard) => Boolean(bytes.charCodeAt((shard * width + bit % width) >> 3) >> (bit % 8) & 1);
}
