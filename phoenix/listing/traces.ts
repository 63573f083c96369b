import { chunk, groupBy, sumBy } from "es-toolkit";
import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { annotationsAt, type Field, fieldAt, isoTime, millisecondsBetween, readFields } from "./fields";
import type { Project } from "./projects";
import { compareRows, type Lister, type Order, PAGE_SIZE, picksTraces, type Row, type Selection } from "./selection";
import { firstRows, projectPages, type SpanNode, spanPages } from "./span-pages";

/** GraphQL lists no traces, only spans. Every trace has one of these: its root, or a span whose parent never arrived. */
const TOP_SPANS = "parent_span is None";

const DETAIL_BATCH_SIZE = 200;

/** What finding a trace tells about it. */
type Outline = Row & { trace_id: string; start_time: string; end_time: string; latency_ms: number };

const OUTLINE_FIELDS = ["trace_id", "start_time", "end_time", "latency_ms"];

/** Read from a trace's top spans, the root first. */
interface TraceField {
  select: string;
  read(spans: SpanNode[]): unknown;
}

const ofRoot = ({ select, read }: Field): TraceField => ({ select, read: ([root = {}]) => read(root) });
const summed = (name: string): TraceField => ({
  select: name,
  read: (spans) => sumBy(spans, (span) => Number(span[name] ?? 0)),
});

const DETAIL_FIELDS: Record<string, TraceField> = {
  name: ofRoot(fieldAt("name")),
  num_spans: ofRoot(fieldAt("trace.numSpans")),
  error_count: ofRoot(fieldAt("trace.errorCount")),
  token_count_total: summed("cumulativeTokenCountTotal"),
  token_count_prompt: summed("cumulativeTokenCountPrompt"),
  token_count_completion: summed("cumulativeTokenCountCompletion"),
  total_cost: ofRoot(fieldAt("trace.costSummary.total.cost")),
  session_id: ofRoot(fieldAt("trace.session.sessionId")),
  input: ofRoot(fieldAt("input.value")),
  output: ofRoot(fieldAt("output.value")),
  metadata: ofRoot(fieldAt("metadata", JSON.parse)),
  annotations: ofRoot(annotationsAt("trace.traceAnnotations")),
  span_id: ofRoot(fieldAt("spanId")),
  id: ofRoot(fieldAt("trace.id")),
};

export const TRACE_FIELDS = [...OUTLINE_FIELDS, ...Object.keys(DETAIL_FIELDS)];

function outline(id: string, start: string, end: string): Outline {
  return {
    trace_id: id,
    start_time: isoTime(start),
    end_time: isoTime(end),
    latency_ms: millisecondsBetween(start, end),
  };
}

const restTraceSchema = z
  .object({ trace_id: z.string(), start_time: z.string(), end_time: z.string() })
  .transform((trace) => outline(trace.trace_id, trace.start_time, trace.end_time));

const spanTraceSchema = z
  .object({ trace: z.object({ traceId: z.string(), startTime: z.string(), endTime: z.string() }) })
  .transform(({ trace }) => outline(trace.traceId, trace.startTime, trace.endTime));

async function addDetails(
  phoenix: PhoenixClient,
  project: Project,
  traces: Row[],
  fields: [string, TraceField][],
): Promise<Row[]> {
  const spanFilter = `${TOP_SPANS} and trace_id in ${JSON.stringify(traces.map((trace) => trace.trace_id))}`;
  const select = ["parentId trace { traceId }", ...fields.map(([, field]) => field.select)];
  const spans: SpanNode[] = [];
  for await (const page of spanPages(phoenix, { project, spanFilter }, { select })) spans.push(...page);
  spans.sort((a, b) => Number(a.parentId !== null) - Number(b.parentId !== null));
  const { read: readTraceId } = fieldAt("trace.traceId");
  const byTrace = groupBy(spans, (span) => String(readTraceId(span)));
  return traces.map((trace) => ({ ...trace, ...readFields(fields, byTrace[String(trace.trace_id)] ?? []) }));
}

/** Adds to traces that have been found those of `fields` that finding them did not give. */
export async function* readTraceDetails(
  phoenix: PhoenixClient,
  project: Project,
  traces: Row[],
  fields: string[],
): AsyncGenerator<Row[]> {
  const details = Object.entries(DETAIL_FIELDS).filter(([name]) => fields.includes(name));
  for (const batch of chunk(traces, DETAIL_BATCH_SIZE))
    yield details.length > 0 ? await addDetails(phoenix, project, batch, details) : batch;
}

/** Finds the traces first, and then fetches details only of those that will be shown. A span filter keeps the traces with such a span. */
export function traceLister(phoenix: PhoenixClient): Lister {
  async function find(selection: Selection, order?: Order, limit = Number.POSITIVE_INFINITY): Promise<Outline[]> {
    const { spanFilter, start = "" } = selection;
    const found = new Map<string, Outline>();
    if (spanFilter || picksTraces(selection)) {
      const query = { select: ["trace { traceId startTime endTime }"] };
      for await (const page of spanPages(phoenix, { ...selection, spanFilter: spanFilter ?? TOP_SPANS }, query)) {
        for (const trace of page.map((span) => spanTraceSchema.parse(span))) {
          if (spanFilter || trace.start_time >= start) found.set(trace.trace_id, trace);
        }
      }
    } else {
      const canSort = order?.field === "start_time" || order?.field === "latency_ms";
      const query = canSort
        ? { sort: order.field, order: order.descending ? "desc" : "asc", limit: Math.min(limit, PAGE_SIZE) }
        : undefined;
      const pages = projectPages(phoenix, selection, "traces", restTraceSchema, query ?? {});
      for await (const page of canSort ? firstRows(pages, limit) : pages)
        for (const trace of page) found.set(trace.trace_id, trace);
    }
    return [...found.values()];
  }

  return {
    async *list(selection, { fields, order, limit }): AsyncGenerator<Row[]> {
      const found = await find(selection, order, limit);
      const traces = OUTLINE_FIELDS.includes(order.field) ? found.sort(compareRows(order)).slice(0, limit) : found;
      yield* readTraceDetails(phoenix, selection.project, traces, fields);
    },
    count: async (selection) => (await find(selection)).length,
  };
}
