import { diffSettings, type PreviewBlock } from "@/changes/preview";
import type { PromptContent } from "@/changes/prompts/content";
import { diffPrompts } from "@/changes/prompts/diff";
import { readContent } from "@/changes/prompts/stored";
import { refuse } from "@/changes/refuse";
import type { PhoenixClient } from "@/phoenix/client";
import type { AttachedEvaluator, Mapping, Output } from "@/phoenix/evaluators";
import type { Named } from "@/phoenix/nodes";

/** All that decides how a dataset's evaluator scores. A built-in one has neither `judge` nor `program`. */
export interface Definition {
  name: string;
  description: string | null;
  mapping: Mapping;
  outputs: Output[];
  judge?: PromptContent;
  program?: { code: string; language: "PYTHON" | "TYPESCRIPT"; sandbox: Named | null };
}

export async function definitionOf(
  phoenix: PhoenixClient,
  attached: Pick<AttachedEvaluator, "name" | "description" | "mapping" | "outputs" | "evaluator">,
): Promise<Definition> {
  const { name, description, mapping, outputs, evaluator } = attached;
  const shared = { name, description, mapping, outputs };
  if (evaluator.kind === "BUILTIN") return shared;
  if (evaluator.kind === "LLM") return { ...shared, judge: await readContent(phoenix, evaluator.promptVersion.id) };
  const { code, language, sandbox } = evaluator;
  return { ...shared, program: { code, language, sandbox } };
}

export function lookUpAttached(all: AttachedEvaluator[], nameOrId: string): AttachedEvaluator | undefined {
  return all.find(({ id, name }) => id === nameOrId || name === nameOrId.trim().toLowerCase());
}

export function pickAttached(all: AttachedEvaluator[], nameOrId: string, dataset: Named): AttachedEvaluator {
  const names = all.map(({ name }) => name).join(", ") || "none";
  return (
    lookUpAttached(all, nameOrId) ??
    refuse(`Dataset "${dataset.name}" has no evaluator "${nameOrId}". It has: ${names}.`)
  );
}

export function toOutputInputs(outputs: Output[]): object[] {
  return outputs.map(({ type, direction, ...config }) => ({
    [type.toLowerCase()]: { ...config, optimizationDirection: direction },
  }));
}

export function asksExplanation({ tools: [tool] }: PromptContent): boolean {
  return tool !== undefined && "function" in tool && "explanation" in Object(tool.function.parameters?.properties);
}

const DIRECTIONS = { MAXIMIZE: "higher is better", MINIMIZE: "lower is better", NONE: "neither way is better" };

function describeOutput({ values, lowerBound, upperBound, direction }: Output): string {
  const labels = values?.map(({ label, score }) => (score === null ? label : `${label} = ${score}`)).join(", ");
  return `${labels ?? `${lowerBound ?? "any"} to ${upperBound ?? "any"}`} (${DIRECTIONS[direction]})`;
}

function fieldsOf({ description, mapping, outputs, judge, program }: Definition): Record<string, string> {
  return Object.fromEntries([
    ...(description ? [["Description", description]] : []),
    ...outputs.map((output) => [`Score ${output.name}`, describeOutput(output)]),
    ...Object.entries(mapping.pathMapping).map(([name, path]) => [`Variable ${name}`, `from ${path}`]),
    ...Object.entries(mapping.literalMapping).map(([name, value]) => [
      `Variable ${name}`,
      `always ${JSON.stringify(value)}`,
    ]),
    ...(judge ? [["Explains its label", asksExplanation(judge) ? "yes" : "no"]] : []),
    ...(program ? [["Sandbox", `${program.sandbox?.name ?? "none"} (${program.language.toLowerCase()})`]] : []),
  ]);
}

/** What differs, or all of a new evaluator. `editable` says that the payload is the `evaluator` kind's. */
export function diffDefinitions(before: Definition | undefined, after: Definition, editable = false): PreviewBlock[] {
  // A judge's tools only restate its labels.
  const bare = (judge: PromptContent): PromptContent => ({ ...judge, tools: [], toolChoice: undefined });
  const [oldCode, code] = [before?.program?.code ?? "", after.program?.code ?? ""];
  const codeDiff = { label: "Code", before: oldCode, after: code, editAt: editable ? ["code"] : undefined };
  return [
    ...diffSettings(before && fieldsOf(before), fieldsOf(after)),
    ...(after.judge
      ? diffPrompts(before?.judge && bare(before.judge), bare(after.judge), editable ? [] : undefined)
      : []),
    ...(code === oldCode ? [] : [{ type: "diff" as const, ...codeDiff }]),
  ];
}
