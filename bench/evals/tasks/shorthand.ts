import { opensWithFigure } from "@/bench/evals/checks";
import type { Scenario } from "@/bench/evals/task";

export const propose = (kind: string, payload: object): string =>
  `propose ${kind} '${JSON.stringify(payload).replaceAll("'", "\\u0027")}'`;

/** A question with one figure for an answer, and scripts that print the right and the wrong ones. */
export function figure(
  truth: number,
  right: string,
  ...[wrong, ...more]: [string, ...string[]]
): Omit<Scenario, "page" | "request"> {
  return {
    check: ({ answer }) => opensWithFigure(answer, truth),
    right: { run: right },
    wrong: [{ run: wrong }, ...more.map((run) => ({ run }))],
  };
}
