import { isPlainObject, meanBy, omit, sumBy, uniq } from "es-toolkit";
import { get } from "es-toolkit/compat";
import { z } from "zod";
import { tokensOf } from "@/changes/experiments/cost";
import { outerTags, textsOf, variablesOf } from "@/changes/experiments/variables";
import { mapTexts, type PromptContent } from "@/changes/prompts/content";
import { refuse } from "@/changes/refuse";
import type { Mapping } from "@/phoenix/evaluators";

/** What an evaluator can see of a run. Until there is a run, there is no `output`. */
export interface RunContext {
  input: unknown;
  output?: unknown;
  reference?: unknown;
  metadata: unknown;
}

export const ROOTS = ["input", "output", "reference", "metadata"];

export const NO_MAPPING: Mapping = { pathMapping: {}, literalMapping: {} };

export const mappingFields = {
  inputs: z.record(z.string(), z.string().trim().min(1).nullable()).optional(),
  literals: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).nullable()).optional(),
};

export const MAPPING_HELP = `  inputs       {variable: path} into input, output, reference or metadata, which also work unmapped.
               A prompt's reply is output.messages[0].content. Merged; null removes one
  literals     {variable: a fixed value}`;

export function mergeMapping(base: Mapping, patch: z.infer<z.ZodObject<typeof mappingFields>>): Mapping {
  const { inputs = {}, literals = {} } = patch;
  const named = [...Object.keys(inputs), ...Object.keys(literals)];
  const merge = <Value>(old: Record<string, Value>, given: Record<string, Value | null>): Record<string, Value> => ({
    ...omit(old, named),
    ...Object.fromEntries(Object.entries(given).filter((entry): entry is [string, Value] => entry[1] !== null)),
  });
  return { pathMapping: merge(base.pathMapping, inputs), literalMapping: merge(base.literalMapping, literals) };
}

/** Phoenix makes text of `input` before it fills `{{input.question}}` in, which leaves a blank. So each gets a variable. */
export function mapDottedVariables(judge: PromptContent, mapping: Mapping): { judge: PromptContent; mapping: Mapping } {
  if (judge.templateFormat !== "MUSTACHE") return { judge, mapping };
  const tags = textsOf(judge).flatMap(outerTags);
  const sections = tags.filter((tag) => tag.opensSection).map(({ name }) => name.split(".")[0]);
  const pathMapping = { ...mapping.pathMapping };
  let { messages } = judge;
  for (const { tag, name } of tags) {
    const [root = "", ...rest] = name.split(".");
    const start = mapping.pathMapping[root] ?? ROOTS.find((known) => known === root);
    if (!start || rest.length === 0 || sections.includes(root)) continue;
    const variable = name.replace(/[^\p{L}\p{N}]+/gu, "_");
    pathMapping[variable] = start + rest.map(pathStep).join("");
    messages = mapTexts(messages, (text) => text.replaceAll(tag, `{{${variable}}}`));
  }
  return { judge: { ...judge, messages }, mapping: { ...mapping, pathMapping } };
}

function pathStep(key: string): string {
  if (/^\d+$/.test(key)) return `[${key}]`;
  return /^[a-z_]\w*(\[\d+\])*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

/** The part of a JSONPath before any wildcard or filter. */
function plainStart(path: string): string {
  return /^(?:\$\.?)?((?:\.?[\p{L}\p{N}_-]+|\[(?:\d+|"[^"]*"|'[^']*')\])*)/u.exec(path)?.[1] ?? "";
}

export function rootOf(path: string): string | undefined {
  return /\w+/.exec(plainStart(path))?.[0];
}

/** Where each of these variables is read from. Those with a fixed value are left out. */
export function pathsOf(variables: string[], { pathMapping, literalMapping }: Mapping): [string, string][] {
  return variables
    .filter((name) => !Object.hasOwn(literalMapping, name))
    .map((name) => [name, Object.hasOwn(pathMapping, name) ? String(pathMapping[name]) : name]);
}

/** Refuses inputs that would fail on every run. */
export function checkInputs(variables: string[], mapping: Mapping, samples: RunContext[]): void {
  for (const [name, path] of pathsOf(variables, mapping)) {
    const root = rootOf(path);
    if (root === undefined) continue;
    const isKnowable = samples.length > 0 && (root !== "output" || samples.some((sample) => "output" in sample));
    const isFound = samples.some((sample) => get(sample, plainStart(path)) !== undefined);
    if (ROOTS.includes(root) && (isFound || !isKnowable)) continue;
    const paths = samples.flatMap((sample) =>
      Object.entries(sample).flatMap(([start, value]) =>
        isPlainObject(value) ? Object.keys(value).map((key) => start + pathStep(key)) : [start],
      ),
    );
    const known = uniq([...paths, "output"])
      .slice(0, 30)
      .join(", ");
    refuse(
      `The input "${name}" would be read from ${path}, where there is nothing. Set "inputs": {"${name}": PATH}. There are: ${known}.`,
    );
  }
}

/** What the variables add to an average call of a judge. */
export function inputTokensOf(judge: PromptContent, mapping: Mapping, samples: RunContext[], outputTokens = 0): number {
  return sumBy(pathsOf(variablesOf(judge), mapping), ([, path]) =>
    meanBy(samples, (sample) =>
      rootOf(path) === "output" && !("output" in sample) ? outputTokens : tokensOf(get(sample, plainStart(path), "")),
    ),
  );
}
