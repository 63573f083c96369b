import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { range } from "es-toolkit";
import { expect, onTestFinished, test } from "vitest";
import { requireUv } from "@/scripts/lib/install-phoenix";
import { createCapitals, REPLY } from "@/tests/support/experiments";
import { createDataset, createExperiment, uniqueName } from "@/tests/support/phoenix";
import { openDesk } from "./changes/contract";
import { runShell } from "./run-shell";

const rowsOf = async (script: string) => {
  const { stdout, stderr, exitCode } = await runShell(script);
  expect(exitCode, stderr).toBe(0);
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
};

const dataset = await createDataset(
  uniqueName("sums"),
  range(10).map((n) => ({ input: { n }, output: { double: 2 * n } })),
);
const [before, after] = await Promise.all([
  createExperiment(
    dataset,
    uniqueName("before"),
    range(10).map((n) => ({ output: `old ${n}`, scores: { right: Number(n > 7), distance: 5 + n, tone: n % 2 } })),
  ),
  createExperiment(
    dataset,
    uniqueName("after"),
    range(10).map((n) =>
      n === 9
        ? { output: null, error: "Timed out" }
        : { output: `new ${n}`, scores: { right: 1, distance: n / 2, tone: Number(n % 2 === 1 || n === 0) } },
    ),
  ),
]);

test("compare tells a gain from noise, by each score's own direction", async () => {
  const inputs = { expected: "reference.double", actual: REPLY };
  await (await openDesk()).apply("evaluator-attach", {
    dataset: dataset.name,
    evaluator: "levenshtein_distance",
    name: "distance",
    inputs,
  });
  const { stdout, stderr } = await runShell(`experiments compare ${before.name} ${after.id} -n 1`);
  expect(stdout, stderr).toContain("10 examples paired.");
  expect(stdout).toMatch(
    /^right \(higher is better, assumed\): 0.111 → 1, \+0.889 \(95% CI .*\): B is better\.\n {2}8 better, 0 worse, 1 the same, 1 not scored in both$/m,
  );
  expect(stdout).toMatch(/^distance \(lower is better\): 9 → 2, -7 \(95% CI -8.05 to -5.95\): B is better/m);
  expect(stdout).toMatch(/^tone .*too few examples changed to tell from noise/m);
  expect(stdout).toContain('{"n":9} A "old 9" B error "Timed out"');

  const rows = await rowsOf(`experiments compare ${before.id} ${after.id} --json --lower right`);
  expect(rows.find(({ score }) => score === "right")).toMatchObject({
    verdict: "worse",
    worse: dataset.exampleIds.slice(0, 8),
  });
});

test("list and runs print JSON Lines, and failures come worst first", async () => {
  expect((await rowsOf(`experiments list ${dataset.name}`)).find(({ id }) => id === after.id)).toMatchObject({
    status: "completed",
    runs: 10,
    errors: 1,
    scores: { right: 1 },
  });
  expect((await rowsOf(`experiments runs ${before.id} -n 2`))[1]).toMatchObject({
    input: { n: 1 },
    output: "old 1",
    reference: { double: 2 },
    scores: { right: 0, distance: 6, tone: 1 },
  });
  const failures = await rowsOf(`experiments runs ${after.id} --failures --lower distance`);
  expect(failures.map(({ input }) => input.n)).toEqual([9, 8, 6, 4, 2, 7, 5, 3, 1]);
  expect(failures[0].error).toBe("Timed out");
});

test("what cannot be compared is refused with the cause", async () => {
  const other = await createExperiment(await createCapitals(), before.name, [{ output: "Paris" }]);
  for (const [words, message] of [
    [`${after.id} ${other.id}`, /different datasets/],
    [`${after.id} ${after.id}`, /two different experiments/],
    [`${before.name} ${after.id}`, /Several experiments are named/],
    [`${before.id} ${after.id} --lower cost`, /no score "cost"/],
    ["", /give two experiments/],
  ] as const) {
    expect((await runShell(`experiments compare ${words}`)).stderr).toMatch(message);
  }
});

test("the script runs the user's app against Phoenix, whatever its dataset and keys are called", async () => {
  const input = { question: "2 + 2", 'say "hi"\n"""\\': "x", class: "maths" };
  const odd = await createDataset(uniqueName('Café """ {sums}\\'), [
    { input, output: { answer: "4" } },
    { input: { question: "3 + 3" }, output: { answer: "6" } },
  ]);
  const { edits, stderr } = await runShell(`experiments script ${odd.id} && experiments script ${odd.id}`);
  expect(edits.size, stderr).toBe(2);
  const source = new TextDecoder().decode([...edits.values()][0]!);
  const directory = mkdtempSync(join(tmpdir(), "perch-script-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const run = (code: string) => {
    writeFileSync(join(directory, "run.py"), code);
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(PHOENIX|OTEL)_/.test(name)));
    return promisify(execFile)(requireUv(), ["run", "run.py", "--name", "mine"], { cwd: directory, env });
  };

  await expect(run(source)).rejects.toThrow("Make task() call your app first.");
  await run(source.replace(/raise NotImplementedError.*/, 'return "4" if question_value and class_value else "7"'));
  expect(await rowsOf(`experiments list ${odd.id}`)).toMatchObject([
    { name: "mine", runs: 2, errors: 0, scores: { matches_reference: 0.5 } },
  ]);
}, 180_000);

test("examples prints a whole dataset, or one split, as rows that an edit takes", async () => {
  const { name } = await createDataset(
    uniqueName("squares"),
    range(1_001).map((n) => ({ input: { n }, output: { square: n * n } })),
  );
  const rows = await rowsOf(`examples ${name}`);
  expect(rows).toHaveLength(1_001);
  expect(rows[3]).toEqual({ id: expect.any(String), input: { n: 3 }, output: { square: 9 }, metadata: {} });

  const desk = await openDesk();
  const [split, edited] = [uniqueName("held"), { ...rows[3], output: { square: 0 } }];
  await desk.apply("examples-edit", { dataset: name, examples: [edited] });
  await desk.apply("split", { dataset: name, add: split, examples: [edited.id] });
  expect(await rowsOf(`examples ${name} --split ${split}`)).toEqual([edited]);
});

test.for(["examples", "evaluators list", "experiments list", "experiments script"])(
  "%s does not take the first word of a name for the dataset",
  async (command) => {
    const { stderr, exitCode } = await runShell(`${command} ${dataset.name} v2`);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('"v2" is one argument too many')]);
  },
);
