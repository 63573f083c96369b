import { z } from "zod";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import { segmentsOf } from "./routes";

const node = z.object({ id: z.string() });
const foundSchema = node.extend({
  project: node.optional(),
  traceId: z.string().optional(),
  trace: z.object({ traceId: z.string() }).optional(),
});

interface Redirect {
  noun: string;
  field: string;
  pathOf(found: z.infer<typeof foundSchema>): string;
}

const REDIRECTS: Record<string, Redirect> = {
  projects: { noun: "project", field: "getProjectByName(name: $key) { id }", pathOf: ({ id }) => id },
  traces: {
    noun: "trace",
    field: "getTraceByOtelId(traceId: $key) { id traceId project { id } }",
    pathOf: ({ project, traceId }) => `${project?.id}/traces/${traceId}`,
  },
  spans: {
    noun: "span",
    field: "getSpanByOtelId(spanId: $key) { id trace { traceId } project { id } }",
    pathOf: ({ project, trace, id }) =>
      `${project?.id}/traces/${trace?.traceId}?selectedSpanNodeId=${encodeURIComponent(id)}`,
  },
  sessions: {
    noun: "session",
    field: "getProjectSessionById(sessionId: $key) { id project { id } }",
    pathOf: ({ project, id }) => `${project?.id}/sessions/${id}`,
  },
};

/** Where a `/redirects/` address leads, which in a browser the page itself finds out. Any other address stays. */
export async function followRedirect(url: string, phoenix: PhoenixClient): Promise<string> {
  const [section, kind = "", key] = segmentsOf(phoenix.baseUrl, url);
  const redirect = section === "redirects" && Object.hasOwn(REDIRECTS, kind) && REDIRECTS[kind];
  if (!redirect || !key) return url;
  const query = `query ($key: String!) { found: ${redirect.field} }`;
  const { found } = await phoenix.graphql(z.object({ found: foundSchema.nullable() }), query, { key });
  if (!found) throw new PerchError("not-found", `Phoenix has no ${redirect.noun} "${key}". Check the address.`);
  const target = new URL(`${phoenix.baseUrl}/projects/${redirect.pathOf(found)}`);
  for (const [name, value] of new URL(url).searchParams) target.searchParams.append(name, value);
  return target.href;
}
