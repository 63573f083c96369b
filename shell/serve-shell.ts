import { memoize, once } from "es-toolkit";
import { toProblem } from "@/lib/problem";
import { remoteFetch } from "@/lib/remote-fetch";
import { type Channel, connectRpc } from "@/lib/rpc";
import { PhoenixClient } from "@/phoenix/client";
import { lines } from "./command";
import { PHOENIX_DIRECTORY, ShellFilesystem } from "./filesystem";
import type { HostCalls } from "./host-calls";
import type { LoadWasm, ScriptJob, WorkerCalls } from "./protocol";
import { prepareShell } from "./run-script";
import type { ShellResult } from "./types";
import { Workspace } from "./workspace";

const CONTEXT_PATH = `${PHOENIX_DIRECTORY}/context.json`;
const SCHEMA_PATH = `${PHOENIX_DIRECTORY}/schema.graphql`;
/** By then the script's result has gone to the model. */
const PREPARE_AFTER_MS = 50;

/** The Worker's side of a shell. */
export function serveShell(channel: Channel, compileWasm: LoadWasm): void {
  const fs = new ShellFilesystem();
  const workspace = new Workspace(fs);
  const loadWasm = memoize(compileWasm);
  const host = connectRpc<HostCalls>(channel, { run } satisfies WorkerCalls).remote;
  let phoenix: PhoenixClient;
  let notices: string[];
  let nextShell = prepareSoon();

  /** Making a shell takes longer than most scripts, so it is done while the model thinks. */
  function prepareSoon(): () => ReturnType<typeof prepareShell> {
    const prepare = once(() => prepareShell(fs));
    setTimeout(prepare, PREPARE_AFTER_MS);
    return prepare;
  }

  fs.writeFileLazy(SCHEMA_PATH, async () => {
    const { fetchSchema } = await import("@/phoenix/schema");
    return fetchSchema(phoenix).catch((error: unknown) => {
      // `cat` and `grep` report any failure as a missing file.
      notices = [`bash: ${SCHEMA_PATH}: ${toProblem(error).message}`];
      throw error;
    });
  });

  async function run(job: ScriptJob): Promise<ShellResult> {
    const { baseUrl, page, readOnly } = job;
    phoenix = new PhoenixClient({ baseUrl, fetch: remoteFetch(host) });
    notices = [];
    fs.writeFileSync(CONTEXT_PATH, lines([JSON.stringify(page ?? { baseUrl, objects: [] }, null, 2)]));
    await workspace.update(job.updates);

    const { stdout, stderr, exitCode } = await nextShell()(job, { phoenix, page, readOnly, host, loadWasm });
    nextShell = prepareSoon();
    const { edits, refusals } = await workspace.collect();
    return {
      stdout,
      stderr: stderr + lines([...notices, ...refusals]),
      exitCode: exitCode || Math.sign(refusals.length),
      edits,
    };
  }
}
