import { PerchError, type ProblemKind } from "@/lib/problem";
import { hideSecrets } from "@/lib/secrets";
import { PROVIDERS } from "./catalog";
import { type Credentials, type ProviderId, secretsOf } from "./models";

/** Who was called. */
export interface Callee {
  provider: ProviderId;
  credentials: Credentials;
  baseUrl: string;
  model?: string;
}

/** How a call to a provider failed. */
export interface Failure {
  /** Left out for an error inside a stream. */
  status?: number;
  /** The provider's own sentence. */
  message: string;
  /** Its whole error, with any codes. */
  body?: string;
  retryAfterMs?: number;
}

const QUOTE_LENGTH = 300;

const OVERFLOW = [
  /prompt is too long|exceed context limit|request_too_large|model_context_window_exceeded/i, // Anthropic
  /context_length_exceeded|exceeds the context window|maximum context length/i, // OpenAI, Azure, vLLM, OpenRouter
  /input token count.*exceeds the maximum|request payload size exceeds/i, // Google
  /input is too long|too many input tokens/i, // Bedrock
  /exceeds the available context size|exceed_context_size/i, // llama.cpp
  /greater than the context length|context length of only|context the overflows/i, // LM Studio
  /exceeds? (the )?(max )?context length|prompt too long/i, // Ollama
  /maximum prompt length|reduce the length of the messages/i, // xAI, Groq
  /longer than the model'?s context length|maximum allowed input length/i, // Together, OpenRouter
  /exceeded model token limit|context window exceeds limit|range of input length/i, // Kimi, MiniMax, Qwen
  /prompt token count of \d+ exceeds/i, // Copilot
  /many-images? requests/i, // Claude, past 20 images. A compaction leaves the earlier ones behind.
];
const NO_QUOTA =
  /insufficient_quota|credit balance|insufficient (credits|balance)|usage limits|limit: 0\b|per[ -]?day/i;
const RATE_LIMIT = /rate.?limit|throttl|too many requests|RESOURCE_EXHAUSTED/i;
/** One request above the account's tokens per minute: waiting never helps, and a shorter chat does. */
const OVER_MINUTE_LIMIT = /request too large for/i;
const WRONG_KEY =
  /api.?key.{0,12}(invalid|not valid|expired)|(invalid|incorrect).{0,4}api.?key|security token|sure your api key is valid|signature we calculated/i;
const NO_BROWSERS = /CORS requests are not allowed/i;
const NEEDS_PROFILE = /on-demand throughput/i;
const BAD_IMAGE = /image dimensions exceed|could not process image/i;
const UNKNOWN_MODEL =
  /model_not_found|DeploymentNotFound|model identifier is invalid|model.{0,80}(not found|not exist)/i;
const FILTERED = /content.?filter|content management policy|content_policy/i;
const OVERLOADED = /overloaded|high demand|serviceUnavailable/i;

export function unreachable({ provider, baseUrl }: Callee): PerchError {
  const isLocal = provider === "ollama" || provider === "lmstudio";
  const step = isLocal ? "Start its server, or correct its address" : "Check your connection and the base URL";
  const where = `${PROVIDERS[provider].label} at ${new URL(baseUrl).origin}`;
  return new PerchError("provider-failed", `Could not reach ${where}. ${step}, then retry.`);
}

export function streamCut({ model }: Callee): PerchError {
  return new PerchError("stream-cut", `The connection to ${model} ended before its answer did. Retry to go on.`);
}

function ollamaOriginHint(): string {
  const origin = globalThis.location?.origin ?? "chrome-extension://*";
  return (
    "Ollama refused the request (HTTP 403), most likely because it does not allow this extension's origin. " +
    `Set OLLAMA_ORIGINS=${origin} in its environment, restart Ollama, then retry.`
  );
}

function nameOf(provider: ProviderId, baseUrl: string): string {
  if (provider === "phoenix") return "Phoenix's model provider";
  return provider === "openai-compatible" ? new URL(baseUrl).host : PROVIDERS[provider].label;
}

function diagnose(failure: Failure, { provider, model, baseUrl }: Callee): [ProblemKind, string] {
  const { status = 0, retryAfterMs } = failure;
  const words = `${failure.message} ${failure.body ?? ""}`;
  const who = nameOf(provider, baseUrl);
  const isOllama = provider === "ollama" || new URL(baseUrl).port === "11434";

  if (status === 403 && isOllama && !failure.body?.trim()) return ["model-setup", ollamaOriginHint()];
  if (status === 402 || NO_QUOTA.test(words)) {
    return [
      "model-setup",
      `The account at ${who} has no quota left. Check its billing and limits, or pick another model.`,
    ];
  }
  const isOverAnyMinute = OVER_MINUTE_LIMIT.test(words);
  if ((status === 429 || RATE_LIMIT.test(words)) && !isOverAnyMinute) {
    const wait = retryAfterMs ? `${Math.ceil(retryAfterMs / 1000)} s` : "a minute";
    return ["rate-limited", `${who} is rate-limiting your requests. Wait ${wait} and retry, or pick another model.`];
  }
  if (status === 413 || isOverAnyMinute || OVERFLOW.some((pattern) => pattern.test(words))) {
    return [
      "context-overflow",
      `The chat is too long for ${model}. Use /compact, or pick a model with a larger window.`,
    ];
  }
  if (NO_BROWSERS.test(words)) {
    return [
      "model-setup",
      `Your organization at ${who} takes no requests from a browser. Use a team server or a gateway, or pick another model.`,
    ];
  }
  if (status === 401 || WRONG_KEY.test(words)) {
    const where = provider === "phoenix" ? " in Phoenix's AI provider settings" : "";
    return ["model-setup", `${who} did not accept the API key. Correct the key${where}, then retry.`];
  }
  if (status === 403) {
    return ["model-setup", `${who} denied access. Check the key and that it may use this model, then retry.`];
  }
  if (status === 404 && provider === "openai" && !UNKNOWN_MODEL.test(words)) {
    return [
      "model-setup",
      `${baseUrl} has no Responses API. Check the base URL, or use the OpenAI-compatible provider.`,
    ];
  }
  if (provider === "bedrock" && (NEEDS_PROFILE.test(words) || UNKNOWN_MODEL.test(words))) {
    return [
      "model-setup",
      `${who} has no model named "${model}" in this region. Check the name: most start with the region's prefix, such as "us." or "eu.", or with "global.".`,
    ];
  }
  if (model && (status === 404 || UNKNOWN_MODEL.test(words))) {
    const step = provider === "ollama" ? `Run "ollama pull ${model}"` : "Check its name and the base URL";
    const what = provider === "azure" ? "deployment" : "model";
    return ["model-setup", `${who} has no ${what} named "${model}". ${step}, or pick another model.`];
  }
  if (BAD_IMAGE.test(words)) {
    return ["provider-failed", `${who} cannot read an image in this chat. Use /compact, which leaves images behind.`];
  }
  if (FILTERED.test(words)) {
    return ["provider-failed", `${who}'s content filter blocked the request. Reword it, or pick another model.`];
  }
  if (status === 503 || status === 529 || OVERLOADED.test(words)) {
    return ["provider-failed", `${who} is overloaded. Retry in a moment, or pick another model.`];
  }
  if (status >= 400 && status < 500) {
    return [
      "provider-failed",
      `${who} refused the request (HTTP ${status}). Check its settings, or pick another model.`,
    ];
  }
  return ["provider-failed", `${who} failed${status ? ` (HTTP ${status})` : ""}. Retry, or pick another model.`];
}

/** The cause and the next step, then the provider's own words without any key in them. */
export function explainFailure(failure: Failure, callee: Callee): PerchError {
  const [kind, advice] = diagnose(failure, callee);
  const quote = hideSecrets(failure.message, secretsOf(callee.credentials))
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, QUOTE_LENGTH);
  return new PerchError(kind, quote ? `${advice} It said: ${quote}` : advice);
}
