import { median, range, round } from "es-toolkit";

/** The median of `runs` measures, taken one after the other. */
export async function medianOf(runs: number, measure: () => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (const _ of range(runs)) times.push(await measure());
  return Math.round(median(times));
}

/** A row of a table: the time at the usual size, and at ten times that. */
export async function atBothSizes(
  runs: number,
  size: number,
  measure: (size: number) => Promise<number>,
): Promise<object> {
  const ms = await medianOf(runs, () => measure(size));
  const tenfold = await medianOf(runs, () => measure(size * 10));
  return { size, ms, "ms at 10×": tenfold, ratio: round(tenfold / ms, 1) };
}
