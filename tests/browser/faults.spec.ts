import { MODELS } from "@/tests/support/backend";
import { loadTrace, phoenixUrl } from "@/tests/support/phoenix";
import { ask, expect, messageBox, PLAIN_PAGE, test } from "@/tests/support/playwright";
import { callBash, Gate } from "@/tests/support/scripted-model";
import { startCanned } from "@/tests/support/wire";

const LONG_ANSWER = "The refund tool failed, and the agent told the customer that all was well. The end.";

test("each failure names its cause and the next step, and the chat and the draft survive it", async ({
  ready,
  model,
  perch,
  phoenixProxy,
}) => {
  const trace = await loadTrace();
  const { panel } = await ready(trace.path, { baseUrl: phoenixProxy.url });
  const notice = panel.getByRole("alert");
  const retry = () => notice.getByRole("button", { name: "Retry" }).click();
  await expect(panel.getByRole("list", { name: "Context" })).toContainText("Trace");

  model.always({ error: { status: 401, message: "Incorrect API key provided." } });
  await ask(panel, "Why did this fail?");
  await expect(notice).toContainText(/key.*settings/is);
  await expect(notice.getByRole("button", { name: "Open settings" })).toBeVisible();
  await messageBox(panel).fill("A draft");

  model.always({ error: { status: 429, message: "Rate limit reached." } });
  await retry();
  await expect(notice).toContainText(/rate.*retry/is);

  model.always({ text: LONG_ANSWER, cut: "drop" });
  await retry();
  await expect(notice).toContainText(/ended before its answer.*retry/is);

  model.always(LONG_ANSWER);
  await retry();
  await expect(panel.getByText(LONG_ANSWER)).toHaveCount(1);
  await expect(messageBox(panel)).toHaveValue("A draft");

  phoenixProxy.intercept = () => "down";
  await panel.getByRole("button", { name: /^Remove Project/ }).click();
  await ask(panel, "And now?");
  await expect(notice).toContainText(`Phoenix at ${phoenixProxy.url} did not answer. Check that it is running`);

  phoenixProxy.intercept = undefined;
  model.queue(callBash("while true; do :; done"), ({ lastText }) => `The shell said: ${lastText}`);
  await retry();
  await expect(panel.getByText(/The shell said:.*endless loop/s)).toBeVisible({ timeout: 60_000 });
  expect(model.requests.at(-1)!.text).toMatch(/Why did this fail\?.*The end\..*And now\?/s);

  await test.step("Ollama's empty 403 names this extension's origin", async () => {
    const ollama = await startCanned({ status: 403, body: "" });
    await perch.grant(ollama.url);
    await perch.saveCredentials("ollama", { baseUrl: ollama.url });
    await perch.saveSettings({ model: MODELS.ollama });
    await ask(panel, "And you?");
    await expect(notice).toContainText(`Set OLLAMA_ORIGINS=chrome-extension://${perch.extensionId} in`);
    expect(ollama.requests).toHaveLength(1);
    await ollama.close();
  });
});

test("a turn outlives its panel, its tab and the service worker, and shows on the badge", async ({
  ready,
  model,
  perch,
}) => {
  const [closed, stopped] = [new Gate(), new Gate()];
  const query = callBash("phoenix-gql '{ projectCount }' | jq -r 'keys[0]' | tee -a log");
  model.queue(
    { ...query, hold: closed },
    { text: LONG_ANSWER, holdMidway: stopped },
    callBash("cat log"),
    ({ lastText }) => `Read: ${lastText}.`,
  );
  const { page, panel } = await ready();
  await ask(panel, "Count the projects");
  await closed.reached;
  await perch.closePanel();
  await page.close();
  closed.release();

  await stopped.reached;
  await perch.stopServiceWorker();
  const badge = () => perch.extensionPage.evaluate(() => chrome.action.getBadgeText({}));
  await expect.poll(badge).toBe("1");

  await perch.openTab(phoenixUrl + PLAIN_PAGE);
  const reopened = await perch.openPanel();
  await expect(reopened.getByText("Read: projectCount.")).toBeVisible();
  await expect.poll(badge).toBe("");
});

test("after Stop, or the engine's sudden end, the call shows as interrupted and the chat goes on", async ({
  ready,
  model,
  perch,
}) => {
  model.queue(callBash("sleep 30"), callBash("sleep 31"), "Going on.");
  let { panel } = await ready();
  await ask(panel, "Wait");
  await expect(panel.getByText("sleep 30")).toBeVisible();
  await panel.getByRole("button", { name: "Stop" }).click();
  await perch.closePanel();
  panel = await perch.openPanel();
  await expect(panel.getByText("Interrupted")).toHaveCount(1);

  await ask(panel, "continue");
  await expect(panel.getByText("sleep 31")).toBeVisible();
  await perch.closeOffscreenDocument();
  await expect(panel.getByRole("alert")).toContainText("Perch was closed during this turn");
  await panel.getByRole("alert").getByRole("button", { name: "Retry" }).click();
  await expect(panel.getByText("Going on.")).toBeVisible();
  expect(model.requests[2]!.text).toMatch(/Wait.*Interrupted.*continue/s);
});

test("a model that is silent for longer than the service worker may idle still gets its answer through @long", async ({
  ready,
  model,
}) => {
  model.queue(() => new Promise((resolve) => setTimeout(resolve, 45_000, "Worth the wait.")));
  const { panel } = await ready();
  await ask(panel, "Think hard");
  await expect(panel.getByText("Worth the wait.")).toBeVisible({ timeout: 75_000 });
  expect(model.requests).toHaveLength(1);
});
