import type { HttpBindings } from "@hono/node-server";
import type { OpenAPIHono } from "@hono/zod-openapi";
import { z } from "zod";
import { CLIENT_HEADER, idSchema, refusalSchema } from "@/chat/remote/protocol";
import type { Fetch } from "@/lib/remote-fetch";
import type { User } from "@/server/auth";
import { parseInput, readJson } from "@/server/input";
import type { Scope } from "@/server/session-row";
import type { ServerSettings } from "@/server/settings";

/** Who sent a request, and what they may use. */
export interface Caller {
  user: User;
  scope: Scope;
  settings: ServerSettings;
  backend: Fetch;
}

export type App = OpenAPIHono<{ Bindings: HttpBindings; Variables: { caller: Caller } }>;

interface Route<Query extends z.ZodObject, Body extends z.ZodType> {
  summary: string;
  query?: Query;
  body?: Body;
  /** Left out, the answer is 204. */
  reply?: z.ZodType | "stream";
  status?: 201;
  /** It acts as an engine, by the client's name. Any other route acts under a name of its own. */
  forEngines?: true;
  run(request: Caller & { id: string; query: z.output<Query>; body: z.output<Body>; signal: AbortSignal }): unknown;
}

const json = (schema: z.ZodType): { "application/json": { schema: z.ZodType } } => ({ "application/json": { schema } });
const STREAM = { "text/event-stream": { schema: z.string().describe("A UI message stream of the AI SDK") } };
const clientSchema = z.object({ [CLIENT_HEADER]: idSchema.optional().describe("Names an engine that holds leases") });

/** Serves a route and documents it, both from the same schemas. `path` may hold `{id}`. */
export function addRoute<Query extends z.ZodObject, Body extends z.ZodType>(
  app: App,
  method: "get" | "post" | "put" | "patch" | "delete",
  path: string,
  { summary, query, body, reply, status, forEngines, run }: Route<Query, Body>,
): void {
  const params = path.includes("{id}") ? z.object({ id: idSchema }) : undefined;
  app.openAPIRegistry.registerPath({
    method,
    path,
    summary,
    request: { params, query, headers: forEngines && clientSchema, body: body && { content: json(body) } },
    responses: {
      [status ?? (reply ? 200 : 204)]: {
        description: "Done",
        content: reply === "stream" ? STREAM : reply && json(reply),
      },
      default: { description: "Refused. A 409 has a `code`", content: json(refusalSchema) },
    },
  });
  app.on(method, path.replace("{id}", ":id"), async ({ req, env, var: { caller } }) => {
    const client =
      forEngines && parseInput(clientSchema, { [CLIENT_HEADER]: req.header(CLIENT_HEADER) })[CLIENT_HEADER];
    const result = await run({
      ...caller,
      scope: client ? { ...caller.scope, client } : caller.scope,
      id: params ? parseInput(params, req.param()).id : "",
      query: (query && parseInput(query, req.query())) as z.output<Query>,
      body: (body &&
        parseInput(body, await readJson(env.incoming, caller.settings.maxBodyMegabytes))) as z.output<Body>,
      signal: req.raw.signal,
    });
    if (result instanceof Response) return result;
    return reply ? Response.json(result, { status }) : new Response(null, { status: 204 });
  });
}
