import { PerchError, type Problem } from "@/lib/problem";

export const ERROR_EXCERPT_LENGTH = 500;

export function unreachable(baseUrl: string, what: string): string {
  return `Phoenix at ${baseUrl} ${what}. Check that it is running, then retry.`;
}

export function signedOut(baseUrl: string): Problem {
  const message = `You are not signed in to Phoenix at ${baseUrl}. Sign in there, or in a terminal set PHOENIX_API_KEY, then retry.`;
  return { kind: "phoenix-signed-out", message };
}

function explainStatus(baseUrl: string, path: string, status: number, body: string): Problem {
  if (status === 401) return signedOut(baseUrl);
  if (status === 503 && body.includes("at capacity")) {
    const message = `Phoenix at ${baseUrl} has more spans queued than it can take (HTTP 503). Retry in a moment.`;
    return { kind: "phoenix-unreachable", message };
  }
  if (status >= 502 && status <= 504) {
    return { kind: "phoenix-unreachable", message: unreachable(baseUrl, `is unavailable (HTTP ${status})`) };
  }
  const message = `${baseUrl}${path} answered HTTP ${status}: ${body.slice(0, ERROR_EXCERPT_LENGTH)}`;
  return { kind: status === 404 ? "not-found" : "phoenix-failed", message };
}

/** An answer from Phoenix, or from a proxy before it, that is not a success. */
export class PhoenixStatusError extends PerchError {
  constructor(
    baseUrl: string,
    path: string,
    readonly status: number,
    readonly body: string,
  ) {
    const { kind, message } = explainStatus(baseUrl, path, status, body);
    super(kind, message);
  }
}
