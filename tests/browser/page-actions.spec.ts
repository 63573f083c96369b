import { z } from "zod";
import { accept, changeCard } from "@/tests/support/cards";
import { chips } from "@/tests/support/page";
import { type Action, callPage, playCall } from "@/tests/support/page-actions";
import {
  agentSpan,
  buildTrace,
  createDataset,
  failedRefund,
  loadTrace,
  phoenix,
  phoenixUrl,
  toolSpan,
  uniqueName,
} from "@/tests/support/phoenix";
import { ask, expect, test } from "@/tests/support/playwright";
import { callBash, Gate } from "@/tests/support/scripted-model";

test("filters, time ranges and pages are set and read back, under a root path", async ({
  ready,
  model,
  secured,
  perch,
}) => {
  const { seeder } = secured;
  const old = buildTrace(failedRefund, { start: new Date(Date.now() - 2 * 86_400_000), sessionId: uniqueName("old") });
  const recent = buildTrace(failedRefund, { sessionId: uniqueName("recent") });
  const fine = buildTrace(agentSpan("greeter", { input: "Hello", output: "Hi" }), { sessionId: uniqueName("fine") });
  const project = await seeder.loadSpans(uniqueName("actions"), [...old.spans, ...recent.spans, ...fine.spans]);
  const dataset = await seeder.createDataset(uniqueName("actions"), [{ input: { question: "Why?" } }]);
  const first = await seeder.createExperiment(dataset, "first", [{ output: "Because" }]);
  const second = await seeder.createExperiment(dataset, "second", [{ output: "No idea" }]);
  await secured.signIn(perch.context, "member");
  const { page, panel } = await ready(`${project.path}/spans`, { baseUrl: secured.url });
  await expect(page.getByText("greeter").first()).toBeVisible();
  const act = (...actions: Action[]) => playCall({ panel, model }, callPage(...actions));

  await test.step("a filter and a time range both hold, in two model calls", async () => {
    const result = await act(["filter", { condition: "status_code == 'ERROR'", last: "3h" }]);
    expect(model.requests).toHaveLength(2);
    expect(model.requests[0].text).toMatch(/<page_actions>\nread .*\nopen .*\ncompare .*\nfilter .*\n<\/page_actions>/);
    expect(result).toContain("Spans that match: 1.");
    expect(result).toMatch(/Time range: last 3h.*\nFilter on spans: "status_code == 'ERROR'"/);
    await expect(page.getByRole("row").filter({ hasText: "refund_order" })).toHaveCount(1);
    expect(new URL(page.url()).searchParams.get("timeRangeKey")).toBe("3h");
  });

  await test.step("a broken filter sets nothing, and the error tells what ran", async () => {
    const result = await act(
      ["read"],
      ["filter", { condition: "name = 1", last: "7d" }],
      ["open", { path: "/prompts" }],
    );
    expect(result).toMatch(/read: done\nfilter FAILED: Phoenix refuses that filter.*\nNot run: open\n.*last 3h/s);
    expect(await act(["run"])).toContain("This page has no such action");
  });

  await test.step("traces and sessions, and the shell follows the page", async () => {
    const start = new Date(Date.now() - 3 * 86_400_000).toISOString();
    const end = new Date(Date.now() - 86_400_000).toISOString();
    const traces = callPage(["filter", { on: "traces", condition: "error_count > 0", start, end }]);
    model.queue(traces);
    const index = model.requests.length + 1;
    model.queue(callBash("traces | jq -r .trace_id"), "Listed.");
    await ask(panel, "And two days ago?");
    await expect(panel.getByText("Listed.")).toBeVisible();
    expect(model.requests[index].lastText).toContain(`Traces that match: 1.`);
    expect(model.requests[index].lastText).toContain(`from ${start} to ${end}`);
    expect(model.requests[index + 1].lastText).toMatch(new RegExp(`^${old.traceId}\\nstderr`));
    const sessions = await act(["filter", { on: "sessions", condition: "num_traces_with_error > 0", last: "7d" }]);
    expect(sessions).toContain("Sessions that match: 2.");
  });

  await test.step("opening objects", async () => {
    const opened = await act(["filter", { last: "30d" }], ["open", { span: recent.rootId }]);
    expect(opened).toMatch(/View: trace.*Time range: last 30d/s);
    await expect(page.getByRole("dialog").getByText("Please refund order A-1042.").first()).toBeVisible();
    expect(await act(["compare", { experiments: [first.id, second.id] }])).toContain("View: compare-experiments");
    await expect(page.getByText("No idea").first()).toBeVisible();
    expect(await act(["open", { path: "/datasets/nothing/examples" }])).toMatch(/has no page at.*View: compare/s);
    expect(await act(["open", { path: `${model.url}/` }])).toContain("is not a page of the Phoenix");
    expect(await act(["open", { dataset: dataset.name }])).toContain("View: examples");
    expect(page.url()).toContain(`${secured.url}/datasets/${dataset.id}/examples`);
  });
});

test("actions stay with the chat's tab, and are refused once it shows another Phoenix or has closed @long", async ({
  ready,
  model,
  perch,
  phoenixProxy,
}) => {
  const { page, panel } = await ready("/prompts");
  await expect(page.getByRole("link", { name: "Prompts" }).first()).toBeVisible();
  const gates = [new Gate(), new Gate(), new Gate()];
  model.queue(...gates.map((hold) => ({ ...callPage(["open", { path: "/datasets" }]), hold })), "Gone.");
  await ask(panel, "Open the datasets");
  await gates[0].reached;
  const other = await perch.openTab(page.url());
  gates[0].release();
  await gates[1].reached;
  expect([page, other].map((tab) => new URL(tab.url()).pathname)).toEqual(["/datasets", "/prompts"]);

  await page.goto(`${phoenixProxy.url}/healthz`);
  gates[1].release();
  expect((await model.request(2)).lastText).toContain("shows another site");
  await page.close();
  gates[2].release();
  expect((await model.request(3)).lastText).toContain("has been closed");
  expect(new URL(other.url()).pathname).toBe("/prompts");
});

test("the open page shows a write and its Undo at once, and keeps its filter and the chat", async ({
  ready,
  model,
}) => {
  const trace = await loadTrace();
  const label = uniqueName("label");
  const data = [{ span_id: trace.rootId, name: "quality", annotator_kind: "HUMAN", result: { label } }];
  const written = await phoenix.rest(z.any(), "/v1/span_annotations?sync=true", { method: "POST", body: { data } });
  const condition = "name == 'support_agent'";
  const { page, panel } = await ready(
    `${trace.project.path}/spans?spanFilterCondition=${encodeURIComponent(condition)}`,
  );
  const propose = (kind: string, payload: object, title: string) =>
    playCall({ panel, model }, callBash(`propose ${kind} '${JSON.stringify(payload)}'`), () =>
      accept(changeCard(panel, title).last()),
    );
  const open = (input: object) => playCall({ panel, model }, callPage(["open", input]));

  await expect(page.getByRole("table").getByText(label)).toBeVisible();
  const query = `mutation { deleteSpanAnnotations(input: {annotationIds: ["${written.data[0].id}"]}) { __typename } }`;
  await page.evaluate(() => Object.assign(window, { sameDocument: true }));
  await propose("graphql", { query }, "nnotations");
  await expect(page.getByRole("table").getByText(label)).toBeHidden();
  await expect(page.getByRole("table").getByText("support_agent")).toBeVisible();
  await expect(chips(panel).filter({ hasText: condition })).toBeVisible();
  await expect(changeCard(panel, "nnotations")).toContainText("Applied");
  await expect(panel.getByRole("article", { name: "Your message" })).toContainText("Go on");
  expect(await page.evaluate(() => "sameDocument" in window)).toBe(true);

  const dataset = await createDataset(uniqueName("refresh"), [{ input: { question: "First?" } }]);
  await open({ dataset: dataset.name });
  await expect(page.getByText("First?")).toBeVisible();
  await propose(
    "examples-add",
    { dataset: dataset.name, examples: [{ input: { question: "Second?" } }] },
    dataset.name,
  );
  await expect(page.getByText("Second?")).toBeVisible();
  await changeCard(panel, dataset.name).getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("Second?")).toBeHidden();

  const name = uniqueName("refresh");
  await open({ path: "/prompts" });
  await page.getByRole("searchbox").fill(name);
  await propose("prompt", { name, model: "openai:gpt-5", messages: [{ role: "user", content: "Hi" }] }, name);
  await expect(page.getByRole("link", { name })).toBeVisible();
  await changeCard(panel, name).getByRole("button", { name: "Undo" }).click();
  await expect(page.getByRole("link", { name })).toBeHidden();
  await expect(page.getByRole("searchbox")).toHaveValue(name);
});

test("a quote far down in a span's JSON is highlighted and scrolled into view", async ({ openPhoenix, perch }) => {
  const orders = Array.from({ length: 400 }, (_, id) => ({
    id,
    note: id === 300 ? 'Said "stop"\nat the café' : "Fine",
  }));
  const trace = await loadTrace(toolSpan("list_orders", { input: {}, output: { orders } }));
  const page = await openPhoenix(trace.path);
  await expect(page.getByRole("dialog").getByText("orders").first()).toBeVisible();
  const [tab] = await perch.extensionPage.evaluate(() => chrome.tabs.query({ active: true }));
  await perch.callBackground("drivePage", tab.id, phoenixUrl, "highlight", { quote: 'said "stop" at the café' });
  const inSight = () =>
    page.evaluate(() => {
      const [range] = [...(CSS.highlights.get("perch-quote") ?? [])] as Range[];
      const { x, y, height } = range?.getClientRects()[0] ?? new DOMRect();
      return document.elementFromPoint(x + 1, y + height / 2)?.contains(range?.startContainer) && String(range);
    });
  await expect.poll(inSight).toBe('Said \\"stop\\"\\nat the café');
});
