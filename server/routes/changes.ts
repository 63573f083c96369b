import { z } from "zod";
import { changeSchema, idSchema, phoenixUrlSchema, storedChangeSchema } from "@/chat/remote/protocol";
import { deleteChange, listChanges, readChange, saveChange } from "@/server/changes";
import { type App, addRoute } from "./route";

export function addChangeRoutes(app: App): void {
  addRoute(app, "get", "/v1/changes", {
    summary: "List the changes that your chats have proposed",
    query: z.object({ phoenix: phoenixUrlSchema.optional(), chatId: idSchema.optional() }),
    reply: z.object({ data: z.array(changeSchema) }),
    forEngines: true,
    run: async ({ scope, query }) => ({ data: await listChanges(scope, query) }),
  });

  addRoute(app, "get", "/v1/changes/{id}", {
    summary: "Get a change, with its preview",
    reply: storedChangeSchema,
    forEngines: true,
    run: ({ scope, id }) => readChange(scope, id),
  });

  addRoute(app, "put", "/v1/changes/{id}", {
    summary: "Record a change's state. The server writes nothing to Phoenix",
    body: storedChangeSchema,
    forEngines: true,
    run: ({ scope, id, body }) => saveChange(scope, id, body),
  });

  addRoute(app, "delete", "/v1/changes/{id}", {
    summary: "Forget a change",
    run: ({ scope, id }) => deleteChange(scope, id),
  });
}
