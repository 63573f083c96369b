import { json } from "node:stream/consumers";
import { delay, isEqual, range } from "es-toolkit";
import { createBackend } from "@/agent/backend";
import { ChatEngine } from "@/chat/engine";
import type { EngineHost } from "@/chat/host";
import { textOf } from "@/chat/messages";
import { serverBackend } from "@/chat/remote/backend";
import { RemoteChatStore } from "@/chat/remote/chat-store";
import { TeamServer } from "@/chat/remote/team-server";
import { PhoenixClient } from "@/phoenix/client";
import { sendJson, serveOnLoopback } from "@/scripts/lib/loopback";
import { waitFor } from "@/scripts/lib/wait";
import { startPostgres } from "./postgres";
import { serverEnv, spawnServer, startBalancer, TOKEN } from "./team-server";

const WORDS = 10;
const answerTo = (question: string) => range(WORDS).map((word) => `${question}.${word} `);

/** A model that is quick enough to measure against. It stops in mid-answer until `gate` resolves. */
async function startModel() {
  const state = { gate: (_nth: number) => Promise.resolve(), midway: 0 };
  const server = await serveOnLoopback(async (request, response) => {
    const { messages } = (await json(request)) as { messages: unknown[] };
    const question = /q\d+/.exec(JSON.stringify(messages.at(-1)))?.[0] ?? "";
    const send = (choice: object) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const [index, content] of answerTo(question).entries()) {
      send({ delta: { content } });
      if (index === WORDS / 2) await state.gate(++state.midway);
      await delay(5);
    }
    send({ delta: {}, finish_reason: "stop" });
    response.end("data: [DONE]\n\n");
  });
  return { server, state };
}

function startEngine(host: Pick<EngineHost, "backend" | "store">) {
  return new ChatEngine({
    ...host,
    phoenix: (baseUrl) => ({ baseUrl, fetch }),
    openShell: () => ({ run: () => Promise.reject(new Error("No step here runs a script.")), close() {} }),
    preferences: async () => ({
      model: { provider: "openai-compatible", name: "scripted" },
      temporaryByDefault: false,
      maxTurnTokens: 1_000_000,
      toolsOff: [],
      skills: [],
      mcpServers: [],
    }),
  });
}

async function newChat(engine: ChatEngine, phoenix: string) {
  const id = await engine.createChat(phoenix);
  await engine.configure(id, { title: "Load" });
  return id;
}

/** Milliseconds from `send` until a view sees the answer's first word. */
async function timeFirstToken(engine: ChatEngine, id: string, text: string) {
  let seenAt = 0;
  const unwatch = await engine.watch(id, ({ messages }) => {
    if (messages?.items.some((message) => textOf(message).startsWith(`${text}.`))) seenAt ||= performance.now();
  });
  const sentAt = performance.now();
  await engine.send(id, { text });
  const { record } = await engine.whenIdle(id);
  unwatch();
  if (record.problem) throw new Error(record.problem.message);
  return seenAt - sentAt;
}

/** Two replicas of the built `program` on one PostgreSQL, behind a balancer, and real engines as their clients. */
export async function startCluster(program: string) {
  const postgres = await startPostgres();
  const model = await startModel();
  const phoenix = await serveOnLoopback((_request, response) => sendJson(response, 200, { data: { viewer: null } }));
  const modelUrl = `${model.server.url}/v1`;
  const env = { ...serverEnv(phoenix.url, modelUrl), DATABASE_URL: await postgres.createDatabase() };
  // Together, on an empty database, so that they race to migrate it.
  const replicas = await Promise.all([spawnServer(program, env), spawnServer(program, env)]);
  const balancer = await startBalancer(replicas.map(({ url }) => url));
  const connect = () => {
    const server = new TeamServer({ url: balancer.url, token: TOKEN });
    return { store: new RemoteChatStore(server), backend: serverBackend(server) };
  };

  return {
    url: balancer.url,

    /** The same turns, one at a time, with the server and with no server and no store. Ten to a chat. */
    async timeTurns(count: number) {
      const backend = createBackend({
        credentials: () => ({ baseUrl: modelUrl }),
        phoenix: (baseUrl) => new PhoenixClient({ baseUrl, fetch }),
      });
      const engines = [
        startEngine(connect()),
        startEngine({ backend: (url, init) => backend(new Request(url, init)) }),
      ];
      const times: [served: number[], embedded: number[]] = [[], []];
      const ids: string[] = [];
      for (const turn of range(count)) {
        for (const [side, engine] of engines.entries()) {
          if (turn % 10 === 0) ids[side] = await newChat(engine, phoenix.url);
          times[side]!.push(await timeFirstToken(engine, ids[side]!, `q${turn}`));
        }
      }
      await Promise.all(engines.map((engine) => engine.close()));
      return times;
    },

    /** Kills a replica while all `count` turns are in mid-answer, and reads back what was stored. */
    async killMidway(count: number) {
      const [early, late] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
      Object.assign(model.state, { gate: (nth: number) => (nth <= count / 2 ? early : late).promise, midway: 0 });
      const turns = range(count).map(async (index) => {
        const engine = startEngine(connect());
        const id = await newChat(engine, phoenix.url);
        await engine.send(id, { text: `q${index}` });
        const { record } = await engine.whenIdle(id);
        await engine.close();
        return { id, problem: record.problem };
      });
      await waitFor("every turn to be streaming", () => model.state.midway >= count);
      // Half of the turns go on, so that some are storing their answers as the replica dies.
      early.resolve();
      await Promise.race(turns);
      await replicas[0].stop("SIGKILL");
      late.resolve();
      const ended = await Promise.all(turns);

      const { store } = connect();
      const wrong: unknown[] = [];
      for (const [index, { id, problem }] of ended.entries()) {
        const chat = await store.load(id);
        const texts = chat?.messages.map(textOf);
        const isRight = isEqual(texts, [`q${index}`, answerTo(`q${index}`).join("")]);
        if (!isRight || problem || chat?.record.problem) wrong.push({ index, texts, problem });
      }
      return { wrong, askedAgain: model.state.midway - count };
    },

    async stop() {
      await Promise.all(replicas.map((replica) => replica.stop("SIGKILL")));
      await Promise.all([balancer.close(), model.server.close(), phoenix.close(), postgres.stop()]);
    },
  };
}
