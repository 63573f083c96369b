import { z } from "zod";
import { modelChoiceSchema, PROVIDER_IDS } from "@/agent/models";
import { problemSchema } from "@/agent/protocol";
import { fileVersionSchema } from "@/chat/chat-file";
import { PerchError } from "@/lib/problem";

/** Goes up when a client of one version can no longer use a server of another. */
export const API_VERSION = 1;
export const CAPABILITIES = ["agent_sessions", "changes", "backend", "policy"] as const;
export const SESSIONS_PATH = "/v1/agent_sessions";
/** Names one running engine, which may hold leases. */
export const CLIENT_HEADER = "perch-client";
export const MAX_PAGE_SIZE = 200;

export const CONFLICTS = {
  agent_session_busy: "This chat is at work in another browser or terminal. You can go on when that turn ends.",
  agent_session_messages_stale: "This chat was changed elsewhere. Read it as it stands now, then try again.",
  agent_session_model_stale: "This chat's model was changed elsewhere. Check the model, then send again.",
  agent_session_tool_outputs_conflict:
    "These tool calls were answered or dropped elsewhere. Go on from the chat as it stands now.",
  agent_session_compaction_conflict:
    "This chat was changed elsewhere, so it was not compacted. Read it as it stands now, then compact again.",
  agent_session_already_compact: "This chat is compact already: nothing has been said since its summary.",
};

export type ConflictCode = keyof typeof CONFLICTS;

export class ConflictError extends PerchError {
  constructor(readonly code: ConflictCode) {
    super("conflict", CONFLICTS[code]);
  }
}

export const refusalSchema = problemSchema
  .extend({ code: z.enum(Object.keys(CONFLICTS) as ConflictCode[]).optional() })
  .meta({ id: "Problem" });

export const idSchema = z.string().regex(/^[\w-]{1,128}$/, "must be 1 to 128 letters, digits, - or _");
export const phoenixUrlSchema = z.string().regex(/^https?:\/\/[!-~]{1,1000}$/, "must be the address of a Phoenix");
const countSchema = z.int32().min(0);
const timeSchema = z.int().min(0);

export const serverInfoSchema = z.object({
  name: z.literal("perch"),
  version: z.string(),
  apiVersion: z.number(),
  capabilities: z.array(z.string()),
  phoenix: z.string(),
  user: z.object({ name: z.string(), role: z.string() }),
  providers: z.array(z.enum(PROVIDER_IDS)),
  defaultModel: modelChoiceSchema.optional(),
});

export const recordSchema = z
  .looseObject({
    id: idSchema,
    phoenix: phoenixUrlSchema,
    title: z.string(),
    createdAt: timeSchema,
    updatedAt: timeSchema,
    temporary: z.literal(false, "a temporary chat is never stored"),
    model: modelChoiceSchema.optional(),
    webSearch: z.boolean(),
    bypass: z.boolean(),
    startedSkills: z.array(z.string()),
    draft: z.string(),
    activity: z.enum(["idle", "working", "compacting", "waiting"]),
    questions: z.array(z.looseObject({ id: z.string() })),
    queue: z.array(z.looseObject({ id: z.string() })),
    problem: problemSchema.optional(),
    unseen: z.boolean(),
  })
  .meta({ id: "Record" });

export const messageSchema = z
  .looseObject({
    id: z.string(),
    role: z.enum(["user", "assistant"]),
    parts: z.array(z.looseObject({ type: z.string(), text: z.string().optional() })),
    metadata: z.looseObject({}).optional(),
  })
  .meta({ id: "Message", description: "A UI message of the AI SDK" });

const replacing = "Replaces all from position `from` on";
const messagesSchema = z.object({ from: countSchema, items: z.array(messageSchema) }).describe(replacing);
const filesSchema = z.object({ from: countSchema, items: z.array(fileVersionSchema) }).describe(replacing);

export const versionSchema = countSchema.describe("Counts the writes to the session's messages and files");

export const sessionSchema = z
  .object({
    record: recordSchema,
    version: versionSchema,
    busy: z.boolean().describe("Another client holds the lease"),
  })
  .meta({ id: "Session" });

export const snapshotSchema = sessionSchema.extend({ messages: messagesSchema, files: filesSchema }).partial({
  messages: true,
  files: true,
});

export const commitSchema = z.object({
  version: versionSchema.optional().describe("The version that this builds on. Left out, it creates the session"),
  sequence: countSchema.describe("Rises with each commit of a client, so that one sent twice is stored once"),
  lease: z.boolean().describe("Take or keep the lease, or give it back"),
  model: modelChoiceSchema.optional().describe("The session's model as the client last saw it"),
  set: z.record(z.string(), z.unknown()).describe("Fields of the record to change; null clears one"),
  messages: messagesSchema.optional(),
  files: filesSchema.optional(),
});

export const committedSchema = z.object({ version: versionSchema, leaseMs: z.number() });

export const toolOutputsSchema = commitSchema
  .omit({ messages: true })
  .partial()
  .extend({
    outputs: z.array(
      z.union([
        z.object({ toolCallId: z.string(), errorText: z.string() }),
        z.object({ toolCallId: z.string(), output: z.string() }),
      ]),
    ),
    metadata: z.looseObject({}).optional().describe("Merged into that of the message"),
  });

/** How an engine that holds the lease asks for a step: it sends only what the server lacks, and stores the step itself. */
export const leasedStepSchema = z.object({
  client: idSchema,
  version: versionSchema,
  unsaved: messagesSchema.optional(),
});

export const listingsSchema = z.object({
  data: z.array(
    recordSchema
      .pick({ id: true, title: true, updatedAt: true, temporary: true, activity: true, unseen: true })
      .extend({ excerpt: z.string().optional() }),
  ),
  nextCursor: z.string().nullable(),
});

export const changeSchema = z
  .looseObject({
    id: idSchema,
    chatId: idSchema,
    phoenix: phoenixUrlSchema,
    temporary: z.literal(false, "a temporary chat's change is never stored"),
    state: z.string().regex(/^[a-z]+$/),
  })
  .meta({ id: "Change" });

export const storedChangeSchema = z.object({ change: changeSchema, body: z.looseObject({}).optional() });

export type ServerInfo = z.infer<typeof serverInfoSchema>;
export type Snapshot = z.infer<typeof snapshotSchema>;
export type WireCommit = z.infer<typeof commitSchema>;
export type Committed = z.infer<typeof committedSchema>;
export type ToolOutputs = z.infer<typeof toolOutputsSchema>;
