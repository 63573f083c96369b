import { omit } from "es-toolkit";
import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { clipMiddle } from "@/lib/text";
import type { PageObject } from "@/page/context";
import type { PhoenixClient } from "@/phoenix/client";
import { isFields, stringAt, textOf } from "@/phoenix/transcript/values";
import { type Brief, fieldsSection } from "./shared";

/** Examples and runs in a list only show their shape. The shell reads the rest. */
const SAMPLE_LENGTH = 600;

/** Fields that hold the user's own JSON, which is shown as it is. */
const USER_JSON = new Set(["input", "output", "metadata", "pathMapping", "literalMapping", "parameters", "schema"]);

const SCORES = "scores: annotationSummaries { annotationName meanScore count errorCount }";
const VERSION = `id description modelProvider modelName templateFormat tags { name }
  messages: template {
    ... on PromptStringTemplate { template }
    ... on PromptChatTemplate { messages { role content {
      ... on TextContentPart { text { text } }
      ... on ToolCallContentPart { toolCall { toolCall { name arguments } } }
      ... on ToolResultContentPart { toolResult { result } } } } } }
  tools { tools { ... on PromptToolFunction { function { name description } } } }
  responseFormat { jsonSchema { name schema } }`;
const OUTPUTS = `outputConfigs {
  ... on CategoricalAnnotationConfig { name optimizationDirection values { label score } }
  ... on ContinuousAnnotationConfig { name optimizationDirection lowerBound upperBound } }`;
const EVALUATOR = `... on Evaluator { name kind description }
  ... on LLMEvaluator { judge: promptVersion { ${VERSION} } }
  ... on CodeEvaluator { language sourceCode }`;

/** What a first answer needs of each type. */
const SELECTIONS: Partial<Record<PageObject["type"], string>> = {
  dataset: `... on Dataset { name description metadata exampleCount experimentCount splits { id name } labels { name }
    evaluators: datasetEvaluators(first: 20) { edges { node { id name } } }
    firstExamples: examples(first: 3) { edges { node { id revision { input output metadata } } } }
    latestExperiments: experiments(first: 5) { edges { node { id name runCount errorRate ${SCORES} } } } }`,
  example: `... on DatasetExample { id revision { input output metadata } splits: datasetSplits { name }
    sourceSpan: span { spanId }
    latestRuns: experimentRuns(first: 5) { edges { node { experimentId output error traceId
      annotations { edges { node { name label score } } } } } } }`,
  experiment: `... on Experiment { id name description metadata createdAt repetitions projectName dataset { id name }
    runCount expectedRunCount errorRate averageRunLatencyMs costSummary { total { tokens cost } } job { status } ${SCORES}
    firstRuns: runs(first: 3) { edges { node { output error traceId example { id revision { input output } }
      annotations { edges { node { name label score } } } } } } }`,
  prompt: `... on Prompt { name description labels { name } versionTags { name promptVersionId }
    latestVersions: promptVersions(first: 5) { edges { node { id description createdAt } } }
    latest: version @skip(if: $hasVersion) { ${VERSION} } }`,
  "prompt-version": `... on PromptVersion { ${VERSION} }`,
  evaluator: `${EVALUATOR}
    ... on DatasetEvaluator { name description inputMapping { pathMapping literalMapping } ${OUTPUTS} evaluator { ${EVALUATOR} } }`,
};

/** `hasVersion` says that a prompt version is briefed too, which stands in for its prompt's latest. */
export async function briefObject(phoenix: PhoenixClient, object: PageObject, hasVersion: boolean): Promise<Brief> {
  const declarations = object.type === "prompt" ? "$id: ID!, $hasVersion: Boolean!" : "$id: ID!";
  const { node } = await phoenix.graphql(
    z.object({ node: z.record(z.string(), z.unknown()) }),
    `query Brief(${declarations}) { node(id: $id) { ${SELECTIONS[object.type]} } }`,
    { id: object.id, hasVersion },
  );
  if (Object.keys(node).length === 0) throw new PerchError("not-found", `That id is not of the type ${object.type}.`);
  const { latest, revision, ...fields } = node;
  const { id: latestVersionId, ...version } = isFields(latest) ? latest : {};
  const all = { ...(isFields(revision) && revision), ...fields, latestVersionId, ...omit(version, ["description"]) };
  const lean = Object.entries(all).map(([name, value]) => [
    name,
    unwrapped(value, name, /^(?:first|latest)/.test(name)),
  ]);
  const section = fieldsSection(object.type.replace("-", "_"), Object.fromEntries(lean));
  return { object, name: stringAt(node, "name"), sections: [section] };
}

/** Drops GraphQL's nulls, and its wrappers of one field such as `edges` and `node`. */
function unwrapped(value: unknown, name: string, isSample: boolean): unknown {
  if (USER_JSON.has(name) || name === "error") {
    const text = textOf(value);
    return isSample && text.length > SAMPLE_LENGTH ? clipMiddle(text, SAMPLE_LENGTH) : value;
  }
  if (typeof value === "number") return Number.isInteger(value) ? value : Number(value.toPrecision(4));
  if (Array.isArray(value)) return value.map((item) => unwrapped(item, name, isSample));
  if (!isFields(value)) return value;
  const entries = Object.entries(value).map(([key, item]): [string, unknown] => [key, unwrapped(item, key, isSample)]);
  if (entries.length === 1) return entries[0]?.[1];
  return Object.fromEntries(entries.filter(([, item]) => item !== null && !isEmpty(item)));
}

function isEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length === 0;
}
