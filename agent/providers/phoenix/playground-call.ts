import type { LanguageModelV4StreamPart, LanguageModelV4Usage } from "@ai-sdk/provider";
import { z } from "zod";
import { type Callee, explainFailure, streamCut } from "@/agent/failures";
import { MAX_OUTPUT_TOKENS } from "@/agent/providers/provider";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import { subscribe } from "@/phoenix/subscription";

const SUBSCRIPTION = `subscription ($input: ChatCompletionInput!) {
  chatCompletion(input: $input) {
    __typename
    ... on TextChunk { content }
    ... on ToolCallChunk { id function { name arguments } }
    ... on ChatCompletionSubscriptionError { message }
    ... on ChatCompletionSubscriptionResult {
      span { context { traceId } tokenCountPrompt tokenCountCompletion tokenPromptDetails { cacheRead cacheWrite } }
    }
  }
}`;

const count = z
  .number()
  .nullable()
  .transform((value) => value ?? undefined);

const spanSchema = z.object({
  context: z.object({ traceId: z.string() }),
  tokenCountPrompt: count,
  tokenCountCompletion: count,
  tokenPromptDetails: z.object({ cacheRead: count, cacheWrite: count }),
});

const eventSchema = z.object({
  chatCompletion: z.discriminatedUnion("__typename", [
    z.object({ __typename: z.literal("TextChunk"), content: z.string() }),
    z.object({
      __typename: z.literal("ToolCallChunk"),
      id: z.string(),
      function: z.object({ name: z.string(), arguments: z.string() }),
    }),
    z.object({ __typename: z.literal("ChatCompletionSubscriptionError"), message: z.string() }),
    z.object({ __typename: z.literal("ChatCompletionSubscriptionResult"), span: spanSchema }),
  ]),
});

type RecordedSpan = z.infer<typeof spanSchema>;

const TEXT_ID = "text";

function usageOf({ tokenCountPrompt, tokenCountCompletion, tokenPromptDetails }: RecordedSpan): LanguageModelV4Usage {
  return {
    inputTokens: { total: tokenCountPrompt, noCache: undefined, ...tokenPromptDetails },
    outputTokens: { total: tokenCountCompletion, text: undefined, reasoning: undefined },
  };
}

async function removeRecord(phoenix: PhoenixClient, { context: { traceId } }: RecordedSpan): Promise<void> {
  await phoenix.send(`/v1/traces/${encodeURIComponent(traceId)}`, { method: "DELETE" }).catch((error: PerchError) => {
    if (error.kind === "not-found") return;
    const message = `Perch could not remove its record of this call. Delete trace ${traceId} in the playground project.`;
    throw new PerchError("phoenix-failed", `${message} ${error.message}`);
  });
}

/** Phoenix passes on its SDK's error as text, such as "Error code: 429 - {...}". */
function explainRelayed(message: string, callee: Callee): PerchError {
  const status = /^(?:Error code: )?([45]\d\d)\b/.exec(message)?.[1];
  return explainFailure({ status: status ? Number(status) : undefined, message }, callee);
}

/** Runs one call through the playground, which records it, and removes the record before reporting the end. */
export async function callPlayground(
  phoenix: PhoenixClient,
  input: object,
  callee: Callee,
  emit: (part: LanguageModelV4StreamPart) => void,
): Promise<void> {
  const calls = new Map<string, { toolName: string; input: string }>();
  let hasText = false;
  let failure: PerchError | undefined;
  let span: RecordedSpan | undefined;

  for await (const { chatCompletion: event } of subscribe(phoenix, eventSchema, SUBSCRIPTION, { input })) {
    if (event.__typename === "TextChunk" && event.content) {
      if (!hasText) emit({ type: "text-start", id: TEXT_ID });
      hasText = true;
      emit({ type: "text-delta", id: TEXT_ID, delta: event.content });
    } else if (event.__typename === "ToolCallChunk") {
      const call = calls.get(event.id) ?? { toolName: event.function.name, input: "" };
      if (!calls.has(event.id)) emit({ type: "tool-input-start", id: event.id, toolName: call.toolName });
      calls.set(event.id, { ...call, input: call.input + event.function.arguments });
      emit({ type: "tool-input-delta", id: event.id, delta: event.function.arguments });
    } else if (event.__typename === "ChatCompletionSubscriptionError") {
      // A failed call is recorded too, and the record's id comes next.
      failure = explainRelayed(event.message, callee);
    } else if (event.__typename === "ChatCompletionSubscriptionResult") {
      span = event.span;
      await removeRecord(phoenix, span);
    }
  }
  if (failure || !span) throw failure ?? streamCut(callee);

  if (hasText) emit({ type: "text-end", id: TEXT_ID });
  for (const [toolCallId, call] of calls) emit({ type: "tool-call", toolCallId, ...call });
  // Phoenix does not say why the model stopped.
  const ordinaryEnd = calls.size > 0 ? "tool-calls" : "stop";
  const unified = span.tokenCountCompletion === MAX_OUTPUT_TOKENS ? "length" : ordinaryEnd;
  emit({ type: "finish", finishReason: { unified, raw: undefined }, usage: usageOf(span) });
}
