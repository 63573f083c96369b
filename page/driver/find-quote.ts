/** A JSON escape, or a letter or digit. All else varies with how Phoenix shows a text: as markdown, JSON or plain. */
const SIGNIFICANT = /\\+u([\da-f]{4})|\\+[nrt]|[\p{L}\p{N}]/giu;

/** The letters and digits of a text in lower case, and where each starts and ends in it. */
function skeletonOf(text: string): { letters: string; starts: number[]; ends: number[] } {
  const skeleton = { letters: "", starts: [] as number[], ends: [] as number[] };
  for (const { 0: match, 1: code, index } of text.matchAll(SIGNIFICANT)) {
    const character = code ? String.fromCharCode(Number.parseInt(code, 16)) : match;
    if (!/^[\p{L}\p{N}]$/u.test(character)) continue;
    for (const unit of character.toLowerCase().split("")) {
      skeleton.letters += unit;
      skeleton.starts.push(index);
      skeleton.ends.push(index + match.length);
    }
  }
  return skeleton;
}

/** Where `quote` stands in `text`. Of a quote with gaps that is not there whole, its longest piece. */
export function findQuote(text: string, quote: string): [start: number, end: number] | undefined {
  const { letters, starts, ends } = skeletonOf(text);
  const [longest = ""] = quote.split(/…|\.{3}/).sort((a, b) => b.length - a.length);
  for (const { letters: wanted } of [quote, longest].map(skeletonOf)) {
    const at = wanted ? letters.indexOf(wanted) : -1;
    if (at >= 0) return [starts[at] ?? 0, ends[at + wanted.length - 1] ?? 0];
  }
  return undefined;
}
