import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { namedSchema, nodesOf } from "@/phoenix/nodes";
import type { Playground } from "./playground";

const datasetSchema = namedSchema.extend({
  exampleCount: z.number(),
  splits: z.array(namedSchema),
  evaluators: nodesOf(namedSchema.extend({ evaluator: z.object({ kind: z.string() }) })),
});

const QUERY = `query($id: ID!, $splitIds: [ID!]) { node(id: $id) { ... on Dataset {
  id name exampleCount(splitIds: $splitIds) splits { id name }
  evaluators: datasetEvaluators(first: 100) { edges { node { id name evaluator { kind } } } } } } }`;

export type LoadedDataset = z.infer<typeof datasetSchema> & { label: string };

/** `exampleCount` is of the chosen splits. */
export async function readDataset(
  phoenix: PhoenixClient,
  { id, splitIds }: NonNullable<Playground["dataset"]>,
): Promise<LoadedDataset> {
  const variables = { id, splitIds: splitIds.length > 0 ? splitIds : undefined };
  const { node } = await phoenix.graphql(z.object({ node: datasetSchema }), QUERY, variables);
  const splits = node.splits.filter((split) => splitIds.includes(split.id)).map(({ name }) => name);
  return { ...node, label: splits.length > 0 ? `${node.name} (${splits.join(", ")})` : node.name };
}
