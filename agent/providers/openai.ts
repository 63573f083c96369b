import { createOpenAI } from "@ai-sdk/openai";
import type { LanguageModelV4 } from "@ai-sdk/provider";
import type { Tool } from "ai";
import { type ConnectedModel, MAX_OUTPUT_TOKENS, type ModelTarget } from "./provider";

const MAX_CACHE_KEY_LENGTH = 64;

/** What OpenAI and Azure share. */
export function overResponsesApi(model: LanguageModelV4, webSearch: Tool, target: ModelTarget): ConnectedModel {
  return {
    model,
    maxOutputTokens: /gpt-[5-9]/.test(target.name) ? MAX_OUTPUT_TOKENS : undefined,
    // With nothing stored, reasoning comes back encrypted and travels in the history.
    providerOptions: { openai: { store: false, promptCacheKey: target.cacheKey.slice(0, MAX_CACHE_KEY_LENGTH) } },
    webSearch,
  };
}

export function connectOpenAI(target: ModelTarget): ConnectedModel {
  const openai = createOpenAI({ baseURL: target.baseUrl, apiKey: target.credentials.apiKey });
  return overResponsesApi(openai.responses(target.name), openai.tools.webSearch(), target);
}
