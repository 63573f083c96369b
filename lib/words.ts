import { rateOf, type Share } from "./significance";

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)}ms` : `${Number((milliseconds / 1000).toFixed(1))}s`;
}

/** Rounding never turns a few into 0%, or nearly all into 100%. */
export function percent(rate: number): string {
  if (rate > 0 && rate < 0.01) return "<1%";
  return rate > 0.99 && rate < 1 ? ">99%" : `${Math.round(rate * 100)}%`;
}

export function shareChange(before: Share, after: Share): string {
  return `${percent(rateOf(before))} → ${percent(rateOf(after))}`;
}
