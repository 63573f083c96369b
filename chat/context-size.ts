import { isToolUIPart } from "ai";
import { sumBy } from "es-toolkit";
import { contextTokensOf, type ModelChoice } from "@/agent/models";
import { resultOf, sinceSummary, toolCallsOf } from "./messages";
import type { ChatMessage } from "./types";

// JSON and ids take more tokens than prose, and guessing high only compacts a little early.
const CHARACTERS_PER_TOKEN = 3;
const PROMPT_AND_TOOLS_TOKENS = 4_000;
const IMAGE_TOKENS = 1_600;
const COMPACT_AT_SHARE = 0.8;
const MAX_PIECE_CHARACTERS = 40_000;

function tokensOfPart(part: ChatMessage["parts"][number]): number {
  if (part.type === "file") return IMAGE_TOKENS;
  if (part.type === "text" || part.type === "reasoning") return part.text.length / CHARACTERS_PER_TOKEN;
  return isToolUIPart(part)
    ? (JSON.stringify(part.input ?? "").length + resultOf(part).length) / CHARACTERS_PER_TOKEN
    : 0;
}

function tokensOf({ parts, metadata }: ChatMessage): number {
  const sections = [...(metadata?.briefing ?? []), ...(metadata?.enclosures ?? [])];
  return sumBy(parts, tokensOfPart) + sumBy(sections, ({ text }) => text.length) / CHARACTERS_PER_TOKEN;
}

/** The size of the next request: the provider's last count, and an estimate of what has come since. */
export function estimateContextTokens(messages: readonly ChatMessage[]): number {
  const active = sinceSummary(messages);
  const position = active.findLastIndex((message) => message.metadata?.usage?.prompt);
  const counted = active[position];
  const usage = counted?.metadata?.usage;
  if (!counted || !usage) return PROMPT_AND_TOOLS_TOKENS + sumBy(active, tokensOf);
  const results = sumBy(toolCallsOf(counted), (call) => resultOf(call).length) / CHARACTERS_PER_TOKEN;
  return usage.prompt + usage.completion + results + sumBy(active.slice(position + 1), tokensOf);
}

export function isContextNearlyFull(messages: readonly ChatMessage[], model: ModelChoice | undefined): boolean {
  const hasSteps = sinceSummary(messages).some((message) => message.role === "assistant");
  return hasSteps && estimateContextTokens(messages) > contextTokensOf(model) * COMPACT_AT_SHARE;
}

/** The most characters that one tool result, or one page's data, may take: a sixth of the window at most. */
export function pieceLimit(windowTokens: number): number {
  return Math.floor(Math.min(MAX_PIECE_CHARACTERS, (windowTokens * CHARACTERS_PER_TOKEN) / 6));
}
