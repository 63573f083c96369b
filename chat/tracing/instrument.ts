import { getToolName } from "ai";
import { CHAT_PROMPT, SUBAGENT_PROMPT } from "@/agent/prompt";
import { callBackend } from "@/chat/backend-call";
import { isAnswered, resultOf, type ToolCall, toolCallsOf, withMetadata } from "@/chat/messages";
import { stepState } from "@/chat/steps";
import type { ChatMessage } from "@/chat/types";
import { toProblem } from "@/lib/problem";
import { callAttributes, replyAttributes, requestAttributes, valueAttributes } from "./attributes";
import type { Span } from "./span";

const PROMPTS = { chat: CHAT_PROMPT, subagent: SUBAGENT_PROMPT, plain: undefined };

export function startToolSpan(parent: Span | undefined, call: ToolCall): Span | undefined {
  return parent?.child("TOOL", getToolName(call), () => callAttributes(call));
}

/** A call that shows as failed in the chat fails in the trace, as a script with an exit code does. */
export function endToolSpan(span: Span | undefined, answered: ToolCall, details?: unknown): void {
  const failed = span && stepState(answered, details, "idle") === "failed";
  span?.end(
    () => ({ ...callAttributes(answered), ...valueAttributes("output", resultOf(answered)) }),
    failed ? (answered.errorText ?? "The script failed.") : undefined,
  );
}

/** Follows the tools that the backend runs while it streams a step. */
function watchServerTools(parent: Span): (step: ChatMessage) => void {
  const spans = new Map<string, Span | undefined>();
  return (step) => {
    for (const call of toolCallsOf(step)) {
      const isServers = isAnswered(call) || call.providerExecuted || call.toolMetadata?.runs === "server";
      if (isServers && !spans.has(call.toolCallId)) spans.set(call.toolCallId, startToolSpan(parent, call));
      if (isAnswered(call)) endToolSpan(spans.get(call.toolCallId), call);
    }
  };
}

/** `callBackend`, with a span for each call. A step that is recorded in Phoenix names its trace. */
export function callingUnder(parent: Span | undefined, name?: string): typeof callBackend {
  if (!parent) return callBackend;
  const { id, preferences } = parent.trace;
  const marked = (step: ChatMessage): ChatMessage => (preferences.record ? withMetadata(step, { traceId: id }) : step);

  return async (backend, request, signal, onProgress) => {
    const { model, mode = "chat", messages } = request;
    const prompt = preferences.foreignBackend ? undefined : PROMPTS[mode];
    const span = parent.child("LLM", name ?? model?.name ?? "model", () => requestAttributes(model, prompt, messages));
    const seeTools = watchServerTools(parent);
    let reply: ChatMessage | undefined;
    try {
      const step = await callBackend(backend, request, signal, (partial) => {
        reply = partial;
        seeTools(partial);
        onProgress?.(marked(partial));
      });
      span.end(() => replyAttributes(step));
      return marked(step);
    } catch (error) {
      if (!signal.aborted) span.end(() => (reply ? replyAttributes(reply) : {}), toProblem(error).message);
      throw error;
    }
  };
}

export async function traceSubagent(
  parent: Span | undefined,
  task: string,
  signal: AbortSignal,
  run: (span: Span | undefined) => Promise<string>,
): Promise<string> {
  const span = parent?.child("AGENT", "sub-agent", () => valueAttributes("input", task));
  try {
    const answer = await run(span);
    span?.end(() => valueAttributes("output", answer));
    return answer;
  } catch (error) {
    if (!signal.aborted) span?.end(() => ({}), toProblem(error).message);
    throw error;
  }
}
