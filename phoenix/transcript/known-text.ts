import { fingerprint, parsed } from "./values";

const RUN_LENGTH = 6;

/** A longer text is recognised only whole. */
export const MAX_SEARCHED_LENGTH = 200_000;

/** What a trace has already said, to recognise it again inside JSON, a Python repr or a longer text. */
export class KnownText {
  private readonly texts = new Set<string>();
  private readonly fingerprints = new Set<string>();
  private readonly runs = new Set<string>();
  /** Most traces never need more than exact matches, so the rest is indexed on demand. */
  private unindexed: string[] = [];

  add(text: string): void {
    if (this.texts.has(text)) return;
    this.texts.add(text);
    this.unindexed.push(text);
  }

  /** True if this is a known text, a value of known JSON, or made wholly of passages of known texts. */
  has(text: string): boolean {
    if (this.texts.has(text)) return true;
    this.index();
    if (this.fingerprints.has(fingerprint(text))) return true;
    const runs = runsOf(text);
    let coveredTo = 0;
    for (const [start, run] of runs.entries()) {
      if (this.runs.has(run)) coveredTo = start + RUN_LENGTH;
      else if (start >= coveredTo) return false;
    }
    return runs.length > 0 && coveredTo === runs.length - 1 + RUN_LENGTH;
  }

  private index(): void {
    const addValues = (value: unknown): void => {
      if (typeof value === "string") this.fingerprints.add(fingerprint(value));
      else if (typeof value === "object" && value !== null) Object.values(value).forEach(addValues);
    };
    for (const text of this.unindexed) {
      addValues(text);
      addValues(parsed(text));
      for (const run of runsOf(text)) this.runs.add(run);
    }
    this.unindexed = [];
  }
}

/** Every run of words, with escapes and punctuation left out, since each layer of wrapping changes those. */
function runsOf(text: string): string[] {
  if (text.length > MAX_SEARCHED_LENGTH) return [];
  const words = text.replace(/\\+[nrt]?/g, " ").match(/-?[\p{L}\p{N}]+/gu) ?? [];
  return words.slice(RUN_LENGTH - 1).map((_word, start) => words.slice(start, start + RUN_LENGTH).join(" "));
}
