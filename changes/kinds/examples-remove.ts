import { groupBy } from "es-toolkit";
import { z } from "zod";
import { exampleIdsSchema, pickExamples } from "@/changes/datasets/edits";
import { datasetLink, examplesTable } from "@/changes/datasets/table";
import { contentKey, putExamples, removeExamples } from "@/changes/datasets/write";
import { defineChange } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import { count } from "@/lib/words";
import { readExamples } from "@/phoenix/datasets";
import { findNamed } from "@/phoenix/nodes";

const WHAT_UNDO_DOES =
  "Puts back their content, splits and spans, as new examples unless they were uploaded with ids of their own. " +
  "Earlier experiments keep their runs, but will not pair them with the new examples.";

export default defineChange({
  summary: "Removes examples from a dataset. Its earlier versions keep them",
  help: `{"dataset": name or id, "examples": ids, or rows with an id}
  propose examples-remove '{"dataset": "golden", "examples": ["RGF0YXNldEV4YW1wbGU6MQ=="]}'`,
  schema: z.strictObject({ dataset: z.string(), examples: exampleIdsSchema.min(1) }),
  rowsField: "examples",

  async preview({ dataset: nameOrId, examples: ids }, { phoenix }) {
    const dataset = await findNamed(phoenix, "dataset", nameOrId);
    const all = await readExamples(phoenix, dataset.id);
    const examples = pickExamples(all, ids);
    const [removed, keys] = [new Set(examples), new Set(examples.map(contentKey))];
    const twinIds = all.filter((example) => !removed.has(example) && keys.has(contentKey(example))).map(({ id }) => id);
    return {
      title: `Remove ${count(examples.length, "example")} from dataset "${dataset.name}"`,
      blocks: [...examplesTable(examples), { type: "fields", fields: [{ label: "Undo", after: WHAT_UNDO_DOES }] }],
      plan: { dataset, examples, twinIds },
    };
  },

  async apply({ dataset, examples }, { phoenix }) {
    const ids = new Set(examples.map(({ id }) => id));
    const all = await readExamples(phoenix, dataset.id);
    const present = all.filter(({ id }) => ids.has(id));
    await removeExamples(phoenix, dataset, present);
    const text = `Dataset "${dataset.name}" now has ${count(all.length - present.length, "example")}.`;
    return { text, links: [datasetLink(dataset)], receipt: undefined };
  },

  async undo({ dataset, examples, twinIds }, _receipt, { phoenix }) {
    const all = await readExamples(phoenix, dataset.id);
    const [twins, byOwnId] = [new Set(twinIds), new Map(all.map((example) => [example.externalId, example]))];
    const alike = new Map(Object.entries(groupBy(all, contentKey)));
    const returned = new Map([...alike].map(([key, same]) => [key, same.filter(({ id }) => !twins.has(id))]));
    const missing = examples.filter((example) => {
      const successor = example.externalId && byOwnId.get(example.externalId);
      if (successor && contentKey(successor) !== contentKey(example))
        refuse(`Another example has the id "${example.externalId}" now.`);
      return !successor && !returned.get(contentKey(example))?.pop();
    });
    // Phoenix would take a returning duplicate for the twin that stayed, unless that is sent too, by its id.
    const staying = [...new Set(missing.map(contentKey))].flatMap((key) => alike.get(key) ?? []);
    await putExamples(phoenix, dataset, [...staying, ...missing.map(({ id: _, ...example }) => example)]);
  },
});
