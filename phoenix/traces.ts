import { chunk, groupBy, sumBy } from "es-toolkit";
import { z } from "zod";
import type { PhoenixClient, RestOptions } from "./client";
import { restPages } from "./pages";
import { IDS_PER_LOOKUP, lookUp, type Target } from "./trace-lookup";
import { type Annotation, type Recording, type Span, spanSchema } from "./transcript/types";

/** A trace or session is read up to either limit. Past it, its failed spans are read too, and it says so. */
export const MAX_SPANS = 20_000;
const MAX_CHARACTERS = 200_000_000;

/** A model call's span repeats the whole history, so a page of the 1,000 that Phoenix allows can be very large. */
const PAGE_SIZE = 500;
/** Keeps an address under the 8 KB that proxies commonly allow. */
const IDS_PER_REQUEST = 150;

const spanAnnotationSchema = z.object({
  span_id: z.string(),
  name: z.string(),
  annotator_kind: z.string(),
  result: z
    .object({ label: z.string().nullish(), score: z.number().nullish(), explanation: z.string().nullish() })
    .nullish(),
});

export interface LoadOptions {
  /** Also reads annotations and notes, for one more request. */
  annotations: boolean;
}

export async function readTarget(phoenix: PhoenixClient, target: Target, options: LoadOptions): Promise<Recording> {
  return toRecording(target, await readBatch(phoenix, [target], options));
}

export function describeMissing(id: string): string {
  return `Phoenix has no trace, span or session with the id ${JSON.stringify(id)}. Give the whole id, as \`traces\` or \`spans\` print it.`;
}

/**
 * Reads the traces and sessions that hex ids, session ids or GraphQL node ids name; a span's id names its trace.
 * Yields each id in order, with `undefined` if it names nothing. Small traces share a request, and only one
 * request's spans are held at a time.
 */
export async function* loadRecordings(
  phoenix: PhoenixClient,
  ids: readonly string[],
  options: LoadOptions,
): AsyncGenerator<[id: string, recording: Recording | undefined, target: Target | undefined]> {
  for (const group of chunk(ids, IDS_PER_LOOKUP)) {
    const targets = await lookUp(phoenix, group, options.annotations);
    for (const batch of batchesOf(group, targets)) {
      const read = await readBatch(
        phoenix,
        batch.flatMap((id) => targets.get(id) ?? []),
        options,
      );
      for (const id of batch) {
        const target = targets.get(id);
        yield [id, target && toRecording(target, read), target];
      }
    }
  }
}

/** Neighbours in one project that fit a page together. */
function batchesOf(ids: string[], targets: Map<string, Target>): string[][] {
  const batches: { ids: string[]; projectId?: string; spans: number }[] = [];
  for (const id of ids) {
    const target = targets.get(id);
    const spans = sumBy(target?.traces ?? [], ({ numSpans }) => numSpans);
    const last = batches.at(-1);
    if (last && (!target || (last.projectId === target.project.id && last.spans + spans <= PAGE_SIZE))) {
      last.ids.push(id);
      last.spans += spans;
    } else batches.push({ ids: [id], projectId: target?.project.id, spans });
  }
  return batches.map((batch) => batch.ids);
}

interface Batch {
  spans: Record<string, Span[]>;
  annotations: Record<string, Annotation[]>;
}

async function readBatch(phoenix: PhoenixClient, targets: Target[], options: LoadOptions): Promise<Batch> {
  const path = `/v1/projects/${encodeURIComponent(targets[0]?.project.id ?? "")}`;
  const traceIds = new Set(targets.flatMap(({ traces }) => traces.map(({ traceId }) => traceId)));
  const spans = await readSpans(phoenix, `${path}/spans`, [...traceIds]);
  const annotations: Annotation[] = [];
  const spanIds = options.annotations ? spans.map(({ context }) => context.span_id) : [];
  for (const span_ids of chunk(spanIds, IDS_PER_REQUEST)) {
    for await (const page of pages(phoenix, spanAnnotationSchema, `${path}/span_annotations`, { span_ids })) {
      for (const { span_id, name, annotator_kind, result } of page) {
        annotations.push({ spanId: span_id, name, annotatorKind: annotator_kind, ...result });
      }
    }
  }
  return {
    spans: groupBy(spans, ({ context }) => context.trace_id),
    annotations: groupBy(annotations.reverse(), ({ spanId }) => spanId ?? ""),
  };
}

async function readSpans(phoenix: PhoenixClient, path: string, traceIds: string[]): Promise<Span[]> {
  const spans = new Map<string, Span>();
  let characters = 0;
  const isFull = (): boolean => spans.size >= MAX_SPANS || characters >= MAX_CHARACTERS;
  for (const trace_id of chunk(traceIds, IDS_PER_REQUEST)) {
    const add = (page: Span[]): void => {
      for (const span of page) spans.set(span.context.span_id, span);
      characters += sumBy(page, sizeOf);
    };
    if (!isFull()) {
      for await (const page of pages(phoenix, spanSchema, path, { trace_id })) {
        add(page);
        if (isFull()) break;
      }
    }
    if (!isFull()) continue;
    const failed = await pages(phoenix, spanSchema, path, { trace_id, status_code: "ERROR" }).next();
    add(failed.value ?? []);
  }
  return [...spans.values()];
}

export function sizeOf({ attributes }: Span): number {
  return sumBy(Object.values(attributes), (value) => (typeof value === "string" ? value.length : 0));
}

function pages<Item>(
  phoenix: PhoenixClient,
  itemSchema: z.ZodType<Item>,
  path: string,
  query: RestOptions["query"],
): AsyncGenerator<Item[], undefined> {
  return restPages(phoenix, itemSchema, path, { ...query, limit: PAGE_SIZE });
}

function toRecording({ project, session, traces }: Target, batch: Batch): Recording {
  return {
    project: project.name,
    session: session && {
      sessionId: session.sessionId,
      traceCount: session.numTraces,
      annotations: session.sessionAnnotations,
    },
    traces: traces.map(({ traceId, numSpans, traceAnnotations }) => {
      const spans = batch.spans[traceId] ?? [];
      return {
        traceId,
        spanCount: Math.max(numSpans, spans.length),
        spans,
        annotations: [...traceAnnotations, ...spans.flatMap(({ context }) => batch.annotations[context.span_id] ?? [])],
      };
    }),
  };
}
