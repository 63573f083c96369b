import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { type RunningServer, startServer } from "@/server/server";
import { readSettings } from "@/server/settings";
import { phoenixUrl } from "@/tests/support/phoenix";
import { ScriptedModel } from "@/tests/support/scripted-model";
import { caller, serverEnv } from "@/tests/support/team-server";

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
