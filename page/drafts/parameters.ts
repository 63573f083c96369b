import { camelCase, isPlainObject, omitBy, snakeCase } from "es-toolkit";

type Parameters = Record<string, unknown>;

/** Phoenix's page keeps these in upper case. */
const CHOICES = ["display", "effort", "thinkingLevel", "reasoningEffort"];

function rename(parameters: Parameters, toName: (name: string) => string): Parameters {
  const entries = Object.entries(parameters).map(([name, value]) => {
    if (CHOICES.includes(name) && typeof value === "string") return [toName(name), value.toLowerCase()];
    return [toName(name), isPlainObject(value) && camelCase(name) !== "extraBody" ? rename(value, toName) : value];
  });
  return Object.fromEntries(entries);
}

/** From the page's names to the providers' own. */
export function fromPageParameters(parameters: Parameters): Parameters {
  // The page starts with penalties of zero, which it never sends.
  const sent = omitBy(parameters, (value, name) => value === 0 && String(name).endsWith("Penalty"));
  const { effort, ...rest } = rename(sent, snakeCase);
  return effort ? { ...rest, output_config: { effort } } : rest;
}

export function toPageParameters(provider: string, parameters: Parameters): Parameters {
  const { outputConfig, maxTokens, ...rest } = rename(parameters, camelCase);
  const limit = ["ANTHROPIC", "AWS"].includes(provider) ? "maxTokens" : "maxCompletionTokens";
  return { ...rest, ...(outputConfig as object), ...(maxTokens !== undefined && { [limit]: maxTokens }) };
}
