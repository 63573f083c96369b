import { sum, sumBy } from "es-toolkit";

/** So many of so many. */
export interface Share {
  count: number;
  total: number;
}

const FALSE_ALARM_RATE = 0.05;

export function rateOf({ count, total }: Share): number {
  return total === 0 ? 0 : count / total;
}

/** Whether one of `tests` p-values stands out, so that all of them together cry wolf at most 1 time in 20. */
export function isBeyondChance(pValue: number, tests: number): boolean {
  return pValue * tests < FALSE_ALARM_RATE;
}

/** The two-sided p-value of Fisher's exact test that two shares are the same. */
export function fisherExact(a: Share, b: Share): number {
  const count = a.count + b.count;
  const fewest = Math.max(0, count - b.total);
  // The chance of each count on side a, from that of the one before. As logarithms, which cannot overflow.
  const logs = [0];
  let [log, peak] = [0, 0];
  for (let inA = fewest; inA < Math.min(count, a.total); inA++) {
    log += Math.log(((count - inA) * (a.total - inA)) / ((inA + 1) * (b.total - count + inA + 1)));
    logs.push(log);
    peak = Math.max(peak, log);
  }
  const weights = logs.map((value) => Math.exp(value - peak));
  const observed = (weights[a.count - fewest] ?? 0) * (1 + 1e-7);
  return sumBy(weights, (weight) => (weight <= observed ? weight : 0)) / sum(weights);
}

/** P(|Z| > z), to within 2e-7: formula 7.1.26 of Abramowitz and Stegun. */
function normalTails(z: number): number {
  const t = 1 / (1 + (0.3275911 * z) / Math.SQRT2);
  const coefficients = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592];
  return coefficients.reduce((value, coefficient) => (value + coefficient) * t, 0) * Math.exp(-(z ** 2) / 2);
}

/** The two-sided p-value of Mann and Whitney's test that neither sample tends to be larger, corrected for ties. */
export function mannWhitney(a: readonly number[], b: readonly number[]): number {
  const size = a.length + b.length;
  const tied = Map.groupBy(
    [...a, ...b].sort((x, y) => x - y),
    (value) => value,
  );
  const ranks = new Map<number, number>();
  let [below, ties] = [0, 0];
  for (const [value, { length }] of tied) {
    ranks.set(value, below + (length + 1) / 2);
    below += length;
    ties += length ** 3 - length;
  }
  const excess = sumBy(a, (value) => ranks.get(value) ?? 0) - (a.length * (size + 1)) / 2;
  const variance = ((a.length * b.length) / 12) * (size + 1 - ties / (size * (size - 1)));
  return variance > 0 ? normalTails(Math.max(0, Math.abs(excess) - 0.5) / Math.sqrt(variance)) : 1;
}
