import { z } from "zod";
import type { ExperimentProgress } from "@/jobs/await-experiments";
import type { ClientTool, ToolContext } from "./tool";

const MAX_SECONDS = 86_400;

const inputSchema = z.object({
  experiments: z.array(z.string()).optional().describe("Ids"),
  scan: z.string().optional(),
  seconds: z.number().optional(),
});

export type WaitInput = z.infer<typeof inputSchema>;

export interface WaitDetails {
  /** When the wait ends at the latest, in milliseconds since the epoch. */
  until?: number;
  experiments: ExperimentProgress[];
}

async function sleep(ids: string[], until: number | undefined, context: ToolContext<WaitDetails>): Promise<string> {
  const report = await context.awaitExperiments(ids, until, (experiments) =>
    context.showDetails({ until, experiments }),
  );
  return report || "The time is up.";
}

export const wait: ClientTool<WaitInput, WaitDetails> = {
  description:
    "Sleeps at no cost: for seconds, or until experiments or a scan end, and returns the outcome. Never poll.",
  inputSchema,
  repeatable: true,
  async run({ experiments = [], scan, seconds }, context) {
    if (!seconds && !scan && experiments.length === 0)
      throw new Error("Give experiments to wait for, a scan, or seconds.");
    if (scan && experiments.length > 0) throw new Error("Wait for the scan and the experiments in separate calls.");
    if (seconds && (seconds < 0 || seconds > MAX_SECONDS)) throw new Error(`Give seconds from 1 to ${MAX_SECONDS}.`);
    if (scan) return context.awaitScan(scan, seconds);
    return sleep(experiments, seconds ? Date.now() + seconds * 1000 : undefined, context);
  },
  resume: ({ experiments, until }, context) =>
    sleep(
      experiments.map(({ id }) => id),
      until,
      context,
    ),
};
