import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { type RunningPhoenix, startPhoenix } from "@/scripts/lib/local-phoenix";
import { type LoopbackServer, sendJson, serveOnLoopback } from "@/scripts/lib/loopback";

/** Phoenix has one OpenAI address for all tests. This sends each call on to the scripted model that it names. */
function routeToScriptedModels(): Promise<LoopbackServer> {
  return serveOnLoopback(async (request, response) => {
    const port = /"model": ?"scripted-(\d+)"/.exec(await text(request))?.[1];
    if (port) response.writeHead(307, { location: `http://127.0.0.1:${port}${request.url}` }).end();
    else sendJson(response, 404, { error: { message: "Name the model by a scripted model's `nameInPhoenix`." } });
  });
}

export interface TestPhoenix extends RunningPhoenix {
  /** Resolves with what starts it again, at the same address and with the same data. */
  shutDown(): Promise<() => Promise<void>>;
}

/** A Phoenix with an empty database that fetches nothing from the internet and leaves nothing behind. */
export async function startTestPhoenix(env: Record<string, string> = {}): Promise<TestPhoenix> {
  const folder = mkdtempSync(path.join(tmpdir(), "perch-phoenix-"));
  // On exit, so that an interrupted run cleans up too.
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  // Without a file here, Phoenix may try to download its WebAssembly sandbox.
  const sandbox = path.join(folder, "sandbox.wasm");
  writeFileSync(sandbox, "unused");
  const models = await routeToScriptedModels();
  const options = {
    folder,
    env: {
      PHOENIX_WASM_BINARY_PATH: sandbox,
      OPENAI_API_KEY: "test",
      OPENAI_BASE_URL: `${models.url}/v1`,
      ...env,
    },
  };
  let phoenix = await startPhoenix(options);
  return {
    url: phoenix.url,
    async shutDown() {
      await phoenix.stop();
      return async () => {
        phoenix = await startPhoenix({ ...options, preferredPort: Number(new URL(phoenix.url).port) });
      };
    },
    async stop() {
      await phoenix.stop();
      await models.close();
    },
  };
}
