import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { build } from "vite";
import { afterAll, expect, onTestFinished } from "vitest";
import { cliConfig } from "@/cli/vite.config";
import { version } from "@/package.json";
import { loadTrace, phoenixUrl } from "@/tests/support/phoenix";
import { startProxy } from "@/tests/support/proxy";
import { callBash, type ScriptedModel } from "@/tests/support/scripted-model";
import { test } from "@/tests/support/vitest";

// Away from the project, so that no node_modules is within reach.
const directory = mkdtempSync(join(tmpdir(), "perch-cli-"));
const program = join(directory, "perch.js");
await build({ ...cliConfig(["perch.ts", "shell-worker.ts"], directory), configFile: false });
afterAll(() => rmSync(directory, { recursive: true }));

const trace = await loadTrace();

/** With no `input`, stdin stays open, as a program that spawns perch may leave it. */
async function run(command: string, args: string[], { input, env }: { input?: string; env?: object } = {}) {
  const child = spawn(command, args, {
    cwd: tmpdir(),
    env: { PATH: process.env.PATH, PHOENIX_ENDPOINT: `${phoenixUrl}//`, ...env },
  });
  if (input !== undefined) child.stdin.end(input);
  const [stdout, stderr, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { stdout, stderr, exitCode };
}
const perch = (...args: string[]) => run(program, args);
const modelOptions = (model: ScriptedModel) => [
  "--provider",
  "openai-compatible",
  "--base-url",
  model.baseUrl,
  "--model",
  "scripted",
];

test("prints help and its version, and refuses a wrong call", async () => {
  expect(await perch()).toMatchObject({ stdout: expect.stringContaining("Usage: perch"), exitCode: 0 });
  expect((await perch("--version")).stdout).toBe(`${version}\n`);
  expect((await perch("--max-turn-tokens", "many", "-p", "Hi")).exitCode).toBe(2);
  expect(await perch("--endpoint", "ftp://phoenix", "sh", "true")).toMatchObject({
    stderr: expect.stringContaining("not a web address"),
    exitCode: 1,
  });
  expect(await perch("-p", "Hi")).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("No model is set up"),
    exitCode: 1,
  });
});

test("sh passes on the script's output and exit code, with a page as context", async () => {
  const script =
    "traces | sqlite3 -json :memory: '.import - t' 'select * from t' | jq -r '.[].trace_id'; echo oh >&2; exit 7";
  expect(await perch("--page", phoenixUrl + trace.path, "sh", script)).toEqual({
    stdout: `${trace.traceId}\n`,
    stderr: "oh\n",
    exitCode: 7,
  });
});

test("sh gives its input to the script", async () => {
  expect((await run(program, ["sh", "jq -r .a"], { input: '{"a": "東京"}' })).stdout).toBe("東京\n");
  expect((await run(program, ["sh", "read -r a; echo $a; wc -l"], { input: "é\nb\nc\n" })).stdout).toBe("é\n2\n");
});

test("sh sends the API key under the root path, and keeps it from the script", async () => {
  const proxy = await startProxy(phoenixUrl, ["/ml"]);
  onTestFinished(proxy.close);
  const env = { PHOENIX_API_KEY: "the-key" };
  const result = await run(program, ["sh", "phoenix-gql '{__typename}'; env", "--endpoint", `${proxy.url}/ml/`], {
    env,
    input: "",
  });
  expect(result.stdout).toMatch(/^{"__typename":"Query"}/);
  expect(result.stdout).not.toContain("the-key");
  expect(proxy.requests).toMatchObject([{ path: "/graphql", headers: { authorization: "Bearer the-key" } }]);
});

test("sh ends quietly when its reader leaves", async () => {
  const result = await run("bash", ["--norc", "-o", "pipefail", "-c", `"$0" sh 'seq 100000' | head -1`, program]);
  expect(result).toEqual({ stdout: "1\n", stderr: "", exitCode: 0 });
});

test("control characters reach a pipe but not a terminal", async () => {
  const args = ["sh", String.raw`printf 'a\033[2J\rb\t\n'`];
  expect((await perch(...args)).stdout).toBe("a\x1b[2J\rb\t\n");
  const asTerminal = { NODE_OPTIONS: "--import=data:text/javascript,process.stdout.isTTY=true" };
  expect((await run(program, args, { env: asTerminal })).stdout).toBe("a\\u001b[2J\\u000db\t\n");
});

test("-p prints the answer alone, with absolute links, and its steps on stderr", async ({ model }) => {
  model.queue({ ...callBash("spans --all --count"), text: "Let me look." }, `See [the trace](${trace.path}).`);
  const result = await perch(
    ...modelOptions(model),
    "--page",
    `/redirects/spans/${trace.rootId}`,
    "-p",
    "Why did this fail?",
  );
  expect(result).toEqual({
    stdout: `See [the trace](${phoenixUrl}${trace.path}).\n`,
    stderr: "$ spans --all --count\n",
    exitCode: 0,
  });
  expect(model.requests[0]!.text).toContain(trace.traceId);
  expect(model.requests[1]!.lastText).toBe(String(trace.spans.length));
  expect(model.titleRequests).toHaveLength(0);
});

test("-p skips the model's question, and fails when the budget or the provider ends the turn", async ({ model }) => {
  const question = { name: "ask_user", input: { questions: [{ question: "Which?", choices: ["a", "b"] }] } };
  model.queue({ toolCalls: [question] }, "I chose a.");
  expect(await perch(...modelOptions(model), "-p", "Pick")).toMatchObject({ stdout: "I chose a.\n", exitCode: 0 });

  model.queue(callBash("true"));
  const spent = await perch(...modelOptions(model), "--max-turn-tokens", "1", "-p", "Go");
  expect(spent).toMatchObject({ stdout: "", stderr: expect.stringContaining("This turn has used"), exitCode: 1 });

  model.queue({ error: { status: 401 } });
  expect(await perch(...modelOptions(model), "-p", "Go")).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("key"),
    exitCode: 1,
  });
});
