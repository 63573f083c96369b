import { textOf } from "@/chat/messages";
import { CONFLICTS, type ConflictCode, SESSIONS_PATH } from "@/chat/remote/protocol";
import { phoenixUrl } from "./phoenix";
import { runSql, startPostgres } from "./postgres";
import { type ProxiedRequest, startProxy } from "./proxy";
import { callBash, type ScriptedModel } from "./scripted-model";
import { caller, serverEnv, spawnServer } from "./team-server";

/** A person at the panel or in the terminal. */
export interface Person {
  say(text: string): Promise<unknown>;
  /** Resolves once this is on their screen. */
  see(text: string): Promise<unknown>;
  /** Resolves once this is back in their input. */
  getBack(text: string): Promise<unknown>;
  /** Resolves once their turn has ended and they could send again. */
  waitForTurn(): Promise<unknown>;
}

interface Collision {
  text: string;
  /** The request of the person's client that the other client gets ahead of. */
  before?: string;
  interfere(): Promise<unknown>;
  withdraw?(): Promise<unknown>;
  /** What the chat has gained by then. */
  stored: string[];
}

export type Team = Awaited<ReturnType<typeof startTeam>>;

/** The built `program` serving from PostgreSQL. Clients reach it through `proxy`, and `call` goes past that. */
export async function startTeam(program: string, model: ScriptedModel) {
  const postgres = await startPostgres();
  const databaseUrl = await postgres.createDatabase();
  const server = await spawnServer(program, { ...serverEnv(phoenixUrl, model.baseUrl), DATABASE_URL: databaseUrl });
  const proxy = await startProxy(server.url);
  const call = caller(server.url);
  const latestChat = async () => `${SESSIONS_PATH}/${(await call("GET", SESSIONS_PATH)).json.data[0].id}`;
  const textsOf = async (chat: string): Promise<string[]> =>
    (await call("GET", `${chat}/messages`)).json.data.map(textOf).filter(Boolean);
  const lapseLeases = () => runSql(databaseUrl, "update perch_sessions set lease_holder = null, lease_until = null");

  function collisionsIn(chat: string): Record<ConflictCode, Collision> {
    const takeTurn = () => call("POST", `${chat}/chat`, { text: "Elsewhere" });
    const setLease = async (lease: boolean) => {
      const { version } = (await call("GET", chat)).json;
      await call(
        "POST",
        `${chat}/commits`,
        { version, sequence: 0, lease, set: { activity: "idle" } },
        { "perch-client": "other" },
      );
    };
    const answerCall = async () => {
      await lapseLeases();
      const { parts } = (await call("GET", `${chat}/messages`)).json.data.at(-1);
      const outputs = [{ toolCallId: parts.at(-1).toolCallId, output: "Elsewhere" }];
      await call("POST", `${chat}/tool_outputs`, { outputs });
      await call("POST", `${chat}/chat`);
    };
    const turn = ["Elsewhere", "Noted."];
    return {
      agent_session_busy: {
        text: "Mine",
        interfere: () => setLease(true),
        withdraw: () => setLease(false),
        stored: [],
      },
      agent_session_messages_stale: { text: "Mine", interfere: takeTurn, stored: turn },
      agent_session_model_stale: {
        text: "Mine",
        interfere: () => call("PATCH", chat, { model: { provider: "openai-compatible", name: "another" } }),
        stored: [],
      },
      agent_session_tool_outputs_conflict: {
        text: "Run it",
        before: "/tool_outputs",
        interfere: answerCall,
        stored: ["Run it", "Noted."],
      },
      agent_session_compaction_conflict: { text: "/compact", interfere: takeTurn, stored: turn },
      agent_session_already_compact: {
        text: "/compact",
        interfere: () => call("POST", `${chat}/compact`),
        stored: ["Noted."],
      },
    };
  }

  return {
    url: proxy.url,
    proxy,
    call,

    /** Runs `person` into each 409 in the latest chat, and on past it. Resolves with what is stored, and what should be. */
    async collide(person: Person) {
      const chat = await latestChat();
      const expected = await textsOf(chat);
      model.always(({ lastText, toolNames }) => {
        if (toolNames.length > 0 && lastText.endsWith("Run it")) return callBash("true");
        const again = toolNames.length > 0 && /Again (\d)$/.exec(lastText);
        return again ? `Recovered ${again[1]}.` : "Noted.";
      });
      for (const [index, [code, collision]] of Object.entries(collisionsIn(chat)).entries()) {
        const { text, before = "/commits", interfere, withdraw, stored } = collision;
        const isRaced = ({ path, body }: ProxiedRequest) => path.endsWith(before) && JSON.parse(body).lease;
        let hasRaced = false;
        proxy.intercept = async (request) => {
          // A heartbeat could meet the other client first, and get another 409.
          if (request.path.endsWith("/lease")) return "down";
          if (hasRaced || !isRaced(request)) return;
          hasRaced = true;
          await interfere();
        };
        await person.say(text);
        await person.see(CONFLICTS[code as ConflictCode]);
        if (!stored.includes(text)) await person.getBack(text);
        await withdraw?.();
        await person.waitForTurn();
        await person.say(`Again ${index}`);
        await person.see(`Recovered ${index}.`);
        await person.waitForTurn();
        expected.push(...stored, `Again ${index}`, `Recovered ${index}.`);
      }
      return { stored: await textsOf(chat), expected };
    },

    async stop() {
      await proxy.close();
      await server.stop("SIGKILL");
      await postgres.stop();
    },
  };
}
