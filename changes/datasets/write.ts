import { isPlainObject, sortBy } from "es-toolkit";
import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import type { Example, ExampleContent } from "@/phoenix/datasets";
import { hasType, mutate, type Named, namedSchema, readNode } from "@/phoenix/nodes";

export type NewExample = Omit<Example, "id"> & { id?: string };

/** Equal for equal content, in whatever order the database keeps its keys. */
export function contentKey({ input, output, metadata }: ExampleContent): string {
  const inOrder = (_key: string, value: unknown): unknown =>
    isPlainObject(value) ? Object.fromEntries(sortBy(Object.entries(value), [([key]) => key])) : value;
  return JSON.stringify([input, output, metadata], inOrder);
}

export function exampleKey(example: NewExample): string {
  return contentKey(example) + JSON.stringify(example.splits);
}

/** One transaction, which also makes the splits and the links to spans. Resolves with the dataset's id. */
export async function upload(
  phoenix: PhoenixClient,
  dataset: { action: "create" | "append"; name: string; description?: string },
  examples: NewExample[],
): Promise<string> {
  const body = {
    ...dataset,
    inputs: examples.map(({ input }) => input),
    outputs: examples.map(({ output }) => output),
    metadata: examples.map(({ metadata }) => metadata),
    splits: examples.map(({ splits }) => splits),
    span_ids: examples.map(({ spanId }) => spanId ?? null),
    example_ids: examples.map(({ id, externalId }) => externalId ?? id ?? null),
  };
  const schema = z.object({ data: z.object({ dataset_id: z.string() }) });
  return (await phoenix.rest(schema, "/v1/datasets/upload", { method: "POST", query: { sync: true }, body })).data
    .dataset_id;
}

/** Replaces the examples that have an id and adds the others, unless their content is there: so it can be sent again. */
export async function putExamples(phoenix: PhoenixClient, dataset: Named, examples: NewExample[]): Promise<void> {
  if (examples.length === 0) return;
  // Uploads go by name, and one to a name that has been changed would make a new dataset.
  const { name } = await readNode(phoenix, dataset.id, "id name", namedSchema);
  await upload(phoenix, { action: "append", name }, examples);
}

export async function removeExamples(phoenix: PhoenixClient, dataset: Named, examples: Example[]): Promise<void> {
  const exampleIds = examples.map(({ id }) => id);
  if (exampleIds.length === 0) return;
  // The older mutation refuses an example that was once removed and put back.
  if (!(await hasType(phoenix, "DatasetExampleOperation")))
    return mutate(phoenix, "deleteDatasetExamples", "DeleteDatasetExamplesInput", { exampleIds });
  const operations = exampleIds.map((exampleId) => ({ remove: { exampleId } }));
  await mutate(phoenix, "patchDatasetExamples", "PatchDatasetExamplesInput", { datasetId: dataset.id, operations });
}
