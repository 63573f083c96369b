import type { UIMessage } from "ai";
import { z } from "zod";
import { PROBLEM_KINDS } from "@/lib/problem";
import { modelChoiceSchema } from "./models";

/** The body of a request to a backend: what `useChat` sends, plus fields that other backends may ignore. */
export const backendRequestSchema = z.object({
  id: z.string(),
  messages: z.array(z.custom<UIMessage>()),
  /** `subagent` has a shorter prompt and a read-only shell; `plain` has no Perch prompt and no tools. */
  mode: z.enum(["chat", "subagent", "plain"]).default("chat"),
  /** Left out, the backend picks. */
  model: modelChoiceSchema.optional(),
  /** Base URL of the chat's Phoenix, for the models that it lends. */
  phoenix: z.string().optional(),
  /** Names of tools that the user has switched off. */
  toolsOff: z.array(z.string()).default([]),
  webSearch: z.boolean().default(false),
  /** Forbids any route that leaves a record. */
  temporary: z.boolean().default(false),
});

export const usageSchema = z.object({
  /** All input tokens, cached or not. */
  prompt: z.number(),
  completion: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});

export const problemSchema = z.object({ kind: z.enum(PROBLEM_KINDS), message: z.string() });

/** The message metadata that a backend may stream. `problem` comes just before the `error` chunk that it classifies. */
export const streamMetadataSchema = z.object({ usage: usageSchema.optional(), problem: problemSchema.optional() });

/** The `toolMetadata` of each tool call. */
export const toolFlagSchema = z.object({ runs: z.enum(["client", "server"]) });

export type BackendRequest = z.input<typeof backendRequestSchema> & {
  /** Where a team server holds the chat: what it needs in place of `messages`. */
  session?: object;
};
export type Usage = z.infer<typeof usageSchema>;

/** Answers with one model step as a UI message stream, or with a status of 400 or more and a `Problem` as JSON. */
export type Backend = (request: Request) => Promise<Response>;
