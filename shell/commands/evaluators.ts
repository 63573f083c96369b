import { pickBy } from "es-toolkit";
import { type Definition, definitionOf } from "@/changes/evaluators/definition";
import { describeModel } from "@/changes/prompts/model";
import { readAttached } from "@/phoenix/evaluators";
import { align } from "@/shell/align/command";
import { chooseDataset } from "@/shell/choose-dataset";
import { type Command, defineCommand, jsonLines } from "@/shell/command";

/** By the names that `propose evaluator` gives these fields. */
function toRow({ name, description, mapping, outputs, judge, program }: Definition): object {
  const scores = outputs.map(({ name: score, values, lowerBound = null, upperBound = null, direction }) => ({
    ...(score !== name && { score }),
    ...(values
      ? { labels: Object.fromEntries(values.map(({ label, score }) => [label, score])) }
      : { range: [lowerBound, upperBound] }),
    direction: direction.toLowerCase(),
  }));
  const row = {
    name,
    kind: judge ? "judge" : program ? "code" : "built-in",
    description,
    ...(scores.length === 1 ? scores[0] : { scores }),
    inputs: mapping.pathMapping,
    literals: mapping.literalMapping,
    ...(judge && { model: describeModel(judge.model), parameters: judge.parameters, messages: judge.messages }),
    ...(program && { ...program, sandbox: program.sandbox?.name }),
  };
  return pickBy(row, (value) => value != null && Object.keys(value).length > 0);
}

const list = defineCommand({
  summary: "Prints a dataset's evaluators, each with its prompt or code, as JSON Lines.",
  usage: "[DATASET]",
  flags: {},
  async run({ args }, context) {
    const dataset = await chooseDataset(context, args);
    const attached = await readAttached(context.phoenix, dataset.id);
    if (attached.length === 0) context.warn(`"${dataset.name}" has none yet.`);
    return jsonLines(await Promise.all(attached.map(async (one) => toRow(await definitionOf(context.phoenix, one)))));
  },
});

export default {
  summary: "Reads evaluators, and checks a judge against people. To save one: propose evaluator.",
  usage: "list|align ...",
  subcommands: { list, align },
} satisfies Command;
