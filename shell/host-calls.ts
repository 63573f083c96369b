import { delay } from "es-toolkit";
import type { ScanCalls } from "@/jobs/scan/types";
import { PerchError } from "@/lib/problem";
import { type Fetch, type FetchService, serveFetch } from "@/lib/remote-fetch";
import { MAX_PHOENIX_REQUESTS, MAX_SLEEP_SECONDS } from "./limits";
import { type McpCalls, serveMcp } from "./mcp-host";
import type { ShellRequest, Spending } from "./types";

/** What commands can ask of the world outside the Worker. To add a call, declare it here and serve it below. */
export interface HostCalls extends FetchService, McpCalls, ScanCalls {
  sleep(milliseconds: number): Promise<void>;
  readStdin(): Promise<Uint8Array>;
  confirmSpending(spending: Spending): Promise<void>;
  stageChange(kind: string, payload: unknown): Promise<string>;
  showFindings(scanId: string): Promise<void>;
}

/** One script as it runs. */
export interface ScriptRun {
  request: ShellRequest;
  /** Fires when the script has ended, for whatever reason. */
  ended: AbortSignal;
  /** Ends the script from outside, and tells its author why. */
  halt(reason: string): void;
}

export function serveHostCalls({ request, ended, halt }: ScriptRun): HostCalls {
  const { baseUrl } = request.phoenix;
  let requests = 0;
  let slept = 0;

  const fetch: Fetch = async (url, init) => {
    if (!String(url).startsWith(`${baseUrl}/`)) {
      throw new PerchError("invalid", `The shell reaches only ${baseUrl}, not ${url}.`);
    }
    if (++requests > MAX_PHOENIX_REQUESTS) {
      halt(
        `it sent ${MAX_PHOENIX_REQUESTS} requests to Phoenix. Look for an endless loop, or fetch many rows in one command.`,
      );
    }
    return request.phoenix.fetch(url, init);
  };

  return {
    ...serveFetch(fetch, ended),
    ...serveMcp({ ...request, phoenix: { baseUrl, fetch } }, ended),
    ...request.scans,
    sleep(milliseconds) {
      slept += milliseconds;
      if (slept > MAX_SLEEP_SECONDS * 1000) {
        halt(`it would sleep for over ${MAX_SLEEP_SECONDS} s in all. Look for an endless loop, or sleep less.`);
      }
      return delay(milliseconds, { signal: ended });
    },
    readStdin: async () => (await request.readStdin?.()) ?? new Uint8Array(),
    showFindings: async (scanId) => request.showFindings?.(scanId),
    async confirmSpending(spending) {
      if (request.readOnly || !request.confirmSpending)
        throw new PerchError("invalid", "This shell cannot spend money.");
      await request.confirmSpending(spending);
    },
    async stageChange(kind, payload) {
      if (!request.stageChange) throw new PerchError("invalid", "This shell cannot change anything.");
      return request.stageChange(kind, payload);
    },
  };
}
