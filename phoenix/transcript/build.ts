import { sumBy } from "es-toolkit";
import { count, duration } from "@/lib/words";
import { describeAnnotation } from "./annotations";
import { BackReferences } from "./back-references";
import { Conversation, FoldedContents, unfoldedContents } from "./contents";
import { type Bounds, chooseSpans, toSteps } from "./steps";
import { type SpanNode, walkSpans } from "./tree";
import type { Annotation, Entry, RecordedTrace, Recording, TraceTranscript, Transcript } from "./types";
import { textOf } from "./values";

const FOLDED_NAMES = 5;

/** Reads the spans of a trace or session as one story, in which each thing that happened is told once. */
export function buildTranscript({ project, session, traces }: Recording): Transcript {
  const conversation = new Conversation();
  const references = new BackReferences();
  const told = traces.map((trace) => {
    const transcript = buildTrace(trace, conversation, session ? undefined : project);
    for (const step of transcript.steps) step.entries = step.entries.map((entry) => references.abridge(entry));
    return transcript;
  });
  if (!session) return { id: traces[0]?.traceId ?? "", traces: told };
  const unread = sumBy(traces, ({ spanCount, spans }) => spanCount - spans.length);
  const partial = [
    ...(traces.length < session.traceCount
      ? [`PARTIAL: only the first ${traces.length} of ${session.traceCount} traces were read`]
      : []),
    ...(unread > 0
      ? [`PARTIAL: ${count(unread, "span")} past the size limit went unread. Read the last traces one by one.`]
      : []),
  ];
  return {
    id: session.sessionId,
    session: {
      facts: [`project ${project}`, count(session.traceCount, "trace")],
      notes: [...partial, ...session.annotations.map(annotationNote)],
    },
    traces: told,
  };
}

/** One span on its own, with nothing folded: the whole request of a model call, and every attribute. */
export function unfoldSpan({ traces }: Recording, spanId: string): Transcript | undefined {
  for (const { traceId, spans, annotations } of traces) {
    const span = spans.find(({ context }) => context.span_id === spanId);
    if (!span) continue;
    const visits = walkSpans([{ ...span, parent_id: null }]);
    const bounds = boundsOf(visits.map(({ node }) => node));
    const steps = toSteps(visits, chooseSpans(visits, unfoldedContents, annotations, bounds), bounds);
    const facts = ["one span in full", span.start_time, ...(span.parent_id ? [`parent span ${span.parent_id}`] : [])];
    return { id: traceId, unfoldedSpanId: spanId, traces: [{ traceId, facts, notes: [], steps }] };
  }
  return undefined;
}

export function entriesOf({ traces }: Transcript): Entry[] {
  return traces.flatMap(({ steps }) => steps.flatMap(({ entries }) => entries));
}

/** `project` is given for a trace that is read outside its session, and so has to say where it belongs. */
function buildTrace(trace: RecordedTrace, conversation: Conversation, project?: string): TraceTranscript {
  const visits = walkSpans(trace.spans);
  const nodes = visits.filter(({ isLeaving }) => !isLeaving).map(({ node }) => node);
  const bounds = boundsOf(nodes);
  // With no input or output anywhere, the plumbing is the story.
  const hasContent = nodes.some(({ reading }) => (reading.type ?? reading.rawInput ?? reading.rawOutput) !== undefined);
  const contents = hasContent ? new FoldedContents(nodes, conversation) : unfoldedContents;
  const shown = chooseSpans(visits, contents, trace.annotations, bounds);
  const sessionId = nodes.map(({ span }) => textOf(span.attributes["session.id"])).find(Boolean);
  const partial = `PARTIAL: only ${nodes.length} of ${trace.spanCount} spans were read, since the trace is past the size limit; failed spans had priority`;
  return {
    traceId: trace.traceId,
    facts: [
      ...(project === undefined ? [] : [`project ${project}`, ...(sessionId ? [`session ${sessionId}`] : [])]),
      ...totalsOf(nodes, trace.spanCount, bounds),
    ],
    notes: [
      ...(nodes.length < trace.spanCount ? [partial] : []),
      ...trace.annotations.filter(({ spanId }) => !spanId).map(annotationNote),
      ...foldedNote(nodes.filter((node) => !shown.has(node))),
    ],
    steps: toSteps(visits, shown, bounds),
  };
}

function boundsOf(nodes: SpanNode[]): Bounds {
  return {
    start: nodes.reduce((earliest, { start }) => Math.min(earliest, start), Number.POSITIVE_INFINITY),
    end: nodes.reduce((latest, { end }) => Math.max(latest, end), Number.NEGATIVE_INFINITY),
  };
}

function totalsOf(nodes: SpanNode[], spanCount: number, { start, end }: Bounds): string[] {
  const calls = nodes.filter(({ wrapsTokens }) => !wrapsTokens).map(({ reading }) => reading);
  const input = sumBy(calls, ({ inputTokens }) => inputTokens ?? 0);
  const output = sumBy(calls, ({ outputTokens }) => outputTokens ?? 0);
  return [
    ...(Number.isFinite(start) ? [new Date(start).toISOString().replace(/\.\d+/, ""), duration(end - start)] : []),
    count(spanCount, "span"),
    count(nodes.filter(({ span }) => span.status_code === "ERROR").length, "error"),
    ...(input + output > 0 ? [`${input}→${output} tokens`] : []),
  ];
}

function annotationNote(annotation: Annotation): string {
  return `annotation ${describeAnnotation(annotation)}`;
}

function foldedNote(folded: SpanNode[]): string[] {
  if (folded.length === 0) return [];
  const times = new Map<string, number>();
  for (const { span } of folded) {
    const name = span.name.split(".").slice(-2).join(".");
    times.set(name, (times.get(name) ?? 0) + 1);
  }
  const names = [...times].sort(([, a], [, b]) => b - a).map(([name, n]) => (n > 1 ? `${name} ×${n}` : name));
  const listed = [...names.slice(0, FOLDED_NAMES), ...(names.length > FOLDED_NAMES ? ["…"] : [])];
  return [`${count(folded.length, "span")} with nothing new folded away: ${listed.join(", ")}`];
}
