import { PerchError } from "@/lib/problem";

export const DEFAULT_ENDPOINT = "http://localhost:6006";

/** localhost, an IP address or a host with a port: how a Phoenix without TLS is usually written. */
const PLAIN_HTTP_HOST = /^(localhost|[\d.]+|[^/]+:\d+)(\/|$)/i;
const API_SUFFIX = /(\/v1(\/traces)?|\/graphql)?\/*$/;

/** A Phoenix's base URL from its address as people set it: perhaps with no scheme, or with the collector's path. */
export function parseEndpoint(endpoint: string): string {
  const text = endpoint.trim() || DEFAULT_ENDPOINT;
  const address = text.includes("://") ? text : `${PLAIN_HTTP_HOST.test(text) ? "http" : "https"}://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.username || url?.password) {
    throw new PerchError("invalid", "The endpoint holds a login. Leave it out: sign in, or set PHOENIX_API_KEY.");
  }
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new PerchError("invalid", `The endpoint "${text}" is not a web address. Write it as ${DEFAULT_ENDPOINT}.`);
  }
  return url.origin + url.pathname.replace(API_SUFFIX, "");
}
