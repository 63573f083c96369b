import { z } from "zod";
import { waitFor } from "@/scripts/lib/wait";
import { phoenix } from "./phoenix";

const spanSchema = z.looseObject({
  name: z.string(),
  span_kind: z.string(),
  context: z.object({ trace_id: z.string(), span_id: z.string() }),
  parent_id: z.string().nullable(),
  start_time: z.string(),
  status_code: z.string(),
  status_message: z.string(),
  attributes: z.record(z.string(), z.any()),
});

export type StoredSpan = z.infer<typeof spanSchema>;

/** Waits until the project has at least `count` spans, and gives them all, oldest first. */
export function storedSpans(project: string, count: number, client = phoenix): Promise<StoredSpan[]> {
  return waitFor(`${count} spans in ${project}`, async () => {
    const path = `/v1/projects/${encodeURIComponent(project)}/spans`;
    const page = await client.rest(z.object({ data: z.array(spanSchema) }), path).catch(() => undefined);
    const spans = page?.data.toSorted((a, b) => Date.parse(a.start_time) - Date.parse(b.start_time));
    return spans && spans.length >= count ? spans : undefined;
  });
}

export async function traceAnnotations(traceId: string): Promise<unknown[]> {
  const { trace } = await phoenix.graphql(
    z.object({ trace: z.object({ traceAnnotations: z.array(z.unknown()) }) }),
    "query($id: String!) { trace: getTraceByOtelId(traceId: $id) { traceAnnotations { name label score annotatorKind } } }",
    { id: traceId },
  );
  return trace.traceAnnotations;
}
