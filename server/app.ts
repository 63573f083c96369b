import { OpenAPIHono } from "@hono/zod-openapi";
import { generateId } from "ai";
import { pick } from "es-toolkit";
import { z } from "zod";
import { backendRequestSchema } from "@/agent/protocol";
import { API_VERSION, CAPABILITIES, type ServerInfo, serverInfoSchema } from "@/chat/remote/protocol";
import { policySchema } from "@/lib/policy";
import { version } from "@/package.json";
import { Authenticator } from "./auth";
import { backendFor, providersOf } from "./backend";
import type { Database } from "./database";
import { RateLimit } from "./rate-limit";
import { Refusal, toResponse } from "./refusal";
import { addChangeRoutes } from "./routes/changes";
import { type App, addRoute } from "./routes/route";
import { addSessionRoutes } from "./routes/sessions";
import { addTurnRoutes } from "./routes/turns";
import type { ServerSettings } from "./settings";

function addServerRoutes(app: App): void {
  addRoute(app, "get", "/v1/server", {
    summary: "The server's version and capabilities, and who you are to it",
    reply: serverInfoSchema,
    run: ({ settings, user }): ServerInfo => ({
      name: "perch",
      version,
      apiVersion: API_VERSION,
      capabilities: [...CAPABILITIES],
      user: pick(user, ["name", "role"]),
      providers: providersOf(settings),
      ...pick(settings, ["phoenix", "defaultModel"]),
    }),
  });

  addRoute(app, "get", "/v1/policy", {
    summary: "The admin's policy",
    reply: policySchema,
    run: ({ settings }) => settings.policy,
  });

  addRoute(app, "post", "/v1/backend", {
    summary: "Run one model step on the messages given, and store nothing",
    body: backendRequestSchema.extend({ messages: z.array(z.unknown()) }),
    reply: "stream",
    run: ({ backend, body, signal }) =>
      backend("http://backend.invalid", { method: "POST", body: JSON.stringify(body), signal }),
  });

  app.openAPIRegistry.registerComponent("securitySchemes", "key", { type: "http", scheme: "bearer" });
  app.doc31("/openapi.json", { openapi: "3.1.0", info: { title: "Perch", version }, security: [{ key: [] }] });
}

export function createApp(settings: ServerSettings, database: Database, token: string): App {
  const { phoenix, requestsPerMinute, leaseSeconds } = settings;
  const authenticator = new Authenticator(phoenix, token);
  const rateLimit = new RateLimit(requestsPerMinute, "requests from one user");
  const app: App = new OpenAPIHono();

  app.get("/healthz", ({ json }) =>
    database.query("select 1").then(
      () => json({ status: "ok" }),
      () => json({ status: "the database does not answer" }, 503),
    ),
  );

  app.use(async ({ req, env, set }, next) => {
    const user = await authenticator.identify(req.header("authorization"), env.incoming.socket.remoteAddress ?? "");
    const { owner } = user;
    rateLimit.check(owner);
    rateLimit.count(owner);
    const scope = { database, owner, client: generateId(), leaseSeconds };
    set("caller", { user, scope, settings, backend: backendFor(settings, user) });
    await next();
  });

  addServerRoutes(app);
  addSessionRoutes(app);
  addTurnRoutes(app);
  addChangeRoutes(app);
  app.notFound(() => toResponse(new Refusal(404, "invalid", "There is no such route. /openapi.json lists them.")));
  app.onError(toResponse);
  return app;
}
