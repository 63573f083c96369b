import { readContent, readToolBlock } from "./blocks";
import { readMessages, roleOf } from "./messages";
import type { Part } from "./types";
import { at, listOf, parsed, stringAt } from "./values";

/** Reads a provider's request body, or a bare list of messages. Anything else gives nothing. */
export function readRequest(request: unknown): Part[] {
  const body = parsed(request);
  const messages = Array.isArray(body) ? body : at(body, "messages", "contents", "input", "prompt");
  if (!Array.isArray(messages) || !messages.flat().some(roleOf)) return [];
  const system = at(
    body,
    "system",
    "instructions",
    "system_instruction",
    "systemInstruction",
    "config.system_instruction",
  );
  return [...readContent(at(system, "parts") ?? system, "system"), ...readMessages(messages, "user")];
}

/** Reads a provider's response body, or a bare message. Anything else gives nothing. */
export function readResponse(response: unknown): Part[] {
  const body = parsed(response);
  const found = at(body, "choices", "candidates", "generations", "output") ?? body;
  const messages = listOf(found)
    .flat()
    .map((item) => at(item, "message") ?? (roleOf(at(item, "content")) ? at(item, "content") : item));
  return messages.some((message) => roleOf(message) ?? readToolBlock(message))
    ? readMessages(messages, "assistant")
    : [];
}

export function finishReasonOf(response: unknown): string | undefined {
  return stringAt(
    parsed(response),
    "choices.0.finish_reason",
    "candidates.0.finish_reason",
    "candidates.0.finishReason",
    "generations.0.0.generation_info.finish_reason",
    "incomplete_details.reason",
    "finish_reason",
    "stop_reason",
    "stopReason",
  );
}

export function toolNames(definitions: unknown): string[] {
  return listOf(definitions)
    .map((definition) => parsed(at(definition, "tool.json_schema") ?? definition))
    .flatMap((tool) => listOf(at(tool, "function_declarations", "functionDeclarations") ?? tool))
    .flatMap((tool) => stringAt(tool, "function.name", "name", "toolSpec.name", "type") ?? []);
}
