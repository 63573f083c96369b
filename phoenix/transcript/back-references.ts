import type { Entry } from "./types";

/** A shorter text costs little more than a reference to it, and reads better. */
const MIN_LENGTH = 200;
const PREFIX_LENGTH = 48;
/** Texts that open alike, such as rows of one table, are tried newest first and only so many. */
const CANDIDATES = 4;

interface Original {
  text: string;
  entry: Entry;
}

/** Replaces a long text that was printed before, alone or inside another, with a pointer to it. Matches are exact. */
export class BackReferences {
  private readonly byText = new Map<string, Original>();
  private readonly byPrefix = new Map<string, Original[]>();

  abridge(entry: Entry): Entry {
    const text = (entry.abridged ?? entry.text).trim();
    if (text.length < MIN_LENGTH) return entry;
    const same = this.byText.get(text);
    if (same) return { ...entry, abridged: referenceTo(same) };
    // A tool's result is evidence, and stays in one piece.
    const abridged = entry.kind === "result" ? text : this.replaceInside(text);
    const original = { text, entry };
    const prefix = text.slice(0, PREFIX_LENGTH);
    this.byText.set(text, original);
    this.byPrefix.set(prefix, [original, ...(this.byPrefix.get(prefix) ?? [])].slice(0, CANDIDATES));
    return abridged === text ? entry : { ...entry, abridged };
  }

  private replaceInside(text: string): string {
    const starts = /\w+|\S/g;
    let abridged = "";
    let copied = 0;
    // Failed comparisons are paid from this allowance, which keeps a very repetitive text linear.
    let allowance = text.length * CANDIDATES * 4;
    for (let match = starts.exec(text); match && allowance > 0; match = starts.exec(text)) {
      const { index } = match;
      const candidates = this.byPrefix.get(text.slice(index, index + PREFIX_LENGTH)) ?? [];
      const found = candidates.find((candidate) => {
        allowance -= Math.min(candidate.text.length, text.length - index);
        return text.startsWith(candidate.text, index);
      });
      if (!found) continue;
      abridged += text.slice(copied, index) + referenceTo(found);
      copied = index + found.text.length;
      starts.lastIndex = copied;
    }
    return abridged + text.slice(copied);
  }
}

function referenceTo({ text, entry: { kind, label, spanId } }: Original): string {
  const rank = kind === "document" ? /^.*?rank \d+/.exec(label ?? "")?.[0] : undefined;
  const opening = text.slice(0, PREFIX_LENGTH).replace(/\s+/g, " ").toWellFormed();
  return `[same as ${kind} in ${spanId}, ${rank ?? `"${opening}…"`}]`;
}
