import { meanBy, uniq } from "es-toolkit";
import { z } from "zod";
import { definitionOf, pickAttached } from "@/changes/evaluators/definition";
import { checkInputs, inputTokensOf } from "@/changes/evaluators/inputs";
import { neededInputs } from "@/changes/evaluators/revise";
import { checkKeys, describeCost, loadOf, TYPICAL_REPLY_TOKENS, tokensOf } from "@/changes/experiments/cost";
import { measureValues, sampleDataset } from "@/changes/experiments/sample";
import { MAX_REPETITIONS, type StartInput, startExperiment } from "@/changes/experiments/start";
import { type ApplyContext, defineChange } from "@/changes/kind";
import type { Cell } from "@/changes/preview";
import { PROMPT_FIELDS_HELP, type PromptContent, promptFields } from "@/changes/prompts/content";
import { diffPrompts } from "@/changes/prompts/diff";
import { describeModel } from "@/changes/prompts/model";
import { revisePrompt } from "@/changes/prompts/revise";
import { findPrompt, pickVersion, readContent, versionLink, versionSchema } from "@/changes/prompts/stored";
import { toVersionInput } from "@/changes/prompts/version-input";
import { refuse } from "@/changes/refuse";
import { toProblem } from "@/lib/problem";
import { count } from "@/lib/words";
import type { PhoenixClient } from "@/phoenix/client";
import { findSplit } from "@/phoenix/datasets";
import { readAttached } from "@/phoenix/evaluators";
import { experimentPath, statusOf } from "@/phoenix/experiments/summary";
import { findNamed } from "@/phoenix/nodes";

const schema = z.strictObject({
  dataset: z.string().trim().min(1),
  splits: z.array(z.string()).default([]),
  name: z.string().trim().min(1).optional(),
  description: z.string().optional(),
  prompt: z.string().trim().min(1).optional(),
  version: versionSchema.optional(),
  evaluators: z.array(z.string()).optional(),
  repetitions: z.int().min(1).max(MAX_REPETITIONS).default(1),
  variablesPath: z.string().trim().default("input"),
  messagesPath: z.string().trim().min(1).optional(),
  ...promptFields,
});

type Payload = z.infer<typeof schema>;

async function readSaved(
  phoenix: PhoenixClient,
  { prompt: name, version: wanted }: Payload,
): Promise<{ name: string; versionId: string; label: string; link: Cell; content: PromptContent } | undefined> {
  if (!name) return wanted === undefined ? undefined : refuse('"version" needs the name of a saved "prompt".');
  const prompt = await findPrompt(phoenix, name);
  const version = pickVersion(prompt, wanted);
  const label = `${prompt.name} v${version.number}`;
  const link = Object.assign(versionLink(prompt.id, version), { text: label });
  return { name: prompt.name, versionId: version.id, label, link, content: await readContent(phoenix, version.id) };
}

export default defineChange({
  summary: "Runs a prompt over a dataset on Phoenix's own keys, and scores it",
  help: `{"dataset", "name"?, "description"?, …}. It starts the run: then call the wait tool with its id.
  prompt          A saved prompt's name; version: a number or tag (default: the latest)
  evaluators      Names (default: all of the dataset's; [] for none)
  splits          Names (default: the whole dataset); repetitions: 1 to ${MAX_REPETITIONS}
  variablesPath   Where in an example the variables are (default "input"; "" for {{input.x}} and {{metadata.x}})
  messagesPath    A list of messages in the example's input to append, such as "messages"
These make a prompt, or vary the saved one for this run alone:
${PROMPT_FIELDS_HELP}
  propose experiment '{"dataset": "golden", "prompt": "triage"}'
  propose experiment '{"dataset": "golden", "prompt": "triage", "name": "terse", "edits": [{"old": "Classify", "new": "In one word, classify"}]}'`,
  schema,

  async preview(payload, { phoenix }) {
    const { repetitions } = payload;
    const [dataset, saved] = await Promise.all([
      findNamed(phoenix, "dataset", payload.dataset),
      readSaved(phoenix, payload),
    ]);
    const [content, splits, attached] = await Promise.all([
      revisePrompt(phoenix, payload, saved?.content),
      Promise.all(payload.splits.map((split) => findSplit(phoenix, dataset.id, split))),
      readAttached(phoenix, dataset.id),
    ]);
    const splitIds = splits.length > 0 ? uniq(splits.map(({ id }) => id)) : undefined;
    const { size, versionId, samples } = await sampleDataset(phoenix, dataset.id, splitIds);
    if (size === 0)
      refuse(`Dataset "${dataset.name}" has no examples${splitIds ? " in those splits" : ""}. Add some first.`);

    const runs = size * repetitions;
    const replyTokens = Math.max(
      TYPICAL_REPLY_TOKENS,
      meanBy(samples, ({ reference }) => tokensOf(reference)),
    );
    const loads = [loadOf(content, runs, measureValues(content, payload, samples), replyTokens)];
    const chosen = uniq(payload.evaluators?.map((name) => pickAttached(attached, name, dataset)) ?? attached);
    const definitions = await Promise.all(chosen.map((evaluator) => definitionOf(phoenix, evaluator)));
    for (const [index, definition] of definitions.entries()) {
      const { name, judge, mapping } = definition;
      try {
        checkInputs(neededInputs(definition, chosen[index]?.evaluator.inputSchema?.required), mapping, samples);
      } catch (error) {
        refuse(`Fix evaluator "${name}", or leave it out of "evaluators". ${toProblem(error).message}`);
      }
      if (judge) loads.push(loadOf(judge, runs, inputTokensOf(judge, mapping, samples, replyTokens)));
    }
    const [cost] = await Promise.all([describeCost(phoenix, loads), checkKeys(phoenix, loads)]);

    const differences = diffPrompts(saved?.content, content, []);
    const isVaried = differences.length > 0;
    const model = describeModel(content.model);
    const name = payload.name ?? (saved ? `${saved.label}${isVaried ? ", edited" : ""}` : model);
    const input: StartInput = {
      datasetId: dataset.id,
      datasetVersionId: versionId,
      splitIds,
      repetitions,
      promptVersion: toVersionInput(content),
      // An edited prompt must not pass for the saved version.
      ...(saved && !isVaried && { promptName: saved.name, promptVersionId: saved.versionId }),
      experimentName: name,
      experimentDescription: payload.description,
      experimentMetadata: {},
      evaluators: chosen.map(({ id, name, mapping }) => ({ id, name, inputMapping: mapping })),
      templateVariablesPath: payload.variablesPath,
      appendedMessagesPath: payload.messagesPath,
    };
    const scope = splits.length > 0 ? ` in ${splits.map((split) => split.name).join(", ")}` : "";
    const judged = definitions.map(({ name, judge }) => (judge ? `${name} (${describeModel(judge.model)})` : name));
    const fields = [
      { label: "Name", after: name, editAt: ["name"] },
      ...(payload.description ? [{ label: "Description", after: payload.description, editAt: ["description"] }] : []),
      { label: "Dataset", after: { text: dataset.name, path: `/datasets/${dataset.id}/examples` } },
      { label: "Runs", after: `${count(size, "example")}${scope} × ${count(repetitions, "repetition")}` },
      ...(saved
        ? [
            { label: isVaried ? "Varies prompt" : "Prompt", after: saved.link },
            { label: "Runs on", after: model },
          ]
        : []),
      ...(payload.messagesPath ? [{ label: "Appends", after: `input.${payload.messagesPath}` }] : []),
      { label: "Evaluators", after: judged.join(", ") || "none" },
    ];
    return {
      title: `Run experiment "${name}" on ${count(size, "example")} of "${dataset.name}"`,
      blocks: [{ type: "fields", fields }, ...differences],
      cost,
      irreversible: "What the model calls cost cannot be taken back.",
      // With the size and the evaluators, a run that would now cost or score otherwise is shown again.
      plan: { input, size, definitions },
    };
  },

  async apply({ input }, context: ApplyContext<string>) {
    const experiment = await startExperiment(input, context);
    const { id, name, expectedRunCount, job } = experiment;
    const next = job?.status === "ERROR" ? `Its error: ${job.lastError?.message}` : "Wait for it to get its scores.";
    return {
      text: `Experiment "${name}" (id ${id}), of ${count(expectedRunCount, "run")}: ${statusOf(experiment)}. ${next}`,
      links: [{ text: name, path: experimentPath(experiment) }],
      receipt: undefined,
    };
  },
});
