import { z } from "zod";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "./client";
import { type Named, namedSchema, nodesOf, readNode } from "./nodes";

export const jsonObjectSchema = z.record(z.string(), z.unknown());

export const exampleContentSchema = z.object({
  input: jsonObjectSchema,
  output: jsonObjectSchema,
  metadata: jsonObjectSchema,
});

export type ExampleContent = z.infer<typeof exampleContentSchema>;

export interface Example extends ExampleContent {
  id: string;
  /** The id that it was uploaded with, if any. */
  externalId?: string;
  /** By name, sorted. */
  splits: string[];
  /** The hex id of the span that it came from. */
  spanId?: string;
}

/** Phoenix reads every example for each page, so they are asked for as one. */
const EXAMPLES = `examples(first: 1000000) { edges { node {
  id externalId revision { input output metadata } datasetSplits { name } span { spanId } } } }`;

const exampleSchema = z
  .object({
    id: z.string(),
    externalId: z.string().nullable(),
    revision: exampleContentSchema,
    datasetSplits: z.array(z.object({ name: z.string() })),
    span: z.object({ spanId: z.string() }).nullable(),
  })
  .transform(
    ({ id, externalId, revision, datasetSplits, span }): Example => ({
      id,
      externalId: externalId ?? undefined,
      ...revision,
      splits: datasetSplits.map(({ name }) => name).sort(),
      spanId: span?.spanId,
    }),
  );

/** The latest version's, oldest first. */
export async function readExamples(phoenix: PhoenixClient, datasetId: string): Promise<Example[]> {
  return (await readNode(phoenix, datasetId, EXAMPLES, z.object({ examples: nodesOf(exampleSchema) }))).examples;
}

export async function findSplit(phoenix: PhoenixClient, datasetId: string, nameOrId: string): Promise<Named> {
  const { splits } = await readNode(
    phoenix,
    datasetId,
    "splits { id name }",
    z.object({ splits: z.array(namedSchema) }),
  );
  const found =
    splits.find(({ id, name }) => id === nameOrId || name === nameOrId) ??
    splits.find(({ name }) => name.toLowerCase() === nameOrId.toLowerCase());
  if (found) return found;
  const names = splits.map(({ name }) => name).join(", ") || "none";
  throw new PerchError("not-found", `The dataset has no split "${nameOrId}". It has: ${names}.`);
}
