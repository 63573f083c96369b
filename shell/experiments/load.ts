import { z } from "zod";
import { megabytes } from "@/lib/bytes";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import { OUTPUT_FIELDS, type Output, outputSchema, readAttached } from "@/phoenix/evaluators";
import { type Run, runPages } from "@/phoenix/experiments/runs";
import type { Experiment } from "@/phoenix/experiments/summary";
import { type Named, nodesOf } from "@/phoenix/nodes";
import { type Flag, UsageError } from "@/shell/command";
import { MAX_RESULT_BYTES } from "@/shell/limits";

const MAX_RUNS_BYTES = 4 * MAX_RESULT_BYTES;

export async function loadRuns(phoenix: PhoenixClient, experiment: Experiment, limit = Infinity): Promise<Run[]> {
  const runs: Run[] = [];
  let size = 0;
  for await (const page of runPages(phoenix, experiment)) {
    runs.push(...page);
    size += JSON.stringify(page).length;
    if (runs.length >= limit) break;
    if (size > MAX_RUNS_BYTES) {
      const problem = `the runs of "${experiment.name}" are over ${megabytes(MAX_RUNS_BYTES)}.`;
      throw new PerchError(
        "invalid",
        `${problem} Read some with: experiments runs --limit, or aggregate with phoenix-sql.`,
      );
    }
  }
  return runs;
}

export const lowerFlag = {
  value: "A,B",
  help: "Scores where lower is better, if no evaluator or annotation config says so",
} satisfies Flag;

/** How to read a score. */
export interface Scale {
  /** 1 where higher is better, -1 where lower is, 0 where neither. */
  sign: number;
  /** Nothing said which way is better. */
  isAssumed: boolean;
  best: number;
  worst: number;
}

const SIGNS = { MAXIMIZE: 1, MINIMIZE: -1, NONE: 0 };

function scaleOf(seen: number[], config: Output | undefined, isLower: boolean): Scale {
  const sign = isLower ? -1 : SIGNS[config?.direction ?? "MAXIMIZE"];
  const declared = [config?.lowerBound, config?.upperBound, ...(config?.values ?? []).map(({ score }) => score)];
  const isUnit = !config?.values && seen.every((score) => score >= 0 && score <= 1);
  const ends = declared.filter((score) => score != null);
  const possible = [...seen, ...(ends.length === 0 && isUnit ? [0, 1] : ends)];
  const [low, high] = [possible.reduce((a, b) => Math.min(a, b)), possible.reduce((a, b) => Math.max(a, b))];
  return { sign, isAssumed: !config && !isLower, best: sign < 0 ? low : high, worst: sign < 0 ? high : low };
}

/** Each numeric score of these runs, by name. A dataset's evaluator says which way is better, or else an annotation config. */
export async function loadScales(
  phoenix: PhoenixClient,
  dataset: Named,
  runs: Run[],
  lower = "",
): Promise<Map<string, Scale>> {
  const [attached, { configs }] = await Promise.all([
    readAttached(phoenix, dataset.id),
    phoenix.graphql(
      z.object({ configs: nodesOf(outputSchema) }),
      `{ configs: annotationConfigs(first: 10000) { edges { node { ${OUTPUT_FIELDS} } } } }`,
    ),
  ]);
  const own = attached.flatMap(({ outputs }) =>
    outputs.map((output) => (outputs.length > 1 ? { ...output, name: `${outputs[0]?.name}.${output.name}` } : output)),
  );
  const known = new Map([...configs, ...own].map((output) => [output.name, output]));
  const scored = runs.flatMap(({ annotations }) => annotations).filter(({ score }) => score !== null);
  const byName = Map.groupBy(scored, ({ name }) => name);
  const lowerNames = lower.split(",").flatMap((name) => name.trim() || []);
  const stray = lowerNames.find((name) => !byName.has(name));
  if (stray)
    throw new UsageError(`there is no score "${stray}". There are: ${[...byName.keys()].join(", ") || "none"}.`);
  return new Map(
    [...byName].map(([name, annotations]) => {
      const seen = annotations.map(({ score }) => Number(score));
      return [name, scaleOf(seen, known.get(name), lowerNames.includes(name))];
    }),
  );
}

export function scoreOf({ annotations }: Run, name: string): number | undefined {
  return annotations.find((annotation) => annotation.name === name && !annotation.error)?.score ?? undefined;
}
