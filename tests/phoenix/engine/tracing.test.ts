import { expect, onTestFinished, vi } from "vitest";
import { CHAT_PROMPT } from "@/agent/prompt";
import type { EngineHost } from "@/chat/host";
import type { TracingPreferences } from "@/chat/tracing/preferences";
import { connectionOf } from "@/cli/options";
import { parsePolicy } from "@/lib/policy";
import { PerchError } from "@/lib/problem";
import { mergePolicies } from "@/lib/rules";
import { serveOnLoopback } from "@/scripts/lib/loopback";
import { type StoredSpan, storedSpans, traceAnnotations } from "@/tests/support/own-traces";
import { phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { startProxy } from "@/tests/support/proxy";
import { callBash, callTool, Gate } from "@/tests/support/scripted-model";
import { securedPhoenix } from "@/tests/support/secured-phoenix";
import { TestChat, test } from "./test-chat";

const KEY = "a-key-that-perch-holds";
const PASTED_KEY = `sk-ant-${"x1".repeat(20)}`;

const tracingOf = (changes?: Partial<TracingPreferences>): TracingPreferences => ({
  record: true,
  project: uniqueName("own traces é"),
  attachEmail: false,
  ...changes,
});

function outline(spans: StoredSpan[], parent: string | null = null, depth = 0): string[] {
  return spans
    .filter(({ parent_id }) => parent_id === parent)
    .flatMap((span) => [
      `${"  ".repeat(depth)}${span.span_kind} ${span.name} ${span.status_code}`,
      ...outline(spans, span.context.span_id, depth + 1),
    ]);
}

async function proxied() {
  const proxy = await startProxy(phoenixUrl);
  onTestFinished(proxy.close);
  const host: Partial<EngineHost> = { phoenix: () => ({ baseUrl: proxy.url, fetch }) };
  const sent = () => proxy.requests.filter(({ method, path }) => method === "POST" && path.startsWith("/v1/"));
  return { proxy, host, sent };
}

const routes = {
  recorded: {},
  exported: { record: false, exportTo: { url: `${phoenixUrl}/v1/traces` } },
};

test.for(["recorded", "exported"] as const)(
  "each turn is %s as a trace of one session, with no key in it",
  async (route, { startEngine, model }) => {
    const tracing = tracingOf(routes[route]);
    const preferences = { tracing, model: { provider: "anthropic", name: "claude" } } as const;
    const chat = await TestChat.open(startEngine(preferences, { secrets: async () => [KEY] }));
    model.queue(
      { ...callBash(`echo ${KEY} 東京; exit 3`), usage: { input: 900, output: 7, cacheRead: 600, cacheWrite: 200 } },
      callTool("delegate", { tasks: [{ title: "Count", task: "Count them" }] }),
      "There are 3.",
      "Three.",
      { error: { status: 400, message: "No more" } },
    );
    await chat.say(`How many? My key is ${PASTED_KEY} \ud83d`);
    await chat.say("And now?");

    const spans = await storedSpans(tracing.project, 10);
    expect(outline(spans)).toEqual([
      "AGENT Perch OK",
      "  LLM claude OK",
      "  TOOL bash ERROR",
      "  LLM claude OK",
      "  TOOL delegate OK",
      "    AGENT sub-agent OK",
      "      LLM claude OK",
      "  LLM claude OK",
      "AGENT Perch ERROR",
      "  LLM claude ERROR",
    ]);
    const [turn, first, bash, second, , subagent] = spans.map(({ attributes }) => attributes);
    expect(turn).toMatchObject({ "input.value": "How many? My key is [key] \ufffd", "output.value": "Three." });
    expect(first).toMatchObject({
      "llm.provider": "anthropic",
      "llm.model_name": "claude",
      "llm.input_messages.0.message.content": CHAT_PROMPT,
      "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "bash",
      "llm.token_count.prompt": 900,
      "llm.token_count.completion": 7,
      "llm.token_count.prompt_details.cache_read": 600,
      "llm.token_count.prompt_details.cache_write": 200,
    });
    expect(bash!["output.value"]).toContain("[key] 東京");
    expect(second).toMatchObject({
      "llm.input_messages.3.message.role": "tool",
      "llm.input_messages.3.message.content": bash!["output.value"],
    });
    expect(subagent).toMatchObject({ "input.value": "Count them", "output.value": "There are 3." });
    expect(spans.at(-2)!.status_message).toContain("No more");
    expect(new Set(spans.map(({ attributes }) => attributes["session.id"]))).toEqual(new Set([chat.id]));
    expect(new Set(spans.map(({ context }) => context.trace_id)).size).toBe(2);
    for (const key of [KEY, PASTED_KEY]) expect(JSON.stringify(spans)).not.toContain(key);
    expect(chat.messages[1]!.metadata!.traceId).toBe(route === "recorded" ? spans[0]!.context.trace_id : undefined);
  },
);

test("a rating is one annotation, which can be changed and taken back", async ({ startEngine, model }) => {
  const chat = await TestChat.open(startEngine({ tracing: tracingOf() }));
  model.queue("Hello.");
  await chat.say("Hi");
  const [question, answer] = chat.messages;
  const traceId = answer!.metadata!.traceId!;
  const feedback = { name: "user_feedback", annotatorKind: "HUMAN" };

  await chat.engine.rate(chat.id, answer!.id, "up");
  expect(await traceAnnotations(traceId)).toEqual([{ ...feedback, label: "positive", score: 1 }]);
  await chat.engine.rate(chat.id, answer!.id, "down");
  expect(await traceAnnotations(traceId)).toEqual([{ ...feedback, label: "negative", score: 0 }]);
  expect((await TestChat.open(startEngine(), chat.id)).record.ratings).toEqual({ [traceId]: "down" });
  await chat.engine.rate(chat.id, answer!.id, null);
  expect([await traceAnnotations(traceId), chat.record.ratings]).toEqual([[], {}]);
  await expect(chat.engine.rate(chat.id, question!.id, "up")).rejects.toThrow("not recorded");
});

test("a stopped turn and a compaction are traced, and a lost answer doubles nothing", async ({
  startEngine,
  model,
}) => {
  const { proxy, host, sent } = await proxied();
  const tracing = tracingOf();
  const chat = await TestChat.open(startEngine({ tracing }, host));
  proxy.intercept = async ({ path }) => {
    if (!path.endsWith("/spans") || sent().length > 2) return undefined;
    if (sent().length === 1) return "cut";
    await storedSpans(tracing.project, 2);
    return undefined;
  };
  const hold = new Gate();
  model.queue({ text: "Never", hold }, "A summary.");
  await chat.send("Hi");
  await hold.reached;
  await chat.engine.stop(chat.id);
  await vi.waitUntil(() => sent().length === 2, 30_000);
  await chat.say("/compact");

  expect(outline(await storedSpans(tracing.project, 4))).toEqual([
    "AGENT Perch UNSET",
    "  LLM scripted UNSET",
    "AGENT Perch OK",
    "  LLM compaction OK",
  ]);
  await chat.engine.close();
  expect(chat.record.traceProblem).toBeUndefined();
});

test("nothing is sent by default, of a temporary or refused turn, or once turned off", async ({
  startEngine,
  model,
}) => {
  const { proxy, host, sent } = await proxied();
  const tracing = tracingOf({ exportTo: { url: `${proxy.url}/v1/traces` } });
  const refusing = { ...host, backend: () => Promise.reject(new PerchError("consent-needed", "Agree first.")) };
  model.always("Hello.");
  for (const engine of [
    startEngine({}, host),
    startEngine({ tracing, temporaryByDefault: true }, host),
    startEngine({ tracing }, refusing),
  ]) {
    await (await TestChat.open(engine)).say("Hi");
    await engine.close();
  }

  const preferences = { tracing };
  const chat = await TestChat.open(startEngine(preferences, host));
  model.queue(() => {
    preferences.tracing = tracingOf({ record: false });
    return "Hello.";
  });
  await chat.say("Hi");
  await chat.engine.close();
  expect(sent()).toEqual([]);
});

test.for([
  ["export", ["/v1/projects/own/spans"]],
  ["recording", []],
] as const)("a policy that forbids %s wins over the user", async ([feature, paths], { startEngine, model }) => {
  const { proxy, host, sent } = await proxied();
  proxy.intercept = ({ path }) => (path.startsWith("/v1/") ? { status: 204 } : undefined);
  const rules = mergePolicies([{ source: "server", policy: parsePolicy({ forbid: [feature] }) }]);
  const tracing = tracingOf({ project: "own", exportTo: { url: `${proxy.url}/v1/traces` } });
  const governance = { rules: async () => rules, whyOffOn: async () => undefined };
  const engine = startEngine({ tracing }, host, governance);
  model.queue("Hello.");
  await (await TestChat.open(engine)).say("Hi");
  await engine.close();
  expect(sent().map(({ path }) => path)).toEqual(paths);
});

test("a turn waits for no collector, and the chat says what failed", async ({ startEngine, model }) => {
  const hold = new Gate();
  const collector = await serveOnLoopback(async ({ headers }, response) => {
    await hold.pass();
    response.writeHead(401).end(`Unknown: ${headers.authorization}`);
  });
  onTestFinished(collector.close);
  const tracing = tracingOf({ exportTo: { url: collector.url, token: KEY } });
  const chat = await TestChat.open(startEngine({ tracing }));
  model.always("Hello.");

  expect(await chat.say("Hi")).toEqual({ answer: "Hello." });
  await hold.reached;
  expect(await chat.say("Again")).toEqual({ answer: "Hello." });
  hold.release();
  await chat.engine.close();
  await storedSpans(tracing.project, 4);

  const later = await TestChat.open(startEngine(), chat.id);
  expect(later.record.traceProblem).toBe(
    `The trace was not exported. The collector at ${collector.url} answered HTTP 401 (Unknown: Bearer [key]). Check its address and token.`,
  );
  await later.say("Once more");
  expect(later.record.traceProblem).toBeUndefined();
});

test("the email goes along only by its own opt-in, and a viewer learns why not", async ({ startEngine, model }) => {
  const secured = await securedPhoenix();
  const { project } = tracingOf();
  model.always("Hello.");
  const ask = async (role: "member" | "viewer", attachEmail: boolean) => {
    const connection = connectionOf({ endpoint: secured.url, apiKey: await secured.createApiKey(role) });
    const engine = startEngine({ tracing: tracingOf({ project, attachEmail }) }, { phoenix: () => connection });
    const chat = await TestChat.open(engine);
    await chat.say("Hi");
    await engine.close();
    return chat.record.traceProblem;
  };

  expect([await ask("member", false), await ask("member", true)]).toEqual([undefined, undefined]);
  const spans = await storedSpans(project, 4, secured.seeder.client);
  expect(JSON.stringify(spans.slice(0, 2))).not.toContain("member@");
  expect(spans[2]!.attributes["user.id"]).toBe("member@example.com");
  expect(await ask("viewer", false)).toContain("Your role in Phoenix cannot add traces");
});
