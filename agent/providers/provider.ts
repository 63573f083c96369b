import type { LanguageModelV4, SharedV4ProviderOptions } from "@ai-sdk/provider";
import type { Tool } from "ai";
import type { Callee } from "@/agent/failures";
import type { Credentials } from "@/agent/models";

/** Thinking counts as output, so this leaves room for it and a long answer, and still ends a model that runs on. */
export const MAX_OUTPUT_TOKENS = 32_000;

/** Claude 4 and later, in any provider's spelling. */
export const RECENT_CLAUDE = /claude-[a-z]+-[4-9]/;

export interface ModelTarget {
  name: string;
  baseUrl: string;
  credentials: Credentials;
  /** The same for requests that share a prefix. */
  cacheKey: string;
}

/** A model, with all that is particular to its provider. */
export interface ConnectedModel {
  model: LanguageModelV4;
  maxOutputTokens?: number;
  providerOptions?: SharedV4ProviderOptions;
  /** Put on a message, asks the provider to cache the prompt up to its end. */
  cacheMark?: SharedV4ProviderOptions;
  /** The tool call ids that it takes, where those are not the usual ones. */
  toolCallId?: RegExp;
  /** The media types that it cannot be sent. */
  refusedFiles?: RegExp;
  /** The provider's own search. */
  webSearch?: Tool;
}

export interface Connection extends ConnectedModel {
  callee: Callee;
}
