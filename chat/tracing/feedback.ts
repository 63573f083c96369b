import { retry } from "es-toolkit";
import { z } from "zod";
import type { Rating } from "@/chat/types";
import { PerchError, toProblem } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";

/** Phoenix stores spans a moment after it has accepted them. */
const RETRIES = 60;
const RETRY_DELAY_MS = 500;

/** The name, labels and scores of the annotation config that Phoenix ships for feedback. */
const NAME = "user_feedback";
const RESULTS = { up: { label: "positive", score: 1 }, down: { label: "negative", score: 0 } };

const writtenSchema = z.object({ data: z.array(z.object({ id: z.string() })) });

const isMissing = (error: unknown): boolean => toProblem(error).kind === "not-found";

/** Replaces the trace's earlier rating, and resolves with the ids of what it wrote. */
export async function annotateTrace(phoenix: PhoenixClient, traceId: string, rating: Rating): Promise<string[]> {
  const annotation = { name: NAME, annotator_kind: "HUMAN", identifier: "perch-feedback", result: RESULTS[rating] };
  const request = { method: "POST", query: { sync: true }, body: { data: [{ trace_id: traceId, ...annotation }] } };
  const { data } = await retry(() => phoenix.rest(writtenSchema, "/v1/trace_annotations", request), {
    retries: RETRIES,
    delay: RETRY_DELAY_MS,
    shouldRetry: isMissing,
  }).catch((error: unknown) => {
    if (!isMissing(error)) throw error;
    throw new PerchError("not-found", "Phoenix has no trace of this answer: it did not arrive, or has been deleted.");
  });
  return data.map(({ id }) => id);
}

/** Writing the rating once more finds its id, whatever has become of it in Phoenix. */
export async function removeAnnotation(phoenix: PhoenixClient, traceId: string, rating: Rating): Promise<void> {
  await phoenix.graphql(
    z.unknown(),
    "mutation($ids: [ID!]!) { deleteTraceAnnotations(input: { annotationIds: $ids }) { __typename } }",
    { ids: await annotateTrace(phoenix, traceId, rating) },
  );
}
