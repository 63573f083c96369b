import { uniq } from "es-toolkit";
import { z } from "zod";
import { definitionOf, pickAttached } from "@/changes/evaluators/definition";
import { inputTokensOf } from "@/changes/evaluators/inputs";
import { describeCost, type Load, loadOf, TYPICAL_REPLY_TOKENS, tokensOf } from "@/changes/experiments/cost";
import { measureValues, sampleDataset } from "@/changes/experiments/sample";
import { variablesOf } from "@/changes/experiments/variables";
import { defineChange } from "@/changes/kind";
import type { PreviewBlock } from "@/changes/preview";
import type { PromptContent } from "@/changes/prompts/content";
import { diffPrompts } from "@/changes/prompts/diff";
import { describeModel } from "@/changes/prompts/model";
import { refuse } from "@/changes/refuse";
import { count } from "@/lib/words";
import { readUnchanged } from "@/page/drafts/check";
import { contentOf } from "@/page/drafts/content";
import { labelDataset } from "@/page/drafts/dataset";
import { type Playground, playgroundSchema } from "@/page/drafts/playground";
import { letterOf } from "@/page/drafts/revise-playground";
import { isIdle, readEvaluators, readRuns } from "@/page/drafts/runs";
import { RemotePage } from "@/page/remote-page";
import type { PhoenixClient } from "@/phoenix/client";
import { readAttached } from "@/phoenix/evaluators";
import type { Named } from "@/phoenix/nodes";

export const runFields = {
  name: z.string().optional(),
  description: z.string().optional(),
  evaluators: z.array(z.string()).optional(),
};

interface Workload {
  loads: Load[];
  evaluators: Named[];
  dataset?: { label: string; size: number };
}

/** Evaluators go by name or id. With none named, they are those that the page applies. */
async function measure(
  phoenix: PhoenixClient,
  page: RemotePage,
  live: Playground,
  named: string[] | undefined,
): Promise<Workload> {
  const { dataset, repetitions, variables } = live;
  const contents = live.instances.map((instance) => contentOf(instance, live.templateFormat));
  if (!dataset) {
    if (named?.length) refuse("Evaluators need a dataset. Use load_dataset first.");
    const valuesOf = (content: PromptContent): unknown => variablesOf(content).map((name) => variables[name]);
    return { loads: contents.map((one) => loadOf(one, repetitions, tokensOf(valuesOf(one)))), evaluators: [] };
  }
  const { id, splitIds } = dataset;
  const [label, { size, samples }, attached, listed] = await Promise.all([
    labelDataset(phoenix, dataset),
    sampleDataset(phoenix, id, splitIds.length > 0 ? splitIds : undefined),
    readAttached(phoenix, id),
    readEvaluators(page),
  ]);
  if (size === 0) refuse(`Dataset "${label}" has no examples.`);
  const evaluators =
    named?.map((name) => pickAttached(attached, name, { id, name: label })) ??
    attached.filter((evaluator) => listed.some((one) => one.id === evaluator.id && one.isApplied));
  const runs = size * repetitions;
  const loads = contents.map((content) => loadOf(content, runs, measureValues(content, dataset, samples)));
  for (const { judge, mapping } of await Promise.all(evaluators.map((one) => definitionOf(phoenix, one)))) {
    if (judge)
      loads.push(loadOf(judge, runs * contents.length, inputTokensOf(judge, mapping, samples, TYPICAL_REPLY_TOKENS)));
  }
  return { loads, evaluators, dataset: { label, size } };
}

/** All that the run sends, since bypass may have let an edit in unseen. */
function showSent(live: Playground): PreviewBlock[] {
  const prompts = live.instances.flatMap((instance) =>
    diffPrompts(undefined, contentOf(instance, live.templateFormat)).flatMap((block): PreviewBlock[] =>
      block.type === "diff"
        ? [{ type: "code", label: `${letterOf(live, instance.id)}: ${block.label}`, text: block.after }]
        : [],
    ),
  );
  const sent = JSON.stringify(live.instances);
  const variables = Object.entries(live.dataset ? {} : live.variables).filter(([name]) => sent.includes(name));
  return [
    ...prompts,
    ...variables.map(([name, text]) => ({ type: "code" as const, label: `Variable: ${name}`, text })),
  ];
}

export default defineChange({
  summary: "Runs the open playground",
  help: "Staged by the page's actions.",
  singleAttempt: true,
  schema: z.strictObject({ ...runFields, read: playgroundSchema }),

  async preview({ read, evaluators: named, ...experiment }, { phoenix, tab }) {
    const page = new RemotePage(tab);
    const live = await readUnchanged(page, read);
    if (!isIdle(await readRuns(page))) refuse("The playground is running already.");
    const { loads, evaluators, dataset } = await measure(phoenix, page, live, named);
    const fields = [
      { label: "Models", after: uniq(loads.map(({ model }) => describeModel(model))).join(", ") },
      { label: "Dataset", after: dataset ? `${dataset.label}, ${count(dataset.size, "example")}` : "" },
      { label: "Evaluators", after: dataset ? evaluators.map(({ name }) => name).join(", ") || "none" : "" },
      { label: "Experiment", after: experiment.name ?? "", editAt: ["name"] },
      { label: "Description", after: experiment.description ?? "", editAt: ["description"] },
    ];
    return {
      title: dataset ? `Run the playground over "${dataset.label}"` : "Run the playground",
      blocks: [{ type: "fields", fields: fields.filter(({ after }) => after) }, ...showSent(live)],
      cost: await describeCost(phoenix, loads),
      irreversible: "A run sends the prompt to the model's provider, and is paid for.",
      plan: { live, loads, evaluatorIds: evaluators.map(({ id }) => id), experiment: dataset ? experiment : undefined },
    };
  },

  async apply({ evaluatorIds, experiment }, { tab }) {
    const page = new RemotePage(tab);
    if (experiment) await page.call("selectEvaluators", { ids: evaluatorIds });
    await page.call("startRun", { experiment });
    return { text: "The run has started.", receipt: null };
  },
});
