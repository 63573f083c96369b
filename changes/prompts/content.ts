import { z } from "zod";

const jsonObject = z.record(z.string(), z.json());

/** In the shapes of Phoenix's REST API, so that what was read there can be given back. */
const partSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({
    type: z.literal("tool_call"),
    tool_call_id: z.string(),
    tool_call: z.object({ name: z.string(), arguments: z.string() }),
  }),
  z.object({ type: z.literal("tool_result"), tool_call_id: z.string(), tool_result: z.json() }),
]);

const ROLE_ALIASES: Record<string, string> = { ai: "assistant", model: "assistant", developer: "system" };

export const messageSchema = z.strictObject({
  role: z
    .string()
    .toLowerCase()
    .transform((role) => ROLE_ALIASES[role] ?? role)
    .pipe(z.enum(["system", "user", "assistant", "tool"])),
  content: z
    .union([z.string(), z.array(partSchema).min(1)])
    .transform((parts) =>
      typeof parts !== "string" && parts.length === 1 && parts[0]?.type === "text" ? parts[0].text : parts,
    ),
});

const definition = { name: z.string().min(1), description: z.string().optional(), strict: z.boolean().optional() };
const functionSchema = z.strictObject({ ...definition, parameters: jsonObject.optional() });
const formatSchema = z.strictObject({ ...definition, schema: jsonObject.optional() });

export const toolSchema = z.union([
  functionSchema.transform((tool) => ({ function: tool })),
  z.object({ function: functionSchema }),
  z.object({ raw: jsonObject }),
]);

export const responseFormatSchema = z.union([
  formatSchema,
  z.object({ json_schema: formatSchema }).transform((format) => format.json_schema),
]);

export const templateFormatSchema = z
  .string()
  .toUpperCase()
  .pipe(z.enum(["MUSTACHE", "F_STRING", "NONE"]));

export type Message = z.infer<typeof messageSchema>;

export interface PromptModel {
  modelProvider: string;
  modelName: string;
  customProvider?: { id: string; name: string };
}

/** All that a prompt version holds. */
export interface PromptContent {
  messages: Message[];
  model: PromptModel;
  /** In snake case, by the names of the model's provider. */
  parameters: Record<string, unknown>;
  tools: z.infer<typeof toolSchema>[];
  /** `auto`, `none`, `required` or a tool's name. */
  toolChoice?: string;
  disableParallelToolCalls?: boolean;
  responseFormat?: z.infer<typeof responseFormatSchema>;
  templateFormat: z.infer<typeof templateFormatSchema>;
  /** Carried from version to version. Phoenix 20.3 has none. */
  metadata?: Record<string, unknown>;
}

/** The fields of a payload that describe a prompt, or how it differs from a stored version. */
export const promptFields = {
  messages: z.array(messageSchema).min(1).optional(),
  edits: z.array(z.strictObject({ old: z.string().min(1), new: z.string() })).optional(),
  text: z.record(z.string(), z.string()).optional(),
  model: z.string().trim().min(1).optional(),
  parameters: jsonObject.optional(),
  tools: z.array(toolSchema).optional(),
  toolChoice: z.string().optional(),
  responseFormat: responseFormatSchema.nullable().optional(),
  templateFormat: templateFormatSchema.optional(),
};

export type PromptPatch = z.infer<z.ZodObject<typeof promptFields>>;

export const PROMPT_FIELDS_HELP = `  messages        [{role: system|user|assistant, content}], all of them. Variables are {{name}}
  edits           [{old, new}]: replaces text that occurs exactly once. Prefer it for a small change
  text            {"system": "…", "user 2": "…"}: the whole text of single messages
  model           "openai:gpt-5", "anthropic:…", or a custom provider's name before the colon
  parameters      {temperature, max_tokens, …}, merged; null removes one
  tools           [{name, description, parameters}], all of them; toolChoice: auto|none|required|NAME
  responseFormat  {name, schema} or null
  templateFormat  MUSTACHE (default), F_STRING or NONE`;

export const identifierSchema = z
  .string()
  .regex(/^[a-z0-9]([_a-z0-9-]*[a-z0-9])?$/, "Use lower-case letters and digits, with - or _ between them");

/** By role, numbered from the second: `system`, `user`, `user 2`. */
export function labelMessages(messages: Message[]): Map<string, Message> {
  const seen = new Map<string, number>();
  return new Map(
    messages.map((message) => {
      const number = (seen.get(message.role) ?? 0) + 1;
      seen.set(message.role, number);
      return [number === 1 ? message.role : `${message.role} ${number}`, message];
    }),
  );
}

export function mapTexts(messages: Message[], change: (text: string) => string): Message[] {
  return messages.map(({ role, content }) => ({
    role,
    content:
      typeof content === "string"
        ? change(content)
        : content.map((part) => (part.type === "text" ? { ...part, text: change(part.text) } : part)),
  }));
}
