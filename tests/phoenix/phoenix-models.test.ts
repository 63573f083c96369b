import { describe, expect, onTestFinished } from "vitest";
import { listPhoenixModels } from "@/agent/providers/phoenix/list-models";
import { PhoenixClient } from "@/phoenix/client";
import { answered, backendAt, chatRequest, said, step } from "@/tests/support/backend";
import { phoenix, phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { lendModel, recordsOf } from "@/tests/support/phoenix-models";
import { Gate } from "@/tests/support/scripted-model";
import { test } from "@/tests/support/vitest";
import { geminiReply, SIGNED_CALLS, startCanned } from "@/tests/support/wire";

async function setUp(model: { url: string }, api?: Parameters<typeof lendModel>[1]) {
  const lent = await lendModel(model.url, api);
  onTestFinished(() => lent.remove().catch(() => {}));
  const secret = uniqueName("question");
  const removed: number[] = [];
  const watching = async (url: string | URL | Request, init?: RequestInit) => {
    const isRemoval = init?.method === "DELETE";
    const before = isRemoval ? await recordsOf(secret) : 0;
    const response = await fetch(url, init);
    if (isRemoval) removed.push(before);
    return response;
  };
  const options = { phoenix: (baseUrl: string) => new PhoenixClient({ baseUrl, fetch: watching }) };
  const request = {
    model: lent.choice,
    phoenix: phoenixUrl,
    messages: [said("user", `${secret} {{not}} {a template}`)],
  };
  return { ...lent, secret, removed, request, backend: backendAt(model.url, options) };
}

describe("a model that Phoenix lends", () => {
  test("is listed under its custom provider, and providers without credentials are not", async ({ model }) => {
    const { name, choice } = await setUp(model);
    const models = await listPhoenixModels(phoenix);
    const own = models.filter(({ label }) => label.endsWith(`(${name})`));
    expect(own[0]!.model.name).toContain(choice.name.replace("scripted", ""));
    expect(models.filter(({ model }) => model.name.startsWith("ollama:"))).toEqual([]);
  });

  test.for(["chat", "responses", "anthropic"] as const)(
    "calls tools and leaves no record (%s)",
    async (api, { model }) => {
      const { backend, request, secret, removed } = await setUp(model, api);
      const toolCalls = ["ls", "pwd"].map((command) => ({ name: "bash", input: { command } }));
      model.queue({ text: "Looking", toolCalls, usage: { input: 120, output: 7 } }, "Zürich — 東京");

      const first = await step(backend, request);
      expect(first).toMatchObject({ text: "Looking", finished: true, usage: { prompt: 120, completion: 7 } });
      expect(first.message.parts.slice(-2)).toMatchObject(
        toolCalls.map(({ input }) => ({ input, toolMetadata: { runs: "client" } })),
      );

      const second = await step(backend, { ...request, messages: [...request.messages, answered(first)] });
      expect(second).toMatchObject({ text: "Zürich — 東京", finished: true });
      expect(model.requests[1]!.messages.filter(({ role }) => role === "tool")).toMatchObject([
        { content: "notes.txt" },
        { content: "notes.txt" },
      ]);
      expect(model.requests[1]!.text).toContain("{{not}} {a template}");
      expect(model.requests[1]!.toolNames).toContain("bash");
      expect(model.requests[1]!.raw.includes("cache_control")).toBe(api === "anthropic");
      expect(removed).toEqual([1, 1]);
      expect(await recordsOf(secret)).toBe(0);
    },
  );

  test("gives Gemini its tool results as text, since Phoenix cannot pass them on", async () => {
    const gemini = await startCanned(SIGNED_CALLS.google, geminiReply([{ text: "Done" }]));
    onTestFinished(gemini.close);
    const { backend, request } = await setUp(gemini, "google");
    const first = await step(backend, request);
    const second = await step(backend, { ...request, messages: [...request.messages, answered(first)] });
    expect(second).toMatchObject({ text: "Done", finished: true });
    expect(JSON.parse(gemini.requests[1]!.raw).contents.at(-1)).toEqual({
      role: "user",
      parts: [{ text: expect.stringMatching(/bash.*cat missing.*notes\.txt/s) }],
    });
  });

  test("leaves no record of a call that fails", async ({ model }) => {
    const { backend, request, secret, removed } = await setUp(model);
    model.always({ error: { status: 400, message: "This model's maximum context length is 8192 tokens." } });
    expect((await step(backend, request)).problem?.kind).toBe("context-overflow");
    expect(removed).toEqual([1]);
    expect(await recordsOf(secret)).toBe(0);
  });

  test("stops at once, and leaves no record of the stopped call", async ({ model }) => {
    const { backend, request, secret, removed } = await setUp(model);
    const gate = new Gate();
    model.queue({ text: "A long answer. ".repeat(20), holdMidway: gate });
    const stop = new AbortController();
    const response = await backend(chatRequest(request, stop.signal));
    await gate.reached;
    stop.abort();
    await response.text();
    gate.release();
    await expect.poll(() => removed, { timeout: 20_000 }).toEqual([1]);
    expect(await recordsOf(secret)).toBe(0);
  });

  test("answers without tools, but never with them, where no record is allowed", async ({ model }) => {
    const { backend, request, removed } = await setUp(model);
    const unaccepted = backendAt(model.url, { mayRecordIn: () => false });
    expect((await step(backend, { ...request, temporary: true })).problem?.message).toContain("temporary chat");
    expect((await step(unaccepted, request)).problem?.message).toContain("Accept that");
    expect(model.requests).toEqual([]);

    model.queue("A title");
    const messages = [
      said("user", "Name this", { type: "file", mediaType: "image/png", url: "data:image/png;base64,AA==" }),
    ];
    const plain = await step(backend, { ...request, messages, mode: "plain", temporary: true });
    expect(plain).toMatchObject({ text: "A title", finished: true, usage: { prompt: 100 } });
    expect(removed).toEqual([]);
  });

  test.for(["chat", "plain"] as const)(
    "tells Phoenix's wrong key from the user's sign-in (%s)",
    async (mode, { model }) => {
      const { backend, request, remove } = await setUp(model);
      model.always({ error: { status: 401, message: "Bad credentials" } });
      expect((await step(backend, { ...request, mode })).problem).toMatchObject({
        kind: "model-setup",
        message: expect.stringContaining("Phoenix's AI provider settings"),
      });
      await remove();
      expect((await step(backend, { ...request, mode })).problem?.kind).toBe("model-setup");
    },
  );
});
