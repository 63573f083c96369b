import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { formatCount } from "@/lib/words";
import type { PhoenixClient } from "@/phoenix/client";
import { readNode } from "@/phoenix/nodes";
import { followPages, PAGE_INFO, pageOf } from "@/phoenix/pages";
import { PAGE_SIZE, type Selection } from "./selection";

/** Each id becomes a parameter of one SQL statement, of which Phoenix's databases take about 32,000. */
const MAX_TRACES = 20_000;

const tracesSchema = z.object({ traces: pageOf(z.object({ traceId: z.string() })) });
const pageSchema = z.object({ node: z.object({ sessions: pageOf(tracesSchema.extend({ id: z.string() })) }) });

const tracesAfter = (cursor: string | null): string =>
  `traces(first: ${PAGE_SIZE}, after: ${JSON.stringify(cursor)}) { edges { node { traceId } } ${PAGE_INFO} }`;

const QUERY = `query($id: ID!, $after: String, $timeRange: TimeRange, $sessionFilter: String) {
  node(id: $id) { ... on Project {
    sessions(first: ${PAGE_SIZE}, after: $after, timeRange: $timeRange, sessionFilterCondition: $sessionFilter) {
      edges { node { id ${tracesAfter(null)} } }
      ${PAGE_INFO} } } } }`;

/** Phoenix cannot filter spans or traces by their session, so they are asked for by these ids. */
export async function tracesOfSessions(
  phoenix: PhoenixClient,
  { project, start, end, sessionFilter }: Selection,
): Promise<string[]> {
  const variables = { id: project.id, timeRange: { start, end }, sessionFilter };
  const ids: string[] = [];
  const pages = followPages(
    async (after) => (await phoenix.graphql(pageSchema, QUERY, { ...variables, after })).node.sessions,
  );
  for await (const sessions of pages) {
    for (const { id, traces } of sessions) {
      const readTraces = async (after: string | undefined): Promise<typeof traces> =>
        after ? (await readNode(phoenix, id, tracesAfter(after), tracesSchema)).traces : traces;
      for await (const page of followPages(readTraces)) {
        ids.push(...page.map(({ traceId }) => traceId));
        if (ids.length <= MAX_TRACES) continue;
        const message = `the page's session filter matches over ${formatCount(MAX_TRACES)} traces. Narrow it with --since and --until, or drop it with --filter ''.`;
        throw new PerchError("invalid", message);
      }
    }
  }
  return ids;
}
