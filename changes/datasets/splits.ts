import { difference, uniq } from "es-toolkit";
import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import { mutate, type Named, namedSchema, nodesOf } from "@/phoenix/nodes";

const SPLITS =
  "query($names: [String!]) { splits: datasetSplits(first: 10000, names: $names) { edges { node { id name } } } }";
const USES = `query($ids: [ID!]) { datasets(first: 10000) { edges { node { exampleCount(splitIds: $ids)
  experiments(first: 1000) { edges { node { datasetSplits { edges { node { id name } } } } } } } } } }`;
const usesSchema = z.object({
  datasets: nodesOf(
    z.object({ exampleCount: z.number(), experiments: nodesOf(z.object({ datasetSplits: nodesOf(namedSchema) })) }),
  ),
});

async function splitsNamed(phoenix: PhoenixClient, names: string[]): Promise<Named[]> {
  if (names.length === 0) return [];
  return (await phoenix.graphql(z.object({ splits: nodesOf(namedSchema) }), SPLITS, { names })).splits;
}

/** The splits that writing these examples would create. All datasets of a Phoenix share its splits. */
export async function missingSplits(phoenix: PhoenixClient, examples: { splits: string[] }[]): Promise<string[]> {
  const names = uniq(examples.flatMap(({ splits }) => splits));
  return difference(
    names,
    (await splitsNamed(phoenix, names)).map(({ name }) => name),
  );
}

/** Deletes those that no example or experiment has come to use. */
export async function dropUnusedSplits(phoenix: PhoenixClient, names: string[]): Promise<void> {
  for (const { id } of await splitsNamed(phoenix, names)) {
    const { datasets } = await phoenix.graphql(usesSchema, USES, { ids: [id] });
    const isUsed = datasets.some(
      ({ exampleCount, experiments }) =>
        exampleCount > 0 || experiments.some(({ datasetSplits }) => datasetSplits.some((split) => split.id === id)),
    );
    if (!isUsed) await mutate(phoenix, "deleteDatasetSplits", "DeleteDatasetSplitInput", { datasetSplitIds: [id] });
  }
}

/** `Train` and `train.` among rows of `train` are slips of the hand: each name gets its commonest spelling. */
export function spellAlike(names: string[]): (name: string) => string {
  const fold = (name: string): string => name.normalize("NFKC").toLowerCase().replace(/\.$/, "");
  const uses = Map.groupBy(names, (name) => name);
  const weight = (name: string): number => (uses.get(name)?.length ?? 0) + (name === fold(name) ? 0.5 : 0);
  const spellings = new Map(
    uniq(names)
      .sort((a, b) => weight(a) - weight(b))
      .map((name) => [fold(name), name]),
  );
  return (name) => spellings.get(fold(name)) ?? name;
}
