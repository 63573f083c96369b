import { buildTranscript, entriesOf, type Recording, renderTranscript, type Span } from "@/phoenix/transcript";
import { buildTrace, type SpanSpec } from "@/scripts/lib/trace-builder";

export function recordingOf(...traces: Span[][]): Recording {
  return {
    project: "shop",
    session: traces.length > 1 ? { sessionId: "chat 1", traceCount: traces.length, annotations: [] } : undefined,
    traces: traces.map((spans) => ({
      traceId: spans[0]!.context.trace_id,
      spanCount: spans.length,
      spans,
      annotations: [],
    })),
  };
}

export function tellSpans(...traces: Span[][]) {
  const transcript = buildTranscript(recordingOf(...traces));
  const entries = entriesOf(transcript);
  const story = entries.map(({ kind, label, text }) => `${kind}${label ? ` ${label}` : ""}: ${text}`);
  return { transcript, entries, story, text: renderTranscript(transcript) };
}

/** Several roots make a session. */
export const tell = (...roots: SpanSpec[]) => tellSpans(...roots.map((root) => buildTrace(root).spans));

export const plainSpan = (name: string, attributes: Record<string, unknown>, children?: SpanSpec[]): SpanSpec => ({
  name,
  kind: "UNKNOWN",
  attributes,
  children,
});

export const occurrences = (text: string, part: string) => text.split(part).length - 1;
