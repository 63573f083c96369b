import { describe, expect, onTestFinished, test } from "vitest";
import { baseUrlFor } from "@/agent/base-url";
import { originsFor } from "@/agent/catalog";
import { credentialsFromEnvironment, modelFromEnvironment } from "@/agent/environment";
import { listModels } from "@/agent/list-models";
import { contextTokensOf } from "@/agent/models";
import { type Canned, startCanned } from "@/tests/support/wire";

test.for([
  ["anthropic", "", "https://api.anthropic.com/v1"],
  ["anthropic", "https://gateway.test/anthropic/", "https://gateway.test/anthropic/v1"],
  ["anthropic", "https://gateway.test/v1/messages", "https://gateway.test/v1"],
  ["azure", "https://shop.openai.azure.com/", "https://shop.openai.azure.com/openai/v1"],
  [
    "azure",
    "https://shop.openai.azure.com/openai/deployments/a/chat/completions?api-version=1",
    "https://shop.openai.azure.com/openai/v1",
  ],
  ["google", "gateway.test", "https://gateway.test/v1beta"],
  ["openai-compatible", " localhost:8000 ", "http://localhost:8000/v1"],
  ["openai-compatible", "HTTPS://Gateway.test/api/v4/chat/completions/", "https://gateway.test/api/v4"],
  ["ollama", "0.0.0.0", "http://127.0.0.1:11434/v1"],
  ["ollama", "http://gpu-box:11434/api", "http://gpu-box:11434/v1"],
  ["lmstudio", "http://localhost:1234/v1/", "http://localhost:1234/v1"],
] as const)("reads the %s address %j", ([provider, baseUrl, expected]) => {
  expect(baseUrlFor(provider, { baseUrl })).toBe(expected);
});

test("names the origins that a provider is contacted at, and none for a broken address", () => {
  expect(originsFor("bedrock", { region: "EU-West-1 " })).toEqual(["https://bedrock-runtime.eu-west-1.amazonaws.com"]);
  expect(originsFor("bedrock", { region: "Ireland/" })).toEqual([]);
  expect(originsFor("azure", {})).toEqual([]);
  expect(originsFor("phoenix", {})).toEqual([]);
});

test.for([
  ["anthropic", "claude-opus-5", 1_000_000],
  ["anthropic", "claude-sonnet-4-20250514", 200_000],
  ["bedrock", "us.anthropic.claude-opus-4-6-v1", 1_000_000],
  ["openai", "gpt-5.5", 872_000],
  ["openai", "gpt-5.4-mini", 272_000],
  ["phoenix", "google:gemini-3.7-flash", 1_000_000],
  ["openai-compatible", "my-model", 128_000],
  ["ollama", "gpt-oss", 16_000],
] as const)("knows the window of %s %s", ([provider, name, tokens]) => {
  expect(contextTokensOf({ provider, name })).toBe(tokens);
  expect(contextTokensOf({ provider, name, contextTokens: 32_000 })).toBe(32_000);
});

test("picks the first provider with a key from the environment, and lends no key to another server", () => {
  const env = {
    ANTHROPIC_API_KEY: " ",
    OPENAI_API_KEY: "sk-1\n",
    OPENAI_BASE_URL: "http://localhost:1",
    GEMINI_API_KEY: "g",
  };
  expect(modelFromEnvironment(env)).toEqual({
    model: { provider: "openai", name: "gpt-5.5" },
    credentials: { apiKey: "sk-1", baseUrl: "http://localhost:1" },
  });
  expect(credentialsFromEnvironment("openai-compatible", env)).toEqual({});
  expect(modelFromEnvironment({ AZURE_OPENAI_API_KEY: "no endpoint", OLLAMA_HOST: "localhost" })).toBeUndefined();
});

describe("a server's models", () => {
  async function list(reply: Canned) {
    const server = await startCanned(reply);
    onTestFinished(server.close);
    return listModels("ollama", { baseUrl: server.url });
  }

  test("are listed without those that only embed", async () => {
    const data = ["qwen3", "nomic-embed-text", "llama3"].map((id) => ({ id }));
    expect(await list({ body: { data } })).toEqual(["llama3", "qwen3"]);
    expect(await list({ body: { data: null } })).toEqual([]);
  });

  test("fail with the cause", async () => {
    await expect(list({ status: 403, body: "" })).rejects.toThrow("OLLAMA_ORIGINS");
    await expect(list({ status: 401, body: "No" })).rejects.toThrow("did not accept the API key");
    await expect(list({ body: "<html>" })).rejects.toThrow("is not a list of models");
  });
});
