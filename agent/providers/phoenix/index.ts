import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelV4, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { wrapLanguageModel } from "ai";
import { z } from "zod";
import { type Callee, streamCut } from "@/agent/failures";
import type { Connection } from "@/agent/providers/provider";
import { PerchError } from "@/lib/problem";
import type { PhoenixClient } from "@/phoenix/client";
import { PhoenixStatusError } from "@/phoenix/errors";
import { callPlayground } from "./playground-call";
import { toPlaygroundInput } from "./playground-input";

/** Phoenix answers with its provider's status, which the client takes for Phoenix's own. Gives it back its meaning. */
async function asProviderResponse(error: unknown, phoenix: PhoenixClient): Promise<Response> {
  if (!(error instanceof PhoenixStatusError)) throw error;
  // This throws if it is Phoenix itself that is down, or has signed the user out.
  await phoenix.graphql(z.unknown(), "{ __typename }");
  return new Response(error.body, { status: error.status });
}

/** `/v1/chat/completions`, which leaves no record and takes no tools. */
function unrecordedModel(phoenix: PhoenixClient, name: string): LanguageModelV4 {
  return createOpenAICompatible({
    name: "phoenix",
    baseURL: `${phoenix.baseUrl}/v1`,
    includeUsage: true,
    fetch: (_url, init) =>
      phoenix.send("/v1/chat/completions", init).catch((error) => asProviderResponse(error, phoenix)),
  })(name);
}

/**
 * A call is followed to its end even after a Stop. Only then does Phoenix name the record, and hanging up just before
 * would leave it behind. If the connection is lost earlier, Phoenix drops the call and records nothing.
 */
function streamRecorded(
  phoenix: PhoenixClient,
  input: object,
  callee: Callee,
  stop?: AbortSignal,
): ReadableStream<LanguageModelV4StreamPart> {
  let isOpen = true;
  return new ReadableStream({
    start(controller) {
      const emit = (part: LanguageModelV4StreamPart): void => void (isOpen && controller.enqueue(part));
      const close = (): void => {
        if (isOpen) controller.close();
        isOpen = false;
      };
      stop?.addEventListener("abort", close);
      callPlayground(phoenix, input, callee, emit)
        .catch((error) => emit({ type: "error", error: error instanceof PerchError ? error : streamCut(callee) }))
        .finally(close);
    },
    cancel() {
      isOpen = false;
    },
  });
}

/** A model that Phoenix calls with its own credentials. `checkMayRecord` throws if the recorded route is forbidden. */
export function connectPhoenix(phoenix: PhoenixClient, name: string, checkMayRecord: () => void): Connection {
  const callee: Callee = {
    provider: "phoenix",
    credentials: {},
    baseUrl: phoenix.baseUrl,
    model: name.replace(/^custom:[^:]+:/, ""),
  };
  const model = wrapLanguageModel({
    model: unrecordedModel(phoenix, name),
    middleware: {
      async wrapStream({ doStream, params }) {
        if (!params.tools?.length) return doStream();
        checkMayRecord();
        const input = await toPlaygroundInput(phoenix, name, params);
        params.abortSignal?.throwIfAborted();
        return { stream: streamRecorded(phoenix, input, callee, params.abortSignal) };
      },
    },
  });
  return { model, callee, refusedFiles: /./ };
}
