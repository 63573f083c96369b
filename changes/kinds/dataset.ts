import { isEqual } from "es-toolkit";
import { z } from "zod";
import { NEW_EXAMPLES_HELP, newExamplesFields, readingText, readNewExamples } from "@/changes/datasets/new-examples";
import { dropUnusedSplits, missingSplits } from "@/changes/datasets/splits";
import { datasetLink, examplesTable } from "@/changes/datasets/table";
import { exampleKey, type NewExample, upload } from "@/changes/datasets/write";
import { defineChange } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import { count } from "@/lib/words";
import type { PhoenixClient } from "@/phoenix/client";
import { readExamples } from "@/phoenix/datasets";
import { lookUpNamed, mutate, readNode } from "@/phoenix/nodes";

const STATE = "name description experimentCount(includeEphemeral: true) evaluatorCount labels { id }";
const stateSchema = z.object({
  name: z.string(),
  description: z.string().nullable(),
  experimentCount: z.number(),
  evaluatorCount: z.number(),
  labels: z.array(z.unknown()),
});

async function holdsOnly(phoenix: PhoenixClient, id: string, examples: NewExample[]): Promise<boolean> {
  return isEqual((await readExamples(phoenix, id)).map(exampleKey).sort(), examples.map(exampleKey).sort());
}

export default defineChange({
  summary: "Creates a dataset, from rows, a file, or the traces or spans piped in",
  help: `{"name", "description"?, "examples"?, "columns"?, "split"?}
${NEW_EXAMPLES_HELP}
  traces --sort latency_ms --limit 10 | propose dataset '{"name": "slowest"}'
  propose dataset '{"name": "faq", "columns": {"input": "Customer asks", "output": "We say"}}' --file faq.csv`,
  schema: z.strictObject({
    name: z.string().trim().min(1),
    description: z.string().trim().optional(),
    ...newExamplesFields,
  }),
  rowsField: "examples",

  async preview({ name, description, ...rows }, { phoenix }) {
    if (await lookUpNamed(phoenix, "dataset", name))
      refuse(`There is a dataset "${name}" already. Add to it with examples-add, or pick another name.`);
    const { examples, reading } = await readNewExamples(phoenix, rows);
    const fields = [
      { label: "Name", after: name, editAt: ["name"] },
      ...(description ? [{ label: "Description", after: description, editAt: ["description"] }] : []),
      ...reading,
    ];
    return {
      title: `Create dataset "${name}" with ${count(examples.length, "example")}`,
      blocks: [{ type: "fields", fields }, ...examplesTable(examples)],
      plan: { name, description, examples, reading, newSplits: await missingSplits(phoenix, examples) },
    };
  },

  async apply({ name, description, examples, reading }, { phoenix, resuming }) {
    const found = resuming ? await lookUpNamed(phoenix, "dataset", name) : undefined;
    const id =
      found && (await holdsOnly(phoenix, found.id, examples))
        ? found.id
        : await upload(phoenix, { action: "create", name, description }, examples);
    return {
      text: `Dataset "${name}" (id ${id}) has ${count(examples.length, "example")}.${readingText(reading)}`,
      links: [datasetLink({ id, name })],
      receipt: id,
    };
  },

  async undo({ name, description = "", examples, newSplits }, id, { phoenix }) {
    if (await lookUpNamed(phoenix, "dataset", id)) {
      const now = await readNode(phoenix, id, STATE, stateSchema);
      if (now.experimentCount > 0)
        refuse(`"${name}" has ${count(now.experimentCount, "experiment")}, which would be deleted with it.`);
      if (now.evaluatorCount > 0)
        refuse(`"${name}" has ${count(now.evaluatorCount, "evaluator")}, which would be deleted with it.`);
      if (now.name !== name || (now.description ?? "") !== description || now.labels.length > 0)
        refuse(`"${name}" has been renamed, described or labelled since.`);
      if (!(await holdsOnly(phoenix, id, examples)))
        refuse(`Examples of "${name}" have been added, changed or removed since.`);
      await mutate(phoenix, "deleteDataset", "DeleteDatasetInput", { datasetId: id });
    }
    await dropUnusedSplits(phoenix, newSplits);
  },
});
