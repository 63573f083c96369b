import { entriesOf, unfoldSpan } from "./build";
import { titleOf } from "./render";
import type { Recording, Transcript } from "./types";

const ESCAPE = /\\+(?:u([\da-fA-F]{4})|([nrt])|(["/']))?/g;

/** Without whitespace, and without JSON's escapes however deeply they are nested. */
function bare(text: string): string {
  return text
    .replace(ESCAPE, (_escape, code?: string, _space?: string, character?: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (character ?? ""),
    )
    .replace(/[\s\\]+/g, "");
}

function holds(transcript: Transcript | undefined, spanId: string, quote: string): boolean {
  const entries = (transcript ? entriesOf(transcript) : []).filter((entry) => entry.spanId === spanId);
  return entries.some((entry) => {
    const text = bare(entry.text);
    // A quote may start with the words that the transcript puts before the text.
    const title = bare(`${titleOf(entry)}:`);
    return text.includes(quote) || (quote.length > title.length && (title + text).includes(quote));
  });
}

/** Whether the span holds this text, letter for letter but for whitespace and JSON's escapes. */
export function isQuoteInSpan(recording: Recording, transcript: Transcript, spanId: string, quote: string): boolean {
  const wanted = bare(quote);
  return wanted !== "" && (holds(transcript, spanId, wanted) || holds(unfoldSpan(recording, spanId), spanId, wanted));
}
