export { buildTranscript, entriesOf, unfoldSpan } from "./build";
export { renderOutline, renderWithin, sliceTranscript } from "./outline";
export { isQuoteInSpan } from "./quotes";
export { renderTranscript, TRANSCRIPT_TAG } from "./render";
export type { Entry, Recording, Span, Transcript } from "./types";
