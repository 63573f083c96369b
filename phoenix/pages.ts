import { z } from "zod";
import type { PhoenixClient, RestOptions } from "./client";

export interface Page<Item> {
  items: Item[];
  /** The cursor of the next page, unless this is the last. */
  next?: string;
}

/** What `pageOf` needs selected, beside the edges. */
export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

const pageInfoSchema = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });

/** A GraphQL connection, as a page of its nodes. */
export function pageOf<Node>(node: z.ZodType<Node>): z.ZodType<Page<Node>> {
  return z
    .object({ edges: z.array(z.object({ node })), pageInfo: pageInfoSchema })
    .transform(({ edges, pageInfo }) => ({
      items: edges.map((edge) => edge.node),
      next: (pageInfo.hasNextPage && pageInfo.endCursor) || undefined,
    }));
}

/** Reads each page only once it is asked for. */
export async function* followPages<Item>(
  read: (cursor: string | undefined) => Promise<Page<Item>>,
): AsyncGenerator<Item[], undefined> {
  let cursor: string | undefined;
  do {
    const { items, next } = await read(cursor);
    yield items;
    cursor = next;
  } while (cursor);
}

export function restPages<Item>(
  phoenix: PhoenixClient,
  item: z.ZodType<Item>,
  path: string,
  query: RestOptions["query"],
): AsyncGenerator<Item[], undefined> {
  const schema = z.object({ data: z.array(item), next_cursor: z.string().nullish() });
  return followPages(async (cursor) => {
    const page = await phoenix.rest(schema, path, { query: { ...query, cursor } });
    return { items: page.data, next: page.next_cursor ?? undefined };
  });
}
