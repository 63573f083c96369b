import { MODELS, TEST_KEY } from "@/tests/support/backend";
import { phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { lendModel, recordsOf } from "@/tests/support/phoenix-models";
import { ask, expect, PLAIN_PAGE, test } from "@/tests/support/playwright";
import { callBash, callTool } from "@/tests/support/scripted-model";
import { events, SOURCE, startCanned, startDocsServer, WEB_SEARCHES } from "@/tests/support/wire";

test("every provider, and then a backend from settings, answers one chat from the service worker @long", async ({
  ready,
  perch,
  model,
}) => {
  const { panel } = await ready();
  for (const [name, choice] of Object.entries(MODELS)) {
    const keys = name === "bedrock" ? { accessKeyId: "AKIATEST", secretAccessKey: TEST_KEY } : { apiKey: TEST_KEY };
    await perch.saveCredentials(choice.provider, { baseUrl: model.url, ...keys });
    await perch.saveSettings({ model: choice });
    model.queue(
      callBash(`echo ran for ${name}`),
      ({ lastText }) => `${name} read: ${lastText.includes(`ran for ${name}`)}`,
    );
    await ask(panel, "Your turn");
    await expect(panel.getByText(`${name} read: true`)).toBeVisible();
    expect(model.requests.at(-1)!.raw + model.requests.at(-1)!.path).toContain(choice.name);
  }

  const text = [{ type: "text-start" }, { type: "text-delta", delta: "From the team's backend" }, { type: "text-end" }];
  const server = await startCanned(
    events({ type: "start" }, ...text.map((chunk) => ({ ...chunk, id: "1" })), { type: "finish" }),
  );
  await perch.grant(server.url);
  await perch.saveSettings({ backend: { url: `${server.url}/chat`, token: "team" } });
  await ask(panel, "And you?");
  await expect(panel.getByText("From the team's backend")).toBeVisible();
  expect(server.requests).toMatchObject([{ path: "/chat", headers: { authorization: "Bearer team" } }]);
  expect(JSON.stringify(server.requests)).not.toContain(TEST_KEY);
  await server.close();
});

test("Phoenix's own model searches the docs once accepted, and web search shows its sources @long", async ({
  ready,
  perch,
  model,
}) => {
  const lent = await lendModel(model.url);
  const docs = await startDocsServer((query) => `The docs on ${query}: set session.id.`);
  const anthropic = await startCanned(WEB_SEARCHES.anthropic);
  try {
    await perch.grant(docs.url, anthropic.url);
    const { panel } = await ready(PLAIN_PAGE, {
      settings: { model: lent.choice, docsSearch: true, docsUrl: docs.url },
    });
    const question = uniqueName("question");
    await ask(panel, question);
    await expect(panel.getByText(/Accept that for/)).toBeVisible();
    expect(model.requests).toEqual([]);

    await perch.saveSettings({ phoenixModelsAccepted: [phoenixUrl] });
    model.queue(callTool("search_phoenix", { query: "sessions" }), ({ lastText }) => `Found: ${lastText}`);
    await panel.getByRole("button", { name: "Retry" }).last().click();
    await expect(panel.getByText("Found: The docs on sessions: set session.id.")).toBeVisible();
    await expect.poll(() => recordsOf(question)).toBe(0);

    await perch.saveCredentials("anthropic", { baseUrl: anthropic.url, apiKey: TEST_KEY });
    await perch.saveSettings({ model: MODELS.anthropic });
    await panel.getByRole("button", { name: /web/i }).click();
    await expect(panel.getByRole("button", { name: /web/i, pressed: true })).toBeVisible();
    await ask(panel, "What are evals?");
    await panel.getByText("1 source").click();
    await expect(panel.getByRole("link", { name: SOURCE.title })).toHaveAttribute("href", SOURCE.url);
    expect(anthropic.requests[0]!.raw).toContain("web_search_20250305");
    expect(anthropic.requests[0]!.headers).toHaveProperty("anthropic-dangerous-direct-browser-access");
  } finally {
    await Promise.all([lent.remove(), docs.close(), anthropic.close()]);
  }
});
