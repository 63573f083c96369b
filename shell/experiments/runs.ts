import { orderBy, pickBy, sumBy } from "es-toolkit";
import { type Run, replyOf } from "@/phoenix/experiments/runs";
import { findExperiment } from "@/phoenix/experiments/summary";
import { parseCount } from "@/shell/arguments";
import { defineCommand, jsonLines, UsageError } from "@/shell/command";
import { loadRuns, loadScales, lowerFlag, type Scale, scoreOf } from "./load";

function toRow(run: Run): object {
  const { id, example, repetitionNumber, traceId, error, latencyMs, annotations } = run;
  const byName = (field: "score" | "label" | "explanation" | "error"): object | undefined => {
    const given = annotations.filter((annotation) => annotation[field] !== null);
    return given.length > 0
      ? Object.fromEntries(given.map((annotation) => [annotation.name, annotation[field]]))
      : undefined;
  };
  const { input, output: reference, metadata } = example.revision;
  const row = {
    run_id: id,
    example_id: example.id,
    repetition: repetitionNumber,
    input,
    output: replyOf(run),
    reference,
    metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
    scores: byName("score"),
    labels: byName("label"),
    explanations: byName("explanation"),
    error,
    evaluator_errors: byName("error"),
    latency_ms: Math.round(latencyMs),
    trace_id: traceId,
  };
  return pickBy(row, (value) => value != null);
}

/** How far a run falls short: up to 1 for each score, and more than any scores for an error. */
function shortfallOf(run: Run, scales: Map<string, Scale>): number {
  if (run.error) return scales.size + 1;
  const unscored = run.annotations.filter(({ error }) => error).length;
  const missed = sumBy([...scales], ([name, { sign, best, worst }]) => {
    const score = scoreOf(run, name) ?? best;
    return sign === 0 || score === best ? 0 : (best - score) / (best - worst);
  });
  return unscored + missed;
}

export const runs = defineCommand({
  summary: "Prints an experiment's runs as JSON Lines.",
  usage: "[EXPERIMENT] [--failures]",
  flags: {
    failures: { help: "Only runs with an error or a score short of its best, worst first" },
    lower: lowerFlag,
    limit: { value: "N", short: "n", help: "At most so many" },
  },
  details: `A line: {run_id, example_id, repetition, input, output, reference, metadata, scores, labels, explanations, error,
evaluator_errors, latency_ms, trace_id}, without the empty ones. A prompt's plain reply is shown as its text.
  experiments runs "triage v2" --failures -n 10 | jq -c '{input, output, explanations}'`,
  async run({ args: [given, extra], flags }, { phoenix, page, warn }) {
    const wanted = given ?? page?.objects.find(({ type }) => type === "experiment")?.id;
    if (!wanted || extra !== undefined) throw new UsageError("give one experiment, by its id or its name in quotes.");
    const limit = flags.limit === undefined ? Infinity : parseCount("--limit", flags.limit);
    const experiment = await findExperiment(phoenix, wanted);
    const { runCount, expectedRunCount } = experiment;
    if (runCount < expectedRunCount) warn(`only ${runCount} of its ${expectedRunCount} runs are there.`);
    let found = await loadRuns(phoenix, experiment, flags.failures ? Infinity : limit);
    if (flags.failures) {
      const scales = await loadScales(phoenix, experiment.dataset, found, flags.lower);
      const assumed = [...scales].filter(([, scale]) => scale.isAssumed).map(([name]) => name);
      if (assumed.length > 0) warn(`higher is taken as better for ${assumed.join(", ")}; see --lower.`);
      if (scales.size === 0) warn("it has no numeric scores, so only errors count as failures.");
      const ranked = found.map((run) => ({ run, shortfall: shortfallOf(run, scales) }));
      found = orderBy(ranked, ["shortfall"], ["desc"]).flatMap(({ run, shortfall }) => (shortfall > 0 ? [run] : []));
      if (found.length > limit) warn(`these are the worst ${limit} of ${found.length} failures.`);
    }
    return jsonLines(found.slice(0, limit).map(toRow));
  },
});
