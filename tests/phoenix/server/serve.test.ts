import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { SESSIONS_PATH } from "@/chat/remote/protocol";
import { readSettings } from "@/server/settings";
import { program, run } from "@/tests/phoenix/run-cli";
import { phoenixUrl } from "@/tests/support/phoenix";
import { hasPostgres } from "@/tests/support/postgres";
import { Gate } from "@/tests/support/scripted-model";
import { startCluster } from "@/tests/support/server-load";
import { caller, PROVIDER_KEY, serverEnv, spawnServer } from "@/tests/support/team-server";
import { test } from "@/tests/support/vitest";
import { scratchFolder } from "./fixtures";

async function start(env: object) {
  const server = await spawnServer(program, env);
  onTestFinished(async () => void (await server.stop("SIGKILL")));
  return server;
}

test.for([
  ["PERCH_PORT", "70000"],
  ["PERCH_HOST", "http://0.0.0.0"],
  ["DATABASE_URL", "mysql://perch:secret@db/perch"],
  ["PHOENIX_ENDPOINT", "ftp://phoenix"],
  ["PERCH_SERVER_TOKEN", "secret"],
  ["PERCH_MODEL", "anthropic/claude"],
  ["PERCH_POLICY_FILE", "no-such-policy.json"],
  ["PERCH_MAX_BODY_MB", "1.5"],
  ["PERCH_REQUESTS_PER_MINUTE", "0"],
  ["PERCH_LEASE_SECONDS", "1m"],
  ["OPENAI_COMPATIBLE_BASE_URL", "ftp://models"],
])("a malformed %s is named, and a secret in it is not quoted", ([variable, value]) => {
  const read = () => readSettings({ [variable!]: value });
  expect(read).toThrow(new RegExp(`^${variable}: `));
  expect(read).not.toThrow("secret");
});

test("a misspelt policy ends the start before there is a database", async () => {
  const [policy, data] = [join(scratchFolder(), "policy.json"), join(scratchFolder(), "data")];
  writeFileSync(policy, '{ "forbids": ["shell"] }');
  const env = { PERCH_POLICY_FILE: policy, PERCH_SERVER_DIR: data };
  const { stderr, exitCode } = await run(program, ["serve"], { env });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/^perch: PERCH_POLICY_FILE: .*forbids/)]);
  expect(existsSync(data)).toBe(false);
});

test("with no set-up it makes a token, ends its turns before it stops, and keeps both", async ({ model }) => {
  const env = { ...serverEnv(phoenixUrl, model.baseUrl), PERCH_SERVER_TOKEN: "", PERCH_SERVER_DIR: scratchFolder() };
  const first = await start(env);
  const token = /Token +(perch_\S+)/.exec(first.banner)?.[1] ?? "no token";
  expect(first.banner).toMatch(/Database +embedded.*Model +openai-compatible\/scripted.*192 MB/s);
  expect(first.banner).not.toContain(PROVIDER_KEY);
  await expect(start(env)).rejects.toThrow(/PERCH_SERVER_DIR.*is using it/);

  const call = caller(first.url, token);
  const chat = `${SESSIONS_PATH}/${(await call("POST", SESSIONS_PATH)).json.record.id}`;
  const holdMidway = new Gate();
  model.queue({ text: "An answer that outlasts the signal.", holdMidway });
  const turn = call("POST", `${chat}/chat`, { text: "Hi" });
  await holdMidway.reached;
  const stopped = first.stop("SIGTERM");
  await expect.poll(() => call("GET", "/healthz").catch(() => "refused"), { timeout: 15_000 }).toBe("refused");
  holdMidway.release();
  expect((await turn).text).toContain("[DONE]");
  expect(await stopped).toBe(0);

  const second = await start(env);
  expect(second.banner).not.toContain(token);
  expect((await caller(second.url, token)("GET", `${chat}/messages`)).text).toContain("outlasts the signal.");
});

test.runIf(hasPostgres)("turns over two replicas lose and double nothing when one is killed", async () => {
  const cluster = await startCluster(program);
  onTestFinished(cluster.stop);
  const { wrong, askedAgain } = await cluster.killMidway(20);
  expect(wrong).toEqual([]);
  expect(askedAgain).toBeGreaterThan(0);
});
