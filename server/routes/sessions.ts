import { z } from "zod";
import { modelChoiceSchema } from "@/agent/models";
import { newRecord } from "@/chat/record";
import {
  commitSchema,
  committedSchema,
  listingsSchema,
  MAX_PAGE_SIZE,
  messageSchema,
  phoenixUrlSchema,
  SESSIONS_PATH,
  sessionSchema,
  snapshotSchema,
} from "@/chat/remote/protocol";
import { toTitle } from "@/chat/title";
import { listSessions, readMessages, readSnapshot } from "@/server/read-sessions";
import { findSession, found } from "@/server/session-row";
import { createSession, readSession } from "@/server/session-state";
import { commitSession, deleteSession, renewLease } from "@/server/write-sessions";
import { type App, addRoute } from "./route";

const ONE = `${SESSIONS_PATH}/{id}`;

const countSchema = z.coerce.number().pipe(z.int32().min(0));
const limitSchema = z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(50);

const optionsSchema = z
  .strictObject({
    title: z.string().overwrite(toTitle).min(1),
    model: modelChoiceSchema,
    webSearch: z.boolean(),
    draft: z.string(),
  })
  .partial();

export function addSessionRoutes(app: App): void {
  addRoute(app, "post", SESSIONS_PATH, {
    summary: "Create a session",
    body: optionsSchema.extend({ phoenix: phoenixUrlSchema.optional() }),
    reply: sessionSchema,
    status: 201,
    run: ({ scope, settings, body }) =>
      createSession(scope, { record: { ...newRecord(settings.phoenix, false), ...body }, messages: [], files: [] }),
  });

  addRoute(app, "get", SESSIONS_PATH, {
    summary: "List or search your sessions, newest first",
    query: z.object({
      phoenix: phoenixUrlSchema.optional(),
      search: z.string().optional(),
      unsettled: z.stringbool().optional().describe("Only those in mid-turn, or with an outcome that nobody has seen"),
      before: z.coerce.number().optional().describe("Only those last updated before this time, in milliseconds"),
      cursor: z
        .string()
        .regex(/^\d{1,16}:[\w-]+$/)
        .optional(),
      limit: limitSchema,
    }),
    reply: listingsSchema,
    run: ({ scope, query }) => listSessions(scope, query),
  });

  addRoute(app, "get", ONE, {
    summary: "Get a session",
    reply: sessionSchema,
    forEngines: true,
    run: ({ scope, id }) => readSession(scope, id),
  });

  addRoute(app, "patch", ONE, {
    summary: "Change a session's options",
    body: optionsSchema,
    reply: sessionSchema,
    async run({ scope, id, body }) {
      const { version } = await readSession(scope, id);
      await commitSession(scope, id, { version, sequence: 0, lease: false, set: body });
      return readSession(scope, id);
    },
  });

  addRoute(app, "delete", ONE, {
    summary: "Delete a session, with its messages and files",
    query: z.object({ version: countSchema.optional().describe("Refuse unless this is still its version") }),
    forEngines: true,
    run: ({ scope, id, query }) => deleteSession(scope, id, query.version),
  });

  addRoute(app, "get", `${ONE}/messages`, {
    summary: "List a session's messages, oldest first",
    query: z.object({ cursor: countSchema.default(0), limit: limitSchema }),
    reply: z.object({ data: z.array(messageSchema), nextCursor: z.string().nullable() }),
    async run({ scope, id, query: { cursor, limit } }) {
      const { key, length } = found(await findSession(scope.database, scope, id));
      const data = await readMessages(scope.database, key, cursor, limit);
      return { data, nextCursor: cursor + limit < length ? String(cursor + limit) : null };
    },
  });

  addRoute(app, "get", `${ONE}/snapshot`, {
    summary: "Get a session with its messages and workspace, or what has changed since a version",
    query: z.object({ since: countSchema.optional() }),
    reply: snapshotSchema,
    forEngines: true,
    run: ({ scope, id, query }) => readSnapshot(scope, id, query.since),
  });

  addRoute(app, "post", `${ONE}/commits`, {
    summary: "Write to a session atomically, and take or give back its lease",
    body: commitSchema,
    reply: committedSchema,
    forEngines: true,
    run: ({ scope, id, body }) => commitSession(scope, id, body),
  });

  addRoute(app, "put", `${ONE}/lease`, {
    summary: "Renew the lease that a commit took",
    forEngines: true,
    run: ({ scope, id }) => renewLease(scope, id),
  });
}
