import { isFileUIPart } from "ai";
import type { ChatMessage, ChatRecord, ChatUpdate } from "./types";

function withoutImages(message: ChatMessage): ChatMessage {
  if (!message.parts.some(isFileUIPart)) return message;
  return { ...message, parts: message.parts.filter((part) => !isFileUIPart(part)) };
}

function withEmptyAttachments({ id, input }: ChatRecord["queue"][number]): ChatRecord["queue"][number] {
  return { id, input: { ...input, attachments: input.attachments?.map((file) => ({ ...file, base64: "" })) } };
}

/** A view only names the files that were sent or are queued. Their contents can be more than one extension message holds. */
export function forView({ record, messages, ...rest }: ChatUpdate): ChatUpdate {
  return {
    ...rest,
    record: record && { ...record, queue: record.queue.map(withEmptyAttachments) },
    messages: messages && { ...messages, items: messages.items.map(withoutImages) },
  };
}
