import { findSplit, readExamples } from "@/phoenix/datasets";
import { chooseDataset } from "@/shell/choose-dataset";
import { defineCommand, jsonLines } from "@/shell/command";

export default defineCommand({
  summary: "Prints every example of a dataset, oldest first, as JSON Lines.",
  usage: "[options] [DATASET]",
  flags: { split: { value: "NAME", help: "Only those in this split" } },
  details: `A dataset is given by its name or id. Without one, the page's is meant.
A row is {id, input, output, metadata}, which propose examples-edit and examples-remove take.`,
  async run({ args, flags }, context) {
    const dataset = await chooseDataset(context, args);
    const split = flags.split === undefined ? undefined : await findSplit(context.phoenix, dataset.id, flags.split);
    const all = await readExamples(context.phoenix, dataset.id);
    const examples = split ? all.filter(({ splits }) => splits.includes(split.name)) : all;
    if (examples.length === 0) context.warn(`"${dataset.name}" has none yet.`);
    return jsonLines(examples.map(({ id, input, output, metadata }) => ({ id, input, output, metadata })));
  },
});
