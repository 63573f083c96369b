import { range } from "es-toolkit";
import { expect, test } from "vitest";
import { mapDottedVariables, NO_MAPPING } from "@/changes/evaluators/inputs";
import { variablesOf } from "@/changes/experiments/variables";
import type { Run } from "@/phoenix/experiments/runs";
import { settleLabels, splitCases } from "@/shell/align/split";
import { scoreOf } from "@/shell/experiments/load";
import { compareScore, pairRuns } from "@/shell/experiments/pairing";

/** A list of scores for each example, one for each repetition. `null` is a run that failed. */
const runsOf = (examples: (number | null)[][], input = {}) =>
  examples.flatMap((scores, index) =>
    scores.map((score) => ({
      example: { id: `e${index}`, revision: { input: index === 0 ? input : {}, output: {}, metadata: {} } },
      annotations: score === null ? [] : [{ name: "right", score, error: null }],
    })),
  ) as unknown as Run[];
const each = (count: number, ...scores: (number | null)[]) => range(count).map(() => scores);
const compare = (a: (number | null)[][], b: (number | null)[][], sign = 1) =>
  compareScore(pairRuns(runsOf(a), runsOf(b)).pairs, (run) => scoreOf(run, "right"), { sign, worst: Number(sign < 0) });

test("a gain counts by the score's direction", () => {
  const verdicts = [1, -1, 0].map((sign) => compare(each(10, 0), each(10, 1), sign)?.verdict);
  expect(verdicts).toEqual(["better", "worse", "higher"]);
});

test("repetitions of a few examples are not many examples", () => {
  const comparison = compare(each(3, ...Array(20).fill(0)), each(3, ...Array(20).fill(1)));
  expect(comparison).toMatchObject({ verdict: "noise", scored: { length: 3 } });
  expect(compare(each(8, 0.1, 0.2, 0.3), each(8, 0.3, 0.2, 0.1))).toMatchObject({ better: [], worse: [] });
});

test("failing to run the other examples is no win", () => {
  const before = [...each(8, 0), ...each(8, 1)];
  expect(compare(before, each(16, 1))?.verdict).toBe("better");
  expect(compare(before, [...each(8, 1), ...each(8, null)])?.verdict).toBe("unsettled");
  expect(compare(each(10, 1, 0), each(10, 1, null))?.verdict).toBe("unsettled");
  expect(compare(each(2, 1), each(2, null))).toBeUndefined();
});

test("examples that one run lacks, or that were edited, are not paired", () => {
  const pairing = pairRuns(runsOf(each(5, 1)), runsOf(each(3, 1), { edited: true }));
  expect(pairing).toMatchObject({ pairs: { length: 2 }, onlyInA: 2, onlyInB: 0, edited: 1 });
});

test("people's labels are read in any case, by score or by a map, and a tie settles nothing", () => {
  const values = [
    { label: "Pass", score: 1 },
    { label: "Fail", score: 0 },
  ];
  const output = { name: "right", type: "CATEGORICAL", direction: "MAXIMIZE", values } as const;
  const cases = [[" PASS "], ["0"], ["good", "fail", "pass"], ["pass", "fail"]].map((votes) => ({
    id: "",
    group: "",
    votes,
    context: { input: {}, metadata: {} },
  }));
  expect(settleLabels(cases, output, "Good = pass").map(({ label }) => label)).toEqual(["Pass", "Fail", "Pass"]);
  expect(() => settleLabels(cases, output)).toThrow(/people used good.*--map/);
});

test("a case keeps its side as labels are added, and its duplicates go with it", async () => {
  const cases = range(200).map((index) => ({
    id: `${index}`,
    group: `${index % 100}`,
    votes: [],
    label: "",
    context: { input: {}, metadata: {} },
  }));
  const [few, all] = [await splitCases(cases.slice(0, 40)), await splitCases(cases.toReversed())];
  expect(all.heldOut).toEqual(expect.arrayContaining(few.heldOut));
  expect(all.tuning).toEqual(expect.arrayContaining(few.tuning));
  expect(all.heldOut.filter(({ group }) => all.tuning.some((other) => other.group === group))).toEqual([]);
  expect(Math.abs(all.heldOut.length - 100)).toBeLessThan(30);
  const named = await splitCases(cases.map((one) => ({ ...one, splits: [one.id === "7" ? "Test" : "latest"] })));
  expect(named.heldOut.map(({ id }) => id).sort()).toEqual(["107", "7"]);
});

test("a template's variables leave out comments, fields of sections and escaped braces", () => {
  const of = (content: string, templateFormat: "MUSTACHE" | "F_STRING") =>
    variablesOf({ messages: [{ role: "user", content }], templateFormat });
  expect(of("{{ a }} {{{b.c}}} {{! d }} {{#e}}{{f}}{{/e}} {{&g}}", "MUSTACHE")).toEqual(["a", "b", "e", "g"]);
  expect(of('{a} {{"b": 1}} {c[0]}', "F_STRING")).toEqual(["a", "c"]);
  const judge = {
    messages: [{ role: "user", content: "{{input.user name}} {{output.messages.0.content}}" }],
    templateFormat: "MUSTACHE",
  };
  expect(mapDottedVariables(judge as never, NO_MAPPING).mapping.pathMapping).toEqual({
    input_user_name: 'input["user name"]',
    output_messages_0_content: "output.messages[0].content",
  });
});
