import { maxBy, meanBy, uniq } from "es-toolkit";
import { PerchError } from "@/lib/problem";
import { FEWEST_TELLING_PAIRS } from "@/lib/statistics";
import { clip } from "@/lib/text";
import { count } from "@/lib/words";
import { type Run, replyOf } from "@/phoenix/experiments/runs";
import { describeExperiment, findExperiment, rounded } from "@/phoenix/experiments/summary";
import { parseCount } from "@/shell/arguments";
import { defineCommand, jsonLines, lines, UsageError } from "@/shell/command";
import { loadRuns, loadScales, lowerFlag, type Scale, scoreOf } from "./load";
import { compareScore, type Move, type Pair, pairRuns, type ScoreComparison, type Verdict } from "./pairing";

const EXAMPLES_SHOWN = 5;
const EXCERPT_LENGTH = 120;
const ERRORS = "(run errors)";

const VERDICTS: Record<Verdict, string> = {
  better: "B is better",
  worse: "B is worse",
  higher: "B is higher",
  lower: "B is lower",
  noise: "no clear difference: this could be noise",
  unsettled: "not settled: the runs that failed or were not scored could account for it",
};

interface Compared extends ScoreComparison {
  name: string;
  scale: Scale;
}

const excerpt = (value: unknown): string => clip(JSON.stringify(value) ?? "null", EXCERPT_LENGTH);
const signed = (value: number): string => `${value > 0 ? "+" : ""}${rounded(value)}`;

function measure(run: Run, name: string): number | undefined {
  return name === ERRORS ? Number(Boolean(run.error)) : scoreOf(run, name);
}

/** Of an example's repetitions, the one that shows the change best. */
function outcomeOf(runs: Run[], name: string, towards: number): string {
  const run = maxBy(
    runs.filter((candidate) => measure(candidate, name) !== undefined),
    (candidate) => Number(measure(candidate, name)) * towards,
  );
  return run?.error ? `error ${excerpt(run.error)}` : excerpt(run && replyOf(run));
}

function describeMoves(heading: string, moves: Move[], name: string, limit: number): string[] {
  const shown = moves.slice(0, limit).map(({ pair: [a, b], before, after }) => {
    const example = a[0]?.example;
    const outcomes = `A ${outcomeOf(a, name, before - after)} B ${outcomeOf(b, name, after - before)}`;
    return `  ${heading} ${rounded(before)} → ${rounded(after)} ${example?.id} ${excerpt(example?.revision.input)} ${outcomes}`;
  });
  return moves.length > limit ? [...shown, `  and ${moves.length - limit} more ${heading}`] : shown;
}

function describeScore(compared: Compared, paired: number, limit: number): string[] {
  const { name, scale, scored, better, worse, difference, verdict } = compared;
  const [up, down] = scale.sign === 0 ? ["higher", "lower"] : ["better", "worse"];
  const direction = scale.sign === 0 ? "no direction" : `${scale.sign > 0 ? "higher" : "lower"} is better`;
  const means = (["before", "after"] as const).map((side) => rounded(meanBy(scored, (move) => move[side])));
  const interval = Number.isFinite(difference.low)
    ? `95% CI ${signed(difference.low)} to ${signed(difference.high)}`
    : "no CI";
  const moved = better.length + worse.length;
  const isTooFew = moved < FEWEST_TELLING_PAIRS;
  const conclusion =
    moved === 0 ? "no example changed" : isTooFew ? "too few examples changed to tell from noise" : VERDICTS[verdict];
  const unscored = paired > scored.length ? `, ${paired - scored.length} not scored in both` : "";
  return [
    `${name} (${direction}${scale.isAssumed ? ", assumed" : ""}): ${means.join(" → ")}, ${signed(difference.value)} (${interval}): ${conclusion}.`,
    `  ${better.length} ${up}, ${worse.length} ${down}, ${scored.length - moved} the same${unscored}`,
    ...describeMoves(down, worse, name, limit),
    ...describeMoves(up, better, name, limit),
  ];
}

function toRow({ name, scored, better, worse, difference, verdict }: Compared): object {
  const ids = (moves: Move[]): unknown[] => moves.map(({ pair: [[run]] }) => run?.example.id);
  const [a, b] = (["before", "after"] as const).map((side) => meanBy(scored, (move) => move[side]));
  const { value, low, high } = difference;
  return {
    score: name,
    examples: scored.length,
    a,
    b,
    difference: value,
    low,
    high,
    verdict,
    better: ids(better),
    worse: ids(worse),
  };
}

/** For a score that cannot be subtracted: one of labels alone, or one that an experiment lacks. */
function describeUncompared(name: string, pairs: Pair[]): string {
  const labelsOf = (runs: Run[]): string[] =>
    uniq(
      runs.flatMap(({ annotations }) => annotations.flatMap((one) => (one.name === name && one.label) || [])),
    ).sort();
  const labelled = pairs.map((pair) => pair.map((runs) => labelsOf(runs).join("|"))).filter(([a, b]) => a && b);
  if (labelled.length === 0) return `${name}: not compared, since no example has it in both.`;
  return `${name}: labels without scores; ${labelled.filter(([a, b]) => a !== b).length} of ${labelled.length} changed.`;
}

export const compare = defineCommand({
  summary: "Pairs two experiments by example, and says of each score whether B differs from A by more than noise.",
  usage: "A B",
  flags: {
    lower: lowerFlag,
    limit: { value: "N", short: "n", help: `Examples shown each way (default ${EXAMPLES_SHOWN})` },
    json: { help: "A line for each score: {score, examples, a, b, difference, low, high, verdict, better, worse}" },
  },
  details: `With no arguments, the two that the page compares. Repetitions are averaged for each example.
Examples that only one has run, or whose input or reference was edited in between, are left out and counted.
A verdict is better, worse, noise or unsettled (failed runs could account for it); for a score with no direction, higher or lower.`,
  async run({ args, flags }, { phoenix, page, warn }) {
    const onPage = page?.objects.filter(({ type }) => type === "experiment").map(({ id }) => id) ?? [];
    const [first, second, extra] = args.length > 0 ? args : onPage;
    if (!first || !second || extra)
      throw new UsageError("give two experiments, by id or by name in quotes: the base first.");
    const limit = flags.limit === undefined ? EXAMPLES_SHOWN : parseCount("--limit", flags.limit);
    const [a, b] = await Promise.all([findExperiment(phoenix, first), findExperiment(phoenix, second)]);
    if (a.id === b.id) throw new UsageError(`both are "${a.name}". Give two different experiments.`);
    if (a.dataset.id !== b.dataset.id) {
      const problem = `they ran on different datasets, "${a.dataset.name}" and "${b.dataset.name}", so no examples pair up.`;
      throw new PerchError("invalid", `${problem} Run both on one.`);
    }

    const [runsOfA, runsOfB] = await Promise.all([loadRuns(phoenix, a), loadRuns(phoenix, b)]);
    const { pairs, onlyInA, onlyInB, edited } = pairRuns(runsOfA, runsOfB);
    const leftOut = [
      onlyInA > 0 && `${onlyInA} run only in A`,
      onlyInB > 0 && `${onlyInB} run only in B`,
      edited > 0 && `${edited} edited between the dataset's versions`,
    ].filter(Boolean);
    const coverage = `${count(pairs.length, "example")} paired${leftOut.length > 0 ? `; left out: ${leftOut.join(", ")}` : ""}.`;
    if (pairs.length === 0) throw new PerchError("invalid", `${coverage} Run both on the same examples.`);

    const runs = pairs.flat(2);
    const scales = await loadScales(phoenix, a.dataset, runs, flags.lower);
    if (runs.some(({ error }) => error)) scales.set(ERRORS, { sign: -1, isAssumed: false, best: 0, worst: 1 });
    const compared = [...scales].flatMap(([name, scale]): Compared[] => {
      const comparison = compareScore(pairs, (run) => measure(run, name), scale);
      return comparison ? [{ ...comparison, name, scale }] : [];
    });
    const names = uniq(runs.flatMap(({ annotations }) => annotations.map(({ name }) => name)));
    const notes = [
      coverage,
      ...names
        .filter((name) => !compared.some((one) => one.name === name))
        .map((name) => describeUncompared(name, pairs)),
      ...(names.length === 0 ? ["Neither has scores. Add an evaluator to the dataset, and run them again."] : []),
    ];
    if (flags.json) {
      if (leftOut.length > 0 || notes.length > 1) warn(notes.join(" "));
      return jsonLines(compared.map(toRow));
    }
    const [headOfA, headOfB] = [a, b].map((experiment) => describeExperiment(experiment).split("\n")[0]);
    return lines([
      `A ${headOfA}`,
      `B ${headOfB}`,
      ...notes,
      ...compared.flatMap((one) => describeScore(one, pairs.length, limit)),
    ]);
  },
});
