import { chunk, groupBy, uniq } from "es-toolkit";
import { z } from "zod";
import type { PhoenixClient } from "./client";
import { spanPages } from "./listing/span-pages";
import { IDS_PER_LOOKUP, type Target as LookedUp, lookUp } from "./trace-lookup";

export type TargetType = "span" | "trace" | "session";

/** A span, trace or session that exists. */
export interface Target {
  type: TargetType;
  /** Its node id. */
  id: string;
  /** Its hex id, or the app's id for a session. */
  key: string;
  projectId: string;
  /** A span's trace. */
  trace?: { id: string; key: string };
}

const IDS_PER_FILTER = 500;

export function targetPath({ type, id, key, projectId, trace }: Target): string {
  const project = `/projects/${projectId}`;
  if (trace) return `${project}/traces/${trace.key}?selectedSpanNodeId=${encodeURIComponent(id)}`;
  return type === "trace" ? `${project}/traces/${key}` : `${project}/sessions/${encodeURIComponent(id)}`;
}

/** One span for each span's id; for a trace's, its root and any span whose parent never arrived. */
async function* spansOf(
  phoenix: PhoenixClient,
  projectId: string,
  type: TargetType,
  keys: string[],
  select: string,
): AsyncGenerator<unknown> {
  const project = { id: projectId, name: "", startTime: null, endTime: null };
  for (const some of chunk(keys, IDS_PER_FILTER)) {
    const spanFilter = `${type === "span" ? "span_id" : "parent_span is None and trace_id"} in ${JSON.stringify(some)}`;
    for await (const page of spanPages(phoenix, { project, spanFilter }, { select: [select] })) yield* page;
  }
}

const PLACE = "id spanId trace { id traceId }";
const placeSchema = z.object({
  id: z.string(),
  spanId: z.string(),
  trace: z.object({ id: z.string(), traceId: z.string() }),
});

function toTarget({ project, traces: [first], session, span }: LookedUp): Target | undefined {
  const projectId = project.id;
  if (session) return { type: "session", id: session.id, key: session.sessionId, projectId };
  const trace = first && { id: first.id, key: first.traceId };
  return span
    ? { type: "span", id: span.id, key: span.spanId, projectId, trace }
    : trace && { type: "trace", ...trace, projectId };
}

/**
 * What each hex id, node id or session id names. An id that names nothing has no entry.
 * A few are looked up anywhere, and then the rest in the projects of those, ten times as many to a query.
 */
export async function locate(phoenix: PhoenixClient, ids: string[]): Promise<Map<string, Target>> {
  const targets = new Map<string, Target>();
  const searched = new Set<string>();
  let open = uniq(ids);
  while (open.length > 0) {
    for (const [id, found] of await lookUp(phoenix, open.splice(0, IDS_PER_LOOKUP), false)) {
      const target = toTarget(found);
      if (!target) continue;
      targets.set(id, target);
      const { type, projectId } = target;
      if (type === "session" || searched.has(type + projectId)) continue;
      searched.add(type + projectId);
      const hex = open.filter((key) => key.length === target.key.length && /^[\da-f]+$/.test(key));
      for await (const node of spansOf(phoenix, projectId, type, hex, PLACE)) {
        const span = placeSchema.parse(node);
        const trace = { id: span.trace.id, key: span.trace.traceId };
        const more = type === "span" ? { id: span.id, key: span.spanId, trace } : trace;
        targets.set(more.key, { type, projectId, ...more });
      }
      open = open.filter((key) => !targets.has(key));
    }
  }
  return targets;
}

/** GraphQL fields of each target, by its node id. One that has been deleted has no entry. */
export async function readTargets<Fields extends { id: string }>(
  phoenix: PhoenixClient,
  targets: Target[],
  fieldsOf: (type: TargetType) => string,
  schema: z.ZodType<Fields>,
): Promise<Map<string, Fields>> {
  const found = new Map<string, Fields>();
  const keep = (fields: Fields | null): unknown => fields && found.set(fields.id, fields);
  for (const group of Object.values(groupBy(targets, ({ type, projectId }) => type + projectId))) {
    const { type, projectId } = group[0] as Target;
    const [keys, fields] = [uniq(group.map(({ key }) => key)), `id ${fieldsOf(type)}`];
    if (type === "span") {
      for await (const span of spansOf(phoenix, projectId, type, keys, fields)) keep(schema.parse(span));
    } else if (type === "trace") {
      const ofSpan = z.object({ trace: schema });
      for await (const span of spansOf(phoenix, projectId, type, keys, `trace { ${fields} }`))
        keep(ofSpan.parse(span).trace);
    } else {
      for (const some of chunk(keys, IDS_PER_LOOKUP)) {
        const sessions = some.map(
          (key, n) => `s${n}: getProjectSessionById(sessionId: ${JSON.stringify(key)}) { ${fields} }`,
        );
        Object.values(
          await phoenix.graphql(z.record(z.string(), schema.nullable()), `{ ${sessions.join(" ")} }`),
        ).forEach(keep);
      }
    }
  }
  return found;
}
