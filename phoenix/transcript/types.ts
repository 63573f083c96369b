import { z } from "zod";

const attributesSchema = z.record(z.string(), z.unknown()).default({});

/** A span as Phoenix's REST API sends it. */
export const spanSchema = z.object({
  name: z.string(),
  context: z.object({ trace_id: z.string(), span_id: z.string() }),
  span_kind: z.string(),
  parent_id: z.string().nullish(),
  start_time: z.string(),
  end_time: z.string(),
  status_code: z.string(),
  status_message: z.string().default(""),
  attributes: attributesSchema,
  events: z.array(z.object({ name: z.string(), attributes: attributesSchema })).default([]),
});

export type Span = z.infer<typeof spanSchema>;

export interface Annotation {
  /** Absent on an annotation of the whole trace or session. */
  spanId?: string;
  name: string;
  annotatorKind: string;
  label?: string | null;
  score?: number | null;
  explanation?: string | null;
}

export interface RecordedTrace {
  traceId: string;
  /** How many spans Phoenix holds. It is above the length of `spans` after a partial read. */
  spanCount: number;
  spans: Span[];
  annotations: Annotation[];
}

/** One trace, or the traces of one session, as read from Phoenix. */
export interface Recording {
  project: string;
  session?: { sessionId: string; traceCount: number; annotations: Annotation[] };
  /** Oldest first. */
  traces: RecordedTrace[];
}

export type EntryKind =
  | "system"
  | "user"
  | "assistant"
  | "reasoning"
  | "call"
  | "result"
  | "query"
  | "document"
  | "input"
  | "output"
  | "tools"
  | "settings"
  | "attributes"
  | "event"
  | "error"
  | "exception"
  | "annotation"
  | "gap";

/** One thing that a span holds. */
export interface Part {
  kind: EntryKind;
  /** Such as a tool's name, or a document's rank, id and score. */
  label?: string;
  /** The whole text, with media as notes. Check quotes against this. */
  text: string;
  /** What to print instead of `text`, where that repeats something above or is a long stack trace. */
  abridged?: string;
  /** Ties a tool's result to its call. */
  callId?: string;
}

export interface Entry extends Part {
  spanId: string;
}

/** A span's heading and entries. A span with steps inside it gets a second step, `isEnd`, for its outcome. */
export interface Step {
  spanId: string;
  /** Counts only the spans that are shown. The top is 1. */
  depth: number;
  name: string;
  /** Kind, model, timing, tokens and finish reason, as words. */
  facts: string[];
  isEnd: boolean;
  isError: boolean;
  entries: Entry[];
}

export interface TraceTranscript {
  traceId: string;
  /** Start, duration, and counts of spans, errors and tokens, as words. */
  facts: string[];
  /** On the whole trace: annotations, folded spans, a partial read. */
  notes: string[];
  steps: Step[];
}

export interface Transcript {
  /** The session's id or the trace's: what to give `trace` to read it again. */
  id: string;
  /** Set if this is one span on its own. */
  unfoldedSpanId?: string;
  session?: { facts: string[]; notes: string[] };
  traces: TraceTranscript[];
}

/** What a dialect can tell about a span. */
export interface Reading {
  /** An `agent` holds a conversation of its own; `plumbing` is known to hold nothing worth reading. */
  type?: "model" | "tool" | "retrieval" | "agent" | "plumbing";
  toolName?: string;
  input?: Part[];
  output?: Part[];
  /** Input and output of no known shape. */
  rawInput?: unknown;
  rawOutput?: unknown;
  model?: string;
  inputTokens?: number;
  outputTokens?: number;
  finishReason?: string;
  tools?: string[];
  settings?: unknown;
}

/** Reads one kind of instrumentation. `attributes` are nested, whichever way they were sent. */
export type Dialect = (attributes: unknown, span: Span) => Reading | undefined;
