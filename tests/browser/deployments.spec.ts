import type { Page } from "@playwright/test";
import { EXTENSION_FOLDER } from "@/scripts/lib/perch-browser";
import { changeCard } from "@/tests/support/cards";
import { chips, launcher, openOverlay } from "@/tests/support/page";
import { button } from "@/tests/support/panel";
import { failedRefund, loadTrace, phoenixUrl, spanNodeId, uniqueName } from "@/tests/support/phoenix";
import { ask, expect, messageBox, PLAIN_PAGE, test } from "@/tests/support/playwright";
import { startProxy } from "@/tests/support/proxy";
import { callBash, callTool, Gate } from "@/tests/support/scripted-model";

const WHO_AM_I = "phoenix-gql '{viewer{username}}'";

/** Set on the document, so that a reload loses it. */
const mark = (page: Page) => page.evaluate(() => document.documentElement.setAttribute("data-mark", "kept"));
const expectNoReload = (page: Page) => expect(page.locator("html")).toHaveAttribute("data-mark", "kept");

test("under a root path with login: detection, links, an expired token, and being signed out", async ({
  perch,
  secured,
  model,
}) => {
  const trace = await loadTrace(failedRefund, secured.seeder);
  await secured.signIn(perch.context, "member");
  await perch.useModel(model);
  await perch.allowWhenAsked(secured.url);
  // This page sends no requests of its own, so each refresh is one that Perch asked for.
  const page = await perch.openTab(secured.url + PLAIN_PAGE);
  await page.getByRole("link", { name: "Support" }).first().waitFor();
  await perch.clickToolbarButton(page);
  const panel = await perch.panel();
  await expect(launcher(page)).toBeAttached();
  await expect(messageBox(panel)).toBeEditable();
  await mark(page);
  const refreshes: string[] = [];
  perch.context.on("request", (request) => request.url().endsWith("/auth/refresh") && refreshes.push(request.url()));

  // A step's calls run in turn, so it takes sub-agents to send three queries at once. None leaves before the third.
  const tasks = ["One", "Two", "Three"].map((title) => ({ title, task: "Look me up" }));
  const [expired, together] = [new Gate(), new Gate()];
  let queries = 0;
  await page.route(`${secured.url}/graphql`, async (route) => {
    if (route.request().postData()?.includes("{viewer{username}}")) {
      if (++queries === tasks.length) together.release();
      await together.pass();
    }
    await route.continue();
  });
  model.queue(callTool("delegate", { tasks }), ...tasks.map(() => ({ ...callBash(WHO_AM_I), hold: expired })));
  model.always(({ toolNames, lastText }) =>
    toolNames.includes("delegate") ? `See [the trace](/redirects/traces/${trace.traceId}).` : lastText,
  );
  await ask(panel, "Who am I?");
  await model.request(tasks.length);
  await perch.context.clearCookies({ name: "phoenix-access-token" });
  expired.release();
  await expect(panel.getByRole("link", { name: "the trace" })).toBeVisible();
  await page.unrouteAll();
  expect(queries).toBeGreaterThanOrEqual(tasks.length);
  expect(model.requests.at(-1)!.lastText.match(/test-member/g)).toHaveLength(3);
  expect(refreshes).toEqual([`${secured.url}/auth/refresh`]);

  await panel.getByRole("link", { name: "the trace" }).click();
  await page.waitForURL((url) => url.href.startsWith(`${secured.url}${trace.project.path}/`));
  await expect(chips(panel)).toContainText([trace.project.name, trace.traceId.slice(0, 8)]);
  await expectNoReload(page);

  const dataset = await secured.seeder.createDataset(uniqueName("dataset"), [{ input: { city: "Oslo" } }]);
  const examples = `${secured.url}/datasets/${dataset.id}/examples`;
  await page.goto(examples, { waitUntil: "networkidle" });
  await expect(chips(panel)).toContainText([dataset.name]);
  await perch.context.clearCookies();
  // The page may have been read ahead, and then the first query is the model's.
  model.always(callBash(WHO_AM_I));
  await ask(panel, "What is in here?");
  await messageBox(panel).fill("A draft");
  await expect(panel.getByRole("alert")).toContainText("not signed in to Phoenix");
  await page.waitForURL(`${secured.url}/login**`);
  await expect(messageBox(panel)).toHaveValue("A draft");

  await secured.signIn(perch.context, "member");
  await page.goto(examples);
  model.queue("One city.");
  await panel.getByRole("alert").getByRole("button", { name: "Retry" }).click();
  await expect(panel.getByText("One city.")).toBeVisible();
  expect(model.requests.at(-1)?.text).toContain("What is in here?");

  const midTurn = new Gate();
  model.queue({ ...callBash(WHO_AM_I), hold: midTurn });
  await ask(panel, "And now?");
  await midTurn.reached;
  await perch.context.clearCookies();
  midTurn.release();
  await expect(panel.getByRole("alert")).toContainText("not signed in to Phoenix");
});

test("two Phoenixes on one origin share nothing, and work goes on with no tab of theirs open", async ({
  ready,
  model,
}) => {
  const trace = await loadTrace();
  const proxy = await startProxy(phoenixUrl, ["/s/red", "/s/blue"]);
  const { page, panel } = await ready(trace.path, { baseUrl: `${proxy.url}/s/red` });
  await expect(chips(panel)).toContainText([trace.project.name]);
  model.queue(callBash("echo crimson > colour.txt"), "Noted in red.");
  await ask(panel, "Remember the colour");
  await expect(panel.getByText("Noted in red.")).toBeVisible();

  await page.goto(`${proxy.url}/s/blue/support`);
  await expect(panel.getByText("Noted in red.")).toBeHidden();
  await expect(chips(panel)).toHaveCount(0);
  await button(panel, "History").click();
  await expect(panel.getByRole("region", { name: "History" })).toContainText("No chats");
  await button(panel, "History").click();
  const tabClosed = new Gate();
  const script = "cat colour.txt; phoenix-gql 'query FromBlue {projectCount}'";
  model.queue({ ...callBash(script), hold: tabClosed }, "Nothing in blue.");
  await ask(panel, "What do you know?");
  await model.request(2);
  await page.goto("about:blank");
  tabClosed.release();
  const { text, lastText } = await model.request(3);
  expect(text).not.toMatch(new RegExp(`crimson|Remember|${trace.project.name}`));
  expect(lastText).toMatch(/"projectCount": ?\d/);
  const sent = proxy.requests.filter(({ body }) => body.includes("FromBlue"));
  expect(sent).toMatchObject([{ root: "/s/blue", path: "/graphql" }]);

  await page.goto(`${proxy.url}/s/red/support`);
  await expect(panel.getByText("Noted in red.")).toBeVisible();
  model.queue(callBash("cat colour.txt"), ({ lastText }) => `Still ${lastText}.`);
  await ask(panel, "Which colour?");
  await expect(panel.getByText("Still crimson.")).toBeVisible();

  await test.step("a card links to its span under the root path, by either kind of id", async () => {
    const spanId = trace.spans[2].context.span_id;
    const nodeId = (await spanNodeId(spanId))!;
    const annotate = (name: string, id: string) =>
      `propose annotations '${JSON.stringify({ name, label: "bad", rows: [id] })}'`;
    model.queue(callBash(`${annotate("by_node", nodeId)}; ${annotate("by_hex", spanId)}`));
    await ask(panel, "Mark it");
    const link = (name: string) => changeCard(panel, name).getByRole("link", { name: spanId });
    const url = `${proxy.url}/s/red${trace.path}?selectedSpanNodeId=${encodeURIComponent(nodeId)}`;
    for (const name of ["by_node", "by_hex"]) await expect(link(name)).toHaveAttribute("href", url);
    await link("by_hex").click();
    await expect(page).toHaveURL((at) => at.href.startsWith(`${proxy.url}/s/red${trace.path}?`));
    await expect(chips(panel)).toContainText([trace.traceId.slice(0, 8), "refund_order"]);
  });
  await proxy.close();
});

test("a read survives a reload of the tab that carries it @long", async ({ ready, model, phoenixProxy }) => {
  const { page, panel } = await ready(PLAIN_PAGE, { baseUrl: phoenixProxy.url });
  const inFlight = new Gate();
  phoenixProxy.intercept = async ({ body }) => {
    if (!body.includes("Slow")) return undefined;
    phoenixProxy.intercept = undefined;
    await inFlight.pass();
  };
  model.queue(callBash("phoenix-gql 'query Slow {projectCount}'"), "Done.");
  await ask(panel, "How many projects?");
  await inFlight.reached;
  await page.reload();
  expect((await model.request(1)).lastText).toMatch(/"projectCount": ?\d/);
  inFlight.release();
});

test("after the extension reloads, an open tab has one working overlay with live context", async ({
  perch,
  openPhoenix,
  model,
}) => {
  const trace = await loadTrace();
  const page = await openPhoenix(`${trace.project.path}/spans`);
  await expect(messageBox(await openOverlay(page))).toBeFocused();
  await mark(page);
  const oldLauncher = await launcher(page).elementHandle();

  await perch.devtools.send("Extensions.loadUnpacked", { path: EXTENSION_FOLDER });
  await expect.poll(() => oldLauncher!.evaluate((element) => element.isConnected)).toBe(false);
  await expect(launcher(page)).toHaveCount(1);
  await expect(page.locator("perch-overlay")).toHaveCount(1);

  await page.getByText("Total Traces").first().click();
  const overlay = await openOverlay(page);
  await expect(messageBox(overlay)).toBeFocused();
  await page.getByRole("link", { name: "support_agent" }).click();
  await expect(chips(overlay)).toContainText([trace.project.name, trace.traceId.slice(0, 8)]);
  model.queue("The refund failed.");
  await ask(overlay, "Why?");
  await expect(overlay.getByText("The refund failed.")).toBeVisible();
  expect(model.requests[0].text).toContain("Card expired");
  await expectNoReload(page);
});
