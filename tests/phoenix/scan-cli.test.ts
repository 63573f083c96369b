import { appendFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { range } from "es-toolkit";
import { expect, onTestFinished, vi } from "vitest";
import { diskScanStore } from "@/cli/scan-store";
import { modelOptions, perch, program, run } from "@/tests/phoenix/run-cli";
import { findExpiredCard, loadOrders, orderIn, rowsOf } from "@/tests/support/scans";
import { callBash, Gate } from "@/tests/support/scripted-model";
import { test } from "@/tests/support/vitest";

const orders = await loadOrders(12, "I have waited for weeks. ".repeat(1400));

test("needs --yes above the budget, and a killed process's rerun pays only for the rest @long", async ({ model }) => {
  const home = mkdtempSync(join(tmpdir(), "perch-state-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const env = { PERCH_STATE_DIR: "", XDG_STATE_HOME: home };
  const sh = (script: string, signal?: AbortSignal) =>
    run(program, [...modelOptions(model), "sh", script], { env, signal });
  const script = `traces --project ${orders.project.name} | scan --save nightly "Did it fail?"`;
  expect(await sh(script)).toMatchObject({
    stderr: expect.stringMatching(/12 traces.*input tokens.*--yes/),
    exitCode: 1,
  });
  expect(model.requests).toEqual([]);

  model.queue(...range(5).map(() => findExpiredCard));
  model.always({ hold: new Gate() });
  const kill = new AbortController();
  const killed = sh(`${script} --yes`, kill.signal);
  const store = diskScanStore(join(home, "perch"));
  await vi.waitUntil(async () => model.requests.length === 12 && (await store.list())[0]?.tally.read === 5, {
    timeout: 60_000,
  });
  kill.abort();
  await expect(killed).rejects.toThrow("aborted");
  const [scanId = ""] = readdirSync(join(home, "perch/scans"));
  appendFileSync(join(home, "perch/scans", scanId, "findings.jsonl"), '\n{"id":"cut of');

  model.always(findExpiredCard);
  const rerun = await sh(`${script} --yes`);
  expect([rowsOf(rerun.stdout).length, rerun.exitCode]).toEqual([12, 0]);
  expect(await sh(`scan --resume ${scanId} --yes`)).toMatchObject({
    stderr: expect.stringContaining("read 12 of 12"),
    exitCode: 0,
  });
  const answered = [...model.requests.slice(0, 5), ...model.requests.slice(12)].map(orderIn);
  expect(answered.sort((a, b) => a - b)).toEqual(range(12));
  // Reading needs no model.
  expect(rowsOf((await run(program, ["sh", "scan --results nightly"], { env })).stdout)).toHaveLength(12);
});

test("tells of unread traces, a missing model and a folder that it cannot write to", async ({ model }) => {
  model.always("I would rather not say.");
  const script = `${orders.pipe(0, 1)} scan Q`;
  expect(await perch(...modelOptions(model), "sh", script)).toMatchObject({
    stdout: expect.stringContaining('"unread"'),
    exitCode: 3,
  });
  expect(await perch("sh", script)).toMatchObject({
    stderr: expect.stringContaining("No model is set up"),
    exitCode: 1,
  });
  expect(
    await run(program, [...modelOptions(model), "sh", script], { env: { PERCH_STATE_DIR: program } }),
  ).toMatchObject({
    stderr: expect.stringContaining("Set PERCH_STATE_DIR"),
    exitCode: 1,
  });
});

test("lets the model of perch -p accept no cost", async ({ model }) => {
  model.queue(callBash(`${orders.pipe()} scan --yes Q`), "It costs too much.");
  expect((await perch(...modelOptions(model), "-p", "Scan them")).exitCode).toBe(0);
  expect(model.requests.map(({ lastText }) => lastText.includes("did not accept the cost"))).toEqual([false, true]);
});
