import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { textOf } from "@/chat/messages";
import { phoenixUrl } from "@/tests/support/phoenix";
import { hasPostgres, NO_POSTGRES, type Postgres, startPostgres } from "@/tests/support/postgres";
import { callBash, Gate } from "@/tests/support/scripted-model";
import { securedPhoenix } from "@/tests/support/secured-phoenix";
import { caller, PROVIDER_KEY, TOKEN } from "@/tests/support/team-server";
import { atEnd, scratchFolder, serve, type TestServer } from "./fixtures";

const SESSIONS = "/v1/agent_sessions";
const ODD_TEXT = 'NUL \0, half an emoji \ud83d, \\u0000, "{a,b}" and 100%';

let postgres: Postgres | undefined;
if (hasPostgres) {
  postgres = await startPostgres();
  atEnd(postgres.stop);
} else test.skip(NO_POSTGRES);

/** PostgreSQL where there is one, since it starts sooner. */
const anyDatabase = async (): Promise<Record<string, string>> =>
  postgres ? { DATABASE_URL: await postgres.createDatabase() } : {};

const step = (text: string, more?: object) => ({
  id: "one",
  messages: [{ id: "m", role: "user", parts: [{ type: "text", text }] }],
  ...more,
});

describe.for(["PGlite", ...(postgres ? ["PostgreSQL"] : [])])("on %s", (name) => {
  let server: TestServer;
  let call: TestServer["call"];
  beforeAll(async () => {
    server = await serve({ ...(name === "PostgreSQL" && (await anyDatabase())), PERCH_MAX_BODY_MB: "1" });
    call = server.call;
  });
  const create = async (options?: object) => `${SESSIONS}/${(await call("POST", SESSIONS, options)).json.record.id}`;
  const messagesOf = async (path: string) => (await call("GET", `${path}/messages`)).json.data;
  const codeOf = async (...args: Parameters<typeof call>) => {
    const { status, json } = await call(...args);
    return `${status} ${json?.code}`;
  };

  test("plain requests carry a chat through a tool call, a branch, a compaction and a rewind", async () => {
    const { model } = server;
    const path = await create();
    model.queue(callBash("ls"), `It holds ${ODD_TEXT.slice(0, 5)}`, "A summary");
    expect((await call("POST", `${path}/chat`, { text: ODD_TEXT })).text).toContain("tool-input-available");
    expect((await call("POST", `${path}/chat`)).json.message).toContain("/tool_outputs");

    const { toolCallId } = (await messagesOf(path))[1].parts.find((part) => part.toolCallId);
    const answer = (output: string, id = toolCallId) =>
      codeOf("POST", `${path}/tool_outputs`, { outputs: [{ toolCallId: id, output }] });
    expect(await answer("a.txt")).toBe("200 undefined");
    expect(await answer("a.txt")).toBe("200 undefined");
    expect(await answer("b.txt")).toBe("409 agent_session_tool_outputs_conflict");
    expect(await answer("a.txt", "unknown")).toBe("409 agent_session_tool_outputs_conflict");
    await call("POST", `${path}/chat`);
    expect(model.requests.at(-1)?.lastText).toBe("a.txt");
    const messages = await messagesOf(path);
    expect(messages.map(textOf)).toEqual([ODD_TEXT, "", "It holds NUL \0"]);
    expect((await call("GET", `${path}/messages?limit=1&cursor=1`)).json).toEqual({
      data: [messages[1]],
      nextCursor: "2",
    });
    const found = (await call("GET", `${SESSIONS}?search=${encodeURIComponent("HOLDS nul \0")}`)).json.data;
    expect(found).toMatchObject([{ id: path.split("/").at(-1), excerpt: "It holds NUL \0" }]);

    const branch = await call("POST", `${path}/branch`, { messageId: messages[1].id });
    expect(await messagesOf(`${SESSIONS}/${branch.json.record.id}`)).toEqual(messages.slice(0, 2));

    expect(await codeOf("POST", `${path}/compact`, { version: 1 })).toBe("409 agent_session_compaction_conflict");
    expect((await call("POST", `${path}/compact`, { focus: "files" })).json.record.activity).toBe("idle");
    expect((await messagesOf(path))[3]).toMatchObject({ metadata: { summary: true }, parts: [{ text: "A summary" }] });
    expect(await codeOf("POST", `${path}/compact`)).toBe("409 agent_session_already_compact");

    expect((await call("POST", `${path}/rewind`, { messageId: messages[0].id })).json.record.draft).toBe(ODD_TEXT);
    expect(await messagesOf(path)).toEqual([]);
    expect((await call("DELETE", path)).status).toBe(204);
    expect((await call("GET", path)).status).toBe(404);
  });

  test("one turn runs at a time, on the version and the model that the client saw", async () => {
    const path = await create({ model: { provider: "openai-compatible", name: "scripted" } });
    const hold = new Gate();
    server.model.queue({ text: "First", hold });
    const first = call("POST", `${path}/chat`, { text: "One" });
    await hold.reached;
    expect(await codeOf("POST", `${path}/chat`, { text: "Two" })).toBe("409 agent_session_busy");
    expect(await codeOf("DELETE", path)).toBe("409 agent_session_busy");
    expect((await call("PATCH", path, { title: "Renamed" })).json).toMatchObject({ busy: true });
    hold.release();
    await first;

    expect(await codeOf("POST", `${path}/chat`, { text: "Two", version: 1 })).toBe("409 agent_session_messages_stale");
    const model = { provider: "openai-compatible", name: "other" };
    expect(await codeOf("POST", `${path}/chat`, { text: "Two", model })).toBe("409 agent_session_model_stale");
    expect((await messagesOf(path)).map(textOf)).toEqual(["One", "First"]);
    expect((await call("GET", path)).json).toMatchObject({ busy: false, record: { title: "Renamed" } });
  });

  test("a commit that is sent twice, or overtaken by the next, is stored once", async () => {
    const path = await create();
    const commit = (sequence: number, texts: string[]) => {
      const items = texts.map((text) => step(text).messages[0]);
      const body = { version: 1, sequence, lease: false, set: {}, messages: { from: 0, items } };
      return call("POST", `${path}/commits`, body, { "perch-client": "engine" });
    };
    expect((await commit(1, ["a"])).json.version).toBe(2);
    expect((await commit(1, ["a"])).json.version).toBe(2);
    expect((await commit(2, ["a", "b"])).json.version).toBe(3);
    await commit(1, ["a"]);
    expect((await messagesOf(path)).map(textOf)).toEqual(["a", "b"]);
  });

  test("pages through sessions, newest first", async () => {
    const phoenix = "http://paged.example";
    for (const title of ["a", "b", "c"]) await create({ phoenix, title });
    const first = (await call("GET", `${SESSIONS}?phoenix=${phoenix}&limit=2`)).json;
    const second = (await call("GET", `${SESSIONS}?phoenix=${phoenix}&limit=2&cursor=${first.nextCursor}`)).json;
    expect([...first.data, ...second.data].map(({ title }) => title)).toEqual(["c", "b", "a"]);
    expect(second.nextCursor).toBeNull();
  });

  test("refuses bad input with the cause, and stores no temporary chat", async () => {
    const path = await create();
    expect((await call("PATCH", path, "{oops")).json.message).toContain("not JSON");
    expect((await call("PATCH", path, { titel: "x" })).json.message).toContain("titel");
    expect((await call("GET", `${SESSIONS}?limit=0`)).status).toBe(400);
    expect((await call("GET", `${SESSIONS}/%00`)).status).toBe(400);
    const temporary = { version: 1, sequence: 1, lease: false, set: { temporary: true } };
    expect((await call("POST", `${path}/commits`, temporary)).json.message).toContain("never stored");
    const large = await call("PATCH", path, { draft: "x".repeat(2 ** 20) });
    expect(large).toMatchObject({ status: 413, json: { message: expect.stringContaining("1 MB") } });
  });

  test("a passphrase after the token keeps chats apart from those of others who have the token", async () => {
    const mine = caller(server.url, `${TOKEN}:my-own`);
    const { id } = (await mine("POST", SESSIONS)).json.record;
    expect((await mine("GET", SESSIONS)).json.data).toMatchObject([{ id }]);
    for (const key of [TOKEN, `${TOKEN}:other`])
      expect((await caller(server.url, key)("GET", `${SESSIONS}/${id}`)).status).toBe(404);
    for (const key of [`${TOKEN}x`, "wrong:my-own"])
      expect((await caller(server.url, key)("GET", SESSIONS)).status).toBe(401);
  });

  test("all but the health check needs the token, and no answer holds the provider's key", async () => {
    const document = (await call("GET", "/openapi.json")).json;
    const routes = Object.entries<object>(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method.toUpperCase(), path.replace("{id}", "x")] as const),
    );
    expect(routes).toContainEqual(["POST", `${SESSIONS}/x/tool_outputs`]);
    for (const [method, path] of routes) expect((await caller(server.url, "")(method, path)).status).toBe(401);
    expect((await caller(server.url, "wrong")("GET", SESSIONS)).json.message).toContain("PERCH_SERVER_TOKEN");
    expect((await caller(server.url, "")("GET", "/healthz")).status).toBe(200);

    server.model.queue({ error: { status: 400, message: `Bad request with ${PROVIDER_KEY}` } });
    const failed = await call("POST", "/v1/backend", step("Hi"));
    expect(server.model.requests.at(-1)?.headers.authorization).toBe(`Bearer ${PROVIDER_KEY}`);
    expect(failed.text).toContain("Bad request");
    expect(failed.text + (await call("GET", "/v1/server")).text).not.toContain(PROVIDER_KEY);
  });
});

test("with a Phoenix login, each user has their own chats and the token is no way in", async () => {
  const secured = await securedPhoenix();
  const { url } = await serve({ ...(await anyDatabase()), PHOENIX_ENDPOINT: secured.url });
  const member = caller(url, await secured.createApiKey("member"));
  const admin = caller(url, await secured.createApiKey("admin"));
  expect((await member("GET", "/v1/server")).json.user).toEqual({ name: "test-member", role: "MEMBER" });
  for (const key of [TOKEN, "wrong"]) expect((await caller(url, key)("GET", SESSIONS)).status).toBe(401);

  const { id } = (await member("POST", SESSIONS, { title: "Mine" })).json.record;
  const change = { id: "c", chatId: id, phoenix: secured.url, temporary: false, state: "applied" };
  await member("PUT", "/v1/changes/c", { change, body: {} });
  for (const path of ["", "/messages", "/snapshot"])
    expect((await admin("GET", `${SESSIONS}/${id}${path}`)).status).toBe(404);
  expect((await admin("POST", `${SESSIONS}/${id}/chat`, { text: "Hi" })).status).toBe(404);
  expect((await admin("DELETE", `${SESSIONS}/${id}`)).status).toBe(404);
  expect((await admin("GET", "/v1/changes/c")).status).toBe(404);
  for (const path of [SESSIONS, "/v1/changes"]) expect((await admin("GET", path)).json.data).toEqual([]);

  const sameMember = caller(url, await secured.createApiKey("member"));
  expect((await sameMember("GET", SESSIONS)).json.data).toMatchObject([{ title: "Mine" }]);
  const lent = step("Hi", { model: { provider: "phoenix", name: "openai:gpt-5" }, phoenix: phoenixUrl });
  expect((await member("POST", "/v1/backend", lent)).json.message).toContain("only from its own Phoenix");
});

test("serves its policy and holds the backend to it, and limits the rate", async () => {
  const file = join(scratchFolder(), "policy.json");
  const policy = { forbid: ["shell", "subagents", "docsSearch"], providers: ["openai-compatible"] };
  writeFileSync(file, `\uFEFF${JSON.stringify(policy)}`);
  const { call, model } = await serve({
    ...(await anyDatabase()),
    PERCH_POLICY_FILE: file,
    PERCH_REQUESTS_PER_MINUTE: "4",
  });
  expect((await call("GET", "/v1/policy")).json).toMatchObject(policy);
  model.queue("Hello");
  await call("POST", "/v1/backend", step("Hi"));
  expect(model.requests[0]?.toolNames).toContain("ask_user");
  for (const tool of ["bash", "delegate", "search_phoenix"]) expect(model.requests[0]?.toolNames).not.toContain(tool);
  const other = step("Hi", { model: { provider: "anthropic", name: "claude" } });
  expect((await call("POST", "/v1/backend", other)).json.message).toContain("only these providers: openai-compatible");
  expect((await call("POST", "/v1/backend", step("Hi", { mode: "subagent" }))).json.message).toContain("sub-agents");

  const limited = await call("GET", SESSIONS);
  expect(limited.status).toBe(429);
  expect(Number(limited.headers.get("retry-after"))).toBeGreaterThan(0);
});
