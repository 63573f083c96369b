import { z } from "zod";
import type { RunContext } from "@/changes/evaluators/inputs";
import type { PhoenixClient } from "@/phoenix/client";
import { nodesOf } from "@/phoenix/nodes";

const SAMPLE_SIZE = 100;

const QUERY = `query($id: ID!, $splitIds: [ID!]) { node(id: $id) { ... on Dataset {
  size: exampleCount(splitIds: $splitIds)
  versions(first: 1, sort: {col: createdAt, dir: desc}) { edges { node { id } } }
  examples(first: ${SAMPLE_SIZE}, splitIds: $splitIds) { edges { node { revision { input reference: output metadata } } } }
} } }`;

const replySchema = z.object({
  size: z.number(),
  versions: nodesOf(z.object({ id: z.string() })),
  examples: nodesOf(
    z.object({ revision: z.object({ input: z.unknown(), reference: z.unknown(), metadata: z.unknown() }) }),
  ),
});

/** Enough of a dataset to check variables against, and to estimate tokens from. */
export async function sampleDataset(
  phoenix: PhoenixClient,
  id: string,
  splitIds?: string[],
): Promise<{ size: number; versionId?: string; samples: RunContext[] }> {
  const { node } = await phoenix.graphql(z.object({ node: replySchema }), QUERY, { id, splitIds });
  return { size: node.size, versionId: node.versions[0]?.id, samples: node.examples.map(({ revision }) => revision) };
}
