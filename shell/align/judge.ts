import { Semaphore } from "es-toolkit";
import { z } from "zod";
import { type Definition, toOutputInputs } from "@/changes/evaluators/definition";
import type { PromptContent } from "@/changes/prompts/content";
import { toVersionInput } from "@/changes/prompts/version-input";
import { PerchError, toProblem } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import type { SettledCase } from "./split";

export type Judge = Definition & { judge: PromptContent };

export interface Judged extends SettledCase {
  /** The judge's label, unless it failed. */
  answer?: string;
  /** Its explanation, or its error. */
  reason: string;
}

const CONCURRENCY = 6;

const MUTATION = `mutation($input: EvaluatorPreviewsInput!) { previews: evaluatorPreviews(input: $input) {
  results { error annotation { label explanation } } } }`;
const replySchema = z.object({
  previews: z.object({
    results: z.array(
      z.object({
        error: z.string().nullable(),
        annotation: z.object({ label: z.string().nullable(), explanation: z.string().nullable() }).nullable(),
      }),
    ),
  }),
});

/** Phoenix runs the judge as it would in an experiment, and stores nothing. */
export async function runJudge(phoenix: PhoenixClient, definition: Judge, cases: SettledCase[]): Promise<Judged[]> {
  const { name, description, mapping, outputs, judge } = definition;
  const inlineLlmEvaluator = {
    name,
    description,
    promptVersion: toVersionInput(judge),
    outputConfigs: toOutputInputs(outputs),
  };
  const slots = new Semaphore(CONCURRENCY);
  const ask = async (one: SettledCase): Promise<Judged> => {
    await slots.acquire();
    try {
      const input = { previews: [{ evaluator: { inlineLlmEvaluator }, inputMapping: mapping, context: one.context }] };
      const [result] = (await phoenix.graphql(replySchema, MUTATION, { input })).previews.results;
      const answer = result?.error ? undefined : (result?.annotation?.label ?? undefined);
      return { ...one, answer, reason: result?.error ?? result?.annotation?.explanation ?? "" };
    } catch (error) {
      // The answers that were paid for are still worth reporting.
      return { ...one, reason: toProblem(error).message };
    } finally {
      slots.release();
    }
  };
  const first = await Promise.all(cases.slice(0, CONCURRENCY).map(ask));
  if (first.every(({ answer }) => answer === undefined)) {
    throw new PerchError(
      "phoenix-failed",
      `the judge failed on its first ${first.length} cases, so it was stopped: ${first[0]?.reason}`,
    );
  }
  return [...first, ...(await Promise.all(cases.slice(CONCURRENCY).map(ask)))];
}
