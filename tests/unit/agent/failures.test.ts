import { describe, expect, onTestFinished, test } from "vitest";
import type { ModelChoice } from "@/agent/models";
import { freePort } from "@/scripts/lib/loopback";
import { answered, backendAt, MODELS, said, step, TEST_KEY } from "@/tests/support/backend";
import {
  anthropicReply,
  anthropicStart,
  type Canned,
  events,
  geminiReply,
  responseCreated,
  responsesReply,
  SIGNATURE,
  SIGNED_CALLS,
  startCanned,
} from "@/tests/support/wire";

async function ask(model: ModelChoice, ...replies: Canned[]) {
  const server = await startCanned(...replies);
  onTestFinished(server.close);
  return { ...(await step(backendAt(server.url), { model })), calls: server.requests.length };
}

const anthropic = (status: number, type: string, message: string) => ({
  status,
  body: { type: "error", error: { type, message } },
});
const openai = (status: number, code: string, message: string) => ({
  status,
  body: { error: { message, type: code, code } },
});
const google = (code: number, status: string, message: string, details?: object[]) => ({
  status: code,
  body: { error: { code, message, status, details } },
});
const bedrock = (status: number, message: string) => ({ status, body: { message } });
const waiting = (seconds: string, reply: Canned) => ({ ...reply, headers: { "retry-after": seconds } });

const KEY = ["model-setup", /did not accept the API key\. Correct/] as const;
const MODEL = ["model-setup", /has no (model|deployment) named/] as const;
const QUOTA = ["model-setup", /no quota left/] as const;
const OVERFLOW = ["context-overflow", /too long.*compact/] as const;
const DECLINED = ["provider-failed", /content filter.*Reword/] as const;
const OVERLOADED = ["provider-failed", /is overloaded\. Retry/] as const;
const CUT_SHORT = ["provider-failed", /output limit/] as const;

const CASES: [keyof typeof MODELS, Canned, string, RegExp][] = [
  ["anthropic", anthropic(401, "authentication_error", "invalid x-api-key"), ...KEY],
  ["anthropic", anthropic(404, "not_found_error", "model: claude-opus-5"), ...MODEL],
  [
    "anthropic",
    anthropic(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
    ...QUOTA,
  ],
  [
    "anthropic",
    anthropic(400, "invalid_request_error", "prompt is too long: 213462 tokens > 200000 maximum"),
    ...OVERFLOW,
  ],
  ["anthropic", anthropic(413, "request_too_large", "Request exceeds the maximum size"), ...OVERFLOW],
  [
    "anthropic",
    waiting("45", anthropic(429, "rate_limit_error", "Reduce the prompt length")),
    "rate-limited",
    /Wait 45 s/,
  ],
  ["anthropic", events(anthropicStart, anthropic(529, "overloaded_error", "Overloaded").body), ...OVERLOADED],
  [
    "anthropic",
    anthropic(
      401,
      "authentication_error",
      "CORS requests are not allowed for this Organization because of its settings.",
    ),
    "model-setup",
    /no requests from a browser/,
  ],
  [
    "anthropic",
    anthropic(
      400,
      "invalid_request_error",
      "At least one of the image dimensions exceed max allowed size for many-image requests: 2000 pixels",
    ),
    ...OVERFLOW,
  ],
  [
    "anthropic",
    anthropic(
      400,
      "invalid_request_error",
      "At least one of the image dimensions exceed max allowed size: 8000 pixels",
    ),
    "provider-failed",
    /cannot read an image.*compact/,
  ],
  ["anthropic", anthropicReply("refusal"), ...DECLINED],
  ["anthropic", anthropicReply("model_context_window_exceeded"), ...OVERFLOW],
  ["openai", openai(401, "invalid_api_key", `Incorrect API key provided: ${TEST_KEY}.`), ...KEY],
  ["openai", openai(400, "model_not_found", "The requested model 'gpt-5.5' does not exist."), ...MODEL],
  ["openai", { status: 404, body: "Not Found" }, "model-setup", /use the OpenAI-compatible provider/],
  ["openai", openai(429, "insufficient_quota", "You exceeded your current quota, please check your plan."), ...QUOTA],
  [
    "openai",
    openai(
      429,
      "rate_limit_exceeded",
      "Request too large for gpt-5.5 on tokens per min (TPM): Limit 30000, Requested 41000.",
    ),
    ...OVERFLOW,
  ],
  [
    "openai",
    openai(400, "context_length_exceeded", "Your input exceeds the context window of this model."),
    ...OVERFLOW,
  ],
  [
    "openai",
    events(responseCreated, {
      type: "error",
      sequence_number: 1,
      ...openai(400, "context_length_exceeded", "Your input exceeds the context window of this model.").body,
    }),
    ...OVERFLOW,
  ],
  ["openai", responsesReply([], "max_output_tokens"), ...CUT_SHORT],
  ["azure", responsesReply([], "content_filter"), ...DECLINED],
  ["azure", openai(404, "DeploymentNotFound", "The API deployment for this resource does not exist."), ...MODEL],
  [
    "azure",
    openai(
      400,
      "content_filter",
      "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
    ),
    ...DECLINED,
  ],
  ["google", google(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."), ...KEY],
  ["google", google(404, "NOT_FOUND", "models/gemini-3.7-flash is not found for API version v1beta"), ...MODEL],
  [
    "google",
    google(
      400,
      "INVALID_ARGUMENT",
      "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).",
    ),
    ...OVERFLOW,
  ],
  [
    "google",
    google(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.", [{ retryDelay: "31s" }]),
    "rate-limited",
    /Wait 31 s/,
  ],
  ["google", google(429, "RESOURCE_EXHAUSTED", "Quota exceeded for metric: free_tier_requests, limit: 0"), ...QUOTA],
  ["google", geminiReply([], { finishReason: "SAFETY" }), ...DECLINED],
  ["google", events({ promptFeedback: { blockReason: "PROHIBITED_CONTENT" } }), ...DECLINED],
  ["google", geminiReply([], { finishReason: "MALFORMED_FUNCTION_CALL" }), "provider-failed", /Retry.*MALFORMED/],
  ["bedrock", bedrock(403, "The security token included in the request is invalid."), ...KEY],
  [
    "bedrock",
    bedrock(403, "You don't have access to the model with the specified model ID."),
    "model-setup",
    /denied access/,
  ],
  ["bedrock", bedrock(400, "The provided model identifier is invalid."), ...MODEL],
  [
    "bedrock",
    { status: 403, body: { Message: "Authentication failed: Please make sure your API Key is valid." } },
    ...KEY,
  ],
  ["bedrock", bedrock(403, "The request signature we calculated does not match the signature you provided."), ...KEY],
  ["bedrock", bedrock(429, "Too many tokens per day, please wait before trying again."), ...QUOTA],
  [
    "bedrock",
    bedrock(400, "Invocation of model ID anthropic.claude-opus-5 with on-demand throughput isn’t supported."),
    "model-setup",
    /region's prefix/,
  ],
  ["bedrock", bedrock(400, "Input is too long for requested model."), ...OVERFLOW],
  [
    "bedrock",
    waiting("20", bedrock(429, "Too many tokens, please wait before trying again.")),
    "rate-limited",
    /Wait 20 s/,
  ],
  ["compatible", openai(400, "BadRequestError", "This model's maximum context length is 8192 tokens."), ...OVERFLOW],
  [
    "compatible",
    openai(500, "exceed_context_size_error", "the request exceeds the available context size"),
    ...OVERFLOW,
  ],
  [
    "compatible",
    openai(400, "invalid", "Input (40000 tokens) is longer than the model's context length (32768 tokens)"),
    ...OVERFLOW,
  ],
  ["compatible", openai(400, "invalid", "Your request exceeded model token limit: 262144"), ...OVERFLOW],
  ["compatible", openai(402, "402", "Insufficient credits"), ...QUOTA],
  [
    "compatible",
    { headers: { "content-type": "text/html" }, body: "<html>Sign in</html>" },
    "model-setup",
    /text\/html.*base URL/,
  ],
  [
    "lmstudio",
    {
      status: 400,
      body: { error: "The number of tokens to keep from the initial prompt is greater than the context length." },
    },
    ...OVERFLOW,
  ],
  [
    "ollama",
    openai(404, "api_error", 'model "qwen3" not found, try pulling it first'),
    "model-setup",
    /ollama pull qwen3/,
  ],
  ["ollama", { status: 403, body: "" }, "model-setup", /OLLAMA_ORIGINS=chrome-extension:/],
];

test.for(CASES)("%s: failure %# is named, and not tried again", async ([provider, reply, kind, words]) => {
  const { problem, chunks, calls } = await ask(MODELS[provider], reply);
  expect(problem).toEqual({ kind, message: expect.stringMatching(words) });
  expect(chunks.at(-1)).toEqual({ type: "error", errorText: problem!.message });
  expect(JSON.stringify(chunks)).not.toContain(TEST_KEY);
  expect(calls).toBe(1);
});

describe("a failure that can pass", () => {
  const limited = waiting("0", anthropic(429, "rate_limit_error", "Slow down"));

  test("is tried again", async () => {
    const overloaded = waiting("Mon, 01 Jan 2001 00:00:00 GMT", anthropic(529, "overloaded_error", "Overloaded"));
    expect(await ask(MODELS.anthropic, limited, overloaded, anthropicReply("end_turn"))).toMatchObject({
      finished: true,
      calls: 3,
    });
  });

  test("is given up after three tries", async () => {
    expect(await ask(MODELS.anthropic, limited, limited, limited, limited)).toMatchObject({
      problem: { kind: "rate-limited" },
      calls: 3,
    });
  });
});

const STALE =
  "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.";

test.for([
  ["anthropic", anthropic(400, "invalid_request_error", STALE)],
  ["bedrock", bedrock(400, `The model returned the following errors: ${STALE}`)],
  ["openai", openai(400, "invalid_encrypted_content", "The encrypted content could not be verified.")],
] as const)("%s is asked again without the reasoning that it no longer takes", async ([provider, refusal]) => {
  const server = await startCanned(SIGNED_CALLS[provider], refusal, SIGNED_CALLS[provider]);
  onTestFinished(server.close);
  const backend = backendAt(server.url);
  const model = MODELS[provider];
  const messages = [said("user", "Hello"), answered(await step(backend, { model }))];

  expect(await step(backend, { model, messages, toolsOff: ["delegate"] })).toMatchObject({ finished: true });
  expect(server.requests.map(({ raw }) => raw.includes(SIGNATURE))).toEqual([false, true, false]);
  expect(server.requests[2]!.raw).toContain("notes.txt");
});

test("names a server that is not there", async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  expect((await step(backendAt(url), { model: MODELS.ollama })).problem?.message).toContain(
    `Could not reach Ollama at ${url}`,
  );
});

test.for([
  [512, "model-setup"],
  [32_768, undefined],
] as const)("does not let Ollama cut the prompt to a window of %i unnoticed", async ([window, kind]) => {
  const answer = events({ choices: [{ delta: { content: "Hi" }, finish_reason: "stop" }] });
  const loaded = { body: { models: [{ name: "qwen3:latest", context_length: window }] } };
  const { problem, text } = await ask(MODELS.ollama, answer, loaded);
  expect({ kind: problem?.kind, text }).toEqual({ kind, text: kind ? "" : "Hi" });
});

test.for([
  [{}, {}, /No model is set up/],
  [{ model: MODELS.openai }, { apiKey: " " }, /OpenAI is not set up\. Add its API key/],
  [{ model: MODELS.bedrock }, { accessKeyId: "AKIA" }, /API key or access keys/],
  [{ model: MODELS.openai }, { apiKey: "sk-ab…" }, /Paste it again/],
  [{ model: MODELS.compatible }, { baseUrl: "ftp://127.0.0.1" }, /not a plain http or https address/],
  [{ model: MODELS.compatible, messages: [] }, {}, /no message/],
  [{ messages: [{ role: "user", content: "Hi" }] }, {}, /list of parts/],
] as const)("refuses a request that cannot be sent: %j", async ([body, credentials, words]) => {
  const server = await startCanned();
  onTestFinished(server.close);
  const backend = backendAt(server.url, { credentials: () => ({ baseUrl: server.url, ...credentials }) });
  expect(await step(backend, body as object)).toMatchObject({
    status: 400,
    problem: { message: expect.stringMatching(words) },
  });
  expect(server.requests).toEqual([]);
});
