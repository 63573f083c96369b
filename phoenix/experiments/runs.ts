import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { exampleContentSchema } from "@/phoenix/datasets";
import { nodesOf } from "@/phoenix/nodes";
import { followPages, PAGE_INFO, pageOf } from "@/phoenix/pages";
import type { Experiment } from "./summary";

const PAGE_SIZE = 500;

const QUERY = `query($id: ID!, $version: ID!, $after: String) { node(id: $id) { ... on Experiment {
  runs(first: ${PAGE_SIZE}, after: $after) { ${PAGE_INFO} edges { node {
    id repetitionNumber traceId output error latencyMs
    example { id revision(datasetVersionId: $version) { input output metadata } }
    annotations(first: 200) { edges { node { name label score explanation error } } } } } } } } }`;

const runSchema = z.object({
  id: z.string(),
  repetitionNumber: z.number(),
  traceId: z.string().nullable(),
  output: z.unknown(),
  error: z.string().nullable(),
  latencyMs: z.number(),
  /** As the experiment saw it. */
  example: z.object({ id: z.string(), revision: exampleContentSchema }),
  annotations: nodesOf(
    z.object({
      name: z.string(),
      label: z.string().nullable(),
      score: z.number().nullable(),
      explanation: z.string().nullable(),
      error: z.string().nullable(),
    }),
  ),
});

export type Run = z.infer<typeof runSchema>;

const pageSchema = z.object({ node: z.object({ runs: pageOf(runSchema) }) });

export function runPages(phoenix: PhoenixClient, { id, datasetVersion }: Experiment): AsyncGenerator<Run[]> {
  const variables = { id, version: datasetVersion.id };
  return followPages(async (after) => (await phoenix.graphql(pageSchema, QUERY, { ...variables, after })).node.runs);
}

const plainReplySchema = z.object({
  messages: z.tuple([z.strictObject({ role: z.string(), content: z.string() })]),
});

/** Phoenix wraps a prompt's reply in a list of messages. Where that is one text, this is the text. */
export function replyOf({ output }: Run): unknown {
  return plainReplySchema.safeParse(output).data?.messages[0].content ?? output;
}
