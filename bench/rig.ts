import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import path from "node:path";
import { ScriptedModel } from "@/tests/support/scripted-model";
import { startTestPhoenix } from "@/tests/support/start-phoenix";
import { CHEAP_DRAWING, TestBrowser } from "@/tests/support/test-browser";

export interface Rig {
  perch: TestBrowser;
  model: ScriptedModel;
  phoenixUrl: string;
}

/** The one in `PERCH_TEST_PHOENIX`, or a new one. */
export async function benchPhoenix(): Promise<{ url: string; stop?(): Promise<void> }> {
  const running = process.env.PERCH_TEST_PHOENIX;
  return running ? { url: running } : startTestPhoenix();
}

/** Runs `measure` with the built extension set up on a scripted model and a Phoenix. */
export async function withRig(measure: (rig: Rig) => Promise<void>): Promise<void> {
  const phoenix = await benchPhoenix();
  process.env.PERCH_TEST_PHOENIX = phoenix.url;
  // Playwright would copy every chunk from the model to itself. No user has that, and nor has PXI's server.
  process.env.PLAYWRIGHT_DISABLE_SERVICE_WORKER_NETWORK = "1";
  const model = await ScriptedModel.start();
  const profile = mkdtempSync(path.join(tmpdir(), "perch-bench-"));
  const perch = await new TestBrowser({ profile, headless: true, args: CHEAP_DRAWING }).start();
  try {
    await perch.turnOn(phoenix.url);
    await perch.saveCredentials("openai-compatible", { baseUrl: model.baseUrl });
    await perch.saveSettings({
      consented: true,
      model: { provider: "openai-compatible", name: "scripted", contextTokens: 1_000_000 },
    });
    console.error(`On ${cpus().length} × ${cpus()[0]?.model}`);
    await measure({ perch, model, phoenixUrl: phoenix.url });
  } finally {
    await perch.context.close();
    await model.close();
    await phoenix.stop?.();
    rmSync(profile, { recursive: true, force: true });
  }
}
