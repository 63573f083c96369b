import { spawn } from "node:child_process";
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { pipeline } from "node:stream/promises";
import { type LoopbackServer, serveOnLoopback } from "@/scripts/lib/loopback";
import { waitFor } from "@/scripts/lib/wait";

export const TOKEN = "token-of-a-throwaway-server";
export const PROVIDER_KEY = "provider-key-that-stays-on-the-server";

/** The variables of a server whose one provider is the model at `modelUrl`. */
export const serverEnv = (phoenix: string, modelUrl: string) => ({
  PERCH_PORT: "0",
  PERCH_SERVER_TOKEN: TOKEN,
  PERCH_MODEL: "openai-compatible/scripted",
  PHOENIX_ENDPOINT: phoenix,
  OPENAI_COMPATIBLE_BASE_URL: modelUrl,
  OPENAI_COMPATIBLE_API_KEY: PROVIDER_KEY,
});

/** Calls the server as curl would. */
export function caller(url: string, key: string | undefined = TOKEN) {
  return async (method: string, path: string, body?: unknown, headers?: object) => {
    const response = await fetch(url + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const json = response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, text, json };
  };
}

export interface ServerProcess {
  url: string;
  banner: string;
  /** Resolves with the exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Runs `perch serve` from a built `program`. Rejects with what it printed if it ends instead. */
export async function spawnServer(program: string, env: object, node = process.execPath): Promise<ServerProcess> {
  const child = spawn(node, [program, "serve"], { env: { PATH: process.env.PATH, ...env } });
  const closed = once(child, "close");
  let output = "";
  let hasEnded = false;
  void closed.then(() => (hasEnded = true));
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const url = await waitFor("perch serve", () => {
    if (hasEnded) throw new Error(output);
    return /serving at (\S+)\n/.exec(output)?.[1];
  });
  const stop: ServerProcess["stop"] = async (signal = "SIGTERM") => {
    child.kill(signal);
    return (await closed)[0];
  };
  return { url, banner: output, stop };
}

/** Takes turns among replicas. It repeats no request, and drops a replica that has failed one. */
export function startBalancer(replicas: string[]): Promise<LoopbackServer> {
  let live = replicas;
  let turn = 0;
  return serveOnLoopback((incoming, outgoing) => {
    const replica = live[turn++ % live.length];
    const forwarded = httpRequest(replica + incoming.url!, { method: incoming.method, headers: incoming.headers });
    forwarded.on("response", (answer) => {
      pipeline(answer, outgoing.writeHead(answer.statusCode!, answer.headers)).catch(() => {});
    });
    forwarded.on("error", () => {
      if (live.length > 1) live = live.filter((other) => other !== replica);
      if (outgoing.headersSent) outgoing.destroy();
      else outgoing.writeHead(502).end("Bad gateway");
    });
    incoming.pipe(forwarded);
  });
}
