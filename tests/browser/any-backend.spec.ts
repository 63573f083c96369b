import { spawn } from "node:child_process";
import { choosePython, requireUv } from "@/scripts/lib/install-phoenix";
import { ROOT } from "@/scripts/lib/programs";
import { waitFor } from "@/scripts/lib/wait";
import { loadTrace } from "@/tests/support/phoenix";
import { ask, expect, test } from "@/tests/support/playwright";
import { callBash } from "@/tests/support/scripted-model";

test("the pydantic-ai example has the extension run its bash call @long", async ({ ready, perch, model }) => {
  await using cleanup = new AsyncDisposableStack();
  const backend = spawn(requireUv(), ["run", "--python", choosePython(), "docs/examples/pydantic-ai-backend.py"], {
    cwd: ROOT,
    env: { ...process.env, PORT: "0", TOKEN: "team", OPENAI_BASE_URL: model.baseUrl, OPENAI_API_KEY: "backend-key" },
    stdio: ["ignore", "ignore", "pipe"],
  });
  cleanup.defer(() => void backend.kill());
  let log = "";
  backend.stderr.on("data", (chunk) => (log += chunk));

  const trace = await loadTrace();
  const url = await waitFor("the example backend", () => {
    if (backend.exitCode !== null) throw new Error(log);
    return /running on (\S+) /.exec(log)?.[1];
  });
  await perch.grant(url);
  const { panel } = await ready(trace.path, {
    settings: { model: undefined, backend: { url: `${url}/chat`, token: "team" } },
  });

  model.queue(callBash("traces | jq -r .trace_id"), ({ lastText }) => `The shell found ${lastText}.`, "Still here.");
  await ask(panel, "Which trace is this?");
  await model.request(0);
  await expect(panel.getByText(`The shell found ${trace.traceId}.`)).toBeVisible();
  await expect(panel.getByText("Scripted title")).toBeVisible();
  await ask(panel, "And now?");
  await expect(panel.getByText("Still here.")).toBeVisible();

  expect(model.requests[0]).toMatchObject({
    headers: { authorization: "Bearer backend-key" },
    system: expect.stringContaining("You help an engineer"),
    toolNames: ["bash"],
    text: expect.stringContaining("Card expired"),
  });
  expect(model.requests[2]!.messages.map(({ role }) => role).join(" ")).toBe("user assistant tool assistant user");
  expect((await fetch(`${url}/chat`, { method: "POST" })).status).toBe(401);
});
