import { PerchError } from "@/lib/problem";
import type { PageContext } from "@/page/context";
import { followRedirect } from "@/page/redirects";
import { contextFromUrl } from "@/page/routes";
import { PhoenixClient, type PhoenixConnection } from "@/phoenix/client";
import { parseEndpoint } from "@/phoenix/endpoint";
import { unreachable } from "@/phoenix/errors";

export interface CliOptions {
  prompt?: string;
  endpoint: string;
  apiKey?: string;
  server?: string;
  continue?: boolean;
  page?: string;
  provider?: string;
  model?: string;
  baseUrl?: string;
  maxTurnTokens: number;
  turnOn?: boolean;
  bypassEdits?: boolean;
  enableWebAccess?: boolean;
  enableSubagents?: boolean;
  skipModelPreflight?: boolean;
  ingestTraces?: boolean;
  exportRemoteTraces?: boolean;
  attachUserId?: boolean;
  traceProject: string;
  collector?: string;
}

/** Phoenix closes an idle connection after 5 s, perhaps just as it is used again. A read then goes once more. */
const CLOSED_SOCKET: unknown[] = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"];

export function connectionOf({ endpoint, apiKey = "" }: Pick<CliOptions, "endpoint" | "apiKey">): PhoenixConnection {
  const key = apiKey.trim();
  if (/[^!-~]/.test(key))
    throw new PerchError("invalid", "The Phoenix API key holds spaces or other stray characters. Copy it again.");
  const baseUrl = parseEndpoint(endpoint);
  return {
    baseUrl,
    fetch(url, init) {
      const headers = new Headers(init?.headers);
      if (key) headers.set("authorization", `Bearer ${key}`);
      return fetch(url, { ...init, headers }).catch((error: Error) => {
        const wasClosed = CLOSED_SOCKET.includes((error.cause as NodeJS.ErrnoException | undefined)?.code);
        throw wasClosed ? new PerchError("disconnected", unreachable(baseUrl, "closed the connection")) : error;
      });
    },
  };
}

/** `--page` is a whole address, or a path under the endpoint. */
export async function pageOf({ page }: CliOptions, phoenix: PhoenixConnection): Promise<PageContext | undefined> {
  if (page === undefined) return undefined;
  const url = page.startsWith("/") ? phoenix.baseUrl + page : page;
  return contextFromUrl(phoenix.baseUrl, await followRedirect(url, new PhoenixClient(phoenix)));
}
