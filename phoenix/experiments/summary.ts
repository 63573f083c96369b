import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { clip, oneLine } from "@/lib/text";
import type { PhoenixClient } from "@/phoenix/client";
import { findObjects } from "@/phoenix/find-objects";
import { namedSchema, nodesOf, nodeTypeOf, readNode } from "@/phoenix/nodes";

const FIELDS = `id name number: sequenceNumber createdAt repetitions metadata dataset { id name } datasetVersion { id }
  runCount expectedRunCount errorRate averageRunLatencyMs costSummary { total { cost } }
  scores: annotationSummaries { name: annotationName mean: meanScore count errorCount }
  job { status lastError { message } }`;

const experimentSchema = namedSchema.extend({
  number: z.number(),
  createdAt: z.string(),
  repetitions: z.number(),
  metadata: z.record(z.string(), z.unknown()),
  dataset: namedSchema,
  datasetVersion: z.object({ id: z.string() }),
  runCount: z.number(),
  expectedRunCount: z.number(),
  errorRate: z.number().nullable(),
  averageRunLatencyMs: z.number().nullable(),
  costSummary: z.object({ total: z.object({ cost: z.number().nullable() }) }),
  scores: z.array(
    z.object({ name: z.string(), mean: z.number().nullable(), count: z.number(), errorCount: z.number() }),
  ),
  /** An experiment that a script runs has none. */
  job: z
    .object({
      status: z.enum(["RUNNING", "COMPLETED", "STOPPED", "ERROR"]),
      lastError: z.object({ message: z.string() }).nullable(),
    })
    .nullable(),
});

export type Experiment = z.infer<typeof experimentSchema>;

const ERROR_EXCERPT_LENGTH = 200;

export function readExperiment(phoenix: PhoenixClient, id: string): Promise<Experiment> {
  return readNode(phoenix, id, FIELDS, experimentSchema);
}

/** Newest first. */
export async function listExperiments(phoenix: PhoenixClient, datasetId: string, limit: number): Promise<Experiment[]> {
  const fields = `all: experiments(first: ${limit}) { edges { node { ${FIELDS} } } }`;
  return (await readNode(phoenix, datasetId, fields, z.object({ all: nodesOf(experimentSchema) }))).all;
}

/** By its id, or by a name that only one has. */
export async function findExperiment(phoenix: PhoenixClient, nameOrId: string): Promise<Experiment> {
  const wanted = nameOrId.trim();
  if (nodeTypeOf(wanted) === "Experiment") return readExperiment(phoenix, wanted);
  const named = (await findObjects(phoenix, wanted)).filter(
    ({ type, name }) => type === "experiment" && name.toLowerCase() === wanted.toLowerCase(),
  );
  const [match, another] = named;
  if (!match) {
    throw new PerchError(
      "not-found",
      `No experiment "${wanted}" was found. For the ids, run: experiments list DATASET`,
    );
  }
  if (!another) return readExperiment(phoenix, match.id);
  const ids = named.map(({ id, within }) => `${id} (on ${within})`).join(", ");
  throw new PerchError("invalid", `Several experiments are named "${wanted}". Give an id: ${ids}.`);
}

export function experimentPath({ id, dataset }: Pick<Experiment, "id" | "dataset">): string {
  return `/datasets/${dataset.id}/compare?experimentId=${encodeURIComponent(id)}`;
}

export function failedRuns({ errorRate, runCount }: Experiment): number {
  return Math.round((errorRate ?? 0) * runCount);
}

export function statusOf({ job, runCount, expectedRunCount }: Experiment): string {
  return job?.status.toLowerCase() ?? (runCount >= expectedRunCount ? "completed" : "incomplete");
}

export function rounded(value: number): number {
  return Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2));
}

/** A line for the experiment, and one for each score. */
export function describeExperiment(experiment: Experiment): string {
  const { id, name, runCount, expectedRunCount, averageRunLatencyMs, costSummary, scores, job } = experiment;
  const failed = failedRuns(experiment);
  const facts = [
    statusOf(experiment),
    `${runCount} of ${expectedRunCount} runs`,
    failed > 0 && `${failed} failed`,
    averageRunLatencyMs !== null && `${Math.round(averageRunLatencyMs)} ms a run`,
    costSummary.total.cost && `$${rounded(costSummary.total.cost)}`,
  ];
  const scoreLines = scores.map(({ name, mean, count, errorCount }) => {
    const errors = errorCount > 0 ? `; the evaluator failed on ${errorCount}` : "";
    return `  ${name}: ${mean === null ? "no score" : `mean ${rounded(mean)}`} over ${count - errorCount} runs${errors}`;
  });
  return [
    `${JSON.stringify(name)} (${id}): ${facts.filter(Boolean).join(", ")}`,
    ...scoreLines,
    ...(job?.lastError ? [`  Last error: ${clip(oneLine(job.lastError.message), ERROR_EXCERPT_LENGTH)}`] : []),
  ].join("\n");
}
