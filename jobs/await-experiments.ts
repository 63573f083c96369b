import { delay, sumBy } from "es-toolkit";
import { type ProblemKind, toProblem } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import {
  describeExperiment,
  type Experiment,
  failedRuns,
  findExperiment,
  readExperiment,
} from "@/phoenix/experiments/summary";

interface Patience {
  /** With no new run or score for so long, the experiment is taken to be stuck. */
  stalledMs: number;
  /** A script gives no sign of its end: once its runs are in, its scores get so long to follow. */
  quietMs: number;
}

const PATIENCE: Patience = { stalledMs: 300_000, quietMs: 15_000 };
const FIRST_POLL_MS = 250;
const LAST_POLL_MS = 3_000;

/** Phoenix may be restarting, or the tab that carried the request reloading. */
const PASSING: ProblemKind[] = ["phoenix-unreachable", "disconnected"];

function scoresGiven({ scores }: Experiment): number {
  return sumBy(scores, ({ count }) => count);
}

function hasEnded(experiment: Experiment, isQuiet: boolean): boolean {
  const { job, runCount, expectedRunCount, scores } = experiment;
  if (job) return job.status !== "RUNNING";
  const isScored = scores.length > 0 && scores.every(({ count }) => count >= runCount - failedRuns(experiment));
  return runCount >= expectedRunCount && (isScored || isQuiet);
}

interface Watch<Progress> {
  signal: AbortSignal;
  /** When to stop waiting, in milliseconds since the epoch. */
  until?: number;
  onProgress(progress: Progress): void;
  patience?: Patience;
}

/** Resolves with how the experiment stands, once it has ended or got stuck, or the time is up. */
async function awaitOne(phoenix: PhoenixClient, start: Experiment, watch: Watch<Experiment>): Promise<string> {
  const { signal, until = Infinity, onProgress, patience = PATIENCE } = watch;
  let experiment = start;
  let movedAt = Date.now();
  let outage: unknown;
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(pause * 1.5, LAST_POLL_MS)) {
    const idleMs = Date.now() - movedAt;
    if (!outage && hasEnded(experiment, idleMs >= patience.quietMs)) {
      // Phoenix may have counted the scores just before the job ended.
      return describeExperiment(await readExperiment(phoenix, start.id));
    }
    const report = describeExperiment(experiment);
    if (idleMs >= patience.stalledMs || Date.now() >= until) {
      if (outage) throw outage;
      if (idleMs < patience.stalledMs) return `${report}\n  The time is up, and it has not ended.`;
      return `${report}\n  No progress for ${Math.round(idleMs / 1000)} s: it may be rate-limited or stuck. Tell the user.`;
    }

    await delay(Math.min(pause, until - Date.now()), { signal });
    try {
      const before = experiment;
      experiment = await readExperiment(phoenix, start.id);
      outage = undefined;
      if (experiment.runCount !== before.runCount || scoresGiven(experiment) !== scoresGiven(before)) {
        movedAt = Date.now();
        onProgress(experiment);
      }
    } catch (error) {
      if (!PASSING.includes(toProblem(error).kind)) throw error;
      outage = error;
    }
  }
}

export interface ExperimentProgress {
  id: string;
  name: string;
  runs: number;
  expectedRuns: number;
  scores: number;
}

function progressOf(experiment: Experiment): ExperimentProgress {
  const { id, name, runCount, expectedRunCount } = experiment;
  return { id, name, runs: runCount, expectedRuns: expectedRunCount, scores: scoresGiven(experiment) };
}

/** Waits for all of them side by side, and with none for the time alone. */
export async function awaitExperiments(
  phoenix: PhoenixClient,
  namesOrIds: string[],
  watch: Watch<ExperimentProgress[]>,
): Promise<string> {
  const experiments = await Promise.all(namesOrIds.map((nameOrId) => findExperiment(phoenix, nameOrId)));
  let progress = experiments.map(progressOf);
  watch.onProgress(progress);
  if (experiments.length === 0) await delay(Math.max(0, (watch.until ?? 0) - Date.now()), { signal: watch.signal });

  const ended = new AbortController();
  const signal = AbortSignal.any([watch.signal, ended.signal]);
  const reports = experiments.map((experiment, index) => {
    const onProgress = (moved: Experiment): void => {
      progress = progress.with(index, progressOf(moved));
      watch.onProgress(progress);
    };
    return awaitOne(phoenix, experiment, { ...watch, signal, onProgress });
  });
  return (await Promise.all(reports).finally(() => ended.abort())).join("\n");
}
