import { countBy, difference, sortBy, sum, union } from "es-toolkit";
import { z } from "zod";
import { editOf, exampleIdsSchema, moveExamples, pickExamples } from "@/changes/datasets/edits";
import { dropUnusedSplits, missingSplits } from "@/changes/datasets/splits";
import { datasetLink, exampleLink, showPart } from "@/changes/datasets/table";
import { defineChange } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import { digestOf } from "@/lib/digest";
import { count } from "@/lib/words";
import { type Example, readExamples } from "@/phoenix/datasets";
import { findNamed } from "@/phoenix/nodes";

const name = z.string().trim().min(1);

/** A split for each example, in exact proportion. The order is by a hash of the id: as good as random, and the same each time. */
async function deal(examples: Example[], shares: Record<string, number>): Promise<Map<Example, string>> {
  const hashed = await Promise.all(examples.map(async (example) => ({ example, hash: await digestOf(example.id) })));
  const order = sortBy(hashed, ["hash"]);
  const perShare = examples.length / sum(Object.values(shares));
  const dealt = new Map<Example, string>();
  let reached = 0;
  for (const [split, share] of Object.entries(shares)) {
    reached += share;
    for (const { example } of order.slice(dealt.size, Math.round(reached * perShare))) dealt.set(example, split);
  }
  return dealt;
}

export default defineChange({
  summary: "Puts examples into a split or takes them out, or divides a dataset at random",
  help: `{"dataset": name or id, "add"?: a split, "remove"?: a split, "shares"?: {split: weight}, "examples"?: ids, or rows with an id}
"shares" divides the examples given, or else all. A split is created if need be, and an example's other splits stay.
  propose split '{"dataset": "golden", "shares": {"train": 70, "test": 30}}'
  propose split '{"dataset": "golden", "add": "hard", "examples": ["RGF0YXNldEV4YW1wbGU6MQ=="]}'`,
  schema: z
    .strictObject({
      dataset: z.string(),
      add: name.optional(),
      remove: name.optional(),
      shares: z.record(name, z.number().positive()).optional(),
      examples: exampleIdsSchema.min(1).optional(),
    })
    .refine(
      ({ add, remove, shares, examples }) => shares || ((add || remove) && examples),
      'Give "shares", or "examples" with "add" or "remove"',
    ),
  rowsField: "examples",

  async preview({ dataset: nameOrId, add, remove, shares = {}, examples: ids }, { phoenix }) {
    const dataset = await findNamed(phoenix, "dataset", nameOrId);
    const all = await readExamples(phoenix, dataset.id);
    const examples = ids ? pickExamples(all, ids) : all;
    const dealt = await deal(examples, shares);
    const splitsOf = (example: Example): string[] =>
      union(
        difference(example.splits, [remove ?? "", ...Object.keys(shares)]),
        [add ?? [], dealt.get(example) ?? []].flat(),
      ).sort();
    const moved = examples.filter((example) => editOf(example, { splits: splitsOf(example) }).length > 0);
    if (moved.length === 0) refuse("That would change no example's splits.");
    const after = new Map(moved.map((example) => [example, splitsOf(example)]));
    const sizes = Object.entries(
      countBy(
        all.flatMap((example) => after.get(example) ?? example.splits),
        (split) => `"${split}"`,
      ),
    );
    const rows = [...after].map(([{ id, input, splits }, now]) => [
      exampleLink(dataset, id),
      showPart(input),
      splits.join(", "),
      now.join(", "),
    ]);
    const summary = sizes.map(([split, size]) => `${split} ${size}`).join(", ") || "none";
    return {
      title: `Change the splits of ${count(moved.length, "example")} in dataset "${dataset.name}"`,
      blocks: [
        { type: "fields", fields: [{ label: "Splits afterwards", after: summary }] },
        { type: "table", label: "Examples", columns: ["Example", "Input", "Before", "After"], rows },
      ],
      plan: {
        dataset,
        summary,
        edits: [...after].flatMap(([example, splits]) => editOf(example, { splits })),
        newSplits: await missingSplits(
          phoenix,
          [...after.values()].map((splits) => ({ splits })),
        ),
      },
    };
  },

  async apply({ dataset, edits, summary }, { phoenix }) {
    await moveExamples(phoenix, dataset, edits, "after");
    return {
      text: `The whole dataset now has, by split: ${summary}.`,
      links: [datasetLink(dataset)],
      receipt: undefined,
    };
  },

  async undo({ dataset, edits, newSplits }, _receipt, { phoenix }) {
    await moveExamples(phoenix, dataset, edits, "before");
    await dropUnusedSplits(phoenix, newSplits);
  },
});
