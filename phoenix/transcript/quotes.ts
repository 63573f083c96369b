import { entriesOf, unfoldSpan } from "./build";
import type { Recording, Transcript } from "./types";

const ESCAPE = /\\+(?:u([\da-fA-F]{4})|([nrt])|(["/']))?/g;

/** Without whitespace and JSON's escapes, however deeply nested: models, and spans, differ in nothing else freely. */
function bare(text: string): string {
  return text
    .replace(ESCAPE, (_escape, code?: string, _space?: string, character?: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (character ?? ""),
    )
    .replace(/[\s\\]+/g, "");
}

function holds(transcript: Transcript | undefined, spanId: string, quote: string): boolean {
  return (transcript ? entriesOf(transcript) : []).some(
    ({ spanId: owner, kind, label = "", text }) =>
      owner === spanId &&
      // A quote may start with the words that the transcript puts before the text.
      (bare(kind === "call" ? `call ${label}: ${text}` : `${kind}${label && ` (${label})`}: ${text}`).includes(quote) ||
        bare(text).includes(quote)),
  );
}

/** Whether the span holds this text, letter for letter but for whitespace and JSON's escapes. */
export function isQuoteInSpan(recording: Recording, transcript: Transcript, spanId: string, quote: string): boolean {
  const wanted = bare(quote);
  return wanted !== "" && (holds(transcript, spanId, wanted) || holds(unfoldSpan(recording, spanId), spanId, wanted));
}
