import { type Experiment, failedRuns, listExperiments, statusOf } from "@/phoenix/experiments/summary";
import { parseCount } from "@/shell/arguments";
import { chooseDataset } from "@/shell/choose-dataset";
import { type Command, defineCommand, jsonLines } from "@/shell/command";
import { compare } from "@/shell/experiments/compare";
import { runs } from "@/shell/experiments/runs";
import { script } from "@/shell/experiments/script";

const EXPERIMENTS_SHOWN = 20;

function toRow(experiment: Experiment): object {
  return {
    id: experiment.id,
    number: experiment.number,
    name: experiment.name,
    status: statusOf(experiment),
    created: experiment.createdAt,
    runs: experiment.runCount,
    expected_runs: experiment.expectedRunCount,
    errors: failedRuns(experiment),
    scores: Object.fromEntries(experiment.scores.map(({ name, mean }) => [name, mean])),
    latency_ms: experiment.averageRunLatencyMs && Math.round(experiment.averageRunLatencyMs),
    cost: experiment.costSummary.total.cost,
  };
}

const list = defineCommand({
  summary: "Prints a dataset's experiments with their mean scores, newest first, as JSON Lines.",
  usage: "[DATASET]",
  flags: { limit: { value: "N", short: "n", help: `At most so many (default ${EXPERIMENTS_SHOWN})` } },
  async run({ args, flags }, context) {
    const limit = flags.limit === undefined ? EXPERIMENTS_SHOWN : parseCount("--limit", flags.limit);
    const dataset = await chooseDataset(context, args);
    const found = await listExperiments(context.phoenix, dataset.id, limit + 1);
    if (found.length === 0) context.warn(`"${dataset.name}" has none yet.`);
    if (found.length > limit) context.warn(`these are the newest ${limit}. Raise --limit for more.`);
    return jsonLines(found.slice(0, limit).map(toRow));
  },
});

export default {
  summary: "Reads and compares experiments. To start one: propose experiment.",
  usage: "list|runs|compare|script ...",
  subcommands: { list, runs, compare, script },
  details: "An experiment is given by its id, or by a name that only it has. Without one, the page's is meant.",
} satisfies Command;
