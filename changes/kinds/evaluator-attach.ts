import { z } from "zod";
import {
  asksExplanation,
  type Definition,
  definitionOf,
  diffDefinitions,
  lookUpAttached,
} from "@/changes/evaluators/definition";
import { checkInputs, MAPPING_HELP, mappingFields, mergeMapping, NO_MAPPING } from "@/changes/evaluators/inputs";
import { checkName, neededInputs, withAnswerTools } from "@/changes/evaluators/revise";
import { applyEvaluator, type EvaluatorPlan, undoEvaluator } from "@/changes/evaluators/write";
import { sampleDataset } from "@/changes/experiments/sample";
import { defineChange } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import { type Evaluator, listEvaluators, readAttached, readEvaluator } from "@/phoenix/evaluators";
import { findNamed } from "@/phoenix/nodes";

const NAMES_SHOWN = 25;

async function findEvaluator(phoenix: PhoenixClient, nameOrId: string): Promise<Evaluator> {
  const all = await listEvaluators(phoenix);
  const found = all.find(({ id, name }) => id === nameOrId || name === nameOrId.toLowerCase());
  const names = all.slice(0, NAMES_SHOWN).map(({ name }) => name);
  return readEvaluator(phoenix, found?.id ?? refuse(`There is no evaluator "${nameOrId}". Try: ${names.join(", ")}.`));
}

/** Its inputs and scores as a dataset has them, since the evaluator itself may hold none. */
async function defaultsOf(phoenix: PhoenixClient, evaluator: Evaluator): Promise<Definition> {
  const [use] = evaluator.kind === "BUILTIN" ? [] : evaluator.uses;
  const attached = use && lookUpAttached(await readAttached(phoenix, use.dataset.id), use.id);
  return definitionOf(phoenix, attached ?? { mapping: NO_MAPPING, ...evaluator, evaluator });
}

export default defineChange({
  summary: "Adds a built-in evaluator to a dataset, or one that another dataset has",
  help: `{"dataset", "evaluator", "name"?: what this dataset calls it and its score, …}. Code is shared; a judge is copied.
${MAPPING_HELP}
Built in: exact_match, levenshtein_distance and json_distance (expected, actual), contains (words, text), regex (pattern, text).
  propose evaluator-attach '{"dataset": "golden", "evaluator": "exact_match", "inputs": {"expected": "reference.answer", "actual": "output.messages[0].content"}, "literals": {"case_sensitive": false}}'`,
  schema: z.strictObject({
    dataset: z.string().trim().min(1),
    evaluator: z.string().trim().min(1),
    name: z.string().trim().min(1).optional(),
    ...mappingFields,
  }),

  async preview(payload, { phoenix }) {
    const [dataset, evaluator] = await Promise.all([
      findNamed(phoenix, "dataset", payload.dataset),
      findEvaluator(phoenix, payload.evaluator),
    ]);
    const [attached, { samples }, defaults] = await Promise.all([
      readAttached(phoenix, dataset.id),
      sampleDataset(phoenix, dataset.id),
      defaultsOf(phoenix, evaluator),
    ]);
    const { name = defaults.name } = payload;
    checkName(name);
    if (lookUpAttached(attached, name))
      refuse(
        `Dataset "${dataset.name}" has "${name}" already. Give another "name", or change it with: propose evaluator`,
      );

    // Phoenix names scores after the outputs, so two uses of one evaluator would overwrite each other's.
    const outputs = defaults.outputs.map((output, index) => (index === 0 ? { ...output, name } : output));
    const after: Definition = { ...defaults, name, outputs, mapping: mergeMapping(defaults.mapping, payload) };
    if (after.judge) after.judge = withAnswerTools(after.judge, after, asksExplanation(after.judge));
    const taken = Object.keys(evaluator.inputSchema?.properties ?? {});
    const stray = Object.keys({ ...payload.inputs, ...payload.literals }).find((input) => !taken.includes(input));
    if (stray && taken.length > 0) refuse(`"${evaluator.name}" has no input "${stray}". It has: ${taken.join(", ")}.`);
    checkInputs(neededInputs(after, evaluator.inputSchema?.required), after.mapping, samples);

    const isOnlyUse = evaluator.kind === "CODE" && evaluator.uses.length === 0;
    const plan: EvaluatorPlan = { dataset, after, existingId: evaluator.id };
    return {
      title: `${after.judge ? "Copy judge" : "Add evaluator"} "${evaluator.name}" to dataset "${dataset.name}"${name === evaluator.name ? "" : ` as "${name}"`}`,
      blocks: diffDefinitions(undefined, after),
      irreversible: isOnlyUse
        ? "No other dataset has this evaluator, so taking it off again would delete its code."
        : undefined,
      plan,
    };
  },

  apply: applyEvaluator,
  undo: undoEvaluator,
});
