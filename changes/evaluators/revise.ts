import { pick, pickBy, uniqBy } from "es-toolkit";
import { z } from "zod";
import { variablesOf } from "@/changes/experiments/variables";
import { identifierSchema, type PromptContent, promptFields } from "@/changes/prompts/content";
import { revisePrompt } from "@/changes/prompts/revise";
import { toVersionInput } from "@/changes/prompts/version-input";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import type { Output } from "@/phoenix/evaluators";
import { asksExplanation, type Definition } from "./definition";
import { mapDottedVariables, mappingFields, mergeMapping, NO_MAPPING, ROOTS } from "./inputs";
import { chooseSandbox } from "./sandbox";

const upperCase = z.string().toUpperCase();

const judgeFields = {
  prompt: z.string().min(1).optional(),
  ...pick(promptFields, ["messages", "edits", "text", "model", "parameters", "templateFormat"]),
  explanation: z.boolean().optional(),
};

const programFields = {
  code: z.string().min(1).optional(),
  language: upperCase.pipe(z.enum(["PYTHON", "TYPESCRIPT"])).optional(),
  sandbox: z.string().optional(),
  range: z.tuple([z.number().nullable(), z.number().nullable()]).optional(),
};

/** A new evaluator, or how one differs from what is stored. */
export const evaluatorPatchSchema = z.strictObject({
  dataset: z.string().trim().min(1),
  name: z.string().trim().min(1),
  description: z.string().optional(),
  labels: z
    .record(z.string().trim().min(1), z.number().nullable(), 'Give each label its score: {"pass": 1, "fail": 0}')
    .refine((labels) => Object.keys(labels).length > 1, "Give at least two labels")
    .optional(),
  direction: upperCase.pipe(z.enum(["MAXIMIZE", "MINIMIZE", "NONE"])).optional(),
  ...mappingFields,
  ...judgeFields,
  ...programFields,
});

export type EvaluatorPatch = Omit<z.infer<typeof evaluatorPatchSchema>, "dataset">;

export function checkName(name: string): void {
  const { error } = identifierSchema.safeParse(name);
  if (error) refuse(`An evaluator cannot be named "${name}". ${error.issues[0]?.message}.`);
}

function reviseOutputs({ name, labels, range, direction }: EvaluatorPatch, base?: Output[]): Output[] {
  if (base && !labels && !range && !direction) return base;
  if (labels && range) refuse('Give "labels" or "range", not both.');
  if (base && base.length > 1) refuse(`"${name}" gives several scores, which only its form in Phoenix can edit.`);
  const old = base?.[0];
  const shared = {
    name: old?.name ?? name,
    description: old?.description ?? null,
    direction: direction ?? old?.direction ?? "MAXIMIZE",
  };
  if (range) return [{ ...shared, type: "CONTINUOUS", lowerBound: range[0], upperBound: range[1] }];
  if (!labels) {
    if (old) return [{ ...old, ...shared }];
    refuse('A new evaluator needs "labels", such as {"pass": 1, "fail": 0}, or for code a "range", such as [0, 1].');
  }
  const values = Object.entries(labels).map(([label, score]) => ({ label, score }));
  if (uniqBy(values, ({ label }) => label.toLowerCase()).length < values.length)
    refuse("Two labels differ only in letter case. Keep one.");
  return [{ ...shared, type: "CATEGORICAL", values }];
}

/** A judge answers by calling a tool, which Phoenix requires to mirror its score's name, labels and description. */
export function withAnswerTools(
  judge: PromptContent,
  { outputs, description }: Pick<Definition, "outputs" | "description">,
  explains: boolean,
): PromptContent {
  const tools = outputs.map(({ name, values = [] }) => {
    // Reasons come first, so that the label follows from them.
    const properties = {
      ...(explains && { explanation: { type: "string", description: "The evidence for the label, briefly" } }),
      label: { type: "string", enum: values.map(({ label }) => label), description: name },
    };
    const parameters = { type: "object", properties, required: Object.keys(properties) };
    return { function: { name, ...(description !== null && { description }), parameters } };
  });
  return { ...judge, tools, toolChoice: "required" };
}

async function reviseJudge(
  phoenix: PhoenixClient,
  { prompt, explanation, ...patch }: EvaluatorPatch,
  revised: Definition,
  base?: Definition,
): Promise<Definition> {
  if (prompt && patch.messages) refuse('Give "prompt" or "messages", not both.');
  const messages = prompt ? [{ role: "user" as const, content: prompt }] : patch.messages;
  const written = await revisePrompt(phoenix, { ...patch, messages }, base?.judge);
  const { judge, mapping } = mapDottedVariables(written, revised.mapping);
  if (variablesOf(judge).length === 0)
    refuse("The judge's prompt has no variable, so it would not see what it judges. Add {{output}}.");
  const keepsTools = base && !patch.labels && explanation === undefined && base.description === revised.description;
  const explains = explanation ?? (base?.judge ? asksExplanation(base.judge) : true);
  const complete = keepsTools ? judge : withAnswerTools(judge, revised, explains);
  // Refuses now what Phoenix would refuse later.
  toVersionInput(complete);
  return { ...revised, mapping, judge: complete };
}

/** Finds the common mistakes before the card. Phoenix parses the code, and refuses the rest on saving. */
function checkSignature(code: string): void {
  if (!/\bevaluate\b/.test(code)) refuse("The code must define a function named evaluate.");
  const list = /^(?:async )?def evaluate\(([^()#"']*)\)|function evaluate\(\s*\{([^{}/"']*)\}/m.exec(code);
  const parameters = (list?.[1] ?? list?.[2] ?? "").replace(/\[.*?\]+/gs, "").split(",");
  const stray = parameters.map((text) => /^\s*(\w+)/.exec(text)?.[1]).find((name) => name && !ROOTS.includes(name));
  if (stray) refuse(`evaluate() cannot take "${stray}", only ${ROOTS.join(", ")}. "inputs" can point those elsewhere.`);
}

async function reviseProgram(
  phoenix: PhoenixClient,
  patch: EvaluatorPatch,
  base: Definition["program"],
): Promise<Definition["program"]> {
  const code = patch.code ?? base?.code ?? refuse('A new code evaluator needs "code".');
  const language =
    patch.language ?? base?.language ?? (/^(async )?def evaluate\b/m.test(code) ? "PYTHON" : "TYPESCRIPT");
  checkSignature(code);
  if (base && language !== base.language) refuse("An evaluator's language cannot change. Make one under a new name.");
  const sandbox = (!patch.sandbox && base?.sandbox) || (await chooseSandbox(phoenix, language, patch.sandbox));
  return { code, language, sandbox };
}

/** The evaluator that a payload describes. What it leaves out stays as in `base`. */
export async function reviseDefinition(
  phoenix: PhoenixClient,
  patch: EvaluatorPatch,
  base?: Definition,
): Promise<Definition> {
  if (!base) checkName(patch.name);
  const isJudge = base ? base.judge !== undefined : patch.code === undefined;
  const isProgram = base ? base.program !== undefined : !isJudge;
  if (!base && isJudge && !patch.prompt && !patch.messages)
    refuse(`There is no evaluator "${patch.name}" yet. A new one needs a "prompt" and a "model", or "code".`);
  const unfit = { ...(!isJudge && judgeFields), ...(!isProgram && programFields) };
  const strays = Object.keys(pickBy(patch, (value, field) => value !== undefined && field in unfit));
  if (!isJudge && !isProgram && patch.labels) strays.push("labels");
  if (strays.length > 0) {
    const kind = isJudge ? "an LLM judge" : `a ${isProgram ? "code" : "built-in"} evaluator`;
    refuse(`"${patch.name}" is ${kind}, which takes no ${strays.join(" or ")}.`);
  }

  const revised: Definition = {
    name: base?.name ?? patch.name,
    description: (patch.description ?? base?.description) || null,
    mapping: mergeMapping(base?.mapping ?? NO_MAPPING, patch),
    outputs: reviseOutputs(patch, base?.outputs),
  };
  if (isJudge) return reviseJudge(phoenix, patch, revised, base);
  return isProgram ? { ...revised, program: await reviseProgram(phoenix, patch, base?.program) } : revised;
}

/** The variables that it cannot do without. Of code that is not stored yet, only the mapped ones are known. */
export function neededInputs({ judge, mapping }: Definition, declared: string[] = []): string[] {
  return judge ? variablesOf(judge) : [...new Set([...declared, ...Object.keys(mapping.pathMapping)])];
}
