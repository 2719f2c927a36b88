// Reads the table that search/grams.py writes: which shards may hold some text?

const GRAM = 4;
const HASH_BITS = 16;
const MULTIPLIER = 0x9E3779B1;
const MAX_PROBES = 10;

/**
 * Bits that are set in the signature of any shard that holds all the needles.
 * @param {string[]} needles
 */
export function requiredBits(needles) {
  const bits = new Set();
  for (const run of needles.join("\n").toLowerCase().match(/[\t -~]+/g) ?? []) {
    for (let start = 0; start + GRAM <= run.length; start++) {
      let gram = 0;
      for (let at = 0; at < GRAM; at++) gram |= run.charCodeAt(start + at) << (8 * at);
      bits.add(Math.imul(gram, MULTIPLIER) >>> (32 - HASH_BITS));
    }
  }
  // Each bit costs a request, so a long query asks for a sample from end to end.
  const all = [...bits];
  const count = Math.min(all.length, MAX_PROBES);
  return Array.from({ length: count }, (_, probe) => all[Math.floor(probe * all.length / count)]);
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
