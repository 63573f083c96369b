import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "vite";
import { expect, onTestFinished } from "vitest";
import { cliConfig } from "@/cli/vite.config";
import manifest from "@/package.json";
import { scratchFolder } from "@/tests/phoenix/server/fixtures";
import { phoenixUrl } from "@/tests/support/phoenix";
import { PseudoTerminal } from "@/tests/support/pseudo-terminal";
import { callBash } from "@/tests/support/scripted-model";
import { serverEnv, spawnServer, TOKEN } from "@/tests/support/team-server";
import { test } from "@/tests/support/vitest";

/** The one that runs npm, which is what a user's `perch` gets. It may be older than the one that runs the tests. */
const SYSTEM_NODE = process.env.npm_node_execpath ?? process.execPath;

async function installTarball(folder: string): Promise<string> {
  const npm = (...args: string[]) => promisify(execFile)("npm", [...args, "--offline"], { cwd: folder });
  await build({ ...cliConfig(["perch.ts", "shell-worker.ts"], join(folder, ".output/cli")), configFile: false });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  await npm("pack");
  await npm("install", "--global", "--prefix", folder, `./perch-${manifest.version}.tgz`);
  return join(folder, "bin/perch");
}

test("installed from its tarball, perch serves, and chats with the shell through that server @long", async ({
  model,
}) => {
  const folder = scratchFolder();
  const program = await installTarball(folder);
  const server = await spawnServer(
    program,
    { ...serverEnv(phoenixUrl, model.baseUrl), PERCH_SERVER_DIR: folder },
    SYSTEM_NODE,
  );
  onTestFinished(async () => void (await server.stop()));

  model.queue(
    "OK",
    callBash("sqlite3 -json :memory: 'select 6 * 7 as n' | jq '.[0].n'"),
    ({ lastText }) => `It is ${lastText}.`,
  );
  await using terminal = new PseudoTerminal([SYSTEM_NODE, program, "--server", server.url], {
    env: { PHOENIX_ENDPOINT: phoenixUrl, PERCH_SERVER_TOKEN: TOKEN, PERCH_STATE_DIR: folder },
  });
  await terminal.shows("Ask about your traces");
  await terminal.enter("What is six times seven?");
  await expect(terminal.shows("It is 42.")).resolves.toBeUndefined();
});
