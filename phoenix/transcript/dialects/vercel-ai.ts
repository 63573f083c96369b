import { readCall, readContent } from "@/phoenix/transcript/blocks";
import { readRequest, toolNames } from "@/phoenix/transcript/bodies";
import { readMessages } from "@/phoenix/transcript/messages";
import type { Dialect, Part } from "@/phoenix/transcript/types";
import { at, isFields, listOf, numberAt, parsed, stringAt, textOf } from "@/phoenix/transcript/values";

/** The Vercel AI SDK's `ai.*`. */
export const vercelAi: Dialect = (attributes) => {
  const ai = at(attributes, "ai");
  if (at(ai, "toolCall")) {
    return {
      type: "tool",
      toolName: stringAt(ai, "toolCall.name"),
      rawInput: at(ai, "toolCall.args", "toolCall.input"),
      rawOutput: unquoted(at(ai, "toolCall.result", "toolCall.output")),
    };
  }
  const model = stringAt(ai, "response.model", "model.id");
  if (at(ai, "value", "values")) return { type: "retrieval", model, rawInput: at(ai, "value", "values") };
  if (!at(ai, "prompt", "response")) return undefined;
  const reply = textOf(at(ai, "response.text", "response.object"));
  return {
    type: "model",
    model,
    input: readPrompt(at(ai, "prompt")),
    output: [
      ...readContent(at(ai, "response.reasoning"), "reasoning"),
      ...readContent(reply, "assistant"),
      ...listOf(at(ai, "response.toolCalls")).map(readCall),
    ],
    inputTokens: numberAt(ai, "usage.inputTokens", "usage.promptTokens"),
    outputTokens: numberAt(ai, "usage.outputTokens", "usage.completionTokens"),
    finishReason: stringAt(ai, "response.finishReason"),
    tools: toolNames(at(ai, "prompt.tools")),
  };
};

/** The outer span has the caller's `system` and `prompt` as JSON; each provider call has `messages`. */
function readPrompt(value: unknown): Part[] {
  if (isFields(value)) return readMessages(value.messages, "user");
  const prompt = parsed(value);
  const text = stringAt(prompt, "prompt");
  if (text === undefined) return readRequest(prompt);
  return [...readContent(at(prompt, "system"), "system"), ...readContent(text, "user")];
}

/** The SDK writes a result as JSON even when it is a string. */
function unquoted(result: unknown): unknown {
  const json = typeof result === "string" && result.startsWith('"') && parsed(`[${result}]`);
  return Array.isArray(json) && json.length === 1 ? json[0] : result;
}
