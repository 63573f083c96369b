import "fake-indexeddb/auto";
import { afterEach, beforeEach, expect, onTestFinished, vi } from "vitest";
import { createBackendFetch } from "@/extension/backend";
import { database } from "@/extension/database";
import { saveCredentials, saveSettings } from "@/extension/settings";
import { chatRequest, MODELS, step, TEST_KEY } from "@/tests/support/backend";
import { Gate } from "@/tests/support/scripted-model";
import { test } from "@/tests/support/vitest";
import { events, startCanned } from "@/tests/support/wire";

const getPlatformInfo = vi.hoisted(() => vi.fn());
const readManaged = vi.hoisted(() => vi.fn(async () => ({})));
const addListener = vi.hoisted(() => vi.fn());
vi.mock("wxt/browser", () => ({
  browser: { runtime: { getPlatformInfo }, storage: { managed: { get: readManaged }, onChanged: { addListener } } },
}));

const announcePolicy = addListener.mock.calls[0]![0];
const backend = createBackendFetch(() => fetch);

beforeEach(() => database.clearAll());
afterEach(() => void vi.useRealTimers());

test("nothing reaches a model or a backend before consent", async ({ model }) => {
  await saveCredentials("openai-compatible", { baseUrl: model.baseUrl });
  await saveSettings({ model: MODELS.compatible });
  expect((await step(backend, {})).problem?.kind).toBe("consent-needed");
  await saveSettings({ backend: { url: `${model.baseUrl}/chat/completions` } });
  expect((await step(backend, {})).problem?.kind).toBe("consent-needed");
  expect(model.requests).toEqual([]);
});

test("a backend from settings gets its token and no provider key, and its failures are named", async () => {
  const server = await startCanned(events({ type: "finish" }), { status: 401, body: "" });
  onTestFinished(server.close);
  await saveCredentials("anthropic", { apiKey: TEST_KEY, baseUrl: server.url });
  await saveSettings({ consented: true, backend: { url: `${server.url}/chat`, token: "team" } });

  expect((await step(backend, { model: MODELS.anthropic })).finished).toBe(true);
  expect(server.requests).toMatchObject([{ path: "/chat", headers: { authorization: "Bearer team" } }]);
  expect(JSON.stringify(server.requests)).not.toContain(TEST_KEY);
  expect((await step(backend, {})).problem?.message).toContain("did not accept the token");
  await server.close();
  expect((await step(backend, {})).problem?.message).toContain("Could not reach the backend");
});

test.for(["ends", "is cancelled"])("the worker is kept alive until the stream %s", async (how, { model }) => {
  await saveCredentials("openai-compatible", { baseUrl: model.baseUrl });
  await saveSettings({ consented: true, model: MODELS.compatible });
  const gate = new Gate();
  model.queue({ text: "Late", hold: gate });
  getPlatformInfo.mockClear();
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });

  const response = await backend(chatRequest({}));
  await gate.reached;
  vi.advanceTimersByTime(45_000);
  expect(getPlatformInfo).toHaveBeenCalledTimes(2);

  if (how === "ends") {
    gate.release();
    await response.text();
  } else {
    await response.body!.cancel();
  }
  await expect.poll(() => vi.getTimerCount()).toBe(0);
});

test("the backend holds a request to the browser's policy, whatever the engine sent", async ({ model }) => {
  const under = async (managed: object) => {
    readManaged.mockResolvedValueOnce(managed);
    announcePolicy();
    return (await step(backend, {})).problem?.message;
  };
  const policy = (rules: object) => ({ policyJson: JSON.stringify(rules) });
  await saveCredentials("openai-compatible", { baseUrl: model.baseUrl });
  await saveSettings({ consented: true, model: MODELS.compatible });
  model.queue("Hello");
  expect(await under(policy({ forbid: ["shell"], providers: ["openai-compatible"] }))).toBeUndefined();
  expect(model.requests[0]!.toolNames).not.toContain("bash");

  expect(await under(policy({ providers: ["bedrock"] }))).toContain("only these providers: bedrock");
  expect(await under({ forbid: ["shell"] })).toContain('"forbid" belongs inside policyJson');
  await saveSettings({ backend: { url: `${model.baseUrl}/chat/completions` } });
  expect(await under(policy({ enabled: false }))).toContain("turned off by your organisation's browser policy");
  expect(await under(policy({ providers: ["openai-compatible"] }))).toContain("Stop using your own backend");
  expect(model.requests).toHaveLength(1);
});
