import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { fieldsSection, orFailure, type Section } from "./shared";

const LISTED = 30;

/** The views that list objects, with what to tell of each. A view's name is also its field in GraphQL. */
const FIELDS_BY_VIEW = new Map([
  ["projects", "name endTime"],
  ["datasets", "id name exampleCount experimentCount"],
  ["prompts", "id name description"],
]);

const listSchema = z.object({
  list: z.object({ edges: z.array(z.object({ node: z.unknown() })), pageInfo: z.object({ hasNextPage: z.boolean() }) }),
});

/** On a page that lists objects, their names, which spare the model a look-up. */
export async function briefList(phoenix: PhoenixClient, view: string): Promise<Section[]> {
  const fields = FIELDS_BY_VIEW.get(view);
  if (!fields) return [];
  const query = `{ list: ${view}(first: ${LISTED}) { edges { node { ${fields} } } pageInfo { hasNextPage } } }`;
  const section = phoenix.graphql(listSchema, query).then(({ list }) => {
    const label = list.pageInfo.hasNextPage ? `${LISTED} of the ${view}` : view;
    return [
      fieldsSection(view, {
        count: list.edges.length === 0 ? 0 : undefined,
        [label]: list.edges.map(({ node }) => node),
      }),
    ];
  });
  return orFailure(section, () => []);
}
