import { type DynamicToolUIPart, generateId, getToolName, isToolUIPart, type ToolUIPart } from "ai";
import { toolFlagSchema } from "@/agent/protocol";
import { asText, clip } from "@/lib/text";
import type { ChatMessage, MessageMetadata } from "./types";

export type ToolCall = ToolUIPart | DynamicToolUIPart;

export function newMessage(
  role: ChatMessage["role"],
  parts: ChatMessage["parts"],
  metadata?: Partial<MessageMetadata>,
): ChatMessage {
  return { id: generateId(), role, parts, metadata: { createdAt: Date.now(), ...metadata } };
}

export function withMetadata(message: ChatMessage, change: Partial<MessageMetadata>): ChatMessage {
  return { ...message, metadata: { createdAt: Date.now(), ...message.metadata, ...change } };
}

/** Providers cut text at each web citation, in mid-sentence, so only a tool call starts a new paragraph. */
export function textOf(message: ChatMessage): string {
  const paragraphs = [""];
  for (const part of message.parts) {
    if (part.type === "text") paragraphs.push(paragraphs.pop() + part.text);
    else if (isToolUIPart(part)) paragraphs.push("");
  }
  return paragraphs.filter(Boolean).join("\n\n");
}

/** The messages that the model still sees: those from the latest summary on. */
export function sinceSummary(messages: readonly ChatMessage[]): ChatMessage[] {
  return messages.slice(
    Math.max(
      0,
      messages.findLastIndex((message) => message.metadata?.summary),
    ),
  );
}

/** For a user's `/compact [focus]`, the focus, which may be empty. */
export function compactionFocusOf(message: ChatMessage): string | undefined {
  if (message.role !== "user" || message.metadata?.summary) return undefined;
  return /^\s*\/compact(?:\s|$)(.*)/is.exec(textOf(message))?.[1]?.trim();
}

export function toolCallsOf(message: ChatMessage): ToolCall[] {
  return message.parts.filter((part) => isToolUIPart(part));
}

export function isAnswered(call: ToolCall): boolean {
  return call.state === "output-available" || call.state === "output-error" || call.state === "output-denied";
}

/** From a backend that sets no flag, a call that is still unanswered when the stream ends is the client's. */
export function isClientsToRun(call: ToolCall): boolean {
  const runs = toolFlagSchema.safeParse(call.toolMetadata).data?.runs ?? "client";
  return call.state === "input-available" && runs === "client" && !call.providerExecuted;
}

/** Whether the message ends in tool calls whose results the model has yet to read. */
export function awaitsNextStep(message: ChatMessage): boolean {
  const lastStep = message.parts.slice(message.parts.findLastIndex((part) => part.type === "step-start") + 1);
  return lastStep.some((part) => isToolUIPart(part) && !part.providerExecuted);
}

export function isFinalAnswer(message: ChatMessage): boolean {
  return message.role === "assistant" && !message.metadata?.incomplete && !awaitsNextStep(message);
}

export type CallOutcome = { state: "output-available"; output: string } | { state: "output-error"; errorText: string };

export function withOutcome(
  message: ChatMessage,
  outcome: CallOutcome,
  applies: (call: ToolCall) => boolean,
): ChatMessage {
  const parts = message.parts.map((part) =>
    isToolUIPart(part) && !isAnswered(part) && applies(part)
      ? ({ ...part, approval: undefined, ...outcome } as ToolCall)
      : part,
  );
  return { ...message, parts };
}

export const INTERRUPTED = "Interrupted before it finished.";

/** Providers refuse a history in which a call has no result. */
export function withCallsInterrupted(message: ChatMessage, applies = (_call: ToolCall): boolean => true): ChatMessage {
  return withOutcome(message, { state: "output-error", errorText: INTERRUPTED }, applies);
}

/** Takes back the interruption of these calls, so that they run again. */
export function withCallsReopened(message: ChatMessage, applies: (call: ToolCall) => boolean): ChatMessage {
  const parts = message.parts.map((part) =>
    isToolUIPart(part) && part.errorText === INTERRUPTED && applies(part)
      ? ({ ...part, state: "input-available", errorText: undefined } as ToolCall)
      : part,
  );
  return { ...message, parts };
}

export function resultOf(call: ToolCall): string {
  return call.errorText ?? asText(call.output);
}

/** A message as plain text, with each tool call's input and result cut to `callLimit` characters. */
export function describeMessage(message: ChatMessage, callLimit: number): string {
  const calls = toolCallsOf(message).map(
    (call) =>
      `[${getToolName(call)}] ${clip(JSON.stringify(call.input) ?? "", callLimit)}\n[result] ${clip(resultOf(call), callLimit)}`,
  );
  return [textOf(message), ...calls].filter(Boolean).join("\n");
}
