import { range } from "es-toolkit";
import { beforeAll, expect, test } from "vitest";
import type { PageContext } from "@/page/context";
import { agentSpan, buildTrace, llmSpan, loadSpans, phoenixUrl, toolSpan, uniqueName } from "@/tests/support/phoenix";
import { runShell } from "./run-shell";

const HOUR = 3_600_000;
const ago = (hours: number) => new Date(Date.now() - hours * HOUR);

const name = uniqueName("Zürich/東京 #1");
const old = buildTrace(agentSpan("old", { children: [toolSpan("search", { ms: 9000, error: "Timeout" })] }), {
  start: ago(50),
});
const chat = buildTrace(
  agentSpan("chat", {
    input: "Zürich — 東京",
    children: [llmSpan("Hello there", "Hi", { ms: 500 }), toolSpan("search"), llmSpan("Orphan", "Yes")],
  }),
  { start: ago(2), sessionId: uniqueName("session") },
);
chat.spans[3]!.parent_id = "00000000000000ff";
const recent = buildTrace(agentSpan("recent", { ms: 2000 }), { start: ago(0.1) });

let page: PageContext;

beforeAll(async () => {
  const project = await loadSpans(
    uniqueName("listing"),
    [chat, recent, old].flatMap(({ spans }) => spans),
  );
  const timeRange = { key: "1d", start: ago(24).toISOString() };
  page = {
    baseUrl: phoenixUrl,
    view: "spans",
    objects: [{ type: "project", ...project }],
    timeRange,
    filter: { on: "spans", condition: "parent_id is None" },
  };
});

async function rows(script: string, context = page) {
  const { stdout, stderr, exitCode } = await runShell(script, { page: context });
  expect(exitCode, stderr).toBe(0);
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
const names = async (script: string, context = page) => (await rows(script, context)).map((row) => row.name);

test("defaults to what the page shows, and says so only when that narrows the result", async () => {
  const { stdout, stderr } = await runShell("spans -n 1", { page });
  const start_time = recent.spans[0]!.start_time;
  expect(JSON.parse(stdout)).toEqual({
    trace_id: recent.traceId,
    span_id: recent.rootId,
    name: "recent",
    span_kind: "AGENT",
    status_code: "OK",
    start_time,
    latency_ms: 2001,
  });
  expect(stderr).toBe(
    "spans: narrowed to the page's time range (last 1d) and filter (parent_id is None); --all drops that.\n",
  );
  const wide = { ...page, timeRange: { start: ago(100).toISOString() } };
  expect(await runShell("traces --count", { page: wide })).toMatchObject({ stdout: "3\n", stderr: "" });
});

test.each([
  ["spans", ["recent", "chat"]],
  ["spans --since all", ["recent", "chat", "old"]],
  ["spans --since 3d --until 1h", ["chat", "old"]],
  [`spans --filter "span_kind == 'TOOL'"`, ["search"]],
  [`spans --all --filter "span_kind == 'TOOL'"`, ["search", "search"]],
  ["spans --all --sort latency_ms --limit 3", ["old", "search", "recent"]],
  ["spans --sort latency_ms:asc", ["chat", "recent"]],
  ["spans --filter '' --sort token_count_total -n 1", ["ChatCompletion"]],
  ["traces", ["recent", "chat"]],
  ["traces --all --sort latency_ms -n 2", ["old", "recent"]],
  ["traces --all --sort num_spans -n 1", ["chat"]],
  ["traces --all --filter 'error_count > 0'", ["old"]],
  ["traces --all --filter 'num_spans > 1' --sort start_time:asc", ["old", "chat"]],
])("%s", async (script, expected) => {
  expect(await names(script)).toEqual(expected);
  if (!/-n |--limit/.test(script)) expect(await rows(`${script} --count`)).toEqual([expected.length]);
});

test("each list follows the other tab's filter", async () => {
  const filtered = (on: "spans" | "traces" | "sessions", condition: string) => ({
    ...page,
    timeRange: undefined,
    filter: { on, condition },
  });
  expect(await names("spans", filtered("traces", "error_count > 0"))).toEqual(["search", "old"]);
  expect(await rows("spans --count", filtered("traces", "error_count > 0"))).toEqual([2]);
  expect(await names("traces", filtered("spans", "name == 'search'"))).toEqual(["chat", "old"]);

  const inSession = filtered("sessions", "num_traces == 1");
  expect(await names("traces", inSession)).toEqual(["chat"]);
  expect(await rows("spans --count; spans | wc -l; traces --all --count", inSession)).toEqual([4, 4, 3]);
  expect(await rows("traces --count; spans --count", filtered("sessions", "num_traces > 1"))).toEqual([0, 0]);
});

test("with no page, finds a project in any letter case, or searches them all", async () => {
  const project = page.objects[0]!.name!;
  expect((await runShell(`spans -p ${project.toUpperCase()} --count`)).stdout).toBe("7\n");
  const { stdout } = await runShell(`spans -f "span_id == '${old.rootId}'"`);
  expect(JSON.parse(stdout)).toMatchObject({ project, name: "old" });
});

test("a trace with an orphan span is one row that counts it", async () => {
  const tokens = chat.spans.reduce((sum, span) => sum + Number(span.attributes["llm.token_count.total"] ?? 0), 0);
  const found = await rows("traces -f 'num_spans > 3' --fields name,num_spans,token_count_total,input,span_id");
  expect(found).toEqual([
    { name: "chat", num_spans: 4, token_count_total: tokens, input: "Zürich — 東京", span_id: chat.rootId },
  ]);
});

test("prints every field, and attributes by their path", async () => {
  for (const list of ["spans", "traces"]) {
    const help = (await runShell(`${list} --help`)).stdout;
    const fields = [...help.matchAll(/^(?:Default fields|Others): (.*)/gm)].flatMap(([, line]) => line!.split(" "));
    expect(Object.keys((await rows(`${list} -n 1 --fields ${fields}`))[0])).toEqual(fields);
  }
  const [row] = await rows(
    `spans -f "'hello' in input.value" --fields llm.model_name,llm.input_messages.0.message.role,no.such`,
  );
  expect(row).toEqual({
    "llm.model_name": "gpt-4o-mini",
    "llm.input_messages.0.message.role": "user",
    "no.such": null,
  });
});

test("REST and GraphQL give the same rows, past one page @long", async () => {
  const { spans } = buildTrace(agentSpan("root", { children: range(1100).map((n) => toolSpan("step", { ms: n })) }));
  const project = await loadSpans(uniqueName("many"), spans);
  const paths = new Set<string>();
  const spy = (url: any, init?: RequestInit) => {
    paths.add(new URL(url).pathname.split("/").at(-1)!);
    return fetch(url, init);
  };
  const list = `spans -p ${project.name} --fields +parent_id,id,end_time,status_message`;
  const viaRest = await runShell(list, { phoenix: { baseUrl: phoenixUrl, fetch: spy } });
  expect(paths).toContain("spans");
  expect(viaRest.stdout.trim().split("\n")).toHaveLength(1101);
  expect((await runShell(`${list} -f 'latency_ms >= 0'`)).stdout).toBe(viaRest.stdout);
  expect((await runShell(`${list} -n 1050 | wc -l`)).stdout).toBe("1050\n");
});

test("fails rather than cut a result that is too large", async () => {
  const { spans } = buildTrace(
    agentSpan("root", { children: range(6).map(() => toolSpan("big", { input: "x".repeat(2e6) })) }),
  );
  const project = await loadSpans(uniqueName("large"), spans);
  const result = await runShell(`spans -p ${project.name} --fields input,input.value,attributes`);
  expect(result).toMatchObject({ stdout: "", exitCode: 1, stderr: expect.stringContaining("over 32 MB") });
});

test.each([
  ["spans -f 'latncy_ms > 5'", 0, "Phoenix reads latncy_ms as an attribute"],
  ["spans -f 'name = 1'", 1, "Phoenix refuses the filter"],
  [`traces -f "span_kind == 'LLM'"`, 1, "span_kind"],
  [`spans -p '${name}'`, 1, `no project "${name}"`],
  ["spans --fields latency", 2, "The fields are trace_id"],
  ["traces --limit 0", 2, "whole number above 0"],
  ["spans --since 1h --until 2h", 2, "is not before --until"],
  ["spans --limt 3", 2, "unknown option --limt"],
  ["spans shop", 2, "Name a project with --project"],
])("explains `%s`", async (script, exitCode, message) => {
  expect(await runShell(script, { page })).toMatchObject({
    stdout: "",
    exitCode,
    stderr: expect.stringContaining(message),
  });
});

test("every example in the help runs", async () => {
  for (const command of ["spans", "traces", "jq", "sqlite3", "phoenix-gql", "phoenix-sql", "mcp"]) {
    const help = (await runShell(`${command} --help`)).stdout;
    const examples = help.match(/^ {2}(spans|traces|phoenix-\w+|mcp call) .*(\n {4}.*)*/gm)!;
    for (const example of examples) expect(await runShell(example, { page }), example).toMatchObject({ exitCode: 0 });
    const filters =
      help
        .match(/A filter is.*\n([\s\S]*?)\n\n/)?.[1]
        ?.trim()
        .split(/\s{2,}/) ?? [];
    for (const filter of filters) await rows(`${command} --count -f "${filter}"`);
  }
});
