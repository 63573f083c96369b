import { meanBy, sumBy, uniq } from "es-toolkit";
import { get } from "es-toolkit/compat";
import { z } from "zod";
import type { RunContext } from "@/changes/evaluators/inputs";
import type { PromptContent } from "@/changes/prompts/content";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import { nodesOf } from "@/phoenix/nodes";
import { tokensOf } from "./cost";
import { variablesOf } from "./variables";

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

/** The tokens that an average example adds to the prompt. Refuses a prompt that the examples cannot fill in. */
export function measureValues(
  content: PromptContent,
  { variablesPath, messagesPath }: { variablesPath: string; messagesPath?: string },
  samples: RunContext[],
): number {
  const scopes = samples.map((sample) => Object(variablesPath ? get(sample, variablesPath) : sample));
  const keys = uniq(scopes.flatMap((scope) => Object.keys(scope))).join(", ") || "no keys";
  const has = `The examples' ${variablesPath || "top level"} has: ${keys}.`;
  const variables = variablesOf(content);
  if (variables.length === 0 && !messagesPath)
    refuse(`The prompt has no {{variable}} and there is no "messagesPath", so every run would be the same. ${has}`);
  const missing = variables.find((name) => !scopes.some((scope) => Object.hasOwn(scope, name)));
  if (missing) refuse(`The prompt's variable "${missing}" is not in the examples. ${has}`);
  const histories = samples.map(({ input }) => (messagesPath ? get(input, messagesPath) : ""));
  if (messagesPath && !histories.some(Array.isArray))
    refuse(`The examples have no list at input.${messagesPath}. ${has}`);
  return meanBy(scopes, (scope) => sumBy(variables, (name) => tokensOf(scope[name]))) + meanBy(histories, tokensOf);
}
