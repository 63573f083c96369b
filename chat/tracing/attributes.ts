import { getToolName, type UIMessage } from "ai";
import { sum } from "es-toolkit";
import type { ModelChoice } from "@/agent/models";
import type { Usage } from "@/agent/protocol";
import { isAnswered, resultOf, type ToolCall, textOf, toolCallsOf } from "@/chat/messages";
import type { ChatMessage } from "@/chat/types";
import type { Attributes } from "./span";

export const MAX_TEXT_LENGTH = 100_000;
/** Every model call repeats the history, so a long turn's trace would grow with the square of its length. */
const MAX_HISTORY_LENGTH = 400_000;

export function valueAttributes(side: "input" | "output", value: unknown): Attributes {
  if (value === undefined || value === "") return {};
  return typeof value === "string"
    ? { [`${side}.value`]: value, [`${side}.mime_type`]: "text/plain" }
    : { [`${side}.value`]: JSON.stringify(value), [`${side}.mime_type`]: "application/json" };
}

/** OpenInference spells a list as `prefix.0.key`, `prefix.1.key` and so on. */
function listAttributes(prefix: string, items: readonly Attributes[]): Attributes {
  return Object.fromEntries(
    items.flatMap((item, index) => Object.entries(item).map(([key, value]) => [`${prefix}.${index}.${key}`, value])),
  );
}

/** A file is only named. */
function contentOf(message: ChatMessage): string {
  if (message.role !== "user") return textOf(message);
  return message.parts
    .flatMap((part) => (part.type === "text" ? part.text : part.type === "file" ? `[File: ${part.mediaType}]` : []))
    .join("\n\n");
}

function messageAttributes(message: ChatMessage): Attributes {
  const calls = toolCallsOf(message).map((call) => ({
    "tool_call.id": call.toolCallId,
    "tool_call.function.name": getToolName(call),
    "tool_call.function.arguments": JSON.stringify(call.input),
  }));
  return {
    "message.role": message.role,
    "message.content": contentOf(message) || undefined,
    ...listAttributes("message.tool_calls", calls),
  };
}

function resultAttributes(call: ToolCall): Attributes {
  return { "message.role": "tool", "message.tool_call_id": call.toolCallId, "message.content": resultOf(call) };
}

const systemMessage = (content: string): Attributes => ({ "message.role": "system", "message.content": content });

const lengthOf = (items: Attributes[]): number =>
  sum(items.flatMap(Object.values).map((value) => Math.min(String(value).length, MAX_TEXT_LENGTH)));

/** The latest messages that fit, each followed by the results of its tool calls. */
function historyAttributes(messages: readonly ChatMessage[]): Attributes[] {
  const kept: Attributes[][] = [];
  let length = 0;
  for (const message of messages.toReversed()) {
    const items = [messageAttributes(message), ...toolCallsOf(message).filter(isAnswered).map(resultAttributes)];
    length += lengthOf(items);
    if (kept.length > 0 && length > MAX_HISTORY_LENGTH) break;
    kept.unshift(items);
  }
  const left = messages.length - kept.length;
  return [...(left > 0 ? [systemMessage(`[Earlier messages left out of this span: ${left}]`)] : []), ...kept.flat()];
}

export function requestAttributes(
  model: ModelChoice | undefined,
  prompt: string | undefined,
  messages: readonly UIMessage[],
): Attributes {
  const history = historyAttributes(messages as ChatMessage[]);
  return {
    "llm.model_name": model?.name,
    "llm.provider": model?.provider === "bedrock" ? "aws" : model?.provider,
    ...valueAttributes("input", history.at(-1)?.["message.content"]),
    ...listAttributes("llm.input_messages", [...(prompt ? [systemMessage(prompt)] : []), ...history]),
  };
}

function tokenAttributes({ prompt, completion, cacheRead, cacheWrite }: Usage): Attributes {
  return {
    "llm.token_count.prompt": prompt,
    "llm.token_count.completion": completion,
    "llm.token_count.total": prompt + completion,
    "llm.token_count.prompt_details.cache_read": cacheRead,
    "llm.token_count.prompt_details.cache_write": cacheWrite,
  };
}

export function replyAttributes(reply: ChatMessage): Attributes {
  const usage = reply.metadata?.usage;
  const calls = toolCallsOf(reply).map((call) => ({ name: getToolName(call), arguments: call.input }));
  return {
    ...valueAttributes("output", textOf(reply) || (calls.length > 0 ? calls : undefined)),
    ...listAttributes("llm.output_messages", [messageAttributes(reply)]),
    ...(usage && tokenAttributes(usage)),
  };
}

export function callAttributes(call: ToolCall): Attributes {
  return { "tool.name": getToolName(call), "tool.id": call.toolCallId, ...valueAttributes("input", call.input) };
}
