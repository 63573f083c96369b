import { contextTokensOf, type ModelChoice } from "@/agent/models";
import type { ChatMessage, MessageMetadata } from "./types";

export const shortCount = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;

export interface ContextUse extends Pick<MessageMetadata, "usage"> {
  /** Of the model's window, from 0 to 1. */
  share: number;
  label: string;
}

/** How full the model's context was at the latest step, if there is one. */
export function contextUse(messages: readonly ChatMessage[], model: ModelChoice | undefined): ContextUse | undefined {
  const latest = messages.findLast(({ metadata }) => metadata?.usage || metadata?.summary)?.metadata;
  if (!latest) return undefined;
  const { summary, usage } = latest;
  // The size after a compaction is known only from the next step.
  if (summary || !usage) return { share: 0, label: "Context compacted" };
  const used = usage.prompt + usage.completion;
  const capacity = contextTokensOf(model ?? latest.model);
  return { usage, share: used / capacity, label: `Context ${shortCount(used)} of ${shortCount(capacity)}` };
}
