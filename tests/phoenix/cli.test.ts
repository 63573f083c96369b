import { expect, onTestFinished } from "vitest";
import { version } from "@/package.json";
import { modelOptions, perch, program, run } from "@/tests/phoenix/run-cli";
import { lendGeographer } from "@/tests/support/experiments";
import { storedSpans } from "@/tests/support/own-traces";
import { loadTrace, phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { startProxy } from "@/tests/support/proxy";
import {
  newProject,
  projectExists,
  promptText,
  proposeDelete,
  proposePrompt,
  savePrompt,
} from "@/tests/support/sample-changes";
import { callBash } from "@/tests/support/scripted-model";
import { answerJob } from "@/tests/support/theme-model";
import { test } from "@/tests/support/vitest";

const trace = await loadTrace();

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

test("without a terminal, sh applies only what is reversible, and only with --bypass-edits", async () => {
  const [name, project] = [uniqueName("prompt"), await newProject()];
  expect(await run(program, ["sh", proposePrompt(name, "One")], { input: "y\n" })).toMatchObject({
    stderr: expect.stringMatching(/nothing was written.*--bypass-edits/s),
    exitCode: 1,
  });
  expect(await promptText(name)).toBeUndefined();

  expect(await perch("--bypass-edits", "sh", proposePrompt(name, "One"))).toMatchObject({
    stdout: expect.stringMatching(/^Staged: .*\nApplied: /),
    exitCode: 0,
  });
  expect(await perch("sh", "--bypass-edits", proposeDelete(project))).toMatchObject({
    stderr: expect.stringContaining("It cannot be undone"),
    exitCode: 1,
  });
  expect([await promptText(name), await projectExists(project.name)]).toEqual(["One", true]);
});

test("sh runs a judge only with --yes", async ({ model }) => {
  const draft = { model: await lendGeographer(model), labels: { pass: 1, fail: 0 }, prompt: "{{output}}" };
  const script = `evaluators align --draft '${JSON.stringify(draft)}' --labels -`;
  const input = "Output;Label\nParis;PASS\nLima;pass\nSydney;Fail\nRome;pass\nOslo;pass\n";
  expect((await run(program, ["sh", script], { input })).stderr).toMatch(/model calls?, about.*Add --yes/s);
  expect(model.requests).toEqual([]);
  expect((await run(program, ["sh", `${script} --yes`], { input })).stdout).toMatch(/Agreed on (\d) of \1,/);
});

test("sh fails when Phoenix refuses a change, or some of its rows", async () => {
  const proxy = await startProxy(phoenixUrl);
  onTestFinished(() => proxy.close());
  proxy.intercept = ({ body }) => (body.includes("createChatPrompt") ? { status: 403 } : undefined);
  const script = proposePrompt(uniqueName("prompt"), "One");
  expect(await perch("--endpoint", proxy.url, "--bypass-edits", "sh", script)).toMatchObject({
    stderr: expect.stringContaining("Failed, and nothing was written"),
    exitCode: 1,
  });

  proxy.intercept = ({ path }) => (path.includes("trace_annotations") ? { status: 403 } : undefined);
  const { rootId, traceId } = await loadTrace();
  const rows = `printf '%s\\n' ${rootId} ${traceId} | propose annotations '{"name": "quality", "score": 1}'`;
  expect(await perch("--endpoint", proxy.url, "--bypass-edits", "sh", rows)).toMatchObject({
    stderr: expect.stringMatching(/Wrote 1 annotation.*NOT written:\nrow 2: /s),
    exitCode: 1,
  });
});

test("-p tells the model of a refusal, and applies with --bypass-edits", async ({ model }) => {
  const name = uniqueName("prompt");
  model.queue(callBash(proposePrompt(name, "One")), "No.", callBash(proposePrompt(name, "Two")), "Yes.");
  await perch(...modelOptions(model), "-p", "Make it");
  expect(model.requests[1]!.lastText).toMatch(/Rejected.*--bypass-edits/s);
  expect(await perch(...modelOptions(model), "--bypass-edits", "-p", "Make it")).toMatchObject({ stdout: "Yes.\n" });
  expect(await promptText(name)).toBe("Two");
});

test.skipIf(process.platform !== "linux")("on a terminal, sh shows each diff and asks", async () => {
  const [name, project] = [uniqueName("prompt"), await newProject()];
  await savePrompt(name, "Answer in English.");
  const SCRIPT = `${proposePrompt(name, "Answer in French.")}; ${proposeDelete(project)}`;
  const command = `echo y | ${program} sh "$SCRIPT"`;
  const { stdout, exitCode } = await run("script", ["-qec", command, "/dev/null"], {
    input: "y\nWe need it\n",
    env: { SCRIPT },
  });
  expect(stdout).toMatch(/\[-English-\]\{\+French\+\}.*Cannot be undone.*Applied: .*Reason: We need it/s);
  expect([exitCode, await promptText(name), await projectExists(project.name)]).toEqual([1, "Answer in French.", true]);
});

test("finds a project's failure modes in one script", async ({ model }) => {
  model.always((request) => answerJob(request, { "Refund failed": "A-1042" })!);
  const script = `traces -p ${trace.project.name} | scan --yes "Did it fail?" | themes`;
  const { stdout, stderr, exitCode } = await perch(...modelOptions(model), "sh", script);
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toContain("1 finding in 1 trace read (100%).\nT1 Refund failed: 1, 100%");
});

test("-p records its turn before it exits, and says that an export failed", async ({ model }) => {
  const project = uniqueName("own-traces");
  const collector = await startProxy(phoenixUrl);
  onTestFinished(collector.close);
  collector.intercept = () => "html";
  const flags = [...modelOptions(model), "--ingest-traces", "--export-remote-traces", "-p", "Is it the-api-key?"];
  expect(await perch(...flags)).toMatchObject({ stderr: expect.stringContaining("needs a collector"), exitCode: 1 });

  model.queue("Yes.");
  const env = {
    PERCH_COLLECTOR: collector.url,
    PERCH_TRACE_PROJECT: project,
    OPENAI_COMPATIBLE_API_KEY: "the-api-key",
  };
  expect(await run(program, flags, { env })).toEqual({
    stdout: "Yes.\n",
    stderr: expect.stringMatching(/^perch: The trace was not exported\..*a web page/),
    exitCode: 0,
  });
  expect((await storedSpans(project, 2))[0]!.attributes["input.value"]).toBe("Is it [key]?");
});
