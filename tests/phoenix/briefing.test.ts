import { sumBy } from "es-toolkit";
import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { PerchError } from "@/lib/problem";
import { briefPage } from "@/page/briefing";
import type { PageContext, PageObject } from "@/page/context";
import { PhoenixClient } from "@/phoenix/client";
import {
  agentSpan,
  buildTrace,
  createDataset,
  createExperiment,
  createPrompt,
  failedRefund,
  loadSpans,
  phoenix,
  phoenixUrl,
  spanNodeId,
  toolSpan,
  uniqueName,
} from "@/tests/support/phoenix";

const sessionId = uniqueName("chat");
const refund = buildTrace(failedRefund, { sessionId });
const long = buildTrace(
  agentSpan("reader", {
    children: [
      ...Array.from({ length: 20 }, (_, n) => toolSpan("read", { output: `page ${n} `.repeat(500) })),
      { name: "GET", kind: "UNKNOWN", attributes: { "http.route": "/health" } },
    ],
  }),
);
const toolId = refund.spans[2]!.context.span_id;
const trace: PageObject = { type: "trace", id: refund.traceId };
let project: PageObject;
let span: PageObject;

beforeAll(async () => {
  project = { type: "project", id: (await loadSpans(uniqueName("project"), [...refund.spans, ...long.spans])).id };
  span = { type: "span", id: (await spanNodeId(toolId))! };
});

async function brief(
  context: Partial<PageContext>,
  budget?: number,
  client = phoenix,
): Promise<Record<string, string>> {
  const sections = await briefPage({ baseUrl: phoenixUrl, view: "spans", objects: [], ...context }, client, budget);
  return Object.fromEntries(sections.map(({ key, text }) => [key, text]));
}

test("gives an open trace's transcript, which stays the same when another span is selected", async () => {
  const sections = await brief({ view: "trace", objects: [project, trace, span] });
  expect(Object.keys(sections)).toEqual(["page", "transcript"]);
  expect(sections.page).toContain(`span (span id ${toolId}, node id ${span.id}, in trace ${refund.traceId})`);
  expect(sections.transcript).toContain("Card expired");
  expect((await brief({ objects: [trace] })).transcript).toBe(sections.transcript);
  expect((await brief({ objects: [span] })).transcript).toBe(sections.transcript);
});

test("tells a session once, and a folded span that is selected on its own", async () => {
  const { session } = await phoenix.graphql(
    z.any(),
    `{ session: getProjectSessionById(sessionId: "${sessionId}") { id } }`,
  );
  const folded: PageObject = { type: "span", id: (await spanNodeId(long.spans.at(-1)!.context.span_id))! };
  const sections = await brief({ objects: [trace, { type: "session", id: session.id }, folded] }, 8000);
  expect(Object.keys(sections)).toEqual(["page", "transcript", "transcript_2", "transcript_of_span"]);
  expect(sections.transcript).toContain(`=== session ${sessionId}`);
  expect(sections.transcript_2).toContain(`Read any part whole with: trace ${long.traceId} --from`);
  expect(sections.transcript_of_span).toContain("/health");
  expect(sumBy(Object.values(sections), (text) => text.length)).toBeLessThanOrEqual(8000);
});

test("sums up a project's range, and names the selected rows by their hex ids", async () => {
  const timeRange = { key: "1h", start: new Date(Date.now() - 3_600_000).toISOString() };
  const filter = { on: "spans" as const, condition: "span_kind == 'LLM'" };
  const sections = await brief({
    objects: [project],
    timeRange,
    filter,
    selectedRows: [span],
    selectedText: "a\nView: b",
  });
  expect(sections.project).toContain("traces: 2\ntraces with a failed span: 1\nspans: 26\nfailed spans: 1");
  expect(sections.project).toContain("spans that match the page's filter: 2");
  expect(sections.project).toContain(
    `{"name":"refund_order","kind":"TOOL","count":1,"topErrors":[{"count":1,"like":"Card expired","span":"${toolId}"}]}`,
  );
  expect(sections.page).toContain(`Selected rows (1):\n- span (span id ${toolId}`);
  expect(sections.page).toContain('Selected text: "a\\nView: b"');

  const past = { start: "2020-01-01T00:00:00Z", end: "2020-01-02T00:00:00Z" };
  const empty = await brief({ objects: [project], timeRange: past, filter: { ...filter, condition: "((" } });
  expect(empty.project).toMatch(/traces: 0\n.*filter: "Phoenix refused.*latest trace, outside the range/s);
});

test("briefs a dataset, its example of 2 MB, compared experiments and an evaluator, within the budget", async () => {
  const dataset = await createDataset(uniqueName("golden"), [
    { input: { question: "Capital of Peru?" }, output: { answer: "Lima" } },
    { input: { document: "word ".repeat(400_000) } },
  ]);
  const base = await createExperiment(dataset, "base", [{ output: "Lima", scores: { correct: 1 } }]);
  const next = await createExperiment(dataset, "next", [{ output: "Quito", scores: { correct: 0 } }]);
  const { builtInEvaluators } = await phoenix.graphql(z.any(), "{ builtInEvaluators { id name } }");
  const sections = await brief({
    objects: [
      { type: "dataset", id: dataset.id },
      ...dataset.exampleIds.map((id): PageObject => ({ type: "example", id })),
      { type: "experiment", id: base.id },
      { type: "experiment", id: next.id },
      { type: "evaluator", id: builtInEvaluators[0].id },
    ],
  });
  expect(sections.page).toContain(`dataset "${dataset.name}" (id ${dataset.id})`);
  expect(sections.dataset).toMatch(/exampleCount: 2.*Capital of Peru/s);
  expect(sections.example).toMatch(/output: {"answer":"Lima"}.*Quito/s);
  expect(sections.example_2).toContain("characters left out");
  expect(sections.experiment).toContain('"annotationName":"correct","meanScore":1');
  expect(sections.experiment_2).toContain('"annotationName":"correct","meanScore":0');
  expect(sections.evaluator).toContain(builtInEvaluators[0].name);
  expect(sumBy(Object.values(sections), (text) => text.length)).toBeLessThanOrEqual(40_000);
});

test("gives a prompt's latest messages, or those of the open version, and drafts from the page", async () => {
  const name = uniqueName("prompt");
  const first = await createPrompt(name, [{ role: "system", content: "Old {{tone}}" }]);
  await createPrompt(name, [{ role: "system", content: "New {{tone}}" }]);
  const prompt: PageObject = { type: "prompt", id: first.id };
  expect((await brief({ objects: [prompt] })).prompt).toContain("New {{tone}}");

  const messages = [{ role: "user", content: "Judge {{output}}" }];
  const sections = await brief({
    objects: [prompt, { type: "prompt-version", id: first.versionId }],
    playground: { instances: [{ id: 0, model: "gpt-x", messages }], variables: { tone: "dry" } },
    evaluatorForm: { kind: "llm", name: "judge", messages },
  });
  expect(sections.prompt).not.toContain("{{tone}}");
  expect(sections.prompt_version).toContain("Old {{tone}}");
  expect(sections.playground).toMatch(/gpt-x.*Judge {{output}}.*"tone":"dry"/s);
  expect(sections.evaluator_form).toContain("Judge {{output}}");
});

test("says which objects could not be loaded, and briefs the rest", async () => {
  const gone: PageObject[] = [
    { type: "dataset", id: btoa("Dataset:999999999") },
    { type: "trace", id: "f".repeat(32) },
    { type: "prompt", id: project.id },
  ];
  const sections = await brief({ objects: [...gone, trace] });
  expect(sections.page!.match(/could not be loaded/g)).toHaveLength(3);
  expect(sections.transcript).toContain("Card expired");
});

test.each(["phoenix-unreachable", "phoenix-signed-out", "phoenix-needs-tab"] as const)("throws %s", async (kind) => {
  const client = new PhoenixClient({ baseUrl: phoenixUrl, fetch: () => Promise.reject(new PerchError(kind, "No.")) });
  for (const object of [project, trace]) {
    await expect(brief({ objects: [object] }, undefined, client)).rejects.toMatchObject({ kind });
  }
});

test("on a page that lists objects, names them", async () => {
  await createDataset(uniqueName("dataset"), [{ input: { city: "Oslo" } }]);
  await createPrompt(uniqueName("prompt"), [{ role: "system", content: "Be brief" }]);
  for (const view of ["projects", "datasets", "prompts"]) {
    expect((await brief({ view, objects: [] }))[view]).toMatch(new RegExp(`${view}:\\n- {.*"name":`));
  }
});
