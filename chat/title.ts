import { clip, oneLine } from "@/lib/text";
import { MAX_TITLE_LENGTH } from "./limits";
import { textOf } from "./messages";
import { tagged } from "./request-history";
import type { ChatMessage } from "./types";

const EXCERPT_LENGTH = 600;

export function toTitle(text: string): string {
  return clip(oneLine(text), MAX_TITLE_LENGTH);
}

/** The title that a chat has until the model has written one. */
export function provisionalTitle(first: ChatMessage): string {
  return toTitle(textOf(first)) || toTitle(first.metadata?.attachments?.[0]?.path.split("/").at(-1) ?? "");
}

export async function writeTitle(
  question: ChatMessage,
  answer: ChatMessage,
  ask: (prompt: string) => Promise<string>,
): Promise<string> {
  const excerpts = [question, answer].map((message) =>
    tagged({ key: message.role, text: clip(textOf(message), EXCERPT_LENGTH) }),
  );
  const reply = await ask(
    [
      "Write a title of at most six words that tells this chat from similar ones. Answer with the title alone.",
      ...excerpts,
    ].join("\n"),
  );
  return toTitle(reply.split("\n")[0]?.replace(/^["'#*\s]+|["'*.\s]+$/g, "") ?? "");
}
