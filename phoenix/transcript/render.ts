import { clipMiddle } from "@/lib/text";
import type { Entry, Step, TraceTranscript, Transcript } from "./types";

/** The tag to wrap a transcript in. No text from a span can open or close one that starts with this name. */
export const TRANSCRIPT_TAG = "transcript";

const TAG_START = new RegExp(`<(?=[\\s/\\\\\\p{Cf}]{0,40}${TRANSCRIPT_TAG})`, "giu");
const LINE_BREAK = /\r\n|[\n\r\v\f\u0085\u2028\u2029]/;
const TERMINAL_CONTROL = /(?![\t\n])\p{Cc}/gu;
const MAX_HEADING_DEPTH = 6;
const MAX_LABEL_LENGTH = 400;

/**
 * Only the transcript's own lines start in the first column: `===` for a trace, `#` for a span, a kind for an entry.
 * Text from spans follows on such a line or is indented, so it cannot pass for one.
 */
export function renderTranscript(transcript: Transcript): string {
  const traces = transcript.traces.flatMap((trace) => [
    renderTraceHeading(trace),
    ...trace.steps.map((step) => renderStep(step)),
  ]);
  return [...renderSessionHeading(transcript), ...traces].join("\n");
}

export function renderSessionHeading({ id, session }: Transcript): string[] {
  return session ? [renderHeading(`session ${id}`, session.facts, session.notes)] : [];
}

export function renderTraceHeading({ traceId, facts, notes }: TraceTranscript): string {
  return renderHeading(`trace ${traceId}`, facts, notes);
}

export function renderStep(step: Step, maxEntryLength = Number.POSITIVE_INFINITY): string {
  const { depth, spanId, name, facts, isEnd, isError, entries } = step;
  const marks = depth > MAX_HEADING_DEPTH ? `${"#".repeat(MAX_HEADING_DEPTH)}${depth}` : "#".repeat(depth);
  // The status stands before the name, where no name can put it.
  const words = [spanId, isError && "ERROR", isEnd && "end of", quotedIfOdd(name), ...facts].filter(
    (word) => word !== false,
  );
  const heading = `${marks} ${words.map(inline).join(" ")}`;
  return [heading, ...entries.map((entry) => renderEntry(entry, maxEntryLength))].join("\n");
}

function renderHeading(title: string, facts: string[], notes: string[]): string {
  return [`=== ${[title, ...facts].map(inline).join(", ")}`, ...notes.map((note) => `note: ${indented(note)}`)].join(
    "\n",
  );
}

export function titleOf({ kind, label }: Entry): string {
  return !label ? kind : kind === "call" ? `call ${inline(label)}` : `${kind} (${inline(label)})`;
}

function renderEntry(entry: Entry, maxLength: number): string {
  const body = clipMiddle((entry.abridged ?? entry.text).replace(/^[\r\n]+/, "").trimEnd(), maxLength);
  return `${titleOf(entry)}: ${indented(body) || "[empty]"}`;
}

function quotedIfOdd(name: string): string {
  return /^(?:\W|ERROR|end of|$)/.test(name) ? JSON.stringify(name) : name;
}

export function inline(text: string): string {
  return defused(clipMiddle(text, MAX_LABEL_LENGTH).split(LINE_BREAK).join(" "));
}

export function indented(text: string): string {
  return defused(
    text
      .split(LINE_BREAK)
      .map((line, index) => (index === 0 || line === "" ? line : `  ${line}`))
      .join("\n"),
  );
}

export function defused(text: string): string {
  return text.replace(TERMINAL_CONTROL, "\uFFFD").replace(TAG_START, "&lt;");
}
