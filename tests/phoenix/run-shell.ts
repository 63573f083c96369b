import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { afterAll } from "vitest";
import { openNodeShell } from "@/cli/shell";
import { cliConfig } from "@/cli/vite.config";
import { scanCallsFor } from "@/jobs/scan/calls";
import { ScanDesk } from "@/jobs/scan/desk";
import type { Shell, ShellRequest, ShellResult } from "@/shell/types";
import { phoenixUrl } from "@/tests/support/phoenix";

// The Worker is built from the sources as they are now, once for each test file that imports this one.
const directory = mkdtempSync(join(tmpdir(), "perch-shell-"));
const config = cliConfig(["shell-worker.ts"], directory);
await build({ ...config, configFile: false, build: { ...config.build, minify: false } });

const noModel = () => Promise.reject(new Error("runShell has no model. To scan, use the engine of test-chat.ts."));
const scans = scanCallsFor(new ScanDesk({ phoenix: (baseUrl) => ({ baseUrl, fetch }), askModel: noModel }), {
  phoenix: phoenixUrl,
  chatId: "runShell",
  temporary: true,
  chooseModel: noModel,
  signal: new AbortController().signal,
});

const shells: Shell[] = [];
let sharedShell: Shell | undefined;

afterAll(() => {
  for (const shell of shells) shell.close();
  rmSync(directory, { recursive: true });
});

/** A real shell in a Worker, closed after the file's tests. Fit for the engine's `openShell`. */
export function openTestShell(): Shell {
  const shell = openNodeShell(directory);
  shells.push(shell);
  return shell;
}

/** Runs a script against the test Phoenix, with an empty workspace unless `files` is given. */
export function runShell(
  script: string,
  options: Partial<ShellRequest> & { shell?: Shell } = {},
): Promise<ShellResult> {
  sharedShell ??= openTestShell();
  const { shell = sharedShell, ...request } = options;
  return shell.run({
    script,
    phoenix: { baseUrl: phoenixUrl, fetch },
    files: new Map(),
    scans,
    mcpServers: [],
    confirmMcpCall: async () => false,
    signal: new AbortController().signal,
    ...request,
  });
}
