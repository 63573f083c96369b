import { getToolName, isToolUIPart } from "ai";
import { fenced, withAbsoluteLinks } from "@/lib/markdown";
import { resultOf } from "./messages";
import type { ChatMessage, ChatRecord } from "./types";

function partToMarkdown(part: ChatMessage["parts"][number], phoenix: string): string[] {
  // Outside Perch, links into Phoenix need its address, and a viewer would fetch the images that Perch never does.
  if (part.type === "text")
    return [
      withAbsoluteLinks(part.text, phoenix).replace(/!\[|<(?=img\b)/gi, (start) => (start === "<" ? "&lt;" : "!\\[")),
    ];
  if (part.type === "source-url") return [`Source: ${part.url}`];
  if (!isToolUIPart(part)) return [];
  return [
    `**${getToolName(part)}**`,
    fenced(JSON.stringify(part.input ?? {}, null, 2), "json"),
    fenced(resultOf(part)),
  ];
}

function headingOf({ role, metadata }: ChatMessage): string {
  if (metadata?.summary) return "## Summary of the above";
  return role === "user" ? "## You" : "## Perch";
}

export function toMarkdown({ title, phoenix }: ChatRecord, messages: readonly ChatMessage[]): string {
  const blocks = messages.flatMap((message, position) => {
    const continuesAnswer = message.role === "assistant" && messages[position - 1]?.role === "assistant";
    const { chips = [], attachments = [] } = message.metadata ?? {};
    const context = [
      ...chips.map(({ kind, label }) => `${kind}: ${label}`),
      ...attachments.map(({ path }) => `File: ${path}`),
    ];
    return [
      ...(continuesAnswer ? [] : [headingOf(message)]),
      ...(context.length > 0 ? [fenced(context.join("\n"))] : []),
      ...message.parts.flatMap((part) => partToMarkdown(part, phoenix)),
    ];
  });
  return `${[`# ${title}`, ...blocks].join("\n\n")}\n`;
}
