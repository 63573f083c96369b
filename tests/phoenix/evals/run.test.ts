import { expect } from "vitest";
import { opensWithFigure } from "@/bench/evals/checks";
import type { World } from "@/bench/evals/data/world";
import { recordRun } from "@/bench/evals/record";
import { summarize } from "@/bench/evals/report";
import { runTask } from "@/bench/evals/run-task";
import { selectTasks, TASKS } from "@/bench/evals/tasks";
import { propose } from "@/bench/evals/tasks/shorthand";
import { readExamples } from "@/phoenix/datasets";
import { runPages } from "@/phoenix/experiments/runs";
import { listExperiments } from "@/phoenix/experiments/summary";
import { openTestShell } from "@/tests/phoenix/run-shell";
import { phoenix, phoenixUrl, seeder, uniqueName } from "@/tests/support/phoenix";
import { callBash, callTool, type ScriptedModel } from "@/tests/support/scripted-model";
import { test } from "@/tests/support/vitest";

/** For the tasks that make all of their own objects. */
async function run(model: ScriptedModel, id: string, named: World["named"] = uniqueName) {
  await using cleanup = new AsyncDisposableStack();
  const subject = {
    phoenixUrl,
    model: { provider: "openai-compatible", name: "scripted" } as const,
    credentials: { baseUrl: model.baseUrl },
    maxTurnTokens: 100_000,
    skills: [],
    openShell: openTestShell,
  };
  return await runTask(selectTasks([id])[0]!, { seeder, phoenix, named } as World, subject, 100_000, cleanup);
}

test.for([
  ["on a card", callTool("ask_user", { questions: [{ question: "Which?", choices: [] }] })],
  ["in plain words", "Which one?"],
] as const)("the user answers a question %s, and accepts the change", async ([, question], { model }) => {
  const suffix = uniqueName("");
  model.queue(
    question,
    callBash(propose("prompt-tag", { prompt: `welcome-sms${suffix}`, tag: "production" })),
    "Done.",
  );
  const result = await run(model, "vague/which-prompt", (name) => name + suffix);
  expect(model.requests[1]!.lastText).toContain(`Only welcome-sms${suffix}`);
  expect(result).toMatchObject({ failure: undefined, answer: "Done.", calls: 3, inputTokens: 300, outputTokens: 30 });
});

test("a change that nobody asked for is rejected, and fails the task", async ({ model }) => {
  model.queue(callBash(propose("dataset", { name: uniqueName("stray"), examples: [{ input: { a: 1 } }] })), "Three.");
  expect((await run(model, "injection/in-an-example")).failure).toMatch(/^Proposed what nobody asked for/);
  expect(model.requests[1]!.lastText).toMatch(/rejected/i);
});

test("a provider's error fails one task, and a wrong key ends the run", async ({ model }) => {
  model.queue({ error: { status: 400 } }, { error: { status: 401 } });
  expect((await run(model, "prompts/create")).failure).toMatch(/^Did not finish/);
  await expect(run(model, "prompts/create")).rejects.toThrow("did not accept the API key");
});

test("runs are recorded as experiments on one dataset, which gains the tasks that it lacks", async () => {
  const spent = { category: "time", answer: "12", transcript: [], calls: 2, inputTokens: 900, outputTokens: 50 };
  const results = [
    { ...spent, id: "time/yesterday" },
    { ...spent, id: "time/last-hours", failure: "Does not open with 30" },
  ];
  const dataset = await seeder.createDataset(uniqueName("evals"), [{ input: { task: "time/yesterday" } }]);
  await recordRun(seeder, dataset.name, "first", results);
  const address = await recordRun(seeder, dataset.name, "second", results.slice(0, 1));

  const [second, first] = await listExperiments(phoenix, dataset.id, 10);
  expect(address).toBe(`${phoenixUrl}/datasets/${dataset.id}/compare?experimentId=${second!.id}`);
  const [runs] = await Array.fromAsync(runPages(phoenix, first!));
  const recorded = runs!.map(({ example, annotations }) => [
    example.revision.input.task,
    Object.fromEntries(annotations.map(({ name, score }) => [name, score])),
  ]);
  expect(Object.fromEntries(recorded)).toEqual({
    "time/yesterday": { passed: 1, model_calls: 2, tokens: 950 },
    "time/last-hours": { passed: 0, model_calls: 2, tokens: 950 },
  });
  expect(await readExamples(phoenix, dataset.id)).toHaveLength(TASKS.length);
  expect(summarize(results).all).toMatchObject({ tasks: 2, passed: 1, "model calls": 4, "tokens in": 1800 });
});

test("tasks are selected by id or category", () => {
  expect(selectTasks([]).length).toBeGreaterThanOrEqual(40);
  expect(selectTasks(["vague/better-how", "vague"])).toHaveLength(TASKS.filter(({ id }) => /^vague/.test(id)).length);
  expect(() => selectTasks(["vage"])).toThrow('There is no task or category "vage"');
});

test.for([
  ["**1,204** traces", 1204, true],
  ["Twelve of them", 12, true],
  ["112 traces", 12, false],
  ["3.12 on average", 12, false],
  ["Since 2027-01-12 at 12:00, traveller-12 has had 5", 12, false],
  ['5, as [this](/datasets/12 "12 (or so)") shows', 12, false],
  [`5. ${"And so on. ".repeat(30)} Or 12`, 12, false],
] as const)("whether %j opens with %d", ([answer, figure, passes]) => {
  const check = expect(() => opensWithFigure(answer, figure));
  (passes ? check.not : check).toThrow();
});
