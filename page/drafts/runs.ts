import { z } from "zod";
import type { RemotePage } from "@/page/remote-page";

const repetitionSchema = z.object({
  output: z.unknown().optional(),
  toolCalls: z.record(z.string(), z.unknown()).transform(Object.values),
  error: z.object({ title: z.string(), message: z.string().optional() }).nullish(),
  traceId: z.string().nullish(),
});

const runSchema = z.object({
  id: z.number(),
  isRunning: z.boolean(),
  experimentId: z.string().optional(),
  repetitions: z.array(repetitionSchema),
});

export type Run = z.infer<typeof runSchema>;

export const readRuns = (page: RemotePage): Promise<Run[]> => page.read(z.array(runSchema), "readRuns");

export const isIdle = (runs: Run[]): boolean => !runs.some(({ isRunning }) => isRunning);

/** What each instance's last run gave. */
export function runFields(runs: Run[]): Record<string, unknown> {
  const entries = runs.flatMap(({ id, isRunning, experimentId, repetitions }) => [
    [`instance ${id} is running`, isRunning || undefined],
    [`instance ${id} experiment`, experimentId],
    [
      `instance ${id} outputs`,
      repetitions
        .filter(({ output, toolCalls, error }) => output || error || toolCalls.length > 0)
        .map(({ output, toolCalls, error, traceId }) => ({
          output: output ?? undefined,
          toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
          error: error ? (error.message ?? error.title) : undefined,
          traceId: traceId ?? undefined,
        })),
    ],
  ]);
  return Object.fromEntries(entries);
}

const evaluatorsSchema = z.array(z.object({ id: z.string(), name: z.string(), isApplied: z.boolean() }));

/** The loaded dataset's evaluators, and which of them the next run applies. */
export const readEvaluators = (page: RemotePage): Promise<z.infer<typeof evaluatorsSchema>> =>
  page.read(evaluatorsSchema, "readEvaluators");
