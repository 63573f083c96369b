import type { Page } from "@playwright/test";
import type { PageContext } from "@/page/context";
import { chips, selectText } from "@/tests/support/page";
import {
  buildTrace,
  createDataset,
  createExperiment,
  createPrompt,
  failedRefund,
  loadSpans,
  loadTrace,
  phoenixUrl,
  spanNodeId,
  uniqueName,
} from "@/tests/support/phoenix";
import { expect, test } from "@/tests/support/playwright";
import type { TestBrowser } from "@/tests/support/test-browser";

/** Listens to the tab in front as a view does, to see the fields that no chip shows. */
async function watchTab(perch: TestBrowser, page: Page) {
  await page.locator("perch-overlay").waitFor({ state: "attached" });
  const seen = await perch.extensionPage.evaluateHandle(async () => {
    const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
    const latest: { context?: PageContext } = {};
    chrome.tabs.connect(tab.id, { name: "page" }).onMessage.addListener((report) => Object.assign(latest, report));
    return latest;
  });
  const context = () => seen.evaluate(({ context }) => context);
  return {
    shows: (expected: Partial<PageContext> | Record<string, unknown>) => expect.poll(context).toMatchObject(expected),
    lacks: (field: keyof PageContext) => expect.poll(context).not.toHaveProperty(field),
    async goTo(path: string) {
      const [tab] = await perch.extensionPage.evaluate(() => chrome.tabs.query({ active: true, currentWindow: true }));
      await perch.callBackground("drivePage", tab.id, phoenixUrl, "followLink", { path });
    },
  };
}

const tickRow = (page: Page) => page.locator("tbody tr").first().locator("label").first().click({ force: true });

async function typeInto(page: Page, editor: ReturnType<Page["locator"]>, text: string) {
  await editor.click();
  await page.keyboard.press("ControlOrMeta+a");
  // In one edit: Phoenix would apply an emptied filter on the way.
  await (text ? page.keyboard.insertText(text) : page.keyboard.press("Backspace"));
}

test("reads a project's pages: names, time range, live filters, selected rows, trace, span and session", async ({
  perch,
  openPhoenix,
}) => {
  const sessionId = uniqueName("session");
  const trace = buildTrace(failedRefund, { sessionId });
  const { id, name, path } = await loadSpans(uniqueName("project"), trace.spans);
  const project = { type: "project", id, name };
  const root = { type: "span", id: await spanNodeId(trace.rootId), name: "support_agent" };
  const page = await openPhoenix(`${path}/spans`);
  const tab = await watchTab(perch, page);

  await tab.shows({
    view: "spans",
    objects: [project],
    timeRange: { key: "7d", start: expect.stringMatching(/:00\.000Z$/) },
    filter: { on: "spans", condition: "parent_id is None" },
  });
  await tickRow(page);
  await tab.shows({ selectedRows: [root] });
  await tickRow(page);
  await tab.lacks("selectedRows");

  const filterField = page.locator(".cm-content").first();
  await typeInto(page, filterField, "span_kind == 'TOOL'");
  await tab.shows({ filter: { on: "spans", condition: "span_kind == 'TOOL'" } });
  await page.getByRole("link", { name: "refund_order" }).waitFor();
  await typeInto(page, filterField, "span_kind = &&");
  await page.locator("[data-is-invalid=true]").waitFor();
  await selectText(page.getByText("Total Traces").first());
  await tab.shows({ selectedText: "Total Traces", filter: { condition: "span_kind == 'TOOL'" } });
  await typeInto(page, filterField, "");
  await tab.lacks("filter");

  const range = { start: "2020-01-02T03:04:00.000Z", end: "2040-01-01T00:00:00.000Z" };
  await tab.goTo(`${path}/traces?timeRangeStart=${range.start}&timeRangeEnd=${range.end}`);
  await tab.shows({ view: "traces", timeRange: range });
  await page.getByText("filter condition (e.g. num_spans").waitFor();
  await typeInto(page, page.locator(".cm-content").first(), "error_count > 0");
  await tab.shows({ filter: { on: "traces", condition: "error_count > 0" } });
  await tickRow(page);
  await tab.shows({ selectedRows: [{ type: "trace", id: trace.traceId }] });

  // Phoenix may still be writing the filter into its address, which cancels the first try.
  await tab.goTo(`/redirects/spans/${trace.rootId}`);
  await tab.shows({ view: "trace", objects: [project, { type: "trace", id: trace.traceId }, root] });
  await page.getByRole("tab", { name: "Attributes" }).waitFor();
  await tab.goTo(`/redirects/sessions/${sessionId}`);
  // Phoenix 20.3 selects a span too.
  const session = expect.objectContaining({ type: "session", name: sessionId });
  await tab.shows({ view: "session", objects: expect.arrayContaining([expect.objectContaining(project), session]) });
});

test("reads datasets, experiments, prompts, the evaluator form and the playground @long", async ({
  perch,
  openPhoenix,
}) => {
  const { id, name, exampleIds } = await createDataset(uniqueName("dataset"), [{ input: { city: "Oslo" } }]);
  const dataset = { type: "dataset", id, name };
  const run = async (title: string) => ({
    type: "experiment",
    ...(await createExperiment({ id, name, exampleIds, versionId: "" }, title, [{ output: "rain" }])),
  });
  const [first, second] = [await run("first"), await run("second")];
  const prompt = await createPrompt(uniqueName("prompt"), [{ role: "user", content: "Weather in {{city}}?" }]);
  const page = await openPhoenix(`/datasets/${id}/examples`);
  const tab = await watchTab(perch, page);

  await tickRow(page);
  await tab.shows({ view: "examples", objects: [dataset], selectedRows: [{ type: "example", id: exampleIds[0] }] });
  await tab.lacks("timeRange");
  await tab.goTo(`/datasets/${id}/examples/${exampleIds[0]}`);
  await tab.shows({ view: "example", objects: [dataset, { type: "example", id: exampleIds[0] }] });
  await tab.goTo(`/datasets/${id}/experiments`);
  await page.getByRole("link", { name: "second" }).waitFor();
  await tickRow(page);
  await tab.shows({ view: "experiments", selectedRows: [second] });
  await tab.goTo(`/datasets/${id}/compare?experimentId=${second.id}&experimentId=${first.id}`);
  await tab.shows({ view: "compare-experiments", objects: [dataset, second, first] });
  await tab.goTo(`/prompts/${prompt.id}/versions/${prompt.versionId}`);
  await tab.shows({ objects: [{ type: "prompt", name: prompt.name }, { id: prompt.versionId }] });

  await tab.goTo(`/datasets/${id}/evaluators?createLlmEvaluator=true`);
  await page.getByRole("dialog").getByRole("textbox", { name: "Name" }).first().fill("politeness");
  const messages = expect.arrayContaining([{ role: "system", content: expect.stringMatching(/\w/) }]);
  await tab.shows({ evaluatorForm: { kind: "llm", name: "politeness", messages } });
  await tab.lacks("playground");

  await tab.goTo(`/playground?promptId=${prompt.id}`);
  const instance = (content: string) => ({
    instances: [{ model: "gpt-4o-mini", messages: [{ role: "user", content }] }],
  });
  await tab.shows({
    objects: [{ name: prompt.name }, { id: prompt.versionId }],
    playground: instance("Weather in {{city}}?"),
  });
  await tab.lacks("evaluatorForm");
  await typeInto(page, page.locator(".cm-content", { hasText: "Weather in" }), "Rain in {{city}}?");
  await typeInto(page, page.locator(".cm-content").last(), "Bergen");
  await tab.shows({ playground: { ...instance("Rain in {{city}}?"), variables: { city: "Bergen" } } });
});

test("the side panel follows tab switches, the Back button, reloads and the theme @long", async ({ perch, ready }) => {
  const [one, two] = await Promise.all([loadTrace(), loadTrace()]);
  const { page, panel } = await ready(one.path);
  await expect(chips(panel)).toContainText([one.project.name, one.traceId.slice(0, 8)]);
  await expect(panel.getByRole("button", { name: "Why did this fail?" })).toBeVisible();
  await expect(panel.locator("html")).toHaveCSS("color-scheme", "dark");

  const other = await perch.openTab(phoenixUrl + two.path);
  await expect(chips(panel)).toContainText([two.project.name]);
  await other.goto(`${phoenixUrl}/healthz`);
  await expect(chips(panel)).toHaveCount(0);
  await other.goBack({ waitUntil: "commit" });
  await expect(chips(panel)).toContainText([two.project.name]);
  await other.close();

  await page.bringToFront();
  await expect(chips(panel)).toContainText([one.project.name]);
  await page.evaluate(() => localStorage.setItem("arize-phoenix-theme", "light"));
  await page.reload();
  await expect(panel.locator("html")).toHaveCSS("color-scheme", "light");
  await expect(chips(panel)).toContainText([one.project.name]);
});
