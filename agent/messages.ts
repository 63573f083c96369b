import {
  convertToModelMessages,
  type DynamicToolUIPart,
  getToolName,
  isToolUIPart,
  type ModelMessage,
  type ToolUIPart,
  type UIMessage,
} from "ai";
import type { ConnectedModel } from "./providers/provider";

type ToolPart = ToolUIPart | DynamicToolUIPart;
type Part = UIMessage["parts"][number];

/** Ids that Anthropic, OpenAI, Google and Bedrock all take. */
const USUAL_TOOL_CALL_ID = /^[\w-]{1,64}$/;
const MAX_TOOL_NAME_LENGTH = 64;

function asText(call: ToolPart): Part {
  const result = call.state === "output-error" ? call.errorText : call.output;
  const shown = typeof result === "string" ? result : JSON.stringify(result);
  return { type: "text", text: `[Called ${getToolName(call)} with ${JSON.stringify(call.input)}]\n${shown}` };
}

/** Rewrites what this provider would refuse. A part's result depends only on earlier ones, so the prefix stays put. */
function fitParts(messages: UIMessage[], connected: ConnectedModel, hasTools: boolean): UIMessage[] {
  const { toolCallId: idFormat = USUAL_TOOL_CALL_ID } = connected;
  const usedIds = new Set<string>();

  const fitCall = (call: ToolPart): Part[] => {
    // A provider takes its own search back only with the result that it gave.
    if (call.providerExecuted) return hasTools && call.state === "output-available" ? [call] : [];
    // Some providers refuse or drop tool calls in a request that offers no tools.
    if (!hasTools) return [asText(call)];

    // Local servers number their calls afresh in every step.
    const isUsable = idFormat.test(call.toolCallId) && !usedIds.has(call.toolCallId);
    const toolCallId = isUsable ? call.toolCallId : `call${String(usedIds.size).padStart(5, "0")}`;
    usedIds.add(toolCallId);
    // A model may have made up any name.
    const toolName =
      getToolName(call)
        .replace(/[^\w-]/g, "_")
        .slice(0, MAX_TOOL_NAME_LENGTH) || "unnamed";
    return [{ ...call, type: "dynamic-tool", toolName, toolCallId }];
  };

  const fitPart = (part: Part): Part[] => {
    if (isToolUIPart(part)) return fitCall(part);
    if (part.type === "text" && !part.text.trim() && !part.providerMetadata) return [];
    // The SDK, or else the provider, would fetch it.
    if ((part.type === "file" || part.type === "reasoning-file") && !part.url.startsWith("data:")) {
      return [{ type: "text", text: `[A file that was not fetched: ${part.url}]` }];
    }
    if (part.type === "file" && connected.refusedFiles?.test(part.mediaType)) {
      return [{ type: "text", text: `[A file (${part.mediaType}) that this model cannot be sent. Tell the user.]` }];
    }
    return [part];
  };

  return messages
    .map((message) => ({ ...message, parts: message.parts.flatMap(fitPart) }))
    .filter((message) => message.parts.length > 0);
}

/** Many chat templates insist that turns alternate, and most models that the last is not their own. */
function alternate(messages: ModelMessage[]): ModelMessage[] {
  const turns: ModelMessage[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    const isSameTurn = last?.role === message.role && message.role !== "tool";
    if (isSameTurn && Array.isArray(last.content)) (last.content as unknown[]).push(...message.content);
    else turns.push(message);
  }
  if (turns.at(-1)?.role === "assistant") turns.push({ role: "user", content: [{ type: "text", text: "Continue." }] });
  return turns;
}

/** The conversation, whichever models wrote it, in a form that this one accepts. */
export async function toModelMessages(
  messages: UIMessage[],
  connected: ConnectedModel,
  hasTools: boolean,
): Promise<ModelMessage[]> {
  return alternate(await convertToModelMessages(fitParts(messages, connected, hasTools)));
}

/**
 * Marks the latest message, and the one that ended the request before: a provider looks only 20 blocks back for a
 * cached prefix, and one step with many tool calls adds more.
 */
export function markForCache(messages: ModelMessage[], mark: ConnectedModel["cacheMark"]): ModelMessage[] {
  const ends = [messages.length - 1, messages.findLastIndex(({ role }) => role === "assistant") - 1];
  return messages.map((message, index) => (ends.includes(index) ? { ...message, providerOptions: mark } : message));
}
