import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type RunningPhoenix, startPhoenix } from "../../scripts/lib/local-phoenix";

/** A Phoenix with an empty database that fetches nothing from the internet and leaves nothing behind. */
export async function startTestPhoenix(env: Record<string, string> = {}): Promise<RunningPhoenix> {
  const folder = mkdtempSync(path.join(tmpdir(), "perch-phoenix-"));
  // Without a file here, Phoenix tries to download its WebAssembly sandbox.
  const sandbox = path.join(folder, "sandbox.wasm");
  writeFileSync(sandbox, "unused");
  const phoenix = await startPhoenix({
    folder,
    env: { PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false", PHOENIX_WASM_BINARY_PATH: sandbox, ...env },
  });
  return {
    url: phoenix.url,
    async stop() {
      await phoenix.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
