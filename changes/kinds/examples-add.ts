import { z } from "zod";
import { NEW_EXAMPLES_HELP, newExamplesFields, readingText, readNewExamples } from "@/changes/datasets/new-examples";
import { dropUnusedSplits, missingSplits } from "@/changes/datasets/splits";
import { datasetLink, examplesTable } from "@/changes/datasets/table";
import { contentKey, exampleKey, putExamples, removeExamples } from "@/changes/datasets/write";
import { type ApplyContext, defineChange } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import { count } from "@/lib/words";
import { readExamples } from "@/phoenix/datasets";
import { findNamed } from "@/phoenix/nodes";

export default defineChange({
  summary: "Adds examples to a dataset, leaving out those that it has already",
  help: `{"dataset": name or id, "examples", "columns"?, "split"?}
${NEW_EXAMPLES_HELP}
  spans --filter "status_code == 'ERROR'" --limit 20 | propose examples-add '{"dataset": "golden", "split": "errors"}'`,
  schema: z.strictObject({ dataset: z.string(), ...newExamplesFields }),
  rowsField: "examples",

  async preview({ dataset: nameOrId, ...rows }, { phoenix }) {
    const dataset = await findNamed(phoenix, "dataset", nameOrId);
    const { examples: given, reading } = await readNewExamples(phoenix, rows);
    const present = new Set((await readExamples(phoenix, dataset.id)).map(contentKey));
    const examples = given.filter((example) => !present.has(contentKey(example)));
    if (examples.length === 0)
      refuse(
        given.length > 0 ? `"${dataset.name}" has all of these examples already.` : 'Give "examples", or pipe rows in.',
      );
    if (examples.length < given.length)
      reading.push({ label: "Already there, so left out", after: count(given.length - examples.length, "example") });
    return {
      title: `Add ${count(examples.length, "example")} to dataset "${dataset.name}"`,
      blocks: [
        { type: "fields", fields: [{ label: "Dataset", after: datasetLink(dataset) }, ...reading] },
        ...examplesTable(examples),
      ],
      plan: { dataset, examples, reading, newSplits: await missingSplits(phoenix, examples) },
    };
  },

  async apply({ dataset, examples, reading }, { phoenix, checkpoint }: ApplyContext<"written">) {
    await putExamples(phoenix, dataset, examples);
    await checkpoint("written");
    const keys = new Set(examples.map(contentKey));
    const all = await readExamples(phoenix, dataset.id);
    return {
      text: `Dataset "${dataset.name}" (id ${dataset.id}) now has ${count(all.length, "example")}.${readingText(reading)}`,
      links: [datasetLink(dataset)],
      receipt: all.filter((example) => keys.has(contentKey(example))).map(({ id }) => id),
    };
  },

  async undo({ dataset, examples, newSplits }, addedIds, { phoenix }) {
    const [ids, keys] = [new Set(addedIds), new Set(examples.map(exampleKey))];
    // One that was removed and put back has a new id.
    const added = (await readExamples(phoenix, dataset.id)).filter(
      (example) => ids.has(example.id) || keys.has(exampleKey(example)),
    );
    const changed = added.find((example) => !keys.has(exampleKey(example)));
    if (changed) refuse(`Example ${changed.id} has been changed since.`);
    if (added.length > examples.length) refuse("Some of these examples have been added a second time since.");
    await removeExamples(phoenix, dataset, added);
    await dropUnusedSplits(phoenix, newSplits);
  },
});
