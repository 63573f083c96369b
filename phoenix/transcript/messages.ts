import { blocksOf, readCall, readContent, readToolBlock, resultText } from "./blocks";
import type { EntryKind, Part } from "./types";
import { at, listOf, stringAt } from "./values";

const ROLES = new Map<string, EntryKind>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
  ["tool", "result"],
  ["function", "result"],
]);

/** Reads messages in the shape of any provider or SDK: one role and text, or a list of blocks, each. */
export function readMessages(messages: unknown, defaultKind: EntryKind): Part[] {
  return listOf(messages)
    .flat()
    .flatMap((message) => readMessage(message, defaultKind));
}

export function roleOf(message: unknown): string | undefined {
  const type = stringAt(message, "type");
  return stringAt(message, "role", "kwargs.type") ?? (type !== "function" && ROLES.has(type ?? "") ? type : undefined);
}

function readMessage(wrapped: unknown, defaultKind: EntryKind): Part[] {
  const message = at(wrapped, "message", "kwargs") ?? wrapped;
  const role = roleOf(message) ?? roleOf(wrapped);
  const content = at(message, "content", "parts", "blocks");
  const blocks = listOf(at(message, "contents")).map((block) => at(block, "message_content") ?? block);
  const calls = listOf(at(message, "tool_calls", "toolCalls", "function_call"));
  const isBareBlock = !role && (readToolBlock(message) || at(message, "type") === "reasoning");
  if (isBareBlock || !(role || content !== undefined || blocks.length > 0 || calls.length > 0)) {
    return readContent([message], defaultKind);
  }

  const kind = role ? (ROLES.get(role.toLowerCase()) ?? defaultKind) : defaultKind;
  const label = stringAt(message, "name") ?? (role && !ROLES.has(role.toLowerCase()) ? role : undefined);
  const body = [
    ...(blocks.some((block) => at(block, "text") === content && content !== undefined) ? [] : blocksOf(content)),
    ...blocks,
    ...(at(message, "refusal") ? [at(message, "refusal")] : []),
    ...(at(message, "audio") ? [{ audio: at(message, "audio") }] : []),
  ];
  const callId = stringAt(message, "tool_call_id", "id");
  if (kind === "result" && !body.some(readToolBlock)) {
    return [{ kind, label, callId, text: resultText(content ?? (blocks.length > 0 ? blocks : "")) }];
  }
  const reasoning = stringAt(message, "reasoning_content", "reasoning");
  const legacyCall = stringAt(message, "function_call_name");
  const parts = [
    ...readContent(reasoning, "reasoning"),
    ...readContent(body, kind).map((part) => (part.kind === kind && label ? { ...part, label } : part)),
    ...calls.map((call) => readCall(at(call, "tool_call") ?? call)),
    ...(legacyCall ? [readCall({ name: legacyCall, arguments: at(message, "function_call_arguments_json") })] : []),
  ];
  return parts.length > 0 ? parts : [{ kind, label, text: "" }];
}
