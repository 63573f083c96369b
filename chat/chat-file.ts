import { safeValidateUIMessages } from "ai";
import { base64ToUint8Array, uint8ArrayToBase64 } from "uint8array-extras";
import { z } from "zod";
import { modelChoiceSchema } from "@/agent/models";
import { usageSchema } from "@/agent/protocol";
import { megabytes } from "@/lib/bytes";
import { PerchError, toProblem } from "@/lib/problem";
import { clip } from "@/lib/text";
import { pageObjectSchema } from "@/page/context";
import { WORKSPACE_DIRECTORY } from "@/shell/types";
import type { ChatState } from "./chat-state";
import { MAX_IMPORT_BYTES } from "./limits";
import { withCallsInterrupted } from "./messages";
import { newRecord } from "./record";
import type { FileVersion, StoredChat } from "./store";
import { toTitle } from "./title";
import type { ChatMessage, MessageMetadata } from "./types";

const FORMAT = "perch-chat";
const VERSION = 1;
const ERROR_EXCERPT_LENGTH = 300;

const sectionsSchema = z.array(z.object({ key: z.string(), text: z.string() })).optional();

const metadataSchema: z.ZodType<MessageMetadata> = z.object({
  createdAt: z.number(),
  chips: z.array(z.object({ key: z.string(), kind: z.string(), label: z.string() })).optional(),
  attachments: z.array(z.object({ path: z.string(), size: z.number() })).optional(),
  mentions: z.array(pageObjectSchema).optional(),
  briefing: sectionsSchema,
  enclosures: sectionsSchema,
  summary: z.literal(true).optional(),
  model: modelChoiceSchema.optional(),
  usage: usageSchema.optional(),
  incomplete: z.literal(true).optional(),
  details: z.record(z.string(), z.unknown()).optional(),
});

const workspacePathSchema = z
  .string()
  .refine(
    (path) => path.startsWith(`${WORKSPACE_DIRECTORY}/`) && !path.split("/").includes(".."),
    "is outside the workspace",
  );

export const fileVersionSchema = z.object({
  position: z.int32().min(0),
  path: workspacePathSchema,
  base64: z.string().nullable(),
});

type EncodedFile = z.infer<typeof fileVersionSchema>;

export function encodeFile({ content, ...version }: FileVersion): EncodedFile {
  return { ...version, base64: content && uint8ArrayToBase64(content) };
}

export function decodeFile({ base64, ...version }: EncodedFile): FileVersion {
  return { ...version, content: base64 === null ? null : base64ToUint8Array(base64) };
}

const chatFileSchema = z.object({
  format: z.literal(FORMAT, "pick a file that History > Export as JSON made"),
  version: z.literal(VERSION, `must be ${VERSION}; a later version needs a later Perch`),
  title: z.string(),
  createdAt: z.number(),
  messages: z.array(z.looseObject({ role: z.enum(["user", "assistant"]), metadata: metadataSchema })),
  files: z.array(fileVersionSchema),
});

export function toChatFile({ record, messages, fileVersions }: ChatState): string {
  const json = JSON.stringify({
    format: FORMAT,
    version: VERSION,
    title: record.title,
    createdAt: record.createdAt,
    messages,
    files: fileVersions.map(encodeFile),
  });
  if (json.length > MAX_IMPORT_BYTES) {
    const message = `With its files this chat is over the ${megabytes(MAX_IMPORT_BYTES)} that an export can hold. Export it as Markdown, and download its files.`;
    throw new PerchError("invalid", message);
  }
  return json;
}

/** A new chat from an export. No tool call in it is left open, so importing never runs anything. */
export async function fromChatFile(phoenix: string, json: string): Promise<StoredChat> {
  try {
    const file = chatFileSchema.parse(JSON.parse(json));
    const checked = await safeValidateUIMessages<ChatMessage>({ messages: file.messages });
    if (!checked.success && file.messages.length > 0) throw checked.error.cause ?? checked.error;
    const messages = checked.success ? checked.data : [];
    if (messages.some(({ parts }) => parts.some((part) => part.type === "file" && !part.url.startsWith("data:")))) {
      throw new Error("it links to a file on the web");
    }
    return {
      record: { ...newRecord(phoenix, false), title: toTitle(file.title), createdAt: file.createdAt },
      messages: messages.map((message) => withCallsInterrupted(message)),
      files: file.files.map(decodeFile).toSorted((a, b) => a.position - b.position),
    };
  } catch (error) {
    const reason =
      error instanceof z.ZodError ? z.prettifyError({ issues: error.issues.slice(0, 1) }) : toProblem(error).message;
    throw new PerchError(
      "invalid",
      `This is not a chat that Perch exported as JSON: ${clip(reason, ERROR_EXCERPT_LENGTH)}`,
    );
  }
}
