import { PerchError } from "@/lib/problem";
import type { PageContext } from "@/page/context";
import { followRedirect } from "@/page/redirects";
import { contextFromUrl } from "@/page/routes";
import { PhoenixClient, type PhoenixConnection } from "@/phoenix/client";
import { parseEndpoint } from "@/phoenix/endpoint";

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
  bypassEdits?: boolean;
  enableWebAccess?: boolean;
  enableSubagents?: boolean;
  skipModelPreflight?: boolean;
}

export function connectionOf({ endpoint, apiKey = "" }: CliOptions): PhoenixConnection {
  const key = apiKey.trim();
  if (/[^!-~]/.test(key))
    throw new PerchError("invalid", "The Phoenix API key holds spaces or other stray characters. Copy it again.");
  return {
    baseUrl: parseEndpoint(endpoint),
    fetch(url, init) {
      const headers = new Headers(init?.headers);
      if (key) headers.set("authorization", `Bearer ${key}`);
      return fetch(url, { ...init, headers });
    },
  };
}

/** `--page` is a whole address, or a path under the endpoint. */
export async function pageOf({ page }: CliOptions, phoenix: PhoenixConnection): Promise<PageContext | undefined> {
  if (page === undefined) return undefined;
  const url = page.startsWith("/") ? phoenix.baseUrl + page : page;
  return contextFromUrl(phoenix.baseUrl, await followRedirect(url, new PhoenixClient(phoenix)));
}
