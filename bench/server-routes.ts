import { generateId } from "ai";
import { range } from "es-toolkit";
import { SESSIONS_PATH } from "@/chat/remote/protocol";
import { caller, TOKEN } from "@/tests/support/team-server";

/** What one user has. The messages and changes are those of one chat. */
export const USUAL = { chats: 100, messages: 40, changes: 10 };
const MESSAGE_TEXT = "The refund tool failed on this order. ".repeat(50);
const MESSAGES_OF_OTHER_CHATS = 10;

interface Message {
  id: string;
  role: string;
  parts: object[];
}

const message = (role: string, part: object): Message => ({ id: generateId(), role, parts: [part] });
const history = (length: number): Message[] =>
  range(length).map((index) => message(index % 2 ? "assistant" : "user", { type: "text", text: MESSAGE_TEXT }));

/** Milliseconds of each route, `rounds` times, for a new user with `scale` times the usual data. */
export async function timeRoutes(url: string, scale: number, rounds: number): Promise<Map<string, number[]>> {
  const send = caller(url, `${TOKEN}:scale-${scale}`);
  const call: typeof send = async (method, path, body) => {
    const answer = await send(method, path, body, { "perch-client": "bench" });
    if (answer.status >= 400) throw new Error(`${method} ${path}: ${answer.text}`);
    return answer;
  };
  let sequence = 0;
  const commit = (version: number, from: number, items: object[]): object => ({
    ...{ version, sequence: ++sequence, lease: false, set: {} },
    messages: { from, items },
  });
  const seed = async (messages: object[]): Promise<{ id: string; phoenix: string }> => {
    const { record, version } = (await call("POST", SESSIONS_PATH)).json;
    await call("POST", `${SESSIONS_PATH}/${record.id}/commits`, commit(version, 0, messages));
    return record;
  };

  for (const _chat of range(USUAL.chats * scale)) await seed(history(MESSAGES_OF_OTHER_CHATS));
  const messages = history(USUAL.messages * scale);
  const { id: chatId, phoenix } = await seed(messages);
  const change = (id: string): object => ({
    change: { id, chatId, phoenix, temporary: false, state: "applied" },
    body: { preview: MESSAGE_TEXT },
  });
  for (const index of range(USUAL.changes * scale)) await call("PUT", `/v1/changes/c${index}`, change(`c${index}`));

  const times = new Map<string, number[]>();
  const time = async (route: string, id = "", body?: object): ReturnType<typeof send> => {
    const [method = "", path = ""] = route.replace("{id}", id).split(" ");
    const startedAt = performance.now();
    const answer = await call(method, path, body);
    times.set(route, [...(times.get(route) ?? []), performance.now() - startedAt]);
    return answer;
  };
  const one = `${SESSIONS_PATH}/{id}`;
  const question = message("user", { type: "text", text: "q1" });
  const openCall = message("assistant", { type: "tool-bash", toolCallId: "a", state: "input-available", input: {} });
  const last = { messageId: messages.at(-1)?.id };
  for (const _round of range(rounds)) {
    for (const path of ["/healthz", "/openapi.json", "/v1/server", "/v1/policy"]) await time(`GET ${path}`);
    for (const query of ["", "?search=nowhere"]) await time(`GET ${SESSIONS_PATH}${query}`);
    await call("DELETE", `${SESSIONS_PATH}/${(await time(`POST ${SESSIONS_PATH}`)).json.record.id}`);
    for (const part of ["", "/messages", "/snapshot"]) await time(`GET ${one}${part}`, chatId);
    await time("POST /v1/backend", "", { id: chatId, messages: [...messages, question] });

    const { record, version } = (await time(`POST ${one}/branch`, chatId, last)).json;
    const { id } = record;
    await time(`PATCH ${one}`, id, { title: "Renamed" });
    await time(`POST ${one}/commits`, id, commit(version, messages.length, [question, openCall]));
    await time(`PUT ${one}/lease`, id);
    await time(`POST ${one}/tool_outputs`, id, { outputs: [{ toolCallId: "a", output: "q1" }], sequence: ++sequence });
    await time(`POST ${one}/chat`, id);
    await time(`POST ${one}/compact`, id);
    await time(`POST ${one}/rewind`, id, last);
    await time(`DELETE ${one}`, id);

    await time("GET /v1/changes");
    await time("PUT /v1/changes/{id}", "new", change("new"));
    for (const method of ["GET", "DELETE"]) await time(`${method} /v1/changes/{id}`, "new");
  }

  const { paths } = (await call("GET", "/openapi.json")).json;
  const untimed = Object.entries<object>(paths)
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`))
    .filter((route) => !times.has(route));
  if (untimed.length > 0) throw new Error(`Not timed: ${untimed.join(", ")}`);
  return times;
}
