import { createAnthropic } from "@ai-sdk/anthropic";
import { wrapLanguageModel } from "ai";
import { type ConnectedModel, MAX_OUTPUT_TOKENS, type ModelTarget } from "./provider";
import { resumingPausedReplies } from "./resume-paused";

const MAX_SEARCHES_PER_REQUEST = 5;

export function connectAnthropic({ name, baseUrl, credentials }: ModelTarget): ConnectedModel {
  const anthropic = createAnthropic({
    baseURL: baseUrl,
    apiKey: credentials.apiKey,
    // Without it the API refuses any request that has an Origin, as an extension's do.
    headers: { "anthropic-dangerous-direct-browser-access": "true" },
  });
  return {
    model: wrapLanguageModel({ model: anthropic(name), middleware: resumingPausedReplies }),
    maxOutputTokens: MAX_OUTPUT_TOKENS,
    cacheMark: { anthropic: { cacheControl: { type: "ephemeral" } } },
    webSearch: anthropic.tools.webSearch_20250305({ maxUses: MAX_SEARCHES_PER_REQUEST }),
  };
}
