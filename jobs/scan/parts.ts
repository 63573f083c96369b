const MAX_HEADING_LENGTH = 120;

/** Cuts a transcript into parts of about `length` characters, between entries where it can. Nothing is left out. */
export function splitStory(story: string, length: number): string[] {
  const parts: string[] = [];
  let part = "";
  let heading = "";
  for (const entry of story.split(/\n(?=\S)/)) {
    for (const piece of piecesOf(entry, length)) {
      if (part && part.length + piece.length >= length) {
        parts.push(part);
        // A quote needs the id of the span that goes on here.
        part = heading && !/^[#=]/.test(piece) ? `${heading} (continued)` : "";
      }
      part += part ? `\n${piece}` : piece;
    }
    if (entry.startsWith("#")) heading = entry.slice(0, MAX_HEADING_LENGTH).toWellFormed();
  }
  return [...parts, part];
}

/** The rest of a cut entry is indented, like all text from spans. */
function* piecesOf(entry: string, length: number): Generator<string> {
  for (let start = 0, end = 0; start < entry.length; start = end) {
    end = start + length;
    if ((entry.codePointAt(end - 1) ?? 0) > 0xffff) end += 1;
    yield (start > 0 ? "  " : "") + entry.slice(start, end);
  }
}
