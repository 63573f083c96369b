import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { followPages, PAGE_INFO, pageOf, restPages } from "@/phoenix/pages";
import { PAGE_SIZE, type Selection } from "./selection";
import { tracesOfSessions } from "./sessions";

/** A GraphQL span, with whichever fields were selected. */
export type SpanNode = Record<string, unknown>;

export interface SpanQuery {
  select: string[];
  sort?: { col: string; dir: "asc" | "desc" };
  pageSize?: number;
}

const pageSchema = z.object({ node: z.object({ spans: pageOf(z.custom<SpanNode>()) }) });

export async function* spanPages(
  phoenix: PhoenixClient,
  selection: Selection,
  { select, sort, pageSize = PAGE_SIZE }: SpanQuery,
): AsyncGenerator<SpanNode[]> {
  const { project, start, end, spanFilter, sessionFilter } = selection;
  const traceIds = sessionFilter ? await tracesOfSessions(phoenix, selection) : undefined;
  if (traceIds?.length === 0) return;
  const traceFilter = traceIds
    ? `trace_id in ${JSON.stringify(traceIds)}${selection.traceFilter ? ` and (${selection.traceFilter})` : ""}`
    : selection.traceFilter;
  const query = `query($id: ID!, $first: Int!, $after: String, $timeRange: TimeRange, $sort: SpanSort, $spanFilter: String, $traceFilter: String) {
    node(id: $id) { ... on Project {
      spans(first: $first, after: $after, timeRange: $timeRange, sort: $sort, filterCondition: $spanFilter, traceFilterCondition: $traceFilter) {
        edges { node { ${[...new Set(select)].join(" ")} } } ${PAGE_INFO} } } } }`;
  const variables = { id: project.id, first: pageSize, timeRange: { start, end }, sort, spanFilter, traceFilter };
  yield* followPages(async (after) => (await phoenix.graphql(pageSchema, query, { ...variables, after })).node.spans);
}

export async function countSpans(
  phoenix: PhoenixClient,
  { project, start, end, spanFilter }: Selection,
): Promise<number> {
  const { node } = await phoenix.graphql(
    z.object({ node: z.object({ recordCount: z.number() }) }),
    `query($id: ID!, $timeRange: TimeRange, $spanFilter: String) { node(id: $id) { ... on Project {
      recordCount(timeRange: $timeRange, filterCondition: $spanFilter) } } }`,
    { id: project.id, timeRange: { start, end }, spanFilter },
  );
  return node.recordCount;
}

/** The pages of one of a project's REST lists. */
export function projectPages<Item>(
  phoenix: PhoenixClient,
  { project, start, end }: Selection,
  list: "spans" | "traces",
  item: z.ZodType<Item>,
  query: Record<string, string | number>,
): AsyncGenerator<Item[]> {
  const path = `/v1/projects/${encodeURIComponent(project.id)}/${list}`;
  return restPages(phoenix, item, path, { limit: PAGE_SIZE, start_time: start, end_time: end, ...query });
}

/** Pages until they hold `limit` rows. */
export async function* firstRows<Item>(pages: AsyncIterable<Item[]>, limit: number): AsyncGenerator<Item[]> {
  let count = 0;
  for await (const page of pages) {
    yield page;
    count += page.length;
    if (count >= limit) return;
  }
}
