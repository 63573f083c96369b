import { type LanguageModelUsage, type TextStreamPart, type ToolSet, toUIMessageChunk, type UIMessageChunk } from "ai";
import { PerchError, toProblem } from "@/lib/problem";
import { toStream } from "@/lib/streams";
import { explainError } from "./call-errors";
import { type Callee, explainFailure, streamCut } from "./failures";
import type { Usage } from "./protocol";
import { PAUSED } from "./providers/resume-paused";

type StreamPart = TextStreamPart<ToolSet>;

function toUsage({ inputTokens, outputTokens, inputTokenDetails }: LanguageModelUsage): Usage | undefined {
  if (!inputTokens) return undefined;
  return {
    prompt: inputTokens,
    completion: outputTokens ?? 0,
    cacheRead: inputTokenDetails.cacheReadTokens ?? 0,
    cacheWrite: inputTokenDetails.cacheWriteTokens ?? 0,
  };
}

/** Throws unless the model itself chose to end here. */
function checkFinish(part: Extract<StreamPart, { type: "finish-step" }>, callee: Callee): void {
  const { finishReason, rawFinishReason: raw } = part;
  if (raw === PAUSED) {
    const message = `${callee.model} kept searching without an answer. Ask it to go on, or a narrower question.`;
    throw new PerchError("provider-failed", message);
  }
  if (finishReason === "stop" || finishReason === "tool-calls") return;
  if (raw === "model_context_window_exceeded") throw explainFailure({ message: raw }, callee);
  if (finishReason === "length") {
    const message = `${callee.model} reached its output limit, so the answer is cut short. Ask it to go on, or for less.`;
    throw new PerchError("provider-failed", message);
  }
  if (finishReason === "content-filter") {
    const message = `${callee.model} declined to answer, or a content filter stopped it. Reword the request, or pick another model.`;
    throw new PerchError("provider-failed", message);
  }
  if (!raw) throw streamCut(callee);
  // Some servers have their own words for an ordinary end, such as "eos".
  if (!/^(eos|end|stop|function_call)/i.test(raw)) throw explainFailure({ message: raw }, callee);
}

function withFlag(chunk: UIMessageChunk, tools: ToolSet): UIMessageChunk {
  if (chunk.type !== "tool-input-start" && chunk.type !== "tool-input-available" && chunk.type !== "tool-input-error") {
    return chunk;
  }
  const runsHere = chunk.providerExecuted || tools[chunk.toolName]?.execute !== undefined;
  // Gemini has its own name for the search.
  const toolName = chunk.toolName === "server:GOOGLE_SEARCH_WEB" ? "web_search" : chunk.toolName;
  return { ...chunk, toolName, toolMetadata: { runs: runsHere ? "server" : "client" } };
}

async function* toChunks(
  parts: AsyncIterable<StreamPart>,
  tools: ToolSet,
  callee: Callee,
): AsyncGenerator<UIMessageChunk> {
  try {
    for await (const part of parts) {
      if (part.type === "error") throw explainError(part.error, callee);
      if (part.type === "abort") throw streamCut(callee);
      if (part.type === "finish-step") {
        const usage = toUsage(part.usage);
        if (usage) yield { type: "message-metadata", messageMetadata: { usage } };
        checkFinish(part, callee);
      }
      const chunk = toUIMessageChunk(part, { tools, sendSources: true });
      if (chunk) yield withFlag(chunk, tools);
      if (part.type === "finish") return;
    }
    throw streamCut(callee);
  } catch (error) {
    // Anything else was thrown by the stream itself, as it broke.
    const problem = toProblem(error instanceof PerchError ? error : streamCut(callee));
    yield { type: "message-metadata", messageMetadata: { problem } };
    yield { type: "error", errorText: problem.message };
  }
}

/** One model step as UI chunks that end in either `finish` or `error`. `end` is called however the stream ends. */
export function toChunkStream(
  parts: AsyncIterable<StreamPart>,
  tools: ToolSet,
  callee: Callee,
  end: () => void,
): ReadableStream<UIMessageChunk> {
  return toStream(toChunks(parts, tools, callee), end);
}
