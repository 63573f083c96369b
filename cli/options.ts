import { PerchError } from "@/lib/problem";
import type { PageContext } from "@/page/context";
import { contextFromUrl } from "@/page/routes";
import type { PhoenixConnection } from "@/phoenix/client";

export interface CliOptions {
  prompt?: string;
  endpoint: string;
  apiKey?: string;
  page?: string;
  provider?: string;
  model?: string;
  baseUrl?: string;
  maxTurnTokens: number;
}

export const DEFAULT_ENDPOINT = "http://localhost:6006";

function parseEndpoint(endpoint: string): string {
  const text = endpoint.trim() || DEFAULT_ENDPOINT;
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url)
    throw new PerchError("invalid", `The endpoint "${text}" is not a web address. Write it as ${DEFAULT_ENDPOINT}.`);
  if (url.username || url.password)
    throw new PerchError("invalid", "The endpoint holds a login. Leave it out, and set PHOENIX_API_KEY.");
  return url.origin + url.pathname.replace(/\/+$/, "");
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
export function pageOf({ page }: CliOptions, { baseUrl }: PhoenixConnection): PageContext | undefined {
  return page === undefined ? undefined : contextFromUrl(baseUrl, page.startsWith("/") ? baseUrl + page : page);
}
