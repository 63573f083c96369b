import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, streamText, tool } from "ai";
import { describe, expect } from "vitest";
import { z } from "zod";
import { callBash, Gate } from "@/tests/support/scripted-model";
import { test } from "@/tests/support/vitest";

const apiKey = "test";
const providers = {
  compatible: ({ baseUrl }) => createOpenAICompatible({ name: "test", baseURL: baseUrl, includeUsage: true })("m"),
  openai: ({ baseUrl }) => createOpenAI({ baseURL: baseUrl, apiKey })("gpt-5.5"),
  anthropic: ({ baseUrl }) => createAnthropic({ baseURL: baseUrl, apiKey })("claude-opus-4-6"),
  google: ({ url }) => createGoogleGenerativeAI({ baseURL: `${url}/v1beta`, apiKey })("gemini-3.7-flash"),
  bedrock: ({ url }) => createAmazonBedrock({ baseURL: url, apiKey, region: "us-east-1" })("claude"),
};
const tools = { bash: tool({ inputSchema: z.object({ command: z.string() }) }) };
const LONG = "One two three four five six seven eight nine ten eleven twelve.";

describe.for(Object.entries(providers))("%s", ([name, connect]) => {
  test("streams text and tool calls, and records the request", async ({ model }) => {
    model.queue({ text: "Looking ✓", ...callBash("ls"), usage: { input: 70, output: 7, cacheRead: 50 } });
    const result = streamText({ model: connect(model), system: "Be brief.", prompt: "Why?", tools });
    expect(await result.text).toBe("Looking ✓");
    expect(await result.toolCalls).toMatchObject([{ toolName: "bash", input: { command: "ls" } }]);
    expect(await result.usage).toMatchObject({ inputTokens: 70, outputTokens: 7 });
    if (name !== "bedrock") expect((await result.usage).inputTokenDetails.cacheReadTokens).toBe(50);
    expect(model.requests).toMatchObject([{ system: "Be brief.", lastText: "Why?", toolNames: ["bash"] }]);
  });
});

test("title requests leave the queue alone", async ({ model }) => {
  model.queue({ error: { status: 401, message: "Wrong key" } });
  const ask = (prompt) => generateText({ model: providers.compatible(model), prompt });
  expect((await ask("Write a title for this")).text).toBe("Scripted title");
  await expect(ask("Hello")).rejects.toMatchObject({ statusCode: 401, message: "Wrong key" });
  expect([model.titleRequests.length, model.requests.length]).toEqual([1, 1]);
});

test("a reply can be held half-way and then cut", async ({ model }) => {
  const gate = new Gate();
  model.queue({ text: LONG, reasoning: "Hm.", holdMidway: gate, cut: "drop" });
  const result = streamText({ model: providers.compatible(model), prompt: "Count", onError() {} });
  let text = "";
  const reading = (async () => {
    for await (const piece of result.textStream) text += piece;
  })();
  await expect.poll(() => text).toContain("One two");
  gate.release();
  await expect(reading).rejects.toThrow();
  expect(text).not.toContain("twelve");
});
