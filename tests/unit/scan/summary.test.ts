import { expect, test } from "vitest";
import { describeChange } from "@/jobs/scan/summary";
import type { Scan } from "@/jobs/scan/types";

const scanOf = (yes: number, read: number) =>
  ({ id: "s1", createdAt: 0, form: { type: "yes-no" }, tally: { read, answers: { yes } } }) as unknown as Scan;

test.for([
  [500, 999, 1_000, "yes rose from 50% to >99%"],
  [999, 1_000, 1_000, "yes rose from >99% to 100% (within chance)"],
  [1, 0, 10_000, "yes fell from <1% to 0% (within chance)"],
  [500, 502, 1_000, "yes stayed at 50%"],
  [10, 90, 10_000, "yes rose from 10 of 10,000 to 90 of 10,000"],
] as const)("%i and then %i of %i: %s", ([before, after, read, words]) => {
  expect(describeChange(scanOf(before, read), scanOf(after, read))).toContain(`: ${words}.`);
});
