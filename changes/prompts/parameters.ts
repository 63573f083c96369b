import { camelCase, mapKeys, omitBy, snakeCase } from "es-toolkit";
import { z } from "zod";
import { refuse } from "@/changes/refuse";
import type { PromptContent, PromptModel } from "./content";

type Parameters = PromptContent["parameters"];

/** Anthropic takes no request without a limit. */
const ANTHROPIC_MAX_TOKENS = 4096;

const [number, whole, texts] = [z.number(), z.int(), z.array(z.string())];
const choice = (values: string): z.ZodType<string> =>
  z.enum(values.split(" ")).transform((value) => value.toUpperCase());
const camelKeys = (object: Parameters): Parameters => mapKeys(object, (_, key) => camelCase(key));
const settings = (shape: Record<string, z.ZodType>): z.ZodType<Parameters> =>
  z
    .strictObject(shape, {
      error: ({ code }) =>
        code === "unrecognized_keys" ? `It takes only ${Object.keys(shape).join(", ")}` : undefined,
    })
    .partial()
    .transform(camelKeys);

const display = choice("summarized omitted").optional();
const thinking = z
  .discriminatedUnion("type", [
    z.strictObject({ type: z.literal("disabled") }),
    z.strictObject({ type: z.literal("enabled"), budget_tokens: whole.min(1024), display }),
    z.strictObject({ type: z.literal("adaptive"), display }),
  ])
  .transform(({ type, ...rest }) => ({ [type]: camelKeys(rest) }));

const sampling = { temperature: number, top_p: number };
const penalties = { frequency_penalty: number, presence_penalty: number };
const extra = { extra_body: z.record(z.string(), z.json()) };

/** Each reads parameters as providers and Phoenix's REST API spell them, and gives them as its GraphQL API does. */
const FAMILIES = {
  openai: settings({
    ...sampling,
    ...penalties,
    ...extra,
    max_tokens: whole,
    max_completion_tokens: whole,
    seed: whole,
    stop: texts,
    reasoning_effort: choice("none minimal low medium high xhigh"),
  }),
  anthropic: settings({
    ...sampling,
    ...extra,
    max_tokens: whole,
    stop_sequences: texts,
    thinking,
    output_config: settings({ effort: choice("low medium high xhigh max") }),
  }),
  google: settings({
    ...sampling,
    ...penalties,
    max_output_tokens: whole,
    stop_sequences: texts,
    top_k: whole,
    thinking_config: settings({
      thinking_budget: whole,
      thinking_level: choice("minimal low medium high"),
      include_thoughts: z.boolean(),
    }),
  }),
  aws: settings({ ...sampling, max_tokens: whole, stop_sequences: texts }),
};

function familyOf({ modelProvider }: PromptModel): keyof typeof FAMILIES {
  return (["anthropic", "google", "aws"] as const).find((family) => family === modelProvider.toLowerCase()) ?? "openai";
}

/** Providers name these two differently, so they are renamed when the provider changes. */
function nameFor(model: PromptModel, name: string): string {
  const family = familyOf(model);
  if (/^stop(_sequences)?$/.test(name)) return family === "openai" ? "stop" : "stop_sequences";
  if (!/^max_(completion_|output_)?tokens$/.test(name)) return name;
  if (family === "google") return "max_output_tokens";
  return family === "openai" && name === "max_completion_tokens" ? name : "max_tokens";
}

export function mergeParameters(model: PromptModel, current: Parameters, patch: Parameters): Parameters {
  const renamed = (parameters: Parameters): Parameters =>
    mapKeys(parameters, (_, name) => nameFor(model, snakeCase(name)));
  const merged = omitBy({ ...renamed(current), ...renamed(patch) }, (value) => value === null);
  return familyOf(model) === "anthropic" ? { max_tokens: ANTHROPIC_MAX_TOKENS, ...merged } : merged;
}

export function toParametersInput(model: PromptModel, parameters: Parameters): object {
  const family = familyOf(model);
  const { data, error } = FAMILIES[family].safeParse(parameters);
  if (!error) return { [family]: data };
  return refuse(
    `The parameters ${JSON.stringify(parameters)} do not fit ${family}; null removes one.\n${z.prettifyError(error)}`,
  );
}
