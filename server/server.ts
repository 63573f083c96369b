import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { PerchError, toProblem } from "@/lib/problem";
import { createApp } from "./app";
import { sharedToken } from "./auth";
import { type Database, openEmbedded, openPostgres } from "./database";
import { migrate } from "./migrations";
import type { ServerSettings } from "./settings";

export interface RunningServer {
  url: string;
  token: string;
  isTokenNew: boolean;
  /** Takes no more requests, gives those under way some time, and closes the database. */
  close(): Promise<void>;
}

/** Within the 30 s that an orchestrator allows. A client whose reply is cut asks another replica. */
const DRAIN_MS = 20_000;
/** Above a load balancer's usual minute, so that it is the one to end an idle connection. */
const KEEP_ALIVE_MS = 75_000;

async function openDatabase({ databaseUrl, dataDirectory }: ServerSettings): Promise<Database> {
  let database: Database | undefined;
  try {
    database = await (databaseUrl ? openPostgres(databaseUrl) : openEmbedded(dataDirectory));
    await migrate(database);
    return database;
  } catch (error) {
    await database?.close();
    const where = databaseUrl ? "DATABASE_URL" : `PERCH_SERVER_DIR (${dataDirectory})`;
    const reason = toProblem(error instanceof AggregateError ? error.errors[0] : error).message;
    throw new PerchError("storage", `${where}: cannot use the database: ${reason}.`);
  }
}

export async function startServer(settings: ServerSettings): Promise<RunningServer> {
  const { host, port } = settings;
  const database = await openDatabase(settings);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  // A token is shown once, so it is made only when the start has succeeded. Requests wait for it.
  const ready = once(server.listen(port, host), "listening").then(async () => {
    const made = settings.token ? { token: settings.token, isNew: false } : await sharedToken(database);
    const { fetch } = createApp(settings, database, made.token);
    return { ...made, answer: getRequestListener(fetch, { overrideGlobalObjects: false }) };
  });
  server.on("request", async (request, response) => {
    response.once("close", () => server.listening || server.closeIdleConnections());
    await (await ready).answer(request, response);
  });
  const { token, isNew } = await ready.catch(async (error: unknown) => {
    server.close();
    await database.close();
    const message = `Cannot start on ${host}, port ${port} (${toProblem(error).message}). Check --port and PERCH_HOST.`;
    throw new PerchError("invalid", message);
  });

  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    token,
    isTokenNew: isNew,
    async close() {
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(deadline);
      await database.close();
    },
  };
}
