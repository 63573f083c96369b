import { z } from "zod";
import { editOf, moveExamples, pickExamples } from "@/changes/datasets/edits";
import { datasetLink, exampleLink, showPart } from "@/changes/datasets/table";
import { defineChange } from "@/changes/kind";
import type { PreviewBlock } from "@/changes/preview";
import { refuse } from "@/changes/refuse";
import { count } from "@/lib/words";
import { type Example, exampleContentSchema, readExamples } from "@/phoenix/datasets";
import { findNamed } from "@/phoenix/nodes";

/** Up to so many changed parts show word by word, and more as a table. */
const MAX_DIFFS = 5;

export default defineChange({
  summary: "Replaces the input, output or metadata of examples",
  help: `{"dataset": name or id, "examples": [{id, input?, output?, metadata?}]}. A part that is given is replaced whole; the others stay.
  propose examples-edit '{"dataset": "golden", "examples": [{"id": "RGF0YXNldEV4YW1wbGU6MQ==", "output": {"answer": "No"}}]}'`,
  schema: z.strictObject({
    dataset: z.string(),
    examples: z.array(z.strictObject({ id: z.string(), ...exampleContentSchema.partial().shape })).min(1),
  }),
  rowsField: "examples",

  async preview({ dataset: nameOrId, examples }, { phoenix }) {
    const dataset = await findNamed(phoenix, "dataset", nameOrId);
    const current = pickExamples(
      await readExamples(phoenix, dataset.id),
      examples.map(({ id }) => id),
    );
    const edits = examples.flatMap(({ id: _, ...parts }, index) => editOf(current[index] as Example, parts));
    if (edits.length === 0) refuse("The examples are like that already.");
    const parts = edits.flatMap(({ id, before, after }) =>
      exampleContentSchema
        .keyof()
        .options.map((part) => ({ id, part, before: showPart(before[part] ?? {}), after: showPart(after[part] ?? {}) }))
        .filter((shown) => shown.before !== shown.after),
    );
    const blocks: PreviewBlock[] =
      parts.length <= MAX_DIFFS
        ? parts.map(({ id, part, before, after }) => ({ type: "diff", label: `The ${part} of ${id}`, before, after }))
        : [
            {
              type: "table",
              label: "Edits",
              columns: ["Example", "Part", "Before", "After"],
              rows: parts.map(({ id, part, before, after }) => [exampleLink(dataset, id), part, before, after]),
            },
          ];
    return {
      title: `Edit ${count(edits.length, "example")} of dataset "${dataset.name}"`,
      blocks,
      plan: { dataset, edits },
    };
  },

  async apply({ dataset, edits }, { phoenix }) {
    await moveExamples(phoenix, dataset, edits, "after");
    return { text: `Dataset "${dataset.name}" has a new version.`, links: [datasetLink(dataset)], receipt: undefined };
  },

  undo: ({ dataset, edits }, _receipt, { phoenix }) => moveExamples(phoenix, dataset, edits, "before"),
});
