import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { type RunningServer, startServer } from "@/server/server";
import { readSettings } from "@/server/settings";
import { phoenixUrl } from "@/tests/support/phoenix";
import { ScriptedModel } from "@/tests/support/scripted-model";
import { serverEnv, TOKEN } from "@/tests/support/team-server";

const cleanups: (() => unknown)[] = [];
afterAll(async () => {
  for (const cleanup of cleanups.toReversed()) await cleanup();
});

/** Undone when the file's tests have ended, last first. */
export const atEnd = (cleanup: () => unknown) => void cleanups.push(cleanup);

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "perch-server-"));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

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

export interface TestServer extends RunningServer {
  model: ScriptedModel;
  call: ReturnType<typeof caller>;
}

/** A server in this process, with a scripted model as its provider. */
export async function serve(env: Record<string, string> = {}): Promise<TestServer> {
  const model = await ScriptedModel.start();
  atEnd(() => model.close());
  const settings = readSettings({ ...serverEnv(phoenixUrl, model.baseUrl), PERCH_SERVER_DIR: scratchFolder(), ...env });
  const server = await startServer(settings);
  atEnd(server.close);
  return { ...server, model, call: caller(server.url) };
}
