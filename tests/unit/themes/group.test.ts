import { sumBy } from "es-toolkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { ScanResults } from "@/jobs/scan/types";
import { groupFindings } from "@/jobs/themes/group";
import { membersOf } from "@/jobs/themes/members";
import { readPlaces, readThemes } from "@/jobs/themes/prompts";
import { summarize } from "@/jobs/themes/summary";
import type { Grouping } from "@/jobs/themes/types";
import { answerThemes } from "@/tests/support/theme-model";
import { findingsOf, resultsOf, times } from "./helpers";

const MODES = { "False refund": "refund", "Wrong fare": "fare", "Lost bag": "bag" };

function grouper(results: ScanResults, reply = (system: string, text: string) => answerThemes(system, text, MODES)!) {
  const job = {
    grouping: { themes: [], placed: [] } as Grouping,
    requests: [] as string[],
    reply,
    counts: () => summarize(results, job.grouping).themes.map(({ name, share }) => `${name} ${share.count}`),
    run: () =>
      groupFindings({
        scan: results.scan,
        members: membersOf(results),
        start: job.grouping,
        async ask(system, text) {
          job.requests.push(system + text);
          return job.reply(system, text);
        },
        async save(grouping) {
          job.grouping = structuredClone(grouping);
        },
      }),
  };
  return job;
}

test("thousands of findings go in bounded batches, a rare mode is found among the rest, and a second run is free", async () => {
  const reasons = [
    ...times(3000, "refund"),
    ...times(1994, "fare"),
    "odd",
    ...times(4, "bag"),
    "odd",
    ...times(500, "fine"),
  ];
  const job = grouper(resultsOf(findingsOf(reasons)));
  await job.run();
  expect(job.counts()).toEqual(["False refund 3000", "Wrong fare 1994", "Lost bag 4", "Other 2"]);
  expect(job.requests.length).toBeLessThan(105);
  expect(Math.max(...job.requests.map((request) => request.split("\n").length))).toBeLessThan(170);
  job.requests = [];
  await job.run();
  expect(job.requests).toEqual([]);
});

test("a call that fails keeps what was placed, and the next goes on from there", async () => {
  const job = grouper(resultsOf(findingsOf(times(500, "refund"))));
  const { reply } = job;
  job.reply = (system, text) => (job.requests.length === 9 ? expect.fail("overloaded") : reply(system, text));
  await expect(job.run()).rejects.toThrow("overloaded");
  await job.run();
  expect(job.requests).toHaveLength(12);
  expect(job.counts()).toEqual(["False refund 500", "Other 0"]);
});

test("a model that will not answer in form is an error, and not a heap of other", async () => {
  const job = grouper(resultsOf(findingsOf(times(9, "refund"))), () => "I cannot help with that.");
  await expect(job.run()).rejects.toThrow(/did not answer in the form.*I cannot help/);
  job.reply = () => "False refund | Said so.";
  await expect(job.run()).rejects.toThrow("did not answer in the form");
  expect(job.grouping.placed).toEqual([]);
});

test("whatever numbers the model sends, each finding is counted exactly once", async () => {
  const replies = fc.array(fc.array(fc.tuple(fc.nat(60), fc.nat(4)), { maxLength: 70, size: "max" }));
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 130 }), replies, async (size, places) => {
      const results = resultsOf(findingsOf(times(size, "refund")));
      const job = grouper(results, (system) =>
        system.includes("Name the")
          ? "A | a\nB | b"
          : [...(places.pop() ?? []), [1, 1]].map(([n, t]) => `${n} T${t}`).join("\n"),
      );
      await job.run();
      const { themes } = summarize(results, job.grouping);
      expect(sumBy(themes, ({ share }) => share.count)).toBe(size);
      expect(job.grouping.placed).toHaveLength(size);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test.each([
  "1 T2\n2 T0",
  "Here you go:\n```\n1. T2\n2. T0\n```",
  "- **1**: t2\n- **2**: t0",
  "1 -> 2\n2 -> 0",
  "| 1 | T2 |\n| 2 | T0 |",
  '{"1": "T2", "2": "T0"}',
  "1 T2, 2 T0, 1 T1, 3 T9",
])("places are read from %j", (reply) => {
  expect(Object.fromEntries(readPlaces(reply, 3))).toEqual({ 1: 2, 2: 0 });
});

test.each([
  "Modes:\n1. **2 refunds** | Paid twice.\n2. Other | The rest.",
  "| Name | Description |\n|---|---|\n| 2 refunds | Paid twice. |",
  "- 2 refunds | Paid twice.\n- 2 Refunds! | Again.\n- Wrong fare | Known.",
])("themes are read from %j", (reply) => {
  expect(readThemes(reply, [{ name: "wrong fare", description: "" }])).toEqual([
    { name: "2 refunds", description: "Paid twice." },
  ]);
});
