import { minBy, partition, sumBy, uniq } from "es-toolkit";
import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { nodeTypeOf } from "@/phoenix/nodes";
import { lookUp, type Target } from "@/phoenix/trace-lookup";
import { loadRecordings } from "@/phoenix/traces";
import { buildTranscript, type Entry, type Recording, type Transcript } from "@/phoenix/transcript";
import { textOf } from "@/phoenix/transcript/values";
import type { Subject, UnreadFinding } from "./types";

/** A subject, ready to be asked about. */
export interface Reading {
  subject: Subject;
  recording: Recording;
  transcript: Transcript;
}

/** Annotations stay out: they would give the answer away, and change the request without the trace changing. */
const BLIND = { annotations: false };

/** What an experiment run's own input and output stand under, in place of a span's id. */
const RUN_SPAN = "run";

const RUN_QUERY = `query ScanRun($id: ID!) { node(id: $id) { ... on ExperimentRun {
  traceId startTime output error example { revision { input output } } } } }`;
const runSchema = z.object({
  node: z.object({
    traceId: z.string().nullable(),
    startTime: z.string(),
    output: z.unknown(),
    error: z.string().nullable(),
    example: z.object({ revision: z.object({ input: z.unknown(), output: z.unknown() }) }),
  }),
});

function isRunId(id: string): boolean {
  return nodeTypeOf(id) === "ExperimentRun";
}

/** Names each subject once, by its own id: spans of one trace, or its node id, all come to the trace's hex id. */
export async function distinctIds(phoenix: PhoenixClient, ids: readonly string[]): Promise<string[]> {
  const unsure = ids.filter((id) => !/^[\da-f]{32}$/.test(id) && !isRunId(id));
  const targets = await lookUp(phoenix, unsure, false);
  return uniq(ids.map((id) => targets.get(id)?.session?.sessionId ?? targets.get(id)?.traces[0]?.traceId ?? id));
}

/** Those of `subjects` that have more spans now than when they were read. */
export async function grownIds(phoenix: PhoenixClient, subjects: readonly Subject[]): Promise<string[]> {
  const traced = subjects.filter(({ kind }) => kind !== "run");
  const ids = traced.map(({ id }) => id);
  const targets = await lookUp(phoenix, ids, false);
  const sizeNow = (id: string): number => sumBy(targets.get(id)?.traces ?? [], ({ numSpans }) => numSpans);
  return traced.filter(({ id, spanCount = 0 }) => sizeNow(id) > spanCount).map(({ id }) => id);
}

/** Yields each id once, as Phoenix gives it. */
export async function* loadSubjects(phoenix: PhoenixClient, ids: string[]): AsyncGenerator<Reading | UnreadFinding> {
  const [runIds, otherIds] = partition(ids, isRunId);
  for await (const [id, recording, target] of loadRecordings(phoenix, otherIds, BLIND)) {
    yield recording && target
      ? toReading(id, recording, target)
      : { id, unread: "Phoenix has no trace, session or experiment run with this id." };
  }
  for (const id of runIds) yield await loadRun(phoenix, id);
}

function toReading(id: string, recording: Recording, { project }: Target): Reading | UnreadFinding {
  const { session, traces } = recording;
  const spans = traces[0]?.spans ?? [];
  const first = minBy(spans, ({ start_time }) => Date.parse(start_time));
  const subject: Subject = {
    id,
    kind: session ? "session" : "trace",
    traceId: traces[0]?.traceId,
    rootSpanId: (spans.find(({ parent_id }) => !parent_id) ?? first)?.context.span_id,
    project,
    startTime: first && new Date(first.start_time).toISOString(),
    spanCount: sumBy(traces, ({ spanCount }) => spanCount),
  };
  if (!first) return { ...subject, unread: "It has no spans." };
  const isPartial =
    traces.length < (session?.traceCount ?? 0) || traces.some((one) => one.spans.length < one.spanCount);
  if (isPartial) return { ...subject, unread: "It is too large to load whole." };
  return { subject, recording, transcript: buildTranscript(recording) };
}

/** A run is its example and its output, followed by its trace if it has one. */
async function loadRun(phoenix: PhoenixClient, id: string): Promise<Reading | UnreadFinding> {
  const { node: run } = await phoenix.graphql(runSchema, RUN_QUERY, { id });
  let traced: Reading | UnreadFinding | undefined;
  for await (const [traceId, recording, target] of loadRecordings(phoenix, run.traceId ? [run.traceId] : [], BLIND)) {
    traced = recording && target && toReading(traceId, recording, target);
  }
  const own = { id, kind: "run", startTime: new Date(run.startTime).toISOString() } as const;
  if (traced && "unread" in traced) return { ...traced, ...own };

  const { input, output: expected } = run.example.revision;
  const entries: Entry[] = [
    { spanId: RUN_SPAN, kind: "input", text: textOf(input) },
    { spanId: RUN_SPAN, kind: "output", label: "expected", text: textOf(expected) },
    { spanId: RUN_SPAN, kind: run.error ? "error" : "output", text: run.error || textOf(run.output) },
  ];
  const step = {
    spanId: RUN_SPAN,
    depth: 1,
    name: "experiment run",
    facts: [],
    isEnd: false,
    isError: !!run.error,
    entries,
  };
  return {
    subject: { ...traced?.subject, ...own },
    recording: traced?.recording ?? { project: "", traces: [] },
    transcript: {
      id,
      traces: [{ traceId: id, facts: [], notes: [], steps: [step] }, ...(traced?.transcript.traces ?? [])],
    },
  };
}
