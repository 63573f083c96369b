import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { formatCount } from "@/lib/words";
import type { PhoenixClient } from "@/phoenix/client";
import { PAGE_SIZE, type Selection } from "./selection";

/** Each id becomes a parameter of one SQL statement, of which Phoenix's databases take about 32,000. */
const MAX_TRACES = 20_000;

const edgesOf = <Node extends z.ZodType>(node: Node) => z.array(z.object({ node }));

const pageSchema = z.object({
  node: z.object({
    sessions: z.object({
      edges: edgesOf(z.object({ traces: z.object({ edges: edgesOf(z.object({ traceId: z.string() })) }) })),
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
    }),
  }),
});

const QUERY = `query($id: ID!, $after: String, $timeRange: TimeRange, $sessionFilter: String) {
  node(id: $id) { ... on Project {
    sessions(first: ${PAGE_SIZE}, after: $after, timeRange: $timeRange, sessionFilterCondition: $sessionFilter) {
      edges { node { traces(first: ${MAX_TRACES + 1}) { edges { node { traceId } } } } }
      pageInfo { hasNextPage endCursor } } } } }`;

/** Phoenix cannot filter spans or traces by their session, so they are asked for by these ids. */
export async function tracesOfSessions(
  phoenix: PhoenixClient,
  { project, start, end, sessionFilter }: Selection,
): Promise<string[]> {
  const variables = { id: project.id, timeRange: { start, end }, sessionFilter };
  const ids: string[] = [];
  let after: string | undefined;
  do {
    const { edges, pageInfo } = (await phoenix.graphql(pageSchema, QUERY, { ...variables, after })).node.sessions;
    for (const { node } of edges) ids.push(...node.traces.edges.map((trace) => trace.node.traceId));
    if (ids.length > MAX_TRACES) {
      const message = `the page's session filter matches over ${formatCount(MAX_TRACES)} traces. Narrow it with --since and --until, or drop it with --filter ''.`;
      throw new PerchError("invalid", message);
    }
    after = (pageInfo.hasNextPage && pageInfo.endCursor) || undefined;
  } while (after);
  return ids;
}
