import { countTokens } from "gpt-tokenizer";
import { expect, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { awaitExperiments } from "@/jobs/await-experiments";
import { PhoenixClient } from "@/phoenix/client";
import { listExperiments } from "@/phoenix/experiments/summary";
import { openDesk } from "@/tests/phoenix/changes/contract";
import { askCapital, createCapitals, lendGeographer, REPLY } from "@/tests/support/experiments";
import { createExperiment, phoenix, phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { startProxy } from "@/tests/support/proxy";
import { callTool, Gate, ScriptedModel } from "@/tests/support/scripted-model";
import { wait } from "@/tools/wait";
import { TestChat, test } from "./test-chat";

const progressOf = (chat: TestChat) => Object.values(chat.messages.at(-1)?.metadata?.details ?? {})[0];

test("wait shows progress, goes on after a restart, and returns the scores at no model call", async ({
  model,
  startEngine,
}) => {
  const lent = await ScriptedModel.start();
  onTestFinished(() => lent.close());
  const geographer = await lendGeographer(lent);
  const gate = new Gate();
  lent.always(({ text }) => (text.includes("France") ? "Paris" : { text: "Sydney", hold: gate }));
  const { id: datasetId, name: dataset } = await createCapitals();
  const { apply } = await openDesk();
  await apply("evaluator-attach", {
    dataset,
    evaluator: "exact_match",
    inputs: { expected: "reference.city", actual: REPLY },
  });
  await apply("experiment", { dataset, name: "held", model: geographer, messages: askCapital });
  const [{ id }] = (await listExperiments(phoenix, datasetId, 1)) as [{ id: string }];

  model.queue(callTool("wait", { experiments: [id] }), "Half are right.");
  let hasCrashed = false;
  const dying: typeof fetch = (url, init) => (hasCrashed ? new Promise(() => {}) : fetch(url, init));
  const first = await TestChat.open(startEngine({}, { phoenix: (baseUrl) => ({ baseUrl, fetch: dying }) }));
  await first.send("Tell me when it ends.");
  await vi.waitFor(
    () => expect(progressOf(first)).toMatchObject({ experiments: [{ name: "held", runs: 1, expectedRuns: 2 }] }),
    30_000,
  );
  hasCrashed = true;

  const second = await TestChat.open(startEngine(), first.id);
  gate.release();
  expect(await second.settle()).toEqual({ answer: "Half are right.", problem: undefined });
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1]?.lastText).toMatch(
    /^"held" \(\S+\): completed, 2 of 2 runs.*\n {2}exact_match: mean 0.5 over 2 runs$/,
  );
});

test("wait sleeps for a time, ends on Stop, and names an experiment that is not there", async ({ model, chat }) => {
  model.queue(
    callTool("wait", { seconds: 0.05 }),
    callTool("wait", { experiments: ["none such"] }),
    callTool("wait", { seconds: 3600 }),
  );
  await chat.send("Wait.");
  await model.request(2);
  await vi.waitUntil(() => chat.calls.length === 3 && progressOf(chat), 30_000);
  await chat.engine.stop(chat.id);
  await chat.settle();
  expect(model.requests.slice(1).map(({ lastText }) => lastText)).toEqual([
    "The time is up.",
    expect.stringContaining('No experiment "none such"'),
  ]);
  expect(chat.record.activity).toBe("idle");
});

test("an experiment that makes no progress is reported, through a Phoenix that was briefly down", async () => {
  const name = uniqueName("stuck");
  await createExperiment(await createCapitals(), name, [{ output: "Paris", scores: { right: 1 } }]);
  const proxy = await startProxy(phoenixUrl);
  onTestFinished(() => proxy.close());
  const watch = { signal: new AbortController().signal, onProgress() {} };
  proxy.intercept = () => (proxy.requests.length === 3 ? "down" : undefined);
  const patience = { stalledMs: 1500, quietMs: 0 };
  const report = await awaitExperiments(new PhoenixClient({ baseUrl: proxy.url, fetch }), [name], {
    ...watch,
    patience,
  });
  expect(report).toMatch(/incomplete, 1 of 2 runs.*right: mean 1.*No progress for \d+ s/s);
  expect(await awaitExperiments(phoenix, [name], { ...watch, until: Date.now() })).toContain("it has not ended");
});

test("the tool is described in under 100 tokens", () => {
  const { $schema: _, ...parameters } = z.toJSONSchema(wait.inputSchema);
  expect(countTokens(JSON.stringify({ name: "wait", description: wait.description, parameters }))).toBeLessThan(100);
});
