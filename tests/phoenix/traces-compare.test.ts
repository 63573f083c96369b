import { randomUUID } from "node:crypto";
import { range } from "es-toolkit";
import { beforeAll, expect, test } from "vitest";
import { agentSpan, buildTrace, llmSpan, loadSpans, toolSpan, uniqueName } from "@/tests/support/phoenix";
import { runShell } from "./run-shell";

const DEPLOY = Date.parse("2026-03-02T14:05:00Z");

/** At the deploy the model and the prompt change and searches begin to time out. The rest is noise. */
function traceAt(minute: number) {
  const isAfter = minute >= 0;
  const start = new Date(DEPLOY + minute * 60_000);
  const metadata = {
    "metadata.region": minute % 2 ? "eu" : "us",
    "metadata.ticket": randomUUID(),
    "metadata.hour": `${start.toISOString().slice(0, 13)}:00:00Z`,
    "metadata.thread_id": `thread-${Math.floor(minute / 15)}`,
    "metadata.prompt_version": isAfter ? "v8" : "v7",
  };
  const search = toolSpan(
    "search",
    isAfter && minute % 2 ? { error: `Timeout after ${900 + minute}ms`, ms: 3000 } : {},
  );
  const reply = llmSpan("Hello", "Hi", { attributes: { "llm.model_name": isAfter ? "model-b" : "model-a" } });
  const rare = minute === 3 || minute === 4 ? [toolSpan("rare")] : [];
  return buildTrace(
    agentSpan("agent", { attributes: metadata, ms: 100 + (Math.abs(minute) % 7), children: [search, reply, ...rare] }),
    { start },
  );
}

let compare: (args: string) => ReturnType<typeof runShell>;

beforeAll(async () => {
  const { name } = await loadSpans(
    uniqueName("compare"),
    range(-30, 30).flatMap((minute) => traceAt(minute).spans),
  );
  compare = (args) => runShell(`traces compare --project ${name} ${args}`);
});

test("what changed at a time ranks, and noise, ids and timestamps do not", async () => {
  const { stdout, stderr } = await compare("--at 2026-03-02T14:05Z");
  expect(stderr).toBe("");
  expect(stdout).toMatchInlineSnapshot(`
    "A: 30 traces, before 2026-03-02T14:05:00Z
    B: 30 traces, from 2026-03-02T14:05:00Z
    A → B, per trace:
      with an error: 0% → 50%; DIFFERS
      latency: median 126ms → 138ms, p95 129ms → 3.1s, mean 126ms → 1.6s; DIFFERS
      tokens: median 18 → 18, p95 18 → 18, mean 18 → 18; within noise
      cost: not recorded
    values that differ, by share of traces:
      model: "model-b" 0% → 100%, "model-a" 100% → 0%
      metadata.prompt_version: "v8" 0% → 100%, "v7" 100% → 0%
      error: "search: Timeout after #" 0% → 50%
    themes: no grouped scan covers both sides
    "
  `);
});

test("two windows of the same traffic differ in nothing", async () => {
  const { stdout } = await compare("'..2026-03-02 13:50 UTC' '2026-03-02T13:50Z .. 2026-03-02T14:05Z'");
  expect(stdout).toMatch(/^A: 15 traces.*\nB: 15 traces/);
  expect(stdout).toContain("none beyond chance");
  expect(stdout).not.toContain("DIFFERS");
});

test("one filter is set against the rest, and a sample says that it is one", async () => {
  const { stdout } = await compare("'error_count > 0' --since 2026-03-02T14:05Z --sample 12");
  expect(stdout).toMatch(/^A: 15 traces.*but for those of B\nB: 15 traces/);
  expect(stdout).toContain("in a sample of 12 and 12");
  expect(stdout).toContain('metadata.region: "eu" 0% → 100%, "us" 100% → 0%');
  expect(stdout).not.toContain("model-b");
});

test.each([
  ["", "give --at TIME, or else one or two sides"],
  ["--at 1h 'error_count > 0'", "give --at TIME"],
  ["--at soon", '--at "soon" is not a time'],
  ["--at 2026-01-01 --since 2026-03-01", "is outside the time range"],
  ["--at 2026-04-01", /side B .* holds no trace .* Its traces run from 2026-03-02/],
  ["'errors > 0'", "Phoenix refuses the filter"],
  ["'2026-03-02..later'", /"later" is not a time/],
])("`traces compare %s` says what is wrong", async (args, message) => {
  const { stdout, stderr, exitCode } = await compare(args);
  expect(stderr).toMatch(message);
  expect([stdout, exitCode > 0]).toEqual(["", true]);
});
