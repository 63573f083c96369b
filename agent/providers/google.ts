import { createGoogle } from "@ai-sdk/google";
import type { Tool } from "ai";
import { type ConnectedModel, MAX_OUTPUT_TOKENS, type ModelTarget } from "./provider";

/** Gemini caches unasked, and the SDK stands in for the thought signatures that another model's calls lack. */
export function connectGoogle({ name, baseUrl, credentials }: ModelTarget): ConnectedModel {
  const google = createGoogle({ baseURL: baseUrl, apiKey: credentials.apiKey });
  return {
    model: google(name),
    maxOutputTokens: MAX_OUTPUT_TOKENS,
    refusedFiles: /^image\/gif$/,
    webSearch: google.tools.googleSearch({}) as Tool,
  };
}
