// A large scan in the real extension, against a model of fixed latency. Build first, then:
//   tsx bench/scan.ts [TRACES=10000] [LATENCY_MS=1000]
// Its Phoenix keeps the traces in .cache/bench-scan, so only the first run waits for them to be stored.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createSecureServer } from "node:http2";
import type { AddressInfo } from "node:net";
import { cpus, tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { chunk, delay, median, range } from "es-toolkit";
import { z } from "zod";
import { MAX_CONCURRENCY } from "@/jobs/scan/pace";
import { LOADERS } from "@/jobs/scan/run";
import { loadRecordings } from "@/phoenix/traces";
import { startPhoenix } from "@/scripts/lib/local-phoenix";
import { PhoenixSeeder } from "@/scripts/lib/phoenix-seeder";
import { ROOT } from "@/scripts/lib/programs";
import { buildTrace } from "@/scripts/lib/trace-builder";
import { waitFor } from "@/scripts/lib/wait";
import { findExpiredCard, orderIn, orderTrace } from "@/tests/support/scans";
import { CHEAP_DRAWING, TestBrowser } from "@/tests/support/test-browser";

const [count = 10_000, latencyMs = 1000] = z.array(z.coerce.number().int().min(100)).parse(process.argv.slice(2));
const PROJECT = `bench-scan-${count}`;
const PADDING = "I have waited for weeks. ".repeat(160);
const TIMED_READS = 1000;
const HOURS = 3 * 3_600_000;

/** A trace's ids follow from its number, so a later run finds it. */
function traceOf(order: number): ReturnType<typeof buildTrace> {
  let serial = (count * 1_000_000 + order) * 10;
  const randomHex = (bytes: number): string => (++serial).toString(16).padStart(bytes * 2, "0");
  return buildTrace(orderTrace(order, PADDING), { randomHex });
}

async function seed(seeder: PhoenixSeeder): Promise<void> {
  const stored = (await seeder.findProject(PROJECT))?.traceCount ?? 0;
  for (const orders of chunk(range(stored, count), 2000)) {
    console.log(`Storing traces from ${orders[0]} on`);
    await seeder.loadSpans(
      PROJECT,
      orders.flatMap((order) => traceOf(order).spans),
    );
  }
}

/** With as many requests at a time as a scan sends, and no browser. */
async function phoenixSeconds({ client }: PhoenixSeeder): Promise<number> {
  const ids = range(Math.min(count, TIMED_READS)).map((order) => traceOf(order).traceId);
  const started = performance.now();
  const shares = chunk(ids, Math.ceil(ids.length / LOADERS));
  await Promise.all(
    shares.map(async (share) => {
      for await (const _ of loadRecordings(client, share, { annotations: false }));
    }),
  );
  return ((performance.now() - started) / 1000) * (count / ids.length);
}

/** It speaks HTTP/2, as providers do: over HTTP/1.1 a browser sends only six requests at a time. */
async function startModel(folder: string): Promise<{ baseUrl: string; answered: number[]; close(): void }> {
  const [key, cert] = [path.join(folder, "key.pem"), path.join(folder, "cert.pem")];
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"];
  execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
  const answered: number[] = [];
  const server = createSecureServer(
    { key: readFileSync(key), cert: readFileSync(cert) },
    async (incoming, response) => {
      const [body] = await Promise.all([text(incoming).catch(() => ""), delay(latencyMs)]);
      if (response.stream.destroyed) return;
      if (incoming.method !== "POST") return void response.writeHead(404).end();
      answered.push(orderIn({ text: body }));
      const choices = [{ index: 0, delta: { content: findExpiredCard({ text: body }) }, finish_reason: "stop" }];
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`);
    },
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `https://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { baseUrl, answered, close: () => server.close() };
}

async function type(panel: Page, script: string): Promise<void> {
  await panel.getByRole("tab", { name: "Terminal" }).click();
  await panel.getByRole("textbox", { name: "Command" }).fill(script);
  await panel.getByRole("textbox", { name: "Command" }).press("Enter");
}

async function startScan(panel: Page, question: string): Promise<void> {
  await type(panel, `traces --project ${PROJECT} --since all --fields trace_id | scan "${question}" > /dev/null`);
  await panel.getByRole("button", { name: "Scan all" }).click({ timeout: HOURS });
  await panel.getByRole("progressbar", { name: "Read so far" }).waitFor();
}

const untilDone = (panel: Page): Promise<void> =>
  panel.getByRole("progressbar", { name: "Read so far" }).waitFor({ state: "hidden", timeout: HOURS });

const running = process.env.PERCH_TEST_PHOENIX;
const phoenix = running
  ? { url: running, stop: undefined }
  : await startPhoenix({ folder: path.join(ROOT, ".cache/bench-scan") });
const profile = mkdtempSync(path.join(tmpdir(), "perch-bench-"));
const model = await startModel(profile);
const perch = new TestBrowser({ profile, headless: true, args: [...CHEAP_DRAWING, "--ignore-certificate-errors"] });

async function openPanel(): Promise<Page> {
  await (await perch.openTab(`${phoenix.url}/support`)).waitForLoadState("networkidle");
  return perch.openPanel();
}

interface Watched {
  seconds: number;
  /** In megabytes, twice a second. */
  heaps: number[];
  longestTask: number;
}

async function watch(panel: Page, work: () => Promise<unknown>): Promise<Watched> {
  const started = performance.now();
  await panel.evaluate(`window.longest = 0;
    new PerformanceObserver((list) => { for (const task of list.getEntries()) longest = Math.max(longest, task.duration); })
      .observe({ type: "longtask" })`);
  // The hub and the panel are pages of one extension, and so share one heap.
  const devtools = await perch.context.newCDPSession(perch.extensionPage);
  const heaps: number[] = [];
  const sample = async (): Promise<number> =>
    heaps.push((await devtools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20);
  const sampling = setInterval(sample, 500);
  await work().finally(() => clearInterval(sampling));
  const seconds = (performance.now() - started) / 1000;
  return { seconds, heaps, longestTask: await panel.evaluate<number>("longest") };
}

try {
  const seeder = new PhoenixSeeder(phoenix.url);
  await seed(seeder);
  const readSeconds = await phoenixSeconds(seeder);
  // The first request goes alone.
  const modelSeconds = ((1 + Math.ceil((count - 1) / MAX_CONCURRENCY)) * latencyMs) / 1000;
  console.log(
    `${count} traces, ${latencyMs} ms a reply, ${MAX_CONCURRENCY} at a time, on ${cpus().length} × ${cpus()[0]?.model}`,
  );

  await perch.start();
  await perch.turnOn(phoenix.url);
  await perch.grant(model.baseUrl);
  await perch.saveCredentials("openai-compatible", { baseUrl: model.baseUrl });
  await perch.saveSettings({ consented: true, model: { provider: "openai-compatible", name: "scripted" } });
  let panel = await openPanel();
  await startScan(panel, "Did the refund fail?");
  const hasAnswered = (traces: number) => (): boolean => new Set(model.answered).size >= traces;
  const first = await watch(panel, () => waitFor("half of the scan", hasAnswered(count / 2), HOURS));
  await perch.restart();
  panel = await openPanel();
  const answeredBefore = new Set(model.answered).size;
  const second = await watch(panel, () => waitFor("the rest of the scan", hasAnswered(count), HOURS));
  await untilDone(panel);

  // The time of the restart, and what was answered during it, are left out.
  const share = (count / 2 + count - answeredBefore) / count;
  const seconds = (first.seconds + second.seconds) / share;
  const allowed = `the model allows ${modelSeconds.toFixed(1)} s and Phoenix ${readSeconds.toFixed(1)} s`;
  const ratio = seconds / Math.max(modelSeconds, readSeconds);
  console.log(`Time: ${seconds.toFixed(1)} s, where ${allowed}: ${ratio.toFixed(2)} times the slower (target 1.25)`);
  const heaps = [...first.heaps, ...second.heaps];
  const quarters = chunk(heaps, Math.ceil(heaps.length / 4)).map((quarter) => median(quarter).toFixed(0));
  console.log(
    `Heap: peak ${Math.max(...heaps).toFixed(0)} MB (target 300); median by quarter ${quarters.join(", ")} MB`,
  );
  console.log(`The panel's longest task: ${Math.max(first.longestTask, second.longestTask) || "under 50"} ms`);
  const tally = `jq -sr '"\\(map(select(.answer != null)) | length) answers for \\(map(.trace_id) | unique | length) traces."'`;
  await type(panel, `scan --results $(scan --list | jq -sr '.[0].scan') | ${tally}`);
  const outcome = await panel.getByText(/\d+ answers for \d+ traces/).innerText({ timeout: HOURS });
  console.log(`Restarted half-way: ${outcome.trim()} ${model.answered.length - count} replies were lost in flight.`);
} finally {
  await perch.context?.close();
  model.close();
  await phoenix.stop?.();
  rmSync(profile, { recursive: true, force: true, maxRetries: 3 });
}
