import {
  type Experimental_LanguageModelStreamPart,
  type LanguageModelUsage,
  type ToolSet,
  toUIMessageChunk,
  type UIMessageChunk,
} from "ai";
import { noop } from "es-toolkit";
import { PerchError, toProblem } from "@/lib/problem";
import { explainError } from "./call-errors";
import { type Callee, explainFailure, streamCut } from "./failures";
import type { Usage } from "./protocol";
import { PAUSED } from "./providers/resume-paused";

type StreamPart = Experimental_LanguageModelStreamPart<ToolSet>;
type ToolCall = Extract<StreamPart, { type: "tool-call" }>;

const INPUT_FRAME_MS = 30;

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
function checkFinish(part: Extract<StreamPart, { type: "model-call-end" }>, callee: Callee): void {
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

/** A reader parses all of a call's input again at each delta, so they are joined by the frame. The whole comes last. */
function pacingInputs(): <Part extends StreamPart>(part: Part) => Part | undefined {
  const inputs = new Map<string, { unsent: string; sentAt: number }>();
  return (part) => {
    if (part.type !== "tool-input-delta") return part;
    const input = inputs.get(part.id) ?? { unsent: "", sentAt: Date.now() };
    const delta = input.unsent + part.delta;
    const isDue = Date.now() - input.sentAt >= INPUT_FRAME_MS;
    inputs.set(part.id, isDue ? { unsent: "", sentAt: Date.now() } : { ...input, unsent: delta });
    return isDue ? { ...part, delta } : undefined;
  };
}

/** Of the calls that the model made, runs those that are the backend's own. */
function runServerTools(calls: ToolCall[], tools: ToolSet): Promise<UIMessageChunk[]> {
  const results = calls.flatMap(({ toolName, toolCallId, input, invalid, providerExecuted }) => {
    const execute = tools[toolName]?.execute;
    if (!execute || invalid || providerExecuted) return [];
    const running = Promise.resolve(execute(input, { toolCallId, messages: [], context: undefined }));
    return running.then((output): UIMessageChunk => ({ type: "tool-output-available", toolCallId, output }));
  });
  return Promise.all(results);
}

/** One model call as UI chunks that end in either `finish` or `error`. */
export async function* toChunks(
  calling: Promise<{ stream: AsyncIterable<StreamPart> }>,
  tools: ToolSet,
  callee: Callee,
): AsyncGenerator<UIMessageChunk> {
  // Its failure is reported below.
  calling.catch(noop);
  yield { type: "start" };
  try {
    const { stream } = await calling.catch((error: unknown) => Promise.reject(explainError(error, callee)));
    yield { type: "start-step" };
    const calls: ToolCall[] = [];
    const pace = pacingInputs();
    for await (const part of stream) {
      if (part.type === "error") throw explainError(part.error, callee);
      if (part.type === "model-call-start" || part.type === "model-call-response-metadata") continue;
      if (part.type === "model-call-end") {
        const usage = toUsage(part.usage);
        if (usage) yield { type: "message-metadata", messageMetadata: { usage } };
        checkFinish(part, callee);
        yield* await runServerTools(calls, tools);
        yield { type: "finish-step" };
        return yield { type: "finish", finishReason: part.finishReason };
      }
      if (part.type === "tool-call") calls.push(part);
      const paced = pace(part);
      const chunk = paced && toUIMessageChunk(paced, { tools, sendSources: true });
      if (chunk) yield withFlag(chunk, tools);
    }
    throw streamCut(callee);
  } catch (error) {
    // Anything else was thrown by the stream itself, as it broke.
    const problem = toProblem(error instanceof PerchError ? error : streamCut(callee));
    yield { type: "message-metadata", messageMetadata: { problem } };
    yield { type: "error", errorText: problem.message };
  }
}
