/** FNV-1a, then MurmurHash3's finaliser, so that ids which differ in one digit land far apart. */
function hash(text: string): number {
  let state = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  state = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  state = Math.imul(state ^ (state >>> 13), 0xc2b2ae35);
  return (state ^ (state >>> 16)) >>> 0;
}

/**
 * A random sample, in the order given. One seed picks the same ids in any order, and a larger sample holds the
 * smaller, so that what was paid for is used again.
 */
export function sampleOf(ids: readonly string[], size: number, seed: string): string[] {
  const ranked = ids.map((id) => ({ id, rank: hash(`${seed} ${id}`) })).sort((a, b) => a.rank - b.rank);
  const picked = new Set(ranked.slice(0, size).map(({ id }) => id));
  return ids.filter((id) => picked.has(id));
}
