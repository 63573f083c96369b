import { DefaultChatTransport, generateId, readUIMessageStream, type UIMessage, type UIMessageChunk } from "ai";
import { type BackendRequest, problemSchema, streamMetadataSchema } from "@/agent/protocol";
import { PerchError } from "@/lib/problem";
import type { Fetch } from "@/lib/remote-fetch";
import { clip } from "@/lib/text";
import { newMessage, textOf, withMetadata } from "./messages";
import type { ChatMessage } from "./types";

/** The host decides where a request goes; `Request` only insists on some URL. */
const BACKEND_URL = "http://backend.invalid/chat";
const MAX_SILENT_MINUTES = 10;
const ERROR_EXCERPT_LENGTH = 500;
/** The SDK parses all of a call's input again at each delta. Its start names the step; the whole comes at its end. */
const INPUT_PREVIEW_LENGTH = 400;

async function explainRefusal(response: Response): Promise<PerchError> {
  const problem = problemSchema.safeParse(
    await response
      .clone()
      .json()
      .catch(() => undefined),
  ).data;
  if (problem) return new PerchError(problem.kind, problem.message);
  const body = clip(await response.text(), ERROR_EXCERPT_LENGTH);
  return new PerchError(
    "provider-failed",
    `The backend answered HTTP ${response.status}. Check it in settings, then retry. ${body}`,
  );
}

function openStream(
  backend: Fetch,
  request: BackendRequest,
  signal: AbortSignal,
): Promise<ReadableStream<UIMessageChunk>> {
  const { id, messages, ...body } = request;
  const transport = new DefaultChatTransport({
    api: BACKEND_URL,
    async fetch(url, init) {
      const response = await backend(url, init);
      if (!response.ok) throw await explainRefusal(response);
      return response;
    },
  });
  return transport.sendMessages({
    chatId: id,
    messages,
    body,
    trigger: "submit-message",
    messageId: undefined,
    abortSignal: signal,
  });
}

/** Streams one step, showing it to `onProgress` as it grows. Rejects unless the stream reaches its end. */
export async function callBackend(
  backend: Fetch,
  request: BackendRequest,
  signal: AbortSignal,
  onProgress?: (message: ChatMessage) => void,
): Promise<ChatMessage> {
  const silence = new AbortController();
  const silenceError = new PerchError(
    "stream-cut",
    `The model sent nothing for ${MAX_SILENT_MINUTES} minutes. Retry to ask again.`,
  );
  let lastChunkAt = Date.now();
  const watchdog = setInterval(() => {
    if (Date.now() - lastChunkAt > MAX_SILENT_MINUTES * 60_000) silence.abort(silenceError);
  }, 10_000);
  const ended = AbortSignal.any([signal, silence.signal]);

  let message = newMessage("assistant", [], { model: request.model });
  let failure: unknown;
  let finished = false;
  let inputLength = 0;
  const observe = new TransformStream<UIMessageChunk, UIMessageChunk>({
    transform(chunk, controller) {
      lastChunkAt = Date.now();
      if (chunk.type === "finish") finished = true;
      const problem = "messageMetadata" in chunk && streamMetadataSchema.safeParse(chunk.messageMetadata).data?.problem;
      if (problem) failure ??= new PerchError(problem.kind, problem.message);
      if (chunk.type === "tool-input-start") inputLength = 0;
      if (chunk.type === "tool-input-delta") inputLength += chunk.inputTextDelta.length;
      if (chunk.type === "error") failure ??= new PerchError("provider-failed", chunk.errorText);
      else if (chunk.type !== "tool-input-delta" || inputLength <= INPUT_PREVIEW_LENGTH) controller.enqueue(chunk);
    },
  });

  try {
    const stream = (await openStream(backend, request, ended)).pipeThrough(observe, { signal: ended });
    for await (const { parts, metadata } of readUIMessageStream({ stream, onError: (error) => (failure ??= error) })) {
      message = withMetadata({ ...message, parts }, { usage: streamMetadataSchema.safeParse(metadata).data?.usage });
      onProgress?.(message);
    }
  } catch (error) {
    failure ??= error;
  } finally {
    clearInterval(watchdog);
  }

  ended.throwIfAborted();
  if (failure instanceof PerchError && failure.kind !== "unexpected") throw failure;
  if (failure || !finished) {
    const reason = failure instanceof Error ? ` (${clip(failure.message, ERROR_EXCERPT_LENGTH)})` : "";
    throw new PerchError("stream-cut", `The reply was cut off before its end${reason}. Retry to ask again.`);
  }
  return message;
}

export type ModelRoute = Pick<BackendRequest, "model" | "phoenix" | "temporary">;

/** One question to the model, with no Perch prompt and no tools. */
export async function askPlainly(
  backend: Fetch,
  route: ModelRoute,
  text: string,
  signal: AbortSignal,
  call = callBackend,
): Promise<string> {
  const messages: UIMessage[] = [{ id: generateId(), role: "user", parts: [{ type: "text", text }] }];
  return textOf(await call(backend, { ...route, id: generateId(), mode: "plain", messages }, signal)).trim();
}
