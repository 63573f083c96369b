import { retry } from "es-toolkit";
import { z } from "zod";
import { PerchError, type ProblemKind } from "@/lib/problem";
import { hideSecrets } from "@/lib/secrets";
import { clip, oneLine } from "@/lib/text";
import { PhoenixClient, type PhoenixConnection } from "@/phoenix/client";
import { PhoenixStatusError } from "@/phoenix/errors";
import type { FinishedSpan } from "./finish";
import { toOtlp } from "./otlp";
import type { Collector } from "./preferences";

const RETRIES = 2;
const RETRY_DELAY_MS = 500;
/** What OTLP calls retryable. */
const BUSY_STATUSES = [429, 502, 503, 504];
const PASSING: ProblemKind[] = ["disconnected", "phoenix-unreachable", "rate-limited"];
const EXCERPT_LENGTH = 200;

export type SendSpans = (spans: FinishedSpan[], signal: AbortSignal) => Promise<void>;

function retrying(send: SendSpans): SendSpans {
  const shouldRetry = (error: unknown): boolean => error instanceof PerchError && PASSING.includes(error.kind);
  return (spans, signal) =>
    retry(() => send(spans, signal), { retries: RETRIES, delay: RETRY_DELAY_MS, shouldRetry, signal });
}

/** As JSON, which a tab can carry, so that it goes under the user's login. */
export function sendToPhoenix(connection: PhoenixConnection, project: string): SendSpans {
  return retrying(async (spans, signal) => {
    const data = spans.map((span) => ({
      name: span.name,
      span_kind: span.kind,
      context: { trace_id: span.traceId, span_id: span.id },
      parent_id: span.parentId,
      start_time: new Date(span.startedAt).toISOString(),
      end_time: new Date(span.endedAt).toISOString(),
      status_code: span.status,
      status_message: span.statusMessage,
      attributes: span.attributes,
    }));
    await new PhoenixClient(connection, signal)
      .rest(z.unknown(), `/v1/projects/${encodeURIComponent(project)}/spans`, { method: "POST", body: { data } })
      .catch((error: unknown) => {
        if (!(error instanceof PhoenixStatusError)) throw error;
        if (error.status === 403)
          throw new PerchError(
            "forbidden",
            "Your role in Phoenix cannot add traces. Ask its admin, or stop recording.",
          );
        // An earlier try arrived, and only its answer was lost.
        if (!/"total_invalid\\?": 0/.test(error.body)) throw error;
      });
  });
}

export function sendToCollector({ url, token }: Collector, project: string): SendSpans {
  return retrying(async (spans, signal) => {
    const response = await fetch(url, {
      signal,
      method: "POST",
      headers: { "content-type": "application/x-protobuf", ...(token && { authorization: `Bearer ${token}` }) },
      body: toOtlp(project, spans),
      credentials: "omit",
      // Traces go to the address that the user named, and no further.
      redirect: "error",
    }).catch(() => {
      const message = `The collector at ${url} did not answer, or redirected. Check its address and that it is running.`;
      throw new PerchError("disconnected", message);
    });
    const body = await response.text();
    const isPage = response.headers.get("content-type")?.includes("html");
    if (response.ok && !isPage) return;
    const said = isPage ? "a web page" : clip(oneLine(hideSecrets(body, [token])), EXCERPT_LENGTH) || "no reason";
    throw new PerchError(
      BUSY_STATUSES.includes(response.status) ? "rate-limited" : "invalid",
      `The collector at ${url} answered HTTP ${response.status} (${said}). Check its address and token.`,
    );
  });
}
