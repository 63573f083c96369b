import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { isWaiting } from "@/changes/change";
import { parsePolicy } from "@/lib/policy";
import { mergePolicies, NO_RULES } from "@/lib/rules";
import { TestChat, test } from "@/tests/phoenix/engine/test-chat";
import { modelOptions, perch, program, run } from "@/tests/phoenix/run-cli";
import { scratchFolder, serve } from "@/tests/phoenix/server/fixtures";
import { phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { startProxy } from "@/tests/support/proxy";
import { promptText, proposePrompt } from "@/tests/support/sample-changes";
import { callBash } from "@/tests/support/scripted-model";
import { securedPhoenix } from "@/tests/support/secured-phoenix";
import { TOKEN } from "@/tests/support/team-server";

const rulesFrom = (policy: object) => mergePolicies([{ source: "server", policy: parsePolicy(policy) }]);

test("a policy that comes in mid-turn stops bypass, MCP servers, the shell and the model", async ({
  startEngine,
  model,
}) => {
  let rules = NO_RULES;
  const mcpServers = [{ name: "tracker", url: model.baseUrl, allowedTools: ["file"] }];
  const engine = startEngine({ mcpServers }, {}, { rules: async () => rules, whyOffOn: async () => undefined });
  const chat = await TestChat.open(engine);
  await engine.configure(chat.id, { bypass: true });
  const name = uniqueName("prompt");
  const under = (policy: object, script: string) => () => {
    rules = rulesFrom(policy);
    return callBash(script);
  };
  model.queue(
    under({ forbid: ["bypass", "mcpServers"] }, `mcp list tracker; ${proposePrompt(name, "One")}`),
    under({ forbid: ["shell"] }, "echo $((6 * 7000))"),
    under({ enabled: false }, "true"),
  );
  await chat.send("Go.");
  const change = await vi.waitUntil(
    async () => (await engine.changes.listChanges({ phoenix: phoenixUrl, chatId: chat.id })).find(isWaiting),
    { timeout: 30_000 },
  );
  expect(await promptText(name)).toBeUndefined();
  await engine.changes.rejectChange(change.id);

  expect((await chat.settle()).problem?.message).toBe(
    "Perch is turned off by your team server's policy. Ask your admin.",
  );
  expect(model.requests).toHaveLength(3);
  expect(model.requests[1]!.lastText).toMatch(/no .*server.*tracker/i);
  expect(model.requests[2]!.lastText).toContain("policy forbids the shell");
  expect(model.requests[2]!.toolNames).not.toContain("bash");
  await expect(chat.sh("true")).rejects.toThrow("Perch is turned off");
});

test("the terminal takes the team server's policy and skills", async () => {
  const file = join(scratchFolder(), "policy.json");
  const skill = { name: "refunds", description: "Our refund rules.", instructions: "The limit is 42 EUR." };
  writeFileSync(file, JSON.stringify({ forbid: ["shell", "bypass"], skills: [skill] }));
  const { url, model } = await serve({ PERCH_POLICY_FILE: file });
  const member = (...args: string[]) => run(program, args, { env: { PERCH_SERVER: url, PERCH_SERVER_TOKEN: TOKEN } });
  model.queue(callBash("echo $((6 * 7000))"), "No shell, then.");

  const [turn, script, bypass] = await Promise.all([
    member("-p", "/refunds Was this right?"),
    member("sh", "true"),
    member("--bypass-edits", "-p", "Go."),
  ]);
  expect(turn.stdout).toBe("No shell, then.\n");
  expect(model.requests[0]!.text).toContain(skill.instructions);
  expect(model.requests[1]!.text).not.toContain("42000");
  expect(script).toMatchObject({ exitCode: 1, stderr: "perch: Your team server's policy forbids the shell.\n" });
  expect(bypass).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Leave out --bypass-edits.") });
});

test("where Phoenix's assistant is disabled, only its admin can turn the terminal on", async ({ model }) => {
  const secured = await securedPhoenix();
  const proxy = await startProxy(secured.url);
  onTestFinished(proxy.close);
  // As Phoenix answers under PHOENIX_DISABLE_AGENT_ASSISTANT.
  proxy.intercept = ({ path }) => (path.startsWith("/v1/agent_sessions") ? "html" : undefined);
  const as = async (role: "admin" | "member" | "viewer", endpoint: string, ...flags: string[]) =>
    perch(
      "--endpoint",
      endpoint,
      "--api-key",
      await secured.createApiKey(role),
      ...modelOptions(model),
      ...flags,
      "-p",
      "Hi",
    );
  model.always("Hello");

  const [admin, turnedOn, member, elsewhere] = await Promise.all([
    as("admin", proxy.url),
    as("admin", proxy.url, "--turn-on"),
    as("member", proxy.url, "--turn-on"),
    as("viewer", secured.url),
  ]);
  expect(admin.stderr).toMatch(/own assistant disabled.*Add --turn-on/);
  expect(member.stderr).toContain("Only its admin, or a policy, can turn Perch on.");
  expect([turnedOn.stdout, elsewhere.stdout]).toEqual(["Hello\n", "Hello\n"]);
  expect(model.requests).toHaveLength(2);
});
