import { delay } from "es-toolkit";
import { z } from "zod";
import type { ApplyContext } from "@/changes/kind";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import { type Experiment, readExperiment } from "@/phoenix/experiments/summary";
import { nodesOf, readNode } from "@/phoenix/nodes";
import { subscribe } from "@/phoenix/subscription";

/** Phoenix's own limit. */
export const MAX_REPETITIONS = 30;

/** Phoenix's `ChatCompletionOverDatasetInput`. */
export interface StartInput extends Record<string, unknown> {
  datasetId: string;
  experimentMetadata: Record<string, unknown>;
}

const SUBSCRIPTION = `subscription($input: ChatCompletionOverDatasetInput!) { event: chatCompletionOverDataset(input: $input) {
  ... on ChatCompletionSubscriptionExperiment { experiment { id } } } }`;
const eventSchema = z.object({ event: z.object({ experiment: z.object({ id: z.string() }).optional() }) });

/** The key in an experiment's metadata by which a second attempt finds the first one's experiment. */
const MARK = "perch_change";

const POLL_MS = 200;
const MAX_POLLS = 150;
/** A job is marked as running just before it is loaded, and hanging up in between would leave it idle. */
const LOADING_MS = 3_000;

async function untilRunning(phoenix: PhoenixClient, id: string, signal: AbortSignal): Promise<void> {
  for (let polls = 0; polls < MAX_POLLS; polls++) {
    await delay(POLL_MS, { signal });
    if ((await readExperiment(phoenix, id)).job?.status !== "STOPPED") return delay(LOADING_MS, { signal });
  }
}

/** Phoenix starts the job only while the stream is open. Once started, it runs without it. */
async function launch(input: StartInput, { phoenix, changeId, checkpoint }: ApplyContext<string>): Promise<string> {
  const hangUp = new AbortController();
  const marked = { ...input, experimentMetadata: { ...input.experimentMetadata, [MARK]: changeId } };
  const events = subscribe(phoenix, eventSchema, SUBSCRIPTION, { input: marked }, hangUp.signal);
  const nextEvent = (): Promise<IteratorResult<z.infer<typeof eventSchema>, undefined>> =>
    events.next().catch((error: unknown) => {
      throw error instanceof PerchError ? error : cutOff(error);
    });
  try {
    const id = (await nextEvent()).value?.event.experiment?.id;
    if (!id) throw cutOff();
    await checkpoint(id);
    await Promise.race([nextEvent(), untilRunning(phoenix, id, hangUp.signal)]);
    return id;
  } finally {
    hangUp.abort();
  }
}

function cutOff(cause?: unknown): PerchError {
  return new PerchError("phoenix-unreachable", "The connection to Phoenix was lost as the experiment started.", {
    cause,
  });
}

async function findMarked(phoenix: PhoenixClient, datasetId: string, changeId: string): Promise<string | undefined> {
  const schema = z.object({ all: nodesOf(z.object({ id: z.string(), metadata: z.record(z.string(), z.unknown()) })) });
  const { all } = await readNode(
    phoenix,
    datasetId,
    "all: experiments(first: 1000) { edges { node { id metadata } } }",
    schema,
  );
  return all.find(({ metadata }) => metadata[MARK] === changeId)?.id;
}

/** Starts the change's one experiment, however many attempts that takes. */
export async function startExperiment(input: StartInput, context: ApplyContext<string>): Promise<Experiment> {
  const { phoenix, changeId, resuming, progress } = context;
  const earlier = resuming ? (progress ?? (await findMarked(phoenix, input.datasetId, changeId))) : undefined;
  const id = earlier ?? (await launch(input, context));
  const experiment = await readExperiment(phoenix, id);
  // One that is stopped after some runs did start, so somebody stopped it.
  if (experiment.job?.status !== "STOPPED" || experiment.runCount > 0) return experiment;
  await phoenix.graphql(z.unknown(), "mutation($id: ID!) { resumeExperiment(experimentId: $id) { __typename } }", {
    id,
  });
  return readExperiment(phoenix, id);
}
