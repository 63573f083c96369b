import type { ApplyContext, ChangeContext, Outcome } from "@/changes/kind";
import { toVersionInput } from "@/changes/prompts/version-input";
import { refuse } from "@/changes/refuse";
import { isSameJson } from "@/lib/same-json";
import type { PhoenixClient } from "@/phoenix/client";
import { type AttachedEvaluator, listEvaluators, readAttached } from "@/phoenix/evaluators";
import { mutate, type Named } from "@/phoenix/nodes";
import {
  type Definition,
  definitionOf,
  diffDefinitions,
  lookUpAttached,
  pickAttached,
  toOutputInputs,
} from "./definition";

export interface EvaluatorPlan {
  dataset: Named;
  after: Definition;
  /** For an update. */
  before?: Definition;
  /** The built-in or code evaluator to attach. */
  existingId?: string;
  /** The name to store new code under. Unlike a dataset's names for its evaluators, it is unique in all of Phoenix. */
  storedName?: string;
}

export interface EvaluatorReceipt {
  id: string;
  /** As it was read back. */
  written: Definition;
}

type Context = ApplyContext<"begun">;

function sharedInput({ name, description, mapping, outputs }: Definition): object {
  return { name, description, inputMapping: mapping, outputConfigs: toOutputInputs(outputs) };
}

async function storeProgram({ after, storedName }: EvaluatorPlan, context: Context): Promise<string | undefined> {
  const { phoenix, resuming, checkpoint } = context;
  const lookUp = async (): Promise<string | undefined> =>
    (await listEvaluators(phoenix)).find(({ name }) => name === storedName)?.id;
  const stored = resuming ? await lookUp() : undefined;
  if (stored) return stored;
  await mutate(phoenix, "createCodeEvaluator", "CreateCodeEvaluatorInput", {
    ...sharedInput(after),
    name: storedName,
    sourceCode: after.program?.code,
    language: after.program?.language,
    sandboxConfigId: after.program?.sandbox?.id,
  });
  await checkpoint("begun");
  return lookUp();
}

async function create(plan: EvaluatorPlan, context: Context): Promise<void> {
  const { dataset, after, existingId } = plan;
  const input = { ...sharedInput(after), datasetId: dataset.id };
  if (after.judge) {
    const promptVersion = toVersionInput(after.judge);
    return mutate(context.phoenix, "createDatasetLlmEvaluator", "CreateDatasetLLMEvaluatorInput", {
      ...input,
      promptVersion,
    });
  }
  const evaluatorId = existingId ?? (await storeProgram(plan, context));
  const type = `Dataset${after.program ? "Code" : "Builtin"}Evaluator`;
  return mutate(context.phoenix, `create${type}`, `Create${type}Input`, { ...input, evaluatorId });
}

/** Each write sets a state, so a second attempt adds nothing. */
async function update(
  phoenix: PhoenixClient,
  dataset: Named,
  { id, evaluator }: AttachedEvaluator,
  to: Definition,
  afterWrite?: () => Promise<void>,
): Promise<void> {
  const input = { ...sharedInput(to), datasetEvaluatorId: id };
  if (evaluator.kind === "LLM" && to.judge) {
    return mutate(phoenix, "updateDatasetLlmEvaluator", "UpdateDatasetLLMEvaluatorInput", {
      ...input,
      datasetId: dataset.id,
      promptVersionId: evaluator.promptVersion.id,
      promptVersion: toVersionInput(to.judge),
    });
  }
  if (evaluator.kind === "CODE" && to.program) {
    const { code, sandbox } = to.program;
    if (code !== evaluator.code) {
      const version = { codeEvaluatorId: evaluator.id, sourceCode: code };
      await mutate(phoenix, "createCodeEvaluatorVersion", "CreateCodeEvaluatorVersionInput", version);
      await afterWrite?.();
    }
    if (sandbox?.id !== evaluator.sandbox?.id) {
      const patch = { id: evaluator.id, sandboxConfigId: sandbox?.id ?? null };
      await mutate(phoenix, "patchCodeEvaluator", "PatchCodeEvaluatorInput", patch);
      await afterWrite?.();
    }
  }
  const type = `Dataset${to.program ? "Code" : "Builtin"}Evaluator`;
  return mutate(phoenix, `update${type}`, `Update${type}Input`, input);
}

/** Whether each part of `now` is as in one of these. A write that was cut off leaves a mix. */
function isMixOf(now: Definition, ...known: Definition[]): boolean {
  const parts = ({ judge, program, ...rest }: Definition): unknown[] => [rest, judge, program?.code, program?.sandbox];
  return parts(now).every((part, index) => known.some((other) => isSameJson(parts(other)[index], part)));
}

export async function applyEvaluator(
  plan: EvaluatorPlan,
  context: Context,
): Promise<Outcome & { receipt: EvaluatorReceipt }> {
  const { dataset, after, before } = plan;
  const { phoenix, checkpoint } = context;
  const all = await readAttached(phoenix, dataset.id);
  const found = before ? pickAttached(all, after.name, dataset) : lookUpAttached(all, after.name);
  if (!found) {
    await create(plan, context);
  } else {
    const now = await definitionOf(phoenix, found);
    if (diffDefinitions(now, after).length > 0) {
      if (!before || !isMixOf(now, before, { ...before, program: after.program }))
        refuse(`Somebody else has saved "${after.name}" meanwhile.`);
      await update(phoenix, dataset, found, after, () => checkpoint("begun"));
    }
  }
  await checkpoint("begun");

  const saved = pickAttached(await readAttached(phoenix, dataset.id), after.name, dataset);
  return {
    text: `Dataset "${dataset.name}" has evaluator "${saved.name}" (id ${saved.id}).`,
    links: [{ text: saved.name, path: `/datasets/${dataset.id}/evaluators/${saved.id}` }],
    receipt: { id: saved.id, written: await definitionOf(phoenix, saved) },
  };
}

export async function undoEvaluator(
  { dataset, before, existingId }: EvaluatorPlan,
  { id, written }: EvaluatorReceipt,
  { phoenix }: ChangeContext,
): Promise<void> {
  const { name } = written;
  const found = lookUpAttached(await readAttached(phoenix, dataset.id), id);
  if (!found) return before && refuse(`Evaluator "${name}" has been deleted since.`);
  const now = await definitionOf(phoenix, found);
  if (before && isSameJson(now, before)) return;
  const isOurs = before?.program
    ? isMixOf(now, written, { ...written, program: before.program })
    : isSameJson(now, written);
  if (!isOurs) refuse(`Evaluator "${name}" has been edited since.`);
  if (before) return update(phoenix, dataset, found, before);

  const { evaluator, project } = found;
  if (project.hasTraces) refuse(`Evaluator "${name}" has run since, and removing it would delete its traces.`);
  if (existingId && evaluator.kind === "CODE" && evaluator.uses.length === 1)
    refuse(`No other dataset has "${evaluator.name}" now, so Phoenix would delete its code.`);
  // A prompt that has gained versions or tags holds somebody's work.
  const deleteAssociatedPrompt =
    evaluator.kind === "LLM" && evaluator.prompt.versionCount === 1 && evaluator.prompt.versionTags.length <= 1;
  await mutate(phoenix, "deleteDatasetEvaluators", "DeleteDatasetEvaluatorsInput", {
    datasetEvaluatorIds: [id],
    deleteAssociatedPrompt,
  });
}
