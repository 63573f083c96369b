import { expect } from "vitest";
import { z } from "zod";
import { listExperiments } from "@/phoenix/experiments/summary";
import { findPrice } from "@/phoenix/prices";
import { subscribe } from "@/phoenix/subscription";
import { askCapital, createCapitals, endedExperiments, lendGeographer } from "@/tests/support/experiments";
import { createDataset, createPrompt, phoenix, uniqueName } from "@/tests/support/phoenix";
import { test } from "@/tests/support/vitest";
import { checkContract, openDesk } from "./contract";

test("an experiment keeps the contract", async ({ model }) => {
  const geographer = await lendGeographer(model);
  await checkContract("experiment", async () => {
    const { id, name } = await createCapitals();
    const earlierCalls = model.requests.length;
    return {
      payload: { dataset: name, name: "first", model: geographer, messages: askCapital, repetitions: 2 },
      snapshot: async () => ({
        experiments: (await endedExperiments(id)).map(({ name, job, runCount }) => [name, job?.status, runCount]),
        calls: model.requests.length - earlierCalls,
      }),
    };
  });
  expect(model.requests).toHaveLength(5 * 4);
});

test("an experiment that a cut left stopped is started, not made again", async ({ model }) => {
  const { id, name } = await createCapitals();
  const { proxy, stage, accept } = await openDesk();
  const change = await stage("experiment", { dataset: name, model: await lendGeographer(model), messages: askCapital });
  proxy.intercept = async ({ body }) => {
    if (!body.includes("subscription(")) return undefined;
    const { query, variables } = JSON.parse(body);
    for await (const _first of subscribe(phoenix, z.unknown(), query, variables)) break;
    return "down";
  };
  expect(await accept(change)).toMatchObject({ state: "applied" });
  expect(proxy.requests.filter(({ body }) => body.includes("resumeExperiment")).length).toBe(1);
  expect(await endedExperiments(id)).toMatchObject([{ runCount: 2, job: { status: "COMPLETED" } }]);
});

test("the card counts the calls of the prompt and its judges, and prices them where Phoenix can", async ({ model }) => {
  const examples = [0, 1, 2, 3].map((index) => ({
    input: { country: "x".repeat(40_000), unused: "y".repeat(90_000), index },
  }));
  const { name: dataset } = await createDataset(uniqueName("long"), examples);
  const { preview, apply } = await openDesk();
  const priced = await lendGeographer(model, "gpt-4o");
  const payload = { dataset, model: priced, messages: askCapital, repetitions: 5 };
  expect(await findPrice(phoenix, "gpt-4o-mini")).toEqual({
    input: expect.closeTo(0.15e-6, 12),
    output: expect.closeTo(0.6e-6, 12),
  });
  expect((await preview("experiment", payload)).change).toMatchObject({
    cost: expect.stringMatching(/^20 model calls, about 200,000 tokens, about \$0\.53\./),
    irreversible: expect.stringContaining("cannot be taken back"),
  });

  const unpriced = priced.replace("gpt-4o", "home-made");
  await apply("evaluator", {
    dataset,
    name: "fits",
    model: unpriced,
    labels: { a: 1, b: 0 },
    prompt: "{{input.country}}",
  });
  expect((await preview("experiment", payload)).change.cost).toBe(
    "40 model calls, about 410,000 tokens. Phoenix has no price for home-made; the rest costs about $0.53.",
  );
  expect((await preview("experiment", { ...payload, evaluators: [] })).change.cost).toMatch(/^20 model calls/);
  expect(model.requests).toEqual([]);
});

test("a saved prompt runs on a split with an edit, and stays as it was saved", async ({ model }) => {
  const { id, name: dataset, exampleIds } = await createCapitals();
  const split = uniqueName("far");
  await phoenix.graphql(
    z.unknown(),
    "mutation($input: CreateDatasetSplitWithExamplesInput!) { createDatasetSplitWithExamples(input: $input) { __typename } }",
    { input: { name: split, color: "#000000", exampleIds: exampleIds.slice(1) } },
  );
  const prompt = await createPrompt(uniqueName("capital"), [
    { role: "user", content: "Name the capital of {{country}}." },
  ]);
  const { apply } = await openDesk();
  const edits = [{ old: "Name", new: "Shout" }];
  const { outcome } = await apply("experiment", {
    dataset,
    splits: [split],
    prompt: prompt.name,
    model: await lendGeographer(model),
    edits,
  });

  const [experiment] = await endedExperiments(id);
  expect(experiment).toMatchObject({ name: `${prompt.name} v1, edited`, runCount: 1 });
  expect(outcome?.text).toContain(experiment?.id);
  expect(model.requests.map(({ text }) => text)).toEqual(["Shout the capital of Australia."]);
});

test("a run that could only fail or repeat itself is refused", async ({ model }) => {
  const { id, name: dataset } = await createCapitals();
  const { stage } = await openDesk();
  const payload = { dataset, model: await lendGeographer(model), messages: askCapital };
  const saying = (content: string) => ({ messages: [{ role: "user", content }] });
  const refusals: [object, RegExp][] = [
    [saying("{{nation}}"), /"nation" is not in the examples.*has: country/],
    [saying("Hello"), /every run would be the same/],
    [{ messagesPath: "chat" }, /no list at input\.chat/],
    [{ splits: ["none-such"] }, /no split "none-such"/],
    [{ evaluators: ["tone"] }, /no evaluator "tone"/],
    [{ repetitions: 1000 }, /repetitions/],
    [{ model: "perplexity:sonar" }, /no key for Perplexity/],
  ];
  for (const [fields, message] of refusals)
    await expect(stage("experiment", { ...payload, ...fields })).rejects.toThrow(message);
  expect(await listExperiments(phoenix, id, 1)).toEqual([]);
});
