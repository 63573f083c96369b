import { mean, sum, sumBy } from "es-toolkit";

/** An estimate with its 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const CONFIDENCE = 0.95;
const Z = 1.959963984540054;

/** A share of `total`, with Wilson's score interval. With no trials, it could be anything. */
export function wilsonInterval(successes: number, total: number): Estimate {
  if (total === 0) return { value: 0, low: 0, high: 1 };
  const centre = successes + Z ** 2 / 2;
  const spread = Z * Math.sqrt((successes * (total - successes)) / total + Z ** 2 / 4);
  const scale = total + Z ** 2;
  return {
    value: successes / total,
    low: successes === 0 ? 0 : (centre - spread) / scale,
    high: successes === total ? 1 : (centre + spread) / scale,
  };
}

/** P(|T| < √df · tan(angle)) for Student's T: a finite series when `df` is whole. */
function studentCoverage(angle: number, df: number): number {
  const isOdd = df % 2 === 1;
  const cosine = Math.cos(angle);
  let series = 0;
  for (let power = df % 2, term = isOdd ? cosine : 1; power <= df - 2; power += 2) {
    series += term;
    term *= (cosine ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}

function studentQuantile(df: number): number {
  let [low, high] = [0, Math.PI / 2];
  while (high - low > 1e-13) {
    const middle = (low + high) / 2;
    if (studentCoverage(middle, df) < CONFIDENCE) low = middle;
    else high = middle;
  }
  return Math.sqrt(df) * Math.tan(low);
}

/** With fewer pairs that differ, even all of them going one way is a run of luck more often than 1 time in 20. */
export const FEWEST_TELLING_PAIRS = 6;

export interface PairedDifference extends Estimate {
  /** The interval leaves out zero, and enough pairs differ for that to be trusted. */
  significant: boolean;
}

/**
 * The mean of `after - before`. Scores of 0 and 1 get Agresti and Min's interval, which keeps a width where no pair
 * differs, and others Student's. One pair of those gives no bounds.
 */
export function pairedDifference(pairs: readonly (readonly [before: number, after: number])[]): PairedDifference {
  const differences = pairs.map(([before, after]) => after - before);
  const value = mean(differences);
  const size = pairs.length;
  const differing = differences.filter((difference) => difference !== 0).length;
  let [low, high] = [-Infinity, Infinity];
  if (pairs.every((pair) => pair.every((score) => score === 0 || score === 1))) {
    const centre = sum(differences) / (size + 2);
    const spread = (Z * Math.sqrt(differing + 1 - centre ** 2 * (size + 2))) / (size + 2);
    [low, high] = [Math.max(-1, Math.min(value, centre - spread)), Math.min(1, Math.max(value, centre + spread))];
  } else if (size > 1) {
    const variance = sumBy(differences, (difference) => (difference - value) ** 2) / (size - 1);
    const spread = studentQuantile(size - 1) * Math.sqrt(variance / size);
    [low, high] = [value - spread, value + spread];
  }
  return { value, low, high, significant: differing >= FEWEST_TELLING_PAIRS && (low > 0 || high < 0) };
}

/** Two raters' agreement beyond chance. Undefined where both gave one and the same label to everything. */
export function cohensKappa(pairs: readonly (readonly [string, string])[]): number | undefined {
  const secondCounts = Map.groupBy(pairs, ([, second]) => second);
  const byChance = sumBy(pairs, ([first]) => secondCounts.get(first)?.length ?? 0);
  const agreed = pairs.filter(([first, second]) => first === second).length;
  const size = pairs.length;
  return byChance === size ** 2 ? undefined : (agreed * size - byChance) / (size ** 2 - byChance);
}
