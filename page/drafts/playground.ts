import { z } from "zod";

const json = z.record(z.string(), z.unknown());

/** Phoenix calls the assistant `ai`. Tool calls are in the provider's own form. */
const messageSchema = z.object({
  role: z.string(),
  content: z.string(),
  toolCalls: z.array(z.unknown()).optional(),
  toolCallId: z.string().optional(),
});

/** A function has a `definition`. A provider's own tool, such as web search, is `raw`. */
const toolSchema = z.object({ kind: z.string(), definition: json.optional(), raw: json.optional() });

export const instanceSchema = z.object({
  /** Null until the page has added it. */
  id: z.number().nullable(),
  /** It differs from the saved `prompt`. */
  dirty: z.boolean(),
  prompt: z.object({ id: z.string(), name: z.string(), version: z.string(), tag: z.string().nullish() }).nullable(),
  provider: z.string(),
  customProvider: z.object({ id: z.string(), name: z.string() }).nullable(),
  model: z.string(),
  parameters: json,
  responseFormat: z.object({ type: z.string(), jsonSchema: json }).nullable(),
  toolChoice: z.object({ type: z.string(), functionName: z.string().optional() }).nullable(),
  tools: z.array(toolSchema),
  messages: z.array(messageSchema),
});

export const playgroundSchema = z.object({
  instances: z.array(instanceSchema),
  templateFormat: z.string(),
  repetitions: z.number(),
  variables: z.record(z.string(), z.string()),
  dataset: z
    .object({ id: z.string(), splitIds: z.array(z.string()), variablesPath: z.string(), messagesPath: z.string() })
    .nullable(),
});

export type Message = z.infer<typeof messageSchema>;
export type Tool = z.infer<typeof toolSchema>;
export type Instance = z.infer<typeof instanceSchema>;
export type Playground = z.infer<typeof playgroundSchema>;
