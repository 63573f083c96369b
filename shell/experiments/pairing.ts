import { isEqual, mean, partition, sortBy } from "es-toolkit";
import { type PairedDifference, pairedDifference } from "@/lib/statistics";
import type { Run } from "@/phoenix/experiments/runs";
import type { Scale } from "./load";

/** One example's runs in each experiment. Its repetitions are averaged, since they are not independent evidence. */
export type Pair = readonly [a: Run[], b: Run[]];

export interface Pairing {
  pairs: Pair[];
  /** How many examples were left out, and why. */
  onlyInA: number;
  onlyInB: number;
  edited: number;
}

export function pairRuns(a: Run[], b: Run[]): Pairing {
  const byExample = (runs: Run[]): Map<string, Run[]> => Map.groupBy(runs, ({ example }) => example.id);
  const [inA, inB] = [byExample(a), byExample(b)];
  const shared = [...inA].flatMap(([id, runs]): Pair[] => {
    const others = inB.get(id);
    return others ? [[runs, others]] : [];
  });
  const task = ([run]: Run[]): unknown => [run?.example.revision.input, run?.example.revision.output];
  const [pairs, edited] = partition(shared, ([first, second]) => isEqual(task(first), task(second)));
  return { pairs, onlyInA: inA.size - shared.length, onlyInB: inB.size - shared.length, edited: edited.length };
}

export interface Move {
  pair: Pair;
  before: number;
  after: number;
}

export type Verdict = "better" | "worse" | "higher" | "lower" | "noise" | "unsettled";

export interface ScoreComparison {
  /** The examples that both experiments have this score for. */
  scored: Move[];
  /** Largest change first. Where neither way is better, `better` holds the rises. */
  better: Move[];
  worse: Move[];
  difference: PairedDifference;
  /** `unsettled`: it would be a difference, but not if the leader's unscored runs were as bad as can be. */
  verdict: Verdict;
}

/** Means of the same repetitions in another order can differ in their last digits. */
const settled = (value: number): number => Number(value.toPrecision(12));

function movesOf(pairs: Pair[], scoreOf: (run: Run, side: number) => number | undefined): Move[] {
  return pairs.flatMap((pair) => {
    const [before = [], after = []] = pair.map((runs, side) => runs.flatMap((run) => scoreOf(run, side) ?? []));
    if (before.length === 0 || after.length === 0) return [];
    return [{ pair, before: settled(mean(before)), after: settled(mean(after)) }];
  });
}

function differenceOf(moves: Move[]): PairedDifference {
  return pairedDifference(moves.map(({ before, after }) => [before, after]));
}

/** Undefined where no example has the score in both. */
export function compareScore(
  pairs: Pair[],
  scoreOf: (run: Run) => number | undefined,
  { sign, worst }: Pick<Scale, "sign" | "worst">,
): ScoreComparison | undefined {
  const scored = movesOf(pairs, scoreOf);
  if (scored.length === 0) return undefined;
  const difference = differenceOf(scored);
  const gain = ({ before, after }: Move): number => (after - before) * (sign || 1);
  const ranked = sortBy(scored, [(move) => -Math.abs(gain(move))]);

  const judge = (): Verdict => {
    if (!difference.significant) return "noise";
    if (sign === 0) return difference.value > 0 ? "higher" : "lower";
    // Failing on the hard examples must not look like a gain.
    const leader = Number(difference.value * sign > 0);
    const harsh = differenceOf(movesOf(pairs, (run, side) => scoreOf(run) ?? (side === leader ? worst : undefined)));
    if (!harsh.significant || harsh.value * difference.value < 0) return "unsettled";
    return leader === 1 ? "better" : "worse";
  };
  return {
    scored,
    better: ranked.filter((move) => gain(move) > 0),
    worse: ranked.filter((move) => gain(move) < 0),
    difference,
    verdict: judge(),
  };
}
