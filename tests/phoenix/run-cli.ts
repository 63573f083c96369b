import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { build } from "vite";
import { afterAll } from "vitest";
import { cliConfig } from "@/cli/vite.config";
import { phoenixUrl } from "@/tests/support/phoenix";
import type { ScriptedModel } from "@/tests/support/scripted-model";

// Away from the project, so that no node_modules is within reach.
const directory = mkdtempSync(join(tmpdir(), "perch-cli-"));
export const program = join(directory, "perch.js");
await build({ ...cliConfig(["perch.ts", "shell-worker.ts"], directory), configFile: false });
afterAll(() => rmSync(directory, { recursive: true }));

/** With no `input`, stdin stays open, as a program that spawns perch may leave it. */
export async function run(
  command: string,
  args: string[],
  { input, env, signal }: { input?: string; env?: object; signal?: AbortSignal } = {},
) {
  const child = spawn(command, args, {
    cwd: tmpdir(),
    signal,
    killSignal: "SIGKILL",
    env: {
      PATH: process.env.PATH,
      PERCH_STATE_DIR: join(directory, "state"),
      PHOENIX_ENDPOINT: `${phoenixUrl}//`,
      ...env,
    },
  });
  if (input !== undefined) child.stdin.end(input);
  const [stdout, stderr, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { stdout, stderr, exitCode };
}
export const perch = (...args: string[]) => run(program, args);
export const modelOptions = (model: ScriptedModel) => [
  "--provider",
  "openai-compatible",
  "--base-url",
  model.baseUrl,
  "--model",
  "scripted",
];
