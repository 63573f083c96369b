import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import {
  agentSpan,
  buildTrace,
  failedRefund,
  llmSpan,
  loadSpans,
  phoenix,
  phoenixUrl,
  spanNodeId,
  toolSpan,
  uniqueName,
} from "@/tests/support/phoenix";
import { runShell } from "./run-shell";

const sessionId = uniqueName("Zürich's chat");
const refund = buildTrace(failedRefund, { sessionId });
const thanks = buildTrace(
  agentSpan("support_agent", {
    children: [llmSpan("Thanks!", "Any time."), { name: "GET", kind: "UNKNOWN", attributes: { "http.method": "GET" } }],
  }),
  { sessionId, start: new Date() },
);
const [, askId, toolId, answerId] = refund.spans.map(({ context }) => context.span_id);
const foldedId = thanks.spans.at(-1)!.context.span_id;

beforeAll(async () => {
  // The later trace arrives first.
  await loadSpans(uniqueName("project"), [...thanks.spans, ...refund.spans]);
  const post = (path: string, data: object) => phoenix.rest(z.unknown(), path, { method: "POST", body: { data } });
  const verdict = { name: "quality", annotator_kind: "HUMAN", result: { label: "bad", score: 0 } };
  await post("/v1/trace_annotations?sync=true", [{ trace_id: refund.traceId, ...verdict }]);
  await post("/v1/span_notes", { span_id: toolId, note: "Seen twice today" });
});

test("reads a trace by any of its ids, with its annotations and notes", async () => {
  const { stdout, exitCode } = await runShell(`trace ${refund.traceId}`);
  expect(exitCode).toBe(0);
  expect(stdout).toContain(`## ${toolId} ERROR refund_order`);
  expect(stdout).toContain("note: annotation quality by human: bad, score 0");
  expect(stdout).toContain("annotation: note by human: Seen twice today");

  const { trace } = await phoenix.graphql(z.any(), `{ trace: getTraceByOtelId(traceId: "${refund.traceId}") { id } }`);
  for (const id of [refund.traceId.toUpperCase(), `0x${toolId}`, trace.id, await spanNodeId(toolId!)]) {
    expect((await runShell(`trace ${id}`)).stdout).toBe(stdout);
  }
  const piped = `printf '%s\\r\\n' '{"trace_id":"${refund.traceId}"}' '' '"${toolId}"' | trace`;
  expect((await runShell(piped)).stdout).toBe(stdout);
  const page = { baseUrl: phoenixUrl, view: "trace", objects: [{ type: "trace" as const, id: refund.traceId }] };
  expect((await runShell("trace", { page })).stdout).toBe(stdout);
});

test("reads a session in order of time, and the call that its outline gives", async () => {
  const { stdout } = await runShell(`trace "${sessionId}" --outline`);
  expect(stdout).toMatch(/2 traces.*Card expired.*Thanks!/s);
  const call = /whole with: (.*)/.exec(stdout)![1]!.replace("SPAN_ID", toolId!).replace("SPAN_ID", toolId!);
  const part = await runShell(call);
  expect(part.stdout).toContain("Card expired");
  expect(part.stdout).not.toMatch(/Please refund|on its way|Thanks/);
});

test("prints single spans in full, folded ones too", async () => {
  const { stdout } = await runShell(`trace --span ${foldedId} ${answerId}`);
  expect(stdout).toMatch(/"http.method":"GET".*"llm.provider":"openai".*result: Card expired/s);
  expect((await runShell(`trace ${thanks.traceId} --from ${foldedId}`)).stderr).toContain(`trace --span ${foldedId}`);
});

test("reads a root and a failed span whose parent never arrived as one trace, with the gap", async () => {
  const lost = agentSpan("lost", { children: [toolSpan("charge", { error: "Card expired" })] });
  const { traceId, rootId, spans } = buildTrace(agentSpan("shop", { input: "Pay", children: [lost] }));
  const [root, missing, orphan] = spans;
  await loadSpans(uniqueName("project"), [root!, orphan!]);
  const { stdout } = await runShell(`trace ${traceId}`);
  expect(stdout).toMatch(
    new RegExp(`2 spans, 1 error.*${rootId}.*parent span ${missing!.context.span_id} is missing.*Card expired`, "s"),
  );
  expect((await runShell(`trace ${orphan!.context.span_id}`)).stdout).toBe(stdout);
});

test("names each id that it cannot find, and still prints the others", async () => {
  const missing = ["f".repeat(32), btoa("Trace:999999999"), btoa("Span:999999999"), "nonsense"];
  const { stdout, stderr, exitCode } = await runShell(`trace ${missing.join(" ")} ${await spanNodeId(toolId!)}`);
  expect(exitCode).toBe(1);
  expect(stdout).toContain("Card expired");
  for (const id of missing) expect(stderr).toContain(`no trace, span or session with the id "${id}"`);
});

test.each([
  ["trace", "no ID was given"],
  ["echo '{\"name\":1}' | trace", "has no trace_id"],
  [`trace ${refund.traceId} --from ${answerId} --to ${askId}`, "Swap --from and --to"],
  [`trace --span ${refund.traceId}`, "is no span"],
])("says how to fix the call %#", async (script, message) => {
  const { stderr, exitCode } = await runShell(script);
  expect(stderr).toContain(message);
  expect(exitCode).not.toBe(0);
});

test("counts 1,200 spans and finds the only error, beyond the first 1,000 fetched", { timeout: 240_000 }, async () => {
  const children = Array.from({ length: 1199 }, (_, n) =>
    toolSpan("step", { output: n, error: n === 100 ? "Disk full" : undefined }),
  );
  const { traceId, spans } = buildTrace(agentSpan("batch", { children }));
  const project = await loadSpans(uniqueName("project"), spans);
  const pageSchema = z.object({ data: z.array(z.object({ status_code: z.string() })) });
  const first = await phoenix.rest(pageSchema, `/v1/projects/${project.id}/spans`, {
    query: { trace_id: traceId, limit: 1000 },
  });
  expect(first.data.filter(({ status_code }) => status_code === "OK")).toHaveLength(1000);

  const { stdout } = await runShell(`trace --outline ${traceId}; trace ${traceId} | grep -c '^result: '`);
  expect(stdout).toMatch(/1200 spans, 1 error.*Disk full.*\n1199\n$/s);
  expect(stdout).not.toContain("PARTIAL");
});
