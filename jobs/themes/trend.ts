import type { ReadFinding } from "@/jobs/scan/types";
import { fisherExact, isBeyondChance, rateOf, type Share } from "@/lib/significance";

export interface Trend {
  /** `new`: the earlier run had no such theme to count. `steady`: the difference could be chance. */
  direction: "rose" | "fell" | "steady" | "new";
  before: Share;
  after: Share;
}

/** With fewer traces a side, no change could be told from chance. */
export const FEWEST_TO_COMPARE = 5;

const PERIODS = 8;

export function trendOf(before: Share, after: Share, themeCount: number): Trend {
  if (!isBeyondChance(fisherExact(before, after), themeCount)) return { direction: "steady", before, after };
  return { direction: rateOf(after) > rateOf(before) ? "rose" : "fell", before, after };
}

export function shareIn(findings: readonly ReadFinding[], ids: ReadonlySet<string>): Share {
  return { count: findings.filter(({ id }) => ids.has(id)).length, total: findings.length };
}

/** What was read, oldest first, in halves and in eighths of equal size. None if it is too little, or of one moment. */
export function splitByTime(read: readonly ReadFinding[]): { halves: ReadFinding[][]; periods: ReadFinding[][] } {
  const timed = read
    .filter(({ startTime }) => startTime)
    .sort((a, b) => Date.parse(`${a.startTime}`) - Date.parse(`${b.startTime}`));
  const split = (parts: number): ReadFinding[][] => {
    if (timed.length < parts * FEWEST_TO_COMPARE || timed[0]?.startTime === timed.at(-1)?.startTime) return [];
    const edge = (part: number): number => Math.floor((part * timed.length) / parts);
    return Array.from({ length: parts }, (_, part) => timed.slice(edge(part), edge(part + 1)));
  };
  return { halves: split(2), periods: split(PERIODS) };
}
