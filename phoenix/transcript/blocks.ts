import { mediaNote } from "./media";
import type { EntryKind, Part } from "./types";
import { at, isFields, listOf, parsed, stringAt, textOf } from "./values";

const CALL_TYPES = /^(?:function|tool|server_tool|custom_tool|mcp_tool)[_-](?:call|use)$/;
const RESULT_TYPES = /(?:tool[_-]result|call_output|call_response)$/;
const MEDIA_TYPES = /image|audio|video|file|document|blob|uri/;
const MEDIA_FIELDS = [
  "inline_data",
  "inlineData",
  "file_data",
  "fileData",
  "image_url",
  "image",
  "input_audio",
  "audio",
];

/** Neighbouring text and media blocks join into one part. */
export function readContent(content: unknown, kind: EntryKind): Part[] {
  const parts: Part[] = [];
  for (const block of blocksOf(content)) {
    const isReasoning = /reasoning|thinking/.test(stringAt(block, "type") ?? "") || at(block, "thought") === true;
    const part = readToolBlock(block) ?? {
      kind: isReasoning ? "reasoning" : kind,
      text: isReasoning ? reasoningText(block) : blockText(block),
    };
    const isTool = part.kind === "call" || part.kind === "result";
    const previous = parts.at(-1);
    if (!isTool && part.text === "") continue;
    if (!isTool && previous?.kind === part.kind) previous.text += `\n${part.text}`;
    else parts.push(part);
  }
  return parts;
}

/** Some instrumentation writes a list of blocks as JSON text. JSON that a user typed stays as typed. */
export function blocksOf(content: unknown): unknown[] {
  if (typeof content !== "string") return listOf(content);
  const json = parsed(content);
  const isBlock = (block: unknown): boolean =>
    /^(?:text|image|image_url|tool_use|tool_result|thinking)$/.test(stringAt(block, "type") ?? "");
  return Array.isArray(json) && json.length > 0 && json.every(isBlock) ? json : [content];
}

export function readToolBlock(block: unknown): Part | undefined {
  if (!isFields(block)) return undefined;
  const type = stringAt(block, "type") ?? "";
  const call = CALL_TYPES.test(type) ? block : at(block, "function_call", "functionCall", "toolUse");
  if (call) return readCall(call);
  const result = RESULT_TYPES.test(type) ? block : at(block, "function_response", "functionResponse", "toolResult");
  if (!result) return undefined;
  const failed = at(result, "is_error", "isError") === true || /^error/.test(stringAt(result, "output.type") ?? "");
  const value = at(result, "output.type") ? at(result, "output.value") : undefined;
  return {
    kind: "result",
    label: [stringAt(result, "name", "toolName"), failed && "error"].filter(Boolean).join(", ") || undefined,
    callId: stringAt(result, "tool_use_id", "toolUseId", "toolCallId", "call_id", "id"),
    text: resultText(value ?? at(result, "response", "result", "output", "content")),
  };
}

export function readCall(call: unknown): Part {
  return {
    kind: "call",
    label: stringAt(call, "function.name", "name", "toolName"),
    text: textOf(at(call, "function.arguments", "arguments", "args", "input")),
  };
}

/** A tool's result as text. One that is only text blocks, as MCP sends, is unwrapped. */
export function resultText(result: unknown): string {
  const body = parsed(result);
  const isEnvelope = isFields(body) && Object.keys(body).every((key) => key === "content" || !body[key]);
  const blocks = isEnvelope ? body.content : body;
  const isBlock = (block: unknown): boolean =>
    at(block, "type") === "text" ? Object.values(block ?? {}).filter(Boolean).length <= 2 : isInlineImage(block);
  if (!Array.isArray(blocks) || blocks.length === 0 || !blocks.every(isBlock)) return textOf(result);
  return blocks.map(blockText).join("\n");
}

function isInlineImage(block: unknown): boolean {
  return at(block, "type") === "image" && at(block, "data", "source") !== undefined;
}

function reasoningText(block: unknown): string {
  const text = at(block, "thinking", "text", "summary", "content");
  return (typeof text === "string" ? [text] : listOf(text)).map(blockText).join("\n");
}

function blockText(block: unknown): string {
  if (!isFields(block)) return textOf(block ?? "");
  const type = stringAt(block, "modality", "type") ?? MEDIA_FIELDS.find((field) => field in block) ?? "";
  if (MEDIA_TYPES.test(type) || MEDIA_FIELDS.includes(type) || block.type === "blob") return describeMedia(block, type);
  const text = at(block, "text", "content", "refusal");
  return type === "text" || text !== undefined ? textOf(text) : textOf(block);
}

function describeMedia(block: unknown, blockType: string): string {
  const media = at(block, "image.image", "audio.audio", "source", "file", ...MEDIA_FIELDS) ?? block;
  if (at(media, "type") === "text") return textOf(at(media, "data"));
  const family = /image|audio|video|document/.exec(blockType)?.[0] ?? "file";
  const format = stringAt(media, "format");
  const mimeFields = ["media_type", "mediaType", "mime_type", "mimeType"];
  const type =
    stringAt(media, ...mimeFields) ?? stringAt(block, ...mimeFields) ?? (format ? `${family}/${format}` : family);
  const source =
    typeof media === "string"
      ? media
      : stringAt(media, "url", "uri", "file_uri", "fileUri", "data", "file_data", "content", "source.bytes");
  const transcript = stringAt(media, "transcript");
  const name = stringAt(media, "filename", "file_id");
  const isBase64 = source !== undefined && /^[A-Za-z0-9+/]+=*$/.test(source);
  const reference = source?.startsWith("data:") ? textOf(source) : `[${type}: ${textOf(source ?? "not recorded")}]`;
  return [isBase64 ? mediaNote(type, source) : reference, name, transcript].filter(Boolean).join(" ");
}
