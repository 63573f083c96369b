import { difference, isEqual, union } from "es-toolkit";
import { z } from "zod";
import { datasetLink } from "@/changes/datasets/table";
import { type ApplyContext, defineChange } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import { findNamed, mutate, namedSchema, nodesOf, readNode } from "@/phoenix/nodes";

const COLOR = "#33c5e8";

const labelSchema = namedSchema.extend({ usageCount: z.number() });
const namesSchema = z.array(z.string().trim().min(1)).default([]);

async function allLabels(phoenix: PhoenixClient): Promise<z.infer<typeof labelSchema>[]> {
  const query = "{ labels: datasetLabels(first: 10000) { edges { node { id name usageCount } } } }";
  return (await phoenix.graphql(z.object({ labels: nodesOf(labelSchema) }), query)).labels;
}

async function missingLabels(phoenix: PhoenixClient, names: string[]): Promise<string[]> {
  return difference(
    names,
    (await allLabels(phoenix)).map(({ name }) => name),
  );
}

async function labelsOf(phoenix: PhoenixClient, datasetId: string): Promise<string[]> {
  const { labels } = await readNode(
    phoenix,
    datasetId,
    "labels { id name }",
    z.object({ labels: z.array(namedSchema) }),
  );
  return labels.map(({ name }) => name).sort();
}

async function setLabels(phoenix: PhoenixClient, datasetId: string, names: string[]): Promise<void> {
  const datasetLabelIds = (await allLabels(phoenix)).filter(({ name }) => names.includes(name)).map(({ id }) => id);
  if (datasetLabelIds.length < names.length) refuse(`One of the labels ${names.join(", ")} has been deleted since.`);
  await mutate(phoenix, "setDatasetLabels", "SetDatasetLabelsInput", { datasetId, datasetLabelIds });
}

export default defineChange({
  summary: "Adds labels to a dataset, or removes them",
  help: `{"dataset": name or id, "add"?: [names], "remove"?: [names]}. A label is created if need be.
  propose dataset-label '{"dataset": "golden", "add": ["regression"]}'`,
  schema: z.strictObject({ dataset: z.string(), add: namesSchema, remove: namesSchema }),

  async preview({ dataset: nameOrId, add, remove }, { phoenix }) {
    const dataset = await findNamed(phoenix, "dataset", nameOrId);
    const before = await labelsOf(phoenix, dataset.id);
    const after = union(difference(before, remove), add).sort();
    const show = (names: string[]): string => names.join(", ") || "none";
    if (isEqual(before, after))
      refuse(`That would change nothing. The labels of "${dataset.name}" are: ${show(before)}.`);
    return {
      title: `Change the labels of dataset "${dataset.name}"`,
      blocks: [{ type: "fields", fields: [{ label: "Labels", before: show(before), after: show(after) }] }],
      plan: { dataset, before, after, created: await missingLabels(phoenix, after) },
    };
  },

  async apply({ dataset, after, created }, { phoenix, checkpoint }: ApplyContext<"begun">) {
    for (const name of await missingLabels(phoenix, created)) {
      // Phoenix 20.3 fails if the description is left out.
      await mutate(phoenix, "createDatasetLabel", "CreateDatasetLabelInput", { name, color: COLOR, description: null });
      await checkpoint("begun");
    }
    await setLabels(phoenix, dataset.id, after);
    return { text: `Its labels: ${after.join(", ") || "none"}.`, links: [datasetLink(dataset)], receipt: undefined };
  },

  async undo({ dataset, before, after, created }, _receipt, { phoenix }) {
    const now = await labelsOf(phoenix, dataset.id);
    if (isEqual(now, after)) await setLabels(phoenix, dataset.id, before);
    else if (!isEqual(now, before)) refuse(`The labels of "${dataset.name}" have been changed since.`);
    const unused = (await allLabels(phoenix)).filter(
      ({ name, usageCount }) => created.includes(name) && usageCount === 0,
    );
    if (unused.length > 0)
      await mutate(phoenix, "deleteDatasetLabels", "DeleteDatasetLabelsInput", {
        datasetLabelIds: unused.map(({ id }) => id),
      });
  },
});
