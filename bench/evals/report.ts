import { groupBy, sumBy } from "es-toolkit";
import type { Result } from "./run-task";

export function describeResult({ id, failure, calls, inputTokens, outputTokens }: Result): string {
  const spent = `calls ${calls}, tokens in ${inputTokens}, out ${outputTokens}`;
  return `${failure ? "FAIL" : "pass"}  ${id.padEnd(30)}  ${spent}${failure ? `\n      ${failure}` : ""}`;
}

/** A row for each category, and one for all. */
export function summarize(results: Result[]): Record<string, Record<string, number>> {
  const groups = Object.entries({ ...groupBy(results, ({ category }) => category), all: results });
  return Object.fromEntries(
    groups.map(([name, group]) => [
      name,
      {
        tasks: group.length,
        passed: group.filter(({ failure }) => !failure).length,
        "model calls": sumBy(group, ({ calls }) => calls),
        "tokens in": sumBy(group, ({ inputTokens }) => inputTokens),
        "tokens out": sumBy(group, ({ outputTokens }) => outputTokens),
      },
    ]),
  );
}
