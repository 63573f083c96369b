import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { formatCount } from "@/lib/words";
import type { PhoenixClient } from "@/phoenix/client";
import { readNode } from "@/phoenix/nodes";
import { PAGE_SIZE, type Selection } from "./selection";

/** Each id becomes a parameter of one SQL statement, of which Phoenix's databases take about 32,000. */
const MAX_TRACES = 20_000;

const pageOf = <Node extends z.ZodType>(node: Node) =>
  z.object({
    edges: z.array(z.object({ node })),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  });

const tracesSchema = z.object({ traces: pageOf(z.object({ traceId: z.string() })) });
const pageSchema = z.object({ node: z.object({ sessions: pageOf(tracesSchema.extend({ id: z.string() })) }) });

const tracesAfter = (cursor: string | null): string =>
  `traces(first: ${PAGE_SIZE}, after: ${JSON.stringify(cursor)}) { edges { node { traceId } } pageInfo { hasNextPage endCursor } }`;

const QUERY = `query($id: ID!, $after: String, $timeRange: TimeRange, $sessionFilter: String) {
  node(id: $id) { ... on Project {
    sessions(first: ${PAGE_SIZE}, after: $after, timeRange: $timeRange, sessionFilterCondition: $sessionFilter) {
      edges { node { id ${tracesAfter(null)} } }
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
    for (const { node } of edges) {
      let { traces } = node;
      for (;;) {
        ids.push(...traces.edges.map((trace) => trace.node.traceId));
        if (!traces.pageInfo.hasNextPage || ids.length > MAX_TRACES) break;
        ({ traces } = await readNode(phoenix, node.id, tracesAfter(traces.pageInfo.endCursor), tracesSchema));
      }
    }
    if (ids.length > MAX_TRACES) {
      const message = `the page's session filter matches over ${formatCount(MAX_TRACES)} traces. Narrow it with --since and --until, or drop it with --filter ''.`;
      throw new PerchError("invalid", message);
    }
    after = (pageInfo.hasNextPage && pageInfo.endCursor) || undefined;
  } while (after);
  return ids;
}
