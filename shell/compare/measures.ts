import { mean } from "es-toolkit";
import { fisherExact, isBeyondChance, mannWhitney, type Share } from "@/lib/significance";
import { duration, shareChange } from "@/lib/words";
import type { Row } from "@/phoenix/listing/selection";

const whole = (value: number): string => String(Math.round(value));

const AMOUNTS: { name: string; field: string; format(value: number): string }[] = [
  { name: "latency", field: "latency_ms", format: duration },
  { name: "tokens", field: "token_count_total", format: whole },
  { name: "cost", field: "total_cost", format: (value) => `$${Number(value.toPrecision(3))}` },
];

export const MEASURED_FIELDS = ["error_count", ...AMOUNTS.map(({ field }) => field)];

/** Errors, and for each amount its middle and its tail. */
const TESTS = 1 + 2 * AMOUNTS.length;
const TAIL = 0.95;

function quantile(values: readonly number[], probability: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(probability * values.length) - 1] ?? 0;
}

function shareOf<Item>(items: readonly Item[], holds: (item: Item) => boolean): Share {
  return { count: items.filter(holds).length, total: items.length };
}

function verdict(...pValues: number[]): string {
  return isBeyondChance(Math.min(...pValues), TESTS) ? "DIFFERS" : "within noise";
}

export function describeMeasures(a: readonly Row[], b: readonly Row[]): string[] {
  const failed = (rows: readonly Row[]): Share => shareOf(rows, (row) => Number(row.error_count) > 0);
  const amounts = AMOUNTS.map(({ name, field, format }) => {
    const valuesOf = (rows: readonly Row[]): number[] =>
      rows.map((row) => row[field]).filter((value) => typeof value === "number");
    const [before, after] = [valuesOf(a), valuesOf(b)];
    const both = [...before, ...after];
    if (!both.some((value) => value > 0)) return `${name}: not recorded`;
    if (before.length === 0 || after.length === 0) return `${name}: recorded only in ${before.length > 0 ? "A" : "B"}`;
    const change = (measure: (values: number[]) => number): string =>
      `${format(measure(before))} → ${format(measure(after))}`;
    // A rank test misses a few traces that became very slow.
    const edge = quantile(both, TAIL);
    const inTail = (values: number[]): Share => shareOf(values, (value) => value > edge);
    const figures = `median ${change((values) => quantile(values, 0.5))}, p95 ${change((values) => quantile(values, TAIL))}, mean ${change(mean)}`;
    return `${name}: ${figures}; ${verdict(mannWhitney(before, after), fisherExact(inTail(before), inTail(after)))}`;
  });
  return [
    `with an error: ${shareChange(failed(a), failed(b))}; ${verdict(fisherExact(failed(a), failed(b)))}`,
    ...amounts,
  ];
}
