import { z } from "zod";
import { defineChange } from "@/changes/kind";
import type { PreviewBlock } from "@/changes/preview";
import { diffPrompts } from "@/changes/prompts/diff";
import { describeModel } from "@/changes/prompts/model";
import { refuse } from "@/changes/refuse";
import { readUnchanged } from "@/page/drafts/check";
import { contentOf } from "@/page/drafts/content";
import { type LoadedDataset, readDataset } from "@/page/drafts/dataset";
import { type Playground, playgroundSchema } from "@/page/drafts/playground";
import { letterOf } from "@/page/drafts/revise-playground";
import { isIdle, readEvaluators, readRuns } from "@/page/drafts/runs";
import { RemotePage } from "@/page/remote-page";

export const runFields = {
  name: z.string().optional(),
  description: z.string().optional(),
  evaluators: z.array(z.string()).optional(),
};

/** By name or id. With none named, those that the page applies. */
async function pickEvaluators(
  page: RemotePage,
  { evaluators, name }: LoadedDataset,
  named: string[] | undefined,
): Promise<LoadedDataset["evaluators"]> {
  const wanted = named ?? (await readEvaluators(page)).filter(({ isApplied }) => isApplied).map(({ id }) => id);
  const known = evaluators.map((evaluator) => evaluator.name).join(", ") || "none";
  return wanted.map(
    (key) =>
      evaluators.find((evaluator) => evaluator.id === key || evaluator.name === key) ??
      refuse(`Dataset "${name}" has no evaluator "${key}". It has: ${known}.`),
  );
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
    const dataset = live.dataset && (await readDataset(phoenix, live.dataset));
    if (!dataset && named?.length) refuse("Evaluators need a dataset. Use load_dataset first.");
    if (dataset?.exampleCount === 0) refuse(`Dataset "${dataset.label}" has no examples.`);
    const evaluators = dataset ? await pickEvaluators(page, dataset, named) : [];
    const contents = live.instances.map((instance) => contentOf(instance, live.templateFormat));
    const calls = (dataset?.exampleCount ?? 1) * live.repetitions * contents.length;
    const judged = calls * evaluators.filter(({ evaluator }) => evaluator.kind === "LLM").length;
    const fields = [
      { label: "Model", after: contents.map(({ model }) => describeModel(model)).join(", ") },
      { label: "Dataset", after: dataset ? `${dataset.label}, ${dataset.exampleCount} examples` : "" },
      { label: "Evaluators", after: dataset ? evaluators.map(({ name }) => name).join(", ") || "none" : "" },
      { label: "Experiment", after: experiment.name ?? "", editAt: ["name"] },
      { label: "Description", after: experiment.description ?? "", editAt: ["description"] },
    ];
    return {
      title: dataset ? `Run the playground over "${dataset.label}"` : "Run the playground",
      blocks: [{ type: "fields", fields: fields.filter(({ after }) => after) }, ...showSent(live)],
      cost: `${calls + judged} model calls`,
      irreversible: "A run sends the prompt to the model's provider, and is paid for.",
      plan: { live, calls, evaluatorIds: evaluators.map(({ id }) => id), experiment: dataset ? experiment : undefined },
    };
  },

  async apply({ evaluatorIds, experiment }, { tab }) {
    const page = new RemotePage(tab);
    if (experiment) await page.call("selectEvaluators", { ids: evaluatorIds });
    await page.call("startRun", { experiment });
    return { text: "The run has started.", receipt: null };
  },
});
