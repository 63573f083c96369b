import { APICallError, InvalidResponseDataError } from "@ai-sdk/provider";
import { type LanguageModelMiddleware, NoOutputGeneratedError, StreamProviderError } from "ai";
import { delay } from "es-toolkit";
import { PerchError } from "@/lib/problem";
import { type Callee, explainFailure, streamCut, unreachable } from "./failures";

const BACKOFF_MS = [500, 2_000];

/** A longer wait is the user's to choose: they are told how long, and can pick another model. */
const MAX_WAIT_MS = 10_000;

function retryAfterMs({ responseHeaders = {}, responseBody = "" }: APICallError): number | undefined {
  const header = responseHeaders["retry-after"] ?? "";
  const googleDelay = /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1];
  const candidates = [
    Number(responseHeaders["retry-after-ms"]),
    Number(header || googleDelay) * 1000,
    Date.parse(header) - Date.now(),
  ];
  return candidates.find((waitMs) => waitMs >= 0);
}

/** Whatever a model call threw or streamed as an error, as a cause and a next step. */
export function explainError(error: unknown, callee: Callee): PerchError {
  if (error instanceof PerchError) return error;
  if (APICallError.isInstance(error)) {
    const { statusCode: status, message, responseBody: body } = error;
    if (error.cause instanceof PerchError) return error.cause;
    if (status === undefined) return unreachable(callee);
    if (status < 400) return streamCut(callee);
    return explainFailure({ status, message, body, retryAfterMs: retryAfterMs(error) }, callee);
  }
  if (StreamProviderError.isInstance(error)) {
    const { statusCode: status, message, type, code } = error;
    return explainFailure({ status, message, body: `${type} ${code}` }, callee);
  }
  // What `fetch` throws in a browser when there is no connection.
  if (error instanceof TypeError && /fetch|network/i.test(error.message)) return unreachable(callee);
  if (NoOutputGeneratedError.isInstance(error) || InvalidResponseDataError.isInstance(error)) return streamCut(callee);
  return explainFailure({ message: error instanceof Error ? error.message : JSON.stringify(error) }, callee);
}

/** Tries again, briefly, when a call fails before its first byte for a reason that can pass. */
export function retrying(callee: Callee): LanguageModelMiddleware {
  const waitAfter = (error: unknown, backoffMs: number): number => {
    if (!APICallError.isInstance(error) || error.statusCode === undefined || !error.isRetryable) return Infinity;
    const { kind } = explainError(error, callee);
    const canPass = kind === "rate-limited" || kind === "provider-failed";
    return canPass ? (retryAfterMs(error) ?? backoffMs) : Infinity;
  };
  return {
    async wrapStream({ doStream, params }) {
      for (const backoffMs of BACKOFF_MS) {
        try {
          return await doStream();
        } catch (error) {
          const waitMs = waitAfter(error, backoffMs);
          if (waitMs > MAX_WAIT_MS) throw error;
          await delay(waitMs, { signal: params.abortSignal });
        }
      }
      return doStream();
    },
  };
}

const STALE_REASONING = /invalid `?signature`? in `?thinking|invalid_encrypted_content/i;

/**
 * Claude 5.1 and later bind their thinking to the prompt and tools, and OpenAI its reasoning to the account. After a
 * switch of either, every step of the chat would be refused. The option that has Claude drop it fails at gateways.
 */
export const droppingStaleReasoning: LanguageModelMiddleware = {
  async wrapStream({ doStream, params, model }) {
    try {
      return await doStream();
    } catch (error) {
      if (!APICallError.isInstance(error) || !STALE_REASONING.test(error.responseBody ?? "")) throw error;
      const prompt = params.prompt.map((message) =>
        message.role === "assistant"
          ? { ...message, content: message.content.filter(({ type }) => type !== "reasoning") }
          : message,
      );
      return model.doStream({ ...params, prompt });
    }
  },
};

/** A wrong base URL or a proxy's sign-in page answers with 200, and would read as a stream that was cut. */
export function refusingWebPages({ baseUrl }: Callee): LanguageModelMiddleware {
  return {
    async wrapStream({ doStream }) {
      const result = await doStream();
      if (!result.response?.headers?.["content-type"]?.includes("text/html")) return result;
      await result.stream.cancel();
      const message = `${baseUrl} answered with a web page (text/html), not a model's reply. Check the base URL and any proxy.`;
      throw new PerchError("model-setup", message);
    },
  };
}
