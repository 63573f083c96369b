import { isFileUIPart, isToolUIPart, type UIMessage } from "ai";
import { isPlainObject, omit, takeRightWhile } from "es-toolkit";
import type { ModelChoice } from "@/agent/models";
import type { BriefingSection } from "@/page/briefing";
import { MAX_REQUEST_IMAGE_BYTES, MAX_REQUEST_IMAGES } from "./limits";
import { compactionFocusOf, sinceSummary, textOf, withCallsInterrupted } from "./messages";
import type { ChatMessage } from "./types";

type Part = UIMessage["parts"][number];

/** Wraps text in a tag that the text itself cannot close. */
export function tagged({ key, text }: BriefingSection): string {
  const name = key.replace(/[^\w-]/g, "_");
  return `<${name}>\n${text.replace(new RegExp(`<(?=\\s*/\\s*${name})`, "gi"), "&lt;")}\n</${name}>`;
}

function userParts(message: ChatMessage): Part[] {
  const { summary, briefing = [], enclosures = [] } = message.metadata ?? {};
  const sections = summary
    ? [{ key: "summary_of_earlier_chat", text: textOf(message) }, ...briefing, ...enclosures]
    : [...briefing, ...enclosures];
  const context: Part = { type: "text", text: sections.map(tagged).join("\n") };
  return [context, ...message.parts.filter((part) => !summary || part.type === "file")];
}

/** `signed`: the model that wrote this step wrote all of it, and is the one about to read it. */
function assistantParts(part: Part, signed: boolean): Part[] {
  if (part.type === "step-start") return [{ type: "step-start" }];
  if (part.type === "text")
    return [{ type: "text", text: part.text, ...(signed && { providerMetadata: part.providerMetadata }) }];
  if (part.type === "reasoning" || part.type === "custom") return signed ? [part] : [];
  if (!isToolUIPart(part) || (part.providerExecuted && !signed)) return [];

  const unsendable = [
    "toolMetadata",
    "rawInput",
    ...(signed ? [] : ["callProviderMetadata", "resultProviderMetadata"]),
  ];
  const call = omit(part as Record<string, unknown>, unsendable);
  return [{ ...call, input: isPlainObject(part.input) ? part.input : {} } as Part];
}

/** Keeps the newest images that fit one request, and leaves a note in place of each other. */
function withImagesThatFit(messages: UIMessage[]): UIMessage[] {
  const images = messages.flatMap(({ parts }) => parts.filter(isFileUIPart));
  let bytes = 0;
  const kept = takeRightWhile(images.slice(-MAX_REQUEST_IMAGES), ({ url }) => {
    bytes += (url.length * 3) / 4;
    return bytes <= MAX_REQUEST_IMAGE_BYTES;
  });
  if (kept.length === images.length) return messages;
  const fit = (part: Part): Part => {
    if (part.type !== "file" || kept.includes(part)) return part;
    const text = `[${part.filename ?? "An image"} is left out: a request has room only for the newest images. If you need it, ask the user to attach it again.]`;
    return { type: "text", text };
  };
  return messages.map((message) => ({ ...message, parts: message.parts.map(fit) }));
}

/**
 * The stored history as any provider accepts it: context as text, every call answered and with an object as its input,
 * and no reasoning or signature that was cut off or comes from another model. Each request starts with the one
 * before it, unless a new image pushes an old one out.
 */
export function toRequestMessages(messages: readonly ChatMessage[], model: ModelChoice | undefined): UIMessage[] {
  const sendable = sinceSummary(messages).flatMap((message) => {
    if (compactionFocusOf(message) !== undefined) return [];
    const { model: author, incomplete } = message.metadata ?? {};
    const signed = !incomplete && author?.provider === model?.provider && author?.name === model?.name;
    const parts = (
      message.role === "user"
        ? userParts(message)
        : withCallsInterrupted(message).parts.flatMap((part) => assistantParts(part, signed))
    ).filter((part) => part.type !== "text" || part.text.trim() !== "");
    const hasContent = parts.some((part) => part.type === "text" || part.type === "file" || isToolUIPart(part));
    return hasContent ? [{ id: message.id, role: message.role, parts }] : [];
  });
  return withImagesThatFit(sendable);
}
