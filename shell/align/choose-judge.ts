import { z } from "zod";
import { definitionOf, lookUpAttached, pickAttached } from "@/changes/evaluators/definition";
import { evaluatorPatchSchema, reviseDefinition } from "@/changes/evaluators/revise";
import { readAttached } from "@/phoenix/evaluators";
import type { Named } from "@/phoenix/nodes";
import { parseJsonObject } from "@/shell/arguments";
import { chooseDataset } from "@/shell/choose-dataset";
import { type CommandContext, UsageError } from "@/shell/command";
import type { Flags } from "./flags";
import type { Judge } from "./judge";

export async function chooseJudge(
  name: string | undefined,
  flags: Flags,
  context: CommandContext,
): Promise<{ judge: Judge; dataset?: Named }> {
  const { phoenix, page, readText } = context;
  if (!name && flags.draft === undefined) throw new UsageError("name a judge, or give a --draft.");
  const text =
    flags.draft === undefined || flags.draft.trim().startsWith("{") ? flags.draft : await readText(flags.draft);
  const draft = evaluatorPatchSchema
    .partial({ dataset: true })
    .safeParse({ name: name ?? "draft", ...parseJsonObject("the draft", text ?? "{}") });
  if (draft.error)
    throw new UsageError(`the draft does not fit \`propose evaluator\`:\n${z.prettifyError(draft.error)}`);

  const given = flags.dataset ?? draft.data.dataset;
  const needsDataset = name || given || page?.objects.some(({ type }) => type === "dataset");
  const dataset = needsDataset ? await chooseDataset(context, [given]) : undefined;
  const attached = dataset ? await readAttached(phoenix, dataset.id) : [];
  const saved = name && dataset ? pickAttached(attached, name, dataset) : lookUpAttached(attached, draft.data.name);
  const base = saved && (await definitionOf(phoenix, saved));
  const { judge, ...rest } = base && text === undefined ? base : await reviseDefinition(phoenix, draft.data, base);
  if (!judge || rest.outputs.length !== 1) throw new UsageError(`"${rest.name}" is not an LLM judge with one score.`);
  return { judge: { ...rest, judge }, dataset };
}
