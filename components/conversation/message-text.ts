import type { ChatMessage } from "@/chat/types";

export function textOf(message: ChatMessage): string {
  return message.parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("");
}

/** The steps of the answer that ends with `lastStep`: the assistant's messages since the user's. */
export function stepsOfAnswer(messages: ChatMessage[], lastStep: number): ChatMessage[] {
  const earlier = messages.slice(0, lastStep + 1);
  return earlier.slice(earlier.findLastIndex(({ role }) => role !== "assistant") + 1);
}
